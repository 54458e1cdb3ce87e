//! Entities outside a domain or a range, or in disjoint classes, and classes that can have no member.

use super::breach::{Breach, Site};
use super::{DOUBTED, FEWEST_TO_DOUBT, Outcome, chain};
use crate::ontology::words::{NAMED_INDIVIDUAL, OWL};
use crate::ontology::{Axiom, Axioms, Demand, Misfit, Name, Sort};
use crate::prose::thousands;
use rdfq_core::internal::rdf;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

pub(super) fn ends(axioms: &Axioms, axiom: &Axiom, wanted: &[Name]) -> Outcome {
    let mut outcome = Outcome::default();
    let is_domain = matches!(axiom.demand, Demand::Domain(_));
    let (mut misfits, mut chains) = (FxHashMap::default(), FxHashMap::default());
    let mut cells = FxHashSet::default();
    let (mut previous, mut unrelated) = (None, BTreeMap::<_, Vec<_>>::new());
    for seen in axioms.statements_under(axiom) {
        let entity = if is_domain { seen.subject } else { seen.value };
        let is_subject = entity == seen.fact[0];
        // An entity that is in the wrong place is so once, however many values it has there.
        let cell = is_subject.then_some((entity, seen.fact[1]));
        if std::mem::replace(&mut previous, cell) == cell && is_subject {
            continue;
        }
        let Some(number) = axioms.sort_number(entity) else { continue };
        outcome.uses += 1;
        let sort = &axioms.sorts[number];
        let misfit = *misfits.entry(number).or_insert_with(|| {
            let is_sound = || axioms.classes.clash(&sort.marks).is_none();
            let is_fair = |it: &Misfit| *it != Misfit::Unrelated || !axiom.is_common;
            axioms.misfit(sort, wanted).filter(|it| is_fair(it) && is_sound())
        });
        let Some(misfit) = misfit.filter(|_| cell.is_none_or(|it| cells.insert(it))) else {
            continue;
        };
        let key = (seen.fact[1], is_subject, number, axioms.sort_number(seen.subject));
        let reason = chains.entry(key).or_insert_with(|| {
            let mut clauses = chain(axioms, axiom, &seen);
            let end = if is_subject { "entity" } else { "value" };
            clauses.push(format!("the {end} is a {}", classes_of(axioms, sort)));
            if let Misfit::Disjoint(clash) = misfit {
                clauses.extend(axioms.clash_chain(&sort.classes, &wanted[..1], clash));
            }
            clauses.join("; ")
        });
        let name = axioms.data().name(seen.fact[1]);
        let (code, site, group) = match is_subject {
            true => {
                let group = format!("{name} is used on entities outside its domain");
                ("outside-domain", Site::Cell(entity, seen.fact[1].into()), group)
            }
            false => {
                let group = format!("{name} links to entities outside its range");
                ("outside-range", Site::Triple(seen.fact), group)
            }
        };
        let fault = Breach::new(code, site, group).because(reason.clone());
        match misfit {
            Misfit::Disjoint(_) => outcome.faults.push(fault),
            Misfit::Unrelated => {
                let fault = Breach { code: "unexpected-class", ..fault };
                unrelated.entry((number, seen.fact[1])).or_default().push(fault);
            }
        }
    }
    for ((number, property), mut faults) in unrelated {
        // So many of one class point to a gap in the hierarchy.
        let class =
            axioms.sorts[number].classes.iter().find(|&&it| !axioms.text(it).starts_with(OWL));
        if let Some(class) =
            class.and_then(|it| it.node()).filter(|_| faults.len() >= FEWEST_TO_DOUBT)
        {
            let uses = thousands(faults.len());
            faults.truncate(1);
            faults[0].site = Site::Cell(class, property.into());
            faults[0].reason += &format!(", in {uses} uses");
        }
        outcome.faults.append(&mut faults);
    }
    outcome
}

pub(super) fn disjoint(axioms: &Axioms) -> Vec<Breach> {
    let Some(types) = axioms.named(rdf::TYPE) else { return Vec::new() };
    let mut by_clash = BTreeMap::<_, Vec<_>>::new();
    for sort in &axioms.sorts {
        // The members of a class that can have none are told of with that class.
        let is_to_blame = |&it: &Name| clash_of(axioms, it).is_some();
        let clash =
            axioms.classes.clash(&sort.marks).filter(|_| !sort.classes.iter().any(is_to_blame));
        if let Some(mut clash) = clash {
            clash.sort_unstable();
            by_clash.entry(clash).or_default().push(sort);
        }
    }
    let mut faults = Vec::new();
    for (clash, sorts) in by_clash {
        let [a, b] = clash.map(|it| axioms.class_called(it));
        let both: usize = sorts.iter().map(|it| it.members.len()).sum();
        let fewer = clash.map(|it| axioms.members(it).count()).into_iter().min().unwrap_or(0);
        let is_doubted =
            both >= FEWEST_TO_DOUBT && 2 * both > fewer && !axioms.are_commonly_disjoint(clash);
        if let Some(class) = clash.iter().find_map(|it| it.node()).filter(|_| is_doubted) {
            let [both, fewer] = [both, fewer].map(thousands);
            let reason = format!(
                "{a} is disjoint with {b}, but {both} of the {fewer} members of one are in the other"
            );
            faults
                .push(Breach::new("doubtful-axiom", Site::Entity(class), DOUBTED).because(reason));
            continue;
        }
        for sort in sorts {
            let chain = axioms.clash_chain(&sort.classes, &sort.classes, clash).join("; ");
            let reason = format!("the entity is a {}; {chain}", classes_of(axioms, sort));
            let group = format!("An entity is both a {a} and a {b}, which are disjoint");
            let fault = |&it| Breach::new("disjoint-classes", Site::Cell(it, types), &group);
            faults.extend(sort.members.iter().map(|it| fault(it).because(&reason)));
        }
    }
    faults
}

/// Only the highest of the classes that can have no member, since the others follow.
pub(super) fn empty(axioms: &Axioms) -> Vec<Breach> {
    let classes = &axioms.classes;
    let mut named: Vec<_> = classes.marked().filter(|&it| it.node().is_some()).collect();
    named.sort_unstable();
    // Of equivalent classes, the one that the data places.
    let rank = |it: Name| (std::cmp::Reverse(classes.parents(it).len()), it);
    let fault = |class: Name| {
        let clash = clash_of(axioms, class).filter(|_| axioms.is_iri(class))?;
        let follows = |&parent: &Name| {
            axioms.is_iri(parent)
                && parent.node().is_some()
                && clash_of(axioms, parent).is_some()
                && (rank(parent) < rank(class) || classes.way_up([parent], class).is_none())
        };
        if classes.parents(class).iter().any(follows) {
            return None;
        }
        let reason = axioms.clash_chain(&[class], &[class], clash).join("; ");
        let group = "A class lies below two disjoint ones, and can have no member";
        Some(Breach::new("empty-class", Site::Entity(class.node()?), group).because(reason))
    };
    named.into_iter().filter_map(fault).collect()
}

/// The two disjoint classes above `class`. To be declared empty is no mistake until it has a member.
fn clash_of(axioms: &Axioms, class: Name) -> Option<[Name; 2]> {
    let classes = &axioms.classes;
    classes.clash(&classes.marks([class])).filter(|[a, b]| a != b)
}

fn classes_of(axioms: &Axioms, sort: &Sort) -> String {
    let telling = sort.classes.iter().filter(|&&it| axioms.text(it) != NAMED_INDIVIDUAL);
    Vec::from_iter(telling.map(|&it| axioms.class_called(it))).join(" and a ")
}
