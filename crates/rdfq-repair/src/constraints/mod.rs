//! Why a cell is suspect: the rules and shapes that it breaks, and how far each is believed.

mod conflict;
mod grounding;
mod kinds;
mod outliers;
mod partners;
mod rules;
mod shapes;

use crate::data::Cell;
pub use kinds::{find_odd_kinds, find_second_classes};
pub use outliers::find_extreme_values;
use rdfq_check::internal::Dissent;
use rdfq_core::internal::TermId;
use rdfq_core::{Severity, Term};
pub use rules::{Dependency, RuleSet};
pub use shapes::ShapeSet;
use smallvec::SmallVec;

/// The prior chance of error of a cell that breaks a constraint of which the context model knows
/// nothing. The constraint's weight is set against it.
pub const SUSPECT_RATE: f64 = 0.05;

/// A true exception to a discovered constraint surprises the context model just as an error does, so
/// that surprise is little more evidence.
pub const USUAL_BACKING: f64 = 1.5;

/// Two of so few values contradict each other, where two places may both be right.
pub const FEW_CATEGORIES: usize = 10;

/// The sorts of constraint whose findings are scored alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Stated,
    Dependency,
    Key,
    /// One value of an entity is never above another.
    Bound,
    OtherRule,
    /// A datatype, or a link against a literal.
    Kind,
    TooMany,
    TooFew,
    /// A pattern, a list of values, a length, a class.
    OtherShape,
    Extreme,
}

impl Family {
    pub fn name(self) -> &'static str {
        match self {
            Self::Stated => "stated",
            Self::Dependency => "dependency",
            Self::Key => "key",
            Self::Bound => "bound",
            Self::OtherRule => "other-rule",
            Self::Kind => "kind",
            Self::TooMany => "too-many",
            Self::TooFew => "too-few",
            Self::OtherShape => "other-shape",
            Self::Extreme => "extreme",
        }
    }

    /// Where exceptions are impossible, those with a common cause are one mistake made many times.
    pub fn has_true_exceptions(self) -> bool {
        !matches!(self, Self::Bound | Self::Kind)
    }
}

pub struct Constraint {
    pub family: Family,
    /// For a discovered dependency, what its exceptions look like.
    pub dissent: Option<Dissent>,
    /// The kind of its findings.
    pub kind: &'static str,
    pub text: String,
    /// How many entities it tests, and how many would have to change, where that is known.
    pub record: Option<[usize; 2]>,
    /// The odds that an exception is an error, with no other evidence.
    pub trust: f64,
    pub is_stated: bool,
    pub severity: Severity,
    /// Whether one property determines another, so that co-occurrence expects what it demands.
    pub is_seen_by_context: bool,
}

impl Constraint {
    /// The weight of the factor for a violation that any of `cells` could mend.
    pub fn weight(&self, cells: usize) -> f64 {
        let prior = if self.is_seen_by_context { 1.0 } else { SUSPECT_RATE * cells.max(1) as f64 };
        (self.trust / prior).ln_1p()
    }
}

/// One entity against one constraint.
pub struct Breach {
    pub constraint: usize,
    pub entity: TermId,
    pub role: Role,
    /// The cells that could be to blame, the usual culprit first.
    pub cells: SmallVec<[Cell; 2]>,
    pub fault: Fault,
    /// Values that would mend it, for the cell at that position.
    pub proposals: Vec<(usize, TermId)>,
    pub detail: Detail,
    /// The entities with which it conflicts, or a sample of them.
    pub witnesses: Vec<TermId>,
    /// Those that it is compared with, and agrees with.
    pub fellows: Vec<TermId>,
    /// Whether something else sets it and its like apart from the entities that obey.
    pub is_explained: bool,
    /// The witness that could as well have been the exception.
    pub rival: Option<TermId>,
    /// The most by which the data's statistics may multiply the trust in a discovered constraint.
    pub backing: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The entity would have to change, and is always reported.
    Exception,
    /// It is on the larger side of a close vote, or lacks a value that a dependency determines.
    Bystander,
}

#[derive(Clone, PartialEq)]
pub enum Fault {
    /// A rule's own factors say which states break it.
    Rule,
    /// The cells break it for as long as they all stay as they are.
    Together,
    /// The first cell breaks it for as long as it has one of these values.
    Values(SmallVec<[TermId; 2]>),
    /// As `Values`, where no value at all is wanted.
    Unwanted,
    TooMany(usize),
    TooFew,
}

pub enum Detail {
    /// The entity's cells speak for themselves.
    Cells,
    /// An entity with which it conflicts.
    Partner(TermId),
    Message(String),
    /// The property to name where no cell is to blame, and what is wrong.
    Elsewhere(Option<Term>, String),
}

#[derive(Default)]
pub struct Suspicions {
    pub constraints: Vec<Constraint>,
    pub breaches: Vec<Breach>,
}

impl Suspicions {
    pub fn add(&mut self, constraint: Constraint) -> usize {
        self.constraints.push(constraint);
        self.constraints.len() - 1
    }
}

impl Breach {
    pub fn at(constraint: usize, cell: Cell, fault: Fault, detail: Detail) -> Self {
        let (entity, cells) = (cell.entity, [cell].into_iter().collect());
        Self {
            constraint,
            entity,
            role: Role::Exception,
            cells,
            fault,
            proposals: Vec::new(),
            detail,
            witnesses: Vec::new(),
            rival: None,
            fellows: Vec::new(),
            is_explained: false,
            backing: USUAL_BACKING,
        }
    }
}

/// The violations of a rule or a shape, before and after some repairs.
pub struct Standing {
    pub text: String,
    pub before: u64,
    pub after: u64,
    /// In order, the entities that the repairs may have brought into violation.
    pub violators: Vec<Term>,
    /// The properties that it tests, or none if it could be any.
    pub properties: Vec<Term>,
}

impl Standing {
    pub fn new(text: &str, violations: u64) -> Self {
        let (violators, properties) = Default::default();
        Self { text: text.to_owned(), before: violations, after: violations, violators, properties }
    }
}
