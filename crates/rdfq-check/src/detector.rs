//! Checks, and where they put what they see.

use crate::{Context, Evidence};
use rdfq_core::{BoxError, Error, Findings, Incomplete};
use std::fmt;
use std::sync::Arc;

/// A check. The [crate's page](crate) has an example.
///
/// Those that you add to an audit run one after another on the caller's rayon pool, which each is
/// free to use. One that learns what is usual should do so in each of the context's
/// [`parts`](Context::parts).
pub trait Detector: Send + Sync {
    /// Its name, such as `ill-typed`, which must never change.
    fn code(&self) -> &str;

    /// Writes what it sees into `dossier`.
    ///
    /// # Errors
    /// Any error ends the whole run.
    fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError>;

    /// Whether it watches the time limit itself, and so is started even when that has passed, to
    /// give what it has. The default is no.
    fn heeds_time_limit(&self) -> bool {
        false
    }
}

impl fmt::Debug for dyn Detector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Detector").field(&self.code()).finish()
    }
}

/// The evidence against one graph.
#[derive(Clone, Debug, Default)]
pub struct Dossier {
    evidence: Vec<Evidence>,
    incomplete: Option<Incomplete>,
}

impl Dossier {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs a detector. Past the time limit it is left out, and the findings say so.
    ///
    /// # Errors
    /// If the run is cancelled, or the detector fails.
    pub fn gather(&mut self, detector: &dyn Detector, context: &Context) -> Result<(), Error> {
        if let Err(stop) = context.control().check() {
            self.mark_incomplete(stop.into_incomplete()?);
            if !detector.heeds_time_limit() {
                return Ok(());
            }
        }
        context.control().report("looking for faults", 0, None);
        detector.run(context, self).map_err(|error| match error.downcast() {
            Ok(own) => *own,
            Err(other) => Error::caused_by(format!("check {}", detector.code()), other),
        })
    }

    /// What these detectors write, one after another.
    #[doc(hidden)]
    pub fn of(detectors: &[Arc<dyn Detector>], context: &Context) -> Result<Self, Error> {
        let mut dossier = Self::new();
        detectors.iter().try_for_each(|it| dossier.gather(&**it, context))?;
        Ok(dossier)
    }

    #[doc(hidden)]
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }

    /// Adds a piece of evidence.
    pub fn push(&mut self, evidence: Evidence) {
        self.evidence.push(evidence);
    }

    /// Adds all that `other` holds, as when detectors have run side by side.
    #[doc(hidden)]
    pub fn append(&mut self, other: Self) {
        self.evidence.extend(other.evidence);
        self.incomplete = self.incomplete.take().or(other.incomplete);
    }

    /// Says that not everything was checked. The first reason is kept.
    pub fn mark_incomplete(&mut self, reason: impl fmt::Display) {
        self.incomplete.get_or_insert_with(|| Incomplete::new(reason.to_string()));
    }

    /// Drops the evidence that another detector has explained.
    #[doc(hidden)]
    pub fn retain(&mut self, is_kept: impl FnMut(&Evidence) -> bool) {
        self.evidence.retain(is_kept);
    }

    /// What the detectors so far have written.
    pub fn evidence(&self) -> &[Evidence] {
        &self.evidence
    }

    /// Scores the evidence, and makes one finding of all that doubts the same value.
    pub fn into_findings(self, context: &Context) -> Findings {
        let mut findings = crate::merge::findings(self.evidence);
        crate::presentation::complete(context, &mut findings);
        crate::harm::withhold_harmful(context, &mut findings);
        crate::identity::identify(context.graph(), &mut findings);
        Findings::new(findings, self.incomplete)
    }
}

impl Extend<Evidence> for Dossier {
    fn extend<I: IntoIterator<Item = Evidence>>(&mut self, evidence: I) {
        self.evidence.extend(evidence);
    }
}
