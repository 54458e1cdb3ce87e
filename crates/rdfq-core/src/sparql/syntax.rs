//! From a query's text to its algebra, with what published shapes need and spargebra refuses.

use spargebra::{Query, SparqlParser};

/// The parser recurses once for each of these, so many would overflow the stack.
const MOST_BRACKETS_OPEN: usize = 64;
/// A chain of them is a tree as deep as the chain is long.
const MOST_OPERATORS: usize = 4000;
const QUOTED_CHARACTERS: usize = 24;

/// With a pre-bound variable's name, an IRI that stands for its value.
pub(super) const STAND_IN: &str = "urn:rdfq:bound:";
/// With a number and a pre-bound variable's name, a variable under which a query selects it.
const ALIAS: &str = "rdfq_bound";

pub(super) fn unaliased(variable: &str) -> &str {
    variable.strip_prefix(ALIAS).and_then(|rest| rest.split_once('_')).map_or(variable, |it| it.1)
}

/// The error is one line.
pub fn parse(
    text: &str,
    prefixes: &[(String, String)],
    prebound: &[&str],
) -> Result<Query, String> {
    let mut open = 0_usize;
    for token in tokens(text) {
        open += usize::from(["(", "{", "["].contains(&token));
        open = open.saturating_sub([")", "}", "]"].contains(&token).into());
        if open > MOST_BRACKETS_OPEN {
            return Err(format!("brackets are nested more than {MOST_BRACKETS_OPEN} deep"));
        }
    }
    let is_operator =
        |token: &&str| "+-*/|&{".contains(token) || token.eq_ignore_ascii_case("bind");
    if tokens(text).filter(is_operator).count() > MOST_OPERATORS {
        return Err(format!("it has more than {MOST_OPERATORS} operators and groups"));
    }
    let mut parser = SparqlParser::new();
    for (prefix, namespace) in prefixes {
        parser = parser
            .with_prefix(prefix, namespace)
            .map_err(|error| format!("the namespace of {prefix}: is invalid: {error}"))?;
    }
    let text: String = tokens(text).map(with_dots_escaped).collect();
    parser.clone().parse_query(&text).or_else(|error| {
        let regrouped = parser.parse_query(&with_stand_ins_selected(&text, prebound));
        regrouped.map_err(|_| match undeclared_prefix(&text, prefixes) {
            Some((at, prefix)) => {
                format!("{}: the prefix {prefix}: is not declared", place(&text, at))
            }
            None => located(&text, &error.to_string()),
        })
    })
}

/// Splits the text, losing nothing, into strings, IRIs, comments, words and single characters.
pub fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let is_name = |c: char| c.is_alphanumeric() || c == '_';
        let length = match first {
            '#' => rest.find(['\n', '\r']),
            '"' | '\'' => {
                let is_long = rest.bytes().take(3).eq([first as u8; 3]);
                let quote = &rest[..if is_long { 3 } else { 1 }];
                let end = unescaped(rest, quote.len(), |at, _| rest[at..].starts_with(quote));
                end.map(|at| at + quote.len())
            }
            '<' => {
                let end = rest[1..].find(|c: char| c <= ' ' || "<>\"{}|^`".contains(c));
                Some(end.filter(|&at| rest[1 + at..].starts_with('>')).map_or(1, |at| at + 2))
            }
            '?' | '$' => rest[1..].find(|c| !is_name(c)).map(|at| at + 1),
            _ if is_name(first) || first == ':' => {
                let end = unescaped(rest, 0, |_, c| !is_name(c) && !".:-%".contains(c));
                let word = &rest[..end.unwrap_or(rest.len())];
                Some(if word.ends_with("\\.") { word } else { word.trim_end_matches('.') }.len())
            }
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
        Some(token)
    })
}

/// The first position from `start` that is wanted and is no part of an escape.
fn unescaped(text: &str, start: usize, is_wanted: impl Fn(usize, char) -> bool) -> Option<usize> {
    let mut is_escaped = false;
    text[start..].char_indices().map(|(at, c)| (start + at, c)).find_map(|(at, c)| {
        let is_plain = !is_escaped && c != '\\';
        is_escaped = !is_escaped && c == '\\';
        (is_plain && is_wanted(at, c)).then_some(at)
    })
}

