//! The conceptual schema: entities, relationships, and what is stated of them.

use crate::selection::{Domain, Operator, Reference, Selection, Test};
use std::collections::BTreeMap;

/// A position in [`Model::concepts`].
pub(crate) type ConceptId = usize;

#[derive(Default)]
pub(crate) struct Model {
    pub concepts: Vec<Concept>,
    pub axioms: Vec<Axiom>,
}

/// An entity, or a relationship if it has roles.
pub(crate) struct Concept {
    pub name: String,
    pub attributes: Vec<(String, Option<Domain>)>,
    pub roles: Vec<(String, ConceptId)>,
    /// Its instances are those of all these together.
    pub mappings: Vec<Mapping>,
}

pub(crate) struct Mapping {
    pub selection: Selection,
    /// Whether several rows may describe one instance.
    pub is_distinct: bool,
    /// By attribute or role. A role has a column for each attribute of its entity's identifier.
    pub columns: BTreeMap<String, Vec<Reference>>,
}

pub(crate) struct Axiom {
    /// As it was written.
    pub text: String,
    pub claim: Claim,
}

pub(crate) enum Claim {
    Unique(ConceptId, Vec<String>),
    NotNull(ConceptId, String),
    Subset(ConceptId, ConceptId),
    Disjoint(ConceptId, ConceptId),
    Card(Card),
    /// No value of the attribute passes the test.
    Never(ConceptId, String, Test),
    /// The first attribute stands so to the second.
    Compares(ConceptId, [String; 2], Operator),
}

/// Each instance of `entity` takes `role` in `relationship` so many times.
pub(crate) struct Card {
    pub entity: ConceptId,
    pub relationship: ConceptId,
    pub role: usize,
    pub min: usize,
    pub max: Option<usize>,
}

impl Model {
    /// An entity and all above it, nearest first. Each comes with the axioms that lead to it.
    pub fn lineage(&self, entity: ConceptId) -> Vec<(ConceptId, Vec<usize>)> {
        let mut lineage = vec![(entity, Vec::new())];
        let mut next = 0;
        while let Some((below, path)) = lineage.get(next).cloned() {
            for (position, axiom) in self.axioms.iter().enumerate() {
                if let Claim::Subset(child, parent) = axiom.claim
                    && child == below
                    && lineage.iter().all(|(known, _)| *known != parent)
                {
                    lineage.push((parent, [&path[..], &[position]].concat()));
                }
            }
            next += 1;
        }
        lineage
    }

    pub fn is_a(&self, entity: ConceptId, other: ConceptId) -> bool {
        self.lineage(entity).iter().any(|&(above, _)| above == other)
    }

    /// Its own attributes, and those that it inherits.
    pub fn attributes(&self, concept: ConceptId) -> Vec<&str> {
        let lineage = self.lineage(concept).into_iter();
        lineage
            .flat_map(|(above, _)| &self.concepts[above].attributes)
            .map(|(name, _)| &**name)
            .collect()
    }

    /// The first `unique` of the highest entity that has one.
    pub fn identifier(&self, entity: ConceptId) -> Option<&[String]> {
        self.lineage(entity).iter().rev().find_map(|&(above, _)| {
            self.axioms.iter().find_map(|axiom| match &axiom.claim {
                Claim::Unique(owner, attributes) if *owner == above => Some(&attributes[..]),
                _ => None,
            })
        })
    }

    /// The attributes or roles that tell instances apart.
    pub fn identity(&self, concept: ConceptId) -> Option<Vec<String>> {
        match &self.concepts[concept].roles[..] {
            [] => self.identifier(concept).map(<[_]>::to_vec),
            roles => Some(roles.iter().map(|(name, _)| name.clone()).collect()),
        }
    }

    pub fn cards(&self) -> impl Iterator<Item = (usize, &Card)> + Clone {
        self.axioms.iter().enumerate().filter_map(|(position, axiom)| match &axiom.claim {
            Claim::Card(card) => Some((position, card)),
            _ => None,
        })
    }
}

impl Mapping {
    /// The columns of some attributes or roles, if all are mapped.
    pub fn references(&self, names: &[String]) -> Option<Vec<Reference>> {
        let columns: Option<Vec<_>> =
            names.iter().map(|name| self.columns.get(name).cloned()).collect();
        columns.map(|columns| columns.concat())
    }
}
