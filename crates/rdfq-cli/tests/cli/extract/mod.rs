//! `rdfq extract`

#[cfg(feature = "catalog")]
mod catalog;
#[cfg(feature = "endpoint")]
mod chat;
#[cfg(feature = "models")]
mod docred;
mod feedback;
mod files;
#[cfg(feature = "models")]
mod models;
mod open;
mod relations;
#[cfg(all(feature = "elasticsearch", feature = "hdfs", feature = "mysql", feature = "postgres"))]
#[cfg(all(feature = "s3", feature = "sqlite"))]
mod stores;
#[cfg(feature = "feeds")]
mod web;

use crate::support::{Scratch, outcome};
use assert_cmd::Command;
use serde_json::Value as Json;

/// The command for a pipeline of these steps, each an inline table.
fn extract(folder: &Scratch, steps: &str) -> Command {
    folder.file("p.toml", format!("version = 1\nstep = [\n{steps}\n]"));
    folder.rdfq("extract p.toml --format json")
}

/// Runs it, for each reject's document and reason.
fn run(command: &mut Command) -> Vec<String> {
    let (status, summary, message) = outcome(command);
    assert_eq!(status, 0, "{message}");
    let summary: Json = serde_json::from_str(&summary).unwrap();
    let steps = summary["steps"].as_array().unwrap().iter();
    let rejects = steps.flat_map(|step| step["rejects"].as_array().unwrap());
    rejects.map(|it| format!("{}: {}", text(&it["document"]), text(&it["reason"]))).collect()
}

fn refusal(command: &mut Command) -> String {
    let (status, _, message) = outcome(command);
    assert_eq!(status, 2, "{message}");
    message
}

/// The last step of a pipeline whose [`rows`] a test reads.
const ROWS: &str = r#"{ use = "file", path = "rows.jsonl" }"#;

fn rows(folder: &Scratch) -> Vec<Json> {
    folder.read("rows.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn column(folder: &Scratch, name: &str) -> Vec<String> {
    rows(folder).iter().map(|row| text(&row[name])).collect()
}

fn text(json: &Json) -> String {
    json.as_str().map_or_else(|| json.to_string(), str::to_owned)
}
