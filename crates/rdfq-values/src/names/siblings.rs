//! Links and categories on which all the other variants of a name agree.

use super::{Names, words_of};
use crate::Check;
use crate::column::{Case, Column, commonest};
use rdfq_check::prose::list;
use rdfq_check::{Evidence, Node};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// So many pairs of names must show that a word makes no difference.
const FEWEST_PAIRS: usize = 8;
const FEWEST_SIBLINGS: usize = 2;

/// For each word, the pairs of entities whose names differ only by having it.
pub(super) struct Variants<'a>(FxHashMap<&'a str, Vec<[Node; 2]>>);

impl<'a> Variants<'a> {
    pub fn new(names: &Names<'a>) -> Self {
        let mut named = FxHashMap::<Vec<&str>, Node>::default();
        for (&entity, name) in &names.0 {
            named
                .entry(words_of(name).collect())
                .and_modify(|it| *it = entity.min(*it))
                .or_insert(entity);
        }
        let (mut pairs, mut rest) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (words, &entity) in &named {
            for (at, &word) in words.iter().enumerate() {
                rest.clone_from(words);
                rest.remove(at);
                named
                    .get(&rest)
                    .into_iter()
                    .for_each(|&it| pairs.entry(word).or_default().push([entity, it]));
            }
        }
        pairs.retain(|_, it| it.len() >= FEWEST_PAIRS);
        Self(pairs)
    }

    /// The words that leave the values of `column` as they are, as `Kilo` leaves what a unit measures.
    fn neutral(&self, column: &Column<'_>) -> FxHashSet<&'a str> {
        let is_neutral = |pairs: &[[Node; 2]]| {
            let values = pairs.iter().map(|pair| pair.map(|it| column.by_subject.get(it)));
            let values: Vec<_> =
                values.filter(|it| !it[0].is_empty() && !it[1].is_empty()).collect();
            let agreed: Vec<_> =
                values.iter().filter(|it| it[0].iter().any(|own| it[1].contains(own))).collect();
            let sorts = FxHashSet::from_iter(agreed.iter().map(|it| it[0])).len();
            // Where most have one value, any two agree.
            sorts >= FEWEST_PAIRS && 100 * agreed.len() >= 85 * values.len()
        };
        self.0.iter().filter(|it| is_neutral(it.1)).map(|it| *it.0).collect()
    }
}

pub(super) fn doubts(
    names: &Names<'_>,
    variants: &Variants<'_>,
    column: &Column<'_>,
) -> Vec<Evidence> {
    let (neutral, context) = (variants.neutral(column), column.context);
    let mut families = BTreeMap::<Vec<&str>, Vec<(Node, &[Node])>>::new();
    for (entity, values) in column.by_subject.groups().filter(|_| !neutral.is_empty()) {
        let core =
            names.of(entity).into_iter().flat_map(words_of).filter(|it| !neutral.contains(it));
        families.entry(core.collect()).or_default().push((entity, values));
    }
    families.remove(&Vec::new());
    let mut doubts = Vec::new();
    for family in families.values() {
        let votes = family.iter().flat_map(|it| it.1).map(|&value| (value, 1));
        let Some((usual, votes)) = commonest(votes) else { continue };
        let has_namesakes =
            || FxHashSet::from_iter(family.iter().map(|it| names.of(it.0))).len() < family.len();
        if votes < FEWEST_SIBLINGS || has_namesakes() || 3 * votes < 2 * family.len() {
            continue;
        }
        let (with, without): (Vec<&(Node, &[Node])>, Vec<_>) =
            family.iter().partition(|it| it.1.contains(&usual));
        // Values that some entity has together, or of which one links to the other, do not exclude each other.
        let links = |from: Node, to: Node| {
            context.properties_of(from).iter().any(|&it| context.values(from, it).contains(&to))
        };
        let goes_with = |&own: &Node| {
            links(own, usual)
                || links(usual, own)
                || column.cells_with(own).any(|it| column.by_subject.get(it.0).contains(&usual))
        };
        for &(entity, values) in without.into_iter().filter(|it| !it.1.iter().any(goes_with)) {
            let siblings = list(with.iter().take(3).map(|it| context.label(it.0)), "and");
            let case = Case {
                check: Check::AgainstName,
                claim: format!(
                    "{} differs from that of the other variants of the name",
                    column.name
                ),
                reason: format!("{siblings} have {}", context.label(usual)),
                chance: 0.65,
                new: (values.len() == 1 && votes > FEWEST_SIBLINGS).then(|| context.term(usual)),
            };
            doubts.extend(column.doubts([(entity, values[0])], &case));
        }
    }
    doubts
}
