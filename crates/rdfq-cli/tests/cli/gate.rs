//! `rdfq init`, `rdfq.toml`, and the outputs that must do no harm.

use crate::support::{SAMPLE, Scratch, outcome};
use serde_json::Value as Json;

const FAULT: &str = "<urn:ada> <http://xmlns.com/foaf/0.1/nmae> \"Ada\" .\n";

fn sample() -> String {
    std::fs::read_to_string(SAMPLE).unwrap()
}

fn status(at: &Scratch, arguments: &str) -> i32 {
    outcome(&mut at.rdfq(arguments)).0
}

fn refusal(at: &Scratch, arguments: &str) -> String {
    let (status, _, message) = outcome(&mut at.rdfq(arguments));
    assert_eq!(status, 2, "{arguments}: {message}");
    message
}

#[test]
fn the_gate_fails_on_a_new_error_until_it_is_fixed_or_accepted() {
    let at = Scratch::with(&[("c.ttl", &sample())]);
    assert_eq!([status(&at, "init --without placeholder"), status(&at, "audit")], [0, 0]);
    assert!(at.read("rdfq.toml").contains("without = \"placeholder\"\n"));
    assert!(refusal(&at, "init").contains("is there already"));
    std::fs::create_dir(at.path("more")).unwrap();
    at.file("more/new.nt", FAULT);
    assert_eq!([status(&at, "audit"), status(&at, "audit --fail-on 1")], [1, 0]);
    assert_eq!(outcome(at.rdfq("audit").current_dir(at.path("more"))).0, 1);
    assert_eq!([status(&at, "audit --update-baseline"), status(&at, "audit")], [0, 0]);
    at.file("more/other.nt", "<urn:bo> <urn:name> \"Bo \" .\n");
    assert_eq!([status(&at, "audit"), status(&at, "fix"), status(&at, "audit")], [1, 0, 0]);
}

#[test]
fn a_category_that_a_commit_brings_in_is_no_error_and_a_slip_is() {
    let table = |more: &str| {
        let rows =
            (0..300).map(|row| format!("k{row},{}\n", ["open", "closed", "pending"][row % 3]));
        format!("id,state\n{}{more}", String::from_iter(rows))
    };
    let at = Scratch::with(&[("t.csv", &table(""))]);
    assert_eq!(status(&at, "init t.csv"), 0);
    for (more, expected) in
        [("a,archived\n", 0), ("a,archived\nb,archived\nc,archived\n", 0), ("a,pendng\n", 1)]
    {
        at.file("t.csv", table(more));
        assert_eq!(status(&at, "audit --fail-on 0.5"), expected, "{more}");
    }
}

#[test]
fn findings_are_ignored_by_kind_rule_property_or_path_and_dismissed_by_group() {
    let rules = "RULE adult\nDENY a.age < 18";
    let at =
        Scratch::with(&[("a.nt", FAULT), ("b.ttl", "<urn:bo> <urn:age> 7 ."), ("r.dc", rules)]);
    let kinds = |more: &str| {
        at.file(
            "rdfq.toml",
            format!("data = [\".\"]\nrules = \"r.dc\"\nformat = \"json\"\n{more}"),
        );
        let (_, output, messages) = outcome(&mut at.rdfq("audit"));
        let report: Json = serde_json::from_str(&output).expect(&messages);
        (
            Vec::from_iter(
                report["findings"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|it| it["kind"].as_str().unwrap().to_owned()),
            ),
            report,
            messages,
        )
    };
    let (all, report, _) = kinds("");
    assert_eq!(all.len(), 2);
    for (key, left) in [
        ("kind = \"rule\"", "unknown-term"),
        ("rule = \"adult\"", "unknown-term"),
        ("property = \"nmae\"", "rule"),
        ("path = \"a.nt\"", "rule"),
    ] {
        assert_eq!(kinds(&format!("[[ignore]]\n{key}")).0, [left], "{key}");
    }
    assert_eq!(kinds("[[ignore]]\nkind = \"rule\"\npath = \"a.nt\"").0, all);
    at.file(
        "d.txt",
        format!(
            "{} Meant\n0123456789abcdef Gone\n",
            report["findings"][0]["group"].as_str().unwrap()
        ),
    );
    let (left, _, messages) = kinds("dismissed = \"d.txt\"");
    assert_eq!(left, all[1..]);
    assert!(
        messages.contains("d.txt:2: 0123456789abcdef matches no finding")
            && !messages.contains("d.txt:1"),
        "{messages}"
    );
}

