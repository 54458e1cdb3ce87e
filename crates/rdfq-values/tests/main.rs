//! Each check finds its fault, mends it where it can, and leaves the honest look-alike alone.

use rdfq_check::{Context, Dossier, Findings, Graph, Planner};
use rdfq_core::Fix;
use rdfq_values::{Check, Values};

fn findings(graph: &Graph, values: &Values) -> Findings {
    let (context, mut dossier) = (Context::new(graph), Dossier::new());
    values.detectors().iter().for_each(|it| dossier.gather(&**it, &context).unwrap());
    dossier.into_findings(&context)
}

/// Each likely finding as `kind: value`, with `> new` if it has one.
fn said(graph: &Graph) -> Vec<String> {
    let line = |finding: &rdfq_check::Finding| {
        let new = match finding.fix() {
            Some(Fix::SetValue(new)) => format!(" > {}", new.text()),
            _ => String::new(),
        };
        format!("{}: {}{new}", finding.kind(), finding.value().map_or("", |it| it.text()))
    };
    let findings = findings(graph, &Values::new());
    let mut lines: Vec<_> = findings.iter().filter(|it| it.score() >= 0.5).map(line).collect();
    lines.sort();
    lines
}

/// 300 usual rows and then the odd ones, with `|` between cells.
fn table(header: &str, usual: impl Fn(usize) -> String, odd: &[&str]) -> Graph {
    let rows = (0..300).map(usual).chain(odd.iter().map(|it| (*it).to_owned()));
    let cells = |row: String| Vec::from_iter(row.split('|').map(str::to_owned));
    Graph::from_rows(&Vec::from_iter(header.split('|')), rows.map(cells)).unwrap()
}

fn of_text(literal: &str) -> Vec<String> {
    said(&Graph::from_turtle(&format!("<urn:a> <urn:note> {literal} .")).unwrap())
}

