//! The triples and the terms that a query sees.

use super::search::Flow;
use crate::Graph;
use crate::graph::TermId;
use crate::overlay::Overlay;
use crate::term::{Term, TermKind, TermRef};
use crate::vocabulary::xsd;
use oxrdf::{BlankNode, Literal, NamedNode};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};

/// The name under which a query can read a shapes graph.
pub const SHAPES_GRAPH: &str = "urn:rdfq:graph:named";

/// Triple terms are opaque to us, so a built-in function sees each as an IRI with this start.
const TRIPLE_TERM: &str = "urn:rdfq:triple:";

/// A subject, a property and an object, each given or open.
pub(super) type Wanted = [Option<TermId>; 3];
type Sink<'s> = &'s mut dyn FnMut([TermId; 3]) -> Flow;

/// The default graph has all the data's triples, and a named graph those that were read into it.
pub(super) struct Dataset<'a> {
    data: Indexed<'a>,
    shapes: Option<&'a Graph>,
    shapes_overlay: OnceCell<Overlay>,
    /// The terms that the data lacks. Their ids follow its own.
    others: RefCell<(Vec<Term>, FxHashMap<Term, TermId>)>,
    names: OnceCell<Vec<TermId>>,
}

impl<'a> Dataset<'a> {
    pub fn new(data: &'a Overlay, shapes: Option<&'a Graph>) -> Self {
        let (shapes_overlay, others, names) = Default::default();
        Self { data: Indexed::new(data), shapes, shapes_overlay, others, names }
    }

    pub fn id(&self, term: &Term) -> TermId {
        self.data.graph.id(term).unwrap_or_else(|| {
            let (terms, ids) = &mut *self.others.borrow_mut();
            *ids.entry(term.clone()).or_insert_with(|| {
                terms.push(term.clone());
                TermId((self.data.graph.term_count() + terms.len() - 1) as u32)
            })
        })
    }

    fn other(&self, id: TermId) -> Option<Term> {
        let position = id.index().checked_sub(self.data.graph.term_count())?;
        Some(self.others.borrow().0[position].clone())
    }

    pub fn term(&self, id: TermId) -> Term {
        self.other(id).unwrap_or_else(|| self.data.graph.term(id).to_term())
    }

    pub fn kind(&self, id: TermId) -> TermKind {
        self.other(id).map_or_else(|| self.data.graph.kind(id), |term| term.kind())
    }

    /// The data's named graphs, in order.
    pub fn names(&self) -> &[TermId] {
        self.names.get_or_init(|| {
            let origins = &self.data.graph.graph().store().provenance().origins;
            let names = origins.iter().filter_map(|origin| origin.graph.as_ref());
            super::paths::sorted(names.map(|name| self.id(name)).collect())
        })
    }

    pub fn has_graph(&self, name: TermId) -> bool {
        self.shapes_named(&self.term(name)).is_some() || self.names().binary_search(&name).is_ok()
    }

    fn shapes_named(&self, name: &Term) -> Option<&Overlay> {
        let shapes = self.shapes.filter(|_| name.as_ref().as_iri() == Some(SHAPES_GRAPH))?;
        Some(self.shapes_overlay.get_or_init(|| Overlay::new(shapes)))
    }

    /// Gives each match in a named graph, or else in the default one.
    pub fn matches(&self, graph: Option<TermId>, wanted: Wanted, sink: Sink<'_>) -> Flow {
        let Some(name) = graph.map(|name| self.term(name)) else {
            return self.data.matches(wanted, sink);
        };
        if let Some(shapes) = self.shapes_named(&name) {
            let own = wanted.map(|id| id.map(|id| shapes.id(&self.term(id))));
            if own.contains(&Some(None)) {
                return Ok(());
            }
            return Indexed::new(shapes).matches(own.map(Option::flatten), &mut |triple| {
                sink(triple.map(|id| self.id(&shapes.term(id).to_term())))
            });
        }
        let store = self.data.graph.graph().store();
        self.data.matches(wanted, &mut |triple @ [subject, property, object]| {
            let was_read = store.objects(subject, property).binary_search(&object).is_ok();
            let mut graphs = store.origins_of(triple).filter_map(|origin| origin.graph.as_ref());
            if was_read && graphs.any(|own| *own == name) { sink(triple) } else { Ok(()) }
        })
    }

