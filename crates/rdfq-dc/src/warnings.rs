//! Rules that do not test what their author meant.

use crate::computed::is_same_value;
use crate::rule::{Operand, Operator, Predicate, Rule};
use crate::rules::Rules;
use rdfq_check::Origin;
use rdfq_core::internal::{Names, Store, TermId, Value, nearest};
use rdfq_core::path::Path;
use rdfq_core::{Incomplete, Term};
use rdfq_views::internal::relation::{Comparison, Family};
use std::cmp::Ordering;
use std::collections::BTreeSet;

impl Rules {
    /// What is doubtful about the stated rules, given the graph with which they were read: a
    /// constant that no entity has, predicates that exclude each other, and a repeated name.
    pub fn warnings(&self) -> Vec<String> {
        let (mut warnings, mut names) = (Vec::new(), BTreeSet::new());
        for rule in self.iter().filter(|it| it.origin() == Origin::Stated) {
            let repeated = rule.name().filter(|&it| !names.insert(it));
            let causes =
                (repeated.map(|_| "an earlier rule has the same name".to_owned()).into_iter())
                    .chain(unheld_constants(rule, &self.names))
                    .chain(contradiction(rule, self.names.graph().store()));
            warnings.extend(causes.map(|cause| format!("{}: {cause}", rule.place())));
        }
        warnings
    }

    /// Says which rules cannot compare the values that `names`' graph has, if any cannot.
    #[doc(hidden)]
    pub fn incomparable(&self, names: &Names) -> Option<Incomplete> {
        let cause = |rule: &Rule| {
            Some(format!("{} was not checked: {}", rule.place(), rule.mismatch(names)?))
        };
        let causes: Vec<_> = self.iter().filter_map(cause).collect();
        (!causes.is_empty()).then(|| Incomplete::new(causes.join("; ")))
    }
}

/// Those at the end of a path, unless it ends backwards.
fn values_of<'a>(store: &'a Store, path: &Path) -> impl Iterator<Item = TermId> + use<'a> {
    let last = if let Path::Sequence(steps) = path { steps.last() } else { Some(path) };
    let index = last.and_then(Path::as_property).and_then(|it| store.property(store.id(it)?));
    let values = index.into_iter().flat_map(|it| it.by_object().groups()).map(|it| it.0);
    values.filter(|&it| !store.is_placeholder(it))
}

impl Rule {
    /// Why one of its predicates can compare nothing, as that of a date with a number cannot.
    pub(crate) fn mismatch(&self, names: &Names) -> Option<String> {
        let store = names.graph().store();
        let families = |operand: &Operand| match operand {
            Operand::Cell(_, path) => {
                values_of(store, path).map(|it| Family::of(&store.value(it))).collect()
            }
            Operand::Constant(value) => BTreeSet::from([Family::of(&Value::of(value.as_ref()))]),
            _ => BTreeSet::from([Family::Number]),
        };
        let described = |operand: &Operand, family: Family| {
            let [one, many] = match family {
                Family::Number => ["a number", "numbers"],
                Family::Date => ["a date", "dates"],
                Family::TimeOfDay => ["a time of day", "times of day"],
                Family::Unordered => ["no number or date", "no numbers or dates"],
            };
            match operand {
                Operand::Cell(_, path) => {
                    format!("{} has {many}", path.written(&|it| names.property(it)))
                }
                Operand::Constant(value) => format!("{} is {one}", names.label(value)),
                _ => format!("a formula gives {one}"),
            }
        };
        let of_sides = |left: &Operand, right: &Operand| {
            let (own, other) = (families(left), families(right));
            let (&one, &two) =
                own.first().zip(other.first()).filter(|_| own.is_disjoint(&other))?;
            let advice = match right {
                Operand::Constant(year)
                    if one == Family::Date && year.text().parse::<u16>().is_ok() =>
                {
                    format!("; write \"{0}\"^^xsd:gYear or {0}-01-01", year.text())
                }
                _ => String::new(),
            };
            Some(format!(
                "{} and {}, so they never compare{advice}",
                described(left, one),
                described(right, two)
            ))
        };
        let of_predicate = |predicate: &Predicate| {
            let formula = predicate.operands().find(|it| matches!(it, Operand::Formula(_)));
            let amounts = predicate.operands().flat_map(|it| match it {
                Operand::Formula(it) => it.expression.amounts(),
                _ => Vec::new(),
            });
            let mut amounts = amounts.map(|path| Operand::Cell(crate::Entity::A, path.clone()));
            amounts.find_map(|it| of_sides(&it, formula?)).or_else(|| {
                let right = predicate
                    .right
                    .as_ref()
                    .filter(|_| predicate.operator.is_order() || formula.is_some())?;
                of_sides(&predicate.left, right)
            })
        };
        self.predicates.iter().filter(|_| self.origin() == Origin::Stated).find_map(of_predicate)
    }
}

