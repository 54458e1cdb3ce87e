//! Whether the exceptions to a dependency look like noise.
//!
//! Noise strikes every group alike, and its victims agree with each other only by chance. True
//! exceptions gather in a few groups, and come in blocs: the Springfields of other states.

use rustc_hash::FxHashMap;

/// In natural data, about this many values occur once for each that occurs twice.
const LONERS_PER_BLOC: f64 = 2.0;
/// Smaller groups, or fewer, say too little of how their exceptions vary.
const FEWEST_TO_VARY: usize = 6;

/// How the values of entities that share a key differ.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dissent {
    /// The entities outside their group's majority.
    pub exceptions: usize,
    /// The share of values that would have to be drawn at random to give this much disagreement.
    pub noise: f64,
    /// The groups with an exception, over as many as noise would leave so. It is near 1 for noise.
    pub spread: f64,
    /// The share of the exceptions that are in blocs beyond what chance gives, or are as many loners
    /// as would come with those.
    pub in_blocs: f64,
    /// How much the share of exceptions varies among the larger groups, over how much noise would.
    /// Namesakes leave some groups pure and split others.
    pub dispersion: f64,
}

impl Dissent {
    /// From each entity's key and value.
    pub fn of(mut cases: Vec<[u32; 2]>) -> Self {
        cases.sort_unstable();
        let groups = cases.chunk_by(|a, b| a[0] == b[0]).filter(|group| group.len() > 1);
        let (mut sizes, mut larger, mut minorities) = (Vec::new(), Vec::new(), Vec::new());
        let (mut uses, mut dissents) =
            (FxHashMap::<u32, f64>::default(), FxHashMap::<u32, f64>::default());
        let (mut tested, mut disagreeing) = (0.0, 0.0);
        for group in groups {
            let mut blocs: Vec<_> =
                group.chunk_by(PartialEq::eq).map(|it| (it.len() as f64, it[0][1])).collect();
            let size = group.len() as f64;
            blocs.iter().for_each(|&(count, value)| *uses.entry(value).or_default() += count);
            disagreeing +=
                blocs.iter().map(|(count, _)| count * (size - count)).sum::<f64>() / (size - 1.0);
            tested += size;
            blocs.sort_by(|a, b| a.0.total_cmp(&b.0));
            blocs.pop();
            blocs.iter().for_each(|&(count, value)| *dissents.entry(value).or_default() += count);
            sizes.push(size);
            larger.extend(
                (group.len() >= FEWEST_TO_VARY).then(|| [size, blocs.iter().map(|it| it.0).sum()]),
            );
            minorities.extend((!blocs.is_empty()).then_some((size, blocs)));
        }
        let exceptions: f64 =
            minorities.iter().flat_map(|(_, blocs)| blocs).map(|(count, _)| count).sum();
        if exceptions == 0.0 {
            return Self { spread: 1.0, ..Self::default() };
        }
        // The counts are whole, so the order in which they are added does not matter.
        let by_chance =
            1.0 - uses.values().map(|count| count * count).sum::<f64>() / (tested * tested);
        let impure: f64 =
            sizes.iter().map(|&size| 1.0 - (1.0 - exceptions / tested).powf(size)).sum();
        let bloc = |size: f64, &(count, value): &(f64, u32)| {
            // As many as its group would have of this value, going by the other groups' exceptions.
            let expected = size * (exceptions / tested) * (dissents[&value] - count + 0.5)
                / (exceptions - count + 1.0);
            let is_bloc = count >= 2.0 && count > expected + 3.0 * expected.sqrt() + 0.5;
            if is_bloc { count + LONERS_PER_BLOC } else { 0.0 }
        };
        let in_blocs: f64 = minorities
            .iter()
            .map(|(size, blocs)| blocs.iter().map(|it| bloc(*size, it)).sum::<f64>())
            .sum();
        Self {
            exceptions: exceptions as usize,
            noise: 1.0 - (1.0 - disagreeing / tested / by_chance).max(0.0).sqrt(),
            spread: (minorities.len() as f64 / impure).min(1.0),
            in_blocs: (in_blocs / exceptions).min(1.0),
            dispersion: dispersion(larger),
        }
    }

    /// Whether a dependency with this much against it is still certain.
    pub fn is_noise(&self) -> bool {
        let is_scattered = self.spread >= 0.75 && self.in_blocs <= 0.3 && self.dispersion <= 3.0;
        self.exceptions >= 10 && self.noise <= 0.35 && is_scattered
    }
}

/// Pearson's statistic for each group, from the groups' sizes and exceptions.
fn dispersion(mut groups: Vec<[f64; 2]>) -> f64 {
    let [size, exceptions] = [0, 1].map(|at| groups.iter().map(|it| it[at]).sum::<f64>());
    if groups.len() < FEWEST_TO_VARY || exceptions == 0.0 {
        return 1.0;
    }
    // So that rounding does not depend on how the keys are numbered.
    groups.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let rate = exceptions / size;
    let misfit = |[size, exceptions]: &[f64; 2]| {
        (exceptions - size * rate).powi(2) / (size * rate * (1.0 - rate))
    };
    groups.iter().map(misfit).sum::<f64>() / groups.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scattered_exceptions_are_noise_and_namesakes_are_not() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut dissent = |value: &mut dyn FnMut(u32, &mut fastrand::Rng) -> u32| {
            Dissent::of((0..2000).map(|n| [n % 100, value(n % 100, &mut random)]).collect())
        };
        assert!(
            dissent(&mut |key, random| if random.u8(..4) == 0 {
                random.u32(..30)
            } else {
                key % 30
            })
            .is_noise()
        );
        assert!(
            !dissent(&mut |key, random| key % 30 + u32::from(key < 20 && random.bool())).is_noise()
        );
        assert!(!dissent(&mut |_, random| u32::from(random.u8(..10) == 0)).is_noise());
    }

    #[test]
    fn namesakes_in_many_places_are_no_noise_beside_large_groups_that_are_pure() {
        let namesakes =
            (0..1200).map(|n| [n / 4, if n % 4 == 0 { n * 7 % 47 } else { n / 4 % 50 }]);
        let scattered = (0..80).map(|n| [1000 + n / 10, n * 3 % 50]);
        let pure = (0..160).map(|n| [2000 + n / 20, n / 20]);
        assert!(Dissent::of(namesakes.clone().collect()).is_noise());
        let mixed = Dissent::of(namesakes.chain(scattered).chain(pure).collect());
        assert!(!mixed.is_noise() && Dissent { dispersion: 1.0, ..mixed }.is_noise(), "{mixed:?}");
    }
}
