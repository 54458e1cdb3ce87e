//! The parts of a graph that have nothing to do with each other.
//!
//! Entities belong together if one links to the other, if they are rows of one table, or if they
//! share a class or a property that is not [common](is_common) to all sorts of data. A group that
//! has only common terms joins the part with most entities of the same host.

use crate::{Context, Node};
use rdfq_core::internal::{Store, rdf, rdfs};
use rdfq_core::{Term, TermKind};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

const SCHEMA_NAMESPACES: [&str; 3] =
    [rdf::NAMESPACE, rdfs::NAMESPACE, "http://www.w3.org/2002/07/owl#"];
/// Anything may have their properties, though their classes are particular.
const METADATA_NAMESPACES: [&str; 6] = [
    "http://www.w3.org/2004/02/skos/core#",
    "http://purl.org/dc/elements/1.1/",
    "http://purl.org/dc/terms/",
    "http://xmlns.com/foaf/0.1/",
    "http://schema.org/",
    "https://schema.org/",
];
/// The mark of a part with only blank nodes and common terms.
const ANONYMOUS: &str = "urn:rdfq:anonymous";

/// Whether unrelated graphs use this class or property alike.
pub fn is_common(iri: &str) -> bool {
    let mut names = METADATA_NAMESPACES.iter().filter_map(|it| iri.strip_prefix(it));
    SCHEMA_NAMESPACES.iter().any(|it| iri.starts_with(it))
        || names.any(|name| name.starts_with(char::is_lowercase))
}

/// What holds parts together beyond the data, such as a rule that a person wrote across two tables.
#[derive(Default)]
pub struct Ties {
    /// All that uses any term of one list is one part.
    pub terms: Vec<Vec<Term>>,
    /// Whether all that is not a table is one part, together with what the first list names.
    pub joins_graphs: bool,
}

impl Context {
    /// The tables and graphs in this one that share no entity, class or property, apart from terms
    /// such as `rdfs:label` that all data uses. The largest is first.
    ///
    /// A part is the same whatever lay beside it, and its nodes are in the same order however its
    /// rows were sorted and its blank nodes labelled. So what is learned from it is the same too.
    pub fn parts(&self) -> &[Self] {
        // Threads that ask together each divide the graph, for one that waited could block the other.
        if self.parts.get().is_none() {
            let _ = self.parts.set(self.divided(Sets::of(self.store())));
        }
        self.parts.get().expect("it was just set")
    }

    /// The parts as `ties` join them, unless those are the [`parts`](Self::parts) as they are.
    #[doc(hidden)]
    pub fn parts_tied(&self, ties: &Ties) -> Option<Vec<Self>> {
        if ties.terms.is_empty() {
            return None;
        }
        let (store, mut sets) = (self.store(), Sets::of(self.store()));
        let unions = sets.unions;
        for (position, terms) in ties.terms.iter().enumerate() {
            let nodes = terms.iter().filter_map(|term| self.node(term));
            let users =
                nodes.flat_map(|node| self.users(node).copied().chain(self.described(node)));
            let all = store.all_subjects().take_while(|_| position == 0 && ties.joins_graphs);
            let all = all.filter(|&it| {
                store.kind(it) == TermKind::Blank || store.fingerprints().of(it).is_none()
            });
            sets.join_all(users.chain(all));
        }
        (sets.unions > unions).then(|| self.divided(sets))
    }

    /// A term by which to know this part again: its commonest class or property that is not common
    /// to all data, or else an entity.
    #[doc(hidden)]
    pub fn mark(&self) -> Term {
        let types = self.property_named(rdf::TYPE).into_iter();
        let classes = types
            .flat_map(|it| it.by_object().groups())
            .map(|(class, members)| (class, members.len()));
        let properties = self.properties().map(|it| (it.node(), it.by_subject().keys().len()));
        let is_iri = |&node: &Node| self.kind(node) == TermKind::Iri;
        let own =
            classes.chain(properties).filter(|(it, _)| is_iri(it) && !is_common(self.text(*it)));
        let mark = own.min_by_key(|&(node, uses)| (Reverse(uses), node)).map(|(node, _)| node);
        let mark = mark.or_else(|| self.store().all_subjects().find(is_iri));
        mark.map_or_else(|| Term::iri(ANONYMOUS), |node| self.term(node))
    }

    /// Whether this is the part that had the [`mark`](Self::mark).
    #[doc(hidden)]
    pub fn bears(&self, mark: &Term) -> bool {
        match self.node(mark) {
            Some(node) => self.users(node).next().is_some() || self.described(node).is_some(),
            None => mark.text() == ANONYMOUS && self.mark() == *mark,
        }
    }

    /// The entities that have `node` as a property or as their class.
    fn users(&self, node: Node) -> impl Iterator<Item = &Node> {
        let members = self.property_named(rdf::TYPE).map(|types| types.by_object().get(node));
        self.property(node).map(|it| it.by_subject().keys()).into_iter().chain(members).flatten()
    }

