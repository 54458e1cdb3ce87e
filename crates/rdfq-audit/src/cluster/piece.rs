//! From triples to letters, and from letters to a graph.

use super::job::{Job, Placing};
use super::letter::{Kind, Letter, Outbox, Post, of_kind};
use rdfq_core::internal::{Part, Particulars, Provenance, Store, TermId, TermRef};
use rdfq_core::{Finding, Graph, Term};
use rustc_hash::FxHashMap;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

/// Its nodes have one example of each property, so that a rule can be read in any piece.
const OUTLINE: &str = "<urn:rdfq:outline:";

/// Sends each of some triples to the home of its subject, among `pieces`, which is at least 1.
pub fn deal(triples: &Graph, pieces: u32) -> Post {
    let (store, placing, mut outbox) = (triples.store(), Placing::new(pieces), Outbox::new(0));
    let flaw = |it: &Finding| {
        let term = store.id(it.value().or(it.property()).or(it.entity())?)?;
        // The place is within these few lines, and would mislead.
        let (_, cause) = it.reasons().first()?.split_once(": ")?;
        Some((term, [it.kind(), cause].map(Term::string)))
    };
    let flaws: FxHashMap<_, _> = triples.load_findings().iter().filter_map(flaw).collect();
    for triple in store.triples() {
        let terms = triple.map(|id| store.term(id));
        let home = placing.home(terms[0].key());
        outbox.send(home, Kind::Own, &terms, &[]);
        for (id, [kind, cause]) in triple.iter().filter_map(|id| flaws.get_key_value(id)) {
            outbox.send(home, Kind::Flaw, &[store.term(*id), kind.as_ref(), cause.as_ref()], &[]);
        }
    }
    outbox.seal()
}

pub(super) fn triples_of(store: &Store, subject: TermId) -> impl Iterator<Item = [TermId; 3]> {
    let cell = move |&property| {
        store.objects(subject, property).iter().map(move |&it| [subject, property, it])
    };
    store.properties_of(subject).iter().flat_map(cell)
}

/// The triples of the subjects that are at home here.
pub(super) fn home(letters: &[Letter<'_>]) -> Graph {
    Graph::assemble(vec![part(letters, &[Kind::Own])], Provenance::default())
}

/// All the triples of these letters.
pub(super) fn whole(letters: &[Letter<'_>]) -> Graph {
    Graph::assemble(vec![part(letters, &[Kind::Own, Kind::Beside])], Provenance::default())
}

/// The same with the outline, as a graph in which only the members are tested.
pub(super) fn piece(
    job: &Job,
    letters: &[Letter<'_>],
    is_member: impl Fn(&str) -> bool + Send + Sync + RefUnwindSafe + 'static,
) -> Graph {
    let mut part = part(letters, &[Kind::Own, Kind::Beside]);
    for (number, (property, value)) in job.examples.iter().enumerate() {
        let [node, end] = ["", "-end"].map(|it| format!("{OUTLINE}{number}{it}>"));
        part.insert(
            [&node, property, value.as_ref().unwrap_or(&end)].map(|it| TermRef::from_key(it)),
        );
    }
    let flaws =
        of_kind(letters, Kind::Flaw).flat_map(|it| it.rows().map(|row| row.map(|n| it.term(n))));
    let mut flaws = Vec::from_iter(flaws);
    flaws.sort_unstable();
    flaws.dedup();
    let finding = |[term, kind, cause]: [TermRef<'_>; 3]| {
        let (kind, reasons) = (kind.text().into(), vec![cause.text().into()]);
        let place = [None, None, Some(term.to_term())];
        Finding::new(Particulars { kind, reasons, place, ..Particulars::default() })
    };
    let provenance = Provenance {
        findings: flaws.into_iter().map(finding).collect(),
        members: Some(Arc::new(move |key| !is_of_the_outline(key) && is_member(key))),
        ..Provenance::default()
    };
    Graph::assemble(vec![part], provenance)
}

pub(super) fn is_of_the_outline(key: &str) -> bool {
    key.starts_with(OUTLINE)
}

fn part(letters: &[Letter<'_>], kinds: &[Kind]) -> Part {
    let mut part = Part::default();
    for letter in letters.iter().filter(|it| kinds.contains(&it.kind)) {
        let numbers = Vec::from_iter(letter.terms.iter().map(|&it| part.terms.intern(it).0));
        part.triples.extend(letter.rows().map(|row| row.map(|it| numbers[it as usize])));
    }
    part
}
