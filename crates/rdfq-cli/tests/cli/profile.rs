//! `rdfq profile`

use crate::support::{SAMPLE, Scratch, corpus, corpus_text, error, items, json, outcome};
use serde_json::Value as Json;
use std::collections::BTreeSet;

const TOWNS: &str = "code,name,size\nOSL,Oslo,7\nBRN,Bern,1\nROM,Rome,28\n";
const TRIPS: &str = "town,days\nOSL,2\nOSL,3\nROM,3\n";

#[test]
fn a_memory_budget_changes_nothing() {
    let folder = Scratch::with(&[("towns.csv", TOWNS), ("trips.csv", TRIPS)]);
    let whole = outcome(&mut folder.rdfq("profile . --type towns.size=decimal"));
    assert!(
        whole.1.contains("trips.town lies within towns.code (a likely foreign key"),
        "{whole:?}"
    );
    assert_eq!(
        outcome(&mut folder.rdfq("profile . --type towns.size=decimal --memory-budget 99999")),
        whole
    );
    assert!(error(&["profile", SAMPLE, "--memory-budget", "5"]).contains("at least 65,536"));
    assert!(error(&["profile", SAMPLE, "--tolerance", "2"]).contains("not a share"));
}

#[test]
fn its_rules_hold_until_the_data_changes() {
    let folder = Scratch::with(&[("old.csv", TOWNS), ("new.csv", &format!("{TOWNS}OSL,Olso,3\n"))]);
    folder.rdfq("profile old.csv --format dc -o rules.dc").assert().success();
    folder.rdfq("check old.csv --rules rules.dc").assert().code(0);
    folder.rdfq("check new.csv --rules rules.dc").assert().code(1);
}

#[test]
#[cfg(feature = "sparql")]
fn its_shapes_find_a_value_that_is_not_included() {
    let folder = Scratch::with(&[("towns.csv", TOWNS), ("trips.csv", &format!("{TRIPS}N/A,2\n"))]);
    folder.rdfq("profile towns.csv trips.csv --format shacl -o shapes.ttl").assert().success();
    folder.rdfq("validate towns.csv trips.csv --shapes shapes.ttl").assert().code(0);
    folder.file("trips.csv", format!("{TRIPS}LIS,2\n"));
    let (status, report, _) =
        outcome(&mut folder.rdfq("validate towns.csv trips.csv --shapes shapes.ttl"));
    assert!(status == 1 && report.contains("LIS"), "{report}");
}

#[test]
#[ignore = "needs the corpus"]
fn dependencies_are_desbordantes() {
    for table in ["adult_30000", "airport_10000", "airport_30000", "tax_10000", "tax_50000"] {
        let file = format!("tables/discovery/{table}.csv");
        let text = corpus_text(&file);
        let header: Vec<_> = text.lines().next().unwrap().split(',').collect();
        let mut options: Vec<_> = header.iter().map(|name| format!("--type={name}=text")).collect();
        options.push("--find=ucc,fd,ind".into());
        let profile = json("profile", corpus(&file), &Vec::from_iter(options.iter().map(|o| &**o)));

        let names = |list: &Json| -> Vec<String> {
            list.as_array().unwrap().iter().map(|name| name.as_str().unwrap().into()).collect()
        };
        let fd = |each: &Json| {
            format!("[{}] -> {}", names(&each["lhs"]).join(" "), each["rhs"].as_str().unwrap())
        };
        let ucc = |each: &Json| {
            let position =
                |name: String| header.iter().position(|other| *other == name).unwrap().to_string();
            format!("[{}]", Vec::from_iter(names(each).into_iter().map(position)).join(","))
        };
        let side =
            |side: &Json| format!("({table}.csv, [{}])", names(&side["properties"]).join(" "));
        let ind = |each: &Json| format!("{} -> {}", side(&each["from"]), side(&each["to"]));
        let is_unary = |each: &&Json| names(&each["from"]["properties"]).len() == 1;
        let ours: [(_, BTreeSet<_>); 3] = [
            ("fd", items(&profile, "fds").iter().map(fd).collect()),
            ("ucc", items(&profile, "uccs").iter().map(ucc).collect()),
            ("spider", items(&profile, "inds").iter().filter(is_unary).map(ind).collect()),
        ];
        for (kind, ours) in ours {
            let theirs = corpus_text(&format!("tables/discovery/expected/{table}.{kind}.txt"));
            let theirs = theirs.lines().filter(|line| !line.is_empty()).map(String::from);
            assert_eq!(ours, theirs.collect(), "{kind} of {table}");
        }
    }
}
