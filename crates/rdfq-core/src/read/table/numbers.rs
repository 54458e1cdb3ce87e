//! Numbers as people write them.

use crate::read::ColumnType;

/// The XSD spelling of `text` where `mark` is the decimal mark, and the narrowest type that has it.
pub(super) fn parse(text: &str, mark: char) -> Option<(String, ColumnType)> {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix(['+', '-', '−']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
        return None;
    }
    let (mantissa, exponent) =
        unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) =
        mantissa.split_once(mark).map_or((mantissa, None), |(w, f)| (w, Some(f)));
    if !is_digits(fraction.unwrap_or("")) || whole.len() + fraction.map_or(0, str::len) == 0 {
        return None;
    }
    let mut spelling = String::with_capacity(text.len());
    let sign = &text[..text.len() - unsigned.len()];
    spelling.push_str(if sign == "−" { "-" } else { sign });
    match whole.chars().find(|c| !c.is_ascii_digit()) {
        None => spelling.push_str(whole),
        Some(separator @ ('.' | ',' | ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’')) => {
            for (position, group) in whole.split(separator).enumerate() {
                let is_first = position == 0 && (1..=3).contains(&group.len());
                let fits = if is_first { !group.starts_with('0') } else { group.len() == 3 };
                (fits && is_digits(group)).then(|| spelling.push_str(group))?;
            }
        }
        Some(_) => return None,
    }
    if let Some(fraction) = fraction {
        spelling.extend([".", fraction]);
    }
    if exponent.is_empty() {
        let kind = if fraction.is_some() { ColumnType::Decimal } else { ColumnType::Integer };
        return Some((spelling, kind));
    }
    let power = exponent[1..].strip_prefix(['+', '-']).unwrap_or(&exponent[1..]);
    let is_zero = !spelling.contains(|it| matches!(it, '1'..='9'));
    spelling.push_str(exponent);
    // A code such as 112E700 is past what a double holds, and would equal every other such code.
    let is_held = |it: f64| it.is_finite() && (it != 0.0 || is_zero);
    (is_digits(power) && spelling.parse().is_ok_and(is_held))
        .then_some((spelling, ColumnType::Double))
}

/// Whether a number starts with a zero that it does not need, as codes do.
pub(super) fn is_padded(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
}
