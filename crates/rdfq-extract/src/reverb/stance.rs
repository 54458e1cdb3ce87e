//! How much of a sentence its writer asserts.

use crate::english::{Kind, Mark, Part, Sentence, Word};
use std::ops::Range;

/// Phrases that are stated as facts: not asked, supposed, quoted or reported. Denials and hedges that
/// hold for one verb are found where that verb is read.
pub(super) struct Run {
    pub phrases: Range<usize>,
    pub report: Option<Report>,
}

/// What the run's last subject says. The writer asserts that it was said, and no more.
pub(super) struct Report {
    pub verb: usize,
    pub said: Range<usize>,
}

pub(super) fn asserted(sentence: &Sentence<'_>) -> Vec<Run> {
    let count = sentence.phrases.len();
    if !is_english(sentence) {
        return Vec::new();
    } else if let Some(verb) = (0..count).find(|&at| is_attribution(sentence, at)) {
        return Vec::from_iter(speaker(sentence, verb));
    } else if sentence.words.iter().rev().take(2).any(|it| it.text == "?") {
        return Vec::new();
    }
    let (mut runs, mut start) = (Vec::new(), 0);
    for end in (0..=count).filter(|&at| matches!(sentence.first(at).text, ";" | "")) {
        let stop = (start..end).find(|&at| ends_assertion(sentence, at));
        if (start..stop.unwrap_or(end)).any(|at| sentence.first(at).has(Mark::Condition)) {
            break;
        }
        let report = stop
            .filter(|&it| sentence.kind(it) == Kind::Verbs)
            .map(|verb| Report { verb, said: verb + 1..count });
        runs.push(Run { phrases: start..stop.unwrap_or(end), report });
        if stop.is_some() {
            break;
        }
        start = end + 1;
    }
    runs
}

/// English has words of grammar, unless it is as short as "Aspirin inhibits cyclooxygenase".
fn is_english(sentence: &Sentence<'_>) -> bool {
    let plain = sentence.words.iter().filter(|it| it.text.starts_with(char::is_lowercase));
    let is_unknown = |it: &&Word<'_>| {
        matches!(it.part, Part::Noun | Part::Verb | Part::Adjective) && !it.has(Mark::Common)
    };
    let unknown = plain.clone().filter(is_unknown).count();
    unknown < 4 || 2 * unknown <= plain.count()
}

/// Whether a word among these verbs denies or hedges them.
pub(crate) fn is_withheld(verbs: &[Word<'_>]) -> bool {
    let is_only = |at: usize| verbs.get(at + 1).is_some_and(|it| it.is("only"));
    let governs = |at: usize| verbs[at..].iter().any(|it| it.part == Part::To);
    verbs.iter().enumerate().any(|(at, word)| {
        word.has(Mark::Negative) && !is_only(at)
            || word.has(Mark::Hedge)
            || (word.has(Mark::Reporting)
                || word.is_any(&[
                    "appear", "appears", "appeared", "about", "failed", "refused", "unable",
                    "declined",
                ]))
                && governs(at)
    })
}

fn is_reporting(sentence: &Sentence<'_>, at: usize) -> bool {
    sentence.kind(at) == Kind::Verbs
        && sentence.verbs(at).next_back().is_some_and(|it| it.has(Mark::Reporting))
}

/// As in "…, she said" and "…, says the bank".
fn is_attribution(sentence: &Sentence<'_>, at: usize) -> bool {
    let is_pause = |at| is_pause(sentence, at);
    let has_spoken = || {
        sentence.first(at + 1).part == Part::Quote
            || sentence.first(at + 2).part == Part::Quote
            || sentence.first(at + 1).text == ":"
    };
    let follows_clause = || (at.saturating_sub(30)..at).any(|it| sentence.is_finite(it));
    let is_inverted = || {
        at > 0
            && is_pause(at - 1)
            && sentence.first(at).is_any(&["said", "says"])
            && sentence.is_noun(at + 1)
            && !sentence.is_finite(at + 2)
    };
    let is_inserted =
        || (2..=5).any(|back| at >= back && is_pause(at - back)) && sentence.is_noun(at - 1);
    let is_tag = || {
        is_pause(at + 1) && !has_spoken()
            || follows_clause()
                && sentence.first(at).is_any(&["said", "says", "told"])
                && !sentence.first(at + 1).is("that")
    };
    is_reporting(sentence, at) && (is_inverted() && follows_clause() || is_inserted() && is_tag())
}

/// The writer does assert who speaks, as in "…, said Mira Holt, a painter".
fn speaker(sentence: &Sentence<'_>, verb: usize) -> Option<Run> {
    let pause = (0..verb).rfind(|&at| is_pause(sentence, at))?;
    let rest = verb + 1..sentence.phrases.len() - 1;
    let end =
        rest.clone().find(|&at| sentence.kind(at) == Kind::Verbs || sentence.is(at, Part::Quote));
    let phrases =
        if pause + 1 < verb { pause + 1..verb } else { rest.start..end.unwrap_or(rest.end) };
    let is_whole = end.is_none() && (0..pause).any(|at| sentence.is_finite(at));
    (!phrases.is_empty()).then(|| Run {
        phrases,
        report: is_whole.then_some(Report { verb, said: dateline(sentence)..pause }),
    })
}

/// How many phrases "LONDON —" takes at the start.
fn dateline(sentence: &Sentence<'_>) -> usize {
    let is_capitals = sentence.words_of(0).iter().all(|it| !it.text.contains(char::is_lowercase));
    2 * usize::from(is_capitals && matches!(sentence.first(1).text, "—" | "–" | "-"))
}

fn is_pause(sentence: &Sentence<'_>, at: usize) -> bool {
    matches!(sentence.kind(at), Kind::Word(Part::Comma | Part::Quote | Part::Break))
}

fn ends_assertion(sentence: &Sentence<'_>, at: usize) -> bool {
    let word = sentence.first(at);
    match sentence.kind(at) {
        Kind::Word(Part::Quote) => true,
        Kind::Word(Part::Subordinator) => word.is_any(&["that", "whether", "how", "why"]),
        Kind::Word(Part::Adverb)
            if word.is_any(&["almost", "nearly"]) && sentence.is_noun(at + 1) =>
        {
            false
        }
        Kind::Word(Part::Adverb) => word.has(Mark::Hedge) || word.has(Mark::Negative),
        Kind::Word(Part::Coordinator) => word.has(Mark::Negative),
        Kind::Verbs
            if sentence.first(at + 1).is("that") && sentence.is(at + 1, Part::Subordinator) =>
        {
            true
        }
        Kind::Verbs if is_reporting(sentence, at) => {
            let opens_clause = (at + 1..at + 12)
                .find(|&it| sentence.kind(it) == Kind::Verbs)
                .is_some_and(|it| !sentence.is(it - 1, Part::Relative));
            opens_clause
                || !sentence
                    .verbs(at)
                    .any(|it| it.is_any(&["add", "added", "adds", "reported", "reports"]))
        }
        _ => false,
    }
}
