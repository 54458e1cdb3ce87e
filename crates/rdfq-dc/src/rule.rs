//! Rules as people write them: in terms, and apart from any graph's ids.

use crate::Formula;
use rdfq_check::Origin;
use rdfq_core::path::Path;
use rdfq_core::{SyntaxError, Term};
use rdfq_views::internal::relation::Comparison;
use std::fmt;

/// A denial constraint: within its context, its predicates never all hold.
///
/// It prints as its plain sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub(crate) name: Option<String>,
    pub(crate) text: String,
    pub(crate) context: Vec<Path>,
    pub(crate) query: Option<String>,
    pub(crate) predicates: Vec<Predicate>,
    pub(crate) measures: Option<Measures>,
    /// The mark of the part of the data in which it was found, where its own terms do not tell.
    pub(crate) part: Option<Term>,
    /// Where its file names a property that the data lacks.
    pub(crate) unknown: Option<Box<SyntaxError>>,
}

/// How a discovered rule fared on the data that it came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Measures {
    pub support: usize,
    pub exceptions: usize,
    pub exceptions_are_pairs: bool,
    /// A file does not keep it, as its rules are in order.
    pub score: Option<f64>,
}

impl Measures {
    /// Puts the better rule first.
    pub fn by_rank(&self, other: &Self) -> std::cmp::Ordering {
        other.score.unwrap_or(1.0).total_cmp(&self.score.unwrap_or(1.0))
    }
}

impl Rule {
    /// The name that its file gave it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The rule as a sentence, such as "Two entities with the same zip have the same state".
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What an entity must have for the rule to apply, beyond what the predicates compare.
    pub fn context(&self) -> &[Path] {
        &self.context
    }

    /// The SPARQL SELECT whose first column is the entities to which the rule applies, if any.
    pub fn query(&self) -> Option<&str> {
        self.query.as_deref()
    }

    /// The predicates that may not all hold.
    pub fn predicates(&self) -> &[Predicate] {
        &self.predicates
    }

    /// Whether the rule compares two entities.
    pub fn is_about_pairs(&self) -> bool {
        self.cells().any(|(entity, _)| entity == Entity::B)
    }

    /// Whether a person stated it or it was discovered, which its file remembers.
    pub fn origin(&self) -> Origin {
        if self.measures.is_some() { Origin::Discovered } else { Origin::Stated }
    }

    /// For a discovered rule, how many entities it really tested.
    pub fn support(&self) -> Option<usize> {
        self.measures.map(|measures| measures.support)
    }

    /// For a discovered rule, how many entities would have to change for it to hold. In the complete
    /// mode, whose tolerance counts pairs, a rule about two entities gives the ordered pairs that break it.
    pub fn exception_count(&self) -> Option<usize> {
        self.measures.map(|measures| measures.exceptions)
    }

    /// For a rule straight from discovery, its rank as a number from 0 to 1.
    pub fn score(&self) -> Option<f64> {
        self.measures?.score
    }

    pub(crate) fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.predicates.iter().flat_map(Predicate::operands)
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = (Entity, &Path)> {
        self.predicates.iter().flat_map(Predicate::cells)
    }

    /// Whether it has a formula, a list or a pattern.
    #[doc(hidden)]
    pub fn is_computed(&self) -> bool {
        self.predicates.iter().any(Predicate::is_computed)
    }

    /// The rule in a message: by its name, or else by its sentence.
    pub(crate) fn place(&self) -> String {
        self.name
            .as_ref()
            .map_or_else(|| format!("rule \"{}\"", self.text), |name| format!("rule {name}"))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// One comparison in a [`Rule`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Predicate {
    pub(crate) left: Operand,
    pub(crate) operator: Operator,
    pub(crate) right: Option<Operand>,
}

impl Predicate {
    /// What is compared. It is a cell or a formula, and `a`'s if both entities are compared.
    pub fn left(&self) -> &Operand {
        &self.left
    }

    /// How it is compared.
    pub fn operator(&self) -> Operator {
        self.operator
    }

    /// What it is compared with. `present` and `absent` have nothing here.
    pub fn right(&self) -> Option<&Operand> {
        self.right.as_ref()
    }

