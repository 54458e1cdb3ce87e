//! Translated constraints against the conceptual instance, built and checked directly.
#![allow(clippy::disallowed_types, reason = "one test runs SQLite")]

use fastrand::Rng;
use rdfq_core::read::{Format, Options, Reader};
use rdfq_lake::{Check, Report, Schema};
use serde_json::json;
use std::collections::BTreeSet;

type Cell = Option<String>;
/// The tables `r` and `s`, each with the columns `k`, `x` and `y`.
type Lake = [Vec<[Cell; 3]>; 2];
const COLUMNS: [&str; 3] = ["k", "x", "y"];

/// Maps a concept of two columns to one table, or to the join of `r` and `s`.
#[derive(Clone, Copy, Debug)]
struct Mapping {
    table: usize,
    is_distinct: bool,
    /// The first table's column that equals the other's `k`, which then gives the second column.
    join: Option<usize>,
    columns: [usize; 2],
    filter: Option<(usize, &'static str)>,
}

impl Mapping {
    fn random(random: &mut Rng) -> Self {
        let tests = ["IS NOT NULL", "IS NOT NULL", "IS NULL", "> 1", "!= 'a'"];
        Self {
            table: random.usize(..2),
            is_distinct: random.u8(..4) == 0,
            join: (random.u8(..4) == 0).then(|| random.usize(..3)),
            columns: [random.usize(..6).saturating_sub(3), random.usize(..3)],
            filter: random.bool().then(|| (random.usize(..3), tests[random.usize(..5)])),
        }
    }

    fn text(&self, concept: &str, parts: [&str; 2]) -> String {
        let (first, second) = if self.join.is_some() { ("p.", "q.") } else { ("", "") };
        let [one, other] = self.columns.map(|column| COLUMNS[column]);
        let mut text = format!(
            "MAP {concept} ({} = {first}{one}, {} = {second}{other}) FROM ",
            parts[0], parts[1]
        );
        text += if self.is_distinct { "DISTINCT " } else { "" };
        text += ["r", "s"][self.table];
        text.extend(self.join.map(|on| {
            format!(" AS p JOIN {} AS q ON p.{} = q.k", ["s", "r"][self.table], COLUMNS[on])
        }));
        text.extend(
            self.filter.map(|(column, test)| format!(" WHERE {first}{} {test}", COLUMNS[column])),
        );
        text + "\n"
    }

    fn rows(&self, lake: &Lake) -> Vec<[Cell; 2]> {
        let passes = |row: &&[Cell; 3]| match self
            .filter
            .map(|(column, test)| (row[column].as_deref(), test))
        {
            None | Some((Some(_), "IS NOT NULL") | (None, "IS NULL")) => true,
            Some((Some(cell), "> 1")) => cell.parse().is_ok_and(|number: u8| number > 1),
            Some((Some(cell), "!= 'a'")) => cell != "a",
            _ => false,
        };
        let mut rows = Vec::new();
        for row in lake[self.table].iter().filter(passes) {
            let joined = |on: usize| {
                lake[1 - self.table].iter().filter(move |it| it[0].is_some() && it[0] == row[on])
            };
            for other in self.join.map_or(vec![row], |on| joined(on).collect()) {
                rows.push([row[self.columns[0]].clone(), other[self.columns[1]].clone()]);
            }
        }
        rows
    }
}

/// The entities A, B and C, of which the last two are under A, and the relationship R of A and D.
struct Case {
    lake: Lake,
    mappings: [Vec<Mapping>; 5],
    cards: [(usize, usize); 2],
}

const CONCEPTS: [&str; 5] = ["A", "B", "C", "D", "R"];

impl Case {
    fn random(random: &mut Rng) -> Self {
        let has_clean_keys = random.bool();
        let lake = [(); 2].map(|()| {
            let row = |number: usize| {
                let mut row =
                    [(); 3].map(|()| random.choice(["0", "1", "2", "a", "?"]).map(String::from));
                row[0] = if has_clean_keys { Some(number.to_string()) } else { row[0].take() };
                row.map(|cell| cell.filter(|cell| cell != "?"))
            };
            (0..3).map(row).collect()
        });
        let mut some = || (0..1 + random.usize(..5) / 4).map(|_| Mapping::random(random)).collect();
        let mappings = [(); 5].map(|()| some());
        Self { lake, mappings, cards: [(random.usize(..3), 2), (0, random.usize(..3))] }
    }

