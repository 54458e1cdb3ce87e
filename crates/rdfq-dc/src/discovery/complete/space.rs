//! The predicates that a rule may use.
//!
//! Which properties are comparable is decided once for the graph, so that a view's predicates are
//! among those of every wider view, as inheriting evidence needs.

use crate::bound::Test;
use crate::discovery::table::Table;
use crate::discovery::{Discovery, PredicateKind};
use crate::evidence::Probe;
use crate::rule::Operator;

pub(super) struct Space(pub Vec<Probe>);

impl Space {
    pub fn new(table: &Table<'_>, options: &Discovery, min_support: usize) -> Self {
        let allows = |kind| options.allows(kind);
        let is_about_pairs = allows(PredicateKind::Same) || allows(PredicateKind::Cross);
        let mut probes = Vec::new();
        for (column, facts) in table.columns.iter().enumerate() {
            let mut add = |kind, test: Test| {
                let probe = Probe { test, is_ordered: facts.is_ordered() };
                if allows(kind) {
                    probes.push(probe);
                    probes.extend(
                        Some(probe.mirrored()).filter(|&mirror| is_about_pairs && mirror != probe),
                    );
                }
            };
            add(PredicateKind::Same, Test::across(column, Operator::Equal, column));
            if allows(PredicateKind::Cross) || allows(PredicateKind::Single) {
                for other in (column + 1..table.columns.len())
                    .filter(|&other| facts.is_comparable_with(&table.columns[other]))
                {
                    add(PredicateKind::Cross, Test::across(column, Operator::Equal, other));
                    add(PredicateKind::Single, Test::within(column, Operator::Equal, other));
                }
            }
            for (value, _) in facts.constants(min_support) {
                add(PredicateKind::Constant, Test::constant(column, Operator::Equal, value));
            }
        }
        Self(probes)
    }

    /// The probes that use no other columns than these.
    pub fn within(&self, columns: &[usize]) -> Vec<Probe> {
        self.0
            .iter()
            .copied()
            .filter(|probe| probe.test.cells().all(|(_, column)| columns.contains(&column)))
            .collect()
    }
}

/// The predicates on some probes, each after the position of its probe.
pub(super) fn predicates(probes: &[Probe]) -> Vec<(usize, Test)> {
    let of_probe = |(position, probe): (usize, &Probe)| {
        let (operators, test) =
            (&Operator::COMPARISONS[..if probe.is_ordered { 6 } else { 2 }], probe.test);
        operators.iter().map(move |&operator| (position, Test { operator, ..test }))
    };
    probes.iter().enumerate().flat_map(of_probe).collect()
}
