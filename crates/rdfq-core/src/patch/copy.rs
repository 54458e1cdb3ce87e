//! The patched data, in the forms from which a cleaned file is made.

use super::Patch;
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
            for name in patched.store().graphs_of(triple) {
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
    /// anything but cells, or is about a row that cannot be found again.
    pub fn cells(&self, graph: &Graph) -> Option<Vec<(usize, String, String)>> {
        let whereabouts = self.whereabouts(graph);
        let changes = self.changes.iter().filter(|(_, change)| !change.is_empty());
        let cells = changes.map(|((entity, property), change)| {
            let entity = whereabouts.get(entity).map_or(Some(entity), |it| it.as_ref().ok())?;
            let new = change.added.first().map(|quad| quad.triple.object());
            let text =
                new.map_or("".into(), |it| graph.store().provenance().spelling(property, it));
            Some((
                table::row_of(entity.text())?.1,
                table::column_of(property.text())?.1,
                text.into_owned(),
            ))
        });
        cells.collect()
    }
}
