//! Checking the repaired graph, and withdrawing the repairs that made it worse.
//!
//! Factors see a sample of each group and know nothing of the shapes that a cell obeys, so this is
//! what guarantees that no rule and no shape ends with more violations among the cells that had
//! values. Each round withdraws a repair, so it ends.

use crate::Repair;
use crate::constraints::{RuleSet, ShapeSet, Standing};
use crate::data::Data;
use crate::repairs::planner;
use rdfq_core::internal::is_placeholder;
use rdfq_core::{Control, Error};

pub struct Recheck<'a> {
    pub data: &'a Data,
    pub rules: Option<&'a RuleSet<'a>>,
    pub shapes: &'a [ShapeSet<'a>],
    pub control: &'a Control,
}

/// A rule or a shape, with its violations before and after the repairs.
#[derive(serde::Serialize)]
pub struct Remaining {
    pub text: String,
    pub before: u64,
    pub after: u64,
}

impl Recheck<'_> {
    /// Gives what is violated in the end. If the check is cut short there is no such list, and no
    /// repair is left.
    pub fn withdraw_harmful(
        &self,
        repairs: &mut Vec<Repair>,
    ) -> Result<Option<Vec<Remaining>>, Error> {
        let had_value =
            |repair: &Repair| repair.old.as_ref().is_some_and(|old| !is_placeholder(old.as_ref()));
        let (mut changes, fills): (Vec<_>, Vec<_>) =
            std::mem::take(repairs).into_iter().partition(had_value);
        let mut standings = loop {
            let Some(standings) = self.standings(&changes)? else { return Ok(None) };
            let mut worse = standings.iter().filter(|it| !it.violators.is_empty()).peekable();
            if worse.peek().is_none() {
                break standings;
            }
            let proposed = changes.len();
            let is_involved = |standing: &Standing, repair: &Repair| {
                standing.properties.is_empty() || standing.properties.contains(&repair.property)
            };
            // First suspect the repairs of the violators themselves, then any on those properties.
            for standing in worse.clone() {
                changes.retain(|it| {
                    !is_involved(standing, it)
                        || standing.violators.binary_search(&it.entity).is_err()
                });
            }
            if changes.len() == proposed {
                changes.retain(|it| !worse.clone().any(|standing| is_involved(standing, it)));
            }
            if changes.len() == proposed {
                changes.clear();
            }
        };
        if !fills.is_empty() {
            changes.extend(fills);
            let Some(with_fills) = self.standings(&changes)? else { return Ok(None) };
            standings = with_fills;
        }
        *repairs = changes;
        let violated = standings.into_iter().filter(|it| it.before + it.after > 0);
        Ok(Some(
            violated
                .map(|Standing { text, before, after, .. }| Remaining { text, before, after })
                .collect(),
        ))
    }

    fn standings(&self, repairs: &[Repair]) -> Result<Option<Vec<Standing>>, Error> {
        let patch = planner(repairs, &self.data.graph).bare_patch();
        let of_rules = self.rules.map(|it| it.standings(&patch, self.control));
        let all = of_rules.into_iter().chain(self.shapes.iter().map(|it| it.standings(&patch)));
        Ok(all.collect::<Result<Option<Vec<_>>, _>>()?.map(|it| it.into_iter().flatten().collect()))
    }
}
