//! Numbers that are the product of what the words of their names stand for, as a unit's size is.

use super::{Names, humps};
use crate::Check;
use crate::column::{Case, Column};
use crate::data::Cell;
use crate::numbers::written;
use rdfq_check::Evidence;
use rdfq_check::prose::thousands;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// In powers of ten: the values that agree, and those that are only rounded otherwise.
const SAME: f64 = 0.0005;
const ROUNDED: f64 = 0.01;
const ROUNDS: usize = 6;
/// So many different values of compound names must be exact products for any to be expected.
const FEWEST_PRODUCTS: usize = 15;

/// A value's logarithm as the sum of those of its name's words, each times its power.
struct Equation<'a> {
    cell: Cell,
    words: Vec<(&'a str, f64)>,
    size: f64,
}

/// What follows "per" divides, and a last digit is a power: `KiloGM-PER-M3`.
fn factors(name: &str) -> Vec<(&str, f64)> {
    let (mut powers, mut sign) = (BTreeMap::<&str, f64>::new(), 1.0);
    for term in name.split(['-', ' ']) {
        if term.eq_ignore_ascii_case("per") {
            sign = -1.0;
            continue;
        }
        let bare = term
            .strip_suffix(|c| ('2'..='9').contains(&c))
            .filter(|it| it.ends_with(char::is_alphabetic));
        let power = bare.and_then(|it| term[it.len()..].parse().ok()).unwrap_or(1.0);
        humps(bare.unwrap_or(term))
            .for_each(|word| *powers.entry(word).or_default() += sign * power);
    }
    powers.into_iter().filter(|it| it.1 != 0.0).collect()
}

type Sizes<'a> = FxHashMap<&'a str, f64>;

impl Equation<'_> {
    fn expected(&self, sizes: &Sizes<'_>, but: Option<&str>) -> Option<f64> {
        let words = self.words.iter().filter(|it| Some(it.0) != but);
        words.map(|(word, power)| Some(sizes.get(word)? * power)).sum()
    }
}

/// Gives each word the size on which most of its equations agree, as far as the other words are known.
fn solve<'a>(equations: &[Equation<'a>]) -> Sizes<'a> {
    let mut sizes = Sizes::default();
    for _ in 0..ROUNDS {
        let mut votes = FxHashMap::<_, Vec<(f64, bool)>>::default();
        for equation in equations.iter().filter(|it| it.size.is_finite()) {
            for &(word, power) in &equation.words {
                let vote = equation
                    .expected(&sizes, Some(word))
                    .map(|rest| (equation.size - rest) / power);
                votes
                    .entry(word)
                    .or_default()
                    .extend(vote.map(|it| (it, equation.words.len() == 1)));
            }
        }
        let winner = |(word, mut votes): (_, Vec<(f64, bool)>)| {
            votes.sort_by(|a, b| a.0.total_cmp(&b.0));
            let blocs = votes.chunk_by(|a, b| b.0 - a.0 < SAME / 2.0);
            let bloc = blocs.max_by_key(|it| (it.len(), it.iter().any(|it| it.1)))?;
            Some((word, bloc[bloc.len() / 2].0))
        };
        sizes = votes.into_iter().filter_map(winner).collect();
    }
    sizes
}

/// Whether enough compound names are made of words that other names have too, and some word stands
/// alone, from which the sizes of the others could follow.
fn may_have_products(equations: &[Equation<'_>]) -> bool {
    if equations.iter().all(|it| it.words.len() != 1) {
        return false;
    }
    let mut uses = FxHashMap::<&str, usize>::default();
    equations.iter().flat_map(|it| &it.words).for_each(|it| *uses.entry(it.0).or_default() += 1);
    let is_compound =
        |it: &&Equation<'_>| it.words.len() > 1 && it.words.iter().all(|it| uses[it.0] > 1);
    equations.iter().filter(is_compound).count() >= FEWEST_PRODUCTS
}

pub(super) fn doubts(names: &Names<'_>, column: &Column<'_>) -> Vec<Evidence> {
    let equation = |cell: Cell| {
        let size = column.number(cell.1).filter(|it| *it >= 0.0)?.log10();
        Some(Equation { cell, words: factors(names.of(cell.0)?), size })
    };
    let equations: Vec<_> = column.cells().filter_map(equation).collect();
    if !may_have_products(&equations) {
        return Vec::new();
    }
    let sizes = solve(&equations);
    let fits = |it: &&Equation<'_>| {
        it.expected(&sizes, None).is_some_and(|size| (size - it.size).abs() < SAME)
    };
    let mut support = FxHashMap::<&str, [usize; 2]>::default();
    for equation in
        equations.iter().filter(|it| it.size.is_finite() && it.expected(&sizes, None).is_some())
    {
        for (word, _) in &equation.words {
            support.entry(word).or_default()[usize::from(fits(&equation))] += 1;
        }
    }
    // A word that only one name bears out could have any size.
    let is_sure =
        |word: &str| support.get(word).is_some_and(|&[against, with]| with >= 2 && with > against);
    let judged: Vec<_> = equations
        .iter()
        .filter(|it| !it.words.is_empty() && it.words.iter().all(|it| is_sure(it.0)))
        .collect();
    let mut products: Vec<_> = judged
        .iter()
        .copied()
        .filter(fits)
        .filter(|it| it.words.len() > 1)
        .map(|it| it.cell.1)
        .collect();
    let (exact, words) = (products.len(), support.keys().filter(|it| is_sure(it)).count());
    products.dedup();
    if products.len() < FEWEST_PRODUCTS
        || exact < 2 * words
        || 3 * exact < 2 * judged.iter().filter(|it| it.words.len() > 1).count()
    {
        return Vec::new();
    }
    let doubt = |equation: &&Equation<'_>| {
        let size =
            equation.expected(&sizes, None).filter(|it| (it - equation.size).abs() > ROUNDED)?;
        let is_round = |size: f64| (size - size.round()).abs() < 1e-6;
        let shift = size - equation.size;
        let new = match column.number(equation.cell.1)? {
            _ if is_round(size) => Some(10f64.powi(size.round() as i32)),
            number => ((shift - shift.round()).abs() < SAME)
                .then(|| number * 10f64.powi(shift.round() as i32)),
        };
        let expected: f64 = format!("{:.3e}", 10f64.powf(size)).parse().ok()?;
        let expected =
            if size.abs() > 6.0 { format!("{expected:e}") } else { expected.to_string() };
        let case = Case {
            check: Check::AgainstName,
            claim: format!("{} is not the product that the words of the name give", column.name),
            reason: format!(
                "by its name it is about {expected}, and {} others are just what theirs give",
                thousands(exact)
            ),
            chance: 0.8,
            new: new.map(|it| column.like(equation.cell.1, &written(it))),
        };
        Some(column.doubts([equation.cell], &case))
    };
    judged.iter().filter_map(doubt).flatten().collect()
}
