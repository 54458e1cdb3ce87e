//! The findings of a graph that keeps changing.

mod effect;
mod ledger;

pub use effect::{Effect, Standing};

use crate::{Audit, Ignore};
use ledger::{Ledger, Witness};
use rdfq_check::{Context, Detector, Dossier, Evidence, Site};
use rdfq_core::overlay::Overlay;
use rdfq_core::patch::Patch;
use rdfq_core::{Action, Error, Finding, Findings, Graph, Incomplete, Term, Triple};
use rdfq_dc::Rules;
use rdfq_shacl::Validator;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The passes of the lint that can judge a triple alone.
const PASSES: [&str; 3] = ["vocabulary", "literals", "iris"];
const TOLERANCE: f64 = 0.05;
/// Fewer exceptions are errors, however few entities are tested.
const FEWEST_TO_LAPSE: usize = 3;
/// The graph is built anew after changes to this many triples, and a quarter of its own.
const LEAST_CHURN: usize = 10_000;

/// Keeps an audit's rules and shapes up as its graph changes, in time that follows each change.
///
/// ```
/// use rdfq_audit::{Audit, Graph, Monitor, patch::Patch};
///
/// let graph = Graph::from_turtle(r#"<urn:ada> <urn:name> "Ada" ."#)?;
/// let mut monitor = Monitor::new(&graph, &Audit::new())?;
/// let effect = monitor.apply(&Patch::parse("change", r#"A <urn:bo> <urn:name> "Bo " ."#)?);
/// assert_eq!(effect.added().len(), 1);
/// monitor.undo();
/// assert!(monitor.findings().is_empty());
/// # Ok::<_, rdfq_audit::Error>(())
/// ```
pub struct Monitor {
    graph: Overlay,
    rules: Option<(Rules, rdfq_dc::internal::Watch)>,
    shapes: Option<rdfq_shacl::internal::Watch>,
    lint: Vec<Arc<dyn Detector>>,
    ledger: Ledger,
    ignored: Vec<Ignore>,
    protected: Vec<Term>,
    min_score: f64,
    tolerance: f64,
    /// Why the audit may have found too few rules and shapes.
    incomplete: Option<Incomplete>,
    /// The triples of the last change, each with what the lint had against it before.
    last: Vec<(Triple, Vec<Evidence>)>,
    churn: usize,
}

impl Monitor {
    /// Runs the audit once, for its rules and shapes. Its control holds for that run only.
    pub fn new(graph: &Graph, audit: &Audit) -> Result<Self, Error> {
        let (report, repairer) = (audit.run(graph)?, audit.repairer());
        let watch_shapes = |shapes| {
            let validator = repairer
                .validator()
                .map_or_else(|| Validator::new(shapes), |it| it.for_shapes(shapes));
            let validator =
                report.ontology.given().into_iter().fold(validator, Validator::with_ontology);
            rdfq_shacl::internal::Watch::new(validator)
        };
        let mut monitor = Self {
            graph: Overlay::new(graph),
            rules: report.rules().map(|it| (it.clone(), rdfq_dc::internal::Watch::new(graph, it))),
            shapes: report.shapes().map(watch_shapes),
            lint: audit.lint.clone().with_control(rdfq_core::Control::new()).detectors(),
            ledger: Ledger::new(Context::new(&Graph::from_iter([] as [Triple; 0]))),
            ignored: audit.ignored.clone(),
            protected: repairer.protected().to_vec(),
            min_score: audit.min_score.unwrap_or(crate::audit::MIN_SCORE),
            tolerance: repairer.tolerance().unwrap_or(TOLERANCE),
            incomplete: report.incomplete().cloned(),
            last: Vec::new(),
            churn: 0,
        };
        monitor.lint.retain(|it| PASSES.contains(&it.code()));
        let mut news = monitor.linted(graph);
        news.extend(monitor.watched(None));
        monitor.ledger.record(news);
        Ok(monitor)
    }

    /// Keeps up the rules and shapes alone, which is much quicker for a single triple.
    #[doc(hidden)]
    #[must_use]
    pub fn without_lint(mut self) -> Self {
        self.lint.clear();
        self
    }

    /// Makes a change, which is kept unless it is [undone](Self::undo). Named graphs count as
    /// one, and blank nodes and rows are known by their labels and numbers.
    pub fn apply(&mut self, patch: &Patch) -> Effect {
        if self.churn > LEAST_CHURN + self.graph.graph().len() / 4 {
            (self.graph, self.churn) = (Overlay::new(&self.graph.to_graph()), 0);
            let news = self.watched(None);
            self.ledger.record(news);
        }
        let mut wanted = FxHashMap::default();
        wanted.extend(patch.removed().map(|it| (it.triple(), false)));
        wanted.extend(patch.added().map(|it| (it.triple(), true)));
        let changed =
            wanted.iter().filter(|(it, is_wanted)| self.graph.contains(it) != **is_wanted);
        let mut changed = Vec::from_iter(changed.map(|it| (*it.0).clone()));
        changed.sort_unstable();
        let with_lint =
            |it: &Triple| (it.clone(), self.ledger.evidence_of(&Witness::Lint(it.clone())));
        self.last = changed.iter().map(with_lint).collect();

        let lapsed_before = self.lapsed();
        let added = changed.iter().filter(|it| wanted[it]).cloned().collect();
        let mut news =
            Vec::from_iter(changed.iter().map(|it| (Witness::Lint(it.clone()), Vec::new())));
        news.extend(self.linted(&added));
        news.extend(self.toggle(&changed));
        let before = self.ledger.record(news);
        let [added, removed] = self.ledger.differences(&before).map(|it| self.listed(it));
        let mut lapsed = self.lapsed();
        lapsed.retain(|new| lapsed_before.iter().all(|old| old.text != new.text));
        Effect { added, removed, lapsed, idle: wanted.len() - changed.len() }
    }

