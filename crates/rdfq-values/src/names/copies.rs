//! A value that was copied from a sibling, and still has the sibling's word.

use super::{Names, words_of};
use crate::Check;
use crate::column::{Case, Column};
use rdfq_check::{Evidence, Node, Role};

pub(super) fn doubts(names: &Names<'_>, column: &Column<'_>) -> Vec<Evidence> {
    if 10 * column.distinct < 9 * column.len() {
        return Vec::new();
    }
    let context = column.context;
    let lower = |text: &str| Vec::from_iter(words_of(text).map(str::to_lowercase));
    // Two labels of one thing often differ by a word, and what is in brackets only tells namesakes apart.
    let is_telling = |entity: Node, name: &str| {
        !name.contains('(') && (column.role == Role::Prose || context.text(entity).ends_with(name))
    };
    let name = |entity: Node| names.of(entity).filter(|it| is_telling(entity, it)).map(lower);
    // Whether the values of this column spell out their entities' names at all.
    let sample = column.by_subject.pairs().step_by(column.len() / 100 + 1);
    let spells = |(entity, value)| {
        name(entity).map(|it| it.iter().all(|it| lower(context.text(value)).contains(it)))
    };
    let spelt: Vec<_> = sample.filter_map(spells).collect();
    if 4 * spelt.iter().filter(|it| **it).count() <= spelt.len() {
        return Vec::new();
    }
    let copy = |value: Node, copier: Node, owner: Node| {
        let (own, other, words) = (name(copier)?, name(owner)?, lower(context.text(value)));
        let mut differences = own.iter().zip(&other).filter(|(a, b)| a != b);
        let ((lacking, foreign), None) = (differences.next()?, differences.next()) else {
            return None;
        };
        // Two spellings of one name rightly have one value.
        let is_same_word = lacking.len() > 1 && lacking.chars().next() == foreign.chars().next()
            || lacking.starts_with(char::is_numeric) != foreign.starts_with(char::is_numeric);
        let has = |word: &String| words.contains(word);
        let is_copy =
            own.len() > 1 && own.len() == other.len() && other.iter().all(has) && !has(lacking);
        let case = Case {
            check: Check::CopiedValue,
            claim: format!("{} is copied from a sibling", column.name),
            reason: format!(
                "{} has it too, and it says “{foreign}” where the name says “{lacking}”",
                context.label(owner)
            ),
            chance: 0.7,
            new: None,
        };
        (is_copy && !is_same_word && column.by_subject.get(copier).len() == 1)
            .then(|| column.doubts([(copier, value)], &case))
    };
    let shared = column.values().filter(|it| (2..=3).contains(&it.1.len()));
    let copies = shared.flat_map(|(value, holders)| {
        holders
            .iter()
            .filter_map(move |&copier| holders.iter().find_map(|&owner| copy(value, copier, owner)))
    });
    copies.flatten().collect()
}
