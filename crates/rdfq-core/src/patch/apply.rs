//! The graph that a patch leaves.

use super::{Patch, Quad};
use crate::graph::{Origin, Part, Provenance};
use crate::vocabulary::table;
use crate::{Error, Graph, Term};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

impl Patch {
    /// A copy of `graph` with the changes made.
    ///
    /// # Errors
    /// If any change is stale.
    pub fn apply(&self, graph: &Graph) -> Result<Graph, Error> {
        self.apply_within(graph, |_| true)
    }

    /// As [`apply`](Self::apply), but the copy has only the properties that are wanted.
    #[doc(hidden)]
    pub fn apply_within(
        &self,
        graph: &Graph,
        is_wanted: impl Fn(&Term) -> bool,
    ) -> Result<Graph, Error> {
        let (fitted, store) = (self.fitted(graph)?, graph.store());
        let removed =
            fitted.removed().filter_map(|it| Some((store.ids_of(it.triple())?, it.graph())));
        let removed: FxHashSet<_> = removed.collect();
        let mut part = Part::default();
        let mut origins = Origins::default();
        // Each term is interned once, and not once for each of its triples.
        let mut numbers = vec![None; store.term_count()];
        let unstated = Origin::default();
        let wanted =
            store.properties().iter().filter(|it| is_wanted(&store.term(it.id()).to_term()));
        for triple in wanted.flat_map(|it| it.by_subject().pairs().map(|(s, o)| [s, it.id(), o])) {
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
        for Quad { triple, graph: name } in
            fitted.added().filter(|it| is_wanted(it.triple.property()))
        {
            let known = store.provenance().origins.iter().find(|origin| origin.graph == *name);
            let fresh = Origin { graph: name.clone(), ..Origin::default() };
            part.set_origin(origins.number(known.unwrap_or(&fresh)));
            part.insert([triple.subject(), triple.property(), triple.object()].map(Term::as_ref));
        }
        let Provenance { prefixes, tables, .. } = store.provenance();
        let (prefixes, mut tables, origins) = (prefixes.clone(), tables.clone(), origins.list);
        let respelt = fitted.changes.iter().filter(|(_, change)| change.respells(graph));
        let respelt: FxHashSet<_> = respelt
            .filter_map(|((row, property), _)| {
                Some((table::row_of(row.text())?.1, property.clone()))
            })
            .collect();
        for column in
            tables.iter_mut().flat_map(|it| &mut it.columns).filter(|_| !respelt.is_empty())
        {
            let property = &column.property;
            column.respelled.retain(|it| !respelt.contains(&(it.0 as usize, property.clone())));
        }
        let members = store.provenance().members.clone();
        let provenance = Provenance { prefixes, tables, origins, members, ..Provenance::default() };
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

#[cfg(test)]
mod tests {
    use super::*;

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
    fn a_cell_that_was_filled_meanwhile_is_not_filled_again() {
        let cell =
            format!("<{}> <{}>", table::row_iri("data", 1), table::column_iri("data", "zip"));
        let graph = Graph::from_turtle(&format!("{cell} 1 .")).unwrap();
        let refusal = patch(&format!("A {cell} \"2\" .")).check(&graph).unwrap_err();
        assert!(refusal.to_string().ends_with("row 1 would have two values for zip (patch:1)"));
    }
}
