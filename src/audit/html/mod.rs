//! The report as one page that works offline.
//!
//! The data travels as JSON and the script puts it into text nodes, so nothing from the graph is
//! ever parsed as markup.

mod kinds;

use super::{Report, fixes};
use rdfq_core::internal::Names;
use rdfq_core::patch::Patch;
use rdfq_core::{Finding, Graph};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};
use std::io::{self, Write};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

pub(super) fn write(report: &Report, mut out: impl Write) -> io::Result<()> {
    let page = PAGE.replace("/* style */", STYLE).replace("/* script */", SCRIPT);
    let (head, tail) = page.split_once("/* data */").expect("the page has a place for its data");
    let (names, list) = (Names::new(&report.graph), report.list());
    let mut empty_patch = Vec::new();
    Patch::new().write_rdf_patch(&mut empty_patch)?;
    let overview = json!({
        "overview": report.overview(),
        "incomplete": report.incomplete().map(ToString::to_string),
        "rules": report.constraints().map(|(text, support, exceptions)| json!([text, support, exceptions])).collect::<Json>(),
        "groups": list.groups().iter().map(|group| json!([group.text(), group.count()])).collect::<Json>(),
        "kinds": kinds::to_json(&report.graph, &names),
        "emptyPatch": String::from_utf8_lossy(&empty_patch),
    });
    write!(out, "{head}[{}", inert(&overview))?;

    let group_of: FxHashMap<_, _> = list
        .groups()
        .iter()
        .enumerate()
        .map(|(position, group)| (group.text(), position))
        .collect();
    let new: FxHashSet<_> = report
        .changes()
        .iter()
        .flat_map(|changes| changes.new_findings())
        .map(Finding::id)
        .collect();
    for finding in list {
        let row = json!({
            "id": finding.id(),
            "group": group_of[finding.group()],
            "place": finding.place(),
            "entity": finding.entity().map(|entity| entity.text()),
            "score": (finding.score() * 1000.0).round() / 1000.0,
            "reasons": ([finding.reasons(), finding.origins()].concat()),
            "source": finding.source(),
            "patch": patch_lines(finding, &report.graph),
            "isNew": new.contains(finding.id()),
        });
        write!(out, ",\n{}", inert(&row))?;
    }
    write!(out, "]{tail}")
}

/// JSON that cannot end the script element that holds it.
fn inert(value: &Json) -> String {
    value.to_string().replace('<', r"\u003c")
}

fn patch_lines(finding: &Finding, graph: &Graph) -> String {
    let mut patch = Patch::new();
    fixes::add(&mut patch, finding, graph);
    patch
        .removed()
        .map(|quad| format!("D {quad} .\n"))
        .chain(patch.added().map(|quad| format!("A {quad} .\n")))
        .collect()
}
