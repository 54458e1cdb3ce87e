//! Rules as factors between the variables of their cells.

use super::RuleSet;
use crate::constraints::Suspicions;
use crate::constraints::grounding::{ColumnVariables, Grounding};
use crate::data::Cell;
use crate::inference::Factor;
use crate::variable::{Outcome as Choice, Variables};
use rayon::prelude::*;
use smallvec::SmallVec;

impl RuleSet<'_> {
    /// Factors for every variable in a rule's columns, since a repair must not break a rule either.
    pub fn factors(&self, variables: &Variables, suspicions: &Suspicions) -> Vec<Factor> {
        let by_column =
            (0..self.properties.len()).into_par_iter().map(|it| self.variables_in(it, variables));
        let grounding = Grounding { relation: self.relation(), by_column: by_column.collect() };
        let checked: Vec<_> = self.checked().zip(&suspicions.constraints).collect();
        let factors = checked.par_iter().flat_map_iter(|&((_, rule, _), constraint)| {
            let columns = self.columns(rule);
            let rows = columns.iter().flat_map(|&(column, _)| &grounding.by_column[column]);
            let mut rows: Vec<_> = rows.map(|&(row, ..)| row).collect();
            let mut context = self.relation().rows_with(rule.context.iter().copied());
            rule.members.iter().for_each(|members| context.intersect(members));
            rows.retain(|&row| context.contains(row));
            rows.sort_unstable();
            rows.dedup();
            let sides = if rows.is_empty() { Vec::new() } else { self.sides(rule) };
            let mut factors = Vec::new();
            for &row in &rows {
                let cells = columns
                    .iter()
                    .map(|&(_, property)| Cell { property, entity: self.entity(row) });
                let weight = variables.weight(constraint, cells);
                if sides.is_empty() {
                    factors.extend(grounding.factor(rule, [row; 2], weight));
                }
                for side in &sides {
                    grounding.pair_factors(rule, side, row, &rows, weight, &mut factors);
                }
            }
            factors
        });
        factors.collect()
    }

    fn variables_in(&self, column: usize, variables: &Variables) -> ColumnVariables {
        let Some((property, is_direct)) = self.properties[column] else { return Vec::new() };
        let relation = self.relation();
        let of_variable = |(number, variable): (u32, &crate::variable::Variable)| {
            let row = relation.entities().binary_search(&variable.cell.entity).ok()? as u32;
            let content = |choice: &Choice| match choice {
                Choice::Keep => Some(relation.values(&relation.cell(row, column)).into()),
                // Where the rest of a path would lead from another value is not worked out.
                _ if !is_direct => Some(SmallVec::new()),
                Choice::Retype(..) => Some(SmallVec::new()),
                _ => choice.values(self.data.values(variable.cell)).map(|values| {
                    let mut codes: SmallVec<_> =
                        values.iter().filter_map(|&it| relation.scale().code(it)).collect();
                    codes.sort_unstable();
                    codes
                }),
            };
            Some((
                row,
                number,
                variable.states.iter().map(|state| content(&state.outcome)).collect(),
            ))
        };
        variables.of_property(property).filter_map(of_variable).collect()
    }
}
