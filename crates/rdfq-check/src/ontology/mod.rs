//! What the data and a given ontology state of classes and properties.

// What these modules make public is for sibling crates alone.
#![allow(missing_docs)]

mod axiom;
mod axioms;
mod breaches;
mod classes;
mod common;
mod deprecation;
mod explain;
mod fit;
mod guard;
mod properties;
mod sources;
mod words;

pub use axiom::{Axiom, Demand};
pub use axioms::{Axioms, Sort};
pub use fit::Misfit;
pub use properties::Statement;
pub use sources::Name;

use crate::Evidence;
use rdfq_core::internal::{Store, TermId, rdf, rdfs};
use rdfq_core::{Graph, Term};
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use words::EQUIVALENT_CLASS;

/// The axioms of the whole of the data, together with those of an ontology that was given.
///
/// ```
/// use rdfq_check::{Context, Graph, Term};
///
/// let data = Graph::from_turtle("<urn:oslo> a <urn:Port> .")?;
/// let axioms = "<urn:Port> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:City> .";
/// let context = Context::new(&data).with_ontology(&Graph::from_turtle(axioms)?);
/// assert!(context.ontology().is_a(&Term::iri("urn:oslo"), &Term::iri("urn:City")));
/// assert_eq!(context.members(&Term::iri("urn:City")).len(), 1);
/// # Ok::<_, rdfq_check::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ontology {
    data: Graph,
    given: Option<Graph>,
    axioms: Arc<OnceLock<Axioms>>,
}

impl Ontology {
    pub(crate) fn new(data: &Graph, given: Option<&Graph>) -> Self {
        Self { data: data.clone(), given: given.cloned(), axioms: Arc::default() }
    }

    /// The ontology that was given beside the data.
    #[doc(hidden)]
    pub fn given(&self) -> Option<&Graph> {
        self.given.as_ref()
    }

    /// `class`, its equivalents and all above them.
    pub fn superclasses(&self, class: &Term) -> BTreeSet<Term> {
        self.closure(vec![class.clone()], true)
    }

    /// `class`, its equivalents and all below them.
    pub fn subclasses(&self, class: &Term) -> BTreeSet<Term> {
        self.closure(vec![class.clone()], false)
    }

    /// Whether `term` is stated to be in `class`, or in one below it. It may be a property, and
    /// `class` one such as `owl:FunctionalProperty`.
    pub fn is_a(&self, term: &Term, class: &Term) -> bool {
        self.closure(self.ends(term, rdf::TYPE, true).collect(), true).contains(class)
    }

    /// The properties of the data whose facts also state `property`, itself among them, through
    /// subproperties, equivalents and inverses. With each comes whether it runs the other way.
    pub fn implying(&self, property: &str) -> Vec<(Term, bool)> {
        let axioms = axioms(self);
        let stated_by = axioms.named(property).into_iter().flat_map(|it| axioms.stated_by(it));
        stated_by.map(|&(by, is_inverted)| (axioms.term(by.into()), is_inverted)).collect()
    }

    /// The IRIs to which the properties of `path` lead from `start`, one after the other. A
    /// property written with `^` before it is followed backwards.
    pub fn follow(&self, start: &Term, path: &[&str]) -> BTreeSet<Term> {
        let axioms = axioms(self);
        let start = axioms
            .data()
            .node(start)
            .map(Name::from)
            .or_else(|| axioms.named(start.as_ref().as_iri()?));
        let step = |from: Vec<Name>, property: &&str| {
            let next = |it| match property.strip_prefix('^') {
                Some(property) => axioms.subjects(property, it),
                None => axioms.values(it, property),
            };
            from.into_iter().flat_map(next).collect()
        };
        let ends = path.iter().fold(Vec::from_iter(start), step).into_iter();
        ends.filter(|&it| axioms.is_iri(it)).map(|it| axioms.term(it)).collect()
    }

    /// The deprecated IRIs that the data has, each with its successor if it has just one that is in
    /// use. What common vocabularies deprecate is known.
    pub fn deprecated(&self) -> Vec<(Term, Option<Term>)> {
        let axioms = axioms(self);
        let terms = deprecation::deprecated(axioms).into_iter();
        terms.map(|(old, new)| (axioms.term(old), new.map(|it| axioms.term(it)))).collect()
    }

    /// The facts that break axioms, those of common vocabularies included, and the reason if some
    /// axioms could not be checked.
    #[doc(hidden)]
    pub fn breaches(&self) -> (Vec<Evidence>, Option<String>) {
        let axioms = axioms(self);
        let reason = "the class hierarchy is too deep to check the axioms about classes";
        (breaches::evidence(axioms), axioms.is_too_deep().then(|| reason.into()))
    }

    fn closure(&self, mut open: Vec<Term>, is_upward: bool) -> BTreeSet<Term> {
        let mut reached = BTreeSet::new();
        while let Some(class) = open.pop() {
            if reached.insert(class.clone()) {
                open.extend(self.ends(&class, rdfs::SUB_CLASS_OF, is_upward));
                open.extend(
                    [true, false]
                        .into_iter()
                        .flat_map(|it| self.ends(&class, EQUIVALENT_CLASS, it)),
                );
            }
        }
        reached
    }

    /// The named terms that `property` leads to from `start`, or from which it leads there.
    /// A blank node's label means nothing in the other graph.
    fn ends(&self, start: &Term, property: &str, is_forward: bool) -> impl Iterator<Item = Term> {
        let stores = self.given.iter().chain([&self.data]).map(Graph::store);
        stores.flat_map(move |store| {
            let ends = ends_in(store, start, property, is_forward).unwrap_or_default().iter();
            ends.map(|&end| store.term(end))
                .filter(|it| it.as_iri().is_some())
                .map(|it| it.to_term())
        })
    }
}

/// Its nodes are those of the whole of the data, also in the context of a part.
pub fn axioms(ontology: &Ontology) -> &Axioms {
    ontology.axioms.get().unwrap_or_else(|| {
        // No lock is held meanwhile, as this thread may take on a job that asks too.
        let axioms = Axioms::new(&ontology.data, ontology.given.as_ref());
        ontology.axioms.get_or_init(|| axioms)
    })
}

fn ends_in<'a>(
    store: &'a Store,
    start: &Term,
    property: &str,
    is_forward: bool,
) -> Option<&'a [TermId]> {
    let index = store.property_named(property)?;
    Some(if is_forward { index.by_subject() } else { index.by_object() }.get(store.id(start)?))
}
