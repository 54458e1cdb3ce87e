//! Damage that literals and IRIs both suffer: wrong decoding and HTML escaping.

use crate::Check;
use crate::data::Data;
use crate::fault::{Fault, Site};
use std::borrow::Cow;
use std::sync::LazyLock;

/// Takes the damage out of `text`, with a fault for each kind. `what` is "Text" or "An IRI".
pub(crate) fn mend(data: &Data<'_>, site: Site, what: &str, text: &mut Cow<'_, str>) -> Vec<Fault> {
    let mut faults = Vec::new();
    if data.runs(Check::HtmlEntity)
        && let Some(entity) = first_entity(text).filter(|_| !has_markup(text))
    {
        let group = format!("{what} has an HTML entity in place of a character");
        let plain = visible(&unescaped(entity));
        let reason = format!("{entity} stands for “{plain}”");
        // Text that has the character too may be telling how to write it.
        let is_mentioned = !plain.is_ascii() && text.contains(&plain);
        faults
            .push(Fault::new(Check::HtmlEntity, site, group).because(reason).guessed(is_mentioned));
        *text = unescaped(text).into();
    }
    if data.runs(Check::GarbledText) && !text.is_ascii() {
        if let Some((mut mended, garbled)) = ungarbled(text) {
            let group = format!("{what} was written as UTF-8 and read as Windows-1252 or Latin-1");
            let meant = ungarbled(garbled).map(|(meant, _)| meant).unwrap_or_default();
            let mut reason = format!("“{}” stands for “{}”", visible(garbled), visible(&meant));
            // The same may have happened to it more than once.
            while let Some((again, _)) = ungarbled(&mended) {
                mended = again;
            }
            if mended.contains(char::REPLACEMENT_CHARACTER) || has_sign_for_letter(&mended) {
                reason += ", which is no letter: the text was garbled in another way before that";
            } else {
                *text = mended.into();
            }
            faults.push(Fault::new(Check::GarbledText, site, group).because(reason));
        }
        if text.contains(char::REPLACEMENT_CHARACTER) {
            let group = format!("{what} has U+FFFD where a character was lost in decoding");
            faults.push(Fault::new(Check::GarbledText, site, group));
        }
    }
    faults
}

fn first_entity(text: &str) -> Option<&str> {
    const LONGEST: usize = 34;
    text.match_indices('&').find_map(|(start, _)| {
        let body = text[start + 1..].bytes().take(LONGEST);
        let length = body.take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
        let entity = text.get(start..start + length + 2).filter(|entity| entity.ends_with(';'))?;
        (html_escape::decode_html_entities(entity) != entity).then_some(entity)
    })
}

/// Text that was escaped twice is unescaped twice.
fn unescaped(text: &str) -> String {
    const MOST_TIMES: usize = 4;
    (0..MOST_TIMES).fold(text.to_owned(), |text, _| html_escape::decode_html_entities(&text).into())
}

/// In HTML, entities belong.
fn has_markup(text: &str) -> bool {
    text.contains('>') && ["</", "/>", "<br", "<p>"].iter().any(|tag| text.contains(tag))
}

/// The characters that Windows-1252 gives to the bytes from 0x80 to 0x9F.
static WINDOWS_1252: LazyLock<Vec<char>> = LazyLock::new(|| {
    let bytes = Vec::from_iter(0x80..0xa0);
    encoding_rs::WINDOWS_1252.decode_without_bom_handling(&bytes).0.chars().collect()
});

/// What Windows-1252 means by a byte that Latin-1 reads as a control character.
pub(crate) fn windows_1252(control: char) -> Option<char> {
    let meant = *WINDOWS_1252.get((control as usize).checked_sub(0x80)?)?;
    (!meant.is_control()).then_some(meant)
}

fn byte_of(c: char) -> Option<u8> {
    let position = || WINDOWS_1252.iter().position(|&other| other == c);
    u8::try_from(c).ok().or_else(|| Some(0x80 + position()? as u8))
}

