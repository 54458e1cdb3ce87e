//! `rdfq audit`, on the sample and on the corpus.

use crate::support::{SAMPLE, Scratch, corpus, error, items, json, rdfq, texts};
use serde_json::Value as Json;
use std::collections::BTreeSet;

fn local(term: &Json) -> &str {
    term.as_str().unwrap_or_default().trim_end_matches('>').rsplit('/').next().unwrap()
}

fn sample() -> String {
    std::fs::read_to_string(SAMPLE).unwrap()
}

fn finding_about<'a>(document: &'a Json, entity: &str) -> &'a Json {
    items(document, "findings").iter().find(|finding| local(&finding["entity"]) == entity).unwrap()
}

#[test]
fn the_sample_gives_exactly_its_planted_errors() {
    let document = json("audit", SAMPLE, &[]);
    let found: BTreeSet<_> = items(&document, "findings")
        .iter()
        .map(|finding| (local(&finding["entity"]), local(&finding["property"])))
        .collect();
    let planted = [
        ("Ghana", "capital"),
        ("Japan", "code"),
        ("Kenya", "continent"),
        ("Norway", "joinedUN"),
        ("Portugal", "continent"),
    ];
    assert_eq!(found, planted.into());
    assert_eq!(finding_about(&document, "Portugal")["fix"]["value"], "\"Europe\"");
    assert_eq!(finding_about(&document, "Portugal")["source"], SAMPLE);
    assert_eq!(document, json("audit", SAMPLE, &["--threads", "1"]));
}

#[test]
fn bad_input_gets_a_clear_message() {
    let scratch = Scratch::new();
    assert!(error(&["audit", &scratch.path("absent.ttl")]).contains("absent.ttl: No such file"));
    assert!(
        error(&["audit", &scratch.file("broken.ttl", "<urn:a> <urn:b> 1 .\n<urn:a> <urn:b> ? .")])
            .contains("broken.ttl:2:17:")
    );
    assert!(
        error(&["audit", &scratch.file("empty.ttl", "# nothing")]).contains("the graph is empty")
    );
    assert!(error(&["audit", SAMPLE, "--time-limit", "0"]).contains("above 0"));
    assert!(error(&["audit", SAMPLE, "-o", SAMPLE]).contains("inputs are never overwritten"));
    assert!(
        error(&["audit", SAMPLE, "--baseline", &scratch.file("other.json", "{}")])
            .contains("not the JSON report of an audit")
    );
    assert!(
        error(&["audit", SAMPLE, "--dismissed", &scratch.file("list.txt", "\n0123456789abcdef")])
            .contains("list.txt:2:1: a reason must follow")
    );
}

#[test]
fn a_baseline_fails_only_on_new_findings_or_a_sharp_drop() {
    let scratch = Scratch::new();
    rdfq().args(["audit", SAMPLE, "--out", &scratch.path("kept")]).assert().success();
    let [shapes, rules, report] =
        ["shapes.ttl", "rules.dc", "report.json"].map(|name| scratch.path(&format!("kept/{name}")));
    let weekly = |turtle: String, status| {
        let (data, options) = (
            scratch.file("data.ttl", turtle),
            ["--shapes", &shapes, "--rules", &rules, "--baseline", &report],
        );
        rdfq().args(["audit", &data]).args(options).assert().code(status);
        json("audit", &data, &options)
    };
    let counts =
        |document: &Json| ["new", "fixed"].map(|key| items(&document["baseline"], key).len());
    assert_eq!(counts(&weekly(sample(), 0)), [0, 0]);
    assert_eq!(counts(&weekly(sample().replace("Eurpoe", "Europe"), 0)), [0, 1]);
    assert_eq!(counts(&weekly(sample().replace("\"FR\"", "\"FR\", \"FX\""), 1)), [1, 0]);
    let halved = weekly(sample().split("\n\n").take(100).collect::<Vec<_>>().join("\n\n"), 1);
    assert_eq!(texts(&halved, "groups")[0], "A count has dropped sharply");
}

#[test]
fn ids_survive_moved_rows_and_relabelled_blank_nodes() {
    let scratch = Scratch::new();
    let ids = |name, text: String| {
        let document = json("audit", scratch.file(name, text), &[]);
        items(&document, "findings")
            .iter()
            .map(|finding| finding["id"].to_string())
            .collect::<Vec<_>>()
    };
    let city = |n: usize| if n == 77 { "Nowhere".to_owned() } else { format!("City {}", n % 10) };
    let row = |n: usize| format!("Z{},{}\n", n % 20, city(n));
    let forwards = ids("a.csv", format!("zip,city\n{}", (0..400).map(row).collect::<String>()));
    assert_eq!(forwards.len(), 1);
    assert_eq!(
        forwards,
        ids("b.csv", format!("zip,city\n{}", (0..400).rev().map(row).collect::<String>()))
    );
    let nodes = |offset| {
        (0..400)
            .map(|n| {
                format!("_:n{} <urn:zip> 'Z{}' ; <urn:city> '{}' .", n + offset, n % 20, city(n))
            })
            .collect()
    };
    assert_eq!(ids("a.ttl", nodes(0)).len(), 1);
    assert_eq!(ids("a.ttl", nodes(0)), ids("b.ttl", nodes(950)));
}

