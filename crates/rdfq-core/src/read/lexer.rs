//! The tokens of the [Turtle family](https://www.w3.org/TR/turtle/#sec-grammar-grammar).
//!
//! Each is appended, unescaped, to the key that is being built.

use super::problems::{Fault, excerpt};
use crate::advice::ENCODING;
use crate::vocabulary::xsd;
use memchr::{memchr2, memchr3};

pub(super) struct Lexer<'a> {
    pub text: &'a str,
    pub at: usize,
}

fn is_name_start(c: char) -> bool {
    c.is_ascii_alphabetic()
        || matches!(c, '\u{c0}'..='\u{d6}' | '\u{d8}'..='\u{f6}' | '\u{f8}'..='\u{2ff}'
            | '\u{370}'..='\u{37d}' | '\u{37f}'..='\u{1fff}' | '\u{200c}'..='\u{200d}'
            | '\u{2070}'..='\u{218f}' | '\u{2c00}'..='\u{2fef}' | '\u{3001}'..='\u{d7ff}'
            | '\u{f900}'..='\u{fdcf}' | '\u{fdf0}'..='\u{fffd}' | '\u{10000}'..='\u{effff}')
}

#[inline]
fn is_name_char(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || c == '_' || c == '-';
    }
    is_name_start(c) || matches!(c, '·' | '\u{300}'..='\u{36f}' | '\u{203f}'..='\u{2040}')
}

/// The name that `text` starts with. It may hold dots, but not end with one.
fn leading_name(text: &str) -> &str {
    let end = text.find(|c| !is_name_char(c) && c != '.').unwrap_or(text.len());
    text[..end].trim_end_matches('.')
}

/// The blank node label that `text` starts with, which may be empty.
pub(super) fn leading_label(text: &str) -> &str {
    let starts_well =
        text.starts_with(|c: char| is_name_start(c) || c.is_ascii_digit() || c == '_');
    if starts_well { leading_name(text) } else { "" }
}

