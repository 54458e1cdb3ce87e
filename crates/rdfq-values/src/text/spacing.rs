//! White space that serves nothing.

use super::{Flaw, excerpt};
use crate::Check;

const CHANCE: f64 = 0.7;

fn flaw(claim: &'static str, reason: String, mended: String) -> Option<Flaw> {
    Some(Flaw { check: Check::StraySpace, claim, reason, chance: CHANCE, mended: Some(mended) })
}

/// Round text of several lines. That round a single line is the lint's.
pub(super) fn outer(text: &str) -> Option<Flaw> {
    let trimmed = text.trim();
    // A block that starts on a line of its own is laid out on purpose.
    if trimmed.len() == text.len()
        || !trimmed.contains('\n')
        || text.trim_start_matches([' ', '\r']).starts_with('\n')
    {
        return None;
    }
    let end = if text.starts_with(char::is_whitespace) { "starts" } else { "ends" };
    flaw(
        "Text of several lines has white space round it",
        format!("it {end} with white space"),
        trimmed.to_owned(),
    )
}

/// Between words of one line. Two spaces after each sentence are a typist's habit.
pub(super) fn doubled(text: &str) -> Option<Flaw> {
    if !text.contains("  ") {
        return None;
    }
    let mut runs = Vec::new();
    for (at, _) in text.match_indices("  ") {
        let rest = text[at..].trim_start_matches(' ');
        let is_inside = |c: Option<char>| c.is_some_and(|it| !it.is_whitespace());
        if is_inside(text[..at].chars().next_back()) && is_inside(rest.chars().next()) {
            runs.push(at..text.len() - rest.len());
        }
    }
    let ends_sentence = |run: &std::ops::Range<usize>| text[..run.start].ends_with(['.', '?', '!']);
    let may_be_habit = runs.iter().all(ends_sentence);
    let is_habit = may_be_habit && runs.len() > 1 && runs.len() == text.matches(". ").count();
    let is_aligned = text.contains('\n') && runs.iter().filter(|it| it.len() > 2).count() > 1;
    let first = runs.first().filter(|_| !is_habit && !is_aligned)?.start;
    let mut mended = text.to_owned();
    runs.into_iter().rev().for_each(|run| mended.replace_range(run, " "));
    let flaw = flaw(
        "Text has a doubled space",
        format!("it has one in {}", excerpt(text, first)),
        mended,
    )?;
    Some(Flaw { chance: if may_be_habit { 0.55 } else { CHANCE }, ..flaw })
}

/// Between two words. After a number or an initial, or before a sign, it is good typesetting.
pub(super) fn unbreakable(text: &str) -> Option<Flaw> {
    const SPACE: char = '\u{a0}';
    let is_stray = |&at: &usize| {
        let (before, after) = (&text[..at], &text[at + SPACE.len_utf8()..]);
        let is_word = |letters: &mut dyn Iterator<Item = char>| {
            letters.take(3).filter(|it| it.is_alphabetic()).count() == 3
        };
        let is_numeral =
            after.chars().take_while(|it| it.is_alphabetic()).all(|it| "IVX".contains(it));
        is_word(&mut before.chars().rev()) && is_word(&mut after.chars()) && !is_numeral
    };
    let strays: Vec<_> = text.match_indices(SPACE).map(|it| it.0).filter(is_stray).collect();
    let reason = format!("it has one in {}", excerpt(text, *strays.first()?));
    let plain = |(at, c)| if strays.contains(&at) { ' ' } else { c };
    flaw(
        "Text has a no-break space between words",
        reason,
        text.char_indices().map(plain).collect(),
    )
}
