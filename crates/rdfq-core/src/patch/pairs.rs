//! Which added quad takes the place of which removed one, so that a file can be edited a term at a time.

use super::{Patch, Quad};
use crate::{Term, Triple};
use std::collections::{BTreeMap, BTreeSet};

/// Among more values than this, they are paired in order and not by likeness.
const MOST_COMPARED: usize = 50;

type Pairs = Vec<(Quad, Option<Quad>)>;

impl Patch {
    /// Of the quads that `is_wanted`, each removed one with its successor, and the other added ones.
    pub(crate) fn pairs(&self, is_wanted: impl Fn(&Quad) -> bool) -> (Pairs, Vec<Quad>) {
        let added: BTreeSet<_> = self.added().filter(|it| is_wanted(it)).collect();
        let (mut spare, mut pairs, mut open) = (added.clone(), Vec::new(), Vec::new());
        for old in self.removed().filter(|it| is_wanted(it)) {
            let [subject, property, value] =
                old.triple.terms().map(|it| self.renames.get(it).unwrap_or(it).clone());
            let renamed = Quad::new(Triple::new(subject, property, value), old.graph.clone());
            if added.contains(&renamed) {
                spare.remove(&renamed);
                pairs.push((old.clone(), Some(renamed)));
            } else {
                open.push((old, renamed));
            }
        }
        for differing in [2, 1, 0] {
            let rest = |quad: &Quad| {
                let mut terms = quad.triple.terms().map(|it| Some(it.clone()));
                terms[differing].clone_from(&quad.graph);
                terms
            };
            let mut groups = BTreeMap::<_, Vec<&Quad>>::new();
            spare.iter().rev().for_each(|&it| groups.entry(rest(it)).or_default().push(it));
            open.retain(|(old, renamed)| {
                let Some(group) = groups.get_mut(&rest(renamed)) else { return true };
                let likeness = |at: &usize| {
                    likeness(
                        group[*at].triple.terms()[differing],
                        renamed.triple.terms()[differing],
                    )
                };
                let best =
                    (group.len().saturating_sub(MOST_COMPARED)..group.len()).max_by_key(likeness);
                let Some(new) = best.map(|at| group.remove(at)) else { return true };
                spare.remove(new);
                pairs.push(((*old).clone(), Some(new.clone())));
                false
            });
        }
        pairs.extend(open.into_iter().map(|(old, _)| (old.clone(), None)));
        (pairs, spare.into_iter().cloned().collect())
    }
}

fn likeness(one: &Term, other: &Term) -> (bool, usize) {
    let [one_text, other_text] = [one, other].map(|it| it.text().trim().bytes());
    let start = one_text.clone().zip(other_text.clone()).take_while(|(a, b)| a == b).count();
    let end = one_text.rev().zip(other_text.rev()).take_while(|(a, b)| a == b).count();
    (one.language() == other.language(), start + end)
}
