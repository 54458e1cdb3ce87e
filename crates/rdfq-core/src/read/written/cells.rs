//! The cells of CSV, TSV and JSON Lines.

use super::json::{self, Kind, Tree};
use super::splice::{Span, Splices, spliced};
use super::text::Text;
use crate::Error;
use crate::error::nearest;
use crate::read::chunks::Chunk;
use crate::read::sink::Source;
use crate::read::table::{json_lines, rows};
use crate::read::{Format, Options};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(super) struct CellChange {
    /// As the table writes them.
    pub removed: Vec<String>,
    pub added: Option<String>,
}

/// By row and column.
pub(super) type CellChanges = BTreeMap<usize, BTreeMap<String, CellChange>>;

pub(super) struct Cell {
    pub column: String,
    /// Without the spaces round it.
    pub text: String,
    pub span: Span,
}

pub(super) struct Table<'t> {
    name: &'t str,
    chunk: &'t Chunk,
    rows: Vec<Span>,
    /// JSON Lines has none.
    header: Option<rows::Header<'t>>,
}

impl<'t> Table<'t> {
    pub fn new(source: &Source<'t>, format: Format, chunk: &'t Chunk) -> Result<Self, Error> {
        let is_delimited = format != Format::JsonLines;
        let header = is_delimited
            .then(|| rows::Header::of(source, chunk, format == Format::Tsv))
            .transpose()?;
        let rows = header.as_ref().map_or_else(|| json_lines::rows(chunk), rows::Header::rows);
        Ok(Self { name: source.name, chunk, rows, header })
    }

    /// A row's place and its cells, of which a broken one has none.
    pub fn row(&self, number: usize) -> Option<(Span, Vec<Cell>)> {
        let span = self.rows.get(number.checked_sub(1)?)?.clone();
        let cell =
            |column: String, text: &str, span| Cell { column, text: text.trim().into(), span };
        let cells = match &self.header {
            Some(header) => {
                let cells = header.cells(span.start).into_iter().zip(&header.names);
                cells.map(|((text, span), name)| cell(name.clone(), &text, span)).collect()
            }
            None => Tree::parse(&self.chunk.text, span.clone()).map_or(Vec::new(), |tree| {
                let scalars = scalars(&tree).into_iter();
                scalars
                    .map(|(at, name)| cell(name, &tree.scalar(at), tree.values[at].span.clone()))
                    .collect()
            }),
        };
        Some((span, cells))
    }

    /// The filled cells of each row that has any, once `changes` are made.
    pub fn contents(&self, changes: &CellChanges) -> Vec<(usize, Vec<(String, String)>)> {
        let row = |number| {
            let changes = changes.get(&number);
            let stays = |it: &Cell| {
                let change = changes.and_then(|all| all.get(&it.column));
                change.is_none_or(|change| {
                    self.header.is_none() && !change.removed.contains(&it.text)
                })
            };
            let kept = self.row(number)?.1.into_iter().filter(stays).map(|it| (it.column, it.text));
            let added = changes.into_iter().flatten();
            let added = added.filter_map(|(column, it)| {
                Some((column.clone(), it.added.as_ref()?.trim().into()))
            });
            let mut cells =
                Vec::from_iter(kept.chain(added).filter(|it: &(_, String)| !it.1.is_empty()));
            cells.sort();
            (!cells.is_empty()).then_some((number, cells))
        };
        (1..=self.rows.len()).filter_map(row).collect()
    }

    pub fn splices(&self, changes: &CellChanges) -> Result<Vec<(Span, String)>, Error> {
        let (mut splices, refuse) =
            (Splices::new(&self.chunk.text), |cause| Error::invalid_input(self.name, cause));
        for (&number, changes) in changes {
            let (span, cells) =
                self.row(number).ok_or_else(|| refuse(format!("there is no row {number}")))?;
            match &self.header {
                Some(header) => {
                    self.edit_record(header, span, &cells, changes, &mut splices).map_err(refuse)?
                }
                None => {
                    let tree = Tree::parse(&self.chunk.text, span)
                        .map_err(|it| self.chunk.error(self.name, &it))?;
                    self.edit_object(&tree, changes, &mut splices);
                }
            }
        }
        Ok(splices.finish())
    }

