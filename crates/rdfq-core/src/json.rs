//! The envelope that every JSON result shares.

use crate::Incomplete;
use serde::Serialize;
use std::io::{self, Write};

const VERSION: u32 = 1;

/// The keys of `body`, with `version`, `complete` and, if it is not, `reason`.
#[derive(Serialize)]
pub struct Document<'a, T> {
    version: u32,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a Incomplete>,
    #[serde(flatten)]
    body: T,
}

impl<'a, T> Document<'a, T> {
    /// `body` must serialise as a map.
    pub fn new(body: T, incomplete: Option<&'a Incomplete>) -> Self {
        Self { version: VERSION, complete: incomplete.is_none(), reason: incomplete, body }
    }
}

/// Writes `body` as a [`Document`].
pub fn write_document(
    mut out: impl Write,
    body: impl Serialize,
    incomplete: Option<&Incomplete>,
) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut out, &Document::new(body, incomplete))?;
    writeln!(out)
}

/// As [`write_document`], with one more key for a list that may be too long to hold as one value.
/// Each item is JSON text, and gets a line.
pub fn write_listing(
    mut out: impl Write,
    body: impl Serialize,
    incomplete: Option<&Incomplete>,
    key: &str,
    items: impl Iterator<Item = String>,
) -> io::Result<()> {
    let head = serde_json::to_string_pretty(&Document::new(body, incomplete))?;
    write!(out, "{},\n  \"{key}\": [", head.strip_suffix("\n}").expect("an object ends so"))?;
    for (position, item) in items.enumerate() {
        write!(out, "{}\n    {item}", if position == 0 { "" } else { "," })?;
    }
    writeln!(out, "\n  ]\n}}")
}
