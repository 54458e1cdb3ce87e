//! The data that a command reads, and the options for reading it.

use crate::session::Session;
use anyhow::{Result, bail};
use rdfq::Graph;
use rdfq::internal::count;
use rdfq::io::{Loader, Parts};
use rdfq::read::{ColumnType, DateOrder, Format, Options, Sources};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

/// Warnings shown of each kind. Skipped statements get more, because they are lost data.
const SHOWN: usize = 5;
const SKIPS_SHOWN: usize = 50;

#[derive(clap::Args)]
pub struct Input {
    /// RDF files, tables, folders, databases, SPARQL endpoints or dumps; - is standard input
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Args)]
pub struct Reading {
    /// The format of DATA, such as turtle or csv [default: from each file's extension]
    #[arg(long, value_name = "FORMAT", help_heading = "Reading")]
    input_format: Option<Format>,
    /// Resolve relative IRIs against this one [default: file:///NAME]
    #[arg(long, value_name = "IRI", help_heading = "Reading")]
    base: Option<String>,
    /// Read only this named graph, or `default`; may be repeated [default: merge all]
    #[arg(long, value_name = "IRI", help_heading = "Reading")]
    graph: Vec<String>,
    /// Report broken statements and rows, and go on
    #[arg(long, help_heading = "Reading")]
    skip_invalid: bool,
    /// Refuse invalid IRIs, invalid language tags and short rows
    #[arg(long, conflicts_with = "skip_invalid", help_heading = "Reading")]
    strict: bool,
    /// The encoding of DATA that has no byte-order mark [default: utf-8]
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    encoding: Option<String>,
    /// A local copy of a remote JSON-LD context; may be repeated
    #[arg(long, value_name = "IRI=FILE", value_parser = pair::<PathBuf>, help_heading = "Reading")]
    context: Vec<(String, PathBuf)>,
    /// Ask an endpoint only for the instances of this class; may be repeated
    #[arg(long, value_name = "IRI", help_heading = "Reading")]
    only_class: Vec<String>,
    /// Read a database by this R2RML mapping [default: the Direct Mapping]
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    mapping: Option<PathBuf>,
    /// Statements to ask of an endpoint at a time [default: 50000]
    #[arg(long, value_name = "N", help_heading = "Reading", hide_short_help = true)]
    page_size: Option<usize>,
    /// Refuse a file that expands past this [default: 256 MiB plus 500 times its size]
    #[arg(long, value_name = "BYTES", help_heading = "Reading", hide_short_help = true)]
    max_size: Option<u64>,
    /// Refuse a longer term, cell or line [default: 64 MiB]
    #[arg(long, value_name = "BYTES", help_heading = "Reading", hide_short_help = true)]
    max_term_length: Option<usize>,
    /// Refuse a graph with more distinct terms [default: 2000000000]
    #[arg(long, value_name = "N", help_heading = "Reading", hide_short_help = true)]
    max_terms: Option<usize>,

    /// Read cells with this text as empty; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = "Tables")]
    null: Vec<String>,
    /// Set a column to text, integer, decimal, double, boolean, date, datetime or time
    #[arg(long = "type", value_name = "COLUMN=TYPE", value_parser = pair::<ColumnType>, help_heading = "Tables")]
    types: Vec<(String, ColumnType)>,
    /// How to read 03/04/2021: dmy or mdy [default: as other dates settle it]
    #[arg(long, value_name = "ORDER", help_heading = "Tables")]
    date_order: Option<DateOrder>,
    /// How to read 1,234: . or , [default: as other numbers settle it]
    #[arg(long, value_name = "MARK", help_heading = "Tables")]
    decimal_mark: Option<char>,
    /// The character between cells, or `tab` [default: found from the first rows]
    #[arg(long, value_name = "CHAR", value_parser = delimiter, help_heading = "Tables")]
    delimiter: Option<char>,
    /// The line of the header [default: the first that is no title]
    #[arg(long, value_name = "N", help_heading = "Tables")]
    header_line: Option<u64>,
    /// Read a second column called NAME as NAME_2
    #[arg(long, help_heading = "Tables")]
    number_repeated_columns: bool,
    /// The name of a lone table [default: data]
    #[arg(long, value_name = "NAME", help_heading = "Tables")]
    table_name: Option<String>,
    /// Read only this sheet of a workbook
    #[arg(long, value_name = "NAME", help_heading = "Tables")]
    sheet: Option<String>,
}

