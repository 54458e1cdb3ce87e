//! Ids for findings that survive moved rows and relabelled blank nodes.

use crate::graph::{Store, TermId};
use crate::vocabulary::table;
use crate::{Finding, Graph, Term, TermKind};
use rustc_hash::FxHashMap;

/// FNV-1a, because ids are stored and so may never change with a library or a platform.
pub(super) fn digest<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for part in parts {
        for byte in part.as_ref().bytes().chain([0xff]) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    format!("{hash:016x}")
}

pub(super) struct Identities<'a> {
    store: &'a Store,
    /// By table, the column that tells its rows apart.
    keys: FxHashMap<String, Option<TermId>>,
    times_given: FxHashMap<String, usize>,
}

impl<'a> Identities<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { store: graph.store(), keys: FxHashMap::default(), times_given: FxHashMap::default() }
    }

    /// Findings that cannot be told apart, such as those of two identical rows, are numbered.
    pub fn next_id(&mut self, finding: &Finding) -> String {
        let mut parts = [finding.entity(), finding.property(), finding.value()]
            .map(|term| term.map(|term| self.identity(term)).unwrap_or_default())
            .to_vec();
        if finding.entity().is_none() || finding.property().is_none() {
            parts.push(finding.group().to_owned());
        }
        let id = digest(parts);
        let times = self.times_given.entry(id.clone()).or_default();
        *times += 1;
        if *times == 1 { id } else { format!("{id}-{times}") }
    }

    /// The file that states the finding's triple, or else something of its entity.
    pub fn source(&self, finding: &Finding) -> Option<String> {
        let store = self.store;
        let subject = store.id(finding.entity()?)?;
        let id = |term: Option<&Term>| store.id(term?);
        let own = id(finding.property())
            .zip(id(finding.value()))
            .map(|(property, object)| [subject, property, object]);
        let any = store
            .properties_of(subject)
            .first()
            .map(|&property| [subject, property, store.objects(subject, property)[0]]);
        own.into_iter()
            .chain(any)
            .find_map(|triple| store.origins_of(triple).next())
            .map(|origin| origin.source.clone())
    }

    fn identity(&mut self, term: &Term) -> String {
        let store = self.store;
        let Some(node) = store.id(term) else { return term.as_ref().key().to_owned() };
        let named =
            |id: TermId| if store.kind(id) == TermKind::Blank { "_" } else { store.term(id).key() };
        let describe = |properties: &[TermId]| -> Vec<&str> {
            properties
                .iter()
                .flat_map(|&property| {
                    store
                        .objects(node, property)
                        .iter()
                        .flat_map(move |&value| [named(property), named(value)])
                })
                .collect()
        };
        match (term.kind(), table::row_of(term.text())) {
            (TermKind::Blank, _) => {
                let sources = store.properties().iter().flat_map(|index| {
                    index
                        .by_object()
                        .get(node)
                        .iter()
                        .flat_map(|&subject| [named(subject), named(index.id())])
                });
                digest(describe(store.properties_of(node)).into_iter().chain(sources))
            }
            (TermKind::Iri, Some((table, _))) => {
                match *self.keys.entry(table).or_insert_with_key(|table| key_column(store, table)) {
                    Some(key) => digest(describe(&[key])),
                    None => digest(describe(store.properties_of(node))),
                }
            }
            _ => term.as_ref().key().to_owned(),
        }
    }
}

/// The first column of a table that has a different value in every row.
fn key_column(store: &Store, name: &str) -> Option<TermId> {
    let table = store.provenance().tables.iter().find(|table| table.name == name)?;
    let mut columns = table
        .columns
        .iter()
        .filter_map(|column| store.property_named(&table::column_iri(name, &column.name)));
    columns
        .find(|index| {
            index.by_object().groups().count() == table.rows
                && index.by_subject().len() == table.rows
        })
        .map(|index| index.id())
}
