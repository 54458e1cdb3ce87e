//! Dates and numbers, as English writes them.

use super::lists::MONTHS;
use super::{Part, Word};
use rdfq_core::Term;
use rdfq_core::internal::{Value, xsd};

pub(crate) const G_YEAR_MONTH: &str = "http://www.w3.org/2001/XMLSchema#gYearMonth";

pub(crate) fn is_year(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'1', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] | [b'2', b'0', b'0'..=b'9', b'0'..=b'9']
    )
}

fn day(word: &Word<'_>) -> Option<u32> {
    let digits = word.text.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']);
    digits.parse().ok().filter(|_| digits.len() <= 2)
}

/// How many words the date with a month takes that `words` start with.
pub(crate) fn date_length(words: &[Word<'_>]) -> Option<usize> {
    let word = |at: usize| words.get(at).unwrap_or(&Word::BEYOND);
    let length = match () {
        () if word(0).is_month() => 1 + usize::from(day(word(1)).is_some()),
        () if word(1).is_month() && day(word(0)).is_some() => 2,
        () => return None,
    };
    let year = length + usize::from(word(length).part == Part::Comma && length == 2);
    if is_year(word(year).text) { Some(year + 1) } else { (length > 1).then_some(length) }
}

/// The value of a date, a month or a year, unless it lacks its year or does not exist.
pub(crate) fn date(words: &[Word<'_>]) -> Option<Term> {
    let year = words.last().map(|it| it.text).filter(|it| is_year(it))?;
    let month = words.iter().find_map(|word| MONTHS.iter().position(|it| word.is(it)));
    let term = match (month.map(|it| it + 1), words.iter().find_map(day)) {
        (Some(month), Some(day)) => Term::typed(&format!("{year}-{month:02}-{day:02}"), xsd::DATE),
        (Some(month), None) => Term::typed(&format!("{year}-{month:02}"), G_YEAR_MONTH),
        _ => Term::typed(year, xsd::G_YEAR),
    };
    matches!(Value::of(term.as_ref()), Value::Time(_)).then_some(term)
}

/// A number as written, such as "1,200" or "3.5".
pub(crate) fn number(text: &str) -> Option<Term> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = whole.split(',');
    let is_number = groups.next().is_some_and(is_digits)
        && groups.all(|group| group.len() == 3 && is_digits(group))
        && is_digits(fraction);
    let datatype = if text.contains('.') { xsd::DECIMAL } else { xsd::INTEGER };
    is_number.then(|| Term::typed(&text.replace(',', ""), datatype))
}
