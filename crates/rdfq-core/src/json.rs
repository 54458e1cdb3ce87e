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

pub(crate) fn document(mut body: Json, incomplete: Option<&Incomplete>) -> Json {
    body["version"] = json!(VERSION);
    body["complete"] = json!(incomplete.is_none());
    if let Some(incomplete) = incomplete {
        body["reason"] = json!(incomplete.to_string());
    }
    body
}
