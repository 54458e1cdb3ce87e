//! The concepts of the data, with their schemes and their hierarchy.

use crate::data::Statement;
use crate::data::{Data, split};
use crate::links::retired::successors;
use crate::namespaces::SKOS;
use rdfq_check::{Entities, Node, Term, TermKind};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A concept that names no scheme is taken with the others of its namespace.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scheme<'a> {
    Stated(Node),
    Namespace(&'a str),
}

pub(super) struct Thesaurus<'a> {
    pub data: &'a Data<'a>,
    /// The concepts that are in use, in order.
    pub schemes: BTreeMap<Scheme<'a>, Vec<Node>>,
    /// Of each concept and a parent, in order.
    pub broader: Vec<Statement>,
    /// Of each concept and a scheme, in order.
    pub in_scheme: Vec<Statement>,
    pub concepts: Entities,
    parents: FxHashMap<Node, Vec<Node>>,
}

impl<'a> Thesaurus<'a> {
    pub fn new(data: &'a Data<'a>) -> Self {
        let (schemes, broader, in_scheme, parents) = Default::default();
        let concepts = data.members(&Term::iri(&format!("{SKOS}Concept")));
        let mut this = Self { data, concepts, schemes, broader, in_scheme, parents };
        if data.iris_in(SKOS).len() == 0 && data.ontology().given().is_none() {
            return this;
        }
        let retired = successors(data);
        let mut concepts: Vec<_> = this.concepts.nodes().collect();
        concepts.retain(|it| !retired.contains_key(it) && data.kind(*it) == TermKind::Iri);
        this.in_scheme = this.stated("inScheme");
        for concept in concepts {
            let stated = about(&this.in_scheme, concept);
            for links in stated.chunk_by(|a, b| a.value == b.value) {
                this.schemes.entry(Scheme::Stated(links[0].value)).or_default().push(concept);
            }
            if stated.is_empty() {
                let namespace = Scheme::Namespace(split(data.text(concept)).0);
                this.schemes.entry(namespace).or_default().push(concept);
            }
        }
        this.broader = this.stated("broader");
        for links in this.broader.chunk_by(same_link) {
            this.parents.entry(links[0].subject).or_default().push(links[0].value);
        }
        this
    }

    /// The links that state a property of SKOS, in order. A mapping is no link within a scheme,
    /// although SKOS derives one from it.
    pub fn stated(&self, name: &str) -> Vec<Statement> {
        let mappings = self.data.ontology().implying(&format!("{SKOS}mappingRelation"));
        let mappings = mappings.iter().filter(|_| !name.ends_with("Match"));
        let mappings: Vec<_> = mappings.filter_map(|it| self.data.node(&it.0)).collect();
        let mut links = self.data.statements(&format!("{SKOS}{name}"));
        links.retain(|it| {
            self.data.kind(it.fact[2]) != TermKind::Literal && !mappings.contains(&it.fact[1])
        });
        links.sort_unstable();
        links
    }

    pub fn parents(&self, concept: Node) -> &[Node] {
        self.parents.get(&concept).map_or(&[], Vec::as_slice)
    }

    pub fn called(&self, scheme: Scheme<'_>) -> String {
        match scheme {
            Scheme::Stated(scheme) => self.data.label(scheme),
            Scheme::Namespace(namespace) => self.data.spelt(namespace),
        }
    }
}

/// Those of the ordered `statements` that have this subject.
pub(super) fn about(statements: &[Statement], subject: Node) -> &[Statement] {
    let rest = &statements[statements.partition_point(|it| it.subject < subject)..];
    &rest[..rest.iter().take_while(|it| it.subject == subject).count()]
}

/// Whether two facts state one link, as `broader` and its `narrower` do.
pub(super) fn same_link(a: &Statement, b: &Statement) -> bool {
    (a.subject, a.value) == (b.subject, b.value)
}
