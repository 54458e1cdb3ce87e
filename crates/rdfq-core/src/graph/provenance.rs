//! What a graph remembers of the files that it came from.
#![allow(missing_docs, reason = "internal")]

use crate::read::internal::Layout;
use crate::read::{ColumnType, Format};
use crate::vocabulary::{table, xsd};
use crate::{Finding, Term, Triple};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, OnceLock};

/// A file, and a graph within it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    pub source: String,
    /// `None` is the default graph.
    pub graph: Option<Term>,
}

/// A source that was read as text.
pub struct File {
    pub name: String,
    pub format: Format,
    /// The key that each of its blank nodes has in the graph, by its own, where they differ.
    pub labels: FxHashMap<String, String>,
}

/// Tells a node by its key.
pub type Membership = Arc<dyn Fn(&str) -> bool + Send + Sync + RefUnwindSafe>;

#[derive(Default)]
pub struct Provenance {
    pub files: Vec<File>,
    /// `(prefix, namespace)`, as the data declares them, with no prefix twice.
    pub prefixes: Vec<(String, String)>,
    /// What [`Part::set_origin`](super::Part::set_origin) refers to.
    pub origins: Vec<Origin>,
    /// What was wrong with the input, but did not stop the load.
    pub findings: Vec<Finding>,
    /// What the reader decided on its own.
    pub notes: Vec<String>,
    pub tables: Vec<Table>,
    /// If this is a piece of a larger graph, the nodes of which it has all the facts.
    pub members: Option<Membership>,
    /// The positions of each property's table and column. It is made when first asked for, after
    /// which no table may be added.
    pub places: OnceLock<FxHashMap<Term, [usize; 2]>>,
}

impl Provenance {
    /// The column that a property stands for.
    pub fn column(&self, property: &Term) -> Option<&Column> {
        self.place(property).map(|[table, column]| &self.tables[table].columns[column])
    }

    /// The position of the table that has this column, and the column's in it.
    pub fn place(&self, property: &Term) -> Option<[usize; 2]> {
        let places = self.places.get_or_init(|| {
            let of_table = |(at, table): (usize, &Table)| {
                let columns = table.columns.iter().enumerate();
                Vec::from_iter(columns.map(|(column, it)| (it.property.clone(), [at, column])))
            };
            self.tables.iter().enumerate().flat_map(of_table).collect()
        });
        places.get(property).copied()
    }

    /// A value of `property` as its table writes it, such as `1,5` for the decimal `1.5`.
    pub fn spelling<'a>(&'a self, property: &Term, value: &'a Term) -> Cow<'a, str> {
        self.column(property).map_or(value.text().into(), |column| column.spelling(value))
    }

    /// The text of the cell that states `fact`, if a cell does.
    pub fn cell_text<'a>(&'a self, fact: &'a Triple) -> Option<&'a str> {
        let (_, row) = table::row_of(fact.subject().text())?;
        Some(self.column(fact.property())?.cell_text(row, fact.object()))
    }
}

#[derive(Clone)]
pub struct Table {
    /// The name in the IRIs of its rows and columns.
    pub name: String,
    pub source: String,
    /// Rows are numbered from 1 to this. One that was skipped keeps its number.
    pub rows: usize,
    /// In the order of the header.
    pub columns: Vec<Column>,
}

/// A cell's term has the cell's own text, unless XSD spells that value in another way.
#[derive(Clone)]
pub struct Column {
    pub name: String,
    pub property: Term,
    pub column_type: ColumnType,
    /// How nearly all its days are written.
    pub layout: Option<Layout>,
    /// Each value that some cell spells in another way, with that text: by value, then commonest
    /// text first.
    pub(crate) spellings: Vec<(Term, Box<str>)>,
    /// `(row, position in spellings)` for each such cell, by row.
    pub(crate) respelled: Vec<(u32, u32)>,
}

impl Column {
    /// The text of the cell that gives `row` this value, without the spaces round it.
    pub fn cell_text<'a>(&'a self, row: usize, value: &'a Term) -> &'a str {
        let start = self.respelled.partition_point(|&(other, _)| (other as usize) < row);
        let in_row = self.respelled[start..].iter().take_while(|(other, _)| *other as usize == row);
        let mut spellings = in_row.map(|&(_, position)| &self.spellings[position as usize]);
        spellings.find(|(term, _)| term == value).map_or(value.text(), |(_, text)| text)
    }

    /// A value as the column writes it.
    pub fn spelling<'a>(&'a self, value: &'a Term) -> Cow<'a, str> {
        let layout = self.layout.filter(|_| value.datatype() == Some(xsd::DATE));
        if let Some(day) = layout.and_then(|it| it.write(value.text())) {
            return day.into();
        }
        let first = self.spellings.get(self.spellings.partition_point(|(term, _)| term < value));
        first.filter(|(term, _)| term == value).map_or(value.text(), |(_, text)| text).into()
    }
}
