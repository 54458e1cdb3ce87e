//! Denials within one table, as rdfq-dc's rules.

use super::Outcome;
use super::rows::Rows;
use crate::constraint::Form;
use crate::schema::Schema;
use crate::selection::{Reference, Test};
use rdfq_core::internal::Stop;
use rdfq_core::{Control, Error, Graph};
use rdfq_dc::internal::{Draft, rules_of};
use rdfq_dc::{Entity, Operand, Operator, Rules};

/// The rule that says the same as a form, if there is one.
pub(super) fn draft(form: &Form, rows: &Rows) -> Option<Vec<Draft>> {
    let selection = &form.rows.selection;
    let entities: &[Entity] = match form.partners {
        _ if !rows.is_table || selection.datasets.len() > 1 => return None,
        None if !selection.filters.is_empty() => &[Entity::A],
        Some(_) if form.is_about_own_pairs() && form.rows.counted.len() < 2 => {
            &[Entity::A, Entity::B]
        }
        _ => return None,
    };
    let store = rows.graph.store();
    let cell = |entity, at: &Reference| {
        // A rule cannot name a column that has no value at all.
        let property = rows.properties[at.column].clone()?;
        store.property(store.id(&property)?).map(|_| Operand::Cell(entity, property.into()))
    };
    let across = |at, operator| Some((cell(Entity::A, at)?, operator, Some(cell(Entity::B, at)?)));
    let filters =
        entities.iter().flat_map(|&entity| selection.filters.iter().map(move |it| (entity, it)));
    let filters = filters.map(|(entity, (at, test))| match test {
        Test::Present => Some((cell(entity, at)?, Operator::Present, None)),
        Test::Absent => Some((cell(entity, at)?, Operator::Absent, None)),
        _ => None,
    });
    let equal = form.rows.key.iter().map(|at| across(at, Operator::Equal));
    // Rules compare dates by their spans, and a lake by their text.
    let has_times = |at: Reference| {
        let first = (0..rows.entities.len() as u32).filter_map(|row| rows.cell(row, at.column));
        { first }.any(|value| matches!(store.value(value), rdfq_core::internal::Value::Time(_)))
    };
    let different = form.rows.counted.iter().map(|at| across(at, Operator::NotEqual));
    let draft: Option<Vec<_>> = equal.chain(different).chain(filters).collect();
    draft.filter(|_| !form.rows.columns().any(has_times))
}

pub(crate) fn rules_for(schema: &Schema, dataset: usize, graph: &Graph) -> Result<Rules, Error> {
    let rows = Rows::new(schema, &schema.datasets[dataset], graph.clone())?;
    let forms = schema.constraints.iter().map(|constraint| &constraint.form);
    let own = forms.filter(|form| form.rows.selection.datasets[0] == dataset);
    Ok(rules_of(graph, own.filter_map(|form| draft(form, &rows))))
}

/// Checks some drafts, each with the position of its constraint.
pub(super) fn check(
    schema: &Schema,
    drafts: &[(usize, Vec<Draft>)],
    lake: &[Rows],
    control: &Control,
) -> Result<Vec<Outcome>, Error> {
    let form = |position: usize| &schema.constraints[position].form;
    let mut outcomes = Vec::new();
    for (dataset, rows) in lake.iter().enumerate() {
        let own = drafts.iter().filter(|(at, _)| form(*at).rows.selection.datasets[0] == dataset);
        if own.clone().next().is_none() {
            continue;
        }
        let rules = rules_of(&rows.graph, own.clone().map(|(_, draft)| draft.clone()));
        let report =
            rdfq_dc::Check::new().with_control(control.clone()).run(&rows.graph, &rules)?;
        let row_of = |entity| rows.entities.binary_search(&rows.graph.store().id(&entity)?).ok();
        for (&(position, _), rule) in own.zip(&rules) {
            let checked = report.rules().iter().find(|checked| checked.rule() == rule);
            let broken = checked.map(|it| {
                it.entities().into_iter().filter_map(row_of).map(|row| row as u32).collect()
            });
            outcomes.push((
                position,
                broken.ok_or_else(|| control.check().err().unwrap_or(Stop::TimeLimit)),
            ));
        }
    }
    Ok(outcomes)
}
