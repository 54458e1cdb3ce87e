//! The graph at the level of ids, where the algorithms work.
#![allow(missing_docs, reason = "internal")]

use super::dictionary::Keys;
use super::fingerprints::Fingerprints;
use super::signatures::{NOT_A_SUBJECT, Signatures};
use super::{Origin, PropertyIndex, Provenance, Signature, TermId};
use crate::placeholder::is_placeholder;
use crate::term::{Term, TermKind, TermRef, Triple};
use crate::value::Value;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::OnceLock;

pub struct Store {
    keys: Keys,
    /// Sorted by id.
    properties: Vec<PropertyIndex>,
    /// Sorted `(triple, origin)`. Empty when all triples share one origin.
    pub(super) triple_origins: Vec<([TermId; 3], u32)>,
    provenance: Provenance,
    signatures: Signatures,
    /// The ids where triple terms, IRIs and blank nodes start. Literals sort first.
    kind_starts: [usize; 3],
    literal_values: Vec<Value>,
    /// In order.
    placeholders: Vec<TermId>,
    /// By id. Empty unless this is a piece of a larger graph.
    guests: Vec<bool>,
    fingerprints: OnceLock<Fingerprints>,
}

impl Store {
    pub(super) fn new(
        keys: Keys,
        properties: Vec<PropertyIndex>,
        triple_origins: Vec<([TermId; 3], u32)>,
        provenance: Provenance,
    ) -> Self {
        let kind_starts = ["(", "<", "_"].map(|start| keys.count_before(start));
        let value_of = |index| Value::of(TermRef::from_key(keys.get(index)));
        let (signatures, literal_values) = rayon::join(
            || Signatures::new(keys.len(), &properties),
            || (0..kind_starts[0]).into_par_iter().map(value_of).collect(),
        );
        let literals = (0..kind_starts[0] as u32).into_par_iter().with_min_len(1024).map(TermId);
        let placeholders =
            literals.filter(|id| is_placeholder(TermRef::from_key(keys.get(id.index())))).collect();
        let guests = provenance.members.as_ref().map_or(Vec::new(), |is_member| {
            Vec::from_iter(
                (0..keys.len()).map(|at| at >= kind_starts[1] && !is_member(keys.get(at))),
            )
        });
        Self {
            placeholders,
            guests,
            keys,
            properties,
            triple_origins,
            provenance,
            signatures,
            kind_starts,
            literal_values,
            fingerprints: OnceLock::new(),
        }
    }

    pub fn term_count(&self) -> usize {
        self.keys.len()
    }

