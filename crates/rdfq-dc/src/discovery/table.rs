//! The whole graph as one wide, sparse relation, with what discovery needs to know of each column.

use super::{Discovery, Mode, likeness};
use rayon::prelude::*;
use rdfq_check::Role;
use rdfq_core::internal::{Names, PropertyIndex, Store, TermId, rdf};
use rdfq_core::path::Path;
use rdfq_core::{Graph, Term, TermKind};
use rdfq_views::internal::relation::{Code, Family, Relation, RowSet, Scale};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use std::sync::Arc;

/// The best-supported two-step paths are columns too, up to this many.
const MOST_TWO_STEP_PATHS: usize = 100;

const SMALLEST_CLASS: usize = 40;

pub(super) struct Table<'a> {
    pub graph: &'a Graph,
    pub relation: Relation,
    pub columns: Vec<Facts>,
}

pub(super) struct Facts {
    pub path: Path,
    /// Those of its last property's name, as people see it.
    pub words: Vec<String>,
    pub is_named_as_identifier: bool,
    /// For a two-step path, the column of its first step.
    pub first_step: Option<usize>,
    /// That of its last property.
    pub role: Role,
    /// The fewest entities that a rule about it must test.
    pub min_support: usize,
    /// How many rows have a value, and how many have several.
    pub filled: usize,
    pub many_valued: usize,
    /// The chance that two rows differ in it.
    pub diversity: f64,
    /// The family of most of its values.
    pub family: Family,
    /// Each distinct value, in order, with the number of rows that have it.
    pub values: Vec<(Code, usize)>,
}

impl Facts {
    pub fn is_ordered(&self) -> bool {
        self.family != Family::Unordered
    }

    pub fn is_class(&self) -> bool {
        self.path.as_property().is_some_and(|property| property.text() == rdf::TYPE)
    }

    /// The values that at least `support` rows have.
    pub fn constants(&self, support: usize) -> impl Iterator<Item = (Code, usize)> + '_ {
        self.values.iter().copied().filter(move |&(_, count)| count >= support)
    }
}

impl<'a> Table<'a> {
    /// In the meaningful mode the rows are in random order, so that any first few are a sample.
    pub fn new(graph: &'a Graph, names: &Names, options: &Discovery, min_support: usize) -> Self {
        let store = graph.store();
        let is_relative = options.mode == Mode::Meaningful && options.min_support.is_none();
        let owners = |it: &PropertyIndex| {
            it.by_subject().groups().filter(|it| !store.is_guest(it.0)).count()
        };
        let support = |index: &PropertyIndex| match owners(index) {
            subjects if subjects >= min_support => Some(min_support),
            subjects => {
                (is_relative && belongs_to_a_class(store, index, subjects)).then_some(subjects / 2)
            }
        };
        let (properties, supports): (Vec<_>, Vec<_>) =
            store.properties().iter().filter_map(|index| Some((index, support(index)?))).unzip();
        let step = |column: usize| Path::Property(store.term(properties[column].id()).to_term());
        let mut paths: Vec<_> = (0..properties.len()).map(step).collect();
        let mut first_steps = vec![None; paths.len()];
        let mut entities: Vec<_> = store.entities().collect();
        if options.mode == Mode::Meaningful {
            for (first, second) in two_step_paths(store, &properties, min_support) {
                paths.push(Path::Sequence(vec![step(first), step(second)]));
                first_steps.push(Some(first));
            }
            entities = shuffled(store, entities, options.seed);
        }
        let relation = Relation::new(store, Arc::new(Scale::new(store, &[])), entities, &paths);
        let describe = |(column, (path, first_step))| Facts {
            min_support: supports.get(column).copied().unwrap_or(min_support),
            ..facts(&relation, column, path, first_step, names)
        };
        let columns = paths.into_par_iter().zip(first_steps).enumerate().map(describe).collect();
        Self { graph, relation, columns }
    }

    pub fn rows(&self, column: usize) -> &RowSet {
        self.relation.columns()[column].rows()
    }

    pub fn column_of(&self, property: &Term) -> Option<usize> {
        self.columns.iter().position(|facts| facts.path.as_property() == Some(property))
    }

    /// A value as this column spells it: `1` and `1.0` share a code.
    pub fn constant_term(&self, column: usize, code: Code) -> Term {
        let (store, scale) = (self.graph.store(), self.relation.scale());
        let index = self.columns[column]
            .path
            .as_property()
            .and_then(|property| store.property(store.id(property)?));
        let spellings = index
            .filter(|_| scale.family(code) != Family::Unordered)
            .map_or(&[][..], |index| index.by_object().keys());
        let own = spellings.iter().copied().find(|&id| scale.code(id) == Some(code));
        store.term(own.unwrap_or(scale.term(code))).to_term()
    }
}

