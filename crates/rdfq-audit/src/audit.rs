//! The options of an audit, and its path from detectors to findings.

use crate::drops::Drops;
use crate::echoes::Echoes;
use crate::orphans::Orphans;
use crate::voids::Voids;
use crate::{Baseline, Dismissals, Ignore, Report, copies, vouched};
use rdfq_check::{Context, Detector, Dossier, Evidence, Meaning, Origin};
use rdfq_core::read::Sources;
use rdfq_core::{Action, Control, Error, Findings, Graph, Origins, Term};
use rdfq_dc::{Rule, Rules};
use rdfq_lint::Lint;
use rdfq_match::Matcher;
use rdfq_repair::Repairer;
use rdfq_shacl::{Discovered, Shapes, internal::Records};
use rdfq_values::Values;
use rustc_hash::FxHashSet;
use std::sync::Arc;

const ORIGINS_SHOWN: usize = 3;
/// What is almost surely no error is not a finding.
pub(crate) const MIN_SCORE: f64 = 0.05;

/// The detectors that an [`Audit`] with no options runs.
pub fn detectors() -> Vec<Arc<dyn Detector>> {
    let learnt = Repairer::new().with_discovery(true).detectors();
    [Lint::new().detectors(), Values::new().detectors(), Audit::new().across_entities(), learnt]
        .concat()
}

/// Finds the rules and shapes that a graph follows, the facts that break them, and fixes.
///
/// ```
/// use rdfq_audit::{Audit, Graph};
///
/// let city = |n| if n == 7 { "Leds" } else { ["Leeds", "York"][n % 2] };
/// let graph = Graph::from_rows(&["zip", "city"], (0..200).map(|n| [["A", "B"][n % 2], city(n)]))?;
/// let report = Audit::new().run(&graph)?;
/// assert_eq!(report.findings().next().unwrap().entity().unwrap().row(), Some(8));
/// # Ok::<_, rdfq_audit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Audit {
    repairer: Repairer,
    rules: Option<Rules>,
    shapes: Option<Shapes>,
    discovers: Option<bool>,
    tolerance: Option<f64>,
    protected: Vec<Term>,
    pub(crate) lint: Lint,
    values: Values,
    /// `None` is the default matcher.
    matcher: Option<Option<Matcher>>,
    ontology: Option<Graph>,
    detectors: Vec<Arc<dyn Detector>>,
    baseline: Option<Baseline>,
    dismissals: Dismissals,
    pub(crate) ignored: Vec<Ignore>,
    sources: Option<Sources>,
    origins: Option<Arc<dyn Origins>>,
    pub(crate) min_score: Option<f64>,
    seed: Option<u64>,
    /// Whether the graph is a piece of a larger one, so that what an entity links to may lie elsewhere.
    pub(crate) is_of_a_piece: bool,
    control: Control,
}

/// The evidence, and the rules and shapes by which it was found.
pub(crate) struct Gathered {
    pub dossier: Dossier,
    pub repairer: Repairer,
    pub discovered: Option<Discovered>,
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

    /// Sets whether rules and shapes are discovered, beside any that are given. By default they are
    /// if none are given.
    #[must_use]
    pub fn with_discovery(self, discovers: bool) -> Self {
        Self { discovers: Some(discovers), ..self }
    }

    /// As [`Repairer::with_tolerance`].
    #[must_use]
    pub fn with_tolerance(self, share: f64) -> Self {
        Self { tolerance: Some(share), ..self }
    }

    /// Proposes no fix that changes a fact of `property`. Call it once for each such property.
    #[must_use]
    pub fn with_protected(mut self, property: Term) -> Self {
        self.protected.push(property);
        self
    }

    /// Starts from this repairer: its corrected cells, its source and all else that it was given.
    /// Where the audit has an option of the same name, that is used instead.
    #[must_use]
    pub fn with_repairer(self, repairer: Repairer) -> Self {
        Self { repairer, ..self }
    }

    /// Sets which lint checks run. The default is all. Its ontology is the audit's, unless that has one.
    #[must_use]
    pub fn with_lint(self, lint: Lint) -> Self {
        Self { lint, ..self }
    }

    /// Sets which checks of values run. The default is all.
    #[must_use]
    pub fn with_values(self, values: Values) -> Self {
        Self { values, ..self }
    }

    /// Sets how duplicates are sought, or with `None` that they are not. By default they are.
    #[must_use]
    pub fn with_matcher(self, matcher: Option<Matcher>) -> Self {
        Self { matcher: Some(matcher), ..self }
    }

