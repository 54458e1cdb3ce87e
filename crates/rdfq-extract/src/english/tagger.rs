//! Parts of speech in context, in the manner of Brill (1992): each word starts with its commonest
//! tag, and rules about its neighbours change it. One pass from the left applies them all.

use super::{Form, Mark, Part, Word};
use Part::*;

/// No title in quotes is longer.
const LONGEST_TITLE: usize = 10;

pub(super) fn tag(words: &mut Vec<Word<'_>>) {
    mark_names(words);
    read_quotes(words);
    let (mut before, mut last_verb, mut lacks_verb) = (Word::BEYOND, None, true);
    for at in 0..words.len() {
        let next = words.get(at + 1).copied().unwrap_or(Word::BEYOND);
        let earlier = at.checked_sub(2).map_or(Word::BEYOND, |it| words[it]);
        let word = &mut words[at];
        word.part = match word.part {
            Verb => as_verb(word, &before, &next, last_verb, lacks_verb),
            Noun | Adjective
                if word.has(Mark::Verbal)
                    && is_verb(word, [&earlier, &before, &next], last_verb, lacks_verb) =>
            {
                Verb
            }
            Noun if word.form == Form::Gerund
                && before.has(Mark::Be)
                && matches!(next.part, Preposition | Determiner | Possessive)
                && !next.is("of") =>
            {
                Verb
            }
            Adjective
                if word.form == Form::Past
                    && matches!(before.part, Noun | Name | Pronoun)
                    && matches!(next.part, Determiner | Possessive) =>
            {
                Verb
            }
            Adjective if word.form == Form::Past && before.part == Auxiliary && next.is("by") => {
                Verb
            }
            _ => as_closed(word, &before, &next),
        };
        match word.part {
            Verb if word.form == Form::Gerund => {}
            Verb | Auxiliary | Modal => (last_verb, lacks_verb) = (Some(word.form), false),
            Subordinator | Break => lacks_verb = true,
            Comma => lacks_verb |= matches!(next.part, Determiner | Name | Coordinator),
            Adverb => continue,
            _ => {}
        }
        before = *word;
    }
    if last_verb.is_none() {
        find_verb(words);
    }
}

