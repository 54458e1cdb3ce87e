//! Whether "a is never above b" is a law, or only what a gap between two ranges makes usual.

/// A smooth tail has about twice as many cases just inside any point as just outside it.
const STEEPEST_TAIL: usize = 4;
/// An exception is just over the line if the usual case is this many times as far from it.
const NEAR: f64 = 3.0;
/// Fewer dates that are out of order say nothing of a tail, and are seldom meant.
const FEWEST_DATES: usize = 8;

/// Whether the differences `b - a`, a few of which are negative, run through zero with no break.
/// The nearer half of those exceptions is held against the cases as near on the other side.
pub fn crosses_smoothly(differences: &[f64], are_dates: bool) -> bool {
    let mut beyond: Vec<_> = differences.iter().filter(|&&it| it < 0.0).map(|it| -it).collect();
    if beyond.len() < if are_dates { FEWEST_DATES } else { 1 } {
        return false;
    }
    beyond.sort_unstable_by(f64::total_cmp);
    let reach = beyond[beyond.len() / 2];
    // A mistake lands anywhere, and a tail just over the line, with others near it.
    let farther = differences.iter().filter(|&&it| it > NEAR * reach).count();
    if beyond.len() == 1 && farther + 1 == differences.len() {
        return false;
    }
    if !are_dates && beyond.len() >= 3 && 2 * farther > differences.len() {
        return true;
    }
    let outside = beyond.partition_point(|&it| it <= reach);
    let inside = differences.iter().filter(|&it| (0.0..=reach).contains(it)).count();
    // A tail grows towards the line. Nobody is hired as an infant, so one hired unborn stands apart.
    if are_dates && 2 * inside < outside {
        return false;
    }
    // Whole numbers put a step's worth of ties on the line itself.
    let ties = differences.iter().filter(|&&it| it == 0.0).count().min(STEEPEST_TAIL * outside);
    inside - ties <= STEEPEST_TAIL * outside + 3 * outside.isqrt() + 5
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tail_is_smooth_and_swapped_values_are_not() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut bell = |mean: f64| mean + (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
        assert!(crosses_smoothly(&Vec::from_iter((0..3000).map(|_| bell(2.2))), false));
        let lives = (0..3000).map(|n| bell(5.0) * if n % 100 == 0 { -1.0 } else { 1.0 });
        assert!(!crosses_smoothly(&Vec::from_iter(lives), false));
    }

    #[test]
    fn dates_beyond_an_empty_gap_are_no_tail_however_many_they_are() {
        for wrong in [3, 8, 50] {
            let ages = (0..5000).map(|n| if n < wrong { -2.0 } else { 18.0 + f64::from(n % 8) });
            assert!(!crosses_smoothly(&Vec::from_iter(ages), true));
        }
    }
}