    /// Gives every detector these axioms, and validates stated shapes as if the data had them.
    #[must_use]
    pub fn with_ontology(self, ontology: &Graph) -> Self {
        Self { ontology: Some(ontology.clone()), ..self }
    }

    /// Adds a check of your own.
    #[must_use]
    pub fn with_detector(mut self, detector: impl Detector + 'static) -> Self {
        self.detectors.push(Arc::new(detector));
        self
    }

    /// Compares the findings with an earlier report's, and looks for counts that have dropped since.
    #[must_use]
    pub fn with_baseline(self, baseline: Baseline) -> Self {
        Self { baseline: Some(baseline), ..self }
    }

    /// Leaves these findings out, and every fix that would change their facts.
    #[must_use]
    pub fn with_dismissals(self, dismissals: Dismissals) -> Self {
        Self { dismissals, ..self }
    }

    /// Leaves out the findings that `ignore` matches, as if they were dismissed. Call it once for each.
    #[must_use]
    pub fn with_ignored(mut self, ignore: Ignore) -> Self {
        self.ignored.push(ignore);
        self
    }

    /// Gives each finding its [`location`](rdfq_core::Finding::location) in these.
    #[must_use]
    pub fn with_sources(self, sources: Sources) -> Self {
        Self { sources: Some(sources), ..self }
    }

    /// Gives each finding its first three [`origins`](rdfq_core::Finding::origins), and has the
    /// report say which extractors make the errors.
    #[must_use]
    pub fn with_lineage(self, lineage: impl Origins + 'static) -> Self {
        Self { origins: Some(Arc::new(lineage)), ..self }
    }

    /// Leaves out the findings that score less. The default is 0.05.
    #[must_use]
    pub fn with_min_score(self, score: f64) -> Self {
        Self { min_score: Some(score), ..self }
    }

    /// Sets the seed for sampling. The default is 0.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets the control. At its time limit the report has what was found so far, and is incomplete.
    /// The controls of the lint and the repairer hold too.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    #[doc(hidden)]
    pub fn control(&self) -> &Control {
        &self.control
    }

    /// Audits `graph`, which is never changed.
    pub fn run(&self, graph: &Graph) -> Result<Report, Error> {
        rdfq_core::internal::check_share("minimum score", self.min_score.unwrap_or(MIN_SCORE))?;
        let context = Context::new(graph).with_control(self.control.and(self.repairer.control()));
        let context = &self
            .ontology
            .as_ref()
            .or(self.lint.ontology())
            .into_iter()
            .fold(context, Context::with_ontology);
        self.conclude(context, self.gather(context)?)
    }

    /// Runs the detectors.
    pub(crate) fn gather(&self, context: &Context) -> Result<Gathered, Error> {
        let (graph, repairer) = (context.graph(), self.repairer());
        let drops = Drops::new(graph, self.baseline.as_ref(), repairer.rules())?;

        // Two threads that asked for the parts together would each divide the graph.
        context.parts();
        let mut dossier = Dossier::new();
        dossier.gather(&drops, context)?;
        let (linted, of_values) = rayon::join(
            || Dossier::of(&self.lint.detectors(), context),
            || Dossier::of(&self.values.detectors(), context),
        );
        dossier.append(linted?);
        dossier.append(of_values?);
        self.detectors.iter().try_for_each(|it| dossier.gather(&**it, context))?;
        let voids = Voids::new(dossier.evidence());
        // What a person has stated is checked against the data as it is written.
        let is_stated =
            repairer.rules().into_iter().flatten().any(|it| it.origin() == Origin::Stated)
                || repairer.shapes().is_some_and(|it| it.stated(&Records::of(it)).is_some());
        let narrowed = if is_stated { None } else { voids.left_out_of(context) };
        let real = narrowed.as_ref().unwrap_or(context);
        let faulty = faulty_terms(dossier.evidence());
        let learn = || {
            let (repairer, discovered) = repairer.settled(real, |term| faulty.contains(term))?;
            let is_checkable = |rule: &Rule| rule.lacking_in(graph).next().is_none();
            let checkable = repairer.rules().map(|it| it.filtered(is_checkable));
            let checking = checkable.into_iter().fold(repairer.clone(), Repairer::with_rules);
            Ok::<_, Error>((Dossier::of(&checking.detectors(), real)?, repairer, discovered))
        };
        real.parts();
        let (learnt, across) = rayon::join(learn, || Dossier::of(&self.across_entities(), real));
        let (learnt, repairer, discovered) = learnt?;
        dossier.append(learnt);
        dossier.append(across?);
        dossier.retain(|it| is_stated || !voids.explain(it));
        copies::drop_symptoms(&mut dossier);
        Ok(Gathered { dossier, repairer, discovered })
    }

