//! From an audit to its fixes and to the next audit, as the manual lays it out.

use crate::support::{SAMPLE, Scratch, corpus, items, outcome};
use rdfq::check::{Context, Detector, Dossier, Evidence, Site};
use rdfq::lint::Lint;
use rdfq::{Audit, Baseline, BoxError, Control, Edit, Error, Graph, Term, TermKind};
use serde_json::Value as Json;
use std::collections::BTreeSet;

const PREFIXES: &str = "PREFIX : <http://example.org/> PREFIX foaf: <http://xmlns.com/foaf/0.1/>
    PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> PREFIX sh: <http://www.w3.org/ns/shacl#>\n";
const AGAIN: &str = "--shapes a/shapes.ttl --rules a/rules.dc --baseline a/report.json";

fn turtle(count: usize, statement: impl Fn(usize) -> String) -> String {
    PREFIXES.to_owned() + &(0..count).map(statement).collect::<String>()
}

fn json(at: &Scratch, arguments: &str) -> (i32, Json) {
    let (status, text, message) = outcome(&mut at.rdfq(arguments));
    (status, serde_json::from_str(&text).expect(&message))
}

fn audit(at: &Scratch, arguments: &str) -> (i32, Json) {
    json(at, &format!("audit {arguments} --format json"))
}

fn kinds(report: &Json) -> Vec<&str> {
    items(report, "findings").iter().map(|it| it["kind"].as_str().unwrap()).collect()
}

fn shops(wrong: usize) -> String {
    let city = |n: usize| if n == wrong { "Leds" } else { ["Leeds", "York"][n % 2] };
    (0..200).fold("name,zip,city\n".to_owned(), |text, n| {
        text + &format!("n{n},Z{},{}\n", n % 20, city(n))
    })
}

#[test]
fn a_reloaded_rule_still_counts_as_discovered() {
    let term = |n| match n < 120 {
        true => format!(":top{n} a :Term ; :note 'batch {}' ; :topOf :scheme{} .", n % 6, n % 6),
        false => format!(":child{n} a :Term ; :note 'batch {}' ; :parent :top{} .", n % 6, n - 120),
    };
    let at = &Scratch::with(&[("d.ttl", &turtle(144, term))]);
    let first = audit(at, "d.ttl --out a").1;
    assert!(at.read("a/rules.dc").contains("DISCOVERED SUPPORT 120 EXCEPTIONS 0"));
    let (status, again) = audit(at, &format!("d.ttl {AGAIN}"));
    assert_eq!((status, &again["findings"]), (0, &first["findings"]));
}

#[test]
fn a_vanished_property_is_a_drop_but_a_misspelt_one_is_an_error() {
    let at = &Scratch::with(&[
        ("d.csv", &shops(0)),
        ("gone.csv", &shops(0).replace("city", "town")),
        ("own.dc", "DENY a.zip = b.zip AND a.city != b.city"),
    ]);
    audit(at, "d.csv --out a");
    for options in [AGAIN, "--rules own.dc --baseline a/report.json"] {
        let (status, report) = audit(at, &format!("gone.csv {options}"));
        let drop = &report["findings"][0];
        assert_eq!((status, &drop["kind"], &drop["property"]), (1, &"drop".into(), &"city".into()));
        assert!(drop["reasons"][1].as_str().unwrap().ends_with("was not checked"));
    }
    let (status, _, message) = outcome(&mut at.rdfq("audit gone.csv --rules own.dc"));
    assert!(
        status == 2 && message.contains("own.dc:1:26: the data has no property city"),
        "{message}"
    );
}

#[test]
fn the_audit_makes_every_fix_that_lint_does_and_tells_the_safe_ones() {
    let data =
        ":ada foaf:nmae 'Ada Lovelace ' . <http://example.org/bob\u{200b}> foaf:name 'Bob' .";
    let at = &Scratch::with(&[("d.ttl", &turtle(1, |_| data.into()))]);
    let report = audit(at, "d.ttl --out a").1;
    let mut safety: Vec<_> =
        items(&report, "findings").iter().map(|it| &it["fix"]["safety"]).collect();
    safety.sort_by_key(|it| it.as_str());
    assert_eq!(safety, ["review", "safe", "safe"]);
    assert_eq!(outcome(&mut at.rdfq("lint d.ttl --format patch")).1, at.read("a/repairs.rdfp"));
    for (patch, property) in [("repairs", "name"), ("safe", "nmae")] {
        at.rdfq(&format!("apply d.ttl --patch a/{patch}.rdfp -o {patch}.nt")).assert().success();
        let mended = at.read(&format!("{patch}.nt"));
        assert!(
            mended.contains(&format!("/{property}> \"Ada Lovelace\" ."))
                && mended.contains("/bob>")
        );
    }
}

