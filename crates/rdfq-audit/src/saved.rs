//! What an audit discovered, in one file.

use crate::{Audit, Report};
use rdfq_core::internal::digest;
use rdfq_core::{Error, Graph};
use rdfq_dc::Rules;
use rdfq_shacl::Shapes;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};

const FORMAT: &str = "rdfq-audit";
const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Head {
    format: Option<serde_json::Value>,
    version: Option<serde_json::Value>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    format: String,
    version: u32,
    /// Why there may be too few, if the audit was cut short.
    incomplete: Option<String>,
    rules: Option<String>,
    shapes: Option<String>,
    digest: String,
}

impl Saved {
    fn digest(&self) -> String {
        digest(
            [&self.incomplete, &self.rules, &self.shapes]
                .map(|it| it.as_deref().unwrap_or_default()),
        )
    }
}

impl Report {
    /// Writes the rules and shapes with how well each held, for [`Audit::with_saved`].
    pub fn write_saved(&self, mut out: impl Write) -> io::Result<()> {
        let (mut rules, mut shapes) = (Vec::new(), Vec::new());
        self.write_rules(&mut rules)?;
        self.write_shapes(&mut shapes)?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let saved = Saved {
            format: FORMAT.into(),
            version: VERSION,
            incomplete: self.incomplete().map(ToString::to_string),
            rules: self.rules().map(|_| text(&rules)),
            shapes: self.shapes().map(|_| text(&shapes)),
            digest: String::new(),
        };
        let saved = Saved { digest: saved.digest(), ..saved };
        writeln!(out, "{}", serde_json::to_string_pretty(&saved)?)
    }
}

impl Audit {
    /// Checks `graph` by what an earlier audit [saved](Report::write_saved), and discovers nothing.
    /// `file` is the name of `text`, for messages.
    pub fn with_saved(self, file: &str, text: &str, graph: &Graph) -> Result<Self, Error> {
        let refusal = |cause: &str| Error::invalid_input(file, cause);
        let broken = |error: serde_json::Error| match error.is_eof() {
            true => refusal("it is cut short"),
            false => refusal(&format!("this is not a saved audit: {error}")),
        };
        let head: Head = serde_json::from_str(text).map_err(broken)?;
        if head.format.is_none_or(|it| it != FORMAT) {
            return Err(refusal("this is not a saved audit"));
        }
        if head.version.is_none_or(|it| it != VERSION) {
            return Err(refusal(&format!("this rdfq reads version {VERSION} of saved audits")));
        }
        let saved: Saved = serde_json::from_str(text).map_err(broken)?;
        if saved.digest != saved.digest() {
            return Err(refusal(
                "it has been changed since it was saved; to edit rules and shapes, keep them as files",
            ));
        }
        if let Some(cause) = saved.incomplete {
            return Err(refusal(&format!("its audit was cut short, and may lack rules: {cause}")));
        }
        let rules =
            saved.rules.map(|it| Rules::parse_deferring_unknown(file, &it, graph)).transpose()?;
        let shapes =
            saved.shapes.map(|it| Shapes::from_graph(&Graph::from_turtle(&it)?)).transpose()?;
        let audit = rules.into_iter().fold(self.with_discovery(false), Self::with_rules);
        Ok(shapes.into_iter().fold(audit, Self::with_shapes))
    }
}
