//! Reading: every syntax against a twin, broken input, tables, and mangled bytes.

mod broken;
mod mangled;
mod syntaxes;
mod tables;

use rdfq_core::read::{Format, Options, Reader};
use rdfq_core::{Error, Graph};

/// `name` gives the format.
fn read_with(options: Options, name: &str, bytes: impl AsRef<[u8]>) -> Result<Graph, Error> {
    Reader::new(options)?.read(name, Format::of_file(name).unwrap(), bytes.as_ref())?.finish()
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Graph {
    read_with(Options::new(), name, bytes).unwrap()
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    read_with(Options::new(), name, bytes).unwrap_err().to_string()
}

fn skipping() -> Options {
    Options::new().with_skip_invalid(true)
}

fn lines(graph: &Graph) -> Vec<String> {
    graph.triples().map(|triple| triple.to_string()).collect()
}

fn reasons(graph: &Graph) -> Vec<String> {
    graph.load_findings().iter().map(|f| format!("{} {}", f.kind(), f.reasons()[0])).collect()
}

#[track_caller]
fn assert_starts(text: &str, start: &str) {
    assert!(text.starts_with(start), "`{text}` should start with `{start}`");
}
