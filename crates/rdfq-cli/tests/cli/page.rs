//! The report's page, in browsers.

use crate::support::Scratch;
use rdfq::check::{BoxError, Context, Detector, Dossier, Edit, Evidence, Planner, Site};
use rdfq::patch::Patch;
use rdfq::read::{Format, Options, Reader};
use rdfq::{Audit, Graph, Term, Triple};
use serde_json::Value as Json;
use std::process::Command;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/page");

#[test]
#[ignore = "needs Python with Playwright, Chromium, Firefox and axe-core"]
fn a_review_can_be_finished() {
    let mut pytest = Command::new("python");
    pytest
        .args(["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", FOLDER])
        .env("RDFQ", env!("CARGO_BIN_EXE_rdfq"));
    assert!(pytest.status().unwrap().success());
}

fn node(number: usize) -> Term {
    Term::iri(&format!("http://example.org/p{number}"))
}

/// Proposes edits of every sort over a few terms, so that many meet.
struct Meddler;

impl Detector for Meddler {
    fn code(&self) -> &str {
        "meddler"
    }

    fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError> {
        let mut rng = fastrand::Rng::with_seed(1);
        for fact in context.graph().triples().filter(|it| it.subject().row().is_none()) {
            let [subject, property, value] = fact.terms().map(Term::clone);
            let (one, other) = (rng.usize(..6), rng.usize(6..8));
            let edit = match rng.usize(..6) {
                0 => Edit::remove(fact.clone()),
                1 => Edit::add(Triple::new(subject, property, node(one))),
                2 => Edit::rename(node(one), node(one + 1)),
                3 => Edit::merge(node(other), node(one % 2)),
                _ => Edit::replace(fact.clone(), node(one)),
            };
            let evidence =
                Evidence::new(self.code(), "Meddled").at(Site::Value(fact)).with_estimate(0.9);
            dossier.push(
                evidence.with_edit(edit).with_alternative(node(other)).with_alternative(value),
            );
        }
        Ok(())
    }
}

fn tangled_graph() -> Graph {
    let mut rng = fastrand::Rng::with_seed(2);
    let quad = |_| {
        let subject =
            if rng.usize(..6) == 0 { "_:b".into() } else { node(rng.usize(..8)).to_string() };
        format!(
            "{subject} <urn:{}> {} {} .\n",
            rng.usize(..2),
            node(rng.usize(..8)),
            ["", "<urn:g>"][rng.usize(..2)]
        )
    };
    let quads = String::from_iter((0..30).map(quad));
    let day = |row: usize| {
        if row % 40 == 7 {
            format!("{}/03/2020", 14 + row / 40)
        } else {
            format!("2020-03-{:02}", row % 28 + 1)
        }
    };
    let table = String::from_iter((0..120).map(|row| format!("k{row},{}\n", day(row))));
    let reader = Reader::new(Options::new())
        .unwrap()
        .read("a.nq", Format::NQuads, quads.as_bytes())
        .unwrap();
    reader
        .read("t.csv", Format::Csv, format!("id,day\n{table}").as_bytes())
        .unwrap()
        .finish()
        .unwrap()
}

fn lines(patch: &Patch, graph: &Graph) -> (String, Vec<(usize, String, String)>) {
    let mut text = Vec::new();
    patch.write_applied(graph, &mut text).unwrap();
    let mut cells = Patch::new();
    patch
        .added()
        .filter(|it| it.triple().subject().row().is_some())
        .for_each(|it| cells.add(it.clone()));
    (String::from_utf8(text).unwrap(), cells.cells(graph).unwrap())
}

#[test]
#[ignore = "needs Python with Playwright, and Chromium"]
fn any_decisions_give_the_graph_that_the_planner_gives() {
    const ROUNDS: usize = 12;
    let (graph, folder) = (tangled_graph(), Scratch::new());
    let report = Audit::new().with_detector(Meddler).run(&graph).unwrap();
    report.write_html(std::fs::File::create(folder.path("report.html")).unwrap()).unwrap();
    let script = format!("{FOLDER}/decide_at_random.py");
    assert!(
        Command::new("python")
            .args([script, folder.path(""), ROUNDS.to_string()])
            .status()
            .unwrap()
            .success()
    );
    let mut typed = 0;
    for seed in 0..ROUNDS {
        let saved: Json = serde_json::from_str(&folder.read(&format!("{seed}.json"))).unwrap();
        let accepted = || {
            saved["decisions"].as_array().unwrap().iter().filter(|it| it["verdict"] == "accepted")
        };
        let mut planner = Planner::new(&graph);
        for finding in report.findings() {
            let Some(decision) =
                accepted().find(|it| it["ids"].as_array().unwrap().contains(&finding.id().into()))
            else {
                continue;
            };
            planner = match decision["value"].as_str() {
                None => planner.with_findings([finding]),
                Some(value) => {
                    typed += 1;
                    let stated = Graph::from_turtle(&format!("<u:s> <u:p> {value} ."))
                        .unwrap()
                        .triples()
                        .next()
                        .unwrap();
                    let fact = |value: &Term| {
                        Triple::new(
                            finding.entity().unwrap().clone(),
                            finding.property().unwrap().clone(),
                            value.clone(),
                        )
                    };
                    let replace = |old| Edit::replace(fact(old), stated.object().clone());
                    planner.with_edit(
                        finding.value().map_or(Edit::add(fact(stated.object())), replace),
                    )
                }
            };
        }
        let patch = Patch::parse("page", &folder.read(&format!("{seed}.rdfp"))).unwrap();
        assert_eq!(lines(&patch, &graph), lines(&planner.patch(), &graph), "seed {seed}");
    }
    assert!(typed > ROUNDS);
}
