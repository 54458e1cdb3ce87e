//! The names and types of a table's columns.

use crate::Error;
use crate::prose::list;
use std::fmt;
use std::sync::Arc;

/// What a column holds, besides nulls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// Text.
    Text,
    /// Bytes.
    Bytes,
    /// Whole numbers of 64 bits.
    Integer,
    /// Floating-point numbers of 64 bits.
    Float,
    /// True or false.
    Boolean,
    /// RDF terms.
    Term,
    /// Lists of another type.
    List(Box<Type>),
}

impl Type {
    /// Lists of this type.
    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "text",
            Self::Bytes => "bytes",
            Self::Integer => "integer",
            Self::Float => "float",
            Self::Boolean => "boolean",
            Self::Term => "term",
            Self::List(item) => return write!(f, "list of {item}"),
        })
    }
}

/// Columns in order, each with a name of its own. Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Schema(Arc<Vec<(String, Type)>>);

impl Schema {
    /// No columns.
    pub fn new() -> Self {
        Self::default()
    }

    /// Puts a column last, in place of any that has its name.
    pub fn with(self, name: &str, kind: Type) -> Self {
        let mut schema = self.without(name);
        Arc::make_mut(&mut schema.0).push((name.into(), kind));
        schema
    }

    /// Puts all the columns of `other` last, as [`with`](Self::with) does.
    pub fn with_all(self, other: &Self) -> Self {
        other.columns().fold(self, |schema, (name, kind)| schema.with(name, kind.clone()))
    }

    /// Leaves out the column of this name, if there is one.
    pub fn without(mut self, name: &str) -> Self {
        Arc::make_mut(&mut self.0).retain(|(other, _)| other != name);
        self
    }

    /// Each column's name and type.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = (&str, &Type)> {
        self.0.iter().map(|(name, kind)| (name.as_str(), kind))
    }

    /// The type of the column of this name.
    pub fn type_of(&self, name: &str) -> Option<&Type> {
        self.position(name).map(|position| &self.0[position].1)
    }

    /// Every column of any of `schemas`. One name with two types is an error.
    pub fn merge(schemas: &[Self]) -> Result<Self, Error> {
        schemas.iter().flat_map(Self::columns).try_fold(Self::new(), |all, (name, kind)| match all
            .type_of(name)
        {
            None => Ok(all.with(name, kind.clone())),
            Some(known) if known == kind => Ok(all),
            Some(known) => {
                let cause = format!("it is {known} in one input and {kind} in another");
                Err(Error::invalid_input(format!("column `{name}`"), cause))
            }
        })
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|(other, _)| other == name)
    }

    /// The names, for a message.
    #[doc(hidden)]
    pub fn listing(&self) -> String {
        match self.len() {
            0 => "no columns".into(),
            _ => list(self.columns().map(|(name, _)| format!("`{name}`")), "and"),
        }
    }
}
