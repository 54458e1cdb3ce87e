//! What a shape says, in terms.

use crate::pattern::Pattern;
use rdfq_core::{Term, path::Path};

pub(crate) const SH: &str = "http://www.w3.org/ns/shacl#";

pub(crate) fn sh(name: &str) -> Term {
    Term::iri(&format!("{SH}{name}"))
}

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub id: Term,
    pub targets: Vec<Target>,
    pub path: Option<Path>,
    /// None, if the shape is deactivated.
    pub constraints: Vec<Constraint>,
    pub severity: Term,
    pub messages: Vec<Term>,
    /// Whether a constraint was dropped, because it negates a shape that is not checked in full.
    pub is_cut: bool,
    /// Whether it can be reached from itself.
    pub is_recursive: bool,
    pub reaches_cycle: bool,
    /// Shared by shapes that refer to each other.
    pub cycle: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target<T = Term> {
    Node(T),
    Class(T),
    SubjectsOf(T),
    ObjectsOf(T),
}

/// A `usize` is a position among the shapes. A `&str` is a local name in SHACL's namespace.
#[derive(Clone, Debug)]
pub(crate) enum Constraint {
    Class(Term),
    Datatype(Term),
    NodeKind(&'static str),
    MinCount(u64),
    MaxCount(u64),
    Range(Order, Term),
    MinLength(u64),
    MaxLength(u64),
    Pattern(Pattern),
    LanguageIn(Vec<Term>),
    UniqueLang,
    Equals(Term),
    Disjoint(Term),
    Before(Order, Term),
    Not(usize),
    And(Vec<usize>),
    Or(Vec<usize>),
    Xone(Vec<usize>),
    Node(usize),
    Property(usize),
    /// `shapes` is the qualified shape, then the siblings that a value must not conform to.
    Qualified {
        shapes: Vec<usize>,
        is_max: bool,
        count: u64,
    },
    /// With the properties that are allowed.
    Closed(Vec<Term>),
    HasValue(Term),
    In(Vec<Term>),
    Sparql(Box<crate::sparql::Check>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Below,
    AtMost,
    AtLeast,
    Above,
}

pub(crate) const NODE_KINDS: [&str; 6] =
    ["IRI", "BlankNode", "Literal", "BlankNodeOrIRI", "BlankNodeOrLiteral", "IRIOrLiteral"];

impl Constraint {
    /// The local name of the parameter that states it.
    pub fn parameter(&self) -> &'static str {
        match self {
            Self::Class(_) => "class",
            Self::Datatype(_) => "datatype",
            Self::NodeKind(_) => "nodeKind",
            Self::MinCount(_) => "minCount",
            Self::MaxCount(_) => "maxCount",
            Self::Range(Order::Below, _) => "maxExclusive",
            Self::Range(Order::AtMost, _) => "maxInclusive",
            Self::Range(Order::AtLeast, _) => "minInclusive",
            Self::Range(Order::Above, _) => "minExclusive",
            Self::MinLength(_) => "minLength",
            Self::MaxLength(_) => "maxLength",
            Self::Pattern(_) => "pattern",
            Self::LanguageIn(_) => "languageIn",
            Self::UniqueLang => "uniqueLang",
            Self::Equals(_) => "equals",
            Self::Disjoint(_) => "disjoint",
            Self::Before(Order::Below, _) => "lessThan",
            Self::Before(..) => "lessThanOrEquals",
            Self::Not(_) => "not",
            Self::And(_) => "and",
            Self::Or(_) => "or",
            Self::Xone(_) => "xone",
            Self::Node(_) => "node",
            Self::Property(_) => "property",
            Self::Qualified { is_max: true, .. } => "qualifiedMaxCount",
            Self::Qualified { .. } => "qualifiedMinCount",
            Self::Closed(_) => "closed",
            Self::HasValue(_) => "hasValue",
            Self::In(_) => "in",
            Self::Sparql(_) => "sparql",
        }
    }

    pub fn component(&self) -> Term {
        if let Self::Sparql(check) = self {
            return check.component.clone();
        }
        let (first, rest) = self.parameter().split_at(1);
        sh(&format!("{}{rest}ConstraintComponent", first.to_uppercase()))
    }

    /// The terms that are looked for in the data.
    pub fn terms(&self) -> &[Term] {
        match self {
            Self::Class(term)
            | Self::Range(_, term)
            | Self::Equals(term)
            | Self::Disjoint(term)
            | Self::Before(_, term)
            | Self::HasValue(term) => std::slice::from_ref(term),
            Self::Closed(terms) | Self::In(terms) => terms,
            _ => &[],
        }
    }

    pub fn shapes(&self) -> &[usize] {
        match self {
            Self::Not(shape) | Self::Node(shape) | Self::Property(shape) => {
                std::slice::from_ref(shape)
            }
            Self::And(shapes)
            | Self::Or(shapes)
            | Self::Xone(shapes)
            | Self::Qualified { shapes, .. } => shapes,
            _ => &[],
        }
    }

    /// The shapes that a value can break this constraint by conforming to.
    pub fn negated_shapes(&self) -> &[usize] {
        match self {
            Self::Qualified { shapes, is_max: false, .. } => &shapes[1..],
            Self::Not(_) | Self::Xone(_) | Self::Qualified { .. } => self.shapes(),
            _ => &[],
        }
    }
}
