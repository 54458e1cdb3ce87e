//! The namespaces whose terms are all known.

use super::Role;
use super::well_known::{SPECIAL, WELL_KNOWN};
use crate::data::split;
use crate::namespaces::{OWL, RDF, RDFS};
use rdfq_check::{Context, Graph, Term, TermKind};
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::collections::BTreeMap;

const XML_ATTRIBUTES: [&str; 5] = ["about", "ID", "nodeID", "parseType", "resource"];

pub(super) struct Vocabulary {
    prefix: Option<&'static str>,
    pub namespace: String,
    /// Entities may share the namespace of a user's ontology, but not a well-known one.
    pub is_well_known: bool,
    terms: FxHashSet<Cow<'static, str>>,
}

pub(crate) struct Vocabularies {
    pub(super) all: Vec<Vocabulary>,
    /// The terms of them all, so that most names cost one look-up.
    names: FxHashSet<Cow<'static, str>>,
}

impl Vocabularies {
    pub fn new(ontology: Option<&Graph>) -> Self {
        let well_known =
            WELL_KNOWN.iter().chain(SPECIAL).map(|&(prefix, namespace, terms)| Vocabulary {
                prefix: Some(prefix),
                namespace: namespace.into(),
                is_well_known: true,
                terms: terms.split_ascii_whitespace().map(Cow::Borrowed).collect(),
            });
        let mut all: Vec<_> = well_known.collect();
        let Some(ontology) = ontology else { return Self::of_all(all) };
        let ontology = &Context::new(ontology);
        let own = own_namespaces(ontology).into_iter();
        all.extend(own.map(|namespace| Vocabulary {
            prefix: None,
            namespace,
            is_well_known: false,
            terms: FxHashSet::default(),
        }));
        let described = ontology.iris_in("").filter(|&id| !ontology.properties_of(id).is_empty());
        for iri in described.map(|id| ontology.text(id)) {
            let (namespace, name) = split(iri);
            if let Some(vocabulary) = all.iter_mut().find(|known| known.namespace == namespace) {
                vocabulary.terms.insert(name.to_owned().into());
            }
        }
        Self::of_all(all)
    }

    fn of_all(all: Vec<Vocabulary>) -> Self {
        Self { names: all.iter().flat_map(|it| &it.terms).cloned().collect(), all }
    }

    pub(super) fn of(&self, namespace: &str) -> Option<&Vocabulary> {
        self.all.iter().find(|vocabulary| vocabulary.namespace == namespace)
    }

    pub fn has(&self, iri: &str) -> bool {
        let (namespace, name) = split(iri);
        self.of(namespace).is_some_and(|vocabulary| vocabulary.has(name))
    }

    /// The term that a name which `home` lacks was meant to be, if one stands out.
    pub(super) fn likeliest(&self, home: &Vocabulary, name: &str, role: Role) -> Option<String> {
        // An attribute of RDF/XML with the wrong prefix was never meant as a property.
        if home.namespace == RDFS && XML_ATTRIBUTES.contains(&name) {
            return None;
        }
        let folded = name.to_lowercase().replace(['_', '-'], "");
        let within = |most: usize| {
            let terms = home.terms.iter().filter(|term| !home.is_well_known || role.suits(term));

            let mut near = terms.filter(|term| distance(&folded, term) <= most);
            near.next()
                .filter(|_| near.next().is_none())
                .map(|term| format!("{}{term}", home.namespace))
        };
        // As with rdf:label or dc:created, the name may be right and the prefix wrong.
        let elsewhere = || {
            let others = self.all.iter().filter(|other| other.has(name) && !other.is_special());
            let other = others
                .min_by_key(|other| strsim::levenshtein(&other.namespace, &home.namespace))?;
            Some(format!("{}{name}", other.namespace))
        };
        let most = (name.len() / 4).clamp(1, 2);
        within(0).or_else(elsewhere).or_else(|| within(1)).or_else(|| within(most))
    }

