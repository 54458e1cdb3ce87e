//! The axioms, bound to the facts and the entities of the data.

use super::axiom::{self, Axiom, Demand};
use super::classes::{Classes, Names};
use super::properties::{Properties, Statement};
use super::sources::{Name, Sources};
use super::words::DISJOINT_WITH;
use crate::Node;
use rdfq_core::internal::rdf;
use rdfq_core::{Graph, TermKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Deref;

/// The entities that have the same stated classes.
#[derive(Debug)]
pub struct Sort {
    pub classes: Names,
    /// As [`Classes::marks`] gives them.
    pub marks: Vec<Name>,
    pub members: SmallVec<[Node; 4]>,
}

impl Sort {
    pub fn is_in(&self, class: Name) -> bool {
        self.marks.binary_search(&class).is_ok()
    }
}

#[derive(Debug)]
pub struct Axioms {
    sources: Sources,
    pub(super) properties: Properties,
    pub classes: Classes,
    /// In the order of their properties.
    pub all: Vec<Axiom>,
    pub sorts: Vec<Sort>,
    /// For each node, the index of its sort, or `u32::MAX`.
    sort_of: Vec<u32>,
    sorts_in: FxHashMap<Name, Vec<usize>>,
}

impl Deref for Axioms {
    type Target = Sources;

    fn deref(&self) -> &Sources {
        &self.sources
    }
}

impl Axioms {
    pub(super) fn new(data: &Graph, given: Option<&Graph>) -> Self {
        let sources = Sources::new(data, given);
        let properties = Properties::new(&sources);
        let all = axiom::read(&sources, &|it| !properties.stated_by(it).is_empty());
        let classes = Classes::new(&sources, all.iter().flat_map(Axiom::classes).collect());

        let (mut sorts, mut numbers) = (Vec::<Sort>::new(), FxHashMap::default());
        let mut sort_of = Vec::new();
        // Where no axiom speaks of a class, none asks what an entity is.
        let types =
            sources.data().property_named(rdf::TYPE).filter(|_| classes.marked().next().is_some());
        for (entity, stated) in types.into_iter().flat_map(|it| it.by_subject().groups()) {
            let number = *numbers.entry(stated).or_insert_with(|| {
                let stated =
                    stated.iter().filter(|&&it| sources.data().kind(it) != TermKind::Literal);
                let stated: Names = stated.map(|&it| it.into()).collect();
                let marks = classes.marks(stated.iter().copied());
                sorts.push(Sort { classes: stated, marks, members: SmallVec::new() });
                sorts.len() - 1
            });
            sorts[number].members.push(entity);
            sort_of.resize(entity.0 as usize, u32::MAX);
            sort_of.push(number as u32);
        }
        let mut sorts_in = FxHashMap::<_, Vec<_>>::default();
        for (number, sort) in sorts.iter().enumerate() {
            sort.marks.iter().for_each(|&mark| sorts_in.entry(mark).or_default().push(number));
        }
        Self { sources, properties, classes, all, sorts, sort_of, sorts_in }
    }

    /// Whether the class hierarchy was too much to follow, so that no axiom about classes is tested.
    pub fn is_too_deep(&self) -> bool {
        self.classes.is_too_deep
    }

    pub fn are_commonly_disjoint(&self, [a, b]: [Name; 2]) -> bool {
        self.is_common(a, DISJOINT_WITH, b) || self.is_common(b, DISJOINT_WITH, a)
    }

    /// Whether an axiom already ties these two properties to each other.
    pub fn ties(&self, properties: [Node; 2]) -> bool {
        let ties = |a: Node, b: Node| {
            self.stated_by(a.into()).iter().any(|it| it.0 == b)
                || self.about(a.into()).iter().any(|it| it.demand == Demand::Apart(b.into()))
        };
        ties(properties[0], properties[1]) || ties(properties[1], properties[0])
    }

    pub fn about(&self, property: Name) -> &[Axiom] {
        let start = self.all.partition_point(|it| it.property < property);
        &self.all[start..self.all.partition_point(|it| it.property <= property)]
    }

    pub fn sort_number(&self, entity: Node) -> Option<usize> {
        self.sort_of.get(entity.0 as usize).filter(|&&it| it != u32::MAX).map(|&it| it as usize)
    }

    pub fn sort(&self, entity: Node) -> Option<&Sort> {
        self.sort_number(entity).map(|it| &self.sorts[it])
    }

    /// Whether `entity` is stated to be in `class`, of which an axiom must speak.
    pub fn is_in(&self, entity: Node, class: Name) -> bool {
        self.sort(entity).is_some_and(|it| it.is_in(class))
    }

    /// The entities that are [`Self::is_in`] `class`.
    pub fn members(&self, class: Name) -> impl Iterator<Item = Node> {
        let sorts = self.sorts_in.get(&class).into_iter().flatten();
        sorts.flat_map(|&it| &self.sorts[it].members).copied()
    }

    /// The properties of the data that imply `property`, and whether each does so backwards.
    pub fn stated_by(&self, property: Name) -> &[(Node, bool)] {
        self.properties.stated_by(property)
    }

    /// All that the data states or implies of `property`, in no order.
    pub fn statements(&self, property: Name) -> impl Iterator<Item = Statement> {
        self.stated_by(property).iter().flat_map(move |&(by, is_inverted)| {
            let pairs = self.data().property(by).into_iter().flat_map(|it| it.by_subject().pairs());
            pairs.filter_map(move |(a, b)| self.statement([a, by, b], is_inverted))
        })
    }

    /// Those with this subject.
    pub fn statements_on(&self, subject: Node, property: Name) -> impl Iterator<Item = Statement> {
        self.stated_by(property).iter().flat_map(move |&(by, is_inverted)| {
            let links = self.data().property(by).into_iter();
            let links =
                links.map(move |it| if is_inverted { it.by_object() } else { it.by_subject() });
            links.flat_map(move |it| it.get(subject)).filter_map(move |&value| {
                let fact = if is_inverted { [value, by, subject] } else { [subject, by, value] };
                self.statement(fact, is_inverted)
            })
        })
    }

    /// Those to which `axiom` applies.
    pub fn statements_under(&self, axiom: &Axiom) -> impl Iterator<Item = Statement> {
        let property = axiom.property;
        let all = axiom.within.is_none().then(|| self.statements(property));
        let members = axiom.within.into_iter().flat_map(|class| self.members(class));
        all.into_iter()
            .flatten()
            .chain(members.flat_map(move |it| self.statements_on(it, property)))
    }

    /// A literal is the subject of nothing.
    fn statement(&self, fact: [Node; 3], is_inverted: bool) -> Option<Statement> {
        let [subject, value] = if is_inverted { [fact[2], fact[0]] } else { [fact[0], fact[2]] };
        let is_possible = !is_inverted || self.data().kind(subject) != TermKind::Literal;
        is_possible.then_some(Statement { subject, value, fact })
    }
}
