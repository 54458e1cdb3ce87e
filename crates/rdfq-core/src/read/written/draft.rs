//! One file of any syntax, open for changes.

use super::cells::{CellChanges, Table};
use super::json_ld::JsonLd;
use super::outline::{Changes, Outline, Syntax};
use super::splice::Span;
use super::turtle::Turtle;
use super::xml::Xml;
use crate::graph::File;
use crate::patch::Quad;
use crate::read::Format;
use crate::read::chunks::Chunk;
use crate::read::sink::Source;
use crate::term::TermRef;
use crate::{Error, Term, Triple};
use rustc_hash::FxHashMap;

/// What a patch asks of one file, with blank nodes as the graph labels them.
#[derive(Default)]
pub(super) struct Share {
    pub quads: Changes,
    pub cells: CellChanges,
}

/// The labels that a file has for the blank nodes which the graph calls otherwise.
pub(super) struct Labels<'f>(FxHashMap<&'f str, &'f str>);

impl<'f> Labels<'f> {
    pub fn of(file: &'f File) -> Self {
        Self(file.labels.iter().map(|(written, given)| (&**given, &**written)).collect())
    }

    pub fn term(&self, term: &Term) -> Term {
        let written = |key| *self.0.get(key).unwrap_or(&key);
        match term.as_ref().key() {
            key if key.starts_with('_') => TermRef::from_key(written(key)).to_term(),
            key if let Some(parts) = key.strip_prefix('(') => {
                let parts = Vec::from_iter(parts.splitn(3, ' ').map(written));
                TermRef::from_key(&format!("({}", parts.join(" "))).to_term()
            }
            _ => term.clone(),
        }
    }

    fn quad(&self, quad: &Quad) -> Quad {
        let [subject, property, value] = quad.triple().terms().map(|it| self.term(it));
        Quad::new(Triple::new(subject, property, value), quad.graph().map(|it| self.term(it)))
    }
}

pub(super) fn is_table(format: Format) -> bool {
    matches!(format, Format::Csv | Format::Tsv | Format::JsonLines)
}

pub(super) fn syntax<'t>(
    source: &'t Source<'t>,
    format: Format,
    chunk: &'t Chunk,
) -> Result<Box<dyn Syntax + 't>, Error> {
    Ok(match format {
        Format::RdfXml => Box::new(Xml::new(source, chunk)?),
        Format::JsonLd => Box::new(JsonLd::new(source, chunk)?),
        _ => Box::new(Turtle::new(source, format, &chunk.text)),
    })
}

enum Body<'t> {
    Graph(Outline<'t>, Labels<'t>),
    Table(Table<'t>),
}

pub(super) struct Draft<'t> {
    name: &'t str,
    chunk: &'t Chunk,
    body: Body<'t>,
}

impl<'t> Draft<'t> {
    pub fn new(source: &'t Source<'t>, file: &'t File, chunk: &'t Chunk) -> Result<Self, Error> {
        let body = match is_table(file.format) {
            true => Body::Table(Table::new(source, file.format, chunk)?),
            false => Body::Graph(
                Outline::new(&chunk.text, syntax(source, file.format, chunk)?),
                Labels::of(file),
            ),
        };
        Ok(Self { name: source.name, chunk, body })
    }

    pub fn splices(&self, share: &Share) -> Result<Vec<(Span, String)>, Error> {
        let (outline, labels) = match &self.body {
            Body::Table(table) => return table.splices(&share.cells),
            Body::Graph(outline, labels) => (outline, labels),
        };
        let Changes { removed, added } = &share.quads;
        let removed = removed
            .iter()
            .map(|(old, new)| (labels.quad(old), new.as_ref().map(|it| labels.quad(it))));
        let changes = Changes {
            removed: removed.collect(),
            added: added.iter().map(|it| labels.quad(it)).collect(),
        };
        outline.splices(&changes).map_err(|fault| self.chunk.error(self.name, &fault))
    }
}
