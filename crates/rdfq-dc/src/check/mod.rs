//! Checking a graph against rules.

pub(crate) mod cards;
pub(crate) mod change;
mod json;
mod outcome;
pub(crate) mod recount;
mod report;
pub(crate) mod spread;

pub(crate) use outcome::support;
pub use outcome::{Outcome, evaluate};
pub use report::{Report, Violations};

use crate::binding::Binding;
use crate::rules::Rules;
use rayon::prelude::*;
use rdfq_core::internal::Names;
use rdfq_core::overlay::Overlay;
use rdfq_core::{Control, Error, Graph};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Finds what breaks some rules, in time that is near linear in the size of the graph.
///
/// ```
/// use rdfq_dc::{Check, Graph, Rules, Verdict};
///
/// let graph = Graph::from_rows(&["from", "to"], [["1", "2"], ["4", "3"]])?;
/// let report = Check::new().run(&graph, &Rules::parse("a.dc", "DENY a.from > a.to", &graph)?)?;
/// assert_eq!(report.verdict(), Verdict::Violates);
/// assert_eq!(report.rules()[0].entities()[0].row(), Some(2));
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Check {
    control: Control,
}

impl Check {
    /// A check with no time limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the control. Rules that its time limit leaves unchecked are left out of the report,
    /// which is then incomplete.
    #[must_use]
    pub fn with_control(mut self, control: Control) -> Self {
        self.control = control;
        self
    }

    /// Checks every rule. It is an error for one to name a property that `graph` lacks. One that can
    /// compare nothing, as a date with a number, tests no entity, and the report is incomplete.
    pub fn run(&self, graph: &Graph, rules: &Rules) -> Result<Report, Error> {
        let names = Names::new(graph);
        let binding = Arc::new(Binding::whole(graph, rules, &self.control)?);
        let done = AtomicU64::new(0);
        let outcomes: Vec<_> = (binding.rules.par_iter())
            .map(|rule| {
                let outcome = evaluate(&binding.relation, rule, &self.control);
                self.control.report(
                    "checking rules",
                    done.fetch_add(1, Ordering::Relaxed) + 1,
                    Some(rules.len() as u64),
                );
                outcome
            })
            .collect();
        let mut report = Report::new(graph);
        for (position, (rule, outcome)) in rules.iter().zip(outcomes).enumerate() {
            match outcome {
                Ok(outcome) => report.push(Violations::new(
                    rule.clone(),
                    outcome,
                    graph,
                    binding.clone(),
                    position,
                )),
                Err(stop) => report.leave_out(rule, &stop.into_incomplete()?),
            }
        }
        Ok(report.minding(rules, &names))
    }

    /// Checks a graph as it would be after a change, but only the entities that the change can
    /// affect, each with its possible partners. The report has every violation that is new.
    ///
    /// A rule with no equality between its entities has every entity as a possible partner, and
    /// if any rule has a SPARQL context the whole changed graph is checked.
    pub fn run_on_change(&self, change: &Overlay, rules: &Rules) -> Result<Report, Error> {
        if rules.iter().any(|rule| rule.query().is_some()) {
            return self.run(&change.to_graph(), rules);
        }
        Ok(change::check(change, rules, &self.control)?.minding(rules, &Names::new(change.graph())))
    }
}
