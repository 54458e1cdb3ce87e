//! Dates and numbers, as English writes them.

use super::words::MONTHS;
use crate::tokens::Token;
use rdfq_core::Term;
use rdfq_core::internal::{Value, xsd};

/// The date that `words` start with, and how many of them it takes.
pub(super) fn date(words: &[Token<'_>]) -> Option<(Term, usize)> {
    let text = |at: usize| words.get(at).map_or("", |word| word.text);
    let month = |at| MONTHS.iter().position(|&month| month == text(at)).map(|month| month + 1);
    let number = |at, digits: std::ops::RangeInclusive<usize>| {
        text(at).parse::<u32>().ok().filter(|_| digits.contains(&text(at).len()))
    };
    let (day, month) = match (month(0), month(1)) {
        (Some(month), _) => (number(1, 1..=2), month),
        (_, Some(month)) => (Some(number(0, 1..=2)?), month),
        _ => return None,
    };
    let year_at = if day.is_some() { 2 + usize::from(text(2) == ",") } else { 1 };
    let year = number(year_at, 4..=4)?;
    let term = match day {
        Some(day) => Term::typed(&format!("{year:04}-{month:02}-{day:02}"), xsd::DATE),
        None => Term::typed(
            &format!("{year:04}-{month:02}"),
            "http://www.w3.org/2001/XMLSchema#gYearMonth",
        ),
    };
    matches!(Value::of(term.as_ref()), Value::Time(_)).then_some((term, year_at + 1))
}

/// A number as written, such as "1,200" or "3.5". Four digits after a preposition are a year.
pub(super) fn number(text: &str, preposition: &str) -> Option<Term> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = whole.split(',');
    let is_number = groups.next().is_some_and(is_digits)
        && groups.all(|group| group.len() == 3 && is_digits(group))
        && is_digits(fraction);
    let is_time = matches!(preposition, "in" | "since" | "until" | "from" | "before" | "after");
    is_number.then(|| match text {
        _ if text.contains('.') => Term::typed(&text.replace(',', ""), xsd::DECIMAL),
        _ if text.len() == 4 && is_time => Term::typed(text, xsd::G_YEAR),
        _ => Term::typed(&text.replace(',', ""), xsd::INTEGER),
    })
}