#[test]
fn given_shapes_are_checked_with_the_ontology() {
    let person = |n| {
        format!(
            ":p{n} a :Person ; :home :c{n} . :c{n} a :{} .",
            if n < 3 { "Port" } else { "City" }
        )
    };
    let shape = ":S sh:targetClass :Person ; sh:property [ sh:path :home ; sh:class :City ] .";
    let at = &Scratch::with(&[
        ("d.ttl", &turtle(30, person)),
        ("s.ttl", &turtle(1, |_| shape.into())),
        ("o.ttl", &turtle(1, |_| ":Port rdfs:subClassOf :City .".into())),
    ]);
    assert_eq!(kinds(&audit(at, "d.ttl --shapes s.ttl").1), ["shape"; 3]);
    assert_eq!(kinds(&audit(at, "d.ttl --shapes s.ttl --ontology o.ttl").1), [""; 0]);
    assert_eq!(kinds(&json(at, "validate d.ttl --shapes s.ttl --format findings").1), ["shape"; 3]);
}

#[test]
fn given_shapes_are_checked_with_their_rules_and_never_passed_over() {
    let minor = "sh:property [ sh:path :guardian ; sh:minCount 1 ]";
    let select = "SELECT ?this { ?this <http://example.org/age> 0 }";
    let shapes = |text: String| turtle(1, |_| text.clone());
    let at = &Scratch::with(&[
        ("d.ttl", &turtle(30, |n| format!(":p{n} a :Person ; :age {n} ."))),
        ("target.ttl", &shapes(format!(":S sh:target [ sh:select '{select}' ] ; {minor} ."))),
        ("bad.ttl", &shapes(":S sh:targetClass :Person ; sh:property [ sh:minCount 1 ] .".into())),
        (
            "rule.ttl",
            &shapes(format!(
                ":S sh:targetClass :Minor ; {minor} . :R sh:targetNode :p1, :p2 ; sh:rule
                 [ a sh:TripleRule ; sh:subject sh:this ; sh:object :Minor ;
                   sh:predicate <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> ] ."
            )),
        ),
    ]);
    assert_eq!(kinds(&audit(at, "d.ttl --shapes target.ttl --out a").1), ["shape"]);
    assert_eq!(kinds(&audit(at, "d.ttl --shapes rule.ttl --infer rules").1), ["shape"; 2]);
    for unchecked in ["rule.ttl", "bad.ttl --skip-invalid-shapes"] {
        let (_, report) = audit(at, &format!("d.ttl --shapes {unchecked}"));
        assert_eq!(report["complete"], false, "{unchecked}");
        let again = format!("d.ttl --shapes {unchecked} --baseline a/report.json");
        assert_eq!(audit(at, &again).0, 3, "{unchecked}");
    }
}

#[test]
fn a_patch_follows_its_row_and_its_anonymous_node() {
    let place = |n: usize, city| format!(":s{n} :at [ :zip 'Z{}' ; :city '{city}' ] .\n", n % 20);
    let places = turtle(200, |n| place(n, if n == 8 { "Leds" } else { ["Leeds", "York"][n % 2] }));
    let moved_places = places.replacen(":s0", &(place(300, "Leds") + ":s0"), 1);
    let moved_rows = shops(8).replacen("n0,", "new,Z8,Leds\nn0,", 1);
    for (format, data, moved, output) in
        [("csv", shops(8), moved_rows, "csv"), ("ttl", places, moved_places, "nt")]
    {
        let at = &Scratch::new();
        at.file(&format!("d.{format}"), data);
        at.file(&format!("moved.{format}"), moved);
        audit(at, &format!("d.{format} --out a"));
        at.rdfq(&format!("apply moved.{format} --patch a/repairs.rdfp -o out.{output}"))
            .assert()
            .success();
        let left: Vec<_> = at
            .read(&format!("out.{output}"))
            .lines()
            .filter(|it| it.contains("Leds"))
            .map(str::to_owned)
            .collect();
        assert!(
            matches!(&left[..], [only] if only.starts_with("new,") || only.starts_with("_:b1 ")),
            "{left:?}"
        );
    }
}

#[test]
fn a_dismissal_holds_whichever_cell_is_blamed() {
    let life = |n: usize| format!("n{n},{},{}\n", 1800 + n % 97, 1850 + n % 89 + n % 97);
    let table = |odd: &str| {
        (0..400).fold(format!("name,born,died\nodd,{odd}\n"), |text, n| text + &life(n))
    };
    let at = &Scratch::with(&[("d.csv", &table("1890,1870")), ("r.dc", "DENY a.born > a.died")]);
    let blamed = |protected| {
        audit(at, &format!("d.csv --rules r.dc --protect {protected}")).1["findings"][0].take()
    };
    let [born, died] = ["died", "born"].map(blamed);
    assert_eq!(
        [&born["property"], &died["property"], &born["id"]],
        [&"born".into(), &"died".into(), &died["id"]]
    );
    at.file("no.txt", format!("{} So it is written", born["id"].as_str().unwrap()));
    assert_eq!(kinds(&audit(at, "d.csv --rules r.dc --dismissed no.txt").1), [""; 0]);
}