    /// Drops the last change. A second call does nothing.
    pub fn undo(&mut self) {
        let last = std::mem::take(&mut self.last);
        let mut news = self.toggle(&Vec::from_iter(last.iter().map(|it| it.0.clone())));
        news.extend(last.into_iter().map(|(triple, evidence)| (Witness::Lint(triple), evidence)));
        self.ledger.record(news);
    }

    /// All the findings that stand. Their reasons are as of when they were found.
    pub fn findings(&self) -> Findings {
        self.listed(self.ledger.findings())
    }

    /// Each rule, and then each constraint of a shape that has had an exception.
    pub fn standings(&self) -> Vec<Standing> {
        self.standings_where(|_| true)
    }

    /// The graph as it is now, built anew.
    pub fn to_graph(&self) -> Graph {
        self.graph.to_graph()
    }

    fn lapsed(&self) -> Vec<Standing> {
        self.standings_where(|holds| !holds)
    }

    fn standings_where(&self, is_wanted: impl Fn(bool) -> bool) -> Vec<Standing> {
        let rules = self.rules.iter().flat_map(|it| it.1.tallies());
        let rules = rules.map(|(rule, it)| (rule.text(), it.support, it.exceptions, false));
        let shapes = self.shapes.iter().flat_map(|it| it.tallies());
        let shapes = shapes.map(|it| (it.text, it.support, it.exceptions, it.is_limit));
        let standing = |(text, support, exceptions, is_limit): (&str, usize, usize, bool)| {
            let holds = exceptions < FEWEST_TO_LAPSE
                || exceptions as f64 <= self.tolerance * support as f64;
            let outgrown = is_limit && !holds;
            is_wanted(holds).then(|| Standing {
                text: text.into(),
                support,
                exceptions,
                holds,
                outgrown,
            })
        };
        rules.chain(shapes).filter_map(standing).collect()
    }

    /// Adds the triples that are absent, and removes the others.
    fn toggle(&mut self, triples: &[Triple]) -> Vec<(Witness, Vec<Evidence>)> {
        for triple in triples {
            _ = self.graph.remove(triple) || self.graph.insert(triple);
        }
        self.churn += triples.len();
        self.watched(Some(triples))
    }

    /// What the rules and shapes say after a change to these triples, or else of the whole graph.
    fn watched(&mut self, changed: Option<&[Triple]>) -> Vec<(Witness, Vec<Evidence>)> {
        let graph = &mut self.graph;
        let ids = changed
            .map(|it| Vec::from_iter(it.iter().map(|it| it.terms().map(|it| graph.intern(it)))));
        let rules = self.rules.iter_mut().flat_map(|(_, watch)| match &ids {
            Some(ids) => watch.follow(graph, ids),
            None => watch.start(graph),
        });
        let shapes = self.shapes.iter_mut().flat_map(|watch| match changed {
            Some(changed) => watch.follow(graph, changed),
            None => watch.start(graph),
        });
        let rules = rules.map(|(at, entity, it)| (Witness::Rule(at, entity), Vec::from_iter(it)));
        rules.chain(shapes.map(|((at, entity), it)| (Witness::Shape(at, entity), it))).collect()
    }

    fn linted(&mut self, graph: &Graph) -> Vec<(Witness, Vec<Evidence>)> {
        let (context, mut dossier) = (Context::new(graph), Dossier::new());
        if let Err(cause) = self.lint.iter().try_for_each(|it| dossier.gather(&**it, &context)) {
            self.incomplete = Some(Incomplete::new(cause.to_string()));
        }
        let mut by_triple = FxHashMap::<_, Vec<_>>::default();
        for evidence in dossier.evidence() {
            if let Some(Site::Value(triple) | Site::Property(triple)) = evidence.sites().first() {
                by_triple.entry(Witness::Lint(triple.clone())).or_default().push(evidence.clone());
            }
        }
        by_triple.into_iter().collect()
    }

    fn listed(&self, mut findings: Vec<Finding>) -> Findings {
        let rules = self.rules.as_ref().map(|it| &it.0);
        findings.retain(|it| {
            it.score() >= self.min_score && !self.ignored.iter().any(|by| by.matches(it, rules))
        });
        findings.sort_by(|a, b| a.id().cmp(b.id()));
        for finding in findings.iter_mut().filter(|_| !self.protected.is_empty()) {
            let is_renaming =
                finding.edits().iter().any(|it| matches!(it.action(), Action::Rename(..)));
            if is_renaming || finding.property().is_some_and(|it| self.protected.contains(it)) {
                rdfq_check::internal::withhold(
                    self.ledger.context(),
                    finding,
                    "it could change a protected property",
                );
            }
        }
        let gaps =
            self.rules.iter().map(|it| &it.1.gap).chain(self.shapes.iter().map(|it| &it.gap));
        Findings::new(
            findings,
            self.incomplete.clone().or(gaps.flatten().next().map(Incomplete::new)),
        )
    }
}

impl std::fmt::Debug for Monitor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Monitor").field("graph", &self.graph).finish_non_exhaustive()
    }
}
