//! The exceptions for which no other entity has a vote: those to rules with formulas, lists or
//! patterns, and to rules that most entities break.

use crate::aside::Aside;
use crate::assessment::Assessment;
use crate::constraints::RuleSet;
use crate::data::{Cell, Data};
use rayon::prelude::*;
use rdfq_check::Origin;
use rdfq_check::internal::{STATED_ODDS, discovered_odds};
use rdfq_core::internal::{Names, thousands};
use rdfq_dc::Rule;
use rdfq_dc::internal::{Blame, Judge};

/// The odds that the exception to a law of arithmetic is an error, where one in 200 breaks it.
const USUAL_ODDS: f64 = 8.0;
/// The chance that the blamed cell is the wrong one, where the judge knows a value for it.
const RIGHTLY_BLAMED: f64 = 0.9;

pub fn exceptions(data: &Data, names: &Names, rules: &RuleSet) -> Vec<Aside> {
    let mut asides = Vec::new();
    for (rule, tested, exceptions) in rules.computed().filter(|it| !it.2.is_empty()) {
        let Some(judge) = Judge::of(rule, names) else { continue };
        let (assessment, record) = assessed(rule, "arithmetic", [tested, exceptions.len()]);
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
    for (rule, tested, cells) in rules.swamped() {
        let (assessment, record) = assessed(rule, "swamped", [tested, cells.len()]);
        let reason =
            format!("it conflicts with others; {record}, which is too few to tell a fix by");
        asides.extend(cells.into_iter().map(|cell| Aside {
            cell,
            old: data.values(cell).first().copied(),
            new: None,
            kind: "rule",
            claim: rule.text().to_owned(),
            reason: reason.clone(),
            assessment: assessment.clone(),
        }));
    }
    asides
}

/// How likely an exception is to be an error, and the rule's record in words.
fn assessed(rule: &Rule, family: &'static str, record: [usize; 2]) -> (Assessment, String) {
    let (family, odds) = match rule.origin() {
        Origin::Stated => (Assessment::STATED, STATED_ODDS),
        _ => (family, discovered_odds(USUAL_ODDS, record)),
    };
    let [kept, tested] = [record[0].saturating_sub(record[1]), record[0]].map(thousands);
    (Assessment::new(family, odds / (1.0 + odds)), format!("the rule holds for {kept} of {tested}"))
}