fn prefix_of(token: &str) -> Option<&str> {
    let is_word = token.starts_with(|c: char| c.is_alphabetic() || c == ':');
    is_word.then(|| token.split_once(':'))?.map(|(prefix, _)| prefix)
}

/// spargebra ends a prefixed name at its second dot.
fn with_dots_escaped(token: &str) -> String {
    match prefix_of(token).map(|prefix| token.split_at(prefix.len())) {
        Some((prefix, local)) if local.matches('.').count() > 1 => {
            format!("{prefix}{}", local.replace("\\.", ".").replace('.', "\\."))
        }
        _ => token.to_owned(),
    }
}

/// A query that groups may select only what it groups by. A pre-bound variable has one value, so
/// published queries leave it out of `GROUP BY`. Selected as a constant, it needs no group.
fn with_stand_ins_selected(text: &str, prebound: &[&str]) -> String {
    let (mut is_selecting, mut depth) = (false, 0);
    let rewritten = |(number, token): (usize, &str)| {
        match token {
            "{" => is_selecting = false,
            "(" => depth += 1,
            ")" => depth -= 1,
            _ if token.eq_ignore_ascii_case("select") => (is_selecting, depth) = (true, 0),
            _ => {}
        }
        match token.strip_prefix(['?', '$']).filter(|name| is_selecting && prebound.contains(name))
        {
            Some(name) if depth == 0 => format!("(<{STAND_IN}{name}> AS ?{ALIAS}{number}_{name})"),
            Some(name) => format!("<{STAND_IN}{name}>"),
            None => token.to_owned(),
        }
    };
    tokens(text).enumerate().map(rewritten).collect()
}

/// The first, with its offset.
fn undeclared_prefix<'a>(text: &'a str, prefixes: &[(String, String)]) -> Option<(usize, &'a str)> {
    let mut declared: Vec<_> = prefixes.iter().map(|(prefix, _)| prefix.as_str()).collect();
    let (mut offset, mut is_declaring) = (0, false);
    tokens(text).find_map(|token| {
        offset += token.len();
        is_declaring |= token.eq_ignore_ascii_case("prefix");
        let prefix = prefix_of(token)?;
        declared.extend(std::mem::take(&mut is_declaring).then_some(prefix));
        (!declared.contains(&prefix)).then_some((offset - token.len(), prefix))
    })
}

fn place(text: &str, offset: usize) -> String {
    let before = text[..offset].replace("\\.", ".");
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    format!("a syntax error at line {}, column {column}", before.matches('\n').count() + 1)
}

/// The parser's message lists every character that could have come next, over many lines.
fn located(text: &str, message: &str) -> String {
    let read = || {
        let (line, rest) = message.strip_prefix("error at ")?.split_once(':')?;
        let (column, expected) = rest.split_once(':')?;
        let [line, column] = [line.parse::<usize>().ok()?, column.parse().ok()?];
        let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let within = text[start..].char_indices().nth(column - 1);
        Some((within.map_or(text.len(), |(at, _)| start + at), expected))
    };
    let Some((offset, expected)) = read() else { return message.replace('\n', " ") };
    // The parser may have read past the word at fault.
    let word = text[..offset].trim_end().trim_end_matches(|c: char| !c.is_whitespace()).len();
    let near = text[word..].chars().take_while(|c| !c.is_control()).take(QUOTED_CHARACTERS);
    let is_sentence = |item: &&str| item.starts_with(char::is_uppercase) && item.contains(' ');
    let mut items = expected.split(", ").map(|item| item.trim_start_matches(" expected "));
    let cause = items.find(is_sentence).map(|cause| format!(": {}", cause.to_lowercase()));
    let near = String::from_iter(near);
    format!("{}, near `{}`{}", place(text, offset), near.trim_end(), cause.unwrap_or_default())
}
