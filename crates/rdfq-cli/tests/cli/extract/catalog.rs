//! Runs that remember.

use super::refusal;
use crate::servers::Process;
use crate::support::{Scratch, outcome};
use std::process::{Command, Stdio};
use std::time::Duration;

const PIPELINE: &str = r#"version = 1
    catalog = "catalog.db"
    schedule = "* * * * * *"
    step = [
        { use = "files", paths = "in.jsonl" }, { use = "sentences" }, { use = "open-triples" },
        { use = "triples" }, { use = "file", path = "out.nt" },
    ]"#;

fn documents(count: usize) -> String {
    (0..count).map(|n| format!("{{\"id\": {n}, \"text\": \"Person{n} met Ada.\"}}\n")).collect()
}

fn start(folder: &Scratch, options: &[&str]) -> Process {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rdfq"));
    Process(
        command
            .args(["extract", &folder.path("p.toml")])
            .args(options)
            .stdout(Stdio::null())
            .spawn()
            .unwrap(),
    )
}

fn wait_for_output(folder: &Scratch, is_enough: impl Fn(u64) -> bool) {
    let has_come = |_| {
        std::thread::sleep(Duration::from_millis(5));
        std::fs::metadata(folder.path("out.nt")).is_ok_and(|file| is_enough(file.len()))
    };
    assert!((0..20_000).any(has_come), "the output did not grow");
}

#[test]
fn a_run_that_is_killed_and_started_again_neither_loses_nor_doubles() {
    let [whole, killed] =
        [0, 1].map(|_| Scratch::with(&[("p.toml", PIPELINE), ("in.jsonl", &documents(45_000))]));
    whole.rdfq("extract p.toml").assert().success();
    let expected = whole.read("out.nt");
    for tenths in [1, 6] {
        let run = start(&killed, &[]);
        wait_for_output(&killed, |length| length > expected.len() as u64 * tenths / 10);
        drop(run);
        assert!(killed.read("out.nt").len() < expected.len(), "it was killed too late");
    }
    let (_, summary, _) = outcome(&mut killed.rdfq("extract p.toml"));
    assert!(summary.contains("seen before") && killed.read("out.nt") == expected, "{summary}");
}

#[test]
fn a_schedule_takes_up_only_what_is_new() {
    let folder = Scratch::with(&[("p.toml", PIPELINE), ("in.jsonl", &documents(2))]);
    folder.rdfq("extract p.toml").assert().success();
    let before = folder.read("out.nt");
    let repeating = start(&folder, &["--repeat"]);
    std::thread::sleep(Duration::from_millis(500));
    std::fs::rename(folder.file("next", documents(3)), folder.path("in.jsonl")).unwrap();
    wait_for_output(&folder, |length| length > before.len() as u64);
    drop(repeating);
    assert_eq!(folder.read("out.nt").matches("/met>").count(), 3);
}

#[test]
fn what_a_catalog_cannot_vouch_for_is_refused() {
    let folder =
        Scratch::with(&[("p.toml", PIPELINE), ("in.jsonl", &documents(2)), ("out.nt", "mine")]);
    let refused = |expected| {
        assert!(refusal(&mut folder.rdfq("extract p.toml")).contains(expected), "{expected}")
    };
    refused("content that the catalog does not know");
    folder.file("out.nt", "");
    folder.rdfq("extract p.toml").assert().success();
    folder.file("out.nt", "");
    refused("shorter than the catalog recorded");
    let held = rdfq::io::pipeline::Catalog::open(folder.path("catalog.db")).unwrap();
    refused("another run is using this catalog");
    drop(held);
    let with_rules = PIPELINE.replace(
        r#"{ use = "file", path = "out.nt" }"#,
        r#"{ use = "rules" }, { use = "file", path = "r.jsonl" }"#,
    );
    folder.file("p.toml", with_rules);
    refused("step `rules`: it needs its whole input");
}
