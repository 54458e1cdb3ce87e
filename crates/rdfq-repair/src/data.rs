//! The graph as repair reads it: each node's links side by side, and statistics per property.

use crate::column::Column;
use crate::spelling::{Habits, Words};
use rdfq_check::Role;
use rdfq_core::internal::{Names, PropertyIndex, Store, TermId};
use rdfq_core::{Graph, Term, TermKind};
use std::sync::OnceLock;

/// A property, by its position in the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Property(pub u32);

/// The values that one entity has for one property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub property: Property,
    pub entity: TermId,
}

/// A property, followed forwards or backwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step(pub u32);

impl Step {
    /// Forwards along any property: born in a place and buried there say much the same.
    pub const ANY: Self = Self(u32::MAX - 1);
    /// To the parts of an entity's name.
    pub const NAME_PARTS: [Self; 4] =
        [Self(u32::MAX - 3), Self(u32::MAX - 5), Self(u32::MAX - 7), Self(u32::MAX - 9)];

    /// Whether it follows one property of the graph.
    pub fn is_stated(self) -> bool {
        self < Self::NAME_PARTS[3]
    }

    pub fn forward(property: Property) -> Self {
        Self(2 * property.0)
    }

    pub fn backward(property: Property) -> Self {
        Self(2 * property.0 + 1)
    }

    pub fn property(self) -> Property {
        Property(self.0 / 2)
    }

    pub fn is_forward(self) -> bool {
        self.0.is_multiple_of(2)
    }
}

/// One fact about a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link {
    pub step: Step,
    pub end: TermId,
}

/// Placeholders are left out of the links, so a cell that has only those is empty.
pub struct Data {
    pub graph: Graph,
    /// By node, where its links start. They are sorted.
    starts: Vec<u32>,
    steps: Vec<Step>,
    ends: Vec<TermId>,
    columns: Vec<OnceLock<Column>>,
    roles: Vec<OnceLock<Role>>,
    habits: Vec<OnceLock<Habits>>,
    words: Vec<OnceLock<Words>>,
    names: Names,
    typing: Option<Property>,
}

impl Data {
    pub fn new(graph: &Graph) -> Self {
        let store = graph.store();
        let for_each_link = |visit: &mut dyn FnMut(TermId, Step, TermId)| {
            for (property, index) in (0..).map(Property).zip(store.properties()) {
                let known = index.by_subject().pairs().filter(|it| !store.is_placeholder(it.1));
                known.for_each(|(node, end)| visit(node, Step::forward(property), end));
                let nodes = index.by_object().pairs();
                let nodes = nodes.filter(|&(node, _)| store.kind(node) != TermKind::Literal);
                nodes.for_each(|(node, end)| visit(node, Step::backward(property), end));
            }
        };
        let mut starts = vec![0; store.term_count() + 1];
        for_each_link(&mut |node, _, _| starts[node.index() + 1] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let total = starts[store.term_count()] as usize;
        let (mut steps, mut ends) = (vec![Step(0); total], vec![TermId(0); total]);
        let mut next = starts.clone();
        for_each_link(&mut |node, step, end| {
            let at = next[node.index()] as usize;
            (steps[at], ends[at]) = (step, end);
            next[node.index()] += 1;
        });
        let columns = store.properties().iter().map(|_| OnceLock::new()).collect();
        let roles = store.properties().iter().map(|_| OnceLock::new()).collect();
        let habits = store.properties().iter().map(|_| OnceLock::new()).collect();
        let words = store.properties().iter().map(|_| OnceLock::new()).collect();
        let (graph, names) = (graph.clone(), Names::new(graph));
        let data =
            Self { graph, starts, steps, ends, columns, roles, habits, words, names, typing: None };
        Self { typing: data.property(&Term::iri(rdfq_core::internal::rdf::TYPE)), ..data }
    }

    pub fn store(&self) -> &Store {
        self.graph.store()
    }

    pub fn term(&self, id: TermId) -> Term {
        self.store().term(id).to_term()
    }

    pub fn text(&self, id: TermId) -> &str {
        self.store().term(id).text()
    }

    pub fn properties(&self) -> impl Iterator<Item = Property> + use<> {
        (0..self.columns.len() as u32).map(Property)
    }

    pub fn property(&self, term: &Term) -> Option<Property> {
        let id = self.store().id(term)?;
        let position = self.store().properties().binary_search_by_key(&id, PropertyIndex::id);
        position.ok().map(|position| Property(position as u32))
    }

    pub fn property_term(&self, property: Property) -> Term {
        self.term(self.index(property).id())
    }

    pub fn index(&self, property: Property) -> &PropertyIndex {
        &self.store().properties()[property.0 as usize]
    }

    pub fn column(&self, property: Property) -> &Column {
        self.columns[property.0 as usize]
            .get_or_init(|| Column::new(self.store(), self.index(property)))
    }

    pub fn role(&self, property: Property) -> Role {
        *self.roles[property.0 as usize].get_or_init(|| Role::of(&self.names, self.index(property)))
    }

    pub fn habits(&self, property: Property) -> &Habits {
        self.habits[property.0 as usize].get_or_init(|| Habits::new(self, property))
    }

    pub fn words(&self, property: Property) -> &Words {
        self.words[property.0 as usize].get_or_init(|| Words::new(self, property))
    }

    pub fn is_table_column(&self, property: Property) -> bool {
        self.text(self.index(property).id()).starts_with(rdfq_core::internal::table::NAMESPACE)
    }

    pub fn is_typing(&self, property: Property) -> bool {
        self.typing == Some(property)
    }

    /// The classes that a node is stated to have.
    pub fn classes(&self, node: TermId) -> &[TermId] {
        self.typing.map_or(&[], |property| self.values(Cell { property, entity: node }))
    }

    fn links(&self, node: TermId) -> (&[Step], &[TermId]) {
        let range = self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize;
        (&self.steps[range.clone()], &self.ends[range])
    }

    /// Each step that leads somewhere from `node`, with its ends in order.
    pub fn steps(&self, node: TermId) -> impl Iterator<Item = (Step, &[TermId])> {
        let (mut steps, mut ends) = self.links(node);
        std::iter::from_fn(move || {
            let step = *steps.first()?;
            let length = match steps.get(1) {
                Some(&next) if next == step => steps.partition_point(|&other| other == step),
                _ => 1,
            };
            steps = &steps[length..];
            Some((step, ends.split_off(..length)?))
        })
    }

    pub fn values(&self, Cell { entity, property }: Cell) -> &[TermId] {
        let ((steps, ends), step) = (self.links(entity), Step::forward(property));
        let start = steps.partition_point(|&other| other < step);
        &ends[start..start + steps[start..].iter().take_while(|&&other| other == step).count()]
    }

    /// The nodes that have this link, in order.
    pub fn holders(&self, Link { step, end }: Link) -> &[TermId] {
        let index = self.index(step.property());
        if step.is_forward() { index.by_object().get(end) } else { index.by_subject().get(end) }
    }
}