    pub(crate) fn operands(&self) -> impl Iterator<Item = &Operand> {
        std::iter::once(&self.left).chain(&self.right)
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = (Entity, &Path)> {
        self.operands().flat_map(|operand| {
            let inside =
                if let Operand::Formula(it) = operand { it.expression.cells() } else { Vec::new() };
            operand.as_cell().into_iter().chain(inside)
        })
    }

    /// A comparison, turned round if need be so that cells come before constants and `a` before `b`.
    pub(crate) fn comparing(left: Operand, operator: Operator, right: Operand) -> Self {
        let rank = |operand: &Operand| match operand {
            Operand::Cell(entity, _) => *entity as u8,
            Operand::Formula(_) => 2,
            _ => 3,
        };
        if rank(&left) <= rank(&right) {
            Self { left, operator, right: Some(right) }
        } else {
            Self { left: right, operator: operator.mirrored(), right: Some(left) }
        }
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.left, self.operator)?;
        self.right.iter().try_for_each(|right| write!(f, " {right}"))
    }
}

/// One side of a [`Predicate`]. It prints as `a.zip`, with a property's IRI or a column's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operand {
    /// The set of values that an entity has along a path.
    Cell(Entity, Path),
    /// A fixed value.
    Constant(Term),
    /// A number that is worked out from the cells of one entity.
    Formula(Formula),
    /// The values after `IN`.
    List(Vec<Term>),
}

impl Operand {
    pub(crate) fn as_cell(&self) -> Option<(Entity, &Path)> {
        match self {
            Self::Cell(entity, path) => Some((*entity, path)),
            _ => None,
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |property: &Term| property.column().unwrap_or_else(|| property.to_string());
        match self {
            Self::Cell(entity, path) => write!(f, "{entity}.{}", path.written(&name)),
            Self::Constant(value) => value.fmt(f),
            Self::Formula(formula) => formula.fmt(f),
            Self::List(values) => {
                write!(f, "({})", Vec::from_iter(values.iter().map(Term::to_string)).join(", "))
            }
        }
    }
}

/// Which of a rule's entities is meant. The two are never the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Entity {
    /// The first, or the only one.
    A,
    /// The second.
    B,
}

impl Entity {
    pub(crate) fn other(self) -> Self {
        if self == Self::A { Self::B } else { Self::A }
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::A { "a" } else { "b" })
    }
}

/// How two sets of values are compared. No comparison holds if either is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Operator {
    /// They share a value.
    Equal,
    /// Every value of one is known to differ from every value of the other.
    NotEqual,
    /// Every value on the left is below every value on the right.
    Less,
    /// `Less` or `Equal`.
    LessOrEqual,
    /// Every value on the left is above every value on the right.
    Greater,
    /// `Greater` or `Equal`.
    GreaterOrEqual,
    /// The cell has a value.
    Present,
    /// The cell has none.
    Absent,
    /// Some value is in the list.
    In,
    /// Some value is not in the list.
    NotIn,
    /// The regular expression is found in the text of some value.
    Matches,
    /// It is not found in the text of some value.
    NotMatches,
}

impl Operator {
    pub(crate) const COMPARISONS: [Self; 6] = [
        Self::Equal,
        Self::NotEqual,
        Self::Less,
        Self::LessOrEqual,
        Self::Greater,
        Self::GreaterOrEqual,
    ];

    #[doc(hidden)]
    #[inline]
    pub fn holds_on(self, comparison: Comparison) -> bool {
        use Comparison::{Different, Equal, Greater, Less};
        matches!(
            (self, comparison),
            (Self::Equal | Self::LessOrEqual | Self::GreaterOrEqual, Equal)
                | (Self::NotEqual, Less | Greater | Different)
                | (Self::Less | Self::LessOrEqual, Less)
                | (Self::Greater | Self::GreaterOrEqual, Greater)
        )
    }

    /// The operator that says the same with the two sides swapped.
    pub(crate) fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            same => same,
        }
    }

    pub(crate) fn is_order(self) -> bool {
        self != self.mirrored()
    }

    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Present => "present",
            Self::Absent => "absent",
            Self::In => "in",
            Self::NotIn => "not in",
            Self::Matches => "matches",
            Self::NotMatches => "not matches",
        }
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.symbol())
    }
}
