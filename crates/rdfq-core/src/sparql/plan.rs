//! A query in the form that is run. It names no ids, so it serves for any graph.

use crate::Term;
use std::collections::BTreeSet;

/// A position in a row. Each variable has one, and so has each constant.
pub(super) type Slot = usize;
pub(super) type Slots = BTreeSet<Slot>;

#[derive(Debug)]
pub(super) struct Plan {
    pub answer: Table,
    /// The names of the answer's columns.
    pub variables: Vec<String>,
    pub width: usize,
    pub constants: Vec<(Slot, Term)>,
    /// The pre-bound variables that the query uses.
    pub prebound: Vec<(String, Slot)>,
    /// Each as a query for a [`Calculator`](super::builtins::Calculator), with its arity.
    pub builtins: Vec<(spargebra::Query, usize)>,
    /// The IRIs of the functions that it calls and SPARQL does not define.
    pub functions: BTreeSet<String>,
    /// Whether two runs on one graph can differ, as with `UUID()`.
    pub is_volatile: bool,
}

#[derive(Debug)]
pub(super) struct Pattern {
    pub kind: Kind,
    /// What some solution binds.
    pub may_bind: Slots,
    /// What every solution binds.
    pub must_bind: Slots,
    /// A pattern is matched with what its neighbours have bound. That would change its meaning for
    /// these slots, which it reads but need not bind, so they are joined afterwards.
    pub hidden: Vec<Slot>,
}

#[derive(Debug)]
pub(super) enum Kind {
    Triple([Slot; 3]),
    /// Each pair of ends counts once. The number tells it from the query's other paths.
    Path([Slot; 2], Route, usize),
    /// At most [`WIDEST_JOIN`] of each.
    Join(Vec<Pattern>, Vec<Filter>),
    Union(Vec<Pattern>),
    Optional(Box<Pattern>, Box<Pattern>),
    Minus(Box<Pattern>, Box<Table>),
    Bind(Box<Pattern>, Slot, Expression),
    Graph(Slot, Box<Pattern>),
    Table(Box<Table>),
}

pub(super) const WIDEST_JOIN: usize = u64::BITS as usize;

#[derive(Debug)]
pub(super) struct Filter {
    pub condition: Expression,
    /// Once these are bound, the rest of the join cannot change the outcome.
    pub needs: Vec<Slot>,
}

#[derive(Debug)]
pub(super) enum Route {
    Property(Slot),
    AnyBut(Vec<Slot>),
    Reverse(Box<Route>),
    Sequence(Box<Route>, Box<Route>),
    Alternative(Box<Route>, Box<Route>),
    OneOrMore(Box<Route>),
    ZeroOrOne(Box<Route>),
}

/// Solutions that are found apart from their neighbours, and kept.
#[derive(Debug)]
pub(super) struct Table {
    pub source: Source,
    pub columns: Vec<Slot>,
    /// Every slot that it mentions.
    pub reads: Vec<Slot>,
    /// Tells it from the query's other tables.
    pub number: usize,
}

#[derive(Debug)]
pub(super) enum Source {
    Values(Vec<Vec<Option<Slot>>>),
    Select(Pattern, Modifiers),
    /// The columns are the keys, then one for each aggregate.
    Group(Pattern, Vec<Aggregate>),
}

#[derive(Debug, Default)]
pub(super) struct Modifiers {
    /// Each key, with whether it descends.
    pub order: Vec<(Expression, bool)>,
    pub is_distinct: bool,
    pub offset: usize,
    pub limit: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Aggregate {
    pub fold: Fold,
    /// None for `COUNT(*)`.
    pub argument: Option<Expression>,
    pub is_distinct: bool,
}

/// A `usize` is a position among the built-ins.
#[derive(Debug)]
pub(super) enum Fold {
    Count,
    Sum { add: usize },
    Average { add: usize, divide: usize },
    Min,
    Max,
    Sample,
    Concat(String),
}

/// What needs the graph, or a term exactly as it is written, is spelled out. The rest is built in.
#[derive(Debug)]
pub(super) enum Expression {
    Slot(Slot),
    Bound(Slot),
    Exists(Box<Pattern>),
    Not(Box<Expression>),
    And(Vec<Expression>),
    Or(Vec<Expression>),
    If(Box<[Expression; 3]>),
    Coalesce(Vec<Expression>),
    SameTerm(Box<[Expression; 2]>),
    /// Whether the first equals any other. The built-in compares two literals.
    In(Box<Expression>, Vec<Expression>, usize),
    Str(Box<Expression>),
    Datatype(Box<Expression>),
    Builtin(usize, Vec<Expression>),
    Call(String, Vec<Expression>),
}
