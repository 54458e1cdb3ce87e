//! A patch, made in the text of the files.

use super::Sources;
use super::cells::{CellChanges, Table};
use super::draft::{Draft, Share, is_table};
use super::likeness::difference;
use super::splice::spliced;
use super::text::Text;
use crate::graph::{File, Store};
use crate::patch::{Patch, Quad};
use crate::read::sink::{Source, is_selected};
use crate::read::{Format, Reader};
use crate::vocabulary::table;
use crate::{Error, Graph, Term, TermKind};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// A file with some changes made, and every other byte as it was.
#[derive(Clone)]
pub struct Rewritten {
    name: String,
    texts: [String; 2],
    bytes: Vec<u8>,
}

impl Rewritten {
    /// The name under which it was read.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its text before the changes.
    pub fn old_text(&self) -> &str {
        &self.texts[0]
    }

    /// Its text after them.
    pub fn new_text(&self) -> &str {
        &self.texts[1]
    }

    /// The new text in the file's encoding, uncompressed.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl std::fmt::Debug for Rewritten {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Rewritten").field("name", &self.name).finish_non_exhaustive()
    }
}

/// New text for what lies between two places of a file, each a line and a column.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "internal")]
pub struct Replacement {
    pub file: String,
    pub start: [u64; 2],
    pub end: [u64; 2],
    pub text: String,
}

impl Sources {
    /// The files of `graph` that `patch` changes, each in its own syntax and style. Each has been
    /// read again, and found to hold just what was intended. Nothing is written.
    ///
    /// # Errors
    /// If the patch is stale, a file cannot be read again or has changed meanwhile, or its syntax
    /// cannot hold a change.
    pub fn rewrite(&self, graph: &Graph, patch: &Patch) -> Result<Vec<Rewritten>, Error> {
        let shares = shares(graph.store(), &patch.fitted(graph)?)?;
        let stated = quads_by_file(graph.store(), |name| {
            shares.get(name).is_some_and(|it| it.cells.is_empty())
        });
        let rewritten = shares.par_iter().map(|(&name, share)| {
            self.options.check_cancelled()?;
            let (file, text) = self.text_of(graph.store(), name)?;
            let source = Source::new(name, &self.options);
            let splices = Draft::new(&source, file, &text.chunk)?.splices(share)?;
            let new = spliced(&text.chunk.text, 0..text.chunk.text.len(), &splices);
            let bytes = text.encoded(name, &new)?;
            let fault = match is_table(file.format) {
                true => self.table_fault(&source, file.format, &text, &bytes, &share.cells),
                false => self.graph_fault(
                    graph.store(),
                    file,
                    &bytes,
                    stated.get(name).map_or(&[], |it| it),
                    share,
                ),
            };
            match fault.unwrap_or_else(|error| Some(format!("could not be read ({error})"))) {
                Some(fault) => {
                    Err(Error::invalid_input(name, format!("with the changes made, it {fault}")))
                }
                None => Ok(Rewritten { name: name.into(), texts: [text.chunk.text, new], bytes }),
            }
        });
        let mut files = rewritten.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
        files.retain(|it| it.old_text() != it.new_text());
        Ok(files)
    }

    /// For each patch, which must fit `graph` as it is, the edits that make it alone. It has none if
    /// any part of it cannot be written.
    #[doc(hidden)]
    pub fn replacements(&self, graph: &Graph, patches: &[Patch]) -> Vec<Vec<Replacement>> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for (at, patch) in patches.iter().enumerate() {
            let shares = shares(graph.store(), patch).into_iter().flatten();
            shares.for_each(|(name, share)| by_file.entry(name).or_default().push((at, share)));
        }
        let mut all = vec![Some(Vec::new()); patches.len()];
        for (name, shares) in by_file {
            let (source, opened) =
                (Source::new(name, &self.options), self.text_of(graph.store(), name).ok());
            let draft = opened.as_ref().and_then(|(file, text)| {
                Some((Draft::new(&source, file, &text.chunk).ok()?, &text.chunk))
            });
            for (at, share) in shares {
                let made = draft.as_ref().and_then(|(draft, chunk)| {
                    let place = |at| [chunk.place(at).line, chunk.place(at).column];
                    let splices = draft.splices(&share).ok()?.into_iter();
                    Some(splices.map(move |(it, text)| Replacement {
                        file: name.into(),
                        start: place(it.start),
                        end: place(it.end),
                        text,
                    }))
                });
                all[at] = all[at]
                    .take()
                    .zip(made)
                    .map(|(earlier, made)| earlier.into_iter().chain(made).collect());
            }
        }
        all.into_iter().map(Option::unwrap_or_default).collect()
    }

    fn text_of<'g>(&self, store: &'g Store, name: &str) -> Result<(&'g File, Text), Error> {
        let refusal =
            || Error::invalid_input(name, "this is not a file of text, so it cannot be edited");
        let file =
            store.provenance().files.iter().find(|it| it.name == name).ok_or_else(refusal)?;
        Ok((
            file,
            Text::read(name, file.format, self.open(name)?.ok_or_else(refusal)?, &self.options)?,
        ))
    }

    fn table_fault(
        &self,
        source: &Source<'_>,
        format: Format,
        old: &Text,
        bytes: &[u8],
        changes: &CellChanges,
    ) -> Result<Option<String>, Error> {
        let new = Text::read(source.name, format, bytes, &self.options)?;
        let intended = Table::new(source, format, &old.chunk)?.contents(changes);
        let found = Table::new(source, format, &new.chunk)?.contents(&CellChanges::new());
        let odd = intended
            .iter()
            .enumerate()
            .find(|(at, row)| found.get(*at).is_none_or(|it| it.1 != row.1));
        let odd = odd.map(|(_, row)| row).or(found.get(intended.len()));
        Ok(odd.map(|(row, _)| format!("would have other cells in row {row} than were meant")))
    }

    fn graph_fault(
        &self,
        store: &Store,
        file: &File,
        bytes: &[u8],
        stated: &[Quad],
        share: &Share,
    ) -> Result<Option<String>, Error> {
        let removed = FxHashSet::from_iter(share.quads.removed.iter().map(|it| &it.0));
        let new = share.quads.removed.iter().flat_map(|it| &it.1).chain(&share.quads.added);
        let own = FxHashSet::from_iter(stated.iter().flat_map(|it| it.triple().terms()));
        let is_foreign = |it: &&Term| {
            it.kind() == TermKind::Blank && !own.contains(it) && store.id(it).is_some()
        };
        if let Some(node) = new.clone().flat_map(|it| it.triple().terms()).find(is_foreign) {
            return Ok(Some(format!("would have to name {node}, a blank node of another file")));
        }
        let intended =
            Vec::from_iter(stated.iter().filter(|it| !removed.contains(it)).chain(new).cloned());
        let mut every_graph = self.options.clone();
        every_graph.graphs.clear();
        let again = Reader::new(every_graph)?.read(&file.name, file.format, bytes)?.finish()?;
        let mut found =
            quads_by_file(again.store(), |_| true).into_values().next().unwrap_or_default();
        found
            .retain(|it| is_selected(&self.options, it.graph().map_or("", |it| it.as_ref().key())));
        Ok(difference(&intended, &found).map(|(quad, is_intended)| match is_intended {
            true => format!("would lack {quad}"),
            false => format!("would also say {quad}"),
        }))
    }
}

