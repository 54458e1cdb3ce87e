//! A likely fault in the data, whichever part of rdfq saw it.

use super::{Edit, Location, Safety};
use crate::Term;
use serde::Serialize;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

/// A likely fault, with the reasons to believe in it. It prints as one sentence or a few.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding(Particulars);

/// What to do about a [`Finding`], at its own place. [`Finding::edits`] has the whole of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fix {
    /// Put this value in place of the finding's, or add it where the finding has none.
    SetValue(Term),
    /// Remove the finding's value.
    RemoveValue,
    /// Keep the value, but under this property.
    SetProperty(Term),
    /// Give the finding's entity this name.
    SetEntity(Term),
    /// Change some other fact.
    Elsewhere,
}

/// How much a fault matters, if it is one. The gravest is the greatest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Worth a look, but often meant.
    Hint,
    /// Allowed, but nearly always a mistake.
    #[default]
    Warning,
    /// Against a standard, or impossible.
    Error,
}

/// Knows where the facts of findings came from, as the lineage of an extraction does.
pub trait Origins: fmt::Debug + Send + Sync {
    /// The documents and sentences behind the fact, each as a line for people.
    fn origins_of(&self, finding: &Finding) -> Vec<String>;

    /// Which extractors the findings speak against, worst first, each as a line for people. The
    /// default is none.
    fn blame(&self, findings: &crate::Findings) -> Vec<String> {
        let _ = findings;
        Vec::new()
    }
}

/// An entity, a property and a value, as far as each is known.
pub type Place = [Option<Term>; 3];

/// One check's case: its code, and the places that cannot all be right.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ground {
    /// The name of the check.
    pub code: String,
    /// In order.
    pub places: Vec<Place>,
}

/// What a score was worked out from.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Basis {
    /// The checks that share one set of weights.
    pub family: String,
    /// The log-odds of an error before the weights are applied.
    pub prior: f64,
    /// The features that are not 0.
    pub signals: BTreeMap<Cow<'static, str>, f64>,
}

/// What the scorer fills in.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "internal")]
pub struct Particulars {
    pub id: String,
    pub kind: String,
    pub group: String,
    pub place: Place,
    /// The first is the one that gives the id.
    pub grounds: Vec<Ground>,
    pub score: f64,
    pub basis: Basis,
    pub severity: Severity,
    pub reasons: Vec<String>,
    pub witnesses: Vec<Term>,
    pub origins: Vec<String>,
    pub source: Option<String>,
    pub location: Option<Location>,
    pub edits: Vec<Edit>,
    /// Other values that could be right, the likeliest first.
    pub alternatives: Vec<Term>,
    /// The claims of its evidence, other than its group.
    pub other_claims: Vec<String>,
    pub fix: Option<Fix>,
    /// The place and the fix in the graph's labels and prefixes, which cannot be looked up later.
    pub headline: String,
    /// The value and the new one, where their table spells them in a way of its own.
    pub spellings: [Option<Box<str>>; 2],
}

impl Finding {
    /// A name made from the check and the facts in doubt. It survives reordered data, relabelled
    /// blank nodes and new wording. It is empty for one of [`Graph::load_findings`](crate::Graph::load_findings).
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// The file that states the fact.
    pub fn source(&self) -> Option<&str> {
        self.0.source.as_deref()
    }

    /// Where its value is written, or else its entity, once the findings are [located](crate::Findings::locate).
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The name of the check that saw the fault, such as `rule`, `shape` or `ill-typed`.
    pub fn kind(&self) -> &str {
        &self.0.kind
    }

    /// A sentence that all findings with the same cause share.
    pub fn group(&self) -> &str {
        &self.0.group
    }

    /// The entity at fault, or `None` for a fault of the file or its vocabulary.
    pub fn entity(&self) -> Option<&Term> {
        self.0.place[0].as_ref()
    }

    /// The property that is likeliest to be wrong.
    pub fn property(&self) -> Option<&Term> {
        self.0.place[1].as_ref()
    }

    /// The value that is likeliest to be wrong, or `None` where one is missing.
    pub fn value(&self) -> Option<&Term> {
        self.0.place[2].as_ref()
    }

    /// The entity, the property, the value and the fix, in one line for people.
    pub fn headline(&self) -> &str {
        &self.0.headline
    }

    /// How likely this is to be a real error, from 0 to 1.
    pub fn score(&self) -> f64 {
        self.0.score
    }

    /// How much it matters, if it is real.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Statements about the data that a person can check.
    pub fn reasons(&self) -> &[String] {
        &self.0.reasons
    }

    /// A few of the entities whose facts speak against it.
    pub fn witnesses(&self) -> &[Term] {
        &self.0.witnesses
    }

    /// The documents and sentences that it was extracted from, if the audit was given a lineage.
    pub fn origins(&self) -> &[String] {
        &self.0.origins
    }

    /// The proposed fix, if there is one.
    pub fn fix(&self) -> Option<&Fix> {
        self.0.fix.as_ref()
    }

    /// All that the fix changes. The findings about each use of a faulty IRI share one rename.
    pub fn edits(&self) -> &[Edit] {
        &self.0.edits
    }

    /// Whether the fix needs a person, if there is one.
    pub fn safety(&self) -> Option<Safety> {
        self.edits().iter().map(Edit::safety).max()
    }
}

#[doc(hidden)]
impl Finding {
    pub fn new(particulars: Particulars) -> Self {
        Self(particulars)
    }

    pub fn particulars(&self) -> &Particulars {
        &self.0
    }

    pub fn particulars_mut(&mut self) -> &mut Particulars {
        &mut self.0
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.headline().is_empty() { "" } else { ": " };
        write!(f, "{}{separator}{}", self.headline(), self.reasons().join("; "))
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Hint => "hint",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}
