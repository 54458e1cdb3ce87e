//! One cell of a table.

use super::Type;
use crate::Term;
use std::sync::Arc;

/// A cell of a [`Table`](super::Table). Cheap to clone, and made by `into()` from what it holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// No value, which any column and any list may hold.
    #[default]
    Null,
    /// Text.
    Text(Arc<str>),
    /// Bytes.
    Bytes(Arc<[u8]>),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Float(f64),
    /// True or false.
    Boolean(bool),
    /// An RDF term.
    Term(Term),
    /// Values of one type.
    List(Arc<[Value]>),
}

impl Value {
    /// Whether there is no value.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The text, if this is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The bytes, if this is bytes.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    /// The number, if this is an integer.
    pub fn as_integer(&self) -> Option<i64> {
        if let Self::Integer(number) = self { Some(*number) } else { None }
    }

    /// The number, if this is a float.
    pub fn as_float(&self) -> Option<f64> {
        if let Self::Float(number) = self { Some(*number) } else { None }
    }

    /// The truth value, if this is one.
    pub fn as_boolean(&self) -> Option<bool> {
        if let Self::Boolean(truth) = self { Some(*truth) } else { None }
    }

    /// The term, if this is one.
    pub fn as_term(&self) -> Option<&Term> {
        if let Self::Term(term) = self { Some(term) } else { None }
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    pub(super) fn fits(&self, kind: &Type) -> bool {
        match (self, kind) {
            (Self::List(items), Type::List(item)) => items.iter().all(|value| value.fits(item)),
            (Self::Null, _)
            | (Self::Text(_), Type::Text)
            | (Self::Bytes(_), Type::Bytes)
            | (Self::Integer(_), Type::Integer)
            | (Self::Float(_), Type::Float)
            | (Self::Boolean(_), Type::Boolean)
            | (Self::Term(_), Type::Term) => true,
            _ => false,
        }
    }

    /// About how many bytes it holds.
    pub(super) fn weight(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) => text.len(),
                Self::Bytes(bytes) => bytes.len(),
                Self::Term(term) => term.as_ref().key().len(),
                Self::List(items) => items.iter().map(Self::weight).sum(),
                _ => 0,
            }
    }
}

macro_rules! conversions {
    ($($from:ty => $variant:ident),* $(,)?) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions!(
    &str => Text, String => Text, &[u8] => Bytes, Vec<u8> => Bytes, i32 => Integer, i64 => Integer,
    f64 => Float, bool => Boolean, Term => Term,
);

/// A count or an offset. One past `i64::MAX` becomes that.
impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Self::Integer(number.try_into().unwrap_or(i64::MAX))
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
