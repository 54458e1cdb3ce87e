//! `rdfq fix`, the lines of findings, and copies that keep their form.

use crate::support::{SAMPLE, Scratch, corpus, items, json, outcome};
use serde_json::Value as Json;
use std::path::{Path, PathBuf};

const PEOPLE: &str = "@prefix foaf: <http://xmlns.com/foaf/0.1/> .\r\n# Ada\r\n<urn:ada> foaf:name 'Ada '@en-GB ;\r\n\tfoaf:nick \"N/A\" .\r\n";
const TRIM: &str = "D <urn:a> <urn:p> \"x \" .\nA <urn:a> <urn:p> \"x\" .\n";

#[test]
fn safe_fixes_are_made_and_the_others_only_when_asked() {
    let at = Scratch::with(&[("p.ttl", PEOPLE)]);
    let (status, diff, _) = outcome(&mut at.rdfq("fix p.ttl --diff"));
    assert!(
        status == 0
            && diff.starts_with("--- a/p.ttl\n+++ b/p.ttl\n")
            && diff.contains("\n+<urn:ada> foaf:name 'Ada'@en-GB ;\r\n"),
        "{diff}"
    );
    assert_eq!(at.read("p.ttl"), PEOPLE);
    assert!(outcome(&mut at.rdfq("fix p.ttl")).2.contains("Changed 1 fact in 1 file."));
    assert_eq!(at.read("p.ttl"), PEOPLE.replace("Ada '", "Ada'"));
    assert!(outcome(&mut at.rdfq("fix p.ttl")).2.contains("Nothing to change."));
    at.rdfq("fix p.ttl --review").assert().success();
    assert!(at.read("p.ttl").ends_with("'Ada'@en-GB .\r\n"));
}

#[test]
fn no_file_changes_if_one_cannot() {
    let patch = format!("{TRIM}A <urn:b> <urn:p/1> \"y\" .\n");
    let xml = r#"<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><r:Description r:about="urn:b" r:value="1"/></r:RDF>"#;
    let at = Scratch::with(&[
        ("a.nt", "<urn:a> <urn:p> \"x \" .\n"),
        ("b.rdf", xml),
        ("p.rdfp", &patch),
    ]);
    let (status, _, message) = outcome(&mut at.rdfq("fix a.nt b.rdf --patch p.rdfp"));
    assert!(
        status == 2 && message.contains("b.rdf:1:") && message.contains("cannot be a name in XML"),
        "{message}"
    );
    assert!(at.read("a.nt").contains("\"x \""));
}

#[test]
fn a_copy_in_the_same_syntax_keeps_the_form_under_any_compression() {
    let at = Scratch::with(&[
        ("a.ttl", "# kept\n<urn:a> <urn:p> 'x ' ."),
        ("p.rdfp", TRIM),
        ("none.rdfp", ""),
    ]);
    for extension in ["gz", "bz2", "xz", "zst"] {
        at.rdfq(&format!("apply a.ttl --patch none.rdfp -o b.ttl.{extension}")).assert().success();
        at.rdfq(&format!("fix b.ttl.{extension} --patch p.rdfp")).assert().success();
        assert_ne!(std::fs::read(at.path(&format!("b.ttl.{extension}"))).unwrap()[0], b'#');
        let copy =
            outcome(&mut at.rdfq(&format!("apply b.ttl.{extension} --patch none.rdfp -o -"))).1;
        assert_eq!(copy, "# kept\n<urn:a> <urn:p> 'x' .");
    }
    let cell = "<urn:rdfq:table:data:row:2> <urn:rdfq:table:data:column:b>";
    at.file("t.jsonl", "{\"a\": 1}\n{ \"a\":2 ,\"b\":\"x\"}\n");
    at.file("t.rdfp", format!("D {cell} \"x\" .\nA {cell} \"y\" ."));
    at.rdfq("apply t.jsonl --patch t.rdfp -o u.jsonl").assert().success();
    assert_eq!(at.read("u.jsonl"), "{\"a\": 1}\n{ \"a\":2 ,\"b\":\"y\"}\n");
}

