//! What a shape says, in terms.

use crate::Severity;
use crate::expression::Expression;
use crate::pattern::Pattern;
use rdfq_core::{Term, path::Path};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) const SH: &str = "http://www.w3.org/ns/shacl#";

pub(crate) fn sh(name: &str) -> Term {
    Term::iri(&format!("{SH}{name}"))
}

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub id: Term,
    pub targets: Vec<Target>,
    /// The targets that must be computed.
    pub selectors: Vec<Expression>,
    pub path: Option<Path>,
    /// The position of the constraint that adds values to those on the path.
    pub computed: Option<usize>,
    /// None, if the shape is deactivated.
    pub constraints: Vec<Constraint>,
    pub severity: Term,
    pub messages: Vec<Term>,
    /// By constraint, what it says in place of its shape.
    pub remarks: BTreeMap<usize, Remarks>,
    /// Whether some part of it, or of a shape that it uses, is left out.
    pub is_partial: bool,
    /// Whether it can be reached from itself.
    pub is_recursive: bool,
    pub reaches_cycle: bool,
    /// Shared by shapes that refer to each other.
    pub cycle: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Remarks {
    pub severity: Option<Term>,
    pub messages: Vec<Term>,
}

impl Shape {
    /// A shape that every node conforms to.
    pub fn new(id: Term) -> Self {
        Self {
            id,
            targets: Vec::new(),
            selectors: Vec::new(),
            path: None,
            computed: None,
            constraints: Vec::new(),
            severity: sh("Violation"),
            messages: Vec::new(),
            remarks: BTreeMap::new(),
            is_partial: false,
            is_recursive: false,
            reaches_cycle: false,
            cycle: 0,
        }
    }

    pub fn severity_of(&self, constraint: usize) -> &Term {
        self.remarks
            .get(&constraint)
            .and_then(|own| own.severity.as_ref())
            .unwrap_or(&self.severity)
    }

    pub fn messages_of(&self, constraint: usize) -> &[Term] {
        let own = self.remarks.get(&constraint).filter(|own| !own.messages.is_empty());
        own.map_or(&self.messages, |own| &own.messages)
    }

