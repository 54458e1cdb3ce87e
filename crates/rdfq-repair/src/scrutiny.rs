//! Testing the exceptions to discovered constraints, and not only the constraints.
//!
//! Errors look like noise. Exceptions that have something else in common are another sort of thing.

use crate::constraints::{Breach, Family, Fault, Role, Suspicions};
use crate::data::{Cell, Data, Link, Step};
use crate::spelling::words;
use rayon::prelude::*;
use rdfq_check::Conventions;
use rdfq_check::internal::is_owl_structure;
use rdfq_core::TermKind;
use rdfq_core::internal::TermId;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many exceptions are read for what they share, and how many other entities for each such trait.
const SAMPLE: usize = 200;
/// The chance that any trait seems to explain exceptions which are scattered.
const BY_LUCK: f64 = 0.01;
const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";

/// A link, or with no end any link along that step.
type Trait = (Step, Option<TermId>);

pub fn examine(data: &Data, suspicions: &mut Suspicions) {
    let constraints = &suspicions.constraints;
    suspicions
        .breaches
        .retain(|it| constraints[it.constraint].is_stated || !is_in_an_axiom(data, it));
    suspicions.breaches.par_chunk_by_mut(|a, b| a.constraint == b.constraint).for_each(
        |breaches| {
            let constraint = &constraints[breaches[0].constraint];
            if !constraint.is_stated && constraint.family.has_true_exceptions() {
                mark_explained(data, breaches);
                for breach in &mut *breaches {
                    breach.is_explained |= lies_apart(data, breach);
                }
            }
            if !constraint.is_stated {
                mark_conventional(data, breaches);
                for breach in breaches.iter_mut().filter(|_| constraint.family == Family::Kind) {
                    breach.is_explained |= is_a_note(data, breach);
                }
            }
        },
    );
}

/// Marks the texts that a table's column of numbers has on purpose.
fn mark_conventional(data: &Data, breaches: &mut [Breach]) {
    let text = |breach: &Breach| match (&breach.fault, breach.cells.first()) {
        (Fault::Values(values), Some(cell)) if data.is_table_column(cell.property) => {
            let counts = &data.column(cell.property).counts;
            let usual = data.store().value(counts.get(counts.len() / 2)?.0);
            values.first().filter(|_| usual.magnitude().is_some()).map(|&it| data.text(it))
        }
        _ => None,
    };
    let texts = FxHashSet::from_iter(breaches.iter().filter_map(text));
    let conventions = Conventions::new(&Vec::from_iter(texts));
    for breach in breaches {
        breach.is_explained |= text(breach).is_some_and(|it| conventions.allow(it));
    }
}

/// SKOS lets a note be a text, or a node that says more of it.
fn is_a_note(data: &Data, breach: &Breach) -> bool {
    let name = |cell: &Cell| data.text(data.index(cell.property).id()).strip_prefix(SKOS);
    breach.cells.first().and_then(name).is_some_and(|it| it == "note" || it.ends_with("Note"))
}

fn is_in_an_axiom(data: &Data, breach: &Breach) -> bool {
    let is_structure =
        |node| data.store().properties_of(node).iter().any(|&it| is_owl_structure(data.text(it)));
    let is_anonymous = |node| data.store().kind(node) == TermKind::Blank && is_structure(node);
    is_anonymous(breach.entity)
        || breach.cells.iter().any(|&cell| {
            is_owl_structure(data.text(data.index(cell.property).id()))
                || data.values(cell).iter().take(SAMPLE).any(|&value| is_anonymous(value))
        })
}

fn traits<'a>(data: &'a Data, breach: &'a Breach) -> impl Iterator<Item = Trait> + 'a {
    let is_third = |step: Step| breach.cells.iter().all(|cell| cell.property != step.property());
    data.steps(breach.entity).filter(move |&(step, _)| is_third(step)).flat_map(|(step, ends)| {
        ends.iter().take(4).map(move |&end| (step, Some(end))).chain([(step, None)])
    })
}