#[test]
fn findings_results_stale_changes_and_ill_formed_shapes_have_lines() {
    let shape = |rest: &str| {
        format!(
            "@prefix sh: <http://www.w3.org/ns/shacl#> .\n<urn:s> sh:targetNode <urn:ada> ;\n sh:property [ sh:path <urn:born> ; sh:minCount {rest} ] ."
        )
    };
    let at = Scratch::with(&[
        ("p.ttl", PEOPLE),
        ("s.ttl", &shape("1")),
        ("bad.ttl", &shape("'x'")),
        ("p.rdfp", &format!("\n{TRIM}")),
    ]);
    let said = |arguments| {
        let (_, output, messages) = outcome(&mut at.rdfq(arguments));
        output + &messages
    };
    for (arguments, expected) in [
        ("audit p.ttl", "p.ttl:3:21 │ <urn:ada> foaf:name 'Ada '@en-GB ;"),
        ("lint p.ttl --format github", "::warning file=p.ttl,line=4,col=12,title=placeholder%3A"),
        ("validate p.ttl --shapes s.ttl", "p.ttl:3:1 │ <urn:ada>"),
        ("validate p.ttl --shapes bad.ttl", "bad.ttl:3:14: a shape within"),
        ("fix p.ttl --patch p.rdfp", "is not there to be removed (p.rdfp:2)"),
    ] {
        assert!(said(arguments).contains(expected), "{arguments}: {}", said(arguments));
    }
    let piped =
        at.rdfq("audit - --input-format ttl --format json").write_stdin(PEOPLE).output().unwrap();
    assert!(
        serde_json::from_slice::<Json>(&piped.stdout).unwrap()["findings"][0]["location"].is_null()
    );
}

#[test]
fn the_fixes_of_sarif_are_those_that_fix_makes() {
    let at = Scratch::with(&[("c.ttl", &std::fs::read_to_string(SAMPLE).unwrap())]);
    let log: Json =
        serde_json::from_str(&outcome(&mut at.rdfq("audit c.ttl --format sarif")).1).unwrap();
    let results = items(&log["runs"][0], "results");
    let ids = Vec::from_iter(results.iter().map(|it| &it["partialFingerprints"]["rdfqFinding/v1"]));
    assert_eq!(
        ids,
        Vec::from_iter(items(&json("audit", SAMPLE, &[]), "findings").iter().map(|it| &it["id"]))
    );
    let mut text = at.read("c.ttl");
    let offset = |region: &Json, end: &str| {
        let [line, column] = ["Line", "Column"]
            .map(|it| region[format!("{end}{it}")].as_u64().unwrap() as usize - 1);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start + text[start..].chars().take(column).map(char::len_utf8).sum::<usize>()
    };
    let edits = results
        .iter()
        .flat_map(|it| items(it, "fixes"))
        .flat_map(|it| items(&it["artifactChanges"][0], "replacements"));
    let mut edits = Vec::from_iter(edits.map(|it| {
        (
            offset(&it["deletedRegion"], "start"),
            offset(&it["deletedRegion"], "end"),
            it["insertedContent"]["text"].as_str().unwrap(),
        )
    }));
    edits.sort_unstable();
    assert!(edits.len() >= 3);
    edits.into_iter().rev().for_each(|(start, end, new)| text.replace_range(start..end, new));
    at.rdfq("fix c.ttl --review").assert().success();
    assert_eq!(text, at.read("c.ttl"));
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    let inside = |it: std::io::Result<std::fs::DirEntry>| files_under(&it.unwrap().path());
    path.read_dir().map_or_else(|_| vec![path.into()], |entries| entries.flat_map(inside).collect())
}

/// A copy of some published data in the folder `data`.
fn published(name: &str) -> Scratch {
    let at = Scratch::new();
    std::fs::create_dir(at.path("data")).unwrap();
    for file in files_under(&corpus(name)) {
        let name = file.file_name().unwrap().to_str().unwrap().trim_end_matches(".gz");
        at.file(&format!("data/{name}"), rdfq::io::read_text(&file).unwrap());
    }
    at
}