    /// About how many triples of the data match.
    pub fn estimate(&self, wanted: Wanted) -> usize {
        let graph = self.data.graph;
        match wanted {
            [Some(s), Some(p), Some(o)] => graph.has([s, p, o]).into(),
            [Some(s), Some(p), None] => graph.objects(s, p).len(),
            [None, Some(p), Some(o)] => graph.subjects(p, o).len(),
            [None, Some(p), None] => match graph.graph().store().property(p) {
                Some(index) => index.by_subject().len(),
                None => graph.pairs(p).take(1000).count(),
            },
            [Some(s), None, _] => 2 * graph.properties_of(s).len(),
            [None, None, Some(_)] => self.data.properties().len(),
            [None, None, None] => usize::MAX,
        }
    }
}

struct Indexed<'a> {
    graph: &'a Overlay,
    properties: OnceCell<Vec<TermId>>,
}

impl<'a> Indexed<'a> {
    fn new(graph: &'a Overlay) -> Self {
        Self { graph, properties: OnceCell::new() }
    }

    fn properties(&self) -> &[TermId] {
        self.properties.get_or_init(|| self.graph.all_properties())
    }

    fn matches(&self, [subject, property, object]: Wanted, sink: Sink<'_>) -> Flow {
        let graph = self.graph;
        let Some(p) = property else {
            let all = subject.map_or_else(|| self.properties(), |s| graph.properties_of(s));
            return all.iter().try_for_each(|&p| self.matches([subject, Some(p), object], sink));
        };
        match (subject, object) {
            (Some(s), Some(o)) if graph.has([s, p, o]) => sink([s, p, o]),
            (Some(_), Some(_)) => Ok(()),
            (Some(s), None) => graph.objects(s, p).iter().try_for_each(|&o| sink([s, p, o])),
            (None, Some(o)) => graph.subjects(p, o).iter().try_for_each(|&s| sink([s, p, o])),
            (None, None) => graph.pairs(p).try_for_each(|(s, o)| sink([s, p, o])),
        }
    }
}

/// Unchecked, because a query must see dirty terms as they are.
pub(super) fn to_oxrdf(term: &Term) -> oxrdf::Term {
    let text = term.text();
    match (term.kind(), term.language()) {
        (TermKind::Iri, _) => NamedNode::new_unchecked(text).into(),
        (TermKind::Blank, _) => BlankNode::new_unchecked(text).into(),
        (TermKind::Triple, _) => NamedNode::new_unchecked(format!("{TRIPLE_TERM}{text}")).into(),
        (_, Some(tag)) => Literal::new_language_tagged_literal_unchecked(text, tag).into(),
        (_, None) => {
            let datatype = NamedNode::new_unchecked(term.datatype().unwrap_or(xsd::STRING));
            Literal::new_typed_literal(text, datatype).into()
        }
    }
}

pub(super) fn from_oxrdf(term: &oxrdf::Term) -> Term {
    let triple_term = |parts: &str| TermRef::from_key(&format!("({parts}")).to_term();
    match term {
        oxrdf::Term::NamedNode(node) => match node.as_str().strip_prefix(TRIPLE_TERM) {
            Some(parts) => triple_term(parts),
            None => Term::iri(node.as_str()),
        },
        oxrdf::Term::BlankNode(node) => Term::blank(node.as_str()),
        oxrdf::Term::Literal(literal) => match literal.language() {
            Some(language) => Term::tagged(literal.value(), language),
            None => Term::typed(literal.value(), literal.datatype().as_str()),
        },
        #[allow(unreachable_patterns, reason = "an embedder can switch on oxrdf's `rdf-12`")]
        triple => {
            let text = triple.to_string();
            let parts = text.strip_prefix("<<(").and_then(|rest| rest.strip_suffix(")>>"));
            triple_term(parts.unwrap_or(&text).trim())
        }
    }
}
