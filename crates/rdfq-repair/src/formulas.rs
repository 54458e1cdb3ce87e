//! The exceptions to rules with formulas, lists or patterns, for which no other entity has a vote.

use crate::aside::Aside;
use crate::assessment::Assessment;
use crate::constraints::RuleSet;
use crate::data::{Cell, Data};
use rayon::prelude::*;
use rdfq_check::Origin;
use rdfq_check::internal::{STATED_ODDS, discovered_odds};
use rdfq_core::internal::{Names, thousands};
use rdfq_dc::internal::{Blame, Judge};

/// The odds that the exception to a law of arithmetic is an error, where one in 200 breaks it.
const USUAL_ODDS: f64 = 8.0;
/// The chance that the blamed cell is the wrong one, where the judge knows a value for it.
const RIGHTLY_BLAMED: f64 = 0.9;

pub fn exceptions(data: &Data, names: &Names, rules: &RuleSet) -> Vec<Aside> {
    let mut asides = Vec::new();
    for (rule, tested, exceptions) in rules.computed().filter(|it| !it.2.is_empty()) {
        let Some(judge) = Judge::of(rule, names) else { continue };
        let assessment = |family, odds: f64| Assessment::new(family, odds / (1.0 + odds));
        let assessment = match rule.origin() {
            Origin::Stated => assessment(Assessment::STATED, STATED_ODDS),
            _ => assessment("arithmetic", discovered_odds(USUAL_ODDS, [tested, exceptions.len()])),
        };
        let record = format!(
            "the rule holds for {} of {}",
            thousands(tested.saturating_sub(exceptions.len())),
            thousands(tested)
        );
        asides.par_extend(exceptions.par_iter().filter_map(|&entity| {
            let Blame { property, old, new, reason } = judge.blame(entity)?;
            Some(Aside {
                cell: Cell { property: data.property(&property)?, entity },
                old,
                new: new.map(|it| (it, RIGHTLY_BLAMED)),
                kind: "rule",
                claim: rule.text().to_owned(),
                reason: format!("{reason}; {record}"),
                assessment: assessment.clone(),
            })
        }));
    }
    asides
}
