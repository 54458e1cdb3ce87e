//! The quality of repairs on the corpus. The clean data is seen only by the tests.

use crate::support::{corpus, items, json};
use rdfq::internal::table;
use rdfq::repair::Repairer;
use rdfq::{Graph, Term, Triple};
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

fn graph(name: &str) -> Graph {
    rdfq::io::load(corpus(&format!("graphs/{name}"))).unwrap()
}

fn repairs(data: &Path, options: &[&str]) -> Vec<Json> {
    items(&json("repair", data, options), "repairs").to_vec()
}

/// A table's cells by row and column, with numbers in one spelling.
fn cells(path: &Path) -> BTreeMap<(u64, String), String> {
    texts(path).into_iter().map(|(place, text)| (place, canonical(&text))).collect()
}

fn texts(path: &Path) -> BTreeMap<(u64, String), String> {
    let cell = |triple: Triple| {
        let (_, row) = table::row_of(triple.subject().text()).unwrap();
        let (_, column) = table::column_of(triple.property().text()).unwrap();
        ((row as u64, column.replace('-', "_")), triple.object().text().to_owned())
    };
    rdfq::io::load(path).unwrap().triples().map(cell).collect()
}

fn canonical(text: &str) -> String {
    text.parse::<f64>().map_or_else(|_| text.to_owned(), |number| number.to_string())
}

fn f1(name: &str, with_rules: bool, options: &[&str]) -> f64 {
    f1_outside(&BTreeSet::new(), name, with_rules, options)
}

