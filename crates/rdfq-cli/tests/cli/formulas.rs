//! Rules with arithmetic, lists and patterns, and rules that test nothing.

use crate::judgement::{case, likely};
use crate::support::{Scratch, items, json, outcome, texts};

/// Row 8 has a wrong total, and row 20 a quantity with the wrong sign.
fn orders() -> String {
    let row = |n: usize| {
        let (cents, qty) = (1037 + 211 * (n % 23), 1 + n % 7);
        let total = (cents * qty + if n == 7 { 1000 } else { 0 }) as f64 / 100.0;
        format!("{:.2},{}{qty},{total:.2}\n", cents as f64 / 100.0, if n == 19 { "-" } else { "" })
    };
    (0..600).map(row).fold("unit_price,qty,total\n".to_owned(), |table, row| table + &row)
}

#[test]
fn a_product_is_found_and_stated_and_the_wrong_factor_is_blamed() {
    let scratch = Scratch::with(&[("t.csv", &orders())]);
    let path = scratch.path("t.csv");
    assert_eq!(texts(&json("rules", &path, &[]), "rules")[0], "total is always unit_price × qty");
    let report = json("check", &path, &["--rules", &case("arith.dc")]);
    let mut rows =
        Vec::from_iter(items(&report["rules"][0], "exceptions").iter().flat_map(|it| it.as_u64()));
    rows.sort_unstable();
    assert_eq!(rows, [8, 20]);
    let mut fixes: Vec<_> = likely(&path)
        .iter()
        .map(|it| format!("{} {}", it["property"], it["fix"]["value"]))
        .collect();
    fixes.sort();
    assert_eq!(fixes, [r#""qty" "6""#, r#""total" "25.14""#]);
}

const DATA: &str = r#"PREFIX : <http://example.org/>
    :a :x 2 ; :y 3 ; :z 6 ; :code "AB12" ; :size "small" ; :born "1990-01-01"^^<http://www.w3.org/2001/XMLSchema#date> .
    :b :x 1 ; :y 3 ; :z 0.33 ; :code "ab1", "CD34" ; :size "huge" .
    :c :x 4, 5 ; :y 0 ; :z "none" ; :code "NULL" ; :size "small" ."#;

#[test]
fn a_rule_its_saved_copy_and_its_export_agree() {
    let scratch = Scratch::with(&[("d.ttl", DATA)]);
    for (rule, expected) in [
        ("a.z != a.x * a.y", "b"),
        ("a.z != a.x / a.y", "a"),
        ("a.z = a.x/a.y ROUNDED 3", ""),
        ("ABS(a.y - (a.x - 1)) * 2 >= 6", "bc"),
        ("LENGTH(a.code) != 4", "b"),
        (r#"a.code NOT MATCHES "^[A-Z]{2}\\d+$""#, "b"),
        (r#"a.size NOT IN ("small", "large")"#, "b"),
        ("a.x IN (2.0, 5) AND a.size = b.size", "ac"),
    ] {
        scratch.file("r.dc", format!("DENY {rule}"));
        for format in ["dc", "shacl"] {
            let written =
                outcome(&mut scratch.rdfq(&format!("rules d.ttl --rules r.dc --format {format}")));
            assert_eq!(written.0, 0, "{}", written.2);
            scratch.file(if format == "dc" { "saved.dc" } else { "saved.ttl" }, written.1);
        }
        let letters =
            |entities: Vec<String>| {
                String::from_iter("abc".chars().filter(|it| {
                    entities.iter().any(|entity| entity.contains(&format!("org/{it}>")))
                }))
            };
        for file in ["r.dc", "saved.dc"] {
            let report = json("check", scratch.path("d.ttl"), &["--rules", &scratch.path(file)]);
            assert_eq!(
                letters(vec![report["rules"][0]["entities"].to_string()]),
                expected,
                "{rule}"
            );
        }
        let report =
            json("validate", scratch.path("d.ttl"), &["--shapes", &scratch.path("saved.ttl")]);
        assert_eq!(
            letters(items(&report, "results").iter().map(ToString::to_string).collect()),
            expected,
            "{rule}"
        );
    }
}

fn checked(command: &str, rules: &str) -> (i32, String) {
    let scratch = Scratch::with(&[("d.ttl", DATA), ("r.dc", rules)]);
    let (status, output, messages) =
        outcome(&mut scratch.rdfq(&format!("{command} d.ttl --rules r.dc")));
    (status, output + &messages)
}

#[test]
fn a_rule_that_cannot_compare_does_not_pass() {
    for (rule, cause) in [
        ("DENY a.born > 2026", "born has dates and 2026 is a number"),
        ("DENY a.x <= a.born", "so they never compare"),
        ("DENY a.x != a.size + 1", "size has no numbers or dates"),
    ] {
        let (status, said) = checked("check", rule);
        assert!(status != 0 && said.contains(cause) && !said.contains("ok  "), "{said}");
        assert!(checked("audit", rule).1.contains(cause));
    }
    assert_eq!(checked("check", "DENY a.born > 2026-01-01").0, 0);
}

#[test]
fn a_doubtful_rule_gets_a_warning() {
    for (rules, warning) in [
        (
            r#"DENY a.size = "smal" AND a.y > 9"#,
            r#"no entity has size "smal"; the nearest is small"#,
        ),
        ("DENY a.y > 5 AND a.y < 1", "exclude each other"),
        ("DENY a.y > 5 AND a.y ABSENT", "exclude each other"),
        ("RULE r DENY a.y > 5 RULE r DENY a.y < 0", "an earlier rule has the same name"),
    ] {
        let (_, said) = checked("check", rules);
        assert!(said.contains(warning), "{said}");
    }
    assert!(
        !checked("check", r#"DENY a.size = "void" DENY a.y > 5 AND a.y < 9"#).1.contains("warning")
    );
}

#[test]
fn a_broken_formula_is_refused_at_its_place() {
    let deep = format!("DENY a.x = {}1", "(".repeat(9999));
    for (rule, cause) in [
        ("DENY a.x != b.x + 1", "all of one entity"),
        (r#"DENY a.x != a.y * "two""#, "is no number"),
        (r#"DENY a.code MATCHES "(""#, "no regular expression"),
        (&deep, "at most 200 parts"),
    ] {
        let (status, said) = checked("check", rule);
        assert!(status == 2 && said.contains("r.dc:1:") && said.contains(cause), "{said}");
    }
}
