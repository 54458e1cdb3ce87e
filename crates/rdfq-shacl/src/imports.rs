//! `owl:imports`, followed among graphs that the caller has. Nothing is fetched.

use rdfq_core::internal::{Part, Provenance, TermRef, rdf};
use rdfq_core::{Graph, Term, TermKind, Triple};
use std::collections::{BTreeMap, BTreeSet};

pub(crate) const IMPORTS: &str = "http://www.w3.org/2002/07/owl#imports";
pub(crate) const VERSION_IRI: &str = "http://www.w3.org/2002/07/owl#versionIRI";
const ONTOLOGY: &str = "http://www.w3.org/2002/07/owl#Ontology";
/// From a query to `prefix:namespace`, where its file's prefix lost a clash in a merge.
pub(crate) const OWN_PREFIX: &str = "urn:rdfq:prefix";

/// Graphs that others may import, each known by its ontology's IRI and by its `owl:versionIRI`.
///
/// ```
/// use rdfq_core::Graph;
/// use rdfq_shacl::Imports;
///
/// let owl = "PREFIX owl: <http://www.w3.org/2002/07/owl#>";
/// let base = Graph::from_turtle(&format!("{owl} <urn:base> a owl:Ontology ."))?;
/// let shapes = Graph::from_turtle(&format!("{owl} <urn:mine> owl:imports <urn:base> ."))?;
/// assert_eq!(Imports::from_iter([base]).resolve(&[shapes]).len(), 2);
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Imports {
    by_name: BTreeMap<String, Graph>,
}

/// Of several graphs with one name, the last is taken.
impl FromIterator<Graph> for Imports {
    fn from_iter<I: IntoIterator<Item = Graph>>(graphs: I) -> Self {
        let named = |graph: Graph| names_of(&graph).into_iter().map(move |it| (it, graph.clone()));
        Self { by_name: graphs.into_iter().flat_map(named).collect() }
    }
}

impl Imports {
    /// One graph of these and all that they import, at any depth. Each keeps its own blank nodes.
    /// An import that is not found stays open, and [`Shapes`](crate::Shapes) then says so.
    pub fn resolve(&self, graphs: &[Graph]) -> Graph {
        one(&self.followed(graphs.to_vec()))
    }

    /// One graph of `given` and of all that it and `data` import, without `data` itself.
    #[doc(hidden)]
    pub fn resolve_beside(&self, data: &Graph, given: &[Graph]) -> Graph {
        one(&self.followed([data].into_iter().chain(given).cloned().collect())[1..])
    }

    /// Lets `iri` lead to `graph`, whatever that calls itself.
    #[doc(hidden)]
    #[must_use]
    pub fn with_graph(mut self, iri: &str, graph: &Graph) -> Self {
        let ontology = Term::iri("http://www.w3.org/2002/07/owl#Ontology");
        let name = Graph::from_iter([Triple::new(Term::iri(iri), Term::iri(rdf::TYPE), ontology)]);
        let is_named = names_of(graph).contains(plain(iri));
        let named = if is_named { graph.clone() } else { merged(&[graph.clone(), name]) };
        self.by_name.insert(plain(iri).to_owned(), named);
        self
    }

    #[doc(hidden)]
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    fn followed(&self, mut graphs: Vec<Graph>) -> Vec<Graph> {
        let mut present: BTreeSet<_> = graphs.iter().flat_map(names_of).collect();
        let mut next = 0;
        while let Some(imports) = graphs.get(next).map(|graph| objects_of(graph, IMPORTS)) {
            for import in &imports {
                let name = plain(import.text());
                if let Some(graph) = self.by_name.get(name).filter(|_| !present.contains(name)) {
                    present.extend(names_of(graph));
                    graphs.push(graph.clone());
                }
            }
            next += 1;
        }
        graphs
    }
}

fn one(graphs: &[Graph]) -> Graph {
    match graphs {
        [only] => only.clone(),
        several => merged(several),
    }
}

