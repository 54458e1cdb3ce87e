//! Keys, functional dependencies and order dependencies, in terms.

use rdfq_core::Term;
use std::fmt;

/// Properties on which no two entities agree, with none to spare. It prints as a sentence.
#[derive(Clone, Debug)]
pub struct Key {
    pub(crate) text: String,
    pub(crate) properties: Vec<Term>,
    pub(crate) exceptions: Vec<Term>,
}

impl Key {
    /// The properties.
    pub fn properties(&self) -> &[Term] {
        &self.properties
    }

    /// The entities that repeat an earlier one, as far as the tolerance allows.
    pub fn exceptions(&self) -> &[Term] {
        &self.exceptions
    }
}

/// Entities that agree on the left side agree on the right. It prints as a sentence.
#[derive(Clone, Debug)]
pub struct FunctionalDependency {
    pub(crate) text: String,
    pub(crate) left: Vec<Term>,
    pub(crate) right: Term,
    pub(crate) support: usize,
    pub(crate) exceptions: Vec<Term>,
}

impl FunctionalDependency {
    /// The determining properties, with none to spare. A constant has none.
    pub fn left(&self) -> &[Term] {
        &self.left
    }

    /// The property that they determine.
    pub fn right(&self) -> &Term {
        &self.right
    }

    /// How many entities agree with another on the left side, and so put it to the test.
    pub fn support(&self) -> usize {
        self.support
    }

    /// The entities outside the majority of their group, as far as the tolerance allows.
    pub fn exceptions(&self) -> &[Term] {
        &self.exceptions
    }
}

/// Among entities that agree on the context, as one property rises the other never falls, or never
/// rises. It prints as a sentence.
///
/// With the functional dependencies, these make up FastOD's set-based canonical form.
#[derive(Clone, Debug)]
pub struct OrderDependency {
    pub(crate) text: String,
    pub(crate) context: Vec<Term>,
    pub(crate) left: Term,
    pub(crate) right: Term,
    pub(crate) is_descending: bool,
    pub(crate) support: usize,
}

impl OrderDependency {
    /// The properties on which entities must agree to be compared, with none to spare.
    pub fn context(&self) -> &[Term] {
        &self.context
    }

    /// The property that rises. The dependency also holds with the two swapped.
    pub fn left(&self) -> &Term {
        &self.left
    }

    /// The property that follows it.
    pub fn right(&self) -> &Term {
        &self.right
    }

    /// Whether the two go in opposite directions.
    pub fn is_descending(&self) -> bool {
        self.is_descending
    }

    /// How many entities agree with another on the context.
    pub fn support(&self) -> usize {
        self.support
    }
}

macro_rules! display_as_text {
    ($($result:ty),*) => {$(
        impl fmt::Display for $result {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.text)
            }
        }
    )*};
}

display_as_text!(Key, FunctionalDependency, OrderDependency, crate::Inclusion);