    fn described(&self, node: Node) -> Option<Node> {
        (!self.properties_of(node).is_empty()).then_some(node)
    }

    fn divided(&self, mut sets: Sets) -> Vec<Self> {
        let (mut numbers, mut part_of) = (FxHashMap::default(), vec![0; self.store().term_count()]);
        for subject in self.store().all_subjects() {
            let next = numbers.len() as u32;
            part_of[subject.index()] = *numbers.entry(sets.root(subject)).or_insert(next);
        }
        let graphs = self.graph().divided(numbers.len(), |it| part_of[it.index()] as usize);
        let part = |graph| Self::of(graph, self.ontology().clone(), self.control().clone());
        let mut parts: Vec<_> = graphs.iter().map(part).collect();
        parts.sort_by_cached_key(|part| (Reverse(part.graph().len()), part.mark()));
        parts
    }
}

/// Disjoint sets of nodes.
struct Sets {
    parents: Vec<Node>,
    unions: usize,
}

impl Sets {
    fn of(store: &Store) -> Self {
        let mut sets =
            Self { parents: (0..store.term_count() as u32).map(Node).collect(), unions: 0 };
        let is_own = |node: Node| !is_common(store.term(node).text());
        let mut own_terms = Vec::new();
        for index in store.properties() {
            if is_own(index.id()) {
                sets.join_all(
                    [index.id()].into_iter().chain(index.by_subject().keys().iter().copied()),
                );
                own_terms.push(index.id());
            }
            let is_typing = store.term(index.id()).text() == rdf::TYPE;
            for (object, subjects) in index.by_object().groups() {
                let is_entity = || {
                    store.signature_of(object).is_some() || store.kind(object) == TermKind::Blank
                };
                if (is_typing || is_entity()) && is_own(object) {
                    sets.join_all([object].into_iter().chain(subjects.iter().copied()));
                    own_terms.extend(is_typing.then_some(object));
                }
            }
        }
        for table in &store.provenance().tables {
            sets.join_all(table.columns.iter().filter_map(|column| store.id(&column.property)));
        }
        sets.join_strays(store, &own_terms);
        sets
    }

    /// Finds a home for the groups that use none of `own_terms`.
    fn join_strays(&mut self, store: &Store, own_terms: &[Node]) {
        let mut has_own = vec![false; store.term_count()];
        own_terms.iter().for_each(|&term| has_own[self.root(term).index()] = true);
        // A group goes by its first entity, which has an IRI if any has.
        let mut strays = FxHashMap::<Node, &str>::default();
        for subject in store.all_subjects() {
            let root = self.root(subject);
            if !has_own[root.index()] {
                strays.entry(root).or_insert_with(|| host(store, subject));
            }
        }
        let mut by_host = FxHashMap::<&str, Vec<Node>>::default();
        strays.into_iter().for_each(|(root, host)| by_host.entry(host).or_default().push(root));
        let mut joins = Vec::new();
        for (name, mut roots) in by_host {
            let mut sizes = FxHashMap::<Node, (usize, Reverse<Node>)>::default();
            let entities = store.ids_starting_with(&format!("<{name}")).map(Node);
            for entity in
                entities.filter(|&it| !name.is_empty() && store.signature_of(it).is_some())
            {
                let root = self.root(entity);
                if has_own[root.index()] && store.fingerprints().of(entity).is_none() {
                    sizes.entry(root).or_insert((0, Reverse(entity))).0 += 1;
                }
            }
            roots.extend(sizes.into_iter().max_by_key(|&(_, size)| size).map(|(root, _)| root));
            joins.push(roots);
        }
        joins.into_iter().for_each(|roots| self.join_all(roots.into_iter()));
    }

    fn root(&mut self, mut node: Node) -> Node {
        while self.parents[node.index()] != node {
            let grandparent = self.parents[self.parents[node.index()].index()];
            self.parents[node.index()] = grandparent;
            node = grandparent;
        }
        node
    }

    fn join_all(&mut self, mut nodes: impl Iterator<Item = Node>) {
        let Some(mut root) = nodes.next().map(|first| self.root(first)) else { return };
        for node in nodes {
            let other = self.root(node);
            if other != root {
                self.parents[other.max(root).index()] = other.min(root);
                (root, self.unions) = (other.min(root), self.unions + 1);
            }
        }
    }
}

/// The start of an IRI up to the end of its host, or of its scheme if it has none.
fn host(store: &Store, node: Node) -> &str {
    let iri = store.term(node).as_iri().unwrap_or_default();
    let end = match iri.find("://") {
        Some(at) => iri[at + 3..].find(['/', '#']).map_or(iri.len(), |length| at + 3 + length),
        None => iri.find(':').unwrap_or(0),
    };
    &iri[..end]
}
