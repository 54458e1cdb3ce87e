//! How interesting a constraint is: a weighted mean of coverage, conciseness and peculiarity.

use super::columns::Step;
use super::document::Object;
use super::miner::Found;
use super::outline::Placed;
use rdfq_core::internal::{rdf, xsd};
use rustc_hash::FxHashMap;

/// The part of its peculiarity that is left to what could be said of almost any data.
const COMMONPLACE: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Word<'a> {
    Path(&'a [Step]),
    Operator(&'a str),
    Constant(&'a Object),
}

fn words(found: &Found) -> [Word<'_>; 3] {
    let operator = Word::Operator(found.parameter);
    // Every bound is a different number, which makes none of them peculiar.
    let is_bound = found.parameter.ends_with("Inclusive");
    [
        Word::Path(&found.route),
        operator,
        if is_bound { operator } else { Word::Constant(&found.argument) },
    ]
}

fn is_commonplace(found: &Found) -> bool {
    let is_text = |object: &Object| {
        object.terms().iter().any(|term| [xsd::STRING, rdf::LANG_STRING].contains(&term.text()))
    };
    match found.parameter {
        "nodeKind" | "minLength" | "maxLength" | "languageIn" | "uniqueLang" => true,
        "class" => found.route.is_empty(),
        "datatype" | "or" => is_text(&found.argument),
        "pattern" => !found.argument.terms()[0].text().ends_with('$'),
        "minInclusive" => found.argument.terms()[0].text() == "0",
        _ => false,
    }
}

/// Each constraint with its score, best first.
pub(super) fn rank(placed: Vec<Placed>, weights: [f64; 3]) -> Vec<(f64, Placed)> {
    let mut uses = FxHashMap::<_, f64>::default();
    placed.iter().flat_map(|(_, f)| words(f)).for_each(|w| *uses.entry(w).or_default() += 1.0);
    let total = placed.len() as f64;
    let widest = placed.iter().map(|(_, found)| found.support).max().unwrap_or(1) as f64;
    let score = |(_, found): &Placed| {
        let share = found.covered as f64 / found.support as f64;
        let coverage = share * (found.support as f64).ln_1p() / widest.ln_1p();
        let conciseness = 1.0 / (found.size + found.route.len().saturating_sub(1)) as f64;
        let rarity = words(found).map(|word| (total / uses[&word]).ln_1p() / total.ln_1p());
        let discount = if is_commonplace(found) { COMMONPLACE } else { 1.0 };
        let peculiarity = discount * rarity.iter().sum::<f64>() / 3.0;
        let parts = [coverage, conciseness, peculiarity].into_iter().zip(weights);
        parts.map(|(part, weight)| part * weight).sum::<f64>() / weights.iter().sum::<f64>()
    };
    let scores: Vec<_> = placed.iter().map(score).collect();
    let mut ranked: Vec<_> = scores.into_iter().zip(placed).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked
}
