//! The graph under lint, with what every check asks of it.

use crate::Check;
use crate::namespaces::{OWL, rdf};
use crate::text::visible;
use crate::vocabulary::Vocabularies;
use rdfq_check::{Context, Node, Property, Term};
use rustc_hash::FxHashMap;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// A fact, read as one of a property that it implies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Statement {
    pub subject: Node,
    pub value: Node,
    pub fact: [Node; 3],
}

pub(crate) struct Data<'a> {
    context: &'a Context,
    /// For each term that the reader found poor, its first place in the input and the cause.
    pub poor_terms: FxHashMap<Node, &'a str>,
    /// Why a check could not look at everything.
    pub incomplete: OnceLock<&'static str>,
    types: Option<Property<'a>>,
    switched_off: &'a [Check],
}

impl Deref for Data<'_> {
    type Target = Context;

    fn deref(&self) -> &Context {
        self.context
    }
}

impl<'a> Data<'a> {
    pub fn new(context: &'a Context, switched_off: &'a [Check]) -> Self {
        let poor_terms = context.graph().load_findings().iter().filter_map(|finding| {
            Check::named(finding.kind()).filter(|check| is_about_a_term(*check))?;
            let term = finding.value().or(finding.property()).or(finding.entity())?;
            Some((context.node(term)?, finding.reasons().first()?.as_str()))
        });
        let types = context.property_named(rdf::TYPE);
        Self {
            context,
            poor_terms: poor_terms.collect(),
            incomplete: OnceLock::new(),
            types,
            switched_off,
        }
    }

    pub fn runs(&self, check: Check) -> bool {
        !self.switched_off.contains(&check)
    }

    pub fn mark_incomplete(&self, reason: &'static str) {
        self.incomplete.get_or_init(|| reason);
    }

    /// All that the data states or implies of a property, in no order.
    pub fn statements(&self, property: &str) -> Vec<Statement> {
        let mut statements = Vec::new();
        for (by, is_inverted) in self.ontology().implying(property) {
            let Some(by) = self.property_named(by.text()) else { continue };
            statements.extend(by.by_subject().pairs().map(|(a, b)| {
                let [subject, value] = if is_inverted { [b, a] } else { [a, b] };
                Statement { subject, value, fact: [a, by.node(), b] }
            }));
        }
        statements
    }

    pub fn instances(&self, class: Node) -> &'a [Node] {
        self.types.map_or(&[], |types| types.by_object().get(class))
    }

    pub fn vocabularies(&self) -> Arc<Vocabularies> {
        self.shared(|| Vocabularies::new(self.ontology().given()))
    }

    pub fn is_described(&self, id: Node) -> bool {
        !self.properties_of(id).is_empty()
    }

    /// The properties that lead from one entity to another.
    pub fn links_between(&self, from: Node, to: Node) -> impl Iterator<Item = Node> {
        let properties = self.properties_of(from).iter().copied();
        properties.filter(move |&property| self.values(from, property).binary_search(&to).is_ok())
    }

    pub fn property_in(&self, namespace: &str, name: &str) -> Option<Property<'a>> {
        self.context.property_named(&format!("{namespace}{name}"))
    }

    /// Each class with its instances.
    pub fn classes(&self) -> impl Iterator<Item = (Node, &'a [Node])> + use<'a> {
        self.types.into_iter().flat_map(|types| types.by_object().groups())
    }

    /// Whether a term has instances or is declared a class.
    pub fn is_class(&self, id: Node) -> bool {
        self.types.is_some_and(|types| {
            let is_metaclass = |&class: &Node| split(self.text(class)).1 == "Class";
            !self.instances(id).is_empty()
                || (self.is_described(id) && types.by_subject().get(id).iter().any(is_metaclass))
        })
    }

    pub fn types_of(&self, id: Node) -> &'a [Node] {
        self.types.map_or(&[], |types| types.by_subject().get(id))
    }

    /// Whether the data or the ontology puts `property` in the OWL class with this name.
    pub fn is_declared(&self, property: Node, class: &str) -> bool {
        self.ontology().is_a(&self.term(property), &Term::iri(&format!("{OWL}{class}")))
    }

    /// An IRI in a sentence about its spelling.
    pub fn spelt(&self, iri: &str) -> String {
        visible(&self.prefixed(iri))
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
