//! What is wrong when a rule is broken, in words and with the values that break it.

use crate::data::Data;
use rdfq_core::internal::{Names, TermId, list, thousands};
use rdfq_dc::internal::{Binding, BoundRule, Source, Test};
use rdfq_dc::{Entity, Operator};
use rdfq_views::internal::relation::Code;

const MOST_VALUES_SHOWN: usize = 3;

pub struct Conflict<'a> {
    pub data: &'a Data,
    pub names: &'a Names,
    pub binding: &'a Binding,
    /// The entity that is reported, and the one with which it conflicts.
    pub entities: [TermId; 2],
}

impl Conflict<'_> {
    pub fn describe(&self, rule: &BoundRule) -> Option<String> {
        let relation = &self.binding.relation;
        let [own, other] = self.entities.map(|it| relation.entities().binary_search(&it).ok());
        let [own, other] = [own? as u32, other? as u32];
        if own == other {
            return Some(list(rule.tests.iter().map(|test| self.within(test, own)), "and"));
        }
        let is_shared = |test: &&Test| {
            test.operator == Operator::Equal && test.right == Source::Column(Entity::B, test.column)
        };
        let (keys, rest): (Vec<&Test>, Vec<&Test>) = rule.tests.iter().partition(is_shared);
        let key = |test: &&Test| {
            let (mut values, theirs) =
                (self.values(own, test.column), self.values(other, test.column));
            values.retain(|value| theirs.contains(value));
            self.cell(test.column, &values)
        };
        let mut columns: Vec<_> = rest.iter().flat_map(|it| it.cells()).map(|it| it.1).collect();
        columns.sort_unstable();
        columns.dedup();
        let cells =
            |row| list(columns.iter().map(|&it| self.cell(it, &self.values(row, it))), "and");
        let (name, shared) = (self.label(self.entities[1]), list(keys.iter().map(key), "and"));
        Some(match (keys.is_empty(), columns.is_empty()) {
            (_, true) => format!("{name} also has {shared}"),
            (true, _) => format!("it has {}, but {name} has {}", cells(own), cells(other)),
            _ => format!(
                "it has {}, but {name}, also with {shared}, has {}",
                cells(own),
                cells(other)
            ),
        })
    }

    /// One test on one entity. Of many values, those that make it true are shown.
    fn within(&self, test: &Test, row: u32) -> String {
        let lefts = self.values(row, test.column);
        let Source::Column(_, column) = test.right else {
            return format!("it has {}", self.cell(test.column, &lefts));
        };
        let (rights, scale) = (self.values(row, column), self.binding.relation.scale());
        let holds = |left, right| test.operator.holds_on(scale.compare(left, right));
        let lefts: Vec<_> =
            lefts.into_iter().filter(|&x| rights.iter().any(|&y| holds(x, y))).collect();
        let rights: Vec<_> =
            rights.into_iter().filter(|&y| lefts.iter().any(|&x| holds(x, y))).collect();
        let is_time = lefts.first().is_some_and(|&code| {
            matches!(self.data.store().value(scale.term(code)), rdfq_core::internal::Value::Time(_))
        });
        let verb = match (test.operator, is_time) {
            (Operator::Less, true) => "is before",
            (Operator::Greater, true) => "is after",
            (Operator::LessOrEqual, true) => "is not after",
            (Operator::GreaterOrEqual, true) => "is not before",
            (Operator::Less, _) => "is below",
            (Operator::Greater, _) => "is above",
            (Operator::LessOrEqual, _) => "is at most",
            (Operator::GreaterOrEqual, _) => "is at least",
            (Operator::Equal, _) => "is the same as",
            _ => "differs from",
        };
        format!("{} {verb} {}", self.cell(test.column, &lefts), self.cell(column, &rights))
    }

    fn values(&self, row: u32, column: usize) -> Vec<Code> {
        let relation = &self.binding.relation;
        relation.values(&relation.cell(row, column)).to_vec()
    }

    fn cell(&self, column: usize, values: &[Code]) -> String {
        let name = self.binding.paths[column].written(&|it| self.names.property(it));
        let label = |&code| self.label(self.binding.relation.scale().term(code));
        let mut shown: Vec<_> = values.iter().take(MOST_VALUES_SHOWN).map(label).collect();
        if values.len() > shown.len() {
            shown.push(format!("{} more", thousands(values.len() - shown.len())));
        }
        if values.is_empty() {
            format!("no {name}")
        } else {
            format!("{name} {}", shown.join(", "))
        }
    }

    fn label(&self, node: TermId) -> String {
        self.names.label(&self.data.term(node))
    }
}
