//! A copy of the data with a patch applied.

use crate::input::Input;
use crate::output::write_to;
use crate::session::Session;
use anyhow::{Result, bail, ensure};
use rdfq::Graph;
use rdfq::io::internal::write_compressed;
use rdfq::patch::Patch;
use rdfq::read::Format;
use std::path::Path;

/// A file that can hold all of the data. It is checked before any long work.
pub struct CleanedCopy<'a> {
    path: &'a Path,
    input: &'a Input,
    graph: &'a Graph,
    format: Option<Format>,
    /// The file whose form is kept, if the copy is in its syntax.
    original: Option<&'a Path>,
}

impl<'a> CleanedCopy<'a> {
    pub fn new(path: &'a Path, input: &'a Input, graph: &'a Graph) -> Result<Self> {
        let (name, provenance) = (path.to_string_lossy(), graph.store().provenance());
        ensure!(!name.to_lowercase().ends_with(".zip"), "{name}: zip archives are not written");
        let own = input.only_file().and(provenance.files.first()).map(|it| it.format);
        let format =
            if name == "-" { own.or(Some(Format::NQuads)) } else { Format::of_file(&name) };
        let is_delimited = |it| matches!(it, Some(Format::Csv | Format::Tsv));
        let is_unnamed =
            input.only_file().is_some_and(|it| Format::of_file(&it.to_string_lossy()).is_none());
        let is_same = own.is_some()
            && (own == format || (is_unnamed && is_delimited(own) && is_delimited(format)));
        let copy =
            Self { path, input, graph, format, original: input.only_file().filter(|_| is_same) };
        if copy.is_sql() {
            ensure!(
                input.only_database().is_some(),
                "{name}: SQL is written for one database, read with no mapping"
            );
        } else if copy.original.is_none() {
            copy.check_as_lines(false)?;
        }
        Ok(copy)
    }

    fn is_sql(&self) -> bool {
        self.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sql"))
    }

    /// Whether the data can be written a triple to a line.
    fn check_as_lines(&self, gains_names: bool) -> Result<()> {
        let (name, provenance) = (self.path.display(), self.graph.store().provenance());
        ensure!(
            provenance.tables.len() < 2,
            "{name}: only one table at a time can be copied; `rdfq fix` edits several"
        );
        ensure!(
            provenance.tables.is_empty(),
            "{name}: a table is copied from a file of CSV, TSV or JSON Lines, in its own format"
        );
        let is_partial =
            self.graph.load_findings().iter().any(|finding| finding.kind() == "skipped");
        ensure!(!is_partial, "{name}: the copy would lack the statements that were skipped");
        match self.format {
            Some(Format::NQuads) => Ok(()),
            _ if gains_names || provenance.origins.iter().any(|it| it.graph.is_some()) => {
                bail!("{name}: data with named graphs is copied as .nq")
            }
            Some(Format::NTriples | Format::Turtle) => Ok(()),
            _ => bail!("{name}: a graph is copied in its own syntax, or as .nt, .nq or .ttl"),
        }
    }

    pub fn write(&self, patch: &Patch, session: &Session) -> Result<()> {
        if let Some(database) = self.input.only_database().filter(|_| self.is_sql()) {
            let script =
                self.input.reading().loader(session)?.to_sql(database, self.graph, patch)?;
            return write_to(self.path, |out| out.write_all(script.as_bytes()));
        }
        let as_lines = || self.check_as_lines(patch.added().any(|it| it.graph().is_some()));
        let mut bytes = Vec::new();
        match self.original.map(|it| self.in_own_form(it, patch, session)) {
            Some(Ok(kept)) => bytes = kept,
            Some(Err(cause)) if as_lines().is_err() => return Err(cause),
            other => {
                if let Some(Err(cause)) = other {
                    session.warn(format_args!(
                        "the copy has a triple on each line, since its form cannot be kept: {cause}"
                    ));
                }
                as_lines()?;
                patch.write_applied(self.graph, &mut bytes)?;
            }
        }
        session.end_progress();
        write_to(self.path, |out| write_compressed(self.path, &bytes, out))
    }

    fn in_own_form(&self, original: &Path, patch: &Patch, session: &Session) -> Result<Vec<u8>> {
        let loader = self.input.reading().loader(session)?;
        match loader.sources().rewrite(self.graph, patch)?.first() {
            Some(file) => Ok(file.bytes().into()),
            None => Ok(loader.bytes_of(original)?),
        }
    }
}
