//! From conceptual constraints to constraints on data sets, in the two steps of Ciaccia,
//! Martinenghi and Torlone.
//!
//! `canonical` restates them over a relation for each concept. Here each of those relations is
//! replaced by its mappings. `simplify` then takes out what is needless.

mod canonical;
mod simplify;

use crate::concepts::{ConceptId, Mapping, Model};
use crate::constraint::{Bound, Constraint, Form, Projection};
use crate::dataset::Dataset;
use crate::logic;
use crate::selection::Test;
use crate::syntax::written;
use canonical::{Canonical, Columns};
use simplify::Premises;

/// Adds what cannot be translated to `unchecked`.
pub(crate) fn translate(
    model: &Model,
    datasets: &[Dataset],
    unchecked: &mut Vec<String>,
) -> Vec<Constraint> {
    let mut unfolded = Vec::new();
    for (text, canonical) in canonical::restate(model) {
        match canonical.and_then(|canonical| unfold(model, &canonical)) {
            Ok(forms) => unfolded
                .extend(forms.into_iter().map(|(form, identity)| (text.clone(), form, identity))),
            Err(cause) => {
                let line = format!("{text}: {cause}");
                unchecked.extend((!unchecked.contains(&line)).then_some(line));
            }
        }
    }
    let premises = Premises::of(unfolded.iter().map(|(_, form, _)| form));
    let mut constraints: Vec<Constraint> = Vec::new();
    for (text, form, identity) in unfolded {
        for form in premises.simplify(form) {
            match constraints.iter_mut().find(|known| known.form == form) {
                Some(known) if known.texts().any(|known| known == text) => {}
                Some(known) => known.also.push(text.clone()),
                None => {
                    let (logic, identity) = (logic::formula(&form, datasets), identity.clone());
                    constraints.push(Constraint {
                        text: text.clone(),
                        also: Vec::new(),
                        logic,
                        form,
                        identity,
                    });
                }
            }
        }
    }
    constraints
}

/// A form for each mapping that the constraint falls on, with the columns that identify its rows.
fn unfold(model: &Model, canonical: &Canonical) -> Result<Vec<(Form, Vec<usize>)>, String> {
    let forms: Vec<(Form, &Mapping)> = match canonical {
        Canonical::Never(columns, test) => {
            let never = |(rows, mapping): (Projection, _)| {
                (Form::never(rows.selection.with([(rows.key[0], test.clone())])), mapping)
            };
            project(model, columns)?.into_iter().map(never).collect()
        }
        Canonical::Compares(columns, operator) => {
            let never = |(rows, mapping): (Projection, _)| match rows.key[..] {
                [one, other] if one.source == other.source => {
                    let test = Test::FailsAgainst(*operator, other.column);
                    Ok((Form::never(rows.selection.with([(one, test)])), mapping))
                }
                _ => Err("its two attributes come from different data sets"),
            };
            project(model, columns)?.into_iter().map(never).collect::<Result<_, _>>()?
        }
        Canonical::NoRepeats(columns) => {
            let bags =
                project(model, columns)?.into_iter().filter(|(_, mapping)| !mapping.is_distinct);
            let alone = |rows: Projection| Form {
                partners: Some((Bound::AtMost(1), vec![rows.clone()])),
                rows,
            };
            bags.map(|(rows, mapping)| (alone(rows), mapping)).collect()
        }
        Canonical::Count(from, bound, to) => {
            let all = project(model, to)?;
            // A mapping that is left out might have held the partner.
            if matches!(bound, Bound::AtLeast(_))
                && all.len() < model.concepts[to.concept].mappings.len()
            {
                return Err(unmapped(model, to.concept, &to.key));
            }
            let partners: Vec<_> = all.into_iter().map(|(partners, _)| partners).collect();
            let rows = project(model, from)?;
            if rows[0].0.key.len() != partners[0].key.len() {
                return Err("their identifiers have different numbers of attributes".into());
            }
            let count = |rows| Form { rows, partners: Some((*bound, partners.clone())) };
            rows.into_iter().map(|(rows, mapping)| (count(rows), mapping)).collect()
        }
    };
    let identity = model.identity(canonical.concept()).unwrap_or_default();
    let shown = |mapping: &Mapping| {
        let references = mapping.references(&identity).unwrap_or_default().into_iter();
        references.filter(|at| at.source == 0).map(|at| at.column).collect()
    };
    Ok(forms.into_iter().map(|(form, mapping)| (form, shown(mapping))).collect())
}

/// The mappings that have these columns. There is at least one.
fn project<'a>(
    model: &'a Model,
    columns: &Columns,
) -> Result<Vec<(Projection, &'a Mapping)>, String> {
    let concept = &model.concepts[columns.concept];
    let roles: Vec<_> = concept.roles.iter().map(|(name, _)| name.clone()).collect();
    let projection = |mapping: &'a Mapping| {
        // A row that lacks a role is no instance of the relationship.
        let present = mapping.references(&roles)?.into_iter().map(|at| (at, Test::Present));
        let (key, counted) =
            (mapping.references(&columns.key)?, mapping.references(&columns.counted)?);
        Some((Projection { selection: mapping.selection.with(present), key, counted }, mapping))
    };
    let all: Vec<_> = concept.mappings.iter().filter_map(projection).collect();
    if all.is_empty() {
        return Err(unmapped(
            model,
            columns.concept,
            &[&columns.key[..], &columns.counted].concat(),
        ));
    }
    Ok(all)
}

fn unmapped(model: &Model, concept: ConceptId, names: &[String]) -> String {
    let concept = &model.concepts[concept];
    let is_missing =
        |name: &&String| concept.mappings.iter().any(|it| !it.columns.contains_key(*name));
    match names.iter().find(is_missing) {
        Some(name) => format!("{} of {} is not mapped", written(name), written(&concept.name)),
        None => format!("{} is not mapped", written(&concept.name)),
    }
}
