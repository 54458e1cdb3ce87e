//! The report as one page that works offline.
//!
//! The data travels as JSON and the script puts it into text nodes, so nothing from the graph is
//! ever parsed as markup.

mod details;
mod fixes;
mod kinds;
mod plots;
mod rows;
mod terms;

use crate::Report;
use base64::Engine;
use rdfq_core::internal::{Names, digest};
use serde::Serialize;
use std::io::{self, Write};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 10] = [
    include_str!("script/dom.js"),
    include_str!("script/terms.js"),
    include_str!("script/difference.js"),
    include_str!("script/planner.js"),
    include_str!("script/decisions.js"),
    include_str!("script/search.js"),
    include_str!("script/details.js"),
    include_str!("script/list.js"),
    include_str!("script/overview.js"),
    include_str!("script/main.js"),
];
/// Longer data is compressed.
const MOST_PLAIN_BYTES: usize = 4 << 20;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    /// The same for two pages only if they offer the same fixes.
    key: String,
    overview: String,
    incomplete: Option<String>,
    files: Vec<&'a str>,
    /// The file of dismissals that the audit was given.
    dismissed: &'a str,
    /// What is gone since the baseline, if there was one.
    fixed: Option<Vec<String>>,
    blame: &'a [String],
    /// Each with its support and exceptions.
    rules: Vec<(&'a str, usize, usize)>,
    groups: Vec<(&'a str, &'a str, usize)>,
    kinds: Vec<kinds::Chart>,
    #[serde(flatten)]
    listing: rows::Listing<'a>,
}

pub(crate) fn write(report: &Report, mut out: impl Write) -> io::Result<()> {
    let page = PAGE.replace("/* style */", STYLE).replace("/* script */", &SCRIPTS.join("\n"));
    let (head, tail) = page.split_once("/* data */").expect("the page has a place for its data");
    let (names, list) = (Names::new(&report.graph), report.list());
    let data = Data {
        key: digest(list.iter().flat_map(|it| [it.id(), it.headline()])),
        overview: report.overview(),
        incomplete: report.incomplete().map(ToString::to_string),
        files: report.graph.store().provenance().files.iter().map(|it| &*it.name).collect(),
        dismissed: &report.dismissals.text,
        fixed: report.changes().map(|it| it.fixed_lines().collect()),
        blame: &report.blame,
        rules: report.constraints().collect(),
        groups: list.groups().iter().map(|it| (it.id(), it.text(), it.count())).collect(),
        kinds: if report.whole.is_some() {
            Vec::new()
        } else {
            kinds::charts(&report.graph, &names)
        },
        listing: rows::Listing::of(report, &names),
    };
    let json = serde_json::to_string(&data)?;
    if json.len() <= MOST_PLAIN_BYTES {
        // Nothing in it can then end the element that holds it.
        return write!(out, "{head}{}{tail}", json.replace('<', r"\u003c"));
    }
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(2));
    packed.write_all(json.as_bytes())?;
    write!(out, "{head}\"{}\"{tail}", base64::prelude::BASE64_STANDARD.encode(packed.finish()?))
}