#[test]
fn misspellings_are_found_in_english_only() {
    assert_eq!(of_text(r#""She recieved the  prize"@en"#).len(), 1);
    assert!(of_text(r#""She recieved the  prize"@en"#)[0].ends_with("> She received the prize"));
    for honest in [
        r#""une adresse de la ville"@fr"#,
        r#""The Spermophilus mexicanus is found in the south of the country."@en"#,
        r#""Instituto Rio Branco"@en"#,
        r#""see the page a.org/recieved"@en"#,
    ] {
        assert_eq!(of_text(honest), [""; 0], "{honest}");
    }
}

#[test]
fn a_slip_of_the_datas_own_word_needs_the_same_neighbour() {
    let usual = |n| format!("A plate with halftone number {n}");
    let found = said(&table("note", usual, &["A print with hafltone", "A haltfone print"]));
    assert_eq!(found, ["misspelt-word: A print with hafltone > A print with halftone"]);
}

#[test]
fn faults_of_form_in_text() {
    for (text, expected) in [
        ("one\u{a0}two", "stray-space: one\u{a0}two > one two"),
        ("one\\ntwo ", "stray-space: one\ntwo  > one\ntwo"),
        ("a mint (in Gaul", "unbalanced-bracket: a mint (in Gaul"),
        ("one<br>two", "markup-debris: one<br>two > one two"),
        ("\u{441}hurch", "mixed-scripts: \u{441}hurch > church"),
    ] {
        assert_eq!(of_text(&format!("\"{text}\"")), [expected]);
    }
    for honest in
        ["10\u{a0}kg", "a) one b) two", "in [0, 1) only", "sad :(", "5 μm", "One.  Two.  Three"]
    {
        assert_eq!(of_text(&format!("\"{honest}\"")), [""; 0], "{honest}");
    }
    let dashes = table("family", |n| ["Niger-Congo", "Uralic"][n % 2].into(), &["Niger–Congo"]);
    assert_eq!(said(&dashes), ["unicode-variant: Niger–Congo > Niger-Congo"]);
}

#[test]
fn a_unit_is_taken_out_only_where_it_is_the_columns() {
    let found = said(&table("weight_kg", |n| format!("{}.5", 1 + n % 20), &["8.3 kg", "900 g"]));
    assert_eq!(found, ["number-as-text: 8.3 kg > 8.3", "number-as-text: 900 g"]);
    assert_eq!(
        said(&table("share", |n| format!("0.{}", 10 + n % 80), &["45%"])),
        ["number-as-text: 45% > 0.45"]
    );
    assert_eq!(said(&table("weight", |n| format!("{} kg", n % 20), &[])), [""; 0]);
}

#[test]
fn what_a_spreadsheet_did_is_named() {
    let days = table("day", |n| format!("2022-0{}-1{}", 1 + n % 9, n % 10), &["44600"]);
    assert_eq!(said(&days), ["serial-date: 44600 > 2022-02-08"]);
    let place =
        |n: usize| [format!("US|{}", 20000 + 7 * n), format!("AT|{}", 1000 + 7 * n)][n % 2].clone();
    assert_eq!(said(&table("country|zip", place, &["US|2134"])), ["lost-zeros: 2134 > 02134"]);
    let phones = table("phone", |n| format!("{}", 353_871_000_000 + 991 * n), &["3.53599E+11"]);
    assert_eq!(said(&phones), ["rounded-code: 3.53599E+11"]);
}

#[test]
fn a_stray_format_is_brought_into_line() {
    let phones =
        table("phone", |n| format!("555-{}-1234", 100 + n), &["5559871234", "555-987-1234 x5"]);
    assert_eq!(said(&phones), ["stray-format: 5559871234 > 555-987-1234"]);
    let mails =
        table("mail", |n| format!("u{n}@b.org"), &["x at b.org", "xb.org", "x@b.org; y@b.org"]);
    assert_eq!(
        said(&mails),
        ["malformed-email: x at b.org > x@b.org", "malformed-email: xb.org > x@b.org"]
    );
    assert_eq!(said(&table("paid", |n| ["yes", "no"][n % 2].into(), &["Y"])), ["synonym: Y > yes"]);
}

#[test]
fn a_number_is_judged_within_its_group() {
    let animal = |n: usize| {
        [format!("mouse|{}", 20 + n % 29), format!("dog|{}", 20_000 + 1000 * (n % 29))][n % 2]
            .clone()
    };
    assert_eq!(said(&table("sort|mass", animal, &["mouse|31000"])), ["scale-slip: 31000 > 31"]);
    assert_eq!(said(&table("qty", |n| format!("{}", 1 + n % 12), &["-7"])), ["sign-slip: -7 > 7"]);
    assert_eq!(said(&table("profit", |n| format!("{}", 1 + n % 12), &["-7"])), [""; 0]);
}

#[test]
fn a_point_is_judged_by_its_place() {
    let point = |n: usize| {
        let (town, latitude, longitude) =
            [("Oslo", 59, 10), ("Lima", -12, -77), ("Pune", 18, 73)][n % 3];
        format!("{town}|{latitude}.{}|{longitude}.{}", n % 7, n % 5)
    };
    let found = said(&table("town|lat|lon", point, &["Oslo|10.25|59.35", "Lima|12.15|-77.25"]));
    assert_eq!(
        found,
        ["10.25 > 59.35", "12.15 > -12.15", "59.35 > 10.25"]
            .map(|it| format!("misplaced-point: {it}"))
    );
}

#[test]
fn the_words_of_a_name_speak_against_a_number_a_link_and_a_label() {
    let mut turtle = "PREFIX : <http://example.org/>\n".to_owned();
    for (unit, size) in ["A", "B", "C", "D", "E", "F", "G", "H", "I", "J"].into_iter().zip(2..) {
        for (prefix, zeros) in [("", ""), ("Hecto", "00"), ("Kilo", "000"), ("Mega", "000000")] {
            let name = format!("{prefix}{unit}");
            let size =
                if name == "KiloC" { "0.004".to_owned() } else { format!("{size}{zeros}.0") };
            let kind = if name == "MegaD" { "A" } else { unit };
            let label =
                if name == "KiloE" { "Mega E".to_owned() } else { format!("{prefix} {unit}") };
            turtle += &format!(
                ":{name} :size {size} ; :kind :kind{kind} ; :label \"{}\" .\n",
                label.trim()
            );
        }
    }
    let expected = [
        "against-name: 0.004 > 4000",
        "against-name: http://example.org/kindA > http://example.org/kindD",
        "copied-value: Mega E",
    ];
    assert_eq!(said(&Graph::from_turtle(&turtle).unwrap()), expected);
}

#[test]
fn cells_go_back_to_their_columns() {
    let place = |n: usize| ["Salem|OR", "Austin|TX", "Reno|NV"][n % 3].to_owned();
    let graph = table("city|state", place, &["TX|Austin", "Salem OR|"]);
    let patch = Planner::new(&graph).with_findings(&findings(&graph, &Values::new())).patch();
    let mut cells: Vec<_> = patch
        .cells(&graph)
        .unwrap()
        .into_iter()
        .map(|it| format!("{} {} {}", it.0, it.1, it.2))
        .collect();
    cells.sort();
    assert_eq!(cells, ["301 city Austin", "301 state TX", "302 city Salem", "302 state OR"]);
}

#[test]
fn headers_units_and_totals_are_no_data() {
    let rows = |graph: &Graph| {
        let findings = findings(graph, &Values::new());
        Vec::from_iter(
            findings
                .iter()
                .filter(|it| it.kind() == "not-data")
                .map(|it| it.entity().unwrap().row().unwrap()),
        )
    };
    let usual = |n| format!("shop {n}|2|3");
    assert_eq!(rows(&table("shop|sold|kept", usual, &["shop|sold|kept"])), [301]);
    assert_eq!(rows(&table("shop|sold|kept", usual, &["Total|600|900"])), [301]);
    assert_eq!(rows(&table("shop|sold|kept", usual, &["Total|7|9"])), [0; 0]);
    assert_eq!(
        rows(&table("shop|sold|kept", |n| if n == 0 { "|kg|kg".into() } else { usual(n) }, &[])),
        [1]
    );
}

#[test]
fn a_marker_that_most_cells_have_is_one_finding() {
    let graph = table("depth", |n| if n % 3 == 0 { format!("{n}") } else { "-9999".into() }, &[]);
    let found = findings(&graph, &Values::new());
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.edits().len())), [200]);
    assert_eq!(findings(&graph, &Values::new().without(Check::DisguisedMissing)).iter().count(), 0);
}

#[test]
fn any_text_is_checked_and_its_fixes_fit() {
    let mut random = fastrand::Rng::with_seed(5);
    let pieces = [
        "é", "с", " ", "  ", "(", ")", "teh", "the", "-", "1", "0", ".", "@", "E+", "kg", "$",
        "\u{a0}", "\n", "<b>", "–",
    ];
    for _ in 0..40 {
        let mut cell = || {
            String::from_iter((0..random.usize(..5)).map(|_| pieces[random.usize(..pieces.len())]))
        };
        let rows: Vec<_> = (0..80)
            .map(|n| [cell(), if n % 9 == 0 { cell() } else { format!("{}", 10_000 + n) }])
            .collect();
        let graph = Graph::from_rows(&["name", "zip"], rows).unwrap();
        let patch = Planner::new(&graph).with_findings(&findings(&graph, &Values::new())).patch();
        patch.apply(&graph).unwrap();
    }
}

#[test]
fn every_check_is_in_the_docs() {
    for check in Check::ALL {
        assert!(
            include_str!("../../../docs/values.md").contains(&format!("| `{check}` |")),
            "{check}"
        );
    }
}
