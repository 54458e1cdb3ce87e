//! Faster lookups for runs over a whole graph, where cache misses are most of the cost.

use rayon::prelude::*;
use rdfq_core::internal::{Edges, Store, TermId, Value};

/// Reads the values of keys that mostly ascend, by searching on from the last one.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    edges: &'a Edges,
    position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(edges: &'a Edges) -> Self {
        Self { edges, position: 0 }
    }

    pub fn get(&mut self, key: TermId) -> &'a [TermId] {
        let keys = self.edges.keys();
        let start = if self.position > 0 && keys[self.position - 1] >= key {
            keys.partition_point(|&other| other < key)
        } else {
            self.position + gallop(&keys[self.position..], |other| other < key)
        };
        self.position = start + gallop(&keys[start..], |other| other == key);
        &self.edges.values()[start..self.position]
    }
}

/// The length of the start of `keys` on which `holds` does, in time logarithmic in that length.
pub(crate) fn gallop<T: Copy>(keys: &[T], holds: impl Fn(T) -> bool) -> usize {
    let mut reach = 1;
    while keys.get(reach - 1).is_some_and(|&key| holds(key)) {
        reach *= 2;
    }
    reach / 2 + keys[reach / 2..(reach - 1).min(keys.len())].partition_point(|&key| holds(key))
}

/// The datatype of each well-typed literal in a byte, so that checking it reads no text.
pub(crate) struct Datatypes {
    names: Vec<String>,
    codes: Vec<u8>,
}

impl Datatypes {
    /// The table knows the first few datatypes of these.
    pub fn new<'a>(store: &Store, wanted: impl Iterator<Item = &'a str>) -> Self {
        let mut names: Vec<String> = Vec::new();
        for name in wanted {
            if names.len() < 16 && names.iter().all(|known| known != name) {
                names.push(name.into());
            }
        }
        let code = |id| {
            let datatype = store.term(id).datatype().filter(|_| store.value(id) != Value::IllTyped);
            names
                .iter()
                .position(|name| Some(name.as_str()) == datatype)
                .map_or(u8::MAX, |at| at as u8)
        };
        let literals = if names.is_empty() { 0..0 } else { store.ids_starting_with("\"") };
        let codes = (0..literals.end).into_par_iter().map(|id| code(TermId(id))).collect();
        Self { names, codes }
    }

    /// The datatype of a well-typed literal, if the table knows it.
    pub fn of(&self, id: TermId) -> Option<&str> {
        self.names.get(usize::from(*self.codes.get(id.index())?)).map(String::as_str)
    }
}

#[test]
fn shortcuts_agree_with_the_graph() {
    use rdfq_core::internal::xsd;
    let mut random = fastrand::Rng::with_seed(1);
    let values =
        ["1", "2", "'a'", "'a'@en", "<t:1>", "'x'^^<http://www.w3.org/2001/XMLSchema#integer>"];
    for _ in 0..100 {
        let triple =
            |_| format!("<t:{}> <t:p> {} .", random.u8(..20), random.choice(values).unwrap());
        let graph =
            rdfq_core::Graph::from_turtle(&(0..40).map(triple).collect::<String>()).unwrap();
        let (store, wanted) = (graph.store(), [xsd::INTEGER, xsd::STRING]);
        let (edges, table) =
            (store.properties()[0].by_subject(), Datatypes::new(store, wanted.into_iter()));
        let mut cursor = Cursor::new(edges);
        for id in (0..100).map(|_| TermId(random.u32(..store.term_count() as u32))) {
            assert_eq!(cursor.get(id), edges.get(id));
            let is_known =
                |name: &&str| wanted.contains(name) && store.value(id) != Value::IllTyped;
            assert_eq!(table.of(id), store.term(id).datatype().filter(is_known));
        }
    }
}
