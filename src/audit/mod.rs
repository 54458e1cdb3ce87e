//! The main job: from a graph with no schema to rules, findings and fixes.

mod baseline;
mod dismissals;
mod fixes;
mod html;
mod report;

pub use baseline::{Baseline, Changes};
pub use dismissals::Dismissals;
pub use report::Report;

use rdfq_core::{Control, Error, Findings, Graph};
use rdfq_dc::Rules;
use rdfq_extract::Lineage;
use rdfq_lint::Lint;
use rdfq_repair::Repairer;
use rdfq_shacl::Shapes;

const ORIGINS_SHOWN: usize = 3;

/// Finds the rules and shapes that a graph follows, the facts that break them, and fixes.
///
/// ```
/// let graph = rdfq::io::load("examples/data/countries.ttl")?;
/// let report = rdfq::Audit::new().run(&graph)?;
/// for finding in report.findings().take(10) {
///     println!("{finding}");
/// }
/// # Ok::<_, rdfq::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Audit {
    rules: Option<Rules>,
    shapes: Option<Shapes>,
    lint: Lint,
    baseline: Option<Baseline>,
    dismissals: Dismissals,
    lineage: Lineage,
    seed: u64,
    control: Control,
}

impl Audit {
    /// An audit that discovers its own rules and shapes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Checks these rules. Once rules or shapes are given, neither are discovered.
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules: Some(rules), ..self }
    }

    /// Checks these shapes. Once rules or shapes are given, neither are discovered.
    #[must_use]
    pub fn with_shapes(self, shapes: Shapes) -> Self {
        Self { shapes: Some(shapes), ..self }
    }

    /// Sets how the graph is linted: against which ontology, and without which checks. The default is every check.
    #[must_use]
    pub fn with_lint(self, lint: Lint) -> Self {
        Self { lint, ..self }
    }

    /// Compares the findings with an earlier report's, and looks for counts that have dropped since.
    #[must_use]
    pub fn with_baseline(self, baseline: Baseline) -> Self {
        Self { baseline: Some(baseline), ..self }
    }

    /// Leaves these findings out, and has the repairer take their values as right.
    #[must_use]
    pub fn with_dismissals(self, dismissals: Dismissals) -> Self {
        Self { dismissals, ..self }
    }

    /// Gives each finding its first three [`origins`](rdfq_core::Finding::origins).
    #[must_use]
    pub fn with_lineage(self, lineage: Lineage) -> Self {
        Self { lineage, ..self }
    }

    /// Sets the seed for sampling. The default is 0.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the control. At its time limit the report has what was found so far, and is incomplete.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Audits `graph`, which is never changed.
    pub fn run(&self, graph: &Graph) -> Result<Report, Error> {
        let control = || self.control.clone();
        let (rules, discovered) = if self.rules.is_none() && self.shapes.is_none() {
            let (rules, shapes) = rayon::join(
                || {
                    rdfq_dc::Discovery::new()
                        .with_seed(self.seed)
                        .with_control(control())
                        .run(graph)
                },
                || rdfq_shacl::Discovery::new().with_control(control()).run(graph),
            );
            (Some(rules?), Some(shapes?))
        } else {
            (self.rules.clone(), None)
        };

        let mut repairer = Repairer::new().with_seed(self.seed).with_control(control());
        repairer = rules.iter().cloned().fold(repairer, Repairer::with_rules);
        repairer = self.shapes.iter().cloned().fold(repairer, Repairer::with_shapes);
        repairer = discovered.iter().cloned().fold(repairer, Repairer::with_discovered_shapes);

        let lint = self.lint.clone().with_control(control()).run(graph)?;
        let mut unrepaired: Vec<_> = lint.findings().iter().cloned().collect();
        unrepaired.extend(self.baseline.iter().flat_map(|baseline| baseline.drops(graph)));
        let cut_short = rules
            .as_ref()
            .and_then(Rules::incomplete)
            .or(discovered.as_ref().and_then(|shapes| shapes.incomplete()))
            .or(lint.findings().incomplete());
        let examine = |repairer: &Repairer| -> Result<Findings, Error> {
            let repairs = repairer.run(graph)?;
            let all = [&unrepaired[..], repairs.findings()].concat();
            Ok(Findings::new(graph, all, cut_short.or(repairs.incomplete()).cloned()))
        };
        let mut findings = examine(&repairer)?;
        // An id cannot be turned back into a fact, so the first pass finds what was dismissed.
        let confirmed = self.dismissals.confirmed(&findings);
        if !confirmed.is_empty() {
            findings = examine(&repairer.with_confirmed(confirmed))?;
        }
        let findings = findings.filtered(|finding| !self.dismissals.contains(finding));
        let findings = findings.with_origins(|finding| {
            self.lineage
                .of_finding(finding)
                .iter()
                .take(ORIGINS_SHOWN)
                .map(ToString::to_string)
                .collect()
        });
        let changes = self.baseline.as_ref().map(|baseline| baseline.compare(&findings));
        Ok(Report {
            graph: graph.clone(),
            rules,
            shapes: self.shapes.clone(),
            discovered,
            findings,
            changes,
        })
    }
}
