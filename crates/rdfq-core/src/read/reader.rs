//! Gathers sources into one graph.

use super::chunks::{Chunk, decode};
use super::conversions::{NamedTriple, Statement};
use super::problems::{self, Kind, Problem};
use super::sink::{Harvest, Sink, Source, is_named, is_selected};
use super::table::{self, RawTable, Sheet};
use super::{Format, Options, blank_nodes, json_ld, n_triples, turtle, xml};
use crate::error::nearest;
use crate::graph::{File, Origin, Provenance};
use crate::{Error, Graph, Term};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Read;

/// Reads any number of sources into one [`Graph`]. Blank nodes of different sources stay apart.
///
/// Each method takes the reader and gives it back, so a failed read cannot leave half a source in
/// a graph.
///
/// ```
/// use rdfq_core::read::{Format, Options, Reader};
///
/// let graph = Reader::new(Options::new())?
///     .read("a.nt", Format::NTriples, "_:x <urn:p> <urn:o> .".as_bytes())?
///     .read("b.ttl", Format::Turtle, "_:x <urn:p> <urn:o> .".as_bytes())?
///     .finish()?;
/// assert_eq!(graph.len(), 2);
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[must_use]
pub struct Reader {
    options: Options,
    sources: Vec<Gathered>,
    tables: Vec<RawTable>,
    /// The tables that were read as text.
    files: Vec<File>,
    notes: Vec<String>,
}

struct Gathered {
    name: String,
    /// `None` for statements that came from no text.
    format: Option<Format>,
    harvests: Vec<Harvest>,
}

impl Reader {
    /// Fails if an option makes no sense.
    pub fn new(options: Options) -> Result<Self, Error> {
        options.check()?;
        Ok(Self {
            options,
            sources: Vec::new(),
            tables: Vec::new(),
            files: Vec::new(),
            notes: Vec::new(),
        })
    }

    /// Reads uncompressed `bytes` to their end. They need no buffering.
    ///
    /// `name` is the file's: messages show it, and relative IRIs and tables are named after it.
    pub fn read(
        mut self,
        name: &str,
        format: Format,
        mut bytes: impl Read + Send,
    ) -> Result<Self, Error> {
        self.read_dyn(name, format, &mut bytes)?;
        Ok(self)
    }

    /// Not generic, so that the parsers are compiled once, here.
    fn read_dyn(
        &mut self,
        name: &str,
        format: Format,
        bytes: &mut (dyn Read + Send),
    ) -> Result<(), Error> {
        self.options.check_cancelled()?;
        let source = Source::new(name, &self.options);
        let encoding = self.options.encoding();
        let harvests = match format {
            Format::NTriples | Format::NQuads => {
                n_triples::read(&source, format == Format::NQuads, decode(bytes, encoding))?
            }
            Format::Turtle | Format::TriG => {
                vec![turtle::read(&source, format == Format::TriG, decode(bytes, encoding))?]
            }
            Format::RdfXml => vec![xml::read(&source, bytes)?],
            Format::JsonLd => {
                let text = Chunk::whole(name, bytes, encoding)?;
                if table::json_lines::is_plain_array(&text.text) {
                    self.tables.push(table::json_lines::read(&source, &text)?.finish());
                    self.files.push(File {
                        name: name.into(),
                        format: Format::JsonLines,
                        labels: Default::default(),
                    });
                    return Ok(());
                }
                vec![json_ld::read(&source, text)?]
            }
            Format::Csv | Format::Tsv | Format::JsonLines => {
                self.tables.push(table::read(&source, format, bytes)?);
                self.files.push(File { name: name.into(), format, labels: Default::default() });
                return Ok(());
            }
            Format::Parquet | Format::Xlsx => {
                let cause = format!("this needs rdfq-io's loader, with the feature `{format}`");
                return Err(Error::invalid_input(name, cause));
            }
        };
        self.sources.push(Gathered { name: name.into(), format: Some(format), harvests });
        Ok(())
    }

    /// Reads triples or quads, or `Result`s of them, of which the first error ends the load.
    pub fn read_statements(
        mut self,
        name: &str,
        statements: impl IntoIterator<Item: Statement>,
    ) -> Result<Self, Error> {
        let source = Source::new(name, &self.options);
        let mut sink = Sink::new(&source);
        for statement in statements {
            self.options.check_cancelled()?;
            let named = super::conversions::sealed::Statement::into_named(statement);
            let NamedTriple(triple, graph) = named.map_err(|cause| match cause.downcast() {
                Ok(error) => *error,
                Err(cause) => Error::io(name, std::io::Error::other(cause)),
            })?;
            let [subject, property, object] =
                [triple.subject(), triple.property(), triple.object()]
                    .map(|term| sink.term(term.as_ref().key(), || None))
                    .map(|number| number.map_err(|cause| Error::invalid_input(name, cause)));
            sink.set_graph(graph.as_ref().map_or("", |graph| graph.as_ref().key()));
            sink.push([subject?, property?, object?]);
        }
        let harvests = vec![sink.harvest];
        self.sources.push(Gathered { name: name.into(), format: None, harvests });
        Ok(self)
    }

