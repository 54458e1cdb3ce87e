//! Which columns may be compared with each other, and which may be put in order.

use super::table::Facts;
use rdfq_views::internal::relation::{Code, Family};

/// FastDC's share of the smaller column's distinct values that the other must have too.
const SHARED_VALUES: f64 = 0.3;

/// A number whose name ends in one of these names something, and measures nothing.
const IDENTIFIER_WORDS: &[&str] = &[
    "code",
    "fax",
    "id",
    "ident",
    "identifier",
    "key",
    "no",
    "number",
    "phone",
    "postcode",
    "zip",
    "zipcode",
];

/// Words that two names can share without being about the same thing.
const EMPTY_WORDS: &[&str] = &[
    "average", "count", "has", "max", "maximum", "mean", "min", "minimum", "number", "per", "total",
];

impl Facts {
    /// Whether two columns hold the same kind of value, with shared values or overlapping ranges.
    pub fn is_comparable_with(&self, other: &Self) -> bool {
        self.family == other.family
            && (self.shares_values_with(other) || (self.is_ordered() && self.overlaps(other)))
    }

    /// Whether asking which of two columns is greater makes sense. Any two times will do, but any two
    /// numbers will not: an area can exceed a population for no better reason than its unit.
    pub fn is_like(&self, other: &Self) -> bool {
        let shares_a_word = || {
            self.words.iter().any(|word| {
                word.len() > 2
                    && !EMPTY_WORDS.contains(&word.as_str())
                    && other.words.contains(word)
            })
        };
        let is_alike = || {
            self.family != Family::Number
                || (self.overlaps(other) && (shares_a_word() || self.shares_values_with(other)))
        };
        self.family == other.family && self.is_quantity() && other.is_quantity() && is_alike()
    }

    /// Whether the column's order means something.
    pub fn is_quantity(&self) -> bool {
        self.is_ordered() && !(self.family == Family::Number && self.is_named_as_identifier)
    }

    pub fn shared_values(&self, other: &Self) -> usize {
        let (few, many) =
            if self.values.len() <= other.values.len() { (self, other) } else { (other, self) };
        few.values
            .iter()
            .filter(|(code, _)| many.values.binary_search_by_key(code, |value| value.0).is_ok())
            .count()
    }

    fn shares_values_with(&self, other: &Self) -> bool {
        let shared = self.shared_values(other);
        shared > 0
            && shared as f64 >= SHARED_VALUES * self.values.len().min(other.values.len()) as f64
    }

    /// Whether the middle halves of two columns' values meet. Their ends would follow outliers.
    fn overlaps(&self, other: &Self) -> bool {
        match (self.quartiles(), other.quartiles()) {
            (Some([low, high]), Some([other_low, other_high])) => {
                low <= other_high && other_low <= high
            }
            _ => false,
        }
    }

    fn quartiles(&self) -> Option<[Code; 2]> {
        let quarter = self.values.len() / 4;
        Some([self.values.get(quarter)?.0, self.values[self.values.len() - 1 - quarter].0])
    }
}

pub(super) fn names_an_identifier(words: &[String]) -> bool {
    words.last().is_some_and(|word| IDENTIFIER_WORDS.contains(&word.as_str()))
}

/// The words of `areaCode`, `area_code` or `ZIPCode`, in lower case.
pub(super) fn words(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, &c) in characters.iter().enumerate() {
        let is_lower = |at: usize| characters.get(at).is_some_and(|c| c.is_lowercase());
        if c.is_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    spaced
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn names_split_into_words() {
        assert_eq!(words("ZIPCode"), ["zip", "code"]);
        assert_eq!(words("brewery_id"), ["brewery", "id"]);
        assert_eq!(words("wikiPageID"), ["wiki", "page", "id"]);
    }
}
