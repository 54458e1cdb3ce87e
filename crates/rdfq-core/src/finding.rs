//! A likely fault in the data, whichever part of rdfq saw it.

use crate::Term;
use std::fmt;

/// A likely fault, with the reasons to believe in it. It prints as one sentence or a few.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    kind: String,
    group: String,
    entity: Option<Term>,
    property: Option<Term>,
    value: Option<Term>,
    score: f64,
    reasons: Vec<String>,
    pub(crate) origins: Vec<String>,
    fix: Option<Fix>,
    is_diagnosis: bool,
    text: String,
    id: String,
    source: Option<String>,
}

/// What to do about a [`Finding`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fix {
    /// Put this value in place of the finding's, or add it where the finding has none.
    SetValue(Term),
    /// Remove the finding's value.
    RemoveValue,
    /// Keep the value, but under this property.
    SetProperty(Term),
}

impl Finding {
    /// A name that survives reordered data and relabelled blank nodes. It is given when the
    /// finding joins a list of [`Findings`](crate::Findings), and is empty before.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The file that states the fact, for a finding in a list of [`Findings`](crate::Findings).
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// The name of the check that saw the fault, such as `rule`, `shape` or `ill-typed`.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// A sentence that all findings with the same cause share.
    pub fn group(&self) -> &str {
        &self.group
    }

    /// The entity at fault, or `None` for a fault of the file or its vocabulary.
    pub fn entity(&self) -> Option<&Term> {
        self.entity.as_ref()
    }

    /// The property that is likeliest to be wrong.
    pub fn property(&self) -> Option<&Term> {
        self.property.as_ref()
    }

    /// The value that is likeliest to be wrong, or `None` where one is missing.
    pub fn value(&self) -> Option<&Term> {
        self.value.as_ref()
    }

    /// How likely this is to be a real error, from 0 to 1.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// Statements about the data that a person can check.
    pub fn reasons(&self) -> &[String] {
        &self.reasons
    }

    /// The documents and sentences that it was extracted from, if the audit was given a lineage.
    pub fn origins(&self) -> &[String] {
        &self.origins
    }

    /// The proposed fix, if there is one.
    pub fn fix(&self) -> Option<&Fix> {
        self.fix.as_ref()
    }
}

#[doc(hidden)]
impl Finding {
    pub fn new(kind: impl Into<String>, group: impl Into<String>, score: f64) -> Self {
        Self {
            kind: kind.into(),
            group: group.into(),
            entity: None,
            property: None,
            value: None,
            score,
            reasons: Vec::new(),
            origins: Vec::new(),
            fix: None,
            is_diagnosis: false,
            text: String::new(),
            id: String::new(),
            source: None,
        }
    }

    pub fn at(self, entity: Option<Term>, property: Option<Term>, value: Option<Term>) -> Self {
        Self { entity, property, value, ..self }
    }

    pub fn with_reason(mut self, reason: impl Into<String>) -> Self {
        self.reasons.push(reason.into());
        self
    }

    pub fn with_fix(self, fix: Option<Fix>) -> Self {
        Self { fix, ..self }
    }

    pub fn with_score(self, score: f64) -> Self {
        Self { score, ..self }
    }

    /// Whether the finding names the cause of the fault, where a broken rule is only a symptom.
    pub fn with_diagnosis(self, is_diagnosis: bool) -> Self {
        Self { is_diagnosis, ..self }
    }

    /// Words the finding with the graph's labels and prefixes, which it cannot look up later.
    pub fn named(mut self, names: &crate::names::Names) -> Self {
        self.text = self.headline(|term| names.label(term), |term| names.property(term));
        self
    }

    pub(crate) fn identify(
        &mut self,
        id: String,
        source: Option<String>,
        names: &crate::names::Names,
    ) {
        (self.id, self.source) = (id, source);
        self.text = self.headline(|term| names.label(term), |term| names.property(term));
    }

    /// Takes in what a weaker finding says of the same fault. A diagnosis keeps its group and fix.
    pub(crate) fn absorb(&mut self, mut weaker: Self) {
        if weaker.is_diagnosis && !self.is_diagnosis {
            weaker.score = self.score;
            std::mem::swap(self, &mut weaker);
        }
        self.fix = self.fix.take().or(weaker.fix.take());
        self.absorb_reasons(weaker);
    }

    pub(crate) fn absorb_reasons(&mut self, other: Self) {
        for reason in other.reasons {
            if !self.reasons.contains(&reason) {
                self.reasons.push(reason);
            }
        }
    }

    /// The place of the fault and its fix, without the reasons.
    fn headline(
        &self,
        node: impl Fn(&Term) -> String,
        property: impl Fn(&Term) -> String,
    ) -> String {
        let place = [
            self.entity.as_ref().map(&node),
            self.property.as_ref().map(&property),
            self.value.as_ref().map(&node),
        ];
        let place = place.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        match &self.fix {
            None => place,
            Some(Fix::SetValue(new)) => {
                // A change of datatype alone would otherwise read as no change.
                let old_datatype = self.value.as_ref().and_then(Term::datatype);
                match new
                    .datatype()
                    .filter(|&datatype| old_datatype.is_some_and(|old| old != datatype))
                {
                    Some(datatype) => {
                        format!("{place} → {} as {}", node(new), crate::names::local_name(datatype))
                    }
                    None => format!("{place} → {}", node(new)),
                }
            }
            Some(Fix::RemoveValue) => format!("{place} → remove it"),
            Some(Fix::SetProperty(new)) => format!("{place} → under {}", property(new)),
        }
    }

    pub fn place(&self) -> String {
        if self.text.is_empty() {
            self.headline(Term::to_string, Term::to_string)
        } else {
            self.text.clone()
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.place();
        let separator = if place.is_empty() { "" } else { ": " };
        write!(f, "{place}{separator}{}", self.reasons.join("; "))
    }
}
