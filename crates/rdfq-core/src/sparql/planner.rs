//! From SPARQL's algebra to a [`Plan`].
//!
//! A [pre-bound](https://www.w3.org/TR/shacl/#pre-binding) variable is a constant whose value comes
//! later. SHACL forbids MINUS, VALUES and most subqueries beside one, but published shapes have
//! them. They are refused only where their meaning is in doubt, or they have none.

use super::dataset::from_oxrdf;
use super::plan::{
    Aggregate, Expression, Filter, Fold, Kind, Modifiers, Pattern, Plan, Route, Slot, Slots,
    Source, Table, WIDEST_JOIN,
};
use super::syntax::unaliased;
use crate::Term;
use oxiri::Iri;
use oxrdf::Variable;
use rustc_hash::FxHashMap;
use spargebra::algebra::{
    AggregateExpression, AggregateFunction, Expression as Algebra, GraphPattern, OrderExpression,
    PropertyPathExpression as Path,
};
use spargebra::term::{NamedNodePattern, TermPattern};
use std::collections::BTreeSet;
use std::ops::Range;

/// Planning recurses once for each level.
const DEEPEST: usize = 128;
const MOST_JOINED: usize = 256;

pub(super) type Planned<T> = Result<T, String>;

#[derive(Default)]
pub(super) struct Planner<'a> {
    prebound_names: &'a [&'a str],
    pub base: Option<Iri<String>>,
    width: usize,
    scope: FxHashMap<String, Slot>,
    constants: FxHashMap<Term, Slot>,
    prebound: Vec<(String, Slot)>,
    /// Every use of a variable so far, in order.
    pub mentions: Vec<Slot>,
    /// Each VALUES and subquery, with its columns and its stretch of the mentions.
    islands: Vec<(&'static str, Vec<Slot>, Range<usize>)>,
    pub builtins: Vec<(spargebra::Query, usize)>,
    pub functions: BTreeSet<String>,
    pub is_volatile: bool,
    numbers: usize,
    depth: usize,
}

pub(super) fn plan(
    pattern: &GraphPattern,
    base: Option<&Iri<String>>,
    prebound_names: &[&str],
) -> Planned<Plan> {
    let mut planner = Planner { prebound_names, base: base.cloned(), ..Planner::default() };
    let (answer, variables) = planner.select(pattern)?;
    for (what, columns, inside) in planner.islands.iter().filter(|_| !prebound_names.is_empty()) {
        let outside = [&planner.mentions[..inside.start], &planner.mentions[inside.end..]].concat();
        if !columns.iter().any(|slot| outside.contains(slot) || planner.is_prebound(*slot)) {
            return Err(format!("SHACL does not allow {what} that is joined to nothing"));
        }
    }
    let Planner { width, prebound, builtins, functions, is_volatile, .. } = planner;
    let constants = planner.constants.into_iter().map(|(term, slot)| (slot, term)).collect();
    Ok(Plan { answer, variables, width, constants, prebound, builtins, functions, is_volatile })
}

