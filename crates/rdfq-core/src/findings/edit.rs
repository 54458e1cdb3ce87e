//! One change to a graph, as a person decides on it.

use crate::{Term, Triple};
use serde::Serialize;
use std::fmt;

/// A change that is accepted or rejected whole. It is for review unless it is marked [`safe`](Self::safe).
///
/// ```
/// use rdfq_core::{Edit, Safety, Term};
///
/// let edit = Edit::rename(Term::iri("urn:J&uuml;lich"), Term::iri("urn:Jülich")).safe();
/// assert_eq!(edit.safety(), Safety::Safe);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Edit {
    #[serde(flatten)]
    action: Action,
    safety: Safety,
}

/// What an [`Edit`] does.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    /// States a fact.
    Add(Triple),
    /// Withdraws a fact, from each named graph that has it.
    Remove(Triple),
    /// Gives a fact another value.
    Replace(Triple, Term),
    /// Puts the second term wherever the first stands.
    Rename(Term, Term),
    /// As `Rename`, for two entities that are one. The links between them go.
    Merge(Term, Term),
}

/// Whether a fix needs a person. The one that needs most care is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Safety {
    /// It keeps the meaning, and could be made unread.
    Safe,
    /// It chooses between plausible values, invents a fact or deletes information.
    Review,
}

impl Edit {
    fn new(action: Action) -> Self {
        Self { action, safety: Safety::Review }
    }

    /// States `fact`.
    pub fn add(fact: Triple) -> Self {
        Self::new(Action::Add(fact))
    }

    /// Withdraws `fact`.
    pub fn remove(fact: Triple) -> Self {
        Self::new(Action::Remove(fact))
    }

    /// Puts `value` in the place of the value of `fact`.
    pub fn replace(fact: Triple, value: Term) -> Self {
        Self::new(Action::Replace(fact, value))
    }

    /// Puts `new` in the place of `old` as an entity, a property and a value.
    pub fn rename(old: Term, new: Term) -> Self {
        Self::new(Action::Rename(old, new))
    }

    /// Gives all that is said of `duplicate`, and all links to it, to `kept`.
    pub fn merge(duplicate: Term, kept: Term) -> Self {
        Self::new(Action::Merge(duplicate, kept))
    }

    /// Vouches that the edit keeps the meaning of the data.
    #[must_use]
    pub fn safe(self) -> Self {
        Self { safety: Safety::Safe, ..self }
    }

    /// What it does.
    pub fn action(&self) -> &Action {
        &self.action
    }

    /// Whether it needs a person.
    pub fn safety(&self) -> Safety {
        self.safety
    }
}

impl fmt::Display for Safety {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Safe => "safe",
            Self::Review => "review",
        })
    }
}