fn pair<T: std::str::FromStr<Err: ToString>>(text: &str) -> Result<(String, T), String> {
    let (name, value) = text.rsplit_once('=').ok_or("expected `=` between the two parts")?;
    Ok((name.into(), value.parse().map_err(|cause: T::Err| cause.to_string())?))
}

fn delimiter(text: &str) -> Result<char, &'static str> {
    if matches!(text, "tab" | "\\t") {
        Ok('\t')
    } else {
        text.parse().map_err(|_| "expected one character")
    }
}

/// Calls the setter only for an option that was given.
fn set<B, T>(builder: B, values: impl IntoIterator<Item = T>, with: impl Fn(B, T) -> B) -> B {
    values.into_iter().fold(builder, with)
}

impl Input {
    /// Reads the data and prints its warnings. An empty graph is an error.
    pub fn load(&self, session: &Session) -> Result<Graph> {
        self.reading.load(&self.data, session)
    }

    /// As [`load`](Self::load), for a command whose result lists what was wrong with the input.
    pub fn load_without_findings(&self, session: &Session) -> Result<Graph> {
        let graph = self.reading.load_without_findings(&self.data, session)?;
        let reasons = graph.load_findings().iter().flat_map(|finding| finding.reasons());
        reasons.for_each(|reason| session.hint(reason));
        Ok(graph)
    }

    pub fn sources(&self, session: &Session) -> Result<Sources> {
        Ok(self.reading.loader(session)?.sources())
    }

    /// The one file that is all of DATA, if it is read whole.
    pub fn only_file(&self) -> Option<&Path> {
        let [only] = &self.data[..] else { return None };
        (only.is_file() && self.reading.graph.is_empty()).then_some(only)
    }

    /// The one database that is all of DATA, if changes to its graph can be traced to its cells.
    pub fn only_database(&self) -> Option<&str> {
        let [only] = &self.data[..] else { return None };
        only.to_str()
            .filter(|it| self.reading.mapping.is_none() && rdfq::io::internal::is_database(it))
    }

    pub fn data(&self) -> &[PathBuf] {
        &self.data
    }

    pub fn reading(&self) -> &Reading {
        &self.reading
    }

    /// DATA, to be read a part at a time.
    pub fn parts(&self, session: &Session) -> Result<Parts> {
        Ok(self.reading.loader(session)?.parts(&self.data)?)
    }

    /// The files and folders named, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.data
            .iter()
            .chain(self.reading.context.iter().map(|(_, file)| file))
            .chain(&self.reading.mapping)
    }
}

impl Reading {
    /// As [`Input::load`], for data that an option names.
    pub fn load(&self, data: &[PathBuf], session: &Session) -> Result<Graph> {
        let graph = self.load_without_findings(data, session)?;
        warn_of_findings(&graph, session);
        Ok(graph)
    }

    fn load_without_findings(&self, data: &[PathBuf], session: &Session) -> Result<Graph> {
        let graph = self.loader(session)?.load(data)?;
        graph.load_notes().iter().for_each(|note| session.warn(note));
        if graph.is_empty() {
            warn_of_findings(&graph, session);
            let place = match data {
                [only] if only.exists() => only.display().to_string(),
                _ => "the input".into(),
            };
            bail!("{place}: the graph is empty, as it has no triples and no rows");
        }
        Ok(graph)
    }