/// The imports of these graphs that none of them holds.
pub fn missing_imports(graphs: &[&Graph]) -> BTreeSet<Term> {
    let present: BTreeSet<_> = graphs.iter().flat_map(|it| names_of(it)).collect();
    let open = graphs.iter().flat_map(|it| missing(it));
    open.filter(|it| !present.contains(plain(it.text()))).collect()
}

/// The imports of a graph that it does not hold. The W3C's vocabularies have no shapes to miss.
pub(crate) fn missing(graph: &Graph) -> Vec<Term> {
    let (store, present) = (graph.store(), names_of(graph));
    let mut imports = objects_of(graph, IMPORTS);
    imports.retain(|import| {
        let name = plain(import.text());
        let is_vocabulary =
            name.starts_with("http://www.w3.org/") && !name.ends_with("shacl-shacl");
        let is_described = store.id(import).is_some_and(|id| !store.properties_of(id).is_empty());
        !(is_vocabulary || is_described || present.contains(name))
    });
    imports
}

/// Ontologies are imported with and without the end of their namespace.
fn plain(iri: &str) -> &str {
    iri.trim_end_matches(['#', '/'])
}

fn objects_of(graph: &Graph, property: &str) -> Vec<Term> {
    let store = graph.store();
    let groups = store.property_named(property).into_iter().flat_map(|it| it.by_object().groups());
    groups.map(|(id, _)| store.term(id).to_term()).collect()
}

fn names_of(graph: &Graph) -> BTreeSet<String> {
    let store = graph.store();
    let instances =
        |class: &str| Some(store.subjects(store.iri_id(rdf::TYPE)?, store.iri_id(class)?));
    let classes = [ONTOLOGY, "http://www.w3.org/ns/shacl#ShapesGraph"];
    let ontologies = classes.into_iter().filter_map(instances).flatten();
    let names =
        ontologies.map(|&id| store.term(id).to_term()).chain(objects_of(graph, VERSION_IRI));
    names.filter(|it| it.kind() == TermKind::Iri).map(|it| plain(it.text()).to_owned()).collect()
}

fn merged(graphs: &[Graph]) -> Graph {
    let (mut part, mut prefixes) = (Part::default(), Vec::<(String, String)>::new());
    for (graph, number) in graphs.iter().zip(1..) {
        let mut clashes = Vec::new();
        for own @ (prefix, namespace) in &graph.store().provenance().prefixes {
            match prefixes.iter().find(|(known, _)| known == prefix) {
                None => prefixes.push(own.clone()),
                Some(known) if known != own => clashes.push(format!("{prefix}:{namespace}")),
                Some(_) => {}
            }
        }
        let scope = if number == 1 { String::new() } else { format!("file{number}.") };
        for triple in graph.triples() {
            let [subject, object] =
                [triple.subject(), triple.object()].map(|it| scoped(it, &scope));
            part.insert([&subject, triple.property(), &object].map(Term::as_ref));
            let name = triple.property().text().strip_prefix(crate::model::SH);
            if matches!(name, Some("select" | "ask" | "construct" | "sparqlExpr")) {
                for clash in clashes.iter().map(|clash| Term::string(clash)) {
                    part.insert([&subject, &Term::iri(OWN_PREFIX), &clash].map(Term::as_ref));
                }
            }
        }
    }
    Graph::assemble(vec![part], Provenance { prefixes, ..Provenance::default() })
}

/// The term, with `scope` before the label of each blank node in it.
fn scoped(term: &Term, scope: &str) -> Term {
    match term.kind() {
        TermKind::Blank => Term::blank(&format!("{scope}{}", term.text())),
        TermKind::Triple => {
            let parts = term.text().splitn(3, ' ').map(|part| match part.strip_prefix("_:") {
                Some(label) => format!("_:{scope}{label}"),
                None => part.to_owned(),
            });
            TermRef::from_key(&format!("({}", parts.collect::<Vec<_>>().join(" "))).to_term()
        }
        _ => term.clone(),
    }
}
