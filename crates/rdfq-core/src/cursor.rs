//! The tokens of rdfq's own text formats, read on demand, since `<` starts both an operator and an
//! IRI.
#![allow(missing_docs, reason = "internal")]

use crate::{Error, SyntaxError};

pub struct Cursor<'a> {
    file: &'a str,
    text: &'a str,
    /// Always at the start of a token, or at the end.
    position: usize,
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ':' | '+')
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        let mut cursor = Self { file, text, position: 0 };
        cursor.advance(0);
        cursor
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// Moves past `length` bytes, and the spaces and comments after them.
    pub fn advance(&mut self, length: usize) {
        let mut rest = self.rest()[length..].trim_start();
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
        self.position = self.text.len() - rest.len();
    }

    pub fn peek(&self, symbol: &str) -> bool {
        self.rest().starts_with(symbol)
    }

    pub fn accept(&mut self, symbol: &str) -> bool {
        let is_next = self.peek(symbol);
        if is_next {
            self.advance(symbol.len());
        }
        is_next
    }

    pub fn expect(&mut self, symbol: &str) -> Result<(), Error> {
        if self.accept(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    pub fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !keep(c)).unwrap_or(rest.len())];
        self.advance(taken.len());
        taken
    }

    pub fn word(&mut self, what: &str) -> Result<&'a str, Error> {
        Some(self.take_while(is_word_char))
            .filter(|word| !word.is_empty())
            .ok_or_else(|| self.expected(what))
    }

    pub fn keyword(&mut self, keyword: &str) -> bool {
        let start = self.position;
        let is_next = self.take_while(is_word_char).eq_ignore_ascii_case(keyword);
        if !is_next {
            self.position = start;
        }
        is_next
    }

    /// The text of an `<iri>`, if one is next.
    pub fn iri(&mut self) -> Result<Option<String>, Error> {
        self.enclosed("<", ">")
    }

    /// The text of a `"string"`, a `'string'` or a `"""long string"""`, if one is next.
    pub fn string(&mut self) -> Result<Option<String>, Error> {
        let quote = ["\"\"\"", "\"", "'"].into_iter().find(|quote| self.peek(quote));
        quote.map_or(Ok(None), |quote| self.enclosed(quote, quote))
    }

    fn enclosed(&mut self, open: &str, close: &str) -> Result<Option<String>, Error> {
        let Some(mut rest) = self.rest().strip_prefix(open) else { return Ok(None) };
        let mut content = String::new();
        while !rest.starts_with(close) {
            let mut chars = rest.chars();
            let next = chars.next().filter(|&c| open.len() > 1 || !matches!(c, '\n' | '\r'));
            content.push(match next {
                None => return Err(self.error_at(self.position, format!("this {open} is never closed"))),
                Some('\\') => unescape(&mut chars)
                    .ok_or_else(|| self.error_at(self.text.len() - rest.len(), r"unknown escape; write \\ for a backslash"))?,
                Some(c) => c,
            });
            rest = chars.as_str();
        }
        self.advance(self.rest().len() - rest.len() + close.len());
        Ok(Some(content))
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = match self.rest().split_whitespace().next() {
            Some(token) => {
                format!("`{}`", token.chars().take(30).collect::<String>().escape_debug())
            }
            None => "the end of the file".to_owned(),
        };
        self.error_at(self.position, format!("expected {what}, but found {found}"))
    }

    pub fn error_at(&self, position: usize, cause: impl Into<String>) -> Error {
        let before = &self.text[..position];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = before.matches('\n').count() + 1;
        let column = before[line_start..].chars().count() + 1;
        let line_text = self.text[line_start..].lines().next().unwrap_or_default();
        SyntaxError::new(self.file, line as u64, column as u64, cause)
            .with_line_text(line_text)
            .into()
    }
}

fn unescape(chars: &mut std::str::Chars<'_>) -> Option<char> {
    let digit_count = match chars.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        c @ ('"' | '\'' | '\\') => return Some(c),
        'u' => 4,
        'U' => 8,
        _ => return None,
    };
    char::from_u32(
        (0..digit_count).try_fold(0u32, |code, _| Some(code << 4 | chars.next()?.to_digit(16)?))?,
    )
}
