//! Whether two sets of quads are the same but for the labels of their blank nodes.

use crate::patch::Quad;
use crate::{Term, TermKind};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

/// Nodes that look alike this far out are taken to be alike.
const FURTHEST: usize = 30;

/// A quad that one side has and the other lacks, and whether that is the `intended` side.
pub(super) fn difference<'a>(intended: &'a [Quad], found: &'a [Quad]) -> Option<(&'a Quad, bool)> {
    let mut balance = FxHashMap::<u64, (isize, &Quad)>::default();
    for (quads, step) in [(intended, 1), (found, -1)] {
        let distinct = Vec::from_iter(FxHashSet::from_iter(quads));
        for (hash, quad) in hashes(&distinct).into_iter().zip(distinct) {
            balance.entry(hash).or_insert((0, quad)).0 += step;
        }
    }
    let odd = balance.into_values().filter(|it| it.0 != 0);
    let has_blank =
        |quad: &Quad| quad.triple().terms().iter().any(|it| it.kind() == TermKind::Blank);
    odd.min_by_key(|&(count, quad)| (has_blank(quad), count < 0, quad))
        .map(|(count, quad)| (quad, count > 0))
}

/// Each blank node counts by its surroundings, which are widened until they tell no more apart.
fn hashes(quads: &[&Quad]) -> Vec<u64> {
    let mut numbers = FxHashMap::<&Term, usize>::default();
    let (mut fixed, mut mentions) = (Vec::new(), Vec::new());
    for (at, quad) in quads.iter().enumerate() {
        let mut words = [0; 4];
        for (position, term) in quad.triple().terms().into_iter().chain(quad.graph()).enumerate() {
            let next = numbers.len();
            match term.kind() {
                TermKind::Blank => {
                    mentions.push((at, position, *numbers.entry(term).or_insert(next)))
                }
                _ => words[position] = unlabelled(term),
            }
        }
        fixed.push(words);
    }
    let mut distinct = 0;
    for _ in 0..FURTHEST {
        let mut colours = vec![0_u64; numbers.len()];
        for &(at, position, node) in &mentions {
            colours[node] =
                colours[node].wrapping_add(mixed([mixed(fixed[at]), position as u64, 0, 0]));
        }
        mentions.iter().for_each(|&(at, position, node)| fixed[at][position] = colours[node]);
        if std::mem::replace(&mut distinct, FxHashSet::from_iter(colours).len()) == distinct {
            break;
        }
    }
    fixed.into_iter().map(mixed).collect()
}

fn mixed(words: [u64; 4]) -> u64 {
    xxh3_64(words.map(u64::to_le_bytes).as_flattened())
}

fn unlabelled(term: &Term) -> u64 {
    let key = term.as_ref().key();
    if term.kind() != TermKind::Triple {
        return xxh3_64(key.as_bytes());
    }
    let words = key[1..].split(' ').map(|word| if word.starts_with("_:") { "_" } else { word });
    xxh3_64(Vec::from_iter(words).join(" ").as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differs(one: &str, other: &str) -> bool {
        let [one, other] = [one, other].map(|text| {
            let graph = crate::Graph::from_turtle(text).unwrap();
            Vec::from_iter(graph.triples().map(|it| Quad::new(it, None)))
        });
        difference(&one, &other).is_some()
    }

    #[test]
    fn labels_do_not_count_and_links_between_blank_nodes_do() {
        let nested = "<u:a> <u:p> [ <u:q> [ <u:v> 1 ] ] . <u:b> <u:p> [ <u:q> [ <u:v> 2 ] ] .";
        assert!(!differs(
            nested,
            "<u:b> <u:p> _:x . _:x <u:q> [ <u:v> 2 ] . <u:a> <u:p> [ <u:q> [ <u:v> 1 ] ] ."
        ));
        assert!(differs(
            nested,
            "<u:a> <u:p> [ <u:q> [ <u:v> 2 ] ] . <u:b> <u:p> [ <u:q> [ <u:v> 1 ] ] ."
        ));
        assert!(differs("<u:a> <u:p> [], [] .", "<u:a> <u:p> [] ."));
    }
}