/// With the right values of 20 rows, drawn from those with an error. They are not scored.
fn f1_with_corrected_rows(name: &str) -> f64 {
    let [dirty, clean] =
        ["dirty", "clean"].map(|it| cells(&corpus(&format!("tables/repair/{name}/{it}.csv"))));
    let wrong = dirty.keys().chain(clean.keys()).filter(|&it| dirty.get(it) != clean.get(it));
    let wrong: BTreeSet<_> = wrong.map(|(row, _)| *row).collect();
    let rows = BTreeSet::from_iter(fastrand::Rng::with_seed(0).choose_multiple(wrong, 20));
    let written = texts(&corpus(&format!("tables/repair/{name}/dirty.csv")));
    let columns: BTreeSet<_> = dirty.keys().map(|(_, column)| column.as_str()).collect();
    let mut text = format!("row,{}", Vec::from_iter(columns.clone()).join(","));
    for &row in &rows {
        text += &format!("\n{row}");
        for &column in &columns {
            // A person leaves a right number in the spelling that it has.
            let place = (row, column.to_owned());
            let cells = if dirty.get(&place) == clean.get(&place) { &written } else { &clean };
            let cell = cells.get(&place).map_or("", String::as_str);
            text += &format!(",\"{}\"", cell.replace('"', "\"\""));
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("corrected.csv");
    std::fs::write(&file, text).unwrap();
    f1_outside(&rows, name, true, &["--corrected", file.to_str().unwrap()])
}

fn f1_outside(rows: &BTreeSet<u64>, name: &str, with_rules: bool, options: &[&str]) -> f64 {
    let file = |file| corpus(&format!("tables/repair/{name}/{file}"));
    let rules = file("constraints.txt");
    let rules = ["--rules", rules.to_str().unwrap()];
    let mut repairs =
        repairs(&file("dirty.csv"), &[options, &rules[..2 * usize::from(with_rules)]].concat());
    repairs.retain(|it| !rows.contains(&it["entity"].as_u64().unwrap()));
    let (dirty, clean) = (cells(&file("dirty.csv")), cells(&file("clean.csv")));
    let places: BTreeSet<_> =
        dirty.keys().chain(clean.keys()).filter(|it| !rows.contains(&it.0)).collect();
    let wrong = places.into_iter().filter(|&place| dirty.get(place) != clean.get(place)).count();
    let is_right = |repair: &&Json| {
        let place =
            (repair["entity"].as_u64().unwrap(), repair["property"].as_str().unwrap().to_owned());
        let new = repair["new"].as_str().map(canonical);
        new.as_ref() == clean.get(&place) && new.as_ref() != dirty.get(&place)
    };
    let right = repairs.iter().filter(is_right).count() as f64;
    let (precision, recall) = (right / repairs.len() as f64, right / wrong as f64);
    let f1 = 2.0 * right / (repairs.len() + wrong) as f64;
    println!(
        "{name}, rules given: {with_rules}, corrected rows: {}: precision {precision:.3}, recall {recall:.3}, F1 {f1:.3}",
        rows.len()
    );
    f1
}

#[test]
#[ignore = "needs the corpus"]
fn hospital_is_repaired() {
    assert!(f1("hospital", true, &[]) >= 0.95);
    assert!(f1("hospital", false, &[]) >= 0.92);
}

#[test]
#[ignore = "needs the corpus"]
fn flights_are_repaired_by_their_reliable_sources() {
    assert!(f1("flights", true, &["--source", "src"]) >= 0.86);
}

#[test]
#[ignore = "needs the corpus"]
fn beers_and_tax_are_repaired_in_part() {
    assert!(f1("beers", true, &[]) >= 0.06);
    assert!(f1("tax", true, &[]) >= 0.55);
    assert!(f1_with_corrected_rows("beers") >= 0.9);
    assert!(f1_with_corrected_rows("tax") >= 0.65);
}

#[test]
#[ignore = "needs the corpus"]
fn clean_data_is_left_alone() {
    for name in [
        "tables/repair/hospital/clean.csv",
        "tables/repair/tax/clean.csv",
        "graphs/nomisma.nt",
        "graphs/hito.ttl",
    ] {
        let (changed, values) =
            (repairs(&corpus(name), &[]).len(), rdfq::io::load(corpus(name)).unwrap().len());
        println!("{name}: {changed} of {values} values changed");
        assert!(500 * changed < values);
    }
}

/// Hides a property of a seeded fifth of its subjects. Gives each proposal's confidence, and whether
/// it is right. An entity with no proposal counts as wrong.
fn fill(name: &str, property: &str) -> Vec<(f64, bool)> {
    let whole = graph(name);
    let property = rdfq::internal::Names::new(&whole).find_property(property).unwrap();
    let subjects =
        whole.triples().filter(|it| *it.property() == property).map(|it| it.subject().clone());
    let mut random = fastrand::Rng::with_seed(0);
    let mut hidden: BTreeSet<Term> = subjects.collect();
    hidden.retain(|_| random.u8(..5) == 0);
    let is_shown = |it: &Triple| *it.property() != property || !hidden.contains(it.subject());
    let repairer = Repairer::new().with_filled(property.clone()).with_min_confidence(0.0);
    let result = repairer.run(&whole.triples().filter(is_shown).collect()).unwrap();
    let fills = result.repairs().iter().filter(|it| *it.property() == property);
    let fills: BTreeMap<_, _> = fills.map(|it| (it.entity(), it)).collect();
    let judged = |entity: &Term| {
        fills.get(entity).map_or((0.0, false), |fill| {
            (
                fill.confidence(),
                whole.objects(entity, &property).any(|it| Some(&it) == fill.new_value()),
            )
        })
    };
    hidden.iter().map(judged).collect()
}

/// The share that is right; that is at least 0.9 sure; that is right of those; and the expected
/// calibration error over ten bins.
fn measures(name: &str, fills: &[(f64, bool)]) -> [f64; 4] {
    let count = |least: f64, only_right: bool| {
        fills.iter().filter(|&&(sure, right)| sure >= least && (right || !only_right)).count()
            as f64
    };
    let mut gaps = [0.0; 10];
    for &(sure, right) in fills {
        gaps[((sure * 10.0) as usize).min(9)] += sure - f64::from(right);
    }
    let (all, error) = (fills.len() as f64, gaps.iter().map(|gap| gap.abs()).sum::<f64>());
    let measures = [
        count(0.0, true) / all,
        count(0.9, false) / all,
        count(0.9, true) / count(0.9, false),
        error / all,
    ];
    println!("{name}: right, sure, right when sure, calibration error: {measures:.3?}");
    measures
}

#[test]
#[ignore = "needs the corpus"]
fn hidden_nationalities_are_filled_with_calibrated_confidence() {
    let all = [("fb13-people.nt", "nationality", 0.83), ("codex-m.nt", "P27", 0.86)];
    let all = all.map(|(name, property, least)| (measures(name, &fill(name, property)), least));
    for ([right, sure, right_when_sure, error], least) in all {
        assert!(right >= least && sure >= 0.55 && right_when_sure >= 0.95 && error <= 0.03);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn false_triples_are_less_plausible_than_true_ones() {
    let [false_ones, true_ones] = ["false-triples", "validtest-true"]
        .map(|part| graph(&format!("codex-s-{part}.nt")).triples().collect::<Vec<_>>());
    let mixed: Graph = graph("codex-s.nt").triples().chain(false_ones.clone()).collect();
    let model = Repairer::new().fit(&mixed).unwrap();
    let [low, high] = [&false_ones, &true_ones].map(|triples| model.plausibility(&mixed, triples));
    let (mut pairs, mut in_order) = (0.0, 0.0);
    for (false_one, low) in false_ones.iter().zip(&low) {
        for (_, high) in
            true_ones.iter().zip(&high).filter(|(it, _)| it.property() == false_one.property())
        {
            pairs += 1.0;
            in_order += if low == high { 0.5 } else { f64::from(low < high) };
        }
    }
    println!("codex-s: area under the ROC curve, within properties: {:.3}", in_order / pairs);
    // A guard against getting worse. The aim is 0.76.
    assert!(in_order / pairs >= 0.70);
}