/// Marks the exceptions that have a trait under which the constraint mostly fails.
fn mark_explained(data: &Data, breaches: &mut [Breach]) {
    let exceptions = || breaches.iter().filter(|it| it.role == Role::Exception);
    let failing: FxHashSet<_> = exceptions().map(|it| it.entity).collect();
    let Some(model) = exceptions().next().filter(|it| failing.len() > 1 && !it.cells.is_empty())
    else {
        return;
    };
    let mut counts = FxHashMap::<Trait, (usize, &Breach)>::default();
    for breach in exceptions().step_by(failing.len().div_ceil(SAMPLE)) {
        traits(data, breach).for_each(|it| counts.entry(it).or_insert((0, breach)).0 += 1);
    }
    let rate =
        failing.len() as f64 / (failing.len() + data.column(model.cells[0].property).total) as f64;
    let explains = |&(step, end): &Trait, like: &Breach| {
        let index = data.index(step.property());
        let holders = match end {
            Some(end) => data.holders(Link { step, end }),
            None if step.is_forward() => index.by_subject().keys(),
            None => index.by_object().keys(),
        };
        let sample = holders.iter().copied().step_by(holders.len().div_ceil(10 * SAMPLE));
        let mut last = None;
        let distinct = sample.filter(|&it| last.replace(it) != Some(it));
        // Among more than this, the exceptions cannot be most.
        let tested = distinct.filter(|&it| failing.contains(&it) || is_tested(data, like, it));
        let tested = Vec::from_iter(tested.take(2 * failing.len()));
        let broken = tested.iter().filter(|it| failing.contains(it)).count();
        // The first of them only brought the trait up. A bound on the chance of the rest.
        let luck = (std::f64::consts::E * rate * tested.len() as f64 / broken as f64)
            .powi(broken as i32 - 1);
        broken > 1 && 3 * broken >= 2 * tested.len() && luck * (counts.len() as f64) < BY_LUCK
    };
    let shared = counts.iter().filter(|(it, (count, like))| *count > 1 && explains(it, like));
    let explaining: FxHashSet<Trait> = shared.map(|(it, _)| *it).collect();
    for breach in breaches.iter_mut().filter(|_| !explaining.is_empty()) {
        let is_explained = traits(data, breach).any(|it| explaining.contains(&it));
        breach.is_explained = is_explained;
    }
}

/// Whether the constraint that `like` breaks speaks of this entity too, as far as can be told.
fn is_tested(data: &Data, like: &Breach, entity: TermId) -> bool {
    let has = |entity, cell: &Cell| !data.values(Cell { entity, ..*cell }).is_empty();
    let classes = data.classes(like.entity);
    like.cells.iter().all(|cell| has(entity, cell) || !has(like.entity, cell))
        && (classes.is_empty() || data.classes(entity).iter().any(|it| classes.contains(it)))
}

/// Whether a date or a number parts the entities that agree with this one from those that do not,
/// as a year parts a country's old name from its new one.
fn lies_apart(data: &Data, breach: &Breach) -> bool {
    let (own, others) = (1 + breach.fellows.len(), breach.witnesses.len());
    let by_luck = 2.0 * (1..=own).map(|it| it as f64 / (others + it) as f64).product::<f64>();
    let steps: Vec<_> =
        traits(data, breach).filter(|it| it.0.is_forward() && it.1.is_none()).collect();
    let parts = |&(step, _): &Trait| {
        let span = |entities: &[TermId]| {
            entities.iter().try_fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], &entity| {
                let value = *data.values(Cell { property: step.property(), entity }).first()?;
                data.store().value(value).magnitude().map(|it| [low.min(it), high.max(it)])
            })
        };
        let spans =
            span(&[&breach.fellows[..], &[breach.entity]].concat()).zip(span(&breach.witnesses));
        spans.is_some_and(|(own, theirs)| own[1] < theirs[0] || theirs[1] < own[0])
    };
    own > 1 && by_luck * (steps.len() as f64) < 5.0 * BY_LUCK && steps.iter().any(parts)
}

/// Whether one text is the other with words added, as "4 May 1903" is "1903".
pub fn refines(one: &str, other: &str) -> bool {
    let [mut few, mut many] = [one, other].map(|text| Vec::from_iter(words(text)));
    if few.len() > many.len() {
        std::mem::swap(&mut few, &mut many);
    }
    let mut rest = many.iter();
    !few.is_empty() && few.len() < many.len() && few.iter().all(|word| rest.any(|it| it == word))
}