/// A rule that only forbids a value is meant to find none of it.
fn unheld_constants(rule: &Rule, names: &Names) -> Vec<String> {
    let store = names.graph().store();
    let unheld = |path: &Path, constant: &Term| {
        let is_it = |id| {
            store.term(id) == constant.as_ref()
                || is_same_value(store.value(id), Value::of(constant.as_ref()))
        };
        values_of(store, path).next().filter(|_| !values_of(store, path).any(is_it))?;
        let texts: Vec<_> =
            values_of(store, path).take(10_000).map(|it| store.term(it).text()).collect();
        let near = nearest(constant.text(), texts).map(|it| format!("; the nearest is {it}"));
        let path = path.written(&|it| names.property(it));
        Some(format!("no entity has {path} {}{}", names.label(constant), near.unwrap_or_default()))
    };
    let of_predicate =
        |predicate: &Predicate| match (&predicate.left, predicate.operator, &predicate.right) {
            (_, Operator::Equal, _) if rule.predicates.len() == 1 => None,
            (
                Operand::Cell(_, path),
                Operator::Equal | Operator::NotEqual,
                Some(Operand::Constant(it)),
            ) => unheld(path, it),
            _ => None,
        };
    let mut causes: Vec<_> = rule.predicates.iter().filter_map(of_predicate).collect();
    causes.dedup();
    causes
}

fn contradiction(rule: &Rule, store: &Store) -> Option<String> {
    let is_single = |path: &Path| {
        let index = path.as_property().and_then(|it| store.property(store.id(it)?));
        index.is_some_and(|it| it.by_subject().groups().all(|it| it.1.len() == 1))
    };
    let excludes = |one: &Predicate, other: &Predicate| {
        if let (Operator::Absent, Some(cell)) = (one.operator, one.left.as_cell()) {
            return other.operator != Operator::Absent && other.cells().any(|it| it == cell);
        }
        let Some((_, path)) = one.left.as_cell().filter(|_| one.left == other.left) else {
            return false;
        };
        let order = match (&one.right, &other.right) {
            _ if one.is_computed() || other.is_computed() || !is_single(path) => return false,
            (Some(x), Some(y)) if x == y => Some(Ordering::Equal),
            (Some(Operand::Constant(x)), Some(Operand::Constant(y))) => {
                let [x, y] = [x, y].map(|it| Value::of(it.as_ref()).magnitude());
                x.zip(y).map(|(x, y)| x.total_cmp(&y))
            }
            _ => return false,
        };
        use Comparison::{Equal, Greater, Less};
        // How one value can stand to both, where the first is the lesser.
        let rising =
            [[Less, Less], [Equal, Less], [Greater, Less], [Greater, Equal], [Greater, Greater]];
        let holds =
            |[x, y]: [Comparison; 2]| one.operator.holds_on(x) && other.operator.holds_on(y);
        match order {
            Some(Ordering::Equal) => ![Less, Equal, Greater].iter().any(|&it| holds([it; 2])),
            Some(Ordering::Less) => !rising.into_iter().any(holds),
            Some(Ordering::Greater) => false,
            None => [one.operator, other.operator] == [Operator::Equal; 2],
        }
    };
    let is_with_itself = |it: &&Predicate| {
        Some(&it.left) == it.right.as_ref() && !it.operator.holds_on(Comparison::Equal)
    };
    if let Some(predicate) = rule.predicates.iter().find(is_with_itself) {
        return Some(format!("it can never be broken, since {predicate} never holds"));
    }
    let mut pairs = rule
        .predicates
        .iter()
        .flat_map(|one| rule.predicates.iter().map(move |other| (one, other)));
    let (one, other) = pairs.find(|(one, other)| excludes(one, other))?;
    Some(format!("it can never be broken, since {one} and {other} exclude each other"))
}
