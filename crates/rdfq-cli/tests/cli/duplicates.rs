//! Duplicates, composite keys and orphans.

use crate::judgement::{case, likely};
use crate::support::{Scratch, corpus, corpus_text, items, json, outcome, texts};
use std::collections::BTreeSet;

#[test]
fn each_repeated_row_is_one_finding() {
    assert_eq!(items(&json("duplicates", case("duprows.csv"), &[]), "clusters").len(), 60);
    let kinds: Vec<_> = likely(&case("duprows.csv")).iter().map(|it| it["kind"].clone()).collect();
    assert_eq!(kinds, ["duplicate"; 60]);
    assert_eq!(
        items(&json("audit", case("duprows.csv"), &["--without=duplicate"]), "findings").len(),
        0
    );
}

#[test]
fn a_duplicate_entity_is_linked_or_merged() {
    let lab =
        |n: usize| format!(":e{n} a :Lab ; :name 'Lab {0}' ; :street '{0} Mill Road' .\n", n % 50);
    let turtle = format!("PREFIX : <http://example.org/>\n{}", String::from_iter((0..51).map(lab)));
    let scratch = Scratch::with(&[("d.ttl", &turtle)]);
    for (format, triples) in [("same-as", 154), ("merge", 150)] {
        assert_eq!(
            outcome(&mut scratch.rdfq(&format!("duplicates d.ttl --format {format} -o p.rdfp"))).0,
            0
        );
        assert_eq!(outcome(&mut scratch.rdfq("apply d.ttl --patch p.rdfp -o new.nt")).0, 0);
        assert_eq!(scratch.read("new.nt").lines().count(), triples);
        assert_eq!(items(&json("duplicates", scratch.path("new.nt"), &[]), "clusters").len(), 0);
    }
}

#[test]
fn area_and_period_are_a_key_of_a_cube() {
    let row = |n: usize| format!("A{},{},{}.5\n", n / 20, 2000 + n % 20, n * 37 % 401);
    let scratch = Scratch::with(&[(
        "t.csv",
        &format!("area,year,rate\n{}", String::from_iter((0..600).map(row))),
    )]);
    assert!(
        texts(&json("rules", scratch.path("t.csv"), &[]), "rules")
            .contains(&"No two rows have the same area and year")
    );
}

#[test]
fn an_orphan_does_not_hide_its_foreign_key() {
    let [sales, shops] =
        ["sales.csv", "shops.csv"].map(|it| std::fs::read_to_string(case(it)).unwrap());
    let scratch = Scratch::with(&[("sales.csv", &sales), ("shops.csv", &shops)]);
    assert_eq!(outcome(&mut scratch.rdfq("lake init sales.csv shops.csv -o draft.lake")).0, 0);
    let (status, report, _) = outcome(&mut scratch.rdfq("lake check draft.lake"));
    assert!(status == 1 && report.contains("row 1001"), "{report}");
    let report =
        json("audit", scratch.path("sales.csv"), &[&scratch.path("shops.csv"), "--min-score=0.5"]);
    assert_eq!(texts(&report, "groups"), ["sales.shop_id lies within shops.shop_id"]);
}

#[test]
fn a_lake_schema_states_ranges_patterns_and_comparisons() {
    let table = "id,low,high,code\n1,2,10,AB\n2,-1,5,CD\n3,7,6,EF\n4,,1,x\n5,many,,GH\n";
    let schema = |condition: &str| {
        format!(
            "DATASET t FROM \"t.csv\" ENTITY T (id, low, high, code) unique(id, T) check({condition}, T) MAP T (id, low, high, code) FROM t"
        )
    };
    for (condition, rows) in
        [("low >= 0", &[2, 5][..]), ("low <= high", &[3]), (r#"code MATCHES "^[A-Z]+$""#, &[4])]
    {
        let scratch = Scratch::with(&[("t.csv", table), ("t.lake", &schema(condition))]);
        let (_, report, _) = outcome(&mut scratch.rdfq("lake check t.lake --format findings"));
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        let found: BTreeSet<_> =
            items(&report, "findings").iter().flat_map(|it| it["entity"].as_u64()).collect();
        assert_eq!(Vec::from_iter(found), rows, "{condition}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_benchmarks_of_matching_are_met_with_one_default() {
    for (name, least) in [("acm-dblp", 0.95), ("abt-buy", 0.6), ("cora", 0.82)] {
        let truth = corpus_text(&format!("duplicates/{name}/pairs.csv"));
        let truth: BTreeSet<_> = truth.lines().skip(1).collect();
        let found = json("duplicates", corpus(&format!("duplicates/{name}/records.csv")), &[]);
        let mut pairs = Vec::new();
        for rows in items(&found, "clusters").iter().map(|it| items(it, "entities")) {
            pairs.extend(
                (0..rows.len())
                    .flat_map(|b| (0..b).map(move |a| format!("{},{}", rows[a], rows[b]))),
            );
        }
        let right = pairs.iter().filter(|it| truth.contains(it.as_str())).count();
        let f1 = 2.0 * right as f64 / (pairs.len() + truth.len()) as f64;
        assert!(f1 >= least, "{name}: {f1}");
    }
}
