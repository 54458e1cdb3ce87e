//! XSD numbers of any size.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

/// The nearest double to a number. Where two are equal but may have been rounded, their text
/// settles the order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    nearest: f64,
    maybe_rounded: bool,
}

/// Decimals with no more digits than this all have different nearest doubles.
const EXACT_DIGITS: usize = 15;

pub(super) fn integer_range(datatype: &str) -> Option<RangeInclusive<i128>> {
    Some(match datatype {
        "integer" => i128::MIN..=i128::MAX,
        "long" => i64::MIN.into()..=i64::MAX.into(),
        "int" => i32::MIN.into()..=i32::MAX.into(),
        "short" => i16::MIN.into()..=i16::MAX.into(),
        "byte" => i8::MIN.into()..=i8::MAX.into(),
        "nonNegativeInteger" => 0..=i128::MAX,
        "positiveInteger" => 1..=i128::MAX,
        "nonPositiveInteger" => i128::MIN..=0,
        "negativeInteger" => i128::MIN..=-1,
        "unsignedLong" => 0..=u64::MAX.into(),
        "unsignedInt" => 0..=u32::MAX.into(),
        "unsignedShort" => 0..=u16::MAX.into(),
        "unsignedByte" => 0..=u8::MAX.into(),
        _ => return None,
    })
}

impl Number {
    pub(super) fn parse_integer(text: &str, range: RangeInclusive<i128>) -> Option<Self> {
        let number = Self::parse_decimal(text).filter(|_| !text.contains('.'))?;
        let overflow = if number.nearest < 0.0 { i128::MIN } else { i128::MAX };
        range.contains(&text.parse().unwrap_or(overflow)).then_some(number)
    }

    pub(super) fn parse_decimal(text: &str) -> Option<Self> {
        let is_plain = unsigned(text).bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        let nearest = text.parse().ok().filter(|_| is_plain)?;
        Some(Self { nearest, maybe_rounded: text.len() > EXACT_DIGITS })
    }

    pub(super) fn parse_floating(text: &str) -> Option<Self> {
        // Rust also reads `inf`, `infinity` and `nan`, in any case.
        let is_numeral = unsigned(text).starts_with(|c: char| c.is_ascii_digit() || c == '.');
        let is_legal = is_numeral || unsigned(text) == "INF" || text == "NaN";
        let nearest = text.parse().ok().filter(|_| is_legal)?;
        Some(Self { nearest, maybe_rounded: false })
    }

    pub fn to_f64(self) -> f64 {
        self.nearest
    }

    /// The exact order of two numbers, given how each is written. NaN has none.
    pub fn compare(self, text: &str, other: Self, other_text: &str) -> Option<Ordering> {
        let rough = self.nearest.partial_cmp(&other.nearest)?;
        if rough.is_ne() || !(self.maybe_rounded || other.maybe_rounded) {
            return Some(rough);
        }
        let (digits, other_digits) = (self.digits(text), other.digits(other_text));
        let by_magnitude = magnitude(&digits).cmp(&magnitude(&other_digits));
        Some(if self.nearest < 0.0 { by_magnitude.reverse() } else { by_magnitude })
    }

    fn digits(self, text: &str) -> String {
        if self.maybe_rounded { unsigned(text).to_owned() } else { self.nearest.abs().to_string() }
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

/// A key that orders unsigned decimals, with infinity last.
fn magnitude(digits: &str) -> (usize, &str, &str) {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let whole = whole.trim_start_matches('0');
    let length = if whole == "inf" { usize::MAX } else { whole.len() };
    (length, whole, fraction.trim_end_matches('0'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(a: &str, b: &str) -> Option<Ordering> {
        let parse = |text| Number::parse_decimal(text).or(Number::parse_floating(text)).unwrap();
        parse(a).compare(a, parse(b), b)
    }

    #[test]
    fn digits_past_a_double_still_count() {
        assert_eq!(order("100000000000000000001", "100000000000000000002"), Some(Ordering::Less));
        assert_eq!(order("-100000000000000000001", "-1e20"), Some(Ordering::Less));
        assert_eq!(order("0001.50000000000000000", "1.5"), Some(Ordering::Equal));
        assert_eq!(order("NaN", "1"), None);
    }
}
