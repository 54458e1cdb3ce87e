//! The patched data, in the forms from which a cleaned file is made.

use super::{Patch, graphs_of_ids};
use crate::Graph;
use crate::vocabulary::table;
use std::io::{self, Write};

impl Patch {
    /// Writes `graph` with the changes made, as N-Quads. Without named graphs that is N-Triples, and
    /// so Turtle too.
    ///
    /// # Errors
    /// If writing fails, or the patch is stale, which [`check`](Self::check) tells beforehand.
    pub fn write_applied(&self, graph: &Graph, mut out: impl Write) -> io::Result<()> {
        let patched = self.apply(graph).map_err(io::Error::other)?;
        for triple in patched.store().triples() {
            let [subject, property, object] = triple.map(|id| patched.store().term(id));
            for name in graphs_of_ids(&patched, triple) {
                match name {
                    Some(name) => writeln!(out, "{subject} {property} {object} {name} .")?,
                    None => writeln!(out, "{subject} {property} {object} .")?,
                }
            }
        }
        Ok(())
    }

    /// For a patch of a table, the row, column and new text of each changed cell, as its column in
    /// `graph` spells it. An emptied cell has empty text. It is `None` if the patch changes
    /// anything but cells.
    pub fn cells(&self, graph: &Graph) -> Option<Vec<(usize, String, String)>> {
        let changes = self.changes.iter().filter(|(_, it)| it.added.len() + it.removed.len() > 0);
        let cells = changes.map(|((entity, property), change)| {
            let new = change.added.first().map(|quad| quad.triple.object());
            let text = new.map_or("", |it| graph.store().provenance().spelling(property, it));
            Some((
                table::row_of(entity.text())?.1,
                table::column_of(property.text())?.1,
                text.to_owned(),
            ))
        });
        cells.collect()
    }
}