    /// Makes findings of the evidence, and holds them against what people have decided.
    pub(crate) fn conclude(&self, context: &Context, gathered: Gathered) -> Result<Report, Error> {
        let (graph, Gathered { dossier, repairer, discovered }) = (context.graph(), gathered);
        let mut findings = dossier.into_findings(context);
        self.sources.iter().try_for_each(|it| findings.locate(graph, it))?;
        let (mut findings, incomplete) = findings.into_parts();
        let matched = self.baseline.as_ref().map(|baseline| baseline.find(graph, &findings));
        let (mut dismissed, idle) = self.dismissals.find(graph, &findings);
        let is_ignored =
            |&at: &usize| self.ignored.iter().any(|it| it.matches(&findings[at], repairer.rules()));
        dismissed.extend((0..findings.len()).filter(is_ignored));
        vouched::respect(context, &mut findings, &dismissed, &repairer);
        findings.retain(|finding| finding.score() >= self.min_score.unwrap_or(MIN_SCORE));
        for (finding, origins) in findings.iter_mut().zip(self.origins.iter().cycle()) {
            finding.particulars_mut().origins =
                origins.origins_of(finding).into_iter().take(ORIGINS_SHOWN).collect();
        }
        let findings = Findings::new(findings, incomplete);
        Ok(Report {
            graph: graph.clone(),
            ontology: context.ontology().clone(),
            rules: repairer.rules().cloned(),
            shapes: repairer.shapes().cloned(),
            discovered: discovered
                .filter(|_| self.shapes.is_none() && self.repairer.shapes().is_none()),
            changes: matched.map(|it| it.changes(&findings, &self.dismissals)),
            // What an audit has not reached may be what a dismissal is for.
            warnings: if findings.incomplete().is_some() { Vec::new() } else { idle },
            blame: self.origins.iter().flat_map(|it| it.blame(&findings)).collect(),
            dismissals: self.dismissals.clone(),
            sources: self.sources.clone(),
            whole: None,
            findings,
        })
    }

    fn across_entities(&self) -> Vec<Arc<dyn Detector>> {
        if self.is_of_a_piece {
            return Vec::new();
        }
        let matcher = self.matcher.clone().unwrap_or_else(|| Some(Matcher::new()));
        let mut detectors: Vec<Arc<dyn Detector>> = vec![Arc::new(Orphans), Arc::new(Echoes)];
        detectors.extend(matcher.map(|it| Arc::new(it) as _));
        detectors
    }

    pub(crate) fn repairer(&self) -> Repairer {
        let mut repairer = self.repairer.clone();
        repairer = self.rules.iter().cloned().fold(repairer, Repairer::with_rules);
        repairer = self.shapes.iter().cloned().fold(repairer, Repairer::with_shapes);
        repairer = self.protected.iter().cloned().fold(repairer, Repairer::with_protected);
        repairer = self.tolerance.into_iter().fold(repairer, Repairer::with_tolerance);
        repairer = self.seed.into_iter().fold(repairer, Repairer::with_seed);
        let has_none = repairer.rules().is_none() && repairer.shapes().is_none();
        self.discovers
            .or(has_none.then_some(true))
            .into_iter()
            .fold(repairer, Repairer::with_discovery)
    }
}

/// The terms that fixes would take out of the data. A rule or a shape that rested on one would be
/// broken by the mended data.
fn faulty_terms(evidence: &[Evidence]) -> FxHashSet<Term> {
    let mut terms = FxHashSet::default();
    for edit in evidence.iter().flat_map(Evidence::edits) {
        match edit.action() {
            Action::Rename(old, _) | Action::Merge(old, _) => _ = terms.insert(old.clone()),
            Action::Replace(fact, new) if edit.safety() == rdfq_core::Safety::Safe => {
                let old = fact.object();
                let is_unknown = |it: &&str| {
                    Some(*it) != new.datatype() && Meaning::of(old.text(), it) == Meaning::Other
                };
                terms.extend(
                    old.datatype()
                        .filter(is_unknown)
                        .map(Term::iri)
                        .into_iter()
                        .chain([old.clone()]),
                );
            }
            _ => {}
        }
    }
    terms
}
