//! Which sets of entities are profiled as a table.

use rdfq_core::internal::{Names, Store, TermId, count, rdf, table};
use rdfq_core::{Control, Error, Graph, Incomplete, Term, TermKind};
use rdfq_views::{Algorithm, Discovery};
use rustc_hash::FxHashMap;

/// A property is a column of a class if at least this share of its instances have it. Among the
/// few that have a rarer one, nearly anything holds by chance.
const LEAST_FILL: f64 = 0.1;

/// How the entities of a graph are gathered into tables. Rows always stay with their own table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// By class if most subjects have one, and otherwise by view.
    #[default]
    Auto,
    /// A table for the stated instances of each class.
    Classes,
    /// A table for each relaxed view.
    Views,
}

/// What the rows of a scope have in common.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Table,
    Class(Term),
    View,
}

pub(crate) struct Scope {
    pub name: String,
    pub origin: Origin,
    pub entities: Vec<TermId>,
    pub properties: Vec<Term>,
}

pub(crate) fn of_tables(store: &Store) -> Vec<Scope> {
    let scope = |source: &rdfq_core::read::internal::Table| {
        let first = table::row_iri(&source.name, 1);
        let rows = store.ids_starting_with(&format!("<{}", &first[..first.len() - 1]));
        Scope {
            name: source.name.clone(),
            origin: Origin::Table,
            // A row that was skipped, or has no cells, is no entity.
            entities: rows.map(TermId).filter(|&row| store.signature_of(row).is_some()).collect(),
            properties: source.columns.iter().map(|column| column.property.clone()).collect(),
        }
    };
    store.provenance().tables.iter().map(scope).collect()
}

/// The classes or views of what was not read from a table, largest first.
pub(crate) fn of_graph(
    names: &Names,
    grouping: Grouping,
    min_support: Option<usize>,
    control: &Control,
) -> Result<(Vec<Scope>, Option<Incomplete>), Error> {
    let store = names.graph().store();
    let rows = store.ids_starting_with(&format!("<{}", table::NAMESPACE));
    let is_row = |id: &TermId| rows.contains(&id.0) && !store.provenance().tables.is_empty();
    let subjects = store.all_subjects().filter(|subject| !is_row(subject)).count();
    if subjects == 0 {
        return Ok((Vec::new(), None));
    }
    let min_support = min_support.unwrap_or((subjects / 100).clamp(2, 1000));
    let typed = store.property_named(rdf::TYPE).map_or(0, |it| it.by_subject().groups().count());
    if grouping == Grouping::Classes || grouping == Grouping::Auto && 2 * typed > subjects {
        return Ok((classes(names, min_support), None));
    }
    views(names.graph(), min_support, control)
}

fn classes(names: &Names, min_support: usize) -> Vec<Scope> {
    let store = names.graph().store();
    let Some(types) = store.property_named(rdf::TYPE) else { return Vec::new() };
    let scope = |(class, instances): (TermId, &[TermId])| {
        let mut uses = FxHashMap::<TermId, usize>::default();
        for &property in instances.iter().flat_map(|&instance| store.properties_of(instance)) {
            *uses.entry(property).or_default() += 1;
        }
        uses.retain(|&property, &mut uses| {
            property != types.id() && uses as f64 >= LEAST_FILL * instances.len() as f64
        });
        let mut properties: Vec<_> = uses.keys().map(|&id| store.term(id).to_term()).collect();
        properties.sort();
        let class = store.term(class).to_term();
        let name = names.label(&class);
        Scope { name, origin: Origin::Class(class), entities: instances.to_vec(), properties }
    };
    let is_large_class = |&(class, instances): &(TermId, &[TermId])| {
        instances.len() >= min_support && store.kind(class) == TermKind::Iri
    };
    let mut scopes: Vec<_> = types.by_object().groups().filter(is_large_class).map(scope).collect();
    scopes.retain(|scope| !scope.properties.is_empty());
    scopes.sort_by_key(|scope| std::cmp::Reverse(scope.entities.len()));
    scopes
}

fn views(
    graph: &Graph,
    min_support: usize,
    control: &Control,
) -> Result<(Vec<Scope>, Option<Incomplete>), Error> {
    let views = Discovery::new()
        .with_algorithm(Algorithm::RelaxVd)
        .with_min_support(min_support)
        .with_control(control.clone())
        .run(graph)?;
    let is_of_table = |property: &Term| graph.store().provenance().column(property).is_some();
    let scopes = (1..)
        .zip(views.iter().filter(|view| !view.properties().iter().any(is_of_table)))
        .map(|(number, view)| Scope {
            name: format!(
                "view {number} ({})",
                count(view.properties().len(), "property", "properties")
            ),
            origin: Origin::View,
            entities: view.subject_ids(graph),
            properties: view.properties().to_vec(),
        });
    Ok((scopes.collect(), views.incomplete().cloned()))
}
