//! The main kinds of entity, how complete they are and how they are linked, for the charts.
//!
//! A kind is a table or a class. Entities with no class are split into views, each of the commonest property
//! among those that are left. An entity counts only towards the first kind that takes it.

use rdfq_core::Graph;
use rdfq_core::internal::{Names, Store, TermId, count, rdf, table};
use rdfq_core::read::internal::{Column, Table};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// As many as a chart can show.
const MOST_KINDS: usize = 10;
const MOST_PROPERTIES: usize = 12;

/// By the kind at their other end, how many links each property makes.
type Links = BTreeMap<u8, Vec<(usize, TermId)>>;

struct Kind {
    name: String,
    members: Vec<TermId>,
}

#[derive(Serialize)]
pub(super) struct Chart {
    name: String,
    size: usize,
    /// Each with how many of the kind have it.
    properties: Vec<(String, usize)>,
    /// What is left out of them.
    rest: String,
    links: Vec<Link>,
}

#[derive(Serialize)]
struct Link {
    to: u8,
    count: usize,
    property: Option<String>,
}

pub(super) fn charts(graph: &Graph, names: &Names) -> Vec<Chart> {
    let store = graph.store();
    let mut kind_of = vec![None; store.term_count()];
    let kinds = kinds(store, names, &mut kind_of);
    let property_name = |id| names.property(&store.term(id).to_term());

    let mut links = vec![Links::new(); kinds.len()];
    for index in store.properties() {
        let mut counts = FxHashMap::<_, usize>::default();
        for ends in index
            .by_subject()
            .pairs()
            .filter_map(|(subject, object)| kind_of[subject.index()].zip(kind_of[object.index()]))
        {
            *counts.entry(ends).or_default() += 1;
        }
        counts.into_iter().for_each(|((from, to), count)| {
            links[usize::from(from)].entry(to).or_default().push((count, index.id()))
        });
    }
    let describe = |(kind, links): (&Kind, Links)| {
        let mut filled = usage(store, kind.members.iter().copied());
        filled.retain(|&(property, _)| store.term(property).text() != rdf::TYPE);
        let link = |(to, by): (u8, Vec<(usize, TermId)>)| {
            let main = by.iter().max().map(|&(_, property)| property_name(property));
            Link { to, count: by.iter().map(|(count, _)| count).sum(), property: main }
        };
        let shown = filled.iter().take(MOST_PROPERTIES);
        Chart {
            name: kind.name.clone(),
            size: kind.members.len(),
            properties: shown.map(|&(property, count)| (property_name(property), count)).collect(),
            rest: match filled.len().saturating_sub(MOST_PROPERTIES) {
                0 => String::new(),
                more => format!("and {more} rarer"),
            },
            links: links.into_iter().map(link).collect(),
        }
    };
    let tables = store.provenance().tables.iter().map(|table| table_chart(store, table));
    kinds.iter().zip(links).map(describe).chain(tables).collect()
}

/// Every column with gaps, the emptiest first.
fn table_chart(store: &Store, table: &Table) -> Chart {
    let filled = |column: &Column| {
        let index = store.id(&column.property).and_then(|it| store.property(it));
        (column.name.clone(), index.map_or(0, |it| it.by_subject().groups().count()))
    };
    let mut properties =
        Vec::from_iter(table.columns.iter().map(filled).filter(|it| it.1 < table.rows));
    properties.sort_by_key(|it| it.1);
    let rest =
        count(table.columns.len() - properties.len(), "column has", "columns have") + " no gaps";
    Chart { name: table.source.clone(), size: table.rows, properties, rest, links: Vec::new() }
}

fn kinds(store: &Store, names: &Names, kind_of: &mut [Option<u8>]) -> Vec<Kind> {
    let types = store.property_named(rdf::TYPE);
    let mut classes: Vec<_> =
        types.into_iter().flat_map(|index| index.by_object().groups()).collect();
    classes.sort_by_key(|(_, instances)| Reverse(instances.len()));
    classes.truncate(10 * MOST_KINDS);
    let untyped: Vec<_> = store
        .all_subjects()
        .filter(|&subject| !store.term(subject).text().starts_with(table::NAMESPACE))
        .filter(|&subject| {
            types.is_none_or(|index| {
                store.properties_of(subject).binary_search(&index.id()).is_err()
            })
        })
        .collect();

    let mut kinds = Vec::new();
    while kinds.len() < MOST_KINDS {
        let free = |nodes: &[TermId]| {
            nodes.iter().copied().filter(|node| kind_of[node.index()].is_none()).collect::<Vec<_>>()
        };
        let class = classes
            .iter()
            .map(|&(class, instances)| (class, free(instances)))
            .min_by_key(|(_, members)| Reverse(members.len()));
        let class = class.map(|(class, members)| Kind {
            name: names.label(&store.term(class).to_term()),
            members,
        });
        let mut members = free(&untyped);
        let view = usage(store, members.iter().copied()).first().map(|&(property, _)| {
            members.retain(|&member| store.properties_of(member).contains(&property));
            Kind {
                name: format!("with {}", names.property(&store.term(property).to_term())),
                members,
            }
        });
        let Some(kind) = view
            .into_iter()
            .chain(class)
            .max_by_key(|kind| kind.members.len())
            .filter(|kind| !kind.members.is_empty())
        else {
            break;
        };
        kind.members.iter().for_each(|member| kind_of[member.index()] = Some(kinds.len() as u8));
        kinds.push(kind);
    }
    kinds
}

/// How many of `subjects` have each property, the commonest first.
fn usage(store: &Store, subjects: impl Iterator<Item = TermId>) -> Vec<(TermId, usize)> {
    let mut by_signature = vec![0; store.signatures().len()];
    subjects
        .filter_map(|subject| store.signature_of(subject))
        .for_each(|signature| by_signature[signature] += 1);
    let mut counts = BTreeMap::new();
    for (signature, count) in
        store.signatures().iter().zip(by_signature).filter(|&(_, count)| count > 0)
    {
        signature
            .properties
            .iter()
            .for_each(|&property| *counts.entry(property).or_default() += count);
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}