    /// Reads a table that the caller holds, with cells as a CSV file would have them: an empty one
    /// is missing, and each column gets its type from its text. A row of another width is an error.
    pub fn read_rows(
        self,
        name: &str,
        header: &[impl AsRef<str>],
        rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
    ) -> Result<Self, Error> {
        self.read_sheet(|options| {
            let mut sheet = Sheet::new(name, options);
            sheet.set_header(0, header)?;
            for (number, row) in (1..).zip(rows) {
                let cells: Vec<_> = row.into_iter().collect();
                if cells.len() != header.len() {
                    let cause =
                        format!("row {number} has {} cells, not {}", cells.len(), header.len());
                    return Err(Error::invalid_input(name, cause));
                }
                sheet.start_row(number)?;
                cells
                    .iter()
                    .enumerate()
                    .try_for_each(|(column, cell)| sheet.push(column, cell.as_ref()))?;
            }
            Ok(sheet)
        })
    }

    /// Takes a table that another crate has decoded.
    #[doc(hidden)]
    pub fn read_sheet(
        mut self,
        fill: impl FnOnce(&Options) -> Result<Sheet<'_>, Error>,
    ) -> Result<Self, Error> {
        self.tables.push(fill(&self.options)?.finish());
        Ok(self)
    }

    /// Makes one table of the last ones read, each with the columns and values that its path gives.
    #[doc(hidden)]
    pub fn join_tables(
        mut self,
        name: &str,
        constants: &[Vec<(String, String)>],
    ) -> Result<Self, Error> {
        let parts = self.tables.split_off(self.tables.len().saturating_sub(constants.len()));
        let parts = parts.into_iter().zip(constants.iter().map(Vec::as_slice));
        self.tables.push(table::joined(name, parts.collect(), &self.options)?);
        Ok(self)
    }

    #[doc(hidden)]
    pub fn with_note(mut self, note: String) -> Self {
        self.notes.push(note);
        self
    }

    /// Types the tables' columns and builds the graph, with its indexes.
    pub fn finish(self) -> Result<Graph, Error> {
        let Self { options, mut sources, tables, files, notes } = self;
        options.check_cancelled()?;
        options.control.report("indexing", 0, None);
        check_graphs(&options, &sources)?;
        let labels = blank_nodes::scope(&mut Vec::from_iter(
            sources.iter_mut().map(|source| &mut source.harvests),
        ));

        let mut provenance = Provenance { files, notes, ..Provenance::default() };
        let mut origins = BTreeMap::new();
        let mut prefixes = BTreeMap::new();
        let (mut parts, mut problems) = (Vec::new(), Vec::new());
        for (Gathered { name, format, harvests }, labels) in sources.into_iter().zip(labels) {
            provenance.files.extend(format.map(|format| File {
                name: name.clone(),
                format,
                labels,
            }));
            let graphs = harvests.iter().flat_map(Harvest::graph_names);
            let graphs = graphs.filter(|graph| is_selected(&options, key_of(graph)));
            origins.clear();
            for graph in graphs.collect::<BTreeSet<_>>() {
                origins.insert(graph.clone(), provenance.origins.len() as u32);
                provenance.origins.push(Origin { source: name.clone(), graph });
            }
            let mut its_problems = Vec::new();
            for mut harvest in harvests {
                // No triple has the origin of a graph that is not selected.
                let numbers = harvest.graph_names().map(|graph| *origins.get(&graph).unwrap_or(&0));
                harvest.part.renumber_origins(&numbers.collect::<Vec<_>>());
                for (prefix, namespace) in harvest.prefixes {
                    prefixes.entry(prefix).or_insert(namespace);
                }
                provenance.notes.extend(harvest.notes);
                its_problems.extend(harvest.problems);
                parts.push(harvest.part);
            }
            problems.push((name, in_order(its_problems)));
        }
        provenance.prefixes = prefixes.into_iter().collect();
        for typed in table::finish(tables, &options)? {
            let mut part = typed.part;
            part.renumber_origins(&[provenance.origins.len() as u32]);
            parts.push(part);
            provenance.origins.push(Origin { source: typed.table.source.clone(), graph: None });
            provenance.notes.extend(typed.notes);
            problems.push((typed.table.source.clone(), typed.problems));
            provenance.tables.push(typed.table);
        }

        let too_many = || Error::invalid_input("input", options.too_many_terms());
        if parts.iter().map(|part| part.terms.len()).sum::<usize>() > u32::MAX as usize {
            return Err(too_many());
        }
        let graph =
            Graph::assemble_with(parts, provenance, |store| problems::findings(store, problems));
        if graph.store().term_count() > options.max_terms { Err(too_many()) } else { Ok(graph) }
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("options", &self.options).finish_non_exhaustive()
    }
}

fn key_of(graph: &Option<Term>) -> &str {
    graph.as_ref().map_or("", |graph| graph.as_ref().key())
}

/// The problems of one source as a single worker would have met them.
fn in_order(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort();
    let mut has_relative = false;
    problems.retain(|problem| {
        problem.kind != Kind::RelativeIri || !std::mem::replace(&mut has_relative, true)
    });
    problems
}

/// A misspelt graph must not pass for an empty one.
fn check_graphs(options: &Options, sources: &[Gathered]) -> Result<(), Error> {
    let harvests = sources.iter().flat_map(|source| &source.harvests);
    let met = || harvests.clone().flat_map(|harvest| harvest.graphs.terms());
    let Some(missing) = options.graphs.iter().find(|name| !met().any(|g| is_named(g.key(), name)))
    else {
        return Ok(());
    };
    let names: BTreeSet<_> = met().filter_map(|graph| graph.as_iri()).collect();
    let hint = match nearest(missing, names) {
        Some(near) => format!("the nearest is {}", problems::excerpt(near)),
        None => "it has no named graphs".into(),
    };
    Err(Error::invalid_option("graph", format!("the data has no graph {missing}; {hint}")))
}
