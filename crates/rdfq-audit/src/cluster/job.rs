//! What every task is told: all that the rounds so far have found out about the whole graph.

use super::conclusion::Wanted;
use super::judging::Learnt;
use super::piece;
use super::visits::Tally;
use crate::census::Census;
use rdfq_core::internal::{Store, TermId};
use rdfq_core::{Error, Graph, TermKind};
use rdfq_dc::Rules;
use rdfq_dc::internal::is_false_key;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use xxhash_rust::xxh3::xxh3_64;

/// The piece to which the sample is sent.
pub(super) const SAMPLE: u32 = 0;

/// Which entities a round is for.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Scope {
    Sample,
    Whole,
}

/// Where each node belongs.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Placing {
    pub pieces: u32,
    /// Of 2³² nodes, how many are in the sample.
    sampled: u64,
}

impl Placing {
    pub fn new(pieces: u32) -> Self {
        Self { pieces, sampled: 0 }
    }

    pub fn home(self, key: &str) -> u32 {
        xxh3_64(key.as_bytes()) as u32 % self.pieces
    }

    pub fn piece(self, scope: Scope, key: &str) -> Option<u32> {
        match scope {
            Scope::Sample => (xxh3_64(key.as_bytes()) >> 32 < self.sampled).then_some(SAMPLE),
            Scope::Whole => Some(self.home(key)),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Job {
    pub placing: Placing,
    sample: usize,
    pub census: Census,
    /// By the key of each property, that of a usual value, if that is a literal.
    pub examples: BTreeMap<String, Option<String>>,
    pub learnt: Learnt,
    /// The positions of the rules that hold in the sample only.
    pub refuted: BTreeSet<u32>,
    pub wanted: Wanted,
}

/// What one home has.
#[derive(Serialize, Deserialize)]
pub(super) struct Count {
    census: Census,
    /// Each property, its number of triples, and its middle value if that is a literal.
    examples: Vec<(String, usize, Option<String>)>,
}

impl Count {
    pub fn of(home: &Graph) -> Self {
        let key = |id| home.store().term(id).key().to_owned();
        let examples = home.store().properties().iter().map(|index| {
            let values = index.by_object().keys();
            let middle = Some(values[values.len() / 2]);
            let literal = middle.filter(|&it| home.store().kind(it) == TermKind::Literal);
            (key(index.id()), values.len(), literal.map(key))
        });
        Self { census: Census::of(home), examples: examples.collect() }
    }
}

impl Job {
    pub fn new(pieces: u32, sample: usize) -> Self {
        Self { placing: Placing::new(pieces), sample, ..Self::default() }
    }

    pub fn count(&mut self, counts: Vec<Count>) {
        let mut examples = Vec::new();
        for count in counts {
            self.census.add(count.census);
            examples.extend(count.examples);
        }
        // The last of each property stays, which is that of the home with most.
        examples.sort_unstable();
        self.examples.extend(examples.into_iter().map(|(property, _, value)| (property, value)));
        let share = (self.sample as f64 / self.census.triples.max(1) as f64).min(1.0);
        self.placing.sampled = (share * 2f64.powi(32)) as u64;
    }

    pub fn refute_keys(&mut self, tallies: Vec<Tally>) -> Result<(), Error> {
        let rules = self.all_rules(&piece::piece(self, &[], |_| false))?;
        let is_refuted = |&(position, rule): &(u32, _)| {
            let sum = |at: usize| {
                tallies.iter().filter_map(|it| it.get(&position)).map(|it| it[at]).sum()
            };
            is_false_key(rule, sum(0), sum(1))
        };
        self.refuted = (0..).zip(&rules).filter(is_refuted).map(|it| it.0).collect();
        Ok(())
    }

    /// With those that were refuted, so that each has the position by which letters know it.
    pub fn all_rules(&self, graph: &Graph) -> Result<Rules, Error> {
        Rules::parse_deferring_unknown("the sample's rules", &self.learnt.rules, graph)
    }

    pub fn standing(&self, all: &Rules) -> Rules {
        let mut positions = 0..;
        all.filtered(|_| positions.next().is_some_and(|it| !self.refuted.contains(&it)))
    }

    /// The classes and properties of the whole graph that `store` has.
    pub fn vocabulary<'a>(&'a self, store: &'a Store) -> impl Iterator<Item = TermId> {
        let counts = &self.census.counts;
        counts.classes.keys().chain(counts.properties.keys()).filter_map(|it| store.iri_id(it))
    }
}
