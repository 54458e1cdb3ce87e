//! Ids for findings, and the findings that stored ids stand for.
//!
//! An id is a digest of a check's code and its sites. Version 1 digested the blamed entity, property
//! and value instead, and baselines and dismissals still hold such ids.

use rdfq_core::internal::{Ground, Place, Store, TermId, digest, table};
use rdfq_core::{Finding, Graph, Term, TermKind};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// A column tells rows apart if it has this many different values for each, since keys have faults too.
const DISTINCT_ENOUGH: f64 = 0.95;

#[derive(Clone, Copy, PartialEq)]
enum Version {
    One,
    Two,
}

/// Names for terms that survive moved rows and relabelled blank nodes.
struct Identities<'a> {
    store: &'a Store,
    version: Version,
    /// By table, the column that tells its rows apart.
    keys: FxHashMap<String, Option<TermId>>,
    of_nodes: FxHashMap<TermId, String>,
}

/// Gives the findings their ids, and an order that does not depend on that of the data.
pub(crate) fn identify(graph: &Graph, findings: &mut [Finding]) {
    let (store, mut identities) = (graph.store(), Identities::new(graph, Version::Two));
    let mut kinds = Vec::new();
    for finding in &mut *findings {
        finding.particulars_mut().id = identities.of_ground(&finding.particulars().grounds[0]);
        kinds.extend(
            (!kinds.iter().any(|it| it == finding.kind())).then(|| finding.kind().to_owned()),
        );
    }
    findings.sort_by_cached_key(|finding| {
        let place = finding.particulars().place.each_ref().map(|term| {
            let fingerprint = term.as_ref().and_then(|it| store.fingerprints().of(store.id(it)?));
            (fingerprint, term.clone().filter(|_| fingerprint.is_none()))
        });
        let remark = finding.reasons().first().filter(|_| finding.entity().is_none());
        let kind = kinds.iter().position(|it| it == finding.kind());
        // The bits of a number that is not negative are in its order.
        let score = std::cmp::Reverse(finding.score().to_bits());
        (
            score,
            kind,
            place,
            remark.map(|text| file_of(text).to_owned()),
            finding.entity().and_then(Term::row),
        )
    });
    let mut times_given = FxHashMap::<String, usize>::default();
    for finding in findings {
        let times = times_given.entry(finding.id().to_owned()).or_default();
        *times += 1;
        finding.particulars_mut().id = numbered(finding.id(), *times);
    }
}

/// The file with which a reader's remark starts.
fn file_of(remark: &str) -> &str {
    remark.split(':').next().unwrap_or_default()
}

/// Findings that cannot be told apart, such as those of two identical rows, are numbered.
fn numbered(id: &str, nth: usize) -> String {
    if nth == 1 { id.to_owned() } else { format!("{id}-{nth}") }
}

impl<'a> Identities<'a> {
    fn new(graph: &'a Graph, version: Version) -> Self {
        let (keys, of_nodes) = Default::default();
        Self { store: graph.store(), version, keys, of_nodes }
    }

    fn of_ground(&mut self, ground: &Ground) -> String {
        let mut places: Vec<_> = ground.places.iter().map(|it| self.of_place(it)).collect();
        places.sort_unstable();
        digest([&ground.code].into_iter().chain(places.as_flattened()))
    }

    fn of_blamed(&mut self, place: &Place, finding: &Finding) -> String {
        let group = (place[0].is_none() || place[1].is_none()).then(|| finding.group().to_owned());
        digest(self.of_place(place).into_iter().chain(group))
    }

    fn of_place(&mut self, place: &Place) -> [String; 3] {
        let [entity, property, value] = place.each_ref().map(Option::as_ref);
        let entity = entity.map(|it| self.of_term(it)).unwrap_or_default();
        // A table's name and a column's type depend on what else was read.
        match property.and_then(Term::column).filter(|_| self.version == Version::Two) {
            Some(column) => [entity, column, value.map_or("", Term::text).to_owned()],
            None => {
                let [property, value] = [property, value].map(|it| it.map(|it| self.of_term(it)));
                [entity, property.unwrap_or_default(), value.unwrap_or_default()]
            }
        }
    }

    fn of_term(&mut self, term: &Term) -> String {
        let row = table::row_of(term.text()).filter(|_| term.kind() == TermKind::Iri);
        let is_anonymous = row.is_some() || term.kind() == TermKind::Blank;
        let Some(node) = is_anonymous.then(|| self.store.id(term)).flatten() else {
            return term.as_ref().key().to_owned();
        };
        if let Some(known) = self.of_nodes.get(&node) {
            return known.clone();
        }
        let identity = match row {
            Some((table, _)) => self.of_row(node, table),
            None => self.of_blank(node),
        };
        self.of_nodes.entry(node).or_insert(identity).clone()
    }

