//! How to read.

use crate::advice::{MAX_TERM_LENGTH, MAX_TERMS};
use crate::{Control, Error};
use encoding_rs::Encoding;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

/// Brackets, elements and objects may nest this deep. It is fixed, because it guards the stack.
pub(super) const MAX_DEPTH: usize = 256;

type BoxedError = Box<dyn std::error::Error + Send + Sync>;
type LoadContext = dyn Fn(&str) -> Result<Vec<u8>, BoxedError> + Send + Sync;

#[derive(Clone)]
pub(super) struct ContextLoader(pub Arc<LoadContext>);

impl fmt::Debug for ContextLoader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ContextLoader")
    }
}

/// Options for a [`Reader`](super::Reader).
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) base: Option<String>,
    pub(super) graphs: Vec<String>,
    pub(super) skip_invalid: bool,
    pub(super) strict: bool,
    encoding: Option<String>,
    pub(super) context_loader: Option<ContextLoader>,
    pub(super) nulls: Vec<String>,
    pub(super) column_types: Vec<(String, ColumnType)>,
    pub(super) table_name: Option<String>,
    pub(super) delimiter: Option<char>,
    pub(super) header_line: Option<u64>,
    pub(super) date_order: Option<DateOrder>,
    pub(super) decimal_mark: Option<char>,
    pub(super) number_repeated_columns: bool,
    pub(super) max_term_length: usize,
    pub(super) max_terms: usize,
    pub(super) control: Control,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            base: None,
            graphs: Vec::new(),
            skip_invalid: false,
            strict: false,
            encoding: None,
            context_loader: None,
            nulls: Vec::new(),
            column_types: Vec::new(),
            table_name: None,
            delimiter: None,
            header_line: None,
            date_order: None,
            decimal_mark: None,
            number_repeated_columns: false,
            max_term_length: 64 << 20,
            max_terms: Self::MOST_TERMS,
            control: Control::new(),
        }
    }
}

impl Options {
    /// Ids have 32 bits, and the algorithms keep some values for themselves.
    const MOST_TERMS: usize = 2_000_000_000;

    /// The options for each of some tables that are read apart, with the types stated for it.
    #[doc(hidden)]
    pub fn for_each_of(&self, tables: &[&str]) -> Result<Vec<Self>, Error> {
        let is_of = |table: &str, column: &str| column.starts_with(&format!("{table}."));
        let mut columns = self.column_types.iter().map(|(column, _)| column);
        if let Some(column) =
            columns.find(|column| !tables.iter().any(|table| is_of(table, column)))
        {
            let cause = format!("tables are read apart here, so write {column} as TABLE.COLUMN");
            return Err(Error::invalid_option("type", cause));
        }
        let of_table = |table: &&str| {
            let mut options = self.clone().with_table_name(*table);
            options.column_types.retain(|(column, _)| is_of(table, column));
            options
        };
        Ok(tables.iter().map(of_table).collect())
    }

    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Resolves relative IRIs against this one. By default they resolve against `file:///NAME`,
    /// the source's name without folder or compression suffix, with a finding.
    pub fn with_base(self, iri: impl Into<String>) -> Self {
        Self { base: Some(iri.into()), ..self }
    }

    /// Reads only this named graph, and those of further calls; `default` is the default graph.
    /// By default all graphs are merged. Tables are always read.
    pub fn with_graph(mut self, iri: impl Into<String>) -> Self {
        self.graphs.push(iri.into());
        self
    }

    /// Passes over broken statements and rows, with a finding for each. By default the first one is
    /// an error. Input that is past a limit, or cannot be read to its end, is an error either way.
    pub fn with_skip_invalid(self, skip_invalid: bool) -> Self {
        Self { skip_invalid, ..self }
    }

    /// Refuses invalid IRIs, invalid language tags and short rows, which by default load with a
    /// finding.
    pub fn with_strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// The encoding of text that has no byte-order mark, by a
    /// [WHATWG label](https://encoding.spec.whatwg.org/#names-and-labels) such as `windows-1252`.
    /// The default is UTF-8.
    pub fn with_encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// Gives the JSON of a remote JSON-LD context, from its IRI. By default nothing is fetched,
    /// and a remote context is an error.
    pub fn with_context_loader(
        self,
        load: impl Fn(&str) -> Result<Vec<u8>, BoxedError> + Send + Sync + 'static,
    ) -> Self {
        Self { context_loader: Some(ContextLoader(Arc::new(load))), ..self }
    }

    /// Reads cells with this text, and those of further calls, as empty. By default only empty
    /// cells are.
    pub fn with_null(mut self, text: impl Into<String>) -> Self {
        self.nulls.push(text.into());
        self
    }

    /// Sets the type of the columns called `column`, or of one as `table.column`. By default a
    /// column has the type of nearly all its cells. A cell that does not fit is text.
    pub fn with_column_type(mut self, column: impl Into<String>, column_type: ColumnType) -> Self {
        self.column_types.push((column.into(), column_type));
        self
    }

    /// Names a lone table, which is `data` by default. Several are named by their files' stems.
    pub fn with_table_name(self, name: impl Into<String>) -> Self {
        Self { table_name: Some(name.into()), ..self }
    }

    /// The ASCII character between cells. By default it is the one of `,`, `;`, tab and `|` that
    /// splits the first rows most evenly.
    pub fn with_delimiter(self, delimiter: char) -> Self {
        Self { delimiter: Some(delimiter), ..self }
    }

    /// The line of a table's header, counted from 1. By default it is the first that is no title.
    pub fn with_header_line(self, line: u64) -> Self {
        Self { header_line: Some(line), ..self }
    }