    fn schema(&self) -> Option<Schema> {
        let [(least, most), (_, limit)] = self.cards;
        let mut text = format!(
            "DATASET r FROM 'r' DATASET s FROM 's'
             ENTITY A (id, v integer) ENTITY B ENTITY C ENTITY D (id, v IN (0, a)) RELATIONSHIP R (A, D)
             unique(id, A) unique(id, D) unique(v, D) notnull(v, D) subset(B, A) subset(C, A) disjoint(B, C)
             card(B, R, {least}, {most}) card(D, R, 0, {limit})\n"
        );
        for (concept, mappings) in CONCEPTS.iter().zip(&self.mappings) {
            let parts = if *concept == "R" { ["A", "D"] } else { ["id", "v"] };
            text.extend(mappings.iter().map(|mapping| mapping.text(concept, parts)));
        }
        let schema = Schema::parse("random.lake", &text);
        assert_eq!(schema.is_err(), least > 0 && limit == 0, "{text}");
        schema.ok()
    }

    fn check(&self, schema: &Schema) -> Report {
        let report = Check::new().run(schema, |dataset| {
            let line = |row: &[Cell; 3]| {
                row.each_ref().map(|cell| cell.as_deref().unwrap_or("?")).join(",") + "\n"
            };
            let rows: String =
                self.lake[usize::from(dataset.name() == "s")].iter().map(line).collect();
            Reader::new(Options::new())?
                .read("t.csv", Format::Csv, format!("k,x,y\n{rows}").as_bytes())?
                .finish()
        });
        report.unwrap()
    }

