//! Property paths, as in SPARQL and SHACL.

mod reach;
mod walk;

use crate::Term;

/// What sibling crates share. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use super::reach::{Depths, Reach};
    pub use super::walk::{Links, Walk};
}

/// A way from a node to its values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Path {
    /// One step along a property.
    Property(Term),
    /// A path followed backwards.
    Inverse(Box<Path>),
    /// Paths followed one after another.
    Sequence(Vec<Path>),
    /// Any of several paths.
    Alternative(Vec<Path>),
    /// A path followed any number of times.
    ZeroOrMore(Box<Path>),
    /// A path followed at least once.
    OneOrMore(Box<Path>),
    /// A path followed at most once.
    ZeroOrOne(Box<Path>),
}

impl Path {
    /// The property, if the path is one step forwards.
    pub fn as_property(&self) -> Option<&Term> {
        match self {
            Self::Property(property) => Some(property),
            _ => None,
        }
    }

    /// The properties on the path, from left to right.
    pub fn properties(&self) -> Vec<&Term> {
        match self {
            Self::Property(property) => vec![property],
            Self::Sequence(paths) | Self::Alternative(paths) => {
                paths.iter().flat_map(Self::properties).collect()
            }
            Self::Inverse(path)
            | Self::ZeroOrMore(path)
            | Self::OneOrMore(path)
            | Self::ZeroOrOne(path) => path.properties(),
        }
    }

    /// The path in SPARQL's syntax, with each property written by `name`.
    #[doc(hidden)]
    pub fn written(&self, name: &dyn Fn(&Term) -> String) -> String {
        let operand = |path: &Self| match path {
            Self::Property(_) => path.written(name),
            Self::Inverse(_) if matches!(self, Self::Sequence(_) | Self::Alternative(_)) => {
                path.written(name)
            }
            _ => format!("({})", path.written(name)),
        };
        let joined =
            |paths: &[Self], symbol| paths.iter().map(operand).collect::<Vec<_>>().join(symbol);
        match self {
            Self::Property(property) => name(property),
            Self::Inverse(path) => format!("^{}", operand(path)),
            Self::Sequence(paths) => joined(paths, "/"),
            Self::Alternative(paths) => joined(paths, "|"),
            Self::ZeroOrMore(path) => format!("{}*", operand(path)),
            Self::OneOrMore(path) => format!("{}+", operand(path)),
            Self::ZeroOrOne(path) => format!("{}?", operand(path)),
        }
    }
}

impl From<Term> for Path {
    fn from(property: Term) -> Self {
        Self::Property(property)
    }
}

impl std::fmt::Display for Path {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.written(&Term::to_string))
    }
}