    pub fn term(&self, id: TermId) -> TermRef<'_> {
        TermRef::from_key(self.keys.get(id.index()))
    }

    pub fn id(&self, term: &Term) -> Option<TermId> {
        self.id_of(term.as_ref())
    }

    pub fn id_of(&self, term: TermRef<'_>) -> Option<TermId> {
        self.keys.position(term.key()).map(|index| TermId(index as u32))
    }

    pub fn iri_id(&self, iri: &str) -> Option<TermId> {
        self.id(&Term::iri(iri))
    }

    /// The ids of the terms whose keys start with `start`, such as `<http://example.org/`.
    pub fn ids_starting_with(&self, start: &str) -> Range<u32> {
        let end = format!("{start}{}", char::MAX);
        self.keys.count_before(start) as u32..self.keys.count_before(&end) as u32
    }

    pub fn kind(&self, id: TermId) -> TermKind {
        match self.kind_starts.iter().filter(|&&start| start <= id.index()).count() {
            0 => TermKind::Literal,
            1 => TermKind::Triple,
            2 => TermKind::Iri,
            _ => TermKind::Blank,
        }
    }

    pub fn value(&self, id: TermId) -> Value {
        self.literal_values.get(id.index()).copied().unwrap_or(Value::Opaque)
    }

    /// As [`is_placeholder`], without reading the text.
    #[inline]
    pub fn is_placeholder(&self, id: TermId) -> bool {
        self.placeholders.binary_search(&id).is_ok()
    }

    pub fn properties(&self) -> &[PropertyIndex] {
        &self.properties
    }

    pub fn property(&self, id: TermId) -> Option<&PropertyIndex> {
        let position = self.properties.binary_search_by_key(&id, PropertyIndex::id).ok()?;
        Some(&self.properties[position])
    }

    pub fn property_named(&self, iri: &str) -> Option<&PropertyIndex> {
        self.property(self.iri_id(iri)?)
    }

    pub fn objects(&self, subject: TermId, property: TermId) -> &[TermId] {
        self.property(property).map_or(&[], |property| property.by_subject().get(subject))
    }

    pub fn subjects(&self, property: TermId, object: TermId) -> &[TermId] {
        self.property(property).map_or(&[], |property| property.by_object().get(object))
    }

    /// Every `[subject, property, object]`, by property.
    pub fn triples(&self) -> impl Iterator<Item = [TermId; 3]> + '_ {
        self.properties.iter().flat_map(|property| {
            property.by_subject().pairs().map(|(subject, object)| [subject, property.id(), object])
        })
    }

    /// The ids of a triple that the graph has.
    pub fn ids_of(&self, triple: &Triple) -> Option<[TermId; 3]> {
        let [subject, property, object] = triple.terms().map(|term| self.id(term));
        let (subject, property, object) = (subject?, property?, object?);
        self.objects(subject, property).binary_search(&object).ok()?;
        Some([subject, property, object])
    }

    pub fn triple(&self, ids: [TermId; 3]) -> Triple {
        let [subject, property, object] = ids.map(|id| self.term(id).to_term());
        Triple::new(subject, property, object)
    }

    /// For each of `terms`, the triples in which it stands. It takes one pass over the graph.
    pub fn uses(
        &self,
        terms: impl IntoIterator<Item = TermId>,
    ) -> FxHashMap<TermId, Vec<[TermId; 3]>> {
        let mut uses: FxHashMap<_, _> = terms.into_iter().map(|id| (id, Vec::new())).collect();
        if uses.is_empty() {
            return uses;
        }
        let mut is_wanted = vec![false; self.term_count()];
        uses.keys().for_each(|id| is_wanted[id.index()] = true);
        self.triples().for_each(|triple| {
            for id in triple.into_iter().filter(|id| is_wanted[id.index()]) {
                let found = uses.entry(id).or_default();
                found.extend((found.last() != Some(&triple)).then_some(triple));
            }
        });
        uses
    }

    pub fn fingerprints(&self) -> &Fingerprints {
        self.fingerprints.get_or_init(|| Fingerprints::new(self))
    }

    /// Every term that is the subject of a triple, in order.
    pub fn all_subjects(&self) -> impl Iterator<Item = TermId> + '_ {
        (0..self.term_count() as u32).map(TermId).filter(|&id| self.signature_of(id).is_some())
    }

    /// Whether a piece of a larger graph has this node only for the sake of its neighbours. Some of
    /// its facts are then missing, so no rule or shape tests it.
    #[inline]
    pub fn is_guest(&self, node: TermId) -> bool {
        self.guests.get(node.index()) == Some(&true)
    }

    /// The subjects that are no [guests](Self::is_guest), in order.
    pub fn entities(&self) -> impl Iterator<Item = TermId> + '_ {
        self.all_subjects().filter(|&it| !self.is_guest(it))
    }

    pub fn signatures(&self) -> &[Signature] {
        &self.signatures.distinct
    }

    /// The position of a subject's signature in [`signatures`](Self::signatures).
    pub fn signature_of(&self, subject: TermId) -> Option<usize> {
        let position = *self.signatures.of_term.get(subject.index())?;
        (position != NOT_A_SUBJECT).then_some(position as usize)
    }

    pub fn properties_of(&self, subject: TermId) -> &[TermId] {
        self.signature_of(subject).map_or(&[], |position| &self.signatures()[position].properties)
    }

    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    pub(super) fn provenance_mut(&mut self) -> &mut Provenance {
        &mut self.provenance
    }

    /// The graphs that state a triple of this graph, in order, with `None` for the default one.
    pub fn graphs_of(&self, triple: [TermId; 3]) -> Vec<Option<Term>> {
        let mut names: Vec<_> = self.origins_of(triple).map(|it| it.graph.clone()).collect();
        names.sort_unstable();
        names.dedup();
        if names.is_empty() { vec![None] } else { names }
    }

    /// The files and named graphs that state a triple of this graph.
    pub fn origins_of(&self, triple: [TermId; 3]) -> impl Iterator<Item = &Origin> + '_ {
        let origins = &self.provenance.origins;
        let start = self.triple_origins.partition_point(|(other, _)| *other < triple);
        let listed =
            self.triple_origins[start..].iter().take_while(move |(other, _)| *other == triple);
        let sole = origins.first().filter(|_| origins.len() == 1);
        listed.map(|&(_, origin)| &origins[origin as usize]).chain(sole)
    }
}
