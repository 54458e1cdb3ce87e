//! Our graphs as the dataset that spareval reads.

use super::prebinding;
use crate::graph::TermId;
use crate::overlay::Overlay;
use crate::term::{Term, TermKind, TermRef};
use crate::{Control, vocabulary::xsd};
use oxrdf::{BlankNode, Literal, NamedNode};
use spareval::{InternalQuad, QueryableDataset};

/// The name of the one named graph that a query may be given.
pub const NAMED_GRAPH: &str = "urn:rdfq:graph:named";

/// Triple terms are opaque to us, so a query sees each as an IRI with this start.
const TRIPLE_TERM: &str = "urn:rdfq:triple:";

/// Reading the clock for every triple would cost more than reading the triple.
const TRIPLES_PER_CHECK: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct Dataset<'a> {
    pub default: &'a Overlay,
    pub named: Option<&'a Overlay>,
    pub bindings: &'a [(&'a str, Term)],
    pub control: &'a Control,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// Every term of the default graph takes this form.
    Known(TermId),
    Other(Term),
}

#[derive(Debug, thiserror::Error)]
#[error("the query was stopped")]
pub(super) struct Stopped;

type Triples<'a> = Box<dyn Iterator<Item = [TermId; 3]> + 'a>;

impl<'a> Dataset<'a> {
    fn node(self, term: Term) -> Node {
        self.default.id(&term).map_or(Node::Other(term), Node::Known)
    }

    fn term(self, node: &Node) -> Term {
        match node {
            Node::Known(id) => self.default.term(*id).to_term(),
            Node::Other(term) => term.clone(),
        }
    }

    /// The matches in the default graph, or in the named one if its name is given.
    fn quads(
        self,
        pattern: [Option<&Node>; 3],
        name: Option<Node>,
    ) -> Option<impl Iterator<Item = InternalQuad<Node>> + use<'a>> {
        let is_named = name.is_some();
        let graph = if is_named { self.named? } else { self.default };
        let mut ids = [None; 3];
        for (id, node) in ids.iter_mut().zip(pattern) {
            *id = match node {
                None => None,
                Some(Node::Known(id)) if !is_named => Some(*id),
                Some(node) => Some(graph.id(&self.term(node))?),
            };
        }
        Some(matches(graph, ids).map(move |triple| {
            let [subject, predicate, object] = triple.map(|id| {
                if is_named { self.node(graph.term(id).to_term()) } else { Node::Known(id) }
            });
            InternalQuad { subject, predicate, object, graph_name: name.clone() }
        }))
    }
}

fn matches(graph: &Overlay, [subject, property, object]: [Option<TermId>; 3]) -> Triples<'_> {
    let Some(p) = property else {
        let properties =
            subject.map_or_else(|| graph.all_properties(), |s| graph.properties_of(s).to_vec());
        let with_property = move |p| matches(graph, [subject, Some(p), object]);
        return Box::new(properties.into_iter().flat_map(with_property));
    };
    match (subject, object) {
        (Some(s), Some(o)) => Box::new(graph.has([s, p, o]).then_some([s, p, o]).into_iter()),
        (Some(s), None) => Box::new(graph.objects(s, p).iter().map(move |&o| [s, p, o])),
        (None, Some(o)) => Box::new(graph.subjects(p, o).iter().map(move |&s| [s, p, o])),
        (None, None) => Box::new(graph.pairs(p).map(move |(s, o)| [s, p, o])),
    }
}

impl<'a> QueryableDataset<'a> for Dataset<'a> {
    type InternalTerm = Node;
    type Error = Stopped;

    fn internal_quads_for_pattern(
        &self,
        subject: Option<&Node>,
        predicate: Option<&Node>,
        object: Option<&Node>,
        graph_name: Option<Option<&Node>>,
    ) -> impl Iterator<Item = Result<InternalQuad<Node>, Stopped>> + use<'a> {
        let pattern = [subject, predicate, object];
        let quads = if graph_name == Some(None) {
            self.quads(pattern, None)
        } else {
            let name = self.node(Term::iri(NAMED_GRAPH));
            let is_asked_for = graph_name.flatten().is_none_or(|asked| *asked == name);
            self.quads(pattern, Some(name)).filter(|_| is_asked_for)
        };
        let control = self.control;
        quads.into_iter().flatten().enumerate().map(move |(position, quad)| {
            let must_stop = position % TRIPLES_PER_CHECK == 0 && control.check().is_err();
            if must_stop { Err(Stopped) } else { Ok(quad) }
        })
    }

    fn internal_named_graphs(&self) -> impl Iterator<Item = Result<Node, Stopped>> + use<'a> {
        self.named.map(|_| Ok(self.node(Term::iri(NAMED_GRAPH)))).into_iter()
    }

    fn internalize_term(&self, term: oxrdf::Term) -> Result<Node, Stopped> {
        let term = from_oxrdf(&term);
        let variable = term.as_ref().as_iri().and_then(prebinding::variable_of);
        let bound = self.bindings.iter().find(|(name, _)| Some(*name) == variable);
        Ok(self.node(bound.map_or(term.clone(), |(_, value)| value.clone())))
    }

    fn externalize_term(&self, node: Node) -> Result<oxrdf::Term, Stopped> {
        Ok(to_oxrdf(&self.term(&node)))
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
