//! `rdfq apply`

use crate::input::Input;
use crate::interrupt;
use crate::output::refuse_to_replace;
use crate::session::{Outcome, Session};
use anyhow::{Context, Result, anyhow, bail, ensure};
use rdfq::Graph;
use rdfq::internal::table;
use rdfq::patch::Patch;
use rdfq::read::Format;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq apply people.ttl --patch fixes.rdfp -o people.nt")]
pub struct Arguments {
    /// The changes, as RDF Patch
    #[arg(long, value_name = "FILE")]
    patch: PathBuf,
    /// Where to write the changed copy: .nt, .nq or .ttl, or a table's own format
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// List the changes that no longer fit the data, and make the others
    #[arg(long)]
    skip_stale: bool,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        refuse_to_replace(&self.output, self.input.paths().chain([&self.patch]))?;
        let text = rdfq::io::read_text(&self.patch)?;
        let mut patch = Patch::parse(&self.patch.display().to_string(), &text)?;
        if patch.is_empty() {
            session.warn(format!("{}: the patch has no changes", self.patch.display()));
        }
        let graph = self.input.load(session)?;
        let copy = CleanedCopy::new(&self.output, &self.input, &graph)?;
        if self.skip_stale {
            let stale;
            (patch, stale) = patch.split_stale(&graph);
            session.end_progress();
            stale.removed().for_each(|quad| eprintln!("stale: D {quad} ."));
            stale.added().for_each(|quad| eprintln!("stale: A {quad} ."));
        }
        let hint = |cause| {
            anyhow!("{cause}; nothing was written, and --skip-stale makes the other changes")
        };
        patch.check(&graph).map_err(hint)?;
        copy.write(&patch, session)?;
        Ok(Outcome::Done)
    }
}

/// A file that can hold all of the data. It is checked before any long work.
pub struct CleanedCopy<'a> {
    path: &'a Path,
    input: &'a Input,
    graph: &'a Graph,
    /// The file to copy, if the data is a table.
    table: Option<&'a Path>,
}

impl<'a> CleanedCopy<'a> {
    pub fn new(path: &'a Path, input: &'a Input, graph: &'a Graph) -> Result<Self> {
        let name = path.display();
        let format =
            path.extension().and_then(|it| it.to_str()?.to_lowercase().parse::<Format>().ok());
        if graph.properties().any(|property| table::column_of(property.text()).is_some()) {
            let [source] = input.paths().collect::<Vec<_>>()[..] else {
                bail!("{name}: only one table at a time can be copied");
            };
            let is_delimited = matches!(format, Some(Format::Csv | Format::Tsv));
            let is_same =
                Format::of_file(&source.to_string_lossy()).is_none_or(|it| Some(it) == format);
            ensure!(
                is_delimited && is_same,
                "{name}: a CSV or TSV table is copied in its own format, uncompressed"
            );
            return Ok(Self { path, input, graph, table: Some(source) });
        }
        let is_partial = graph.load_findings().iter().any(|finding| finding.kind() == "skipped");
        ensure!(!is_partial, "{name}: the copy would lack the statements that were skipped");
        let has_names = graph.store().provenance().origins.iter().any(|it| it.graph.is_some());
        match format {
            Some(Format::NQuads) => {}
            _ if has_names => bail!("{name}: data with named graphs is copied as .nq"),
            Some(Format::NTriples | Format::Turtle) => {}
            _ => bail!("{name}: a graph is copied as .nt, .nq or .ttl"),
        }
        Ok(Self { path, input, graph, table: None })
    }

    pub fn write(&self, patch: &Patch, session: &Session) -> Result<()> {
        let Some(table) = self.table else {
            return interrupt::save(self.path, |out| patch.write_applied(self.graph, out));
        };
        let properties =
            patch.added().map(|quad| table::column_of(quad.triple().property().text()));
        let own = self.graph.properties().find_map(|it| table::column_of(it.text())).map(|it| it.0);
        let is_own = properties.into_iter().all(|column| column.map(|it| it.0) == own);
        let cells = patch
            .cells(self.graph)
            .filter(|_| is_own)
            .context("the patch changes more than this table's cells")?;
        let bytes = self.input.reading().loader(session)?.rewrite_table(table, cells)?;
        interrupt::save(self.path, |out| out.write_all(&bytes))
    }
}
