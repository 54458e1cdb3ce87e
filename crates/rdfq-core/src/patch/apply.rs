//! Whether a patch still fits a graph, and the graph that it leaves.

use super::{Change, Patch, Quad, graphs_of};
use crate::graph::{Origin, Part, Provenance};
use crate::prose::count;
use crate::vocabulary::table;
use crate::{Error, Graph, Term};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

impl Patch {
    /// The part that fits `graph`, and the stale part.
    ///
    /// The changes to one property of one entity are stale together: if they remove a quad that is
    /// not there, add one that is, or would leave a table's cell with two values or no row.
    pub fn split_stale(&self, graph: &Graph) -> (Self, Self) {
        let changes = self.changes.clone().into_iter();
        let (fitting, stale) = changes.partition(|(_, change)| change.misfit(graph).is_none());
        (Self { changes: fitting }, Self { changes: stale })
    }

    /// Refuses a patch with a stale change, in the sense of [`split_stale`](Self::split_stale).
    ///
    /// # Errors
    /// Names the first stale change, and counts them.
    pub fn check(&self, graph: &Graph) -> Result<(), Error> {
        let mut misfits = self.changes.values().filter_map(|change| change.misfit(graph));
        let Some(first) = misfits.next() else { return Ok(()) };
        let stale = count(1 + misfits.count(), "change is", "changes are");
        Err(Error::invalid_input(
            "the patch does not fit the data",
            format!("{stale} stale: {first}"),
        ))
    }

    /// A copy of `graph` with the changes made.
    ///
    /// # Errors
    /// If any change is stale.
    pub fn apply(&self, graph: &Graph) -> Result<Graph, Error> {
        self.check(graph)?;
        let store = graph.store();
        let ids = |quad: &Quad| {
            let (triple, id) = (quad.triple(), |term| store.id(term));
            Some([id(triple.subject())?, id(triple.property())?, id(triple.object())?])
        };
        let removed: FxHashSet<_> =
            self.removed().filter_map(|quad| Some((ids(quad)?, quad.graph()))).collect();

        let mut part = Part::default();
        let mut origins = Origins::default();
        // Each term is interned once, and not once for each of its triples.
        let mut numbers = vec![None; store.term_count()];
        let unstated = Origin::default();
        for triple in store.triples() {
            let mut stated = store.origins_of(triple).peekable();
            let unstated = stated.peek().is_none().then_some(&unstated);
            for origin in stated.chain(unstated) {
                if !removed.contains(&(triple, origin.graph.as_ref())) {
                    part.set_origin(origins.number(origin));
                    let triple = triple.map(|id| {
                        *numbers[id.index()]
                            .get_or_insert_with(|| part.terms.intern(store.term(id)).0)
                    });
                    part.triples.push(triple);
                }
            }
        }
        for Quad { triple, graph: name } in self.added() {
            let known = store.provenance().origins.iter().find(|origin| origin.graph == *name);
            let fresh = Origin { graph: name.clone(), ..Origin::default() };
            part.set_origin(origins.number(known.unwrap_or(&fresh)));
            part.insert([triple.subject(), triple.property(), triple.object()].map(Term::as_ref));
        }
        let prefixes = store.provenance().prefixes.clone();
        let provenance = Provenance { prefixes, origins: origins.list, ..Provenance::default() };
        Ok(Graph::assemble(vec![part], provenance))
    }
}

#[derive(Default)]
struct Origins {
    list: Vec<Origin>,
    numbers: BTreeMap<Origin, u32>,
}

impl Origins {
    fn number(&mut self, origin: &Origin) -> u32 {
        if let Some(&number) = self.numbers.get(origin) {
            return number;
        }
        let number = self.list.len() as u32;
        self.numbers.insert(origin.clone(), number);
        self.list.push(origin.clone());
        number
    }
}

impl Change {
    fn misfit(&self, graph: &Graph) -> Option<String> {
        let is_there = |quad: &&Quad| graphs_of(graph, &quad.triple).contains(&quad.graph);
        if let Some(quad) = self.removed.iter().find(|quad| !is_there(quad)) {
            return Some(format!("{quad} is not there to be removed"));
        }
        if let Some(quad) = self.added.iter().find(is_there) {
            return Some(format!("{quad} is there already"));
        }
        let triple = &self.added.first()?.triple;
        let (_, column) = table::column_of(triple.property().text())?;
        let (_, row) = table::row_of(triple.subject().text())?;
        let values = graph.objects(triple.subject(), triple.property()).count();
        if graph.store().id(triple.subject()).is_none() {
            return Some(format!("there is no row {row}"));
        }
        (values + self.added.len() > 1 + self.removed.len())
            .then(|| format!("row {row} would have two values for {column}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Triple;

    fn patch(text: &str) -> Patch {
        Patch::parse("patch", text).unwrap()
    }

    #[test]
    fn a_stale_change_is_refused_with_the_rest_of_its_cell() {
        let graph = Graph::from_turtle("<u:a> <u:p> <u:x> . <u:b> <u:p> <u:x> .").unwrap();
        let both = patch(
            "D <u:a> <u:p> <u:x> .\nA <u:a> <u:p> <u:z> .\nD <u:b> <u:p> <u:y> .\nA <u:b> <u:p> <u:z> .",
        );
        let refusal = both.apply(&graph).unwrap_err().to_string();
        assert!(refusal.contains("1 change is stale: <u:b> <u:p> <u:y> is not there"), "{refusal}");
        let (fitting, stale) = both.split_stale(&graph);
        assert_eq!((stale.removed().count(), stale.added().count()), (1, 1));
        let left: Vec<_> =
            fitting.apply(&graph).unwrap().triples().map(|t| t.to_string()).collect();
        assert_eq!(left, ["<u:a> <u:p> <u:z>", "<u:b> <u:p> <u:x>"]);
    }

    #[test]
    fn a_value_is_replaced_in_each_graph_that_has_it() {
        let start = patch("A <u:a> <u:p> <u:x> <u:g> .\nA <u:a> <u:p> <u:x> <u:h> .");
        let graph = start.apply(&Graph::from_turtle("<u:b> <u:p> <u:x> .").unwrap()).unwrap();
        let [a, p, x, y] = ["u:a", "u:p", "u:x", "u:y"].map(Term::iri);
        let mut change = Patch::new();
        change.replace(&graph, [&a, &p], [Some(&x), Some(&y)], Vec::new());
        let mended = change.apply(&graph).unwrap();
        assert_eq!(mended.len(), 2);
        let names = ["u:g", "u:h"].map(|name| Some(Term::iri(name)));
        assert_eq!(graphs_of(&mended, &Triple::new(a, p, y)), names);
    }

    #[test]
    fn a_cell_that_was_filled_meanwhile_is_not_filled_again() {
        let cell =
            format!("<{}> <{}>", table::row_iri("data", 1), table::column_iri("data", "zip"));
        let graph = Graph::from_turtle(&format!("{cell} 1 .")).unwrap();
        let refusal = patch(&format!("A {cell} \"2\" .")).check(&graph).unwrap_err();
        assert!(refusal.to_string().ends_with("row 1 would have two values for zip"));
    }
}
