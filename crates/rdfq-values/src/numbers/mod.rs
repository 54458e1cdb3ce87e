//! Numbers that the rest of their column or their place speaks against.

pub(crate) mod points;
pub(crate) mod slips;

/// To twelve digits, which drops the noise of binary fractions, and with no exponent.
pub(crate) fn written(number: f64) -> String {
    format!("{number:.11e}").parse().unwrap_or(number).to_string()
}

/// The value below which this share of the sorted `numbers` lie.
fn quantile(numbers: &[f64], share: f64) -> f64 {
    numbers[((numbers.len() - 1) as f64 * share).round() as usize]
}

fn median(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let mut numbers = Vec::from_iter(numbers);
    let middle = numbers.len() / 2;
    *numbers.select_nth_unstable_by(middle, f64::total_cmp).1
}
