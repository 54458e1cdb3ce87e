//! The graph under lint, with what every check asks of it.

use crate::Check;
use crate::text::visible;
use crate::vocabulary::Vocabularies;
use rdfq_core::internal::{Names, PropertyIndex, Store, TermId, rdf};
use rdfq_core::{Graph, Term};
use rustc_hash::FxHashMap;
use std::ops::Range;

pub(crate) const OWL: &str = "http://www.w3.org/2002/07/owl#";
pub(crate) const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";

pub(crate) struct Data<'a> {
    pub store: &'a Store,
    pub names: Names,
    pub vocabularies: Vocabularies,
    /// For each term that the reader found poor, its first place in the input and the cause.
    pub poor_terms: FxHashMap<TermId, &'a str>,
    types: Option<&'a PropertyIndex>,
    ontology: Option<&'a Graph>,
    switched_off: &'a [Check],
}

impl<'a> Data<'a> {
    pub fn new(graph: &'a Graph, ontology: Option<&'a Graph>, switched_off: &'a [Check]) -> Self {
        let store = graph.store();
        let poor_terms = graph.load_findings().iter().filter_map(|finding| {
            Check::named(finding.kind()).filter(|check| is_about_a_term(*check))?;
            let term = finding.value().or(finding.property()).or(finding.entity())?;
            Some((store.id(term)?, finding.reasons().first()?.as_str()))
        });
        Self {
            store,
            names: Names::new(graph),
            vocabularies: Vocabularies::new(ontology),
            poor_terms: poor_terms.collect(),
            types: store.property_named(rdf::TYPE),
            ontology,
            switched_off,
        }
    }

    pub fn runs(&self, check: Check) -> bool {
        !self.switched_off.contains(&check)
    }

    pub fn literals(&self) -> Range<u32> {
        self.store.ids_starting_with("\"")
    }

    pub fn iris_in(&self, namespace: &str) -> Range<u32> {
        self.store.ids_starting_with(&format!("<{namespace}"))
    }

    pub fn text(&self, id: TermId) -> &'a str {
        self.store.term(id).text()
    }

    pub fn term(&self, id: TermId) -> Term {
        self.store.term(id).to_term()
    }

    pub fn is_described(&self, id: TermId) -> bool {
        self.store.signature_of(id).is_some()
    }

    pub fn property(&self, namespace: &str, name: &str) -> Option<&'a PropertyIndex> {
        self.store.property_named(&format!("{namespace}{name}"))
    }

    /// Each class with its instances.
    pub fn classes(&self) -> impl Iterator<Item = (TermId, &'a [TermId])> + use<'a> {
        self.types.into_iter().flat_map(|types| types.by_object().groups())
    }

    /// Whether a term has instances or is declared a class.
    pub fn is_class(&self, id: TermId) -> bool {
        self.types.is_some_and(|types| {
            let is_metaclass = |&class: &TermId| split(self.text(class)).1 == "Class";
            !types.by_object().get(id).is_empty()
                || (self.is_described(id) && types.by_subject().get(id).iter().any(is_metaclass))
        })
    }

    pub fn types_of(&self, id: TermId) -> &'a [TermId] {
        self.types.map_or(&[], |types| types.by_subject().get(id))
    }

    /// Whether the data or the ontology puts `property` in the OWL class with this name.
    pub fn is_declared(&self, property: TermId, class: &str) -> bool {
        let (property, class) = (self.term(property), Term::iri(&format!("{OWL}{class}")));
        let mut graphs = self.ontology.into_iter().chain([self.names.graph()]);
        graphs.any(|graph| graph.objects(&property, &Term::iri(rdf::TYPE)).any(|of| of == class))
    }

    /// An entity or a value in a sentence.
    pub fn label(&self, id: TermId) -> String {
        self.names.label(&self.term(id))
    }

    /// A property in a sentence.
    pub fn name(&self, property: TermId) -> String {
        self.names.property(&self.term(property))
    }

    /// An IRI in a sentence about its spelling.
    pub fn spelt(&self, iri: &str) -> String {
        visible(&self.names.turtle(&Term::iri(iri)))
    }
}

/// Whether the reader's findings of this kind are made anew, for each use and with a fix.
pub(crate) fn is_about_a_term(check: Check) -> bool {
    matches!(check, Check::InvalidIri | Check::InvalidLanguageTag)
}

/// An IRI's namespace and local name.
pub(crate) fn split(iri: &str) -> (&str, &str) {
    iri.split_at(iri.rfind(['#', '/']).or_else(|| iri.rfind(':')).map_or(0, |at| at + 1))
}

/// The words of `isPartOf`, `is_part_of` or `Is part of`, in lower case.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for c in name.chars() {
        if c.is_uppercase() && follows_lower_case {
            spaced.push(' ');
        }
        follows_lower_case = c.is_lowercase();
        spaced.extend(c.to_lowercase());
    }
    let words = spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}
