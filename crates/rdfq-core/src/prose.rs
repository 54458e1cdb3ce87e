//! Numbers and lists as they are written in sentences.

/// `1234567` as "1,234,567".
pub fn thousands(number: impl TryInto<u64>) -> String {
    let digits = number.try_into().unwrap_or(u64::MAX).to_string();
    let mut text = String::new();
    for (position, digit) in digits.char_indices() {
        if position > 0 && (digits.len() - position).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// "1 entity", "1,200 entities".
pub fn count(number: impl TryInto<u64>, one: &str, many: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {}", thousands(number), if number == 1 { one } else { many })
}

/// `0.025` as "2.5%". A share between the extremes never rounds to 0% or 100%.
pub fn percent(share: f64) -> String {
    let tenths = (share * 1000.0).round();
    let tenths = if share > 0.0 && share < 1.0 { tenths.clamp(1.0, 999.0) } else { tenths };
    format!("{}%", tenths / 10.0)
}

/// "a", "a and b", "a, b and c", with `conjunction` in place of "and".
pub fn list(items: impl IntoIterator<Item = impl Into<String>>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(Into::into).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_in_a_sentence() {
        assert_eq!(thousands(1_234_567), "1,234,567");
        assert_eq!(count(1, "entity", "entities"), "1 entity");
        assert_eq!(percent(0.025), "2.5%");
        assert_eq!(percent(0.99999), "99.9%");
        assert_eq!(list(["a", "b", "c"], "or"), "a, b or c");
    }
}
