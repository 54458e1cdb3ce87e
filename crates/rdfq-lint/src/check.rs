//! The list of checks.

use rdfq_core::Error;
use rdfq_core::internal::nearest;
use std::fmt;
use std::str::FromStr;

/// How sure a [`Check`] is that what it finds is a fault. The surest is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Worth a look, but often meant.
    Hint,
    /// Allowed, but nearly always a mistake.
    Warning,
    /// Against a standard, or impossible.
    Error,
}

impl Severity {
    pub(crate) fn score(self) -> f64 {
        match self {
            Self::Hint => 0.2,
            Self::Warning => 0.8,
            Self::Error => 0.98,
        }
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

macro_rules! checks {
    ($($variant:ident = $name:literal, $severity:ident, $summary:literal;)*) => {
        /// A kind of fault. It prints as its name, which is the `kind` of its findings, and parses
        /// from it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Check {
            $(#[doc = $summary] $variant,)*
        }

        impl Check {
            /// Every check.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, such as `ill-typed`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// How sure it is.
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }

            /// What it finds, in one line.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }
        }
    };
}

checks! {
    MistypedNamespace = "mistyped-namespace", Error, "A known term in a namespace that is nearly right";
    UnknownTerm = "unknown-term", Error, "A term that its vocabulary does not have";
    MisspeltTerm = "misspelt-term", Warning, "A rare property or class one slip away from a common one";
    IllTyped = "ill-typed", Error, "A value that its datatype does not allow";
    MisfitCell = "misfit-cell", Hint, "A cell that lacks the type of the rest of its column";
    InvalidLanguageTag = "invalid-language-tag", Error, "A language tag that is not well formed";
    OuterWhiteSpace = "outer-white-space", Warning, "Text that starts or ends with white space";
    ControlCharacter = "control-character", Warning, "Text with a control character other than a tab or a line end";
    GarbledText = "garbled-text", Warning, "Text or an IRI that was decoded in the wrong encoding";
    HtmlEntity = "html-entity", Warning, "Plain text or an IRI with an HTML entity";
    Placeholder = "placeholder", Warning, "A value that only says that the value is missing";
    MissingScheme = "missing-scheme", Error, "A web or mail address whose scheme is missing or broken";
    InvisibleCharacter = "invisible-character", Error, "An IRI with a character that cannot be seen";
    InvalidIri = "invalid-iri", Error, "An IRI that is not well formed in some other way";
    RelativeIri = "relative-iri", Hint, "A file with relative IRIs and no base";
    MisspeltLink = "misspelt-link", Warning, "A link to an undescribed IRI one slip away from a described one";
    DanglingLink = "dangling-link", Hint, "A link to an undescribed IRI in one of the data's own namespaces";
    ReplacedLink = "replaced-link", Warning, "A link to an IRI that the data says is replaced";
    DeprecatedLink = "deprecated-link", Hint, "A link to an IRI that is deprecated, and has no single successor";
    SelfLoop = "self-loop", Error, "An entity that is directly above itself in a hierarchy";
    Cycle = "cycle", Warning, "Entities that are above each other in a hierarchy";
    MissingInverse = "missing-inverse", Warning, "A link with no link back, where nearly all have one";
    LabelClash = "label-clash", Error, "Two preferred SKOS labels in one language, or one label in two roles";
    SharedIdentifier = "shared-identifier", Warning, "Entities that share an identifier: a duplicate or a wrong link";
    SharedMatch = "shared-match", Hint, "Concepts that are each the exact match of one other concept";
    Skipped = "skipped", Error, "Broken input that the reader passed over";
    ShortRow = "short-row", Warning, "A row with fewer cells than the header";
}

impl Check {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|check| check.name() == name)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Check {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name).ok_or_else(|| {
            let near = nearest(name, Self::ALL.iter().map(|check| check.name())).unwrap_or(name);
            Error::invalid_option("check", format!("there is no {name}; the nearest is {near}"))
        })
    }
}
