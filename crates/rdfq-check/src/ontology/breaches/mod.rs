//! Facts that break what the data, the ontology or a common vocabulary states.

mod breach;
mod classes;
mod counts;
mod sameness;
mod values;

use super::{Axiom, Axioms, Demand, Statement};
use crate::prose::thousands;
use crate::{Evidence, Severity};
use breach::{Breach, Site};
use rayon::prelude::*;
use sameness::Sameness;

/// Fewer breaches than this say little about their axiom.
const FEWEST_TO_DOUBT: usize = 5;
const DOUBTED: &str = "An axiom is broken by most of its uses";

/// The faults against one axiom, among so many uses.
#[derive(Default)]
struct Outcome {
    uses: usize,
    faults: Vec<Breach>,
}

pub(super) fn evidence(axioms: &Axioms) -> Vec<Evidence> {
    let same = Sameness::new(axioms);
    let test = |axiom: &Axiom| {
        let outcome = match &axiom.demand {
            Demand::Link | Demand::Literal | Demand::Datatype(_) => values::kinds(axioms, axiom),
            Demand::Domain(wanted) | Demand::Range(wanted) => classes::ends(axioms, axiom, wanted),
            Demand::AtMost(most, of) => {
                let outcomes = counts::at_most(axioms, axiom, &same, *most, *of);
                return outcomes.map(|it| weighed(axioms, axiom, it)).concat();
            }
            Demand::AtLeast(least, of) => counts::at_least(axioms, axiom, *least, *of),
            Demand::Key(others) => counts::key(axioms, axiom, &same, others),
            Demand::Apart(other) => values::apart(axioms, axiom, *other),
        };
        // What is merely unexpected must not excuse what is certainly wrong.
        let (hints, others) =
            outcome.faults.into_iter().partition(|it| it.severity() == Severity::Hint);
        [hints, others]
            .map(|faults| weighed(axioms, axiom, Outcome { uses: outcome.uses, faults }))
            .concat()
    };
    let mut faults: Vec<_> = axioms.all.par_iter().flat_map_iter(test).collect();
    faults.extend(classes::disjoint(axioms));
    faults.extend(classes::empty(axioms));
    faults.extend(sameness::contradictions(axioms, &same));
    faults.into_iter().map(|it| it.into_evidence(axioms)).collect()
}

/// The faults, or one that doubts the axiom if most uses break it.
fn weighed(axioms: &Axioms, axiom: &Axiom, Outcome { uses, faults }: Outcome) -> Vec<Breach> {
    let breaches: usize = faults.iter().map(|it| 1 + it.others.len()).sum();
    let Some(first) = faults.first() else { return faults };
    if axiom.is_common || faults.len() < FEWEST_TO_DOUBT || 2 * breaches <= uses {
        return faults;
    }
    let owner = axiom.within.and_then(|it| axioms.owner(it)?.node());
    let used = axioms.stated_by(axiom.property).first().map(|it| it.0);
    let site = match owner {
        Some(class) => Site::Cell(class, axiom.property),
        None => axiom.property.node().or(used).map_or(first.site, Site::Entity),
    };
    let is_hint = first.severity() == Severity::Hint;
    let code = if is_hint { first.code } else { "doubtful-axiom" };
    let [breaches, uses] = [breaches.min(uses), uses].map(thousands);
    let (axiom, example) = (axioms.stated(axiom), axioms.data().label(first.site.entity()));
    let mut reason =
        format!("{axiom}, but {breaches} of {uses} uses say otherwise, as at {example}");
    reason.extend((first.reason != axiom).then(|| format!(": {}", first.reason)));
    if faults.iter().all(|it| it.code == "wrong-datatype" && it.meant.is_some()) {
        reason += "; the text of each is valid in that datatype";
    }
    vec![Breach::new(code, site, DOUBTED).because(reason)]
}

/// The clauses that lead from a fact to `axiom`, and the axiom itself.
fn chain(axioms: &Axioms, axiom: &Axiom, seen: &Statement) -> Vec<String> {
    let is_inverted = seen.fact[0] != seen.subject;
    let mut clauses = axioms.property_chain(seen.fact[1], axiom.property, is_inverted);
    if let Some((sort, class)) = axioms.sort(seen.subject).zip(axiom.within) {
        clauses.extend(axioms.class_chain(&sort.classes, class));
    }
    clauses.push(axioms.stated(axiom));
    clauses
}