/// Its triples, with nothing to tell one blank node from another.
fn triples(path: &str) -> Vec<String> {
    let graph = rdfq::io::load(path).unwrap();
    let word = |it: &rdfq::Term| {
        if it.kind() == rdfq::TermKind::Blank { "_".into() } else { it.to_string() }
    };
    let mut lines = Vec::from_iter(graph.triples().map(|it| it.terms().map(word).join(" ")));
    lines.sort_unstable();
    lines
}

/// Whether the letters and digits with which a value starts, or those of an IRI's last name, stand at a place.
fn stands_at(value: &str, rest: &str) -> bool {
    let name = value
        .strip_prefix('<')
        .map(|it| it.trim_end_matches(['>', '/']).rsplit(['/', '#', ':']).next().unwrap());
    let text = name.unwrap_or(
        value.trim_start_matches('"').trim_start_matches("\\n").trim_start_matches("\\t"),
    );
    let word = text.trim_start().split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap();
    let room = if name.is_some() { value.len() } else { word.len() + 40 };
    value.starts_with('_')
        || value.ends_with("#XMLLiteral>")
        || rest[..rest.floor_char_boundary(room)].replace(':', "").contains(word)
}

#[test]
#[ignore = "needs the corpus"]
fn published_files_are_located_and_mended_with_small_diffs() {
    for name in [
        "graphs/doremus-catalogue.ttl",
        "hindsight/qudt/old",
        "hindsight/edam/old",
        "graphs/nobel-laureates.ttl",
        "graphs/periodo.jsonld",
        "judged/rico/data",
    ] {
        let at = published(name);
        at.rdfq("audit data --out out").assert().success();
        let report: Json = serde_json::from_str(&at.read("out/report.json")).unwrap();
        let mut texts = std::collections::HashMap::new();
        for finding in items(&report, "findings").iter().filter(|it| !it["entity"].is_null()) {
            let place = &finding["location"];
            let file = place["file"].as_str().unwrap_or_else(|| panic!("{name}: {finding}"));
            let lines = texts
                .entry(file)
                .or_insert_with(|| Vec::from_iter(at.read(file).lines().map(str::to_owned)));
            let [line, column] =
                ["line", "column"].map(|it| place[it].as_u64().unwrap() as usize - 1);
            let rest = String::from_iter(
                lines[line..lines.len().min(line + 3)].join("\n").chars().skip(column),
            );
            assert!(
                finding["value"].as_str().is_none_or(|it| stands_at(it, &rest)),
                "{name}: {finding}\n{rest}"
            );
        }
        for (patch, options) in [("safe", ""), ("repairs", " --review")] {
            let copy = published(name);
            let changes = at.read(&format!("out/{patch}.rdfp"));
            let changed =
                ["\nD ", "\nA "].map(|it| changes.matches(it).count()).into_iter().max().unwrap();
            let (status, diff, messages) =
                outcome(&mut at.rdfq(&format!("fix data --patch out/{patch}.rdfp --diff")));
            assert_eq!(status, 0, "{name}: {messages}");
            let lines = diff
                .lines()
                .filter(|it| {
                    it.starts_with(['+', '-']) && !it.starts_with("+++ ") && !it.starts_with("--- ")
                })
                .count();
            println!("{name}, {patch}: {changed} triples in {lines} lines");
            assert!(lines <= 4 * changed, "{name}");
            at.rdfq(&format!("apply data --patch out/{patch}.rdfp -o applied.nt"))
                .assert()
                .success();
            copy.rdfq(&format!("fix data{options}")).assert().success();
            assert!(triples(&copy.path("data")) == triples(&at.path("applied.nt")), "{name}");
            assert!(
                patch != "safe" || outcome(&mut copy.rdfq("fix data --diff")).1.is_empty(),
                "{name}"
            );
        }
    }
}