fn quads_by_file(store: &Store, is_wanted: impl Fn(&str) -> bool) -> FxHashMap<&str, Vec<Quad>> {
    let mut quads = FxHashMap::<_, Vec<_>>::default();
    for ids in store.triples() {
        for origin in store.origins_of(ids).filter(|it| is_wanted(&it.source)) {
            quads
                .entry(&*origin.source)
                .or_default()
                .push(Quad::new(store.triple(ids), origin.graph.clone()));
        }
    }
    quads
}

/// By file, what the patch asks of it.
fn shares<'g>(store: &'g Store, patch: &Patch) -> Result<BTreeMap<&'g str, Share>, Error> {
    let (provenance, mut shares) = (store.provenance(), BTreeMap::<_, Share>::new());
    let cell_of = |quad: &Quad| {
        let [(name, row), (other, _)] = [
            table::row_of(quad.triple().subject().text())?,
            (table::column_of(quad.triple().property().text())?.0, 0),
        ];
        let table = provenance.tables.iter().find(|it| it.name == name && name == other)?;
        Some((&*table.source, row, quad.triple().property().column()?))
    };
    for (quad, is_added) in
        patch.removed().map(|it| (it, false)).chain(patch.added().map(|it| (it, true)))
    {
        let Some((source, row, column)) = cell_of(quad) else { continue };
        let change = shares
            .entry(source)
            .or_default()
            .cells
            .entry(row)
            .or_default()
            .entry(column)
            .or_default();
        match is_added {
            true => {
                change.added = Some(
                    provenance.spelling(quad.triple().property(), quad.triple().object()).into(),
                )
            }
            false => change.removed.push(
                provenance.cell_text(quad.triple()).unwrap_or(quad.triple().object().text()).into(),
            ),
        }
    }
    let (removed, added) = patch.pairs(|quad| cell_of(quad).is_none());
    for (old, new) in removed {
        let origins = store.ids_of(old.triple()).into_iter().flat_map(|ids| store.origins_of(ids));
        let mut sources = origins.filter(|it| it.graph.as_ref() == old.graph()).peekable();
        sources
            .peek()
            .ok_or_else(|| Error::invalid_input("the patch", format!("no file states {old}")))?;
        sources.for_each(|it| {
            shares.entry(&it.source).or_default().quads.removed.push((old.clone(), new.clone()))
        });
    }
    for quad in added {
        let home = home_of(store, &quad).ok_or_else(|| {
            Error::invalid_input("the patch", format!("no file of RDF can take {quad}"))
        })?;
        shares.entry(home).or_default().quads.added.push(quad);
    }
    Ok(shares)
}

/// The file that says most about the subject, or else one that has the graph.
fn home_of<'g>(store: &'g Store, quad: &Quad) -> Option<&'g str> {
    let provenance = store.provenance();
    let is_rdf = |name: &&str| !provenance.tables.iter().any(|it| it.source == *name);
    let mut counts = BTreeMap::<&str, usize>::new();
    for subject in
        [quad.triple().subject(), quad.triple().object()].into_iter().filter_map(|it| store.id(it))
    {
        let facts = store
            .properties_of(subject)
            .iter()
            .map(|&it| [subject, it, store.objects(subject, it)[0]]);
        let origins = facts
            .flat_map(|it| store.origins_of(it))
            .filter(|it| it.graph.as_ref() == quad.graph());
        origins
            .map(|it| &*it.source)
            .filter(is_rdf)
            .for_each(|it| *counts.entry(it).or_default() += 1);
        if let Some((&name, _)) = counts.iter().rev().max_by_key(|it| it.1) {
            return Some(name);
        }
    }
    let with_graph = provenance
        .origins
        .iter()
        .filter(|it| it.graph.as_ref() == quad.graph())
        .map(|it| &*it.source);
    let has_graphs =
        |it: &&File| matches!(it.format, Format::TriG | Format::NQuads | Format::JsonLd);
    let others =
        provenance.files.iter().filter(has_graphs).chain(&provenance.files).map(|it| &*it.name);
    with_graph.chain(others).find(is_rdf)
}