/// A capital makes a name, except where the start of the sentence explains it.
fn mark_names(words: &mut [Word<'_>]) {
    let first = words.iter().position(|it| !matches!(it.part, Quote | Break)).unwrap_or_default();
    for at in first..words.len() {
        let is_capital = |at: usize| words.get(at).is_some_and(Word::is_capitalised);
        let word = &words[at];
        let is_name = match word.part {
            _ if !word.is_capitalised() || word.text == "I" => false,
            // As in "MUST NOT", and "When" after a heading that has no stop.
            Modal | Adverb if word.text.len() > 2 && !word.text.contains(char::is_lowercase) => {
                false
            }
            Subordinator | Relative | Pronoun | Auxiliary | Preposition
                if !is_capital(at + 1)
                    && at > 0
                    && words[at - 1].part != Name
                    && word.text.contains(char::is_lowercase) =>
            {
                false
            }
            Adjective if at > first => {
                let qualifies = words
                    .get(at + 1)
                    .is_some_and(|it| matches!(it.part, Noun | Adjective | Coordinator));
                is_capital(at + 1)
                    || words[at - 1].part == Name
                    || !(qualifies || words[at - 1].has(Mark::Be))
            }
            _ if at > first => true,
            Noun | Adjective | Modal => is_capital(at + 1) || word.is_month(),
            Verb => is_capital(at + 1) && !word.has(Mark::State),
            part => part == Name || word.text.len() > 1 && !word.text.contains(char::is_lowercase),
        };
        words[at].part = match words[at].part {
            _ if is_name => Name,
            Name => Noun,
            part => part,
        };
    }
}

/// A title in quotes is a name, and the quotes around a few words go. Those that stay mark speech.
fn read_quotes(words: &mut Vec<Word<'_>>) {
    if words.iter().all(|it| it.part != Quote) {
        return;
    }
    let (mut kept, mut open) = (Vec::<Word<'_>>::with_capacity(words.len()), None);
    for word in words.drain(..) {
        let closes_single = |at: usize| {
            word.part == Genitive && !word.text.ends_with('s') && matches!(kept[at].text, "`" | "‘")
        };
        match open.filter(|&at| word.part == Quote || closes_single(at)) {
            Some(at) => {
                open = None;
                let inner = &mut kept[at + 1..];
                let ends = inner
                    .iter()
                    .rposition(|it| !matches!(it.part, Comma | Break))
                    .map_or(0, |it| it + 1);
                let has_verb = inner.iter().any(|it| matches!(it.part, Verb | Auxiliary | Modal));
                if ends > LONGEST_TITLE || has_verb {
                    kept.push(word);
                    continue;
                }
                if ends > 0 && inner[0].is_capitalised() && inner[ends - 1].is_capitalised() {
                    inner[..ends].iter_mut().for_each(|it| it.part = Name);
                }
                kept.remove(at);
            }
            None => {
                open = if word.part == Quote { Some(kept.len()) } else { open };
                kept.push(word);
            }
        }
    }
    *words = kept;
}

fn opens_phrase(word: &Word<'_>) -> bool {
    matches!(word.part, Determiner | Possessive | Name | Number | Pronoun)
}

fn is_plural(word: &Word<'_>) -> bool {
    match word.part {
        Noun | Name => {
            word.form == Form::Third
                || word.is_any(&["people", "men", "women", "children", "police"])
        }
        _ => word.is_any(&["they", "we", "you", "i", "these", "those"]),
    }
}

/// What a word is that is most often a verb.
fn as_verb(
    word: &Word<'_>,
    before: &Word<'_>,
    next: &Word<'_>,
    last_verb: Option<Form>,
    lacks_verb: bool,
) -> Part {
    let is_within_phrase = matches!(before.part, Determiner | Possessive | Genitive | Adjective);
    let precedes_noun = matches!(next.part, Noun | Adjective | Name);
    match word.form {
        Form::Past if word.has(Mark::PastOnly) && before.part != Determiner => Verb,
        Form::Past if is_within_phrase && (precedes_noun || before.part != Adjective) => Adjective,
        Form::Past
            if precedes_noun
                && matches!(before.part, Preposition | To | Verb | Break)
                && !word.has(Mark::State) =>
        {
            Adjective
        }
        Form::Past => Verb,
        Form::Gerund
            if is_within_phrase
                || before.part == Noun
                    && (next.part == Noun || !opens_phrase(next) && next.part != Preposition) =>
        {
            Noun
        }
        Form::Gerund if before.part == Auxiliary && !before.has(Mark::Be) => Adjective,
        Form::Gerund => Verb,
        Form::Plain
            if word.has(Mark::Unchanging) && !is_within_phrase && before.part != Preposition =>
        {
            Verb
        }
        _ if before.part == Number && lacks_verb && opens_phrase(next) => Verb,
        _ if is_within_phrase || matches!(before.part, Preposition | Number | Verb | Break) => Noun,
        _ if before.part == Auxiliary && !before.has(Mark::Do) => Noun,
        Form::Third if before.part == To || next.part == Auxiliary && before.part != Relative => {
            Noun
        }
        Form::Plain
            if before.part == Noun && !is_plural(before) && !(lacks_verb && opens_phrase(next)) =>
        {
            Noun
        }
        form if matches!(before.part, Coordinator | Comma)
            && last_verb.is_some_and(|it| it != form)
            && !opens_phrase(next)
            && !matches!(next.part, Preposition | To) =>
        {
            Noun
        }
        _ => Verb,
    }
}

/// Whether a word that is most often no verb is one here.
fn is_verb(
    word: &Word<'_>,
    [earlier, before, next]: [&Word<'_>; 3],
    last_verb: Option<Form>,
    lacks_verb: bool,
) -> bool {
    let takes_object =
        matches!(next.part, Determiner | Possessive) && !next.is_any(&["each", "all", "this"]);
    match (word.form, before.part) {
        (Form::Plain, Modal) => true,
        (Form::Plain, Auxiliary) => before.has(Mark::Do),
        (Form::Plain, To) => opens_phrase(next) || earlier.has(Mark::Catenative),
        (_, Relative) => !matches!(next.part, Verb | Auxiliary),
        (Form::Plain, Pronoun) => is_plural(before),
        (Form::Third, Pronoun) => before.is_any(&["he", "she", "it", "this"]),
        (Form::Third, Name) => {
            takes_object
                || lacks_verb && matches!(next.part, Name | Number) && word.has(Mark::Common)
        }
        (Form::Third, Noun) => {
            (takes_object || next.part == Number && !next.text.starts_with(char::is_numeric))
                && lacks_verb
                && !is_plural(before)
        }
        (Form::Plain, Noun) => takes_object && lacks_verb && is_plural(before),
        (form, Coordinator | Comma) => {
            takes_object && last_verb.is_some_and(|it| it == form || form == Form::Third)
        }
        _ => false,
    }
}

/// Settles the few words of grammar that have two uses.
fn as_closed(word: &Word<'_>, before: &Word<'_>, next: &Word<'_>) -> Part {
    let precedes_verb = matches!(next.part, Verb | Auxiliary | Modal);
    let precedes_noun = matches!(next.part, Noun | Adjective | Name | Number);
    let follows_noun = matches!(before.part, Noun | Name | Number);
    match word.part {
        Subordinator if word.is("that") => match () {
            () if follows_noun
                && (precedes_verb
                    || next.part == Adverb
                    || next.form == Form::Third && next.has(Mark::Verbal)) =>
            {
                Relative
            }
            () if matches!(before.part, Preposition | To | Break) => {
                if precedes_noun {
                    Determiner
                } else {
                    Pronoun
                }
            }
            () if next.has(Mark::Time) => Determiner,
            () => Subordinator,
        },
        Auxiliary if word.is("am") && before.part == Number => Noun,
        Pronoun if word.text.ends_with("self") && follows_noun => Adverb,
        Determiner if word.is_any(&["the", "a", "an", "no", "every"]) => Determiner,
        Determiner if word.is("such") && next.is("as") => Preposition,
        Determiner if matches!(before.part, Possessive | Genitive) => Adjective,
        Determiner if word.is("this") && next.form == Form::Third && next.part != Name => Pronoun,
        Determiner
            if !(precedes_noun
                || matches!(next.part, Determiner | Possessive | Adverb)
                || next.part == Verb && next.form != Form::Past) =>
        {
            Pronoun
        }
        Possessive if word.is("her") && !precedes_noun && next.part != Verb => Pronoun,
        Genitive if before.part == Pronoun => Auxiliary,
        Genitive if word.text.len() == 1 && before.form != Form::Third => Break,
        Modal if matches!(before.part, Determiner | Possessive | Genitive | Adjective) => Noun,
        Adverb
            if matches!(before.part, Determiner | Possessive | Genitive) && next.part == Noun =>
        {
            Adjective
        }
        Adverb
            if before.part == Determiner
                && !word.has(Mark::Common)
                && !precedes_noun
                && !precedes_verb =>
        {
            Noun
        }
        Preposition if word.is("at") && next.is_any(&["least", "most"]) => Adverb,
        Adjective
            if next.part == Verb
                && word.is_any(&["first", "last"])
                && before.part != Determiner =>
        {
            Adverb
        }
        Adjective
            if !precedes_noun
                && !matches!(next.part, Verb | Comma | Coordinator)
                && matches!(before.part, Determiner | Possessive | Genitive | Adjective) =>
        {
            Noun
        }
        part => part,
    }
}

/// A whole sentence has a verb: the first word that can be one, and agrees with the noun before it.
fn find_verb(words: &mut [Word<'_>]) {
    if words.last().is_none_or(|it| it.text != ".") {
        return;
    }
    let agrees = |[noun, word, next]: &[Word<'_>; 3]| {
        matches!(noun.part, Noun | Name | Number)
            && word.part == Noun
            && word.has(Mark::Verbal)
            && !matches!(next.part, Break | Comma | Coordinator)
            && !next.is("of")
            && (word.form == Form::Third && !(noun.part == Noun && is_plural(noun))
                || word.form == Form::Plain && is_plural(noun))
    };
    if let Some(at) = words.array_windows().position(agrees) {
        words[at + 1].part = Verb;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_a_verb_or_not_by_its_neighbours() {
        for (sentence, expected) in [
            ("Ada works for the water works.", "works"),
            ("The printed reports report a rise.", "report"),
            ("They began to work in a building that houses the runs.", "began work houses"),
            ("Aspirin inhibits cyclooxygenase.", "inhibits"),
            ("She wrote \"Gone With the Wind\" and took control.", "wrote took"),
        ] {
            let mut words = crate::english::words::words(sentence);
            tag(&mut words);
            let verbs = Vec::from_iter(words.iter().filter(|it| it.part == Verb).map(|it| it.text));
            assert_eq!(verbs.join(" "), expected, "{sentence}");
        }
    }
}