    /// The vocabulary whose namespace `iri` gets nearly right, and where its term starts in `iri`.
    pub(super) fn nearly_of(&self, iri: &str) -> Option<(&Vocabulary, usize)> {
        let (namespace, name) = split(iri);
        let is_a_name = self.names.contains(name) || name.starts_with('_');
        self.all.iter().find_map(|vocabulary| {
            let bare = vocabulary.namespace.trim_end_matches(['#', '/']);
            if iri.strip_prefix(bare).is_some_and(|name| vocabulary.has(name)) {
                return Some((vocabulary, bare.len()));
            }
            (is_a_name && vocabulary.has(name) && vocabulary.is_mistyped_as(namespace))
                .then_some((vocabulary, namespace.len()))
        })
    }
}

impl Vocabulary {
    pub fn has(&self, name: &str) -> bool {
        let is_member =
            || name.strip_prefix('_').is_some_and(|number| number.parse::<u64>().is_ok());
        // The actions of schema.org have such properties as query-input.
        let is_annotated = || {
            let bare = name.strip_suffix("-input").or(name.strip_suffix("-output"));
            self.prefix == Some("schema") && bare.is_some_and(|it| self.terms.contains(it))
        };
        self.terms.contains(name) || (self.namespace == RDF && is_member()) || is_annotated()
    }

    fn is_special(&self) -> bool {
        SPECIAL.iter().any(|it| it.1 == self.namespace)
    }

    fn is_mistyped_as(&self, written: &str) -> bool {
        let as_prefix = written.trim_start_matches("file:///").strip_suffix(':');
        let [ours, theirs] = [&self.namespace, written].map(essence);
        // One letter may be all that tells two of a user's namespaces apart.
        let slips = if self.is_well_known { (ours.len() / 8).min(2) } else { 0 };
        as_prefix.is_some_and(|it| Some(it) == self.prefix)
            || strsim::osa_distance(&ours, &theirs) <= slips
    }
}

/// The slips between a name in lower case and a term. To leave out its "is" or "has" is one.
fn distance(name: &str, term: &str) -> usize {
    let term = term.to_lowercase().replace(['_', '-'], "");
    match term.strip_suffix(name) {
        Some("is" | "has") => 1,
        _ => strsim::osa_distance(name, &term),
    }
}

/// A namespace without the parts that people misremember.
pub(super) fn essence(namespace: &str) -> String {
    let rest = namespace.split_once("://").map_or(namespace, |(_, rest)| rest);
    rest.trim_start_matches("www.").trim_end_matches(['#', '/']).to_lowercase()
}

/// An ontology also declares terms that it borrows, and those namespaces it does not exhaust. Its
/// own are named by its IRI, or hold a quarter of its classes and properties.
fn own_namespaces(ontology: &Context) -> Vec<String> {
    let instances = |class: &str| {
        let members = ontology.members(&Term::iri(class));
        let named = members.nodes().filter(|&id| ontology.kind(id) == TermKind::Iri);
        named.map(|id| ontology.text(id)).collect::<Vec<_>>()
    };
    let in_owl = ["Class", "ObjectProperty", "DatatypeProperty", "AnnotationProperty"];
    let classes = in_owl.map(|name| format!("{OWL}{name}")).into_iter();
    let classes = classes.chain([format!("{RDFS}Class"), format!("{RDF}Property")]);
    let mut counts = BTreeMap::<_, usize>::new();
    for iri in classes.flat_map(|class| instances(&class)) {
        *counts.entry(split(iri).0).or_default() += 1;
    }
    counts.retain(|namespace, _| {
        WELL_KNOWN.iter().chain(SPECIAL).all(|(_, known, _)| known != namespace)
    });
    let names: Vec<_> = instances(&format!("{OWL}Ontology")).into_iter().map(essence).collect();
    let is_named = |namespace: &str| names.contains(&essence(namespace));
    let total: usize = counts.values().sum();
    let any_is_named = counts.keys().any(|namespace| is_named(namespace));
    counts.retain(
        |namespace, count| if any_is_named { is_named(namespace) } else { 4 * *count >= total },
    );
    counts.into_keys().map(str::to_owned).collect()
}