/// Whether most members of some class have the property, and few others. A small class has its own
/// rules, however large the rest of the graph is.
fn belongs_to_a_class(store: &Store, index: &PropertyIndex, subjects: usize) -> bool {
    let Some(types) = store.property_named(rdf::TYPE).filter(|_| subjects >= SMALLEST_CLASS) else {
        return false;
    };
    types.by_subject().get(index.by_subject().keys()[subjects / 2]).iter().any(|&class| {
        let members = types.by_object().get(class);
        let having =
            || members.iter().filter(|&&it| !index.by_subject().get(it).is_empty()).count();
        members.len() <= 2 * subjects && 5 * having() >= 4 * subjects
    })
}

fn facts(
    relation: &Relation,
    column: usize,
    path: Path,
    first_step: Option<usize>,
    names: &Names,
) -> Facts {
    let cells = relation.columns()[column].cells();
    let mut codes: Vec<Code> =
        cells.iter().flat_map(|cell| relation.values(cell)).copied().collect();
    codes.sort_unstable();
    let last =
        path.properties().last().and_then(|it| names.graph().store().property_named(it.text()));
    let name = path.properties().last().map(|property| names.bare_name(property));
    let words = likeness::words(&name.unwrap_or_default());
    Facts {
        role: last.map_or(Role::Link, |index| Role::of(names, index)),
        min_support: 0,
        diversity: 1.0
            - codes
                .chunk_by(PartialEq::eq)
                .map(|same| (same.len() as f64 / codes.len() as f64).powi(2))
                .sum::<f64>(),
        is_named_as_identifier: likeness::names_an_identifier(&words),
        words,
        path,
        first_step,
        filled: cells.len(),
        many_valued: cells.iter().filter(|cell| cell.single().is_none()).count(),
        // Codes are sorted by family, so the middle one has the family of any majority.
        family: codes
            .get(codes.len() / 2)
            .map_or(Family::Unordered, |&code| relation.scale().family(code)),
        values: codes.chunk_by(PartialEq::eq).map(|same| (same[0], same.len())).collect(),
    }
}

/// Pairs of positions in `properties`. The second step leads to dates, numbers or nodes: names and
/// classes of a neighbour only repeat what the link and the shapes say.
fn two_step_paths(
    store: &Store,
    properties: &[&PropertyIndex],
    min_support: usize,
) -> Vec<(usize, usize)> {
    let is_telling = |index: &PropertyIndex| {
        let values = index.by_object().keys();
        let middle = values[values.len() / 2];
        let is_node =
            store.kind(middle) == TermKind::Iri && store.term(index.id()).text() != rdf::TYPE;
        is_node || Family::of(&store.value(middle)) != Family::Unordered
    };
    let seconds: FxHashMap<TermId, usize> = properties
        .iter()
        .enumerate()
        .filter(|(_, index)| is_telling(index))
        .map(|(at, index)| (index.id(), at))
        .collect();
    let paths_from = |(first, index): (usize, &&PropertyIndex)| {
        let mut links = FxHashMap::<usize, usize>::default();
        if store.term(index.id()).text() != rdf::TYPE {
            for (node, sources) in index.by_object().groups() {
                for second in
                    store.properties_of(node).iter().filter_map(|property| seconds.get(property))
                {
                    *links.entry(*second).or_default() += sources.len();
                }
            }
        }
        // A step that fans out is worth less, and costs more.
        let fan_out = index.by_subject().len() as f64 / index.by_subject().groups().count() as f64;
        let supported = links
            .into_iter()
            .map(|(second, links)| ((links as f64 / fan_out.powi(2)) as usize, first, second));
        supported.filter(|&(support, ..)| support >= min_support).collect::<Vec<_>>()
    };
    let mut paths: Vec<_> = properties.par_iter().enumerate().flat_map_iter(paths_from).collect();
    paths.sort_unstable_by_key(|&(support, first, second)| {
        (std::cmp::Reverse(support), first, second)
    });
    paths.into_iter().take(MOST_TWO_STEP_PATHS).map(|(_, first, second)| (first, second)).collect()
}

/// Orders entities by a hash of what they say, not of what they are called, so that the sample does
/// not change when rows move or blank nodes get other labels.
fn shuffled(store: &Store, entities: Vec<TermId>, seed: u64) -> Vec<TermId> {
    let mix =
        |key: u64, salt: u64| fastrand::Rng::with_seed(FxBuildHasher.hash_one((key, salt))).u64(..);
    let mut contents = vec![seed; store.term_count()];
    for [subject, property, object] in store.triples() {
        let object = if store.kind(object) == TermKind::Blank { u32::MAX } else { object.0 };
        contents[subject.index()] =
            contents[subject.index()].wrapping_add(mix(property.0.into(), object.into()));
    }
    let mut keyed: Vec<_> =
        entities.into_iter().map(|entity| (contents[entity.index()], entity)).collect();
    keyed.par_sort_unstable();
    // Entities that say the same must not end up side by side.
    for same in keyed.chunk_by_mut(|x, y| x.0 == y.0) {
        (0..).zip(same).for_each(|(copy, (key, _))| *key = mix(*key, copy));
    }
    keyed.par_sort_unstable();
    keyed.into_iter().map(|(_, entity)| entity).collect()
}