#[test]
fn a_fault_in_the_settings_has_its_line() {
    let at = Scratch::with(&[("a.nt", FAULT)]);
    for (line, cause) in [
        ("fail_on = 0.5", "the nearest is fail-on"),
        ("fail-on = 80", "expected a score from 0 to 1"),
        ("discover = 1", "expected true or false"),
        ("version = 2", "reads version 1"),
        ("ignore = [{kind = \"placeholdr\"}]", "the nearest is placeholder"),
        ("rules = ", ""),
    ] {
        at.file("rdfq.toml", format!("\u{feff}data = \"a.nt\"\r\n{line}\r\n"));
        let message = refusal(&at, "audit");
        assert!(
            message.starts_with("error: rdfq.toml:2: ") && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn an_audit_keeps_what_was_reviewed_and_never_reads_its_own_results() {
    let at = Scratch::new();
    std::fs::create_dir(at.path("d")).unwrap();
    at.file("d/c.ttl", sample());
    let first = outcome(&mut at.rdfq("audit d --out d/audit"));
    assert_eq!(outcome(&mut at.rdfq("audit d --out d/audit")), first);
    let (rules, shapes) = (at.read("d/audit/rules.dc"), at.read("d/audit/shapes.ttl"));
    at.file("d/audit/rules.dc", format!("{rules}# Reviewed\n"));
    assert!(
        outcome(&mut at.rdfq("audit d --out d/audit"))
            .2
            .contains("rules.dc has been edited, and is kept")
    );
    assert_eq!(status(&at, "audit d --rules d/audit/rules.dc --out d/audit"), 0);
    assert!(at.read("d/audit/rules.dc").ends_with("# Reviewed\n"));
    assert_eq!([at.read("d/audit/rules.new.dc"), at.read("d/audit/shapes.ttl")], [rules, shapes]);
}

#[test]
#[cfg(unix)]
fn a_harmful_or_impossible_output_is_refused_before_the_work() {
    let at = Scratch::with(&[
        ("a.nt", FAULT),
        ("broken.nt", "<"),
        ("q.rdfp", "A <urn:a> <urn:p> <urn:b> <urn:g> ."),
    ]);
    std::fs::create_dir(at.path("d")).unwrap();
    std::os::unix::fs::symlink("../a.nt", at.path("d/link.nt")).unwrap();
    for (arguments, cause) in [
        ("stats d -o a.nt", "never overwritten"),
        ("stats a.nt -o d/link.nt", "never overwritten"),
        ("stats broken.nt -o missing/out.txt", "missing/out.txt: "),
        ("stats broken.nt -o d", "this is a folder"),
        ("repair broken.nt -o x.nt --cleaned ./x.nt", "two results"),
        ("audit broken.nt --out o -o o/report.json", "two results"),
        ("apply a.nt --patch q.rdfp -o out.nt", "named graph"),
    ] {
        assert!(
            refusal(&at, arguments).contains(cause),
            "{arguments}: {}",
            refusal(&at, arguments)
        );
    }
    let mut piped = std::process::Command::new(env!("CARGO_BIN_EXE_rdfq"));
    piped
        .args(["stats", "-", "--input-format", "nt", "-o", &at.path("a.nt")])
        .stdin(std::fs::File::open(at.path("a.nt")).unwrap());
    assert_eq!(piped.output().unwrap().status.code(), Some(2));
    assert_eq!(at.read("a.nt"), FAULT);
    assert!(outcome(&mut at.rdfq("stats a.nt -o -")).1.contains("triple"));
}

#[test]
#[cfg(unix)]
fn a_run_that_is_killed_leaves_each_file_whole() {
    let text = |file: usize, space: &str| {
        String::from_iter((0..50).map(|it| format!("<urn:{file}-{it}> <urn:p> \"x{space}\" .\n")))
    };
    let change = |line: &str| format!("D {line}\nA {}\n", line.replace("x ", "x"));
    for signal in ["-TERM", "-KILL"] {
        let at = Scratch::new();
        (0..200).for_each(|it| _ = at.file(&format!("{it}.nt"), text(it, " ")));
        at.file(
            ".patch",
            String::from_iter(
                (0..200).flat_map(|it| Vec::from_iter(text(it, " ").lines().map(change))),
            ),
        );
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_rdfq"));
        let mut run = command
            .current_dir(at.path(""))
            .args(["fix", ".", "--patch", ".patch", "-q"])
            .spawn()
            .unwrap();
        let drafts = || std::fs::read_dir(at.path("")).unwrap().count() - 201;
        while drafts() == 0 && run.try_wait().unwrap().is_none() {}
        std::process::Command::new("sh")
            .args(["-c", &format!("kill {signal} {}", run.id())])
            .output()
            .unwrap();
        run.wait().unwrap();
        (0..200).for_each(|it| {
            assert!([text(it, " "), text(it, "")].contains(&at.read(&format!("{it}.nt"))))
        });
        assert!(signal == "-KILL" || drafts() == 0);
    }
}

#[test]
fn each_file_of_a_list_is_read_or_the_list_is_refused() {
    let shape = |name: &str| {
        format!(
            "PREFIX sh: <http://www.w3.org/ns/shacl#> <urn:S{name}> sh:targetNode <urn:x> ; sh:path <urn:{name}> ; sh:minCount 1 ."
        )
    };
    let scratch = Scratch::with(&[
        ("d.ttl", "<urn:x> <urn:c> 1 ."),
        ("a.ttl", &shape("a")),
        ("b.ttl", &shape("b")),
    ]);
    let audit = |key: &str| {
        scratch.file("rdfq.toml", format!("data = 'd.ttl'\n{key} = ['a.ttl', 'b.ttl']"));
        outcome(&mut scratch.rdfq("audit --format csv"))
    };
    let (_, findings, _) = audit("shapes");
    assert!(findings.contains("urn:a") && findings.contains("urn:b"), "{findings}");
    let (status, _, message) = audit("rules");
    assert!(status == 2 && message.contains("rdfq.toml:2: expected one value"), "{message}");
}
