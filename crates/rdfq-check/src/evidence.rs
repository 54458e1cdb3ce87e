//! What a detector has seen.

use crate::Entities;
use rdfq_core::internal::Place;
use rdfq_core::{Edit, Severity, Term, Triple};
use std::borrow::Cow;

/// A doubt about some facts, as data. It becomes a finding, alone or with other evidence about the
/// same value.
#[derive(Clone, Debug)]
#[must_use]
pub struct Evidence {
    pub(crate) code: String,
    pub(crate) claim: String,
    pub(crate) origin: Origin,
    pub(crate) severity: Severity,
    pub(crate) sites: Vec<Site>,
    pub(crate) counts: Option<[usize; 2]>,
    pub(crate) estimate: Option<f64>,
    pub(crate) family: Option<Cow<'static, str>>,
    pub(crate) signals: Vec<(Cow<'static, str>, f64)>,
    pub(crate) witnesses: Option<Entities>,
    pub(crate) reasons: Vec<String>,
    pub(crate) edits: Vec<Edit>,
    pub(crate) alternatives: Vec<Term>,
}

/// Who says that the data should be otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// The detector, which knows this kind of fault and so names its cause.
    Known,
    /// A person, in a rule or a shape.
    Stated,
    /// The rest of the data, in a pattern that was found there.
    Discovered,
}

/// Something that may be wrong.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Site {
    /// The value of a fact.
    Value(Triple),
    /// The property of a fact.
    Property(Triple),
    /// What an entity has, or lacks, for a property.
    Cell(Term, Term),
    /// An entity as a whole.
    Entity(Term),
    /// A property in all its uses, or in those with this value.
    Column(Term, Option<Term>),
}

impl Site {
    pub(crate) fn place(&self) -> Place {
        match self.clone() {
            Self::Value(fact) | Self::Property(fact) => fact.terms().map(|it| Some(it.clone())),
            Self::Cell(entity, property) => [Some(entity), Some(property), None],
            Self::Entity(entity) => [Some(entity), None, None],
            Self::Column(property, value) => [None, Some(property), value],
        }
    }
}

impl Evidence {
    /// A warning of a [known](Origin::Known) fault, about the file as a whole until it has a site.
    ///
    /// `code` becomes the finding's kind and part of its id, so it must never change. `claim` is
    /// one sentence for all evidence with this cause, and heads their group.
    pub fn new(code: impl Into<String>, claim: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            claim: claim.into(),
            origin: Origin::Known,
            severity: Severity::Warning,
            sites: Vec::new(),
            counts: None,
            estimate: None,
            family: None,
            signals: Vec::new(),
            witnesses: None,
            reasons: Vec::new(),
            edits: Vec::new(),
            alternatives: Vec::new(),
        }
    }

    /// Adds one of the sites that cannot all be right. The first gets the blame, but their order
    /// does not change the id.
    pub fn at(mut self, site: Site) -> Self {
        self.sites.extend((!self.sites.contains(&site)).then_some(site));
        self
    }

    /// Says who wants it otherwise.
    pub fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// Says how much it matters.
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Says how many entities the claim tests, and how many of them break it.
    pub fn with_counts(self, tested: usize, exceptions: usize) -> Self {
        Self { counts: Some([tested, exceptions]), ..self }
    }

    /// Gives the chance of an error by the detector's own model, which is kept within 0 and 1.
    /// Without it, the score follows from the origin, the counts and the severity.
    pub fn with_estimate(self, chance: f64) -> Self {
        Self { estimate: (!chance.is_nan()).then(|| chance.clamp(0.0, 1.0)), ..self }
    }

    /// Records a number that tells how far this case can be believed. It shows in the finding's JSON,
    /// and the scores of the built-in checks are fitted on such numbers.
    #[doc(hidden)]
    pub fn with_signal(mut self, name: &'static str, value: f64) -> Self {
        self.signals.extend(value.is_finite().then_some((name.into(), value)));
        self
    }

    /// Has it scored by other weights than those of its code.
    #[doc(hidden)]
    pub fn in_family(self, family: &'static str) -> Self {
        Self { family: Some(family.into()), ..self }
    }

    #[doc(hidden)]
    pub fn family(&self) -> Option<&str> {
        self.family.as_deref()
    }

    /// Names the entities whose facts speak against it.
    pub fn with_witnesses(self, witnesses: Entities) -> Self {
        Self { witnesses: Some(witnesses), ..self }
    }

    /// Adds a statement about this case that a person can check.
    pub fn with_reason(mut self, reason: impl Into<String>) -> Self {
        self.reasons.push(reason.into());
        self
    }

    /// Adds to the fix. All its edits are accepted or rejected together.
    pub fn with_edit(mut self, edit: Edit) -> Self {
        self.edits.push(edit);
        self
    }

    /// Adds a value that a reviewer may choose for the first site, in place of the fix.
    pub fn with_alternative(mut self, value: Term) -> Self {
        self.alternatives.push(value);
        self
    }

    /// The name of the check.
    pub fn code(&self) -> &str {
        &self.code
    }

    #[doc(hidden)]
    pub fn claim(&self) -> &str {
        &self.claim
    }

    /// What cannot all be right, the likeliest to be wrong first.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// The fix.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Whether it names the cause of a fault, where a broken rule is only a symptom.
    pub(crate) fn is_diagnosis(&self) -> bool {
        self.origin == Origin::Known && self.severity != Severity::Hint
    }
}
