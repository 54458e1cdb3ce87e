//! [XPath's regular expressions](https://www.w3.org/TR/xpath-functions/#regex-syntax), translated
//! to Rust's. Matching takes linear time unless a pattern has back-references or look-around.

use std::iter::Peekable;
use std::str::Chars;

const MOST_BACKTRACKS: usize = 1_000_000;
const NAME_START: &str = r":A-Z_a-z\xC0-\xD6\xD8-\xF6\xF8-\x{2FF}\x{370}-\x{37D}\x{37F}-\x{1FFF}\x{200C}\x{200D}\x{2070}-\x{218F}\x{2C00}-\x{2FEF}\x{3001}-\x{D7FF}\x{F900}-\x{FDCF}\x{FDF0}-\x{FFFD}\x{10000}-\x{EFFFF}";
const NAME_REST: &str = r"\-.0-9\xB7\x{300}-\x{36F}\x{203F}\x{2040}";

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub source: String,
    regex: fancy_regex::Regex,
}

impl Pattern {
    pub fn new(source: &str, flags: &str) -> Result<Self, String> {
        if let Some(flag) = flags.chars().find(|&flag| !"smixq".contains(flag)) {
            return Err(format!("{flag:?} is no flag of a pattern"));
        }
        let mut text: String = flags.matches(['i', 'm']).map(|flag| format!("(?{flag})")).collect();
        if flags.contains('q') {
            text += &fancy_regex::escape(source);
        } else {
            text += &translate(source, flags);
        }
        let regex = fancy_regex::RegexBuilder::new(&text).backtrack_limit(MOST_BACKTRACKS).build();
        let regex = regex.map_err(|error| format!("the pattern {source:?} is invalid: {error}"))?;
        Ok(Self { source: source.into(), regex })
    }

    pub fn matches(&self, text: &str) -> Result<bool, String> {
        self.regex.is_match(text).map_err(|_| {
            format!("the pattern {:?} backtracks too much and was cut off", self.source)
        })
    }
}

fn translate(source: &str, flags: &str) -> String {
    let (mut out, mut chars, mut open_classes) = (String::new(), source.chars().peekable(), 0);
    while let Some(c) = chars.next() {
        match (c, open_classes) {
            ('\\', _) => out += &escape(&mut chars),
            // Two brackets each, so that `^` negates before anything is subtracted.
            ('[', 0) => (out, open_classes) = (out + "[[", 1),
            ('-', 1..) if chars.next_if_eq(&'[').is_some() => {
                (out, open_classes) = (out + "]--[[", open_classes + 1);
            }
            (']', 1..) => {
                out += "]]";
                while open_classes > 1 && chars.next_if_eq(&']').is_some() {
                    (out, open_classes) = (out + "]", open_classes - 1);
                }
                open_classes -= 1;
            }
            ('[' | '&' | '~', 1..) => out.extend(['\\', c]),
            ('.', 0) => out += if flags.contains('s') { "(?s:.)" } else { r"[^\n\r]" },
            (' ' | '\t' | '\n' | '\r', 0) if flags.contains('x') => {}
            _ => out.push(c),
        }
    }
    out
}

fn escape(chars: &mut Peekable<Chars<'_>>) -> String {
    let Some(c) = chars.next() else { return "\\".into() };
    let not = if c.is_uppercase() { "^" } else { "" };
    match c {
        's' | 'S' => format!(r"[{not}\x20\t\n\r]"),
        'w' | 'W' => format!(r"[{not}\p{{L}}\p{{M}}\p{{N}}\p{{S}}]"),
        'i' | 'I' => format!("[{not}{NAME_START}]"),
        'c' | 'C' => format!("[{not}{NAME_START}{NAME_REST}]"),
        'p' | 'P' if chars.next_if_eq(&'{').is_some() => {
            let name: String = chars.take_while(|&c| c != '}').collect();
            match name.strip_prefix("Is").and_then(block) {
                Some((start, end)) => format!(r"[{not}\x{{{start:X}}}-\x{{{end:X}}}]"),
                None => format!(r"\{c}{{{name}}}"),
            }
        }
        // Rust reads these two as word boundaries.
        '<' | '>' => c.into(),
        _ => format!("\\{c}"),
    }
}

fn block(name: &str) -> Option<(u32, u32)> {
    let starts = (0..=char::MAX.into()).step_by(16).filter_map(char::from_u32);
    let mut blocks = starts.filter_map(unicode_blocks::find_unicode_block);
    blocks.find(|block| block.name().replace(' ', "") == name).map(|b| (b.start(), b.end()))
}

#[test]
fn patterns_are_read_as_xpath() {
    for (source, flags, matching, other) in [
        (r"^\p{L}+$", "", "Zürich", "a\n"),
        ("^[a-z-[aeiou]]$", "", "b", "e"),
        ("^[^a-z-[0-9]]$", "", "A", "1"),
        (r"^\i\c*$", "", "a-1", "1a"),
        (r"^(.)\1$", "", "aa", "ab"),
        (r"^\w\/\s$", "", "+/ ", "_/ "),
        (r"\p{IsBasicLatin}", "", "a", "é"),
        ("a b", "xi", "AB", "a b"),
        ("a.", "q", "a.", "ab"),
    ] {
        let pattern = Pattern::new(source, flags).unwrap();
        assert!(pattern.matches(matching).unwrap() && !pattern.matches(other).unwrap(), "{source}");
    }
}
