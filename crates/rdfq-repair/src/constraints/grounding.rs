//! From a rule, for given entities, to a factor over their variables.

use super::partners::Side;
use crate::inference::{Factor, Test};
use rdfq_dc::internal::{BoundRule, Source};
use rdfq_dc::{Entity, Operator};
use rdfq_views::internal::relation::{Cell, Code, Comparison, Relation};
use smallvec::SmallVec;

/// What a cell holds in one state of its variable. `None` is a value that is not known, and so
/// differs from every known one.
pub type Content = Option<SmallVec<[Code; 2]>>;

/// The variables that bear on one column, by row.
pub type ColumnVariables = Vec<(u32, u32, Vec<Content>)>;

pub struct Grounding<'a> {
    pub relation: &'a Relation,
    pub by_column: Vec<ColumnVariables>,
}

impl Grounding<'_> {
    fn variable(&self, row: u32, column: usize) -> Option<(u32, &[Content])> {
        let variables = &self.by_column[column];
        let at = variables.binary_search_by_key(&row, |&(row, ..)| row).ok()?;
        Some((variables[at].1, &variables[at].2))
    }

    /// An entity pays `weight` for conflicting with all its partners, and in proportion for fewer:
    /// a large group is one piece of evidence, not one per pair.
    pub fn pair_factors(
        &self,
        rule: &BoundRule,
        side: &Side,
        row: u32,
        open_rows: &[u32],
        weight: f32,
        factors: &mut Vec<Factor>,
    ) {
        let present = side.partners(row, None);
        for &partner in &present {
            // Such a partner adds the other half from its own side.
            let part = if open_rows.binary_search(&partner).is_ok() { 0.5 } else { 1.0 };
            factors.extend(self.factor(
                rule,
                side.pair(row, partner),
                part * weight / present.len() as f32,
            ));
        }
        for &[column, _] in &side.joins {
            let contents =
                self.variable(row, column).map_or(&[][..], |(_, contents)| &contents[1..]);
            for values in contents.iter().flatten() {
                let partners = side.partners(row, Some((column, values)));
                for &partner in partners.iter().filter(|it| present.binary_search(it).is_err()) {
                    factors.extend(self.factor(
                        rule,
                        side.pair(row, partner),
                        weight / partners.len() as f32,
                    ));
                }
            }
        }
    }

    /// `None` if no state of the variables breaks the rule for these rows.
    pub fn factor(&self, rule: &BoundRule, rows: [u32; 2], weight: f32) -> Option<Factor> {
        let mut tests = SmallVec::new();
        for test in rule.tests.iter().rev() {
            let operand = |entity: Entity, column| {
                let row = rows[entity as usize];
                (self.variable(row, column), self.relation.cell(row, column))
            };
            let left = operand(test.entity, test.column);
            let right = match test.right {
                Source::Column(entity, column) => operand(entity, column),
                Source::Constant(value) => (None, Cell::of(value)),
                Source::Nothing => (None, Cell::EMPTY),
            };
            let [fixed_left, fixed_right] =
                [&left.1, &right.1].map(|it| Some(self.relation.values(it)));
            let holds = |left, right| self.holds(test.operator, left, right);
            let test = match (left.0, right.0) {
                (None, None) if holds(fixed_left, fixed_right) => continue,
                (None, None) => return None,
                (Some((x, xs)), None) => {
                    Test::on_one(x, xs.len(), |i| holds(xs[i].as_deref(), fixed_right))
                }
                (None, Some((y, ys))) => {
                    Test::on_one(y, ys.len(), |j| holds(fixed_left, ys[j].as_deref()))
                }
                (Some((x, xs)), Some((y, ys))) => {
                    Test::new([x, y], [xs.len(), ys.len()], |i, j| {
                        holds(xs[i].as_deref(), ys[j].as_deref())
                    })
                }
            };
            tests.push(Some(test).filter(Test::can_hold)?);
        }
        (!tests.is_empty()).then_some(Factor { weight, tests })
    }

    #[inline]
    fn holds(&self, operator: Operator, left: Option<&[Code]>, right: Option<&[Code]>) -> bool {
        let comparison = match (left, right) {
            _ if operator == Operator::Absent => return left == Some(&[]),
            _ if operator == Operator::Present => return left != Some(&[]),
            (Some(&[left]), Some(&[right])) => self.relation.scale().compare(left, right),
            (Some(left), Some(right)) => self.relation.scale().compare_sets(left, right),
            (Some([]), _) | (_, Some([])) => Comparison::Unknown,
            _ => Comparison::Different,
        };
        operator.holds_on(comparison)
    }
}
