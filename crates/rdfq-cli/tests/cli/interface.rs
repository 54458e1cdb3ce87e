//! The commands and their options, which every later release must keep.

use crate::support::{outcome, rdfq};

const LISTING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../api/commands.txt");

/// The help of a command and of all below it. Options that all share are given once, at the top.
fn list(command: &[&str], shared: &str, listing: &mut String) {
    let help = outcome(rdfq().args(command).arg("-h")).1;
    let is_own = |line: &&str| !line.is_empty() && !shared.contains(&squeezed(line));
    *listing += &format!("\n# {}\n", [&["rdfq"], command].concat().join(" "));
    listing.extend(help.lines().filter(is_own).map(|line| squeezed(line) + "\n"));
    assert!(help.contains("\nExample") || help.contains("Commands:"), "{command:?}: no example");
    let shared = if command.is_empty() { squeezed(&help) } else { shared.into() };
    let below = help.split("Commands:\n").skip(1).flat_map(str::lines);
    for name in below.map_while(|line| line.split_whitespace().next()).filter(|it| *it != "help") {
        list(&[command, &[name]].concat(), &shared, listing);
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_command_line_is_as_listed() {
    let mut listing = String::new();
    list(&[], "", &mut listing);
    if std::env::var("RDFQ_UPDATE").is_ok() {
        std::fs::write(LISTING, &listing).unwrap();
    }
    let is_same = listing == std::fs::read_to_string(LISTING).unwrap();
    assert!(is_same, "api/commands.txt is out of date: run with RDFQ_UPDATE=1, and review it");
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish"] {
        let (status, script, _) = outcome(rdfq().args(["completions", shell]));
        assert!(status == 0 && script.contains("audit") && script.contains("baseline"), "{shell}");
    }
}