    /// Whether a node that breaks the constraint conforms all the same.
    pub fn is_advisory(&self, constraint: usize) -> bool {
        !matches!(self.constraints[constraint], Constraint::Property(_))
            && Severity::of(self.severity_of(constraint)) < Severity::Info
    }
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
    ClassIn(Vec<Term>),
    DatatypeIn(Vec<Term>),
    NodeKindIn(Vec<&'static str>),
    RootClass(Vec<Term>),
    SingleLine,
    /// With the values on another path.
    Compare(Comparison, Path),
    SomeValue(usize),
    MemberShape(usize),
    MinListLength(u64),
    MaxListLength(u64),
    UniqueMembers,
    UniqueValuesFor(Vec<Term>),
    /// With the properties that are always allowed, and those that each class allows.
    ClosedByTypes(Vec<Term>, Arc<BTreeMap<Term, BTreeSet<Term>>>),
    ReifierShape(usize),
    ReificationRequired,
    NodeByExpression(usize),
    Expression(Box<Computation>),
    /// `sh:values`, which cannot be broken.
    Values(Box<Computation>),
    /// In place of one that cannot be checked.
    LeftOut,
}

/// A node expression, with the node that states it and the shapes that it uses.
#[derive(Clone, Debug)]
pub(crate) struct Computation {
    pub source: Term,
    pub expression: Expression,
    pub shapes: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equals,
    Disjoint,
    SubsetOf,
    Before(Order),
}

/// A SHACL rule. It applies to the focus nodes of its shape that conform to its conditions.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub shape: usize,
    /// The `sh:order` of its shape, then its own.
    pub order: [f64; 2],
    pub conditions: Vec<usize>,
    /// What it infers, or why it cannot be run.
    pub head: Result<Head, String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Head {
    Triple(Box<[Expression; 3]>),
    Construct(crate::sparql::Call),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Below,
    AtMost,
    AtLeast,
    Above,
}

pub(crate) const NODE_KINDS: [&str; 7] = [
    "IRI",
    "BlankNode",
    "Literal",
    "BlankNodeOrIRI",
    "BlankNodeOrLiteral",
    "IRIOrLiteral",
    "TripleTerm",
];

impl Constraint {
    /// The local name of the parameter that states it.
    pub fn parameter(&self) -> &'static str {
        match self {
            Self::Class(_) | Self::ClassIn(_) => "class",
            Self::Datatype(_) | Self::DatatypeIn(_) => "datatype",
            Self::NodeKind(_) | Self::NodeKindIn(_) => "nodeKind",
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
            Self::Equals(_) | Self::Compare(Comparison::Equals, _) => "equals",
            Self::Disjoint(_) | Self::Compare(Comparison::Disjoint, _) => "disjoint",
            Self::Compare(Comparison::SubsetOf, _) => "subsetOf",
            Self::Before(Order::Below, _) | Self::Compare(Comparison::Before(Order::Below), _) => {
                "lessThan"
            }
            Self::Before(..) | Self::Compare(Comparison::Before(_), _) => "lessThanOrEquals",
            Self::Not(_) => "not",
            Self::And(_) => "and",
            Self::Or(_) => "or",
            Self::Xone(_) => "xone",
            Self::Node(_) => "node",
            Self::Property(_) => "property",
            Self::Qualified { is_max: true, .. } => "qualifiedMaxCount",
            Self::Qualified { .. } => "qualifiedMinCount",
            Self::Closed(_) | Self::ClosedByTypes(..) => "closed",
            Self::HasValue(_) => "hasValue",
            Self::In(_) => "in",
            Self::Sparql(_) => "sparql",
            Self::RootClass(_) => "rootClass",
            Self::SingleLine => "singleLine",
            Self::SomeValue(_) => "someValue",
            Self::MemberShape(_) => "memberShape",
            Self::MinListLength(_) => "minListLength",
            Self::MaxListLength(_) => "maxListLength",
            Self::UniqueMembers => "uniqueMembers",
            Self::UniqueValuesFor(_) => "uniqueValuesFor",
            Self::ReifierShape(_) | Self::ReificationRequired => "reifierShape",
            Self::NodeByExpression(_) => "nodeByExpression",
            Self::Expression(_) => "expression",
            Self::Values(_) => "values",
            Self::LeftOut => "deactivated",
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
            Self::Closed(terms)
            | Self::In(terms)
            | Self::ClassIn(terms)
            | Self::RootClass(terms)
            | Self::UniqueValuesFor(terms)
            | Self::ClosedByTypes(terms, _) => terms,
            _ => &[],
        }
    }

    pub fn shapes(&self) -> &[usize] {
        match self {
            Self::Not(shape)
            | Self::Node(shape)
            | Self::Property(shape)
            | Self::SomeValue(shape)
            | Self::MemberShape(shape)
            | Self::ReifierShape(shape)
            | Self::NodeByExpression(shape) => std::slice::from_ref(shape),
            Self::And(shapes)
            | Self::Or(shapes)
            | Self::Xone(shapes)
            | Self::Qualified { shapes, .. } => shapes,
            Self::Expression(it) | Self::Values(it) => &it.shapes,
            _ => &[],
        }
    }

    /// The shapes that a value can break this constraint by conforming to.
    pub fn negated_shapes(&self) -> &[usize] {
        match self {
            Self::Qualified { shapes, is_max: false, .. } => &shapes[1..],
            Self::Not(_)
            | Self::Xone(_)
            | Self::Qualified { .. }
            | Self::Expression(_)
            | Self::Values(_) => self.shapes(),
            _ => &[],
        }
    }

    /// Whether it reads more than the values, their own triples and classes, and one property of
    /// the focus node. What it reads is then not traced.
    pub fn looks_afar(&self) -> bool {
        matches!(
            self,
            Self::Sparql(_)
                | Self::RootClass(_)
                | Self::Compare(..)
                | Self::MemberShape(_)
                | Self::MinListLength(_)
                | Self::MaxListLength(_)
                | Self::UniqueMembers
                | Self::UniqueValuesFor(_)
                | Self::ReifierShape(_)
                | Self::ReificationRequired
                | Self::Expression(_)
                | Self::Values(_)
        )
    }
}