impl Planner<'_> {
    fn fresh(&mut self) -> Slot {
        self.width += 1;
        self.width - 1
    }

    fn number(&mut self) -> usize {
        self.numbers += 1;
        self.numbers
    }

    fn is_prebound(&self, slot: Slot) -> bool {
        self.prebound.iter().any(|&(_, own)| own == slot)
    }

    pub fn variable(&mut self, name: &str) -> Slot {
        let name = unaliased(name);
        let prebound = self.prebound.iter().find(|(own, _)| own == name).map(|&(_, slot)| slot);
        let slot = prebound.or(self.scope.get(name).copied()).unwrap_or_else(|| {
            let slot = self.fresh();
            if self.prebound_names.contains(&name) {
                self.prebound.push((name.into(), slot));
            } else {
                self.scope.insert(name.into(), slot);
            }
            slot
        });
        self.mentions.push(slot);
        slot
    }

    fn variables(&mut self, variables: &[Variable]) -> Vec<Slot> {
        variables.iter().map(|variable| self.variable(variable.as_str())).collect()
    }

    pub fn constant(&mut self, term: impl Into<oxrdf::Term>) -> Slot {
        let next = self.width;
        let slot = *self.constants.entry(from_oxrdf(&term.into())).or_insert(next);
        self.width = self.width.max(slot + 1);
        slot
    }

    fn term(&mut self, term: &TermPattern) -> Planned<Slot> {
        Ok(match term {
            TermPattern::NamedNode(node) => self.constant(node.clone()),
            TermPattern::Literal(literal) => self.constant(literal.clone()),
            TermPattern::BlankNode(node) => self.variable(&node.to_string()),
            TermPattern::Variable(variable) => self.variable(variable.as_str()),
            #[allow(unreachable_patterns, reason = "an embedder can switch on `sparql-12`")]
            _ => return Err("a triple term in a pattern is not supported".into()),
        })
    }

    fn name(&mut self, name: &NamedNodePattern) -> Planned<Slot> {
        self.term(&name.clone().into())
    }

    pub fn nested<T>(&mut self, plan: impl FnOnce(&mut Self) -> Planned<T>) -> Planned<T> {
        if self.depth == DEEPEST {
            return Err(format!("its parts are nested more than {DEEPEST} deep"));
        }
        self.depth += 1;
        let planned = plan(self);
        self.depth -= 1;
        planned
    }

    /// The expression, and the variables that it reads.
    fn reading(&mut self, expression: &Algebra) -> Planned<(Expression, Slots)> {
        let start = self.mentions.len();
        Ok((self.expression(expression)?, self.mentions[start..].iter().copied().collect()))
    }

    fn table(&mut self, source: Source, columns: Vec<Slot>, start: usize) -> Table {
        let reads = Slots::from_iter(self.mentions[start..].iter().copied());
        Table { source, columns, reads: reads.into_iter().collect(), number: self.number() }
    }

    /// A query or a subquery, and the names of its columns.
    fn select(&mut self, mut pattern: &GraphPattern) -> Planned<(Table, Vec<String>)> {
        let (start, mut modifiers) = (self.mentions.len(), Modifiers::default());
        if let GraphPattern::Slice { inner, start, length } = pattern {
            (modifiers.offset, modifiers.limit, pattern) = (*start, *length, inner);
        }
        if let GraphPattern::Distinct { inner } | GraphPattern::Reduced { inner } = pattern {
            (modifiers.is_distinct, pattern) = (true, inner);
        }
        let mut variables = Vec::new();
        if let GraphPattern::Project { inner, variables: selected } = pattern {
            (variables, pattern) = (selected.clone(), inner);
        } else {
            pattern.on_in_scope_variable(|variable| variables.push(variable.clone()));
        }
        let columns = self.variables(&variables);
        let mut outer = self.scope.clone();
        self.scope.retain(|_, slot| columns.contains(slot));
        if let GraphPattern::OrderBy { inner, expression } = pattern {
            for key in expression {
                let (OrderExpression::Asc(by) | OrderExpression::Desc(by)) = key;
                let descends = matches!(key, OrderExpression::Desc(_));
                modifiers.order.push((self.expression(by)?, descends));
            }
            pattern = inner;
        }
        let source = Source::Select(self.pattern(pattern)?, modifiers);
        std::mem::swap(&mut self.scope, &mut outer);
        let names = variables.iter().map(|name| unaliased(name.as_str()).into());
        Ok((self.table(source, columns, start), names.collect()))
    }

    pub fn pattern(&mut self, pattern: &GraphPattern) -> Planned<Pattern> {
        use GraphPattern as G;
        self.nested(|this| match pattern {
            G::Bgp { .. } | G::Join { .. } => this.join(pattern, None),
            G::Filter { expr, inner } => this.join(inner, Some(expr)),
            G::Path { subject, path, object } => {
                let ends = [this.term(subject)?, this.term(object)?];
                this.path(ends, path)
            }
            G::Union { .. } => {
                let branches = operands(pattern, |pattern| match pattern {
                    G::Union { left, right } => Some([left, right]),
                    _ => None,
                });
                Ok(union(branches.into_iter().map(|it| this.pattern(it)).collect::<Planned<_>>()?))
            }
            G::LeftJoin { left, right, expression } => {
                this.optional(left, right, expression.as_ref())
            }
            G::Minus { left, right } => this.minus(left, right),
            G::Extend { inner, variable, expression } => this.bind(inner, variable, expression),
            G::Graph { name, inner } => {
                let (name, inner) = (this.name(name)?, this.pattern(inner)?);
                let [may, must] = [&inner.may_bind, &inner.must_bind].map(|it| it | &[name].into());
                Ok(Pattern::new(Kind::Graph(name, inner.into()), may, must, Slots::new()))
            }
            G::Values { .. } | G::Group { .. } => this.listing(pattern),
            G::Slice { .. } | G::Distinct { .. } | G::Reduced { .. } | G::Project { .. } => {
                let start = this.mentions.len();
                let (table, _) = this.select(pattern)?;
                let inside = start..this.mentions.len();
                this.islands.push(("a subquery", table.columns.clone(), inside));
                Ok(Pattern::of_table(table))
            }
            G::Service { .. } => Err("SERVICE is not supported".into()),
            _ => Err("LATERAL is not supported".into()),
        })
    }

    fn join(&mut self, pattern: &GraphPattern, condition: Option<&Algebra>) -> Planned<Pattern> {
        let mut parts = Vec::new();
        for operand in operands(pattern, |pattern| match pattern {
            GraphPattern::Join { left, right } => Some([left, right]),
            _ => None,
        }) {
            let GraphPattern::Bgp { patterns } = operand else {
                let start = self.mentions.len();
                let part = self.pattern(operand)?;
                parts.push(self.kept_if_keyed(part, &parts, start));
                continue;
            };
            for triple in patterns {
                let (subject, property) = (&triple.subject, &triple.predicate);
                let slots = [self.term(subject)?, self.name(property)?, self.term(&triple.object)?];
                parts.push(Pattern::binding(Kind::Triple(slots), &slots));
            }
        }
        if parts.len() > MOST_JOINED {
            return Err(format!("it joins more than {MOST_JOINED} patterns"));
        }
        let mut conditions = condition.map_or(Vec::new(), |condition| {
            operands(condition, |condition| match condition {
                Algebra::And(left, right) => Some([left, right]),
                _ => None,
            })
        });
        if conditions.len() > WIDEST_JOIN {
            conditions = Vec::from_iter(condition);
        }
        let filters = conditions.into_iter().map(|condition| self.reading(condition));
        Ok(join(parts, filters.collect::<Planned<_>>()?))
    }

    /// A part that computes a value for an earlier one to match would be scanned for each of that
    /// one's solutions. As a table it is computed once, and looked up.
    fn kept_if_keyed(&mut self, part: Pattern, earlier: &[Pattern], start: usize) -> Pattern {
        let is_keyed = matches!(&part.kind, Kind::Bind(_, key, _) if earlier.iter().any(|it| it.may_bind.contains(key)));
        if !is_keyed || self.mentions[start..].iter().any(|&slot| self.is_prebound(slot)) {
            return part;
        }
        let (columns, must_bind) =
            (part.may_bind.iter().copied().collect(), part.must_bind.clone());
        let table = self.table(Source::Select(part, Modifiers::default()), columns, start);
        Pattern { must_bind, ..Pattern::of_table(table) }
    }

    fn optional(
        &mut self,
        left: &GraphPattern,
        right: &GraphPattern,
        condition: Option<&Algebra>,
    ) -> Planned<Pattern> {
        let (left, right) = (self.pattern(left)?, self.pattern(right)?);
        let filter = condition.map(|condition| self.reading(condition)).transpose()?;
        let mut right = join(vec![right], Vec::from_iter(filter));
        // The condition sees the left side too.
        let reads = &Slots::from_iter(std::mem::take(&mut right.hidden)) | &right.may_bind;
        let (may, must) = (&left.may_bind | &right.may_bind, left.must_bind.clone());
        Ok(Pattern::new(Kind::Optional(left.into(), right.into()), may, must, reads))
    }

    fn minus(&mut self, left: &GraphPattern, right: &GraphPattern) -> Planned<Pattern> {
        let left = self.pattern(left)?;
        let start = self.mentions.len();
        let right = self.pattern(right)?;
        let used = Slots::from_iter(self.mentions[start..].iter().copied());
        if let Some((name, _)) = self.prebound.iter().find(|(_, slot)| used.contains(slot)) {
            return Err(format!("SHACL does not allow ${name} in MINUS; use FILTER NOT EXISTS"));
        }
        let reads = &right.may_bind & &used;
        let source = Source::Select(right, Modifiers::default());
        let right = self.table(source, reads.iter().copied().collect(), start);
        let (may, must) = (left.may_bind.clone(), left.must_bind.clone());
        Ok(Pattern::new(Kind::Minus(left.into(), right.into()), may, must, reads))
    }

    fn bind(&mut self, inner: &GraphPattern, to: &Variable, value: &Algebra) -> Planned<Pattern> {
        if self.prebound_names.contains(&to.as_str()) {
            return Err(format!("SHACL does not allow AS {to}"));
        }
        let (inner, slot) = (self.pattern(inner)?, self.variable(to.as_str()));
        let (value, reads) = self.reading(value)?;
        let (may, must) = (&inner.may_bind | &[slot].into(), inner.must_bind.clone());
        Ok(Pattern::new(Kind::Bind(inner.into(), slot, value), may, must, reads))
    }

    /// VALUES, or groups.
    fn listing(&mut self, pattern: &GraphPattern) -> Planned<Pattern> {
        let start = self.mentions.len();
        let (source, columns) = match pattern {
            GraphPattern::Group { inner, variables, aggregates } => {
                let (inner, mut columns) = (self.pattern(inner)?, self.variables(variables));
                columns.extend(aggregates.iter().map(|(to, _)| self.variable(to.as_str())));
                let aggregates = aggregates.iter().map(|(_, aggregate)| self.aggregate(aggregate));
                (Source::Group(inner, aggregates.collect::<Planned<_>>()?), columns)
            }
            GraphPattern::Values { variables, bindings } => {
                let is_prebound = |name: &&Variable| self.prebound_names.contains(&name.as_str());
                if let Some(name) = variables.iter().find(is_prebound) {
                    return Err(format!("SHACL does not allow VALUES for {name}"));
                }
                let columns = self.variables(variables);
                self.islands.push(("VALUES", columns.clone(), start..self.mentions.len()));
                let rows = bindings.iter().map(|row| {
                    row.iter().map(|term| term.clone().map(|term| self.constant(term))).collect()
                });
                (Source::Values(rows.collect()), columns)
            }
            _ => unreachable!("only these two are listed"),
        };
        Ok(Pattern::of_table(self.table(source, columns, start)))
    }

    fn aggregate(&mut self, aggregate: &AggregateExpression) -> Planned<Aggregate> {
        let (name, argument, is_distinct) = match aggregate {
            AggregateExpression::CountSolutions { distinct } => {
                (&AggregateFunction::Count, None, *distinct)
            }
            AggregateExpression::FunctionCall { name, expr, distinct } => {
                (name, Some(self.expression(expr)?), *distinct)
            }
        };
        let fold = match name {
            AggregateFunction::Count => Fold::Count,
            AggregateFunction::Sum => Fold::Sum { add: self.operator(Algebra::Add) },
            AggregateFunction::Avg => Fold::Average {
                add: self.operator(Algebra::Add),
                divide: self.operator(Algebra::Divide),
            },
            AggregateFunction::Min => Fold::Min,
            AggregateFunction::Max => Fold::Max,
            AggregateFunction::Sample => Fold::Sample,
            AggregateFunction::GroupConcat { separator } => {
                Fold::Concat(separator.clone().unwrap_or(" ".into()))
            }
            AggregateFunction::Custom(name) => return Err(format!("{name} is no aggregate")),
        };
        Ok(Aggregate { fold, argument, is_distinct })
    }

    /// Outside a closure, each way along a path is a solution of its own.
    fn path(&mut self, ends @ [start, end]: [Slot; 2], path: &Path) -> Planned<Pattern> {
        self.nested(|this| {
            Ok(match path {
                Path::NamedNode(property) => {
                    let slots = [start, this.constant(property.clone()), end];
                    Pattern::binding(Kind::Triple(slots), &slots)
                }
                Path::Reverse(path) => this.path([end, start], path)?,
                Path::Sequence(first, second) => {
                    let middle = this.fresh();
                    let first = this.path([start, middle], first)?;
                    join(vec![first, this.path([middle, end], second)?], Vec::new())
                }
                Path::Alternative(one, other) => {
                    union(vec![this.path(ends, one)?, this.path(ends, other)?])
                }
                _ => Pattern::binding(Kind::Path(ends, this.route(path)?, this.number()), &ends),
            })
        })
    }

    fn route(&mut self, path: &Path) -> Planned<Route> {
        self.nested(|this| {
            let mut inner = |path| this.route(path).map(Box::new);
            Ok(match path {
                Path::Reverse(path) => Route::Reverse(inner(path)?),
                Path::Sequence(first, second) => Route::Sequence(inner(first)?, inner(second)?),
                Path::Alternative(one, other) => Route::Alternative(inner(one)?, inner(other)?),
                Path::ZeroOrMore(path) => Route::ZeroOrOne(Route::OneOrMore(inner(path)?).into()),
                Path::OneOrMore(path) => Route::OneOrMore(inner(path)?),
                Path::ZeroOrOne(path) => Route::ZeroOrOne(inner(path)?),
                Path::NamedNode(property) => Route::Property(this.constant(property.clone())),
                Path::NegatedPropertySet(properties) => {
                    Route::AnyBut(properties.iter().map(|p| this.constant(p.clone())).collect())
                }
            })
        })
    }
}