#[test]
fn a_dismissed_finding_is_neither_listed_nor_patched() {
    let scratch = Scratch::new();
    let before = json("audit", SAMPLE, &[]);
    let list = format!(
        "# reviewed\r\n{} Spelt so on purpose\r\n",
        finding_about(&before, "Portugal")["id"].as_str().unwrap()
    );
    let after = json(
        "audit",
        SAMPLE,
        &["--dismissed", &scratch.file("dismissed.txt", list), "--out", &scratch.path("out")],
    );
    assert_eq!(items(&after, "findings").len(), items(&before, "findings").len() - 1);
    let patch = std::fs::read_to_string(scratch.path("out/repairs.rdfp")).unwrap();
    assert!(patch.contains("Norway") && !patch.contains("Portugal"));
}

#[test]
fn a_formula_in_the_data_stays_text_in_csv() {
    let scratch = Scratch::new();
    let table = scratch.file("data.csv", "zip,city\nZ1,Oslo\nZ1,Oslo\nZ1,Oslo\nZ1,=1+1\n");
    let rules = scratch.file("rules.dc", "DENY a.zip = b.zip AND a.city != b.city");
    let output =
        rdfq().args(["audit", &table, "--rules", &rules, "--format", "csv"]).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains(",4,city,'=1+1,"));
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_the_audit_and_leaves_no_file() {
    use std::io::Write;
    use std::process::{Command, Stdio};
    let scratch = Scratch::new();
    let arguments = ["audit", "-", "--input-format", "ttl", "-o", &scratch.path("report.txt")];
    let mut audit = Command::new(env!("CARGO_BIN_EXE_rdfq"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // Under `2>&1 | tee`, Ctrl-C ends the reader of its messages first.
    drop(audit.stderr.take());
    // More than a pipe holds, so the write returns only once the audit is reading.
    let mut input = audit.stdin.take().unwrap();
    input.write_all(sample().repeat(8).as_bytes()).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", audit.id())]).status().unwrap();
    assert_eq!(audit.wait().unwrap().code(), Some(130));
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 0);
}

/// The entities with a finding about one of `properties`, in one of the first 20 groups.
fn reported(document: &Json, properties: &[&str]) -> BTreeSet<String> {
    let groups: Vec<_> =
        items(document, "groups").iter().take(20).map(|group| &group["id"]).collect();
    let is_about = |finding: &&Json| {
        groups.contains(&&finding["group"])
            && properties.iter().any(|property| {
                finding["property"].as_str().is_some_and(|iri| iri.ends_with(property))
            })
    };
    items(document, "findings")
        .iter()
        .filter(is_about)
        .filter_map(|finding| Some(finding["entity"].as_str()?.to_owned()))
        .collect()
}

#[test]
#[ignore = "needs the corpus"]
fn yago_has_deaths_before_birth_and_destructions_before_creation() {
    let (scratch, graph) = (Scratch::new(), corpus("graphs/yago3-sample.nt"));
    let document = json("audit", &graph, &[]);
    for (first, last, all, least) in [
        ("wasBornOnDate", "diedOnDate", 298, 290),
        ("wasCreatedOnDate", "wasDestroyedOnDate", 43, 40),
    ] {
        assert!(
            texts(&document, "groups")
                .iter()
                .take(20)
                .any(|text| *text == format!("{first} is never after {last}"))
        );
        let checked = json(
            "check",
            &graph,
            &["--rules", &scratch.file("rule.dc", format!("DENY a.{first} > a.{last}"))],
        );
        let (wrong, reported) =
            (items(&checked["rules"][0], "entities"), reported(&document, &[first, last]));
        assert_eq!(wrong.len(), all);
        assert!(
            wrong.iter().filter(|entity| reported.contains(entity.as_str().unwrap())).count()
                >= least
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn fb13_has_people_with_two_genders() {
    let path = corpus("graphs/fb13-people.nt");
    let (graph, reported) =
        (rdfq::io::load(&path).unwrap(), reported(&json("audit", &path, &[]), &["gender"]));
    let genders = graph.triples().filter(|triple| triple.property().text().ends_with("/gender"));
    let doubled: BTreeSet<_> = genders
        .filter(|triple| graph.objects(triple.subject(), triple.property()).count() > 1)
        .map(|triple| triple.subject().to_string())
        .collect();
    assert_eq!(doubled.len(), 53);
    assert!(doubled.is_subset(&reported));
}

#[test]
#[ignore = "needs the corpus"]
fn every_graph_is_audited_completely_and_its_known_faults_come_early() {
    let known = [
        ("nobel-laureates", "dateTimes>", 1465),
        ("nomisma", "#decimal>", 21),
        ("npg-smithsonian", "\"-", 4),
    ];
    let (mut audited, mut seen) = (0, 0);
    for entry in std::fs::read_dir(corpus("graphs"))
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file())
    {
        let scratch = Scratch::new();
        let document = json("audit", entry.path(), &["--out", &scratch.path("out")]);
        let patch =
            rdfq::patch::Patch::parse("repairs.rdfp", &scratch.read("out/repairs.rdfp")).unwrap();
        patch.check(&rdfq::io::load(entry.path()).unwrap()).unwrap();
        audited += 1;
        for (_, mark, count) in
            known.iter().filter(|(name, ..)| entry.file_name().to_string_lossy().starts_with(name))
        {
            let groups: Vec<_> =
                items(&document, "groups").iter().take(20).map(|group| &group["id"]).collect();
            let is_known = |finding: &&Json| {
                groups.contains(&&finding["group"])
                    && finding["value"].as_str().is_some_and(|value| value.contains(mark))
            };
            assert!(
                items(&document, "findings").iter().filter(is_known).count() >= *count,
                "{mark} in {:#?}",
                texts(&document, "groups")
            );
            seen += 1;
        }
    }
    assert_eq!(seen, known.len());
    assert!(audited >= 18);
}
