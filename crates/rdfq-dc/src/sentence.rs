//! A rule in plain words.

use crate::formula::Notation;
use crate::rule::{Entity, Operand, Operator, Predicate, Rule};
use rdfq_core::Graph;
use rdfq_core::internal::{Names, list, table};
use rdfq_core::path::Path;
use rdfq_views::internal::relation::Family;

const SAME_AS: &str = "the same as ";

pub(crate) struct Wording<'a> {
    pub graph: &'a Graph,
    pub names: &'a Names,
}

/// A predicate that compares the same path of both entities.
type Across<'a> = (&'a Path, Operator);

impl Wording<'_> {
    /// Makes a rule, with its sentence.
    pub fn rule(
        &self,
        context: Vec<Path>,
        query: Option<String>,
        predicates: Vec<Predicate>,
    ) -> Rule {
        let mut rule = Rule {
            name: None,
            text: String::new(),
            context,
            query,
            predicates,
            measures: None,
            part: None,
            unknown: None,
        };
        let is_about_rows = rule.cells().all(|(_, path)| is_column(path));
        let [one, many] = if is_about_rows { ["row", "rows"] } else { ["entity", "entities"] };
        let claim =
            if rule.is_about_pairs() { self.of_two(&rule, many) } else { self.of_one(&rule, one) };
        let has_query = rule.query.as_ref().map(|_| "match its query".to_owned());
        let has_paths = Some(list(rule.context.iter().map(|path| self.path(path)), "and"))
            .filter(|paths| !paths.is_empty())
            .map(|paths| format!("have {paths}"));
        rule.text = match list(has_query.into_iter().chain(has_paths), "and") {
            condition if condition.is_empty() => claim,
            condition => format!("{claim} (among {many} that {condition})"),
        };
        rule
    }

    fn of_one(&self, rule: &Rule, noun: &str) -> String {
        let (premises, others): (Vec<_>, Vec<_>) =
            rule.predicates.iter().partition(|each| is_premise(each));
        let facts = |predicates: &[&Predicate]| {
            list(predicates.iter().map(|each| self.fact(each, false)), "and")
        };
        match (&premises[..], &others[..]) {
            ([only], []) if only.is_computed() => self.denial(only),
            ([], [only]) => self.denial(only),
            ([_, ..], [only]) => format!("Where {}, {}", facts(&premises), self.denial(only)),
            _ => format!("There is no {noun} where {}", facts(&[premises, others].concat())),
        }
    }

    fn of_two(&self, rule: &Rule, noun: &str) -> String {
        self.familiar_form(rule, noun).unwrap_or_else(|| {
            let facts = rule.predicates.iter().map(|each| self.fact(each, true));
            format!("There are no two {noun} a and b where {}", list(facts, "and"))
        })
    }

    /// The sentence for a key, a dependency or an order, perhaps under conditions on both entities.
    fn familiar_form(&self, rule: &Rule, noun: &str) -> Option<String> {
        let (mut same, mut others, mut conditions) =
            (Vec::new(), Vec::<Across<'_>>::new(), Vec::new());
        for predicate in &rule.predicates {
            let (entity, path) = predicate
                .left
                .as_cell()
                .filter(|_| !matches!(predicate.right, Some(Operand::Formula(_))))?;
            match predicate.right.as_ref().and_then(Operand::as_cell) {
                Some((other, other_path)) if other == entity || other_path != path => return None,
                Some(_) if predicate.operator == Operator::Equal => same.push(self.path(path)),
                Some(_) => others.push((path, predicate.operator)),
                None => {
                    let twin = Predicate {
                        left: Operand::Cell(entity.other(), path.clone()),
                        ..predicate.clone()
                    };
                    rule.predicates.contains(&twin).then_some(())?;
                    conditions.extend((entity == Entity::A).then(|| self.fact(predicate, false)));
                }
            }
        }
        let same = list(same, "and");
        let claim = match (same.is_empty(), &others[..]) {
            (false, []) => format!("no two {noun} have the same {same}"),
            (true, [(path, Operator::NotEqual)]) => {
                format!("all {noun} have the same {}", self.path(path))
            }
            (false, [(path, Operator::NotEqual)]) => {
                format!("two {noun} with the same {same} have the same {}", self.path(path))
            }
            (is_everywhere, &[first, second]) => {
                let order = format!("{} never has {}", self.ranked(first)?, self.ranked(second)?);
                let peers =
                    if is_everywhere { String::new() } else { format!(" with the same {same}") };
                format!("of two {noun}{peers}, the one with {order}")
            }
            _ => return None,
        };
        Some(match list(conditions, "and") {
            conditions if conditions.is_empty() => claim[..1].to_uppercase() + &claim[1..],
            conditions => format!("Where {conditions}, {claim}"),
        })
    }

    /// "a lower salary", "the same or a later start".
    fn ranked(&self, (path, operator): Across<'_>) -> Option<String> {
        let [low, high] =
            if self.is_time(path) { ["an earlier", "a later"] } else { ["a lower", "a higher"] };
        let path = self.path(path);
        Some(match operator {
            Operator::Less => format!("{low} {path}"),
            Operator::Greater => format!("{high} {path}"),
            Operator::LessOrEqual => format!("the same or {low} {path}"),
            Operator::GreaterOrEqual => format!("the same or {high} {path}"),
            _ => return None,
        })
    }

    /// Says that a predicate holds.
    fn fact(&self, predicate: &Predicate, names_entities: bool) -> String {
        let [left, right] = self.sides(predicate, names_entities);
        let [below, above] = self.order_words(predicate);
        match predicate.operator {
            Operator::Equal => format!("{left} is {right}"),
            Operator::NotEqual => format!("{left} is not {right}"),
            Operator::Less => format!("{left} is {below} {right}"),
            Operator::LessOrEqual => format!("{left} is at or {below} {right}"),
            Operator::Greater => format!("{left} is {above} {right}"),
            Operator::GreaterOrEqual => format!("{left} is at or {above} {right}"),
            Operator::Present => format!("{left} has a value"),
            Operator::Absent => format!("{left} has no value"),
            Operator::In => format!("{left} is {right}"),
            Operator::NotIn => format!("{left} is not {right}"),
            Operator::Matches => format!("{left} matches {right}"),
            Operator::NotMatches => format!("{left} does not match {right}"),
        }
    }

    /// Says that a predicate never holds.
    fn denial(&self, predicate: &Predicate) -> String {
        let [left, right] = self.sides(predicate, false);
        let [below, above] = self.order_words(predicate);
        match predicate.operator {
            Operator::Equal => format!("{left} is never {right}"),
            Operator::NotEqual => match right.strip_prefix(SAME_AS) {
                Some(other)
                    if predicate
                        .operands()
                        .filter_map(Operand::as_cell)
                        .any(|(_, path)| self.is_many_valued(path)) =>
                {
                    format!("{left} always shares a value with {other}")
                }
                _ => format!("{left} is always {right}"),
            },
            Operator::Less => format!("{left} is never {below} {right}"),
            Operator::LessOrEqual => format!("{left} is always {above} {right}"),
            Operator::Greater => format!("{left} is never {above} {right}"),
            Operator::GreaterOrEqual => format!("{left} is always {below} {right}"),
            Operator::Present => format!("{left} never has a value"),
            Operator::Absent => format!("{left} always has a value"),
            Operator::In => format!("{left} is never {right}"),
            Operator::NotIn => format!("{left} is always {right}"),
            Operator::Matches => format!("{left} never matches {right}"),
            Operator::NotMatches => format!("{left} always matches {right}"),
        }
    }

    fn sides(&self, predicate: &Predicate, names_entities: bool) -> [String; 2] {
        let is_identity = matches!(predicate.operator, Operator::Equal | Operator::NotEqual);
        let cell = |entity: Entity, path: &Path| match names_entities {
            true => format!("{entity}'s {}", self.path(path)),
            false => self.path(path),
        };
        let notation =
            Notation { cell: &cell, length: &|it| format!("the length of {it}"), times: "×" };
        let side = |operand: &Operand| match operand {
            Operand::Cell(entity, path) => cell(*entity, path),
            Operand::Constant(value) => self.names.label(value),
            Operand::Formula(formula) => formula.expression.written(&notation),
            Operand::List(values) => list(values.iter().map(|it| self.names.label(it)), "or"),
        };
        let right = match &predicate.right {
            Some(cell @ Operand::Cell(..)) if is_identity => format!("{SAME_AS}{}", side(cell)),
            right => right.as_ref().map(side).unwrap_or_default(),
        };
        [side(&predicate.left), right]
    }

    fn order_words(&self, predicate: &Predicate) -> [&'static str; 2] {
        let is_time = predicate.left.as_cell().is_some_and(|(_, path)| self.is_time(path));
        if is_time { ["before", "after"] } else { ["below", "above"] }
    }

    fn path(&self, path: &Path) -> String {
        path.written(&|property| self.names.property(property))
    }

    fn is_many_valued(&self, path: &Path) -> bool {
        let store = self.graph.store();
        path.properties()
            .into_iter()
            .filter_map(|property| store.property(store.id(property)?))
            .any(|index| {
                let subjects = index.by_subject().keys();
                let sample = &subjects[..subjects.len().min(1000)];
                10 * sample.windows(2).filter(|pair| pair[0] == pair[1]).count() > sample.len()
            })
    }

    fn is_time(&self, path: &Path) -> bool {
        let store = self.graph.store();
        let index =
            path.properties().last().and_then(|property| store.property(store.id(property)?));
        index.is_some_and(|index| {
            let values = index.by_object().keys();
            matches!(
                Family::of(&store.value(values[values.len() / 2])),
                Family::Date | Family::TimeOfDay
            )
        })
    }
}

fn is_column(path: &Path) -> bool {
    path.as_property().is_some_and(|property| table::column_of(property.text()).is_some())
}

fn is_premise(predicate: &Predicate) -> bool {
    matches!(
        (predicate.operator, &predicate.right),
        (Operator::Equal, Some(Operand::Constant(_)))
            | (Operator::Present | Operator::In | Operator::Matches, _)
    )
}
