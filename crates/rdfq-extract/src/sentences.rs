//! Sentences, by Unicode's rules, mended for abbreviations and wrapped lines.

use rdfq_core::BoxError;
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Type};
use std::ops::Range;
use unicode_segmentation::UnicodeSegmentation;

/// Splits `text` into a row for each `sentence`, with its `start` and `end` in bytes.
///
/// An empty line always ends a sentence, and one line break does not. The abbreviations that it
/// knows are English.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sentences;

impl Sentences {
    /// The stage, which has no options.
    pub fn new() -> Self {
        Self
    }
}

impl RowStage for Sentences {
    fn requires(&self) -> Schema {
        Schema::new().with("text", Type::Text)
    }

    fn adds(&self) -> Schema {
        let schema = Schema::new().with("sentence", Type::Text);
        schema.with("start", Type::Integer).with("end", Type::Integer)
    }

    fn keeps(&self, column: &str) -> bool {
        column != "text"
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let text = row.text("text")?;
        for span in spans(text) {
            out.extend(row, [text[span.clone()].into(), span.start.into(), span.end.into()])?;
        }
        Ok(())
    }
}

/// Where each sentence is, without the white space around it.
pub(crate) fn spans(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut start, mut end) = (Vec::new(), 0, 0);
    while end < text.len() {
        let piece = first_piece(&text[end..]);
        end += piece.len();
        if end < text.len() && !ends_sentence(piece, &text[end..]) {
            continue;
        }
        let sentence = text[start..end].trim_start();
        if sentence.contains(char::is_alphanumeric) {
            spans.push(end - sentence.len()..start + text[start..end].trim_end().len());
        }
        start = end;
    }
    spans
}

/// The first sentence by Unicode's rules. They are slow, and look one character back from a mark
/// that may end a sentence, so the plain text before that is passed over.
fn first_piece(text: &str) -> &str {
    // The characters that start with 0xc3 to 0xc9 are accented Latin letters, × and ÷.
    // Compared one by one, since `matches!` keeps the blocks from being vectorised.
    let may_end =
        |&byte: &u8| b".!?\n\r\xc2".iter().fold(byte >= 0xca, |any, &mark| any | (byte == mark));
    let is_plain = |block: &&[u8; 16]| !block.iter().fold(false, |any, byte| any | may_end(byte));
    let blocks = 16 * text.as_bytes().as_chunks().0.iter().take_while(is_plain).count();
    let more = text.as_bytes()[blocks..].iter().take_while(|byte| !may_end(byte)).count();
    match text.as_bytes()[blocks + more..] {
        [] | [b'.'] => return text,
        [b'.', b' ', b'A'..=b'Z', ..] => return &text[..blocks + more + 2],
        _ => {}
    }
    let plain = text.floor_char_boundary((blocks + more).saturating_sub(1));
    &text[..plain + text[plain..].split_sentence_bounds().next().map_or(0, str::len)]
}

/// Whether a sentence really ends with `piece`, where Unicode's rules say that one does.
fn ends_sentence(piece: &str, rest: &str) -> bool {
    let (piece, next) = (piece.trim_end(), rest.trim_start_matches([' ', '\t']));
    let is_item = ["- ", "* ", "• ", "# "].iter().any(|mark| next.starts_with(mark));
    if piece.is_empty() || next.starts_with(['\n', '\r']) || is_item {
        return true;
    }
    let unquoted = piece.trim_end_matches(['"', '\'', '”', '’', '»', ')', ']', ' ']);
    let Some(before_stop) = unquoted.strip_suffix('.') else {
        let is_marked = unquoted.ends_with(['!', '?', '。', '！', '？', '।', '؟', '…']);
        return is_marked && !next.starts_with(char::is_lowercase);
    };
    let last = before_stop.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let is_initial = last.chars().count() == 1 && last.starts_with(char::is_alphabetic);
    let first = next.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    match last {
        _ if next.starts_with(char::is_lowercase) => false,
        _ if unquoted.len() < piece.len() => true,
        "Mr" | "Mrs" | "Ms" | "Dr" | "Prof" | "Rev" | "Hon" | "Gen" | "Col" | "Capt" | "Lt"
        | "Sgt" | "Maj" | "Adm" | "Gov" | "Sen" | "Rep" | "Fr" | "Mt" | "Ft" | "vs" | "cf" => false,
        // These may also end a sentence, which the next word gives away.
        "St" | "Jr" | "Sr" | "Inc" | "Ltd" | "Co" | "Corp" | "Bros" | "No" | "Vol" | "Fig"
        | "pp" | "ca" | "al" | "approx" | "Jan" | "Feb" | "Mar" | "Apr" | "Jun" | "Jul" | "Aug"
        | "Sep" | "Sept" | "Oct" | "Nov" | "Dec" => starts_sentences(first),
        _ => !is_initial || starts_sentences(first),
    }
}

fn starts_sentences(word: &str) -> bool {
    word.len() > 1 && crate::english::is_function_word(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<&str> {
        spans(text).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn passing_over_plain_text_moves_no_boundary() {
        let mut rng = fastrand::Rng::with_seed(1);
        let alphabet: Vec<_> =
            "aaAA1  ...!?,;)\"\t\n\ré×Ł\u{85}\u{ad}\u{301}\u{200d}。”".chars().collect();
        for _ in 0..5000 {
            let mut text = "a".repeat(rng.usize(..40));
            text.extend((0..16).filter_map(|_| rng.choice(&alphabet)));
            for (at, piece) in text.split_sentence_bound_indices() {
                assert_eq!(first_piece(&text[at..]), piece, "{text:?}");
            }
        }
    }

    #[test]
    fn abbreviations_and_initials_end_no_sentence() {
        assert_eq!(
            split("Dr. A. R. Rahman left St. Ives for the U.S. He said \"Go.\" Why? No. 5 won."),
            [
                "Dr. A. R. Rahman left St. Ives for the U.S.",
                "He said \"Go.\"",
                "Why?",
                "No. 5 won."
            ]
        );
    }

    #[test]
    fn an_empty_line_ends_a_sentence_and_a_wrapped_one_does_not() {
        for end in ["\n", "\r\n", "\r"] {
            let text = " Title\n \nAda met\nMary.\nIt rained\n- one\n\n***\n".replace('\n', end);
            assert_eq!(
                split(&text),
                ["Title", &format!("Ada met{end}Mary."), "It rained", "- one"]
            );
        }
    }
}