    fn of_row(&mut self, row: TermId, table: String) -> String {
        let (store, version) = (self.store, self.version);
        let key = *self.keys.entry(table).or_insert_with_key(|it| key_column(store, it, version));
        let key = key.filter(|&key| !store.objects(row, key).is_empty());
        let cells =
            self.facts(row, key.as_ref().map_or(store.properties_of(row), std::slice::from_ref));
        match version {
            Version::One => digest(cells.flatten().map(|id| self.key(id))),
            Version::Two => digest(cells.flatten().map(|id| {
                let text = store.term(id).text();
                table::column_of(text).map_or_else(|| text.to_owned(), |(_, column)| column)
            })),
        }
    }

    fn of_blank(&self, node: TermId) -> String {
        let sources = self.store.properties().iter().flat_map(|index| {
            index.by_object().get(node).iter().map(|&subject| [subject, index.id()])
        });
        let facts = self.facts(node, self.store.properties_of(node));
        digest(facts.chain(sources).flatten().map(|id| self.key(id)))
    }

    fn facts(&self, node: TermId, properties: &[TermId]) -> impl Iterator<Item = [TermId; 2]> {
        let values = move |&it| self.store.objects(node, it).iter().map(move |&value| [it, value]);
        properties.iter().flat_map(values)
    }

    fn key(&self, id: TermId) -> &'a str {
        if self.store.kind(id) == TermKind::Blank { "_" } else { self.store.term(id).key() }
    }
}

/// The first column of a table that has a different value in every row, or nearly.
fn key_column(store: &Store, name: &str, version: Version) -> Option<TermId> {
    let table = store.provenance().tables.iter().find(|table| table.name == name)?;
    let share = if version == Version::One { 1.0 } else { DISTINCT_ENOUGH };
    let mut columns =
        table.columns.iter().filter_map(|it| store.property_named(it.property.text()));
    let key = columns.find(|index| {
        index.by_object().groups().count() as f64 >= share * table.rows as f64
            && index.by_subject().len() <= table.rows
    });
    key.map(|index| index.id())
}

type Positions = FxHashMap<String, Vec<usize>>;

/// Looks findings up by the ids that they have, and by those that they may have had.
pub struct Register<'a> {
    graph: &'a Graph,
    findings: &'a [Finding],
    own: FxHashMap<&'a str, usize>,
    /// The ids of version 1, and then those under another cell or another check.
    former: OnceCell<[Positions; 2]>,
}

impl<'a> Register<'a> {
    /// `findings` are about `graph`, and in their ranked order.
    pub fn new(graph: &'a Graph, findings: &'a [Finding]) -> Self {
        let own = findings.iter().map(Finding::id).zip(0..).collect();
        Self { graph, findings, own, former: OnceCell::new() }
    }

    /// The positions of the findings that `id` stands for.
    pub fn find(&self, id: &str) -> &[usize] {
        self.own.get(id).map(std::slice::from_ref).unwrap_or_else(|| {
            let former = self.former.get_or_init(|| [self.in_version_1(), self.under_others()]);
            former.iter().find_map(|ids| ids.get(id)).map_or(&[], Vec::as_slice)
        })
    }

    /// Version 1 had one finding for all faults of a triple, and numbered twins by their names.
    fn in_version_1(&self) -> Positions {
        let mut identities = Identities::new(self.graph, Version::One);
        let mut order: Vec<_> = self.findings.iter().zip(0..).collect();
        order.sort_by(|(a, _), (b, _)| {
            b.score().total_cmp(&a.score()).then(a.entity().cmp(&b.entity()))
        });
        let (mut ids, mut twins) =
            (Positions::default(), FxHashMap::<_, FxHashMap<_, _>>::default());
        for (finding, position) in order {
            let id = identities.of_blamed(&finding.particulars().place, finding);
            let twins = twins.entry(id.clone()).or_default();
            let next = twins.len() + 1;
            let nth = *twins.entry(finding.entity().ok_or(position)).or_insert(next);
            ids.entry(numbered(&id, nth)).or_default().push(position);
        }
        ids
    }

    fn under_others(&self) -> Positions {
        let [mut one, mut two] =
            [Version::One, Version::Two].map(|it| Identities::new(self.graph, it));
        let mut ids = Positions::default();
        for (position, finding) in self.findings.iter().enumerate() {
            for ground in &finding.particulars().grounds {
                let blamed = ground.places.iter().map(|place| one.of_blamed(place, finding));
                for id in blamed.chain([two.of_ground(ground)]) {
                    ids.entry(id).or_default().push(position);
                }
            }
        }
        ids
    }
}