/// The character whose UTF-8 bytes `text` starts with, and how much of `text` they take.
fn garbled_character(text: &str) -> Option<(char, usize)> {
    let length = match text.chars().next()? {
        '\u{c2}'..='\u{df}' => 2,
        '\u{e0}'..='\u{ef}' => 3,
        '\u{f0}'..='\u{f4}' => 4,
        _ => return None,
    };
    let (mut bytes, mut taken, mut chars) = ([0; 4], 0, text.chars());
    for byte in &mut bytes[..length] {
        let c = chars.next()?;
        (*byte, taken) = (byte_of(c)?, taken + c.len_utf8());
    }
    Some((str::from_utf8(&bytes[..length]).ok()?.chars().next()?, taken))
}

/// Whether a sequence that happens to be UTF-8 could as well be honest text, as in `„Gruß“`,
/// `« café »`, `IRMÃ”` or `VÝŠKA`.
fn could_be_honest(before: &str, sequence: &str) -> bool {
    let mut chars = sequence.chars();
    let first = chars.next().unwrap_or_default();
    let may_follow_a_letter = chars.all(|c| "‘’“”«»‹›…–—†‡·®™°²³¹´\u{a0}\u{ad}ŠšŽž".contains(c));
    let is_in_capitals = before.chars().rev().take(2).filter(|c| c.is_uppercase()).count() == 2;
    match first {
        'Â' | 'Ã' | 'Ä' | 'Å' => may_follow_a_letter && is_in_capitals,
        'Î' | 'Ï' | 'Ð' | 'Ñ' | 'È' | 'à'.. => may_follow_a_letter,
        // Other scripts give several in a row.
        _ => before
            .char_indices()
            .rev()
            .nth(1)
            .is_none_or(|(at, _)| garbled_character(&before[at..]).is_none()),
    }
}

/// The text as it was meant, and the first sequence that is surely garbled, if any is.
fn ungarbled(text: &str) -> Option<(String, &str)> {
    let garbled = text.char_indices().find_map(|(at, _)| {
        let sequence = &text[at..at + garbled_character(&text[at..])?.1];
        (!could_be_honest(&text[..at], sequence)).then_some(sequence)
    })?;
    let (mut mended, mut rest) = (String::new(), text);
    while let Some(c) = rest.chars().next() {
        let (meant, taken) = garbled_character(rest).unwrap_or((c, c.len_utf8()));
        mended.push(meant);
        rest = &rest[taken..];
    }
    Some((mended, garbled))
}

/// As in “Mart¡n”: what Windows-1252 makes of the letters of older code pages.
fn has_sign_for_letter(text: &str) -> bool {
    text.match_indices(|c| "¡¢£¤¥¦§¨¬¯¶¸¿‚„†‡‰".contains(c)).any(|(at, sign)| {
        text[..at].ends_with(char::is_alphabetic)
            && text[at + sign.len()..].starts_with(char::is_lowercase)
    })
}

/// Whether a character takes no room, or is white space other than the plain one. The joiners
/// U+200C and U+200D are part of Persian and Indic spelling, and so are not counted.
pub(crate) fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

pub(crate) fn code_point(c: char) -> String {
    format!("U+{:04X}", u32::from(c))
}

/// Text that is fit for a terminal, with what cannot be seen spelt out.
pub(crate) fn visible(text: &str) -> String {
    let shown = |c| if is_invisible(c) { format!("\\u{:04X}", u32::from(c)) } else { c.into() };
    text.chars().map(shown).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn garbling_is_undone_in_any_script() {
        for meant in
            ["Jülich", "it’s", "Łódź", "Москва", "Αθήνα", "القاهرة", "東京", "ok 🙂", "ÉCOLE"]
        {
            let as_windows = encoding_rs::WINDOWS_1252.decode(meant.as_bytes()).0.into_owned();
            let as_latin: String = meant.bytes().map(char::from).collect();
            for garbled in [as_windows, as_latin] {
                assert_eq!(ungarbled(&garbled).expect(&garbled).0, meant);
            }
        }
    }

    #[test]
    fn honest_text_is_left_alone() {
        for text in
            ["„Gruß“", "«\u{a0}café\u{a0}»", "“IRMÃ”", "VÝŠKA", "NESCAFÉ®", "São Tomé", "2×½"]
        {
            assert_eq!(ungarbled(text), None, "{text}");
        }
        assert_eq!(first_entity("R&D; AT&T &nosuch; a&b"), None);
    }
}