    /// How to read `03/04/2021`. By default the table's other dates must settle it.
    pub fn with_date_order(self, order: DateOrder) -> Self {
        Self { date_order: Some(order), ..self }
    }

    /// `.` or `,`: how to read `1,234`. By default the table's other numbers must settle it.
    pub fn with_decimal_mark(self, mark: char) -> Self {
        Self { decimal_mark: Some(mark), ..self }
    }

    /// Reads a second column called `name` as `name_2`, and so on. By default it is an error.
    pub fn with_number_repeated_columns(self, number_repeated_columns: bool) -> Self {
        Self { number_repeated_columns, ..self }
    }

    /// Refuses a term, a cell or a line of N-Triples or Turtle with more bytes than this. The
    /// default is 64 MiB.
    pub fn with_max_term_length(self, bytes: usize) -> Self {
        Self { max_term_length: bytes, ..self }
    }

    /// Refuses a graph with more distinct terms than this. The default, 2,000,000,000, is also
    /// the most allowed.
    pub fn with_max_terms(self, terms: usize) -> Self {
        Self { max_terms: terms, ..self }
    }

    /// Reports progress and cancels through `control`. Its time limit does not end a load, because
    /// half a graph would give wrong answers rather than fewer.
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    #[doc(hidden)]
    pub fn base(&self) -> Option<&str> {
        self.base.as_deref()
    }

    #[doc(hidden)]
    pub fn graphs(&self) -> &[String] {
        &self.graphs
    }

    #[doc(hidden)]
    pub fn control(&self) -> &Control {
        &self.control
    }

    /// `None` is UTF-8, whose faults we find ourselves, to say where they are.
    pub(super) fn encoding(&self) -> Option<&'static Encoding> {
        let encoding = Encoding::for_label_no_replacement(self.encoding.as_ref()?.as_bytes());
        encoding.filter(|&encoding| encoding != encoding_rs::UTF_8)
    }

    pub(super) fn check_cancelled(&self) -> Result<(), Error> {
        if self.control.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(super) fn too_long(&self, what: &str) -> String {
        let limit = crate::prose::thousands(self.max_term_length);
        format!(
            "this {what} is longer than the limit of {limit} bytes; to read it, {MAX_TERM_LENGTH}"
        )
    }

    pub(super) fn too_many_terms(&self) -> String {
        let limit = crate::prose::thousands(self.max_terms);
        format!("the graph has more than the limit of {limit} distinct terms; {MAX_TERMS}")
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let refuse = |option, cause: String| Err(Error::invalid_option(option, cause));
        if let Some(base) = &self.base
            && let Err(cause) = oxiri::Iri::parse(base.as_str())
        {
            return refuse("base", format!("{base} is not an absolute IRI: {cause}"));
        }
        if let Some(label) = &self.encoding
            && Encoding::for_label_no_replacement(label.as_bytes()).is_none()
        {
            let known = "utf-8, utf-16le, windows-1252 or shift_jis";
            return refuse("encoding", format!("{label} is unknown; use a name such as {known}"));
        }
        if self.strict && self.skip_invalid {
            return refuse("strict", "it cannot be combined with skipping invalid input".into());
        }
        if let Some(c) = self.delimiter.filter(|&c| !c.is_ascii() || "\"\r\n".contains(c)) {
            return refuse("delimiter", format!("{c:?} cannot separate cells"));
        }
        if let Some(mark) = self.decimal_mark.filter(|&mark| !".,".contains(mark)) {
            return refuse("decimal mark", format!("{mark:?} is neither '.' nor ','"));
        }
        if self.header_line == Some(0) {
            return refuse("header line", "lines are counted from 1".into());
        }
        if self.table_name.as_deref() == Some("") {
            return refuse("table name", "it is empty".into());
        }
        if self.max_term_length == 0 {
            return refuse("max term length", "it must be at least 1".into());
        }
        if !(1..=Self::MOST_TERMS).contains(&self.max_terms) {
            return refuse("max terms", format!("it must be from 1 to {}", Self::MOST_TERMS));
        }
        Ok(())
    }
}

/// What the cells of a column mean. It parses from, and prints as, its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColumnType {
    /// `xsd:string`.
    Text,
    /// `xsd:integer`.
    Integer,
    /// `xsd:decimal`.
    Decimal,
    /// `xsd:double`.
    Double,
    /// `xsd:boolean`.
    Boolean,
    /// `xsd:date`, or `xsd:dateTime` for a cell that has a time too.
    Date,
    /// `xsd:dateTime`, or `xsd:date` for a cell that has no time.
    DateTime,
    /// `xsd:time`.
    Time,
}

impl FromStr for ColumnType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(match &*text.to_ascii_lowercase() {
            "text" | "string" => Self::Text,
            "integer" | "int" => Self::Integer,
            "decimal" | "number" => Self::Decimal,
            "double" | "float" => Self::Double,
            "boolean" | "bool" => Self::Boolean,
            "date" => Self::Date,
            "datetime" => Self::DateTime,
            "time" => Self::Time,
            _ => {
                let known = "text, integer, decimal, double, boolean, date, datetime or time";
                return Err(Error::invalid_option("type", format!("{text} is not {known}")));
            }
        })
    }
}

impl fmt::Display for ColumnType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Which comes first in a date that ends with its year. It parses from `dmy` or `mdy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DateOrder {
    /// `31/12/2021`.
    DayFirst,
    /// `12/31/2021`.
    MonthFirst,
}

impl FromStr for DateOrder {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match &*text.to_ascii_lowercase() {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            _ => Err(Error::invalid_option("date order", format!("{text} is not dmy or mdy"))),
        }
    }
}
