//! The envelope that every JSON result shares.

use crate::Incomplete;
use serde_json::{Value as Json, json};
use std::io::{self, Write};

const VERSION: u32 = 1;

/// Writes the object `body` with the keys `version`, `complete` and, if it is not, `reason`.
pub fn write_document(
    mut out: impl Write,
    body: Json,
    incomplete: Option<&Incomplete>,
) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut out, &document(body, incomplete))?;
    writeln!(out)
}

/// As [`write_document`], with one more key for a list that may be too long to hold as one value.
/// Each item is JSON text, and gets a line.
pub fn write_listing(
    mut out: impl Write,
    body: Json,
    incomplete: Option<&Incomplete>,
    key: &str,
    items: impl Iterator<Item = String>,
) -> io::Result<()> {
    let head = serde_json::to_string_pretty(&document(body, incomplete))?;
    write!(out, "{},\n  {}: [", head.strip_suffix("\n}").expect("an object ends so"), json!(key))?;
    for (position, item) in items.enumerate() {
        write!(out, "{}\n    {item}", if position == 0 { "" } else { "," })?;
    }
    writeln!(out, "\n  ]\n}}")
}

fn document(mut body: Json, incomplete: Option<&Incomplete>) -> Json {
    body["version"] = json!(VERSION);
    body["complete"] = json!(incomplete.is_none());
    if let Some(incomplete) = incomplete {
        body["reason"] = json!(incomplete.to_string());
    }
    body
}
