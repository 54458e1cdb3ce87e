//! Whether a discovered rule or constraint tells its reader anything.

use rdfq_check::internal::{Axioms, Demand, Name, axioms};
use rdfq_check::{Node, Ontology};
use rdfq_core::{Findings, Term};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub(crate) struct News<'a> {
    axioms: &'a Axioms,
    /// The number of findings about the values of each property.
    doubted: FxHashMap<&'a Term, usize>,
}

/// What a rule or a constraint says, as far as an axiom can say it too.
#[derive(Clone, Copy)]
pub(crate) enum Claim<'a> {
    /// A rule over two entities.
    Between,
    /// A rule over one entity.
    Within,
    /// A constraint with this parameter of SHACL.
    Shape(&'a str),
}

impl<'a> News<'a> {
    pub fn new(ontology: &'a Ontology, findings: &'a Findings) -> Self {
        let mut doubted = FxHashMap::default();
        for finding in findings.iter().filter(|it| it.value().is_some()) {
            finding.property().into_iter().for_each(|it| *doubted.entry(it).or_default() += 1);
        }
        Self { axioms: axioms(ontology), doubted }
    }

    /// It does not if an axiom states it, or if most of its `support` is itself found wrong.
    pub fn has(&self, claim: Claim<'_>, properties: &BTreeSet<&Term>, support: usize) -> bool {
        let is_doubted =
            |it: &&Term| self.doubted.get(it).is_some_and(|&found| 2 * found > support);
        // A database's foreign key is both a column and a link.
        let is_declared = |link: &&Term| {
            link.text().contains("#ref-")
                && properties.contains(&Term::iri(&link.text().replace("#ref-", "#")))
        };
        !properties.iter().any(is_doubted)
            && !properties.iter().any(is_declared)
            && !self.is_stated(claim, properties)
    }

    fn is_stated(&self, claim: Claim<'_>, properties: &BTreeSet<&Term>) -> bool {
        let says_so = |demand: &Demand| {
            matches!(
                (claim, demand),
                (Claim::Shape("maxCount"), Demand::AtMost(..))
                    | (Claim::Shape("minCount"), Demand::AtLeast(..))
                    | (Claim::Shape("class"), Demand::Range(_) | Demand::Domain(_))
            )
        };
        let nodes = properties.iter().filter_map(|it| self.axioms.data().node(it));
        let nodes: Vec<_> = nodes.filter(|&it| self.axioms.data().property(it).is_some()).collect();
        let is_key = |&first: &Node| {
            let is_whole = |others: &[Name]| {
                others.len() + 1 == nodes.len()
                    && nodes.iter().all(|&it| it == first || others.contains(&it.into()))
            };
            self.axioms
                .about(first.into())
                .iter()
                .any(|it| matches!(&it.demand, Demand::Key(others) if is_whole(others)))
        };
        match (claim, &nodes[..]) {
            (Claim::Between, _) => nodes.iter().any(is_key),
            (_, &[only]) => self.axioms.about(only.into()).iter().any(|it| says_so(&it.demand)),
            (_, &[a, b]) => self.axioms.ties([a, b]),
            _ => false,
        }
    }
}
