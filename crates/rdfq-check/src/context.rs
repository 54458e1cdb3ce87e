//! What every detector may ask of the graph.

use crate::{Entities, Node, Ontology, Property};
use rdfq_core::internal::{Names, Store, Value, rdf};
use rdfq_core::read::ColumnType;
use rdfq_core::{Control, Graph, Term, TermKind, Triple};
use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// A graph under examination: quick look-ups, the ontology, names for sentences, and the control.
///
/// Look-ups speak in [`Node`]s, which are numbers that hold only in the context that gave them.
/// Evidence names [`Term`]s, which hold anywhere.
pub struct Context {
    names: Names,
    ontology: Ontology,
    control: Control,
    pub(crate) parts: OnceLock<Vec<Self>>,
    shared: Mutex<FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

/// What a term means beyond its spelling.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Meaning {
    /// Any XSD number, as near as a float comes to it.
    Number(f64),
    /// A date, a year, an instant or a time of day.
    Time,
    /// True or false.
    Boolean(bool),
    /// A string, with or without a language.
    Text,
    /// A literal whose XSD datatype does not allow its text.
    IllTyped,
    /// An IRI, a blank node, or a literal of another or an unknown type.
    Other,
}

impl Meaning {
    /// What a literal with this text and datatype would mean.
    pub fn of(text: &str, datatype: &str) -> Self {
        Self::from_value(Value::parse(text, datatype))
    }

    fn from_value(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(number.to_f64()),
            Value::Time(_) => Self::Time,
            Value::Boolean(truth) => Self::Boolean(truth),
            Value::Text => Self::Text,
            Value::IllTyped => Self::IllTyped,
            Value::Opaque => Self::Other,
        }
    }
}

impl Context {
    /// A context whose only ontology is what `graph` itself states.
    pub fn new(graph: &Graph) -> Self {
        Self::of(graph, Ontology::new(graph, None), Control::new())
    }

    pub(crate) fn of(graph: &Graph, ontology: Ontology, control: Control) -> Self {
        let (parts, shared) = Default::default();
        Self { names: Names::new(graph), ontology, control, parts, shared }
    }

    /// Adds the axioms of `ontology` to those of the data.
    #[must_use]
    pub fn with_ontology(self, ontology: &Graph) -> Self {
        Self::of(self.graph(), Ontology::new(self.graph(), Some(ontology)), self.control.clone())
    }

    /// Sets the control, which a [`Dossier`](crate::Dossier) consults before each detector.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self::of(self.graph(), self.ontology.clone(), control)
    }

    /// The same axioms and control, for a part of the graph.
    #[doc(hidden)]
    pub fn narrowed(&self, graph: &Graph) -> Self {
        Self::of(graph, self.ontology.clone(), self.control.clone())
    }

    /// The graph.
    pub fn graph(&self) -> &Graph {
        self.names.graph()
    }

    /// The axioms.
    pub fn ontology(&self) -> &Ontology {
        &self.ontology
    }

    /// The control, for a detector that takes long.
    pub fn control(&self) -> &Control {
        &self.control
    }

    /// The one value of type `T` that this context keeps, which `make` gives if it has none yet.
    /// Detectors share their groundwork through it.
    pub fn shared<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let shared = || self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        let known = shared().get(&TypeId::of::<T>()).cloned();
        // The lock is not held meanwhile, as `make` may wait for a thread that asks too.
        let value = known.unwrap_or_else(|| {
            let made = Arc::new(make());
            shared().entry(TypeId::of::<T>()).or_insert(made).clone()
        });
        value.downcast().expect("it is kept under its type")
    }

    pub(crate) fn store(&self) -> &Store {
        self.graph().store()
    }

    #[doc(hidden)]
    pub fn names(&self) -> &Names {
        &self.names
    }
}

/// Terms.
impl Context {
    /// The node of a term that the graph has.
    pub fn node(&self, term: &Term) -> Option<Node> {
        self.store().id(term)
    }

    /// The term of a node.
    pub fn term(&self, node: Node) -> Term {
        self.store().term(node).to_term()
    }

    /// The fact with this entity, property and value.
    pub fn triple(&self, nodes: [Node; 3]) -> Triple {
        self.store().triple(nodes)
    }

