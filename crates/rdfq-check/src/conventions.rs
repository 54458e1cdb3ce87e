//! Texts that a column of numbers has on purpose.

/// What a number may be qualified with: a bound, a guess or a doubt.
const QUALIFIERS: [char; 10] = ['<', '>', '≤', '≥', '=', '~', '≈', '+', '?', ' '];
/// It takes so many different texts of one sort to show a convention.
const FEWEST_QUALIFIED: usize = 2;
const FEWEST_CHECKED: usize = 5;
const FEWEST_CODES: usize = 20;

/// Which sorts of text recur among the numbers of one column.
pub struct Conventions {
    qualifies: bool,
    has_check_letters: bool,
    has_codes: bool,
}

impl Conventions {
    /// `texts` are the column's different values that are no numbers.
    pub fn new(texts: &[&str]) -> Self {
        let lengths = texts.iter().filter(|it| it.len() >= 6 && is_code(it)).map(|it| it.len());
        let letters = texts.iter().filter_map(|it| check_letter(it));
        Self {
            qualifies: texts.iter().filter(|it| is_qualified(it)).count() >= FEWEST_QUALIFIED,
            has_check_letters: recurs(letters, FEWEST_CHECKED),
            has_codes: recurs(lengths, FEWEST_CODES),
        }
    }

    /// Whether `text` is of such a sort.
    pub fn allow(&self, text: &str) -> bool {
        is_padded(text)
            || self.qualifies && is_qualified(text)
            || self.has_check_letters && check_letter(text).is_some()
            || self.has_codes && is_code(text)
    }
}

fn recurs<T: Ord>(items: impl Iterator<Item = T>, fewest: usize) -> bool {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.chunk_by(PartialEq::eq).any(|it| it.len() >= fewest)
}

/// Such as `0011` among item numbers.
fn is_padded(text: &str) -> bool {
    text.starts_with('0') && text.bytes().all(|it| it.is_ascii_digit())
}

/// Such as `>57100`, `12+`, `(0.07)` or `422-528`.
fn is_qualified(text: &str) -> bool {
    let number = |text: &str| {
        text.parse::<f64>().ok().filter(|_| text.starts_with(|c: char| c.is_ascii_digit()))
    };
    let bracketed = text.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let bare = bracketed.unwrap_or(text).trim_matches(QUALIFIERS);
    let ends = bare.split_once(['-', '–']).and_then(|it| number(it.0).zip(number(it.1)));
    ends.map_or(bare.len() < text.trim().len() && number(bare).is_some(), |(low, high)| low < high)
}

/// The capital that ends a long run of digits, as X may end an ISBN.
fn check_letter(text: &str) -> Option<u8> {
    let (last, digits) = text.as_bytes().split_last()?;
    (last.is_ascii_uppercase() && digits.len() >= 6 && digits.iter().all(u8::is_ascii_digit))
        .then_some(*last)
}

fn is_code(text: &str) -> bool {
    text.bytes().any(|it| it.is_ascii_uppercase())
        && text.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_qualifier_that_recurs_is_a_convention_and_a_typo_beside_it_is_not() {
        let texts = [">57100", "<5", "(0.07)", "12+", "422-528", "0011", "4165-3", "1x2", "12 "];
        let conventions = Conventions::new(&texts);
        let allowed = Vec::from_iter(texts.into_iter().filter(|it| conventions.allow(it)));
        assert_eq!(allowed, texts[..6]);
        assert!(!Conventions::new(&[">57100", "1x2"]).allow(">57100"));
    }

    #[test]
    fn many_codes_of_one_length_are_a_convention() {
        let codes = Vec::from_iter((0..20).map(|n| format!("0000D{n:03}")));
        let codes = Vec::from_iter(codes.iter().map(String::as_str));
        assert!(Conventions::new(&codes).allow("00GLN003"));
        assert!(!Conventions::new(&codes).allow("00x7003"));
        assert!(!Conventions::new(&codes[1..]).allow("00GLN003"));
    }
}