impl<'a> Lexer<'a> {
    #[inline]
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    #[inline]
    fn bytes(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    pub fn sees(&self, token: &str) -> bool {
        self.bytes().starts_with(token.as_bytes())
    }

    /// Takes `token`, if it comes next, and the space after it.
    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.sees(token);
        if is_next {
            self.at += token.len();
            self.skip_space();
        }
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// Passes over white space and comments.
    #[inline]
    pub fn skip_space(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\t' | b'\n' | b'\r') => self.at += 1,
                Some(b'#') => {
                    self.at += memchr2(b'\n', b'\r', self.bytes()).unwrap_or(self.bytes().len());
                }
                // Files joined with `cat` keep their byte-order marks.
                Some(0xef) if self.sees("\u{feff}") => self.at += '\u{feff}'.len_utf8(),
                _ => return,
            }
        }
    }

    pub fn expected(&self, what: &str) -> Fault {
        let rest = self.rest();
        let word = rest[..rest.floor_char_boundary(40)].split(char::is_whitespace).next();
        let found = match (rest.chars().next(), word.unwrap_or_default()) {
            (None, _) => "nothing more".into(),
            (Some(c), word) if word.is_empty() || c.is_control() => format!("U+{:04X}", c as u32),
            (_, word) => format!("`{}`", excerpt(word)),
        };
        let at = if rest.is_empty() { self.text.trim_end().len() } else { self.at };
        let is_wide = rest.bytes().take(2).any(|byte| byte == 0);
        let hint = if is_wide { format!("; if this is UTF-16, {ENCODING}") } else { String::new() };
        Fault::new(at, format!("expected {what}, but found {found}{hint}"))
    }

    /// A word that is not the prefix of a name, such as `a` or `PREFIX`. It is not taken.
    pub fn keyword(&self) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
        let is_prefix = rest[leading_name(rest).len()..].starts_with(':');
        if is_prefix || rest[length..].starts_with(is_name_char) { "" } else { &rest[..length] }
    }

    /// What stands between `<` and `>`. It need not be valid, as long as its end is clear.
    pub fn iri(&mut self, out: &mut String) -> Result<(), Fault> {
        let (start, rest) = (self.at, &self.rest()[1..]);
        let end = memchr3(b'>', b'<', b'\n', rest.as_bytes());
        let iri = end.filter(|&end| rest.as_bytes()[end] == b'>').map(|end| &rest[..end]);
        let Some(mut iri) = iri.filter(|iri| !iri.contains('\r')) else {
            return Err(Fault::new(start, "this IRI has no closing `>`"));
        };
        self.at += iri.len() + 2;
        while let Some(at) = iri.find('\\') {
            let (c, length) = unicode_escape(&iri[at..]).unwrap_or(('\\', 1));
            out.push_str(&iri[..at]);
            out.push(c);
            iri = &iri[at + length..];
        }
        out.push_str(iri);
        Ok(())
    }

    pub fn blank_node(&mut self, out: &mut String) -> Result<(), Fault> {
        let label = leading_label(self.rest().strip_prefix("_:").unwrap_or_default());
        if label.is_empty() {
            return Err(self.expected("a blank node such as `_:b1`"));
        }
        out.push_str("_:");
        out.push_str(label);
        self.at += 2 + label.len();
        Ok(())
    }

    /// A prefix and its colon.
    pub fn prefix(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let prefix = if rest.starts_with(is_name_start) { leading_name(rest) } else { "" };
        rest[prefix.len()..].starts_with(':').then(|| {
            self.at += prefix.len() + 1;
            prefix
        })
    }

    /// What follows the colon of a prefixed name.
    pub fn local_name(&mut self, out: &mut String) {
        if self.rest().starts_with(['-', '.']) {
            return;
        }
        loop {
            let rest = self.rest();
            let is_plain = |c| is_name_char(c) || matches!(c, '.' | ':' | '%');
            let (run, after) = rest.split_at(rest.find(|c| !is_plain(c)).unwrap_or(rest.len()));
            let escaped = after.strip_prefix('\\').and_then(|after| after.chars().next());
            let Some(escaped) = escaped.filter(|&c| "_~.-!$&'()*+,;=/?#@%".contains(c)) else {
                let run = run.trim_end_matches('.');
                out.push_str(run);
                self.at += run.len();
                return;
            };
            out.push_str(run);
            out.push(escaped);
            self.at += run.len() + 2;
        }
    }

    /// The text of a string. After a long one that never ends, the lexer is at the end.
    pub fn string(&mut self, may_be_long: bool, out: &mut String) -> Result<(), Fault> {
        let (start, quote) = (self.at, self.bytes()[0]);
        let is_long = may_be_long && self.bytes().starts_with(&[quote; 3]);
        let quotes = &[quote; 3][..if is_long { 3 } else { 1 }];
        self.at += quotes.len();
        loop {
            let stop = memchr3(quote, b'\\', if is_long { quote } else { b'\n' }, self.bytes());
            let run = &self.rest()[..stop.unwrap_or(self.bytes().len())];
            out.push_str(run);
            self.at += run.len();
            match self.peek() {
                _ if !is_long && run.contains('\r') => break,
                None | Some(b'\n') => break,
                Some(b'\\') => out.push(self.escape()?),
                _ if self.bytes().starts_with(quotes) => {
                    self.at += quotes.len();
                    return Ok(());
                }
                _ => {
                    out.push(quote.into());
                    self.at += 1;
                }
            }
        }
        let cause = if is_long { "is never closed" } else { "is not closed on its line" };
        Err(Fault::new(start, format!("this string {cause}")))
    }

    fn escape(&mut self) -> Result<char, Fault> {
        let (c, length) = match self.bytes().get(1) {
            Some(b't') => ('\t', 2),
            Some(b'b') => ('\u{8}', 2),
            Some(b'n') => ('\n', 2),
            Some(b'r') => ('\r', 2),
            Some(b'f') => ('\u{c}', 2),
            Some(&byte @ (b'"' | b'\'' | b'\\')) => (byte.into(), 2),
            _ => unicode_escape(self.rest())
                .ok_or_else(|| self.expected(r"an escape such as `\\`, `\n` or `\u00E9`"))?,
        };
        self.at += length;
        Ok(c)
    }

    /// `@` and a tag, which need not be valid.
    pub fn language(&mut self, out: &mut String) -> Result<(), Fault> {
        self.at += 1;
        let rest = self.rest();
        let end = rest.find(|c: char| !is_name_char(c) && c != '@').unwrap_or(rest.len());
        // A blank node may follow with no space between.
        let end = end - usize::from(rest[..end].ends_with('_') && rest[end..].starts_with(':'));
        if end == 0 {
            return Err(self.expected("a language tag"));
        }
        out.push('@');
        out.extend(rest[..end].chars().map(|c| c.to_ascii_lowercase()));
        self.at += end;
        Ok(())
    }

    /// A bare number, and its datatype.
    pub fn number(&mut self) -> Option<(&'a str, &'static str)> {
        let bytes = self.bytes();
        let sign = |at: usize| usize::from(matches!(bytes.get(at), Some(b'+' | b'-')));
        let digits = |at: usize| bytes[at..].iter().take_while(|b| b.is_ascii_digit()).count();
        let exponent = |at: usize| {
            matches!(bytes.get(at), Some(b'e' | b'E')).then_some(())?;
            let start = at + 1 + sign(at + 1);
            (digits(start) > 0).then(|| start + digits(start))
        };
        let whole = digits(sign(0));
        let (mut end, mut datatype) = (sign(0) + whole, xsd::INTEGER);
        if bytes.get(end) == Some(&b'.')
            && (digits(end + 1) > 0 || (whole > 0 && exponent(end + 1).is_some()))
        {
            (end, datatype) = (end + 1 + digits(end + 1), xsd::DECIMAL);
        } else if whole == 0 {
            return None;
        }
        if let Some(after) = exponent(end) {
            (end, datatype) = (after, xsd::DOUBLE);
        }
        let number = &self.rest()[..end];
        self.at += end;
        Some((number, datatype))
    }
}

/// The character that `\u…` or `\U…` stands for, and the escape's length. Java writes characters
/// past U+FFFF as two surrogates, which leaves no doubt either.
fn unicode_escape(text: &str) -> Option<(char, usize)> {
    let hex = |text: &str, start, digits| {
        let digits = text.strip_prefix(start)?.get(..digits)?;
        u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    };
    if let Some(code) = hex(text, "\\U", 8) {
        return Some((char::from_u32(code)?, 10));
    }
    let first = hex(text, "\\u", 4)?;
    char::from_u32(first).map(|c| (c, 6)).or_else(|| {
        let pair = [first as u16, hex(&text[6..], "\\u", 4)? as u16];
        Some((char::decode_utf16(pair).next()?.ok()?, 12))
    })
}
