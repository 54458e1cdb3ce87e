//! The lexical spaces of the XSD datatypes whose values rdfq does not order.

use super::time::check_recurring;

/// Whether `text` may be a value of the XSD datatype with this local name. An unknown one admits all.
pub(super) fn admits(datatype: &str, text: &str) -> bool {
    let is_one_line = || !text.contains(['\t', '\n', '\r']);
    let is_name_token = || !text.is_empty() && text.chars().all(is_name_char);
    let is_name = || is_name_token() && text.starts_with(is_name_start);
    match datatype {
        "gMonth" | "gMonthDay" | "gDay" => check_recurring(text, datatype).is_some(),
        "duration" => is_duration(text, "YMD", "HMS"),
        "yearMonthDuration" => is_duration(text, "YM", ""),
        "dayTimeDuration" => is_duration(text, "D", "HMS"),
        "hexBinary" => {
            text.len().is_multiple_of(2) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        }
        "base64Binary" => is_base64(text),
        "normalizedString" => is_one_line(),
        "token" => is_one_line() && text.trim_matches(' ') == text && !text.contains("  "),
        "language" => is_language(text),
        "NMTOKEN" => is_name_token(),
        "Name" => is_name(),
        "NCName" | "ID" | "IDREF" | "ENTITY" => is_name() && !text.contains(':'),
        _ => true,
    }
}

fn is_duration(text: &str, date_units: &str, time_units: &str) -> bool {
    let Some(body) = text.strip_prefix('-').unwrap_or(text).strip_prefix('P') else {
        return false;
    };
    match body.split_once('T') {
        Some((date, time)) => {
            !time.is_empty() && has_units(date, date_units) && has_units(time, time_units)
        }
        None => !body.is_empty() && has_units(body, date_units),
    }
}

/// Whether `text` is amounts followed by some of `units`, in their order.
fn has_units(mut text: &str, units: &str) -> bool {
    let is_whole =
        |amount: &str| !amount.is_empty() && amount.bytes().all(|byte| byte.is_ascii_digit());
    for unit in units.chars() {
        let Some((amount, rest)) = text.split_once(unit) else { continue };
        let is_amount = match amount.split_once('.') {
            Some((whole, fraction)) => unit == 'S' && is_whole(whole) && is_whole(fraction),
            None => is_whole(amount),
        };
        if !is_amount {
            return false;
        }
        text = rest;
    }
    text.is_empty()
}

fn is_base64(text: &str) -> bool {
    let text = text.replace(' ', "");
    let data = text.trim_end_matches('=');
    let ends_well = match text.len() - data.len() {
        0 => true,
        1 => data.ends_with(|c| "AEIMQUYcgkosw048".contains(c)),
        2 => data.ends_with(['A', 'Q', 'g', 'w']),
        _ => false,
    };
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/';
    text.len().is_multiple_of(4) && ends_well && data.bytes().all(is_digit)
}

fn is_language(text: &str) -> bool {
    text.split('-').enumerate().all(|(position, part)| {
        let is_allowed =
            |byte: u8| byte.is_ascii_alphabetic() || (position > 0 && byte.is_ascii_digit());
        (1..=8).contains(&part.len()) && part.bytes().all(is_allowed)
    })
}

fn is_name_start(c: char) -> bool {
    c.is_alphabetic() || c == '_' || c == ':'
}

fn is_name_char(c: char) -> bool {
    is_name_start(c) || c.is_numeric() || matches!(c, '-' | '.' | '·' | '\u{300}'..='\u{36f}')
}