#[test]
fn the_audit_takes_the_options_of_its_parts() {
    let at = &Scratch::with(&[
        ("d.csv", &shops(8).replace("n5,", "n5&amp;,")),
        ("own.dc", "DENY a.name = b.name"),
        ("checked.csv", "row,city\n9,Leds\n11,Hull\n"),
    ]);
    let fixed = |options: &str| {
        let report = audit(at, &format!("d.csv {options}")).1;
        let fixes = items(&report, "findings").iter().filter_map(|it| it["fix"]["value"].as_str());
        BTreeSet::from_iter(fixes.map(str::to_owned))
    };
    assert!(fixed("--protect name").iter().eq(["Leeds"]));
    assert!(fixed("--corrected checked.csv").iter().eq(["Hull", "n5&"]));
    audit(at, "d.csv --rules own.dc --discover --out a");
    let rules = at.read("a/rules.dc");
    assert!(
        rules.contains("\nDENY a.name = b.name") && rules.contains("a.city != b.city"),
        "{rules}"
    );
    audit(at, "d.csv --rules a/rules.dc --shapes a/shapes.ttl --discover --out b");
    assert_eq!(at.read("b/rules.dc").matches("DENY").count(), rules.matches("DENY").count());
    audit(at, "d.csv --tolerance 0 --out c");
    assert!(!at.read("c/rules.dc").contains("a.city != b.city"));
    assert_eq!(kinds(&json(at, "check d.csv --rules a/rules.dc --format findings").1), ["rule"]);
}

struct NoNorway;

impl Detector for NoNorway {
    fn code(&self) -> &str {
        "own"
    }

    fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError> {
        let fact = context
            .graph()
            .triples()
            .find(|it| it.object().text() == "NO")
            .ok_or("no such code")?;
        let edit = Edit::replace(fact.clone(), Term::string("NOR"));
        dossier.push(
            Evidence::new(self.code(), "The code is too short")
                .at(Site::Value(fact))
                .with_edit(edit),
        );
        Ok(())
    }
}

#[test]
fn a_check_of_ones_own_is_in_the_report_the_baseline_and_the_patch() {
    let (graph, own) = (rdfq::io::load(SAMPLE).unwrap(), Audit::new().with_detector(NoNorway));
    let report = own.run(&graph).unwrap();
    assert!(report.patch().added().any(|quad| quad.triple().object().text() == "NOR"));
    let baseline = Baseline::parse("report", &serde_json::to_string(&report).unwrap()).unwrap();
    let fixed = |audit: Audit| {
        audit
            .with_baseline(baseline.clone())
            .run(&graph)
            .unwrap()
            .changes()
            .unwrap()
            .fixed_ids()
            .len()
    };
    assert_eq!([fixed(own.clone()), fixed(Audit::new())], [0, 1]);
    let failure = own.run(&Graph::from_turtle("<urn:a> <urn:b> 1 .").unwrap()).unwrap_err();
    assert_eq!(failure.to_string(), "check own: no such code");
}

#[test]
fn the_controls_of_its_parts_hold() {
    let (graph, control) = (rdfq::io::load(SAMPLE).unwrap(), Control::new());
    control.cancel();
    let by_lint = Audit::new().with_lint(Lint::new().with_control(control.clone()));
    let by_repairer =
        Audit::new().with_repairer(rdfq::repair::Repairer::new().with_control(control));
    assert!(
        [by_lint, by_repairer].iter().all(|it| matches!(it.run(&graph), Err(Error::Cancelled)))
    );
}

#[test]
fn lint_and_the_audit_are_stages() {
    let pipeline = |stage| {
        format!(
            "version = 1\nstep = [{{ use = 'graph', paths = '{SAMPLE}' }}, {{ use = '{stage}' }}, {{ use = 'file', path = 'out.jsonl', format = 'rows' }}]"
        )
    };
    let at = &Scratch::new();
    for stage in ["lint", "audit"] {
        at.file("p.toml", pipeline(stage));
        at.rdfq("extract p.toml").assert().success();
        let ids = |findings: &[Json]| Vec::from_iter(findings.iter().map(|it| it["id"].clone()));
        let rows: Vec<Json> =
            at.read("out.jsonl").lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        assert_eq!(ids(&rows), ids(items(&crate::support::json(stage, SAMPLE, &[]), "findings")));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_nobel_laureates_are_mended_whole() {
    let graph = rdfq::io::load(corpus("graphs/nobel-laureates.ttl")).unwrap();
    let mended = Audit::new().run(&graph).unwrap().patch().apply(&graph).unwrap();
    let has_entity = |iri: &str| iri.split('&').skip(1).any(|rest| rest.contains(';'));
    let is_broken = |it: &Term| {
        let in_owl = it.text().strip_prefix("http://www.w3.org/2002/07/owl");
        it.kind() == TermKind::Iri
            && (has_entity(it.text()) || in_owl.is_some_and(|it| it.starts_with(|c| c != '#')))
    };
    let count =
        |graph: &Graph| graph.triples().filter(|it| it.terms().into_iter().any(is_broken)).count();
    assert!(count(&graph) > 100);
    assert_eq!(count(&mended), 0);
    let dangling = |graph: &Graph| {
        let described: BTreeSet<_> = graph.triples().map(|it| it.subject().clone()).collect();
        graph
            .triples()
            .filter(|it| it.object().kind() == TermKind::Iri && !described.contains(it.object()))
            .count()
    };
    assert!(dangling(&mended) <= dangling(&graph));
}