/// The leaves, in order, of a chain of one binary operator. A long chain needs no deep stack.
pub(super) fn operands<'a, T>(
    root: &'a T,
    split: impl Fn(&'a T) -> Option<[&'a T; 2]>,
) -> Vec<&'a T> {
    let (mut pending, mut leaves) = (vec![root], Vec::new());
    while let Some(next) = pending.pop() {
        match split(next) {
            Some([left, right]) => pending.extend([right, left]),
            None => leaves.push(next),
        }
    }
    leaves
}

fn join(mut parts: Vec<Pattern>, filters: Vec<(Expression, Slots)>) -> Pattern {
    if parts.len() > WIDEST_JOIN {
        let rest = parts.split_off(WIDEST_JOIN - 1);
        parts.push(join(rest, Vec::new()));
    }
    let may: Slots = parts.iter().flat_map(|part| &part.may_bind).copied().collect();
    let must = parts.iter().flat_map(|part| &part.must_bind).copied().collect();
    let reads = filters.iter().flat_map(|(_, reads)| reads).copied().collect();
    let filter = |(condition, reads): (_, Slots)| Filter {
        condition,
        needs: reads.intersection(&may).copied().collect(),
    };
    let filters = filters.into_iter().map(filter).collect();
    Pattern::new(Kind::Join(parts, filters), may, must, reads)
}

fn union(branches: Vec<Pattern>) -> Pattern {
    let may = branches.iter().flat_map(|branch| &branch.may_bind).copied().collect();
    let must = branches.iter().map(|it| it.must_bind.clone()).reduce(|all, one| &all & &one);
    Pattern::new(Kind::Union(branches), may, must.unwrap_or_default(), Slots::new())
}

impl Pattern {
    fn new(kind: Kind, may_bind: Slots, must_bind: Slots, reads: Slots) -> Self {
        Self { hidden: reads.difference(&must_bind).copied().collect(), kind, may_bind, must_bind }
    }

    fn binding(kind: Kind, slots: &[Slot]) -> Self {
        let slots: Slots = slots.iter().copied().collect();
        Self::new(kind, slots.clone(), slots, Slots::new())
    }

    fn of_table(table: Table) -> Self {
        let columns = table.columns.iter().copied().collect();
        Self::new(Kind::Table(table.into()), columns, Slots::new(), Slots::new())
    }
}
