//! Whether every entity can have an instance.
//!
//! It finds an entity under two disjoint ones, a minimum above a maximum, and cardinalities whose
//! ratios no finite lake can meet. An entity that must be related to an impossible one is impossible
//! too, but naming the first is enough.

use crate::concepts::{Claim, ConceptId, Model};
use rdfq_core::internal::list;

pub(crate) fn check(model: &Model) -> Result<(), String> {
    let entities = (0..model.concepts.len()).filter(|&id| model.concepts[id].roles.is_empty());
    let mut conflicts: Vec<_> =
        entities.filter_map(|id| Some((id, conflict_of(model, id)?))).collect();
    conflicts.sort_by_key(|(_, axioms)| axioms.len());
    let mut causes = Vec::<(ConceptId, Vec<usize>)>::new();
    for (entity, mut axioms) in conflicts.into_iter().chain(growing_cycle(model)) {
        axioms.sort_unstable();
        axioms.dedup();
        if !causes.iter().any(|(_, known)| known.iter().all(|axiom| axioms.contains(axiom))) {
            causes.push((entity, axioms));
        }
    }
    let sentence = |(entity, axioms): &(ConceptId, Vec<usize>)| {
        let texts = list(axioms.iter().map(|&axiom| &model.axioms[axiom].text), "and");
        format!("{} can have no instance, given {texts}", model.concepts[*entity].name)
    };
    if causes.is_empty() {
        Ok(())
    } else {
        Err(causes.iter().map(sentence).collect::<Vec<_>>().join("; "))
    }
}

/// The axioms that leave an entity no instance.
fn conflict_of(model: &Model, entity: ConceptId) -> Option<Vec<usize>> {
    let lineage = model.lineage(entity);
    let path_to = |above| lineage.iter().find(|(id, _)| *id == above).map(|(_, path)| &path[..]);
    let disjoint =
        model.axioms.iter().enumerate().find_map(|(position, axiom)| match axiom.claim {
            Claim::Disjoint(one, other) => {
                Some([path_to(one)?, path_to(other)?, &[position]].concat())
            }
            _ => None,
        });
    let pairs = model.cards().flat_map(|least| model.cards().map(move |most| (least, most)));
    let mut pairs = pairs.filter(|((_, least), (_, most))| least.relationship == most.relationship);
    disjoint.or_else(|| {
        pairs.find_map(|((first, least), (second, most))| {
            let taker = model.concepts[most.relationship].roles[most.role].1;
            let to_most = match most.max? {
                0 if least.min > 0 && most.entity == taker => &[],
                max if least.role == most.role && least.min > max => path_to(most.entity)?,
                _ => return None,
            };
            Some([path_to(least.entity)?, to_most, &[first, second]].concat())
        })
    })
}

/// Each axiom bounds the size of one concept by a multiple of another's. Round a cycle whose
/// multiples come to less than one, only empty concepts fit. This is Bellman and Ford's search.
fn growing_cycle(model: &Model) -> Option<(ConceptId, Vec<usize>)> {
    // `(smaller, larger, the logarithm of the multiple, axiom)`
    let mut bounds = Vec::new();
    for (position, axiom) in model.axioms.iter().enumerate() {
        match &axiom.claim {
            Claim::Subset(child, parent) => bounds.push((*child, *parent, 0.0, position)),
            Claim::Card(card) => {
                if card.min > 0 {
                    bounds.push((
                        card.entity,
                        card.relationship,
                        -(card.min as f64).ln(),
                        position,
                    ));
                }
                let is_on_all = model.concepts[card.relationship].roles[card.role].1 == card.entity;
                if let Some(max) = card.max.filter(|&max| max > 0 && is_on_all) {
                    bounds.push((card.relationship, card.entity, (max as f64).ln(), position));
                }
            }
            _ => {}
        }
    }
    let size = model.concepts.len();
    let (mut distance, mut reached_by, mut last) = (vec![0.0; size], vec![(0, 0); size], None);
    for _ in 0..=size {
        last = None;
        for &(from, to, weight, axiom) in &bounds {
            if distance[from] + weight < distance[to] - 1e-9 {
                (distance[to], reached_by[to], last) =
                    (distance[from] + weight, (from, axiom), Some(to));
            }
        }
        last?;
    }
    let walk = |start| std::iter::successors(Some(start), |&at: &usize| Some(reached_by[at].0));
    let start = walk(last?).nth(size)?;
    let cycle: Vec<_> =
        walk(reached_by[start].0).take_while(|&at| at != start).chain([start]).collect();
    let entity = cycle.iter().copied().filter(|&at| model.concepts[at].roles.is_empty()).min()?;
    Some((entity, cycle.iter().map(|&at| reached_by[at].1).collect()))
}
