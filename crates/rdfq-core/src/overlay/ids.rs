//! An overlay at the level of ids. The graph's terms keep theirs; new terms follow in the order in
//! which they came, so an id past the graph's says nothing of its term's order.

use super::Overlay;
use crate::graph::TermId;
use crate::path::internal::Links;
use crate::term::{Term, TermKind, TermRef};
use crate::value::Value;

#[doc(hidden)]
impl Overlay {
    pub fn term_count(&self) -> usize {
        self.graph.store().term_count() + self.new_terms.len()
    }

    pub fn id(&self, term: &Term) -> Option<TermId> {
        self.graph.store().id(term).or_else(|| self.new_ids.get(term).copied())
    }

    /// The term's id, a new one if need be. No triple changes.
    pub fn intern(&mut self, term: &Term) -> TermId {
        self.id(term).unwrap_or_else(|| {
            let id = TermId(self.term_count() as u32);
            self.new_terms.push((term.clone(), Value::of(term.as_ref())));
            self.new_ids.insert(term.clone(), id);
            id
        })
    }

    #[inline]
    fn new_term(&self, id: TermId) -> Option<&(Term, Value)> {
        self.new_terms.get(id.index().checked_sub(self.graph.store().term_count())?)
    }

    #[inline]
    pub fn term(&self, id: TermId) -> TermRef<'_> {
        self.new_term(id).map_or_else(|| self.graph.store().term(id), |(term, _)| term.as_ref())
    }

    #[inline]
    pub fn kind(&self, id: TermId) -> TermKind {
        self.new_term(id).map_or_else(|| self.graph.store().kind(id), |(term, _)| term.kind())
    }

    #[inline]
    pub fn value(&self, id: TermId) -> Value {
        self.new_term(id).map_or_else(|| self.graph.store().value(id), |&(_, value)| value)
    }

    #[inline]
    pub fn objects(&self, subject: TermId, property: TermId) -> &[TermId] {
        let changed = self.objects.get(&(property, subject));
        changed.map_or_else(|| self.graph.store().objects(subject, property), Vec::as_slice)
    }

    #[inline]
    pub fn subjects(&self, property: TermId, object: TermId) -> &[TermId] {
        let changed = self.subjects.get(&(property, object));
        changed.map_or_else(|| self.graph.store().subjects(property, object), Vec::as_slice)
    }

    pub fn properties_of(&self, subject: TermId) -> &[TermId] {
        let changed = self.properties.get(&subject);
        changed.map_or_else(|| self.graph.store().properties_of(subject), Vec::as_slice)
    }

    /// The properties in use before or after the change, in order.
    pub fn all_properties(&self) -> Vec<TermId> {
        let old = self.graph.store().properties().iter().map(|property| property.id());
        let mut properties: Vec<_> = old.chain(self.added.iter().map(|ids| ids[0])).collect();
        properties.sort_unstable();
        properties.dedup();
        properties
    }

    /// Each `(subject, object)` of a property: those that are kept, then those that are added.
    pub fn pairs(&self, property: TermId) -> impl Iterator<Item = (TermId, TermId)> + '_ {
        let old = self.graph.store().property(property).into_iter();
        let kept = old
            .flat_map(|index| index.by_subject().pairs())
            .filter(move |&(subject, object)| !self.removed.contains(&[property, subject, object]));
        let [first, last] = [0, u32::MAX].map(|end| [property, TermId(end), TermId(end)]);
        kept.chain(self.added.range(first..=last).map(|&[_, subject, object]| (subject, object)))
    }

    pub fn has(&self, [subject, property, object]: [TermId; 3]) -> bool {
        self.objects(subject, property).binary_search(&object).is_ok()
    }

    /// Each added `[subject, property, object]`, by property.
    pub fn added_ids(&self) -> impl Iterator<Item = [TermId; 3]> + '_ {
        self.added.iter().map(|&[property, subject, object]| [subject, property, object])
    }

    /// Each removed `[subject, property, object]`, by property.
    pub fn removed_ids(&self) -> impl Iterator<Item = [TermId; 3]> + '_ {
        self.removed.iter().map(|&[property, subject, object]| [subject, property, object])
    }

    /// The added triples, then the removed ones.
    pub fn changed_ids(&self) -> impl Iterator<Item = [TermId; 3]> + '_ {
        self.added_ids().chain(self.removed_ids())
    }

    /// The graph before the change, with every term under the id that it has here.
    pub fn before(&self) -> Self {
        let (new_terms, new_ids) = (self.new_terms.clone(), self.new_ids.clone());
        Self { new_terms, new_ids, ..Self::new(&self.graph) }
    }

    /// Makes a triple present or absent. Returns whether that changed anything.
    pub fn set(&mut self, triple: [TermId; 3], present: bool) -> bool {
        if self.has(triple) == present {
            return false;
        }
        let [subject, property, object] = triple;
        let (undone, done) = if present {
            (&mut self.removed, &mut self.added)
        } else {
            (&mut self.added, &mut self.removed)
        };
        if !undone.remove(&[property, subject, object]) {
            done.insert([property, subject, object]);
        }

        let store = self.graph.store();
        let subjects = self.subjects.entry((property, object));
        place(
            subjects.or_insert_with(|| store.subjects(property, object).into()),
            subject,
            present,
        );
        let objects = self.objects.entry((property, subject));
        let objects = objects.or_insert_with(|| store.objects(subject, property).into());
        place(objects, object, present);
        let properties = self.properties.entry(subject);
        let properties = properties.or_insert_with(|| store.properties_of(subject).into());
        place(properties, property, !objects.is_empty());
        true
    }
}

fn place(sorted: &mut Vec<TermId>, id: TermId, present: bool) {
    match sorted.binary_search(&id) {
        Err(position) if present => sorted.insert(position, id),
        Ok(position) if !present => drop(sorted.remove(position)),
        _ => {}
    }
}

impl Links for Overlay {
    fn id(&self, term: &Term) -> Option<TermId> {
        self.id(term)
    }

    fn objects(&self, subject: TermId, property: TermId) -> &[TermId] {
        self.objects(subject, property)
    }

    fn subjects(&self, property: TermId, object: TermId) -> &[TermId] {
        self.subjects(property, object)
    }
}
