//! Findings that a project never wants to see.

use rdfq_core::{Finding, Term};
use rdfq_dc::Rules;
use std::path::{Component, Path, PathBuf};

/// Matches the findings that have all that it is given. Given nothing, it matches none.
///
/// ```
/// use rdfq_audit::{Audit, Ignore};
///
/// let audit = Audit::new().with_ignored(Ignore::new().with_kind("placeholder").with_path("imported"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Ignore {
    kind: Option<String>,
    rule: Option<String>,
    property: Option<Term>,
    path: Option<PathBuf>,
}

impl Ignore {
    /// One that matches nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only findings of this [kind](Finding::kind).
    pub fn with_kind(self, kind: impl Into<String>) -> Self {
        Self { kind: Some(kind.into()), ..self }
    }

    /// Only those of the rule with this name, or of the [group](Finding::group) with this sentence.
    pub fn with_rule(self, rule: impl Into<String>) -> Self {
        Self { rule: Some(rule.into()), ..self }
    }

    /// Only those about this property.
    pub fn with_property(self, property: Term) -> Self {
        Self { property: Some(property), ..self }
    }

    /// Only those in this file, or under this folder, named as the data was.
    pub fn with_path(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    pub(crate) fn matches(&self, finding: &Finding, rules: Option<&Rules>) -> bool {
        let is_of_rule = |name: &String| {
            let mut named = rules.into_iter().flatten().filter(|it| it.name() == Some(name));
            name == finding.group() || named.any(|it| it.text() == finding.group())
        };
        let plain = |path: &Path| {
            PathBuf::from_iter(path.components().filter(|it| *it != Component::CurDir))
        };
        let file = finding.location().map(|it| it.file()).or(finding.source());
        *self != Self::new()
            && self.kind.iter().all(|it| it == finding.kind())
            && self.rule.iter().all(is_of_rule)
            && self.property.iter().all(|it| Some(it) == finding.property())
            && self
                .path
                .iter()
                .all(|it| file.is_some_and(|file| plain(Path::new(file)).starts_with(plain(it))))
    }
}
