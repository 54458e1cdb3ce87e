//! The library speaks of options in plain words, and the command adds their flags.

use crate::support::{Scratch, outcome};
use std::path::{Path, PathBuf};

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

/// Rust has no `--`, so outside a comment it is in a string, of however many lines.
fn has_flag(line: &str) -> bool {
    // These two end a language tag.
    let line = line.replace("--ltr", "").replace("--rtl", "");
    !line.trim_start().starts_with("//")
        && line.split("--").skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()))
}

#[test]
fn no_library_names_a_flag() {
    let command = Path::new(env!("CARGO_MANIFEST_DIR"));
    let flags_in = |package: &Path| {
        let mut found = Vec::new();
        for file in rust_files(&package.join("src")) {
            let text = std::fs::read_to_string(&file).unwrap();
            let lines = text.lines().filter(|line| has_flag(line));
            found.extend(lines.map(|line| format!("{}: {line}", file.display())));
        }
        found
    };
    assert!(!flags_in(command).is_empty());
    let crates = command.parent().unwrap().read_dir().unwrap().map(|entry| entry.unwrap().path());
    for library in crates.filter(|it| it != command).chain([command.join("../..")]) {
        assert_eq!(flags_in(&library), [""; 0]);
    }
}

#[test]
fn the_command_names_the_flag_that_helps() {
    let graph = "<urn:a> <urn:p> 1 ; <urn:q> 2 . <urn:b> <urn:p> 1 . <urn:c> <urn:q> 1 .";
    for (input, arguments, flag) in [
        (graph, "stats -", "--input-format FORMAT"),
        (graph, "stats - --input-format ttl --max-terms 2", "--max-terms"),
        (graph, "stats - --input-format ttl --max-term-length 3", "--max-term-length"),
        (graph, "views - --input-format ttl --max-views 1", "--min-support N or --max-views"),
        (graph, "views - --input-format ttl --max-views 1 --algorithm inter", "--algorithm auto"),
        ("@prefix : <urn:> .", "stats - --input-format nt", "--input-format turtle"),
        ("<urn:g> { <urn:a> <urn:p> 1 }", "stats - --input-format ttl", "--input-format trig"),
        ("<a> <urn:p> 1 .", "stats - --input-format ttl", "--base"),
        ("<a> <urn:p> 1 .", "lint - --input-format ttl", "--base"),
        ("a\0,\0b\0", "stats - --input-format csv", "--encoding"),
        ("a,a\n1,2", "stats - --input-format csv", "--number-repeated-columns"),
        ("a,b\n1,2\n3,4\n5,6,7", "stats - --input-format csv", "--delimiter"),
        ("a\n03/04/2021", "stats - --input-format csv", "--date-order dmy"),
        ("a\n03/04/21", "stats - --input-format csv", "--type COLUMN=date"),
        ("a\tb\n1,234\tx", "stats - --input-format tsv", "--decimal-mark ."),
    ] {
        let (_, _, messages) = outcome(Scratch::new().rdfq(arguments).write_stdin(input));
        let hints = messages.lines().filter(|line| line.starts_with("hint: "));
        assert_eq!(hints.filter(|hint| hint.contains(flag)).count(), 1, "{arguments}: {messages}");
    }
}

#[test]
fn data_that_reads_like_advice_is_quoted_as_it_is() {
    let folder = Scratch::with(&[("t.csv", "set the encoding,set the encoding\n1,2")]);
    let (_, _, messages) = outcome(&mut folder.rdfq("stats t.csv"));
    assert!(messages.contains("are both called `set the encoding`; rename one"), "{messages}");
}

#[test]
fn the_cause_of_an_error_is_given_once() {
    let folder = Scratch::with(&[("g.nt", "<urn:a> <urn:p> <urn:b> .")]);
    folder.file("cut.nt.gz", [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3, 0xff]);
    let absent = std::fs::read(folder.path("absent.nt")).unwrap_err();
    let messages = |arguments| outcome(&mut folder.rdfq(arguments)).2;
    assert_eq!(messages("stats absent.nt"), format!("error: absent.nt: {absent}\n"));
    assert_eq!(messages("stats g.nt -o absent/out").matches(&absent.to_string()).count(), 1);
    assert_eq!(messages("stats cut.nt.gz").matches("cut short or damaged").count(), 1);
}