    fn edit_record(
        &self,
        header: &rows::Header<'_>,
        record: Span,
        cells: &[Cell],
        changes: &BTreeMap<String, CellChange>,
        splices: &mut Splices<'_>,
    ) -> Result<(), String> {
        if cells.is_empty() {
            return Err(format!(
                "the row on line {} is broken",
                self.chunk.place(record.start).line
            ));
        }
        let mut new_texts = BTreeMap::new();
        for (column, change) in changes {
            let position =
                header.names.iter().position(|name| name == column).ok_or_else(|| {
                    let near = nearest(column, header.names.iter().map(String::as_str))
                        .unwrap_or_default();
                    format!("there is no column {column}; the nearest is {near}")
                })?;
            new_texts.insert(position, change.added.as_deref().unwrap_or_default());
        }
        let (delimiter, mut width) = (header.delimiter(), cells.len());
        for (position, new) in new_texts {
            let span = cells.get(position).map_or(record.end..record.end, |it| it.span.clone());
            let mut written = delimiter.to_string().repeat((position + 1).saturating_sub(width));
            width = width.max(position + 1);
            let was_quoted = self.chunk.text[span.clone()].trim_start().starts_with('"');
            if was_quoted || new.contains([delimiter, '"', '\n', '\r']) {
                written += &format!("\"{}\"", new.replace('"', "\"\""));
            } else {
                written += new;
            }
            splices.replace(span, written);
        }
        Ok(())
    }

    fn edit_object(
        &self,
        tree: &Tree<'_>,
        changes: &BTreeMap<String, CellChange>,
        splices: &mut Splices<'_>,
    ) {
        let (scalars, mut removed, mut added) =
            (scalars(tree), BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
        for (column, change) in changes {
            let own = || scalars.iter().filter(|it| it.1 == *column).map(|it| it.0);
            let mut old = Vec::from_iter(
                own().filter(|&at| change.removed.iter().any(|it| it == tree.scalar(at).trim())),
            );
            if let Some(new) = &change.added {
                let slot = old.pop().or_else(|| own().next());
                let is_bare = json::is_bare(new) && self.writes_bare(column);
                let new = if is_bare {
                    new.clone()
                } else {
                    json::quoted(new, slot.map_or("", |it| tree.written(it)))
                };
                match slot {
                    Some(slot) => splices.replace(tree.values[slot].span.clone(), new),
                    None => {
                        let (object, key) = deepest_object(tree, column);
                        match tree
                            .member(object, key)
                            .filter(|&it| tree.values[it].kind == Kind::Array)
                        {
                            Some(array) => added.entry(array).or_default().push(new),
                            None => added.entry(object).or_default().push(tree.entry(key, &new)),
                        }
                    }
                }
            }
            for at in old {
                match tree.values[at].key {
                    Some(_) => splices.replace(tree.values[at].span.clone(), "null"),
                    None => _ = removed.insert(at),
                }
            }
        }
        tree.edit(&removed, &added, splices);
    }

    /// Whether the first rows mostly have numbers or booleans in a column, and not strings.
    fn writes_bare(&self, column: &str) -> bool {
        const SAMPLE: usize = 50;
        let cells = (1..=SAMPLE).filter_map(|number| self.row(number)).flat_map(|it| it.1);
        let filled = cells.filter(|it| it.column == column && !it.text.is_empty());
        filled
            .map(|it| if self.chunk.text[it.span].starts_with('"') { -1 } else { 1 })
            .sum::<isize>()
            > 0
    }
}

/// Each with its column.
fn scalars(tree: &Tree<'_>) -> Vec<(usize, String)> {
    let mut names = Vec::<String>::new();
    for (at, value) in tree.values.iter().enumerate() {
        let outer = value.parent.map_or("", |it| &names[it]);
        let dot = if outer.is_empty() || value.key.is_none() { "" } else { "." };
        names.push([outer, dot, tree.key(at)].concat());
    }
    let is_scalar =
        |it: &(usize, String)| !matches!(tree.values[it.0].kind, Kind::Object | Kind::Array);
    names.into_iter().enumerate().filter(is_scalar).collect()
}

/// The object in which a column belongs, and the rest of its name.
fn deepest_object<'c>(tree: &Tree<'_>, column: &'c str) -> (usize, &'c str) {
    let inner = |&(object, name): &(usize, &'c str)| {
        let (first, rest) = name.split_once('.')?;
        Some((tree.member(object, first).filter(|&it| tree.values[it].kind == Kind::Object)?, rest))
    };
    std::iter::successors(Some((0, column)), inner).last().unwrap_or((0, column))
}

/// A copy of a delimited file in which each `(row, column)` has its new text, and no other byte
/// differs.
pub fn rewrite_table(
    name: &str,
    format: Format,
    bytes: &[u8],
    options: &Options,
    changes: &[(usize, &str, &str)],
) -> Result<Vec<u8>, Error> {
    options.check()?;
    if !matches!(format, Format::Csv | Format::Tsv) {
        let cause = format!("only CSV and TSV can be copied with changes, not {format}");
        return Err(Error::invalid_input(name, cause));
    }
    let mut by_row = CellChanges::new();
    for &(row, column, new) in changes {
        by_row.entry(row).or_default().entry(column.into()).or_default().added = Some(new.into());
    }
    let text = Text::read(name, format, bytes, options)?;
    let splices = Table::new(&Source::new(name, options), format, &text.chunk)?.splices(&by_row)?;
    text.encoded(name, &spliced(&text.chunk.text, 0..text.chunk.text.len(), &splices))
}
