//! RDF/XML. The terms come from the reader, and are matched to the tags at which it gave them.

mod edit;
mod spell;
mod tree;

use super::outline::{Plan, Statement, Syntax, is_anonymous};
use super::splice::Splices;
use crate::read::chunks::Chunk;
use crate::read::problems::Fault;
use crate::read::sink::Source;
use crate::vocabulary::xsd;
use crate::{Error, Term, TermKind};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use tree::{Element, Role, Tree};

/// How a statement is written. Each has the number of an element.
#[derive(Clone, Copy)]
enum Slot {
    /// As the name of a node.
    Class(usize),
    /// As this attribute.
    Attribute(usize, usize),
    Property(usize),
    /// As a member of a collection.
    Member(usize),
    /// As a consequence of other text.
    Implied(usize),
}

pub(super) struct Xml<'t> {
    tree: Tree<'t>,
    statements: Vec<Statement>,
    slots: Vec<Slot>,
    /// The element of each anonymous node.
    homes: FxHashMap<Term, usize>,
}

impl<'t> Xml<'t> {
    pub fn new(source: &Source<'_>, chunk: &'t Chunk) -> Result<Self, Error> {
        let tree = Tree::parse(&chunk.text).map_err(|fault| chunk.error(source.name, &fault))?;
        // The reader counts a CR LF as one byte.
        let pairs = Vec::from_iter(chunk.text.match_indices("\r\n").map(|it| it.0));
        let as_read = |at: usize| at - pairs.partition_point(|&it| it < at);
        let mut due = FxHashMap::<usize, (usize, VecDeque<Slot>)>::default();
        for (at, element) in tree.elements.iter().enumerate() {
            for (end, slots) in [
                (element.content.start, opening(at, element)),
                (element.span.end, closing(at, element)),
            ] {
                due.entry(as_read(end)).or_insert((at, VecDeque::new())).1.extend(slots);
            }
        }
        let mut xml =
            Self { tree, statements: Vec::new(), slots: Vec::new(), homes: FxHashMap::default() };
        for (quad, read) in crate::read::xml::trace(source, &chunk.text)? {
            let Some((element, slots)) = due.get_mut(&read) else { continue };
            xml.push(quad, slots.pop_front().unwrap_or(Slot::Implied(*element)));
        }
        Ok(xml)
    }

    fn push(&mut self, quad: crate::patch::Quad, slot: Slot) {
        let elements = &self.tree.elements;
        let (Slot::Class(at)
        | Slot::Attribute(at, _)
        | Slot::Property(at)
        | Slot::Member(at)
        | Slot::Implied(at)) = slot;
        let element = &elements[at];
        let identity = |at: usize| elements[at].identity().map(|it| it.value.clone());
        let (subject, object) = match slot {
            Slot::Class(_) | Slot::Attribute(..) => (Some(at), None),
            Slot::Property(_) => (element.parent, self.tree.node_in(at)),
            Slot::Member(_) => (None, Some(at)),
            Slot::Implied(_) => (None, None),
        };
        let (name, content) = (Some(element.name.clone()), Some(element.content.clone()));
        let ([property, value], item) = match slot {
            Slot::Class(_) => ([None, name], element.name.clone()),
            Slot::Attribute(_, number) => {
                let attribute = &element.attributes[number];
                ([None, Some(attribute.value.clone())], attribute.span.clone())
            }
            Slot::Property(_) if element.role == Role::Collection => {
                ([name, None], element.span.clone())
            }
            Slot::Property(_) => {
                ([name, object.map_or(identity(at).or(content), identity)], element.span.clone())
            }
            Slot::Member(_) => ([None, identity(at)], element.span.clone()),
            Slot::Implied(_) => ([None, None], element.name.clone()),
        };
        for (term, home) in [(quad.triple().subject(), subject), (quad.triple().object(), object)] {
            self.homes.extend(home.filter(|_| is_anonymous(term)).map(|it| (term.clone(), it)));
        }
        let tokens = [subject.and_then(identity), property, value];
        let starts = [
            elements[subject.unwrap_or(at)].span.start,
            item.start,
            elements[object.unwrap_or(at)].span.start,
        ];
        let places =
            [0, 1, 2].map(|it| tokens[it].as_ref().map_or(starts[it], |token| token.start));
        self.statements.push(Statement { quad, tokens, places, item });
        self.slots.push(slot);
    }
}

/// What the reader gives at a start tag, in its order.
fn opening(at: usize, element: &Element) -> Vec<Slot> {
    let attributes = || element.attributes.iter().enumerate().rev();
    let class = attributes().filter(|it| it.1.is_rdf("type"));
    let stated = class
        .chain(attributes().filter(|it| it.1.is_property()))
        .map(|it| Slot::Attribute(at, it.0));
    match element.role {
        Role::Node => {
            element.is_typed.then_some(Slot::Class(at)).into_iter().chain(stated).collect()
        }
        Role::Property if element.is_node() || element.identity().is_some() => stated.collect(),
        Role::Resource => vec![Slot::Property(at)],
        _ => Vec::new(),
    }
}

fn closing(at: usize, element: &Element) -> Vec<Slot> {
    let cells = element.children.iter().flat_map(|&it| [Slot::Implied(it), Slot::Member(it)]);
    match element.role {
        Role::Property | Role::Markup => vec![Slot::Property(at)],
        Role::Collection => [Slot::Property(at)].into_iter().chain(cells).collect(),
        _ => Vec::new(),
    }
}

impl Syntax for Xml<'_> {
    fn statements(&self) -> &[Statement] {
        &self.statements
    }

    fn can_respell(&self, statement: usize, position: usize, new: &Term) -> bool {
        let old = self.statements[statement].term(position);
        let is_node = matches!(new.kind(), TermKind::Iri | TermKind::Blank);
        match (self.slots[statement], position) {
            (Slot::Class(_), 2) | (_, 1) => {
                spell::split(new).is_some() && !self.is_numbered(statement)
            }
            (Slot::Attribute(..), 2) if old.kind() == TermKind::Iri => new.kind() == TermKind::Iri,
            (Slot::Attribute(..), 2) => {
                new.language() == old.language()
                    && (new.language().is_some() || new.datatype() == Some(xsd::STRING))
            }
            (Slot::Property(at), 2) if self.tree.node_in(at).is_none() => {
                new.kind() != TermKind::Triple
            }
            _ => is_node,
        }
    }

    fn can_host(&self, statement: usize) -> bool {
        match self.slots[statement] {
            Slot::Class(at) | Slot::Attribute(at, _) => self.tree.elements[at].role == Role::Node,
            slot => matches!(slot, Slot::Property(_)),
        }
    }

    fn edit(&self, plan: &Plan<'_>, splices: &mut Splices<'_>) -> Result<(), Fault> {
        edit::edit(self, plan, splices)
    }
}

impl Xml<'_> {
    /// Whether it is an `rdf:li`, whose place gives the later ones their properties.
    fn is_numbered(&self, statement: usize) -> bool {
        let Slot::Property(at) = self.slots[statement] else { return false };
        self.tree.text[self.tree.elements[at].name.clone()].ends_with(":li")
    }
}