    /// As [`Term::kind`].
    pub fn kind(&self, node: Node) -> TermKind {
        self.store().kind(node)
    }

    /// As [`Term::text`].
    pub fn text(&self, node: Node) -> &str {
        self.store().term(node).text()
    }

    /// As [`Term::datatype`].
    pub fn datatype(&self, node: Node) -> Option<&str> {
        self.store().term(node).datatype()
    }

    /// As [`Term::language`].
    pub fn language(&self, node: Node) -> Option<&str> {
        self.store().term(node).language()
    }

    /// What the node means.
    pub fn meaning(&self, node: Node) -> Meaning {
        Meaning::from_value(self.store().value(node))
    }

    /// Whether it only says that a value is missing, as `NULL` does.
    pub fn is_placeholder(&self, node: Node) -> bool {
        self.store().is_placeholder(node)
    }

    /// Each distinct literal.
    pub fn literals(&self) -> impl ExactSizeIterator<Item = Node> + use<> {
        self.store().ids_starting_with("\"").map(Node)
    }

    /// Each distinct IRI that starts with `namespace`.
    #[doc(hidden)]
    pub fn iris_in(&self, namespace: &str) -> impl ExactSizeIterator<Item = Node> + use<> {
        self.store().ids_starting_with(&format!("<{namespace}")).map(Node)
    }
}

/// Facts. Every list of nodes is in order.
impl Context {
    /// The properties in use.
    pub fn properties(&self) -> impl ExactSizeIterator<Item = Property<'_>> {
        self.store().properties().iter().map(Property)
    }

    /// The facts of the property that `node` is, if it is one.
    pub fn property(&self, node: Node) -> Option<Property<'_>> {
        self.store().property(node).map(Property)
    }

    /// The facts of the property with this IRI, if it has any.
    pub fn property_named(&self, iri: &str) -> Option<Property<'_>> {
        self.store().property_named(iri).map(Property)
    }

    /// The properties for which `entity` has a value. There are none if nothing is said of it.
    pub fn properties_of(&self, entity: Node) -> &[Node] {
        self.store().properties_of(entity)
    }

    /// The values that `entity` has for `property`.
    pub fn values(&self, entity: Node, property: Node) -> &[Node] {
        self.store().objects(entity, property)
    }

    /// For each of `nodes`, the facts in which it stands. A call takes one pass over the graph.
    pub fn uses(&self, nodes: &[Node]) -> Vec<Vec<[Node; 3]>> {
        let uses = self.store().uses(nodes.iter().copied());
        nodes.iter().map(|node| uses[node].clone()).collect()
    }

    /// The instances of `class` and of the classes below it.
    pub fn members(&self, class: &Term) -> Entities {
        let types = self.property_named(rdf::TYPE);
        let classes = self.ontology.subclasses(class);
        let classes = classes.iter().filter_map(|class| self.node(class));
        let members =
            classes.flat_map(|it| types.map_or(&[][..], |types| types.by_object().get(it)));
        self.entities(members.copied())
    }

    /// These nodes as a set.
    pub fn entities(&self, nodes: impl IntoIterator<Item = Node>) -> Entities {
        Entities::new(self.graph(), nodes)
    }

    /// For a table's column, the type that nearly all its cells have.
    #[doc(hidden)]
    pub fn column_type(&self, property: Node) -> Option<ColumnType> {
        self.store().provenance().column(&self.term(property)).map(|column| column.column_type)
    }
}

/// Words for reasons.
impl Context {
    /// An entity or a value in a sentence.
    pub fn label(&self, node: Node) -> String {
        self.names.label(&self.term(node))
    }

    /// A property in a sentence.
    pub fn name(&self, property: Node) -> String {
        self.names.property(&self.term(property))
    }

    /// A property's own words: its label if its name is a code, and never a prefix.
    #[doc(hidden)]
    pub fn bare_name(&self, property: Node) -> String {
        self.names.bare_name(&self.term(property))
    }

    /// An IRI as Turtle writes it, with a prefix if the data has one for it.
    #[doc(hidden)]
    pub fn prefixed(&self, iri: &str) -> String {
        self.names.turtle(&Term::iri(iri))
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("graph", self.graph()).finish_non_exhaustive()
    }
}