    /// The conceptual constraints that the instance breaks.
    fn broken(&self) -> BTreeSet<String> {
        let rows = self
            .mappings
            .each_ref()
            .map(|all| Vec::from_iter(all.iter().flat_map(|it| it.rows(&self.lake))));
        let ids = rows
            .each_ref()
            .map(|rows| BTreeSet::from_iter(rows.iter().filter_map(|row| row[0].clone())));
        let pairs = |concept: usize| -> BTreeSet<_> {
            rows[concept].iter().filter_map(|[a, b]| a.clone().zip(b.clone())).collect()
        };
        let most_with_one = |pairs: BTreeSet<(String, String)>, by_first: bool| {
            let like = |(a, b): &(String, String)| {
                pairs.iter().filter(|it| if by_first { it.0 == *a } else { it.1 == *b }).count()
            };
            pairs.iter().map(like).max().unwrap_or(0)
        };
        let has_repeats = |concept: usize| {
            self.mappings[concept].iter().filter(|mapping| !mapping.is_distinct).any(|mapping| {
                let ids: Vec<_> =
                    mapping.rows(&self.lake).into_iter().filter_map(|[id, _]| id).collect();
                BTreeSet::from_iter(&ids).len() < ids.len()
            })
        };
        let values = |concept: usize| rows[concept].iter().map(|row| row[1].as_deref());
        let links_of = |id: &String| pairs(4).iter().filter(|(a, _)| a == id).count();
        let [(least, most), (_, limit)] = self.cards;
        let mut faults = vec![
            ("unique(id, A)".into(), has_repeats(0) || most_with_one(pairs(0), true) > 1),
            ("unique(id, D)".into(), has_repeats(3) || most_with_one(pairs(3), true) > 1),
            ("unique(v, D)".into(), most_with_one(pairs(3), false) > 1),
            ("notnull(v, D)".into(), values(3).any(|value| value.is_none())),
            ("subset(B, A)".into(), !ids[1].is_subset(&ids[0])),
            ("subset(C, A)".into(), !ids[2].is_subset(&ids[0])),
            ("disjoint(B, C)".into(), !ids[1].is_disjoint(&ids[2])),
            (
                format!("card(B, R, {least}, {most})"),
                ids[1].iter().any(|id| !(least..=most).contains(&links_of(id))),
            ),
            (format!("card(D, R, 0, {limit})"), most_with_one(pairs(4), false) > limit),
            ("domain(v, A) is integer".into(), values(0).any(|value| value == Some("a"))),
            (
                r#"domain(v, D) is one of "0", "a""#.into(),
                values(3).any(|value| matches!(value, Some("1" | "2"))),
            ),
            ("subset(R.A, A)".into(), pairs(4).iter().any(|(a, _)| !ids[0].contains(a))),
            ("subset(R.D, D)".into(), pairs(4).iter().any(|(_, d)| !ids[3].contains(d))),
        ];
        let lacks_id = |at: usize| {
            (format!("notnull(id, {})", CONCEPTS[at]), rows[at].iter().any(|row| row[0].is_none()))
        };
        faults.extend((0..4).map(lacks_id));
        faults.into_iter().filter_map(|(text, is_broken)| is_broken.then_some(text)).collect()
    }
}

#[test]
fn translated_constraints_equal_the_conceptual_ones() {
    let (mut random, mut seen) = (Rng::with_seed(1), BTreeSet::new());
    for _ in 0..3000 {
        let case = Case::random(&mut random);
        // A row with no cell at all is no row.
        let is_whole = case.lake.iter().flatten().all(|row| row.iter().any(Option::is_some));
        let Some(schema) = case.schema().filter(|_| is_whole) else { continue };
        let report = case.check(&schema);
        let found: BTreeSet<_> =
            report.violations().map(|it| it.constraint().text().to_owned()).collect();
        let (expected, context) = (case.broken(), format!("{:?}\n{:#?}", case.lake, case.mappings));
        assert_eq!(found.is_empty(), expected.is_empty(), "{found:?} {expected:?} {context}");
        // Simplification leans on keys and required columns, and so holds only where they do.
        let is_premise =
            |text: &String| text.starts_with("notnull") || text.starts_with("unique(id");
        if !expected.iter().any(is_premise) {
            let found: BTreeSet<_> =
                report.violations().flat_map(|it| it.constraint().texts()).collect();
            assert_eq!(found, expected.iter().map(String::as_str).collect(), "{context}");
            seen.extend(expected);
        }
    }
    assert!(seen.len() >= 12, "{seen:?}");
}

const IN_SQLITE: &str = "import json, sqlite3, sys
for lake, queries in json.load(sys.stdin):
    db = sqlite3.connect(':memory:')
    for name, rows in zip('rs', lake):
        db.execute(f'CREATE TABLE {name} (number, k, x, y)')
        db.executemany(f'INSERT INTO {name} VALUES (?, ?, ?, ?)', [[n + 1, *row] for n, row in enumerate(rows)])
    print([row[0] for query in queries.split(';') for row in sorted(db.execute(query), key=lambda row: row[0])])";

#[test]
#[ignore = "needs Python, for its SQLite"]
fn the_exported_sql_finds_the_same_rows() {
    use std::process::{Command, Stdio};
    let (mut random, mut inputs, mut expected) = (Rng::with_seed(2), Vec::new(), String::new());
    for case in std::iter::repeat_with(|| Case::random(&mut random)).take(400) {
        let Some(schema) = case.schema() else { continue };
        inputs.push(json!([case.lake, schema.to_sql()]));
        let report = case.check(&schema);
        expected +=
            &format!("{:?}\n", Vec::from_iter(report.violations().filter_map(|it| it.row())));
    }
    let mut python = Command::new("python");
    let mut python = python
        .args(["-c", IN_SQLITE])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    serde_json::to_writer(python.stdin.take().unwrap(), &inputs).unwrap();
    let found = String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(found.lines().count(), inputs.len());
    for ((found, expected), input) in found.lines().zip(expected.lines()).zip(&inputs) {
        assert_eq!(found, expected, "{input}");
    }
}

#[test]
fn constraints_in_conflict_are_named() {
    let error = |axioms: &str| {
        let text = format!("ENTITY A ENTITY B ENTITY C RELATIONSHIP R (A, B) {axioms}");
        Schema::parse("s", &text).err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert_eq!(
        error("subset(C, A) card(A, R, 1, 1) subset(C, B) disjoint(A, B)"),
        "s: C can have no instance, given subset(C, A), subset(C, B) and disjoint(A, B)"
    );
    assert_eq!(
        error("subset(C, A) card(A, R, 0, 1) card(C, R, 2, n)"),
        "s: C can have no instance, given subset(C, A), card(A, R, 0, 1) and card(C, R, 2, n)"
    );
    assert_eq!(
        error("card(A, R, 2, 2) card(B, R, 1, 1) subset(B, A)"),
        "s: A can have no instance, given card(A, R, 2, 2), card(B, R, 1, 1) and subset(B, A)"
    );
    assert_eq!(error("card(A, R, 2, 2) card(B, R, 1, 1) subset(A, B)"), "");
}

#[test]
fn mangled_schemas_never_panic() {
    let whole: Vec<char> = "VERSION 1 DATASET r FROM 'r' UNNEST a ENTITY A (id, v IN (1, 'x')) ENTITY B
        RELATIONSHIP R (A AS p, B AS q) WITH (w date) unique((id, v), A) subset(B, A) card(B AS q, R, 1, n)
        MAP A (id, v) FROM DISTINCT r WHERE v >= 2 MAP B (id, v) FROM r
        MAP R (p = (a.id, a.v), q = (b.id, b.'v'), w = a.w) FROM r AS a JOIN r AS b ON a.id = b.v"
        .chars()
        .collect();
    let (mut random, mut accepted) = (Rng::with_seed(3), 0);
    for _ in 0..5000 {
        let (mut text, at) = (whole.clone(), random.usize(..whole.len() - 3));
        text.splice(
            at..at + random.usize(..3),
            random.choice("'(),.= é#AB0".chars().collect::<Vec<_>>()),
        );
        accepted += Schema::parse("s", &String::from_iter(text))
            .map_or(0, |it| usize::from(!it.to_sql().is_empty()));
    }
    assert!((1..5000).contains(&accepted));
}
