//! FastDC (Chu, Ilyas and Papotti, 2013): all minimal rules of one view.
//!
//! A set of predicates is a rule if no evidence satisfies them all, that is, if it hits each
//! evidence's set of *failed* predicates. The paper negates covers of the satisfied ones instead,
//! which is wrong once a comparison can be unknown. The evidence is quadratic in the rows, and the
//! search exponential in the predicates.

use super::space::{Space, predicates};
use crate::bound::Test;
use crate::discovery::table::Table;
use crate::evidence::Evidence;
use rayon::prelude::*;
use rdfq_core::Control;
use rdfq_core::internal::Stop;
use rdfq_views::View;
use rdfq_views::internal::hitting_sets::{Hypergraph, Search};
use rdfq_views::internal::relation::Comparison;
use rustc_hash::FxHashMap;

pub(super) struct FastDc<'a> {
    pub table: &'a Table<'a>,
    pub space: &'a Space,
    pub tolerance: f64,
    pub control: &'a Control,
    /// The pairs that other processes have compared, if they have.
    pub compared: Option<&'a Compared>,
}

/// By a view's columns, the evidence of its pairs that its wider view lacks.
pub(crate) type Compared = FxHashMap<Vec<usize>, Vec<(Vec<Comparison>, u64)>>;

pub(super) struct Solved {
    /// The view's rows, in order.
    pub rows: Vec<u32>,
    pub evidence: Evidence,
    /// Every minimal rule, with none yet dropped as a mirror image or as implied.
    pub rules: Vec<Vec<Test>>,
    /// Why `rules` are not all, if they are not.
    pub stop: Option<Stop>,
}

impl FastDc<'_> {
    /// `wider` is a view that has all of this one's properties, and so some of its rows.
    pub fn solve(&self, view: &View, wider: Option<&Solved>) -> Result<Solved, Stop> {
        let (table, entities) = (self.table, self.table.relation.entities());
        let columns: Vec<_> =
            view.properties().iter().filter_map(|property| table.column_of(property)).collect();
        let probes = self.space.within(&columns);
        let rows: Vec<_> = view
            .subject_ids(table.graph)
            .iter()
            .filter_map(|id| entities.binary_search(id).ok())
            .map(|row| row as u32)
            .collect();

        let known = wider.map_or(&[][..], |wider| &wider.rows);
        let fresh: Vec<_> =
            rows.iter().copied().filter(|row| known.binary_search(row).is_err()).collect();
        let mut evidence = wider.map_or_else(
            || Evidence::new(probes.clone()),
            |wider| wider.evidence.projected(probes.clone()),
        );
        let inherited_count = evidence.counts.len();
        match self.compared.and_then(|compared| compared.get(&columns)) {
            Some(counts) => {
                counts.iter().for_each(|(results, count)| evidence.add(results.clone(), *count))
            }
            None => evidence.extend(&table.relation, known, &fresh, self.control)?,
        }

        // More pairs can only break an exact rule. They can make an approximate one.
        let is_ours = |rule: &&Vec<Test>| {
            rule.iter().flat_map(|test| test.cells()).all(|(_, column)| columns.contains(&column))
        };
        let seeds = wider
            .filter(|_| self.tolerance == 0.0)
            .map(|wider| wider.rules.iter().filter(is_ours).cloned().collect());
        let (rules, stop) = match seeds {
            Some(unbroken) if evidence.counts.len() == inherited_count => (unbroken, None),
            seeds => self.minimal_rules(&evidence, seeds),
        };
        Ok(Solved { rows, evidence, rules, stop })
    }

    fn minimal_rules(
        &self,
        evidence: &Evidence,
        seeds: Option<Vec<Vec<Test>>>,
    ) -> (Vec<Vec<Test>>, Option<Stop>) {
        let predicates = predicates(&evidence.probes);
        let mut counts: Vec<_> = evidence.counts.iter().collect();
        counts.par_sort_unstable();
        let mut edges = Hypergraph::new(predicates.len());
        for (results, &count) in counts {
            let failed = predicates
                .iter()
                .enumerate()
                .filter(|(_, (probe, test))| !test.operator.holds_on(results[*probe]));
            edges.push(failed.map(|(element, _)| element), count);
        }
        let total: u64 = evidence.counts.values().sum();
        let element_of: FxHashMap<_, _> =
            predicates.iter().enumerate().map(|(element, &(_, test))| (test, element)).collect();
        let seeds: Option<Vec<Vec<_>>> = seeds.map(|seeds| {
            seeds.iter().map(|seed| seed.iter().map(|test| element_of[test]).collect()).collect()
        });
        let search = Search {
            tolerance: total - ((1.0 - self.tolerance) * total as f64).ceil() as u64,
            // Two predicates on one probe say the same as a third, or contradict each other.
            groups: &predicates.iter().map(|&(probe, _)| probe).collect::<Vec<_>>(),
            seeds: seeds.as_deref(),
            ..Search::default()
        };
        let found = search.run(&edges, self.control);
        (
            found
                .sets
                .iter()
                .map(|set| set.iter().map(|&element| predicates[element].1).collect())
                .collect(),
            found.stop,
        )
    }
}