    /// Reads shapes or an ontology, to which the options about DATA alone do not apply. Broken
    /// statements are never skipped there: a check must not pass for want of a shape.
    pub fn load_other(&self, path: impl AsRef<Path>, session: &Session) -> Result<Graph> {
        let graph = self.loader_with(self.shared_options(session)?).load([path])?;
        warn_of(&graph, session);
        Ok(graph)
    }

    /// Where things are written in a file that [`load_other`](Self::load_other) has read.
    pub fn other_sources(&self, session: &Session) -> Result<Sources> {
        Ok(self.loader_with(self.shared_options(session)?).sources())
    }

    /// The loader for DATA.
    pub fn loader(&self, session: &Session) -> Result<Loader> {
        let mut options = self.shared_options(session)?.with_skip_invalid(self.skip_invalid);
        options = options.with_number_repeated_columns(self.number_repeated_columns);
        options = set(options, &self.graph, Options::with_graph);
        options = set(options, &self.encoding, Options::with_encoding);
        options = set(options, &self.null, Options::with_null);
        options = set(options, &self.types, |options, (name, kind)| {
            options.with_column_type(name, *kind)
        });
        options = set(options, self.date_order, Options::with_date_order);
        options = set(options, self.decimal_mark, Options::with_decimal_mark);
        options = set(options, self.delimiter, Options::with_delimiter);
        options = set(options, self.header_line, Options::with_header_line);
        options = set(options, &self.table_name, Options::with_table_name);
        let loader = set(self.loader_with(options), self.input_format, Loader::with_format);
        let mapping = self.mapping.as_ref().map(|it| Loader::new().load([it])).transpose()?;
        let loader =
            set(set(loader, &mapping, Loader::with_mapping), &self.only_class, Loader::with_class);
        let header = rdfq::io::internal::variable("RDFQ_AUTHORIZATION");
        Ok(set(
            set(loader, header.as_deref(), Loader::with_authorization),
            &self.sheet,
            Loader::with_sheet,
        ))
    }

    fn loader_with(&self, options: Options) -> Loader {
        let loader = set(Loader::new().with_options(options), self.max_size, Loader::with_max_size);
        set(loader, self.page_size, Loader::with_page_size)
    }

    fn shared_options(&self, session: &Session) -> Result<Options> {
        let mut options = Options::new().with_control(session.control()).with_strict(self.strict);
        options = set(options, &self.base, Options::with_base);
        options = set(options, self.max_term_length, Options::with_max_term_length);
        options = set(options, self.max_terms, Options::with_max_terms);
        let mut contexts = HashMap::new();
        for (iri, file) in &self.context {
            contexts.insert(iri.clone(), rdfq::io::read_text(file)?.into_bytes());
        }
        Ok(options.with_context_loader(move |iri| {
            let hint =
                || format!("nothing is fetched; give a copy with --context {iri}=FILE").into();
            contexts.get(iri).cloned().ok_or_else(hint)
        }))
    }
}

/// Prints all that the reader had to say of a graph.
pub fn warn_of(graph: &Graph, session: &Session) {
    graph.load_notes().iter().for_each(|note| session.warn(note));
    warn_of_findings(graph, session);
}

fn warn_of_findings(graph: &Graph, session: &Session) {
    let most = |kind: &str| if kind == "skipped" { SKIPS_SHOWN } else { SHOWN };
    let mut seen = BTreeMap::<_, usize>::new();
    for finding in graph.load_findings() {
        let seen = seen.entry(finding.kind()).or_default();
        *seen += 1;
        if *seen <= most(finding.kind()) {
            session.warn(finding.reasons().join("; "));
        }
    }
    for (kind, seen) in seen.into_iter().filter(|&(kind, seen)| seen > most(kind)) {
        let more = count(seen - most(kind), "more warning", "more warnings");
        session.warn(format_args!("{more} of the kind {kind} not shown; `rdfq lint` lists all"));
    }
}
