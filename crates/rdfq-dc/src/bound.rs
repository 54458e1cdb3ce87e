//! A rule over the columns of a relation.
#![allow(missing_docs, reason = "internal")]

use crate::rule::{Entity, Operator};
use rdfq_views::internal::relation::{Cell, Code, Relation, RowSet};

/// Where an operand's values come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    Column(Entity, usize),
    Constant(Code),
    /// The right side of `present` and `absent`.
    Nothing,
}

/// A predicate. If it compares both entities, `entity` is `a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Test {
    pub entity: Entity,
    pub column: usize,
    pub right: Source,
    pub operator: Operator,
}

impl Test {
    /// `a.left OPERATOR b.right`
    pub fn across(left: usize, operator: Operator, right: usize) -> Self {
        Self { entity: Entity::A, column: left, operator, right: Source::Column(Entity::B, right) }
    }

    /// `a.left OPERATOR a.right`
    pub fn within(left: usize, operator: Operator, right: usize) -> Self {
        Self { entity: Entity::A, column: left, operator, right: Source::Column(Entity::A, right) }
    }

    /// `a.column OPERATOR value`
    pub fn constant(column: usize, operator: Operator, value: Code) -> Self {
        Self { entity: Entity::A, column, operator, right: Source::Constant(value) }
    }

    /// Whether it compares `a` with `b`.
    pub fn is_across(self) -> bool {
        matches!(self.right, Source::Column(other, _) if other != self.entity)
    }

    /// The same predicate with `a` and `b` swapped.
    pub fn mirrored(self) -> Self {
        match self.right {
            Source::Column(_, right) if self.is_across() => {
                Self::across(right, self.operator.mirrored(), self.column)
            }
            Source::Column(entity, right) => Self {
                entity: entity.other(),
                right: Source::Column(entity.other(), right),
                ..self
            },
            _ => Self { entity: self.entity.other(), ..self },
        }
    }

    pub fn cells(self) -> impl Iterator<Item = (Entity, usize)> + Clone {
        let right = match self.right {
            Source::Column(entity, column) => Some((entity, column)),
            _ => None,
        };
        std::iter::once((self.entity, self.column)).chain(right)
    }

    /// Whether it holds when the entities' cells are what `cell` says.
    #[inline]
    pub fn holds(self, relation: &Relation, cell: impl Fn(Entity, usize) -> Cell) -> bool {
        let left = cell(self.entity, self.column);
        let right = match self.right {
            Source::Column(entity, column) => cell(entity, column),
            Source::Constant(value) => Cell::of(value),
            Source::Nothing => return left.is_empty() == (self.operator == Operator::Absent),
        };
        self.operator.holds_on(relation.compare(left, right))
    }

    /// Whether it holds with these rows as `a` and `b`.
    #[inline]
    pub fn holds_on_rows(self, relation: &Relation, rows: [u32; 2]) -> bool {
        self.holds(relation, |entity, column| relation.cell(rows[entity as usize], column))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BoundRule {
    /// Columns in which every entity must have a value.
    pub context: Vec<usize>,
    /// If given, the only rows to which the rule applies.
    pub members: Option<RowSet>,
    /// If given, the rows to which it applies where it needs no value at all.
    pub subjects: Option<RowSet>,
    pub tests: Vec<Test>,
}

impl BoundRule {
    pub fn new(tests: Vec<Test>) -> Self {
        Self { tests, ..Self::default() }
    }

    pub fn is_about_pairs(&self) -> bool {
        self.tests.iter().flat_map(|test| test.cells()).any(|(entity, _)| entity == Entity::B)
    }

    /// The rows in the context that have every value which the rule compares of `entity`.
    pub fn rows_for(&self, entity: Entity, relation: &Relation) -> RowSet {
        let needed = self
            .tests
            .iter()
            .filter(|test| test.operator != Operator::Absent)
            .flat_map(|test| test.cells());
        let columns = needed.filter(|&(whose, _)| whose == entity).map(|(_, column)| column);
        let mut columns = columns.chain(self.context.iter().copied()).peekable();
        let subjects = self.subjects.as_ref().filter(|_| columns.peek().is_none());
        let mut rows = relation.rows_with(columns);
        self.members.iter().chain(subjects).for_each(|allowed| rows.intersect(allowed));
        rows
    }

    /// The predicates that say which entities the rule really tests: its equalities, unless those
    /// are what it denies.
    pub fn premise(&self) -> Vec<Test> {
        let is_given = |test: &Test| matches!(test.operator, Operator::Equal | Operator::Present);
        let is_fixed = |test: &Test| is_given(test) && !matches!(test.right, Source::Column(..));
        let partial = |keep: &dyn Fn(&Test) -> bool| {
            Some(self.tests.iter().copied().filter(keep).collect::<Vec<_>>())
                .filter(|kept| kept.len() < self.tests.len())
        };
        partial(&is_given).or_else(|| partial(&is_fixed)).unwrap_or_default()
    }
}
