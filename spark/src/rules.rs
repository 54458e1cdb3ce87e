//! The steps of discovering rules, and of checking them.

use crate::graph::{Piece, Reached, key, outline, reached, term};
use crate::{failed, written};
use pyo3::prelude::*;
use rdfq::Graph;
use rdfq::dc::internal::{self as steps, Hand};
use rdfq::dc::{self, Discovery, PredicateKind};
use std::collections::BTreeMap;

/// The options of a search for all minimal rules.
#[pyclass(frozen)]
pub struct Search(Discovery);

#[pymethods]
impl Search {
    #[new]
    fn new(kinds: Vec<String>, pair_tolerance: f64, min_support: Option<usize>) -> PyResult<Self> {
        let kind = |name: &String| match name.as_str() {
            "same" => Ok(PredicateKind::Same),
            "cross" => Ok(PredicateKind::Cross),
            "single" => Ok(PredicateKind::Single),
            "constant" => Ok(PredicateKind::Constant),
            _ => Err(failed(format!("`{name}` is not same, cross, single or constant"))),
        };
        let kinds: Vec<_> = kinds.iter().map(kind).collect::<PyResult<_>>()?;
        let discovery = Discovery::new().with_predicates(kinds).with_tolerance(pair_tolerance);
        Ok(Self(min_support.into_iter().fold(discovery, Discovery::with_min_support)))
    }

    fn plan(&self, piece: &mut Piece) -> PyResult<String> {
        steps::plan_comparisons(&self.0, &piece.take().0).map_err(failed)
    }

    /// The rules as JSON, and as a rule file.
    fn finish(
        &self,
        plan: &str,
        piece: &mut Piece,
        counts: Vec<(Vec<u8>, u64)>,
    ) -> PyResult<[String; 2]> {
        let rules =
            steps::rules_from_evidence(&self.0, plan, &piece.take().0, counts).map_err(failed)?;
        Ok([written(|out| rules.write_json(out))?, written(|out| rules.write_dc(out))?])
    }
}

/// The evidence of the pairs between the piece's own entities and the others, or of all its pairs.
#[pyfunction]
pub fn compare(plan: &str, piece: &mut Piece, is_one_block: bool) -> PyResult<Vec<(Vec<u8>, u64)>> {
    let (graph, own) = piece.take();
    steps::compare_blocks(plan, &graph, (!is_one_block).then_some(&own)).map_err(failed)
}

/// A rule file, read against the properties of the data.
#[pyclass(frozen)]
pub struct Rules {
    rules: dc::Rules,
    outline: Graph,
}

type Card = (String, Vec<u32>, Vec<(u32, String)>);

#[pymethods]
impl Rules {
    #[new]
    fn new(file: &str, text: &str, properties: Vec<String>) -> PyResult<Self> {
        // What a constant means there depends on all the values of its column.
        if properties.iter().any(|property| property.starts_with("<urn:rdfq:table:")) {
            return Err(failed("the columns of a table are checked on one machine"));
        }
        let outline = outline(&properties);
        Ok(Self { rules: dc::Rules::parse(file, text, &outline).map_err(failed)?, outline })
    }

    fn texts(&self) -> Vec<String> {
        self.rules.iter().map(|rule| rule.text().into()).collect()
    }

    fn reach(&self) -> PyResult<Reached> {
        Ok(reached(&steps::reach(&self.rules, &self.outline).map_err(failed)?))
    }

    /// The bucket, the rule and the JSON of each entity that the piece owns.
    fn deal(&self, piece: &mut Piece, buckets: u32) -> PyResult<Vec<(u32, usize, String)>> {
        let (graph, own) = piece.take();
        let mut rows = Vec::new();
        for (rule, hands) in
            steps::deal(&self.rules, &graph, &own, buckets).map_err(failed)?.iter().enumerate()
        {
            for hand in hands {
                let cells = hand.cells.iter().map(|(at, value)| (*at, key(value))).collect();
                let card: Card = (key(&hand.entity), hand.buckets.clone(), cells);
                let card = serde_json::to_string(&card).map_err(failed)?;
                rows.extend(hand.buckets.iter().map(|&bucket| (bucket, rule, card.clone())));
            }
        }
        Ok(rows)
    }

    /// For each rule that has some of these rows: its violations, and their entities.
    fn check(
        &self,
        bucket: u32,
        rows: Vec<(usize, String)>,
    ) -> PyResult<Vec<(usize, u64, Vec<String>)>> {
        let mut by_rule = BTreeMap::<usize, Vec<Hand>>::new();
        for (rule, card) in rows {
            let (entity, buckets, cells): Card = serde_json::from_str(&card).map_err(failed)?;
            let cells = cells.iter().map(|(at, value)| (*at, term(value))).collect();
            by_rule.entry(rule).or_default().push(Hand { entity: term(&entity), buckets, cells });
        }
        let check = |(position, rule)| {
            let found = steps::check_bucket(rule, bucket, by_rule.get(&position)?).map_err(failed);
            Some(found.map(|(count, all)| {
                (position, count, all.iter().map(ToString::to_string).collect())
            }))
        };
        self.rules.iter().enumerate().filter_map(check).collect()
    }
}
