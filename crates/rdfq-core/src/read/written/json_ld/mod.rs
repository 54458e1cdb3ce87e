//! JSON-LD. The reader reads the document, and a copy with a number in place of each value. It gives
//! both in the same order, so the copy tells where each statement of the document is written.

mod edit;
mod items;
mod spell;
mod terms;

use super::json::Tree;
use super::outline::{Plan, Statement, Syntax, is_anonymous};
use super::splice::Splices;
use crate::patch::Quad;
use crate::read::chunks::Chunk;
use crate::read::json_ld::trace;
use crate::read::problems::Fault;
use crate::read::sink::Source;
use crate::vocabulary::rdf;
use crate::{Error, Term, TermKind};
use items::{Item, MARK, Sort, Tie, Walk, is_marked};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};
use terms::Terms;

/// The item whose removal takes a statement away.
#[derive(Clone, Copy)]
struct Slot {
    item: usize,
    tie: Tie,
    /// Whether the item is the subject, and its owner the value.
    is_reverse: bool,
}

pub(super) struct JsonLd<'t> {
    tree: Tree<'t>,
    terms: Terms,
    items: BTreeMap<usize, Item>,
    statements: Vec<Statement>,
    slots: Vec<Option<Slot>>,
    /// The object of each anonymous node.
    homes: FxHashMap<Term, usize>,
    /// For each property, a statement whose key can be used again.
    examples: FxHashMap<Term, usize>,
}

impl<'t> JsonLd<'t> {
    pub fn new(source: &Source<'_>, chunk: &'t Chunk) -> Result<Self, Error> {
        let tree = Tree::parse(&chunk.text, 0..chunk.text.len())
            .map_err(|it| chunk.error(source.name, &it))?;
        let terms = Terms::of(&tree, source.options);
        let items = Walk::items(&tree, &terms);
        let [quads, marked] =
            trace(source, [chunk.text.clone(), items::marked(&tree, &terms, &items)])?;
        let properties =
            |quads: &[Quad]| Vec::from_iter(quads.iter().map(|it| it.triple().property().clone()));
        if properties(&quads) != properties(&marked) {
            let cause = "its contexts are too intricate to tell where each fact is written";
            return Err(Error::invalid_input(source.name, cause));
        }
        // By owner and by whether they are classes, the items that the copy has left as they were.
        let mut unmarked = FxHashMap::<_, VecDeque<usize>>::default();
        for (&at, item) in items.iter().filter(|(at, item)| !is_marked(&tree, &terms, **at, item)) {
            let tie = item.tie.filter(|it| !it.is_in_list);
            tie.into_iter().for_each(|it| {
                unmarked.entry((it.owner, item.sort == Sort::Class)).or_default().push_back(at)
            });
        }
        let (statements, slots, homes, examples) = Default::default();
        let mut document = Self { tree, terms, items, statements, slots, homes, examples };
        for (quad, marked) in quads.into_iter().zip(marked) {
            let [subject, _, value] = marked
                .triple()
                .terms()
                .map(|it| it.text().strip_prefix(MARK)?.parse::<usize>().ok());
            let is_class = quad.triple().property().text() == rdf::TYPE;
            let value = value.or_else(|| unmarked.get_mut(&(subject?, is_class))?.pop_front());
            document.push(
                quad,
                [subject, value].map(|it| it.filter(|it| document.items.contains_key(it))),
            );
        }
        Ok(document)
    }

    fn push(&mut self, quad: Quad, [subject, value]: [Option<usize>; 2]) {
        let slot = |item: Option<usize>, owner: Option<usize>, is_reverse: bool| {
            let tie = self.items[&item?]
                .tie
                .filter(|it| Some(it.owner) == owner || it.is_in_list && !is_reverse)?;
            Some(Slot { item: item?, tie, is_reverse })
        };
        let slot = slot(value, subject, false).or(slot(subject, value, true));
        let span = |at: usize| self.tree.values[at].span.clone();
        let token = |item: Option<usize>| self.items[&item?].scalar.map(span);
        let key = slot
            .filter(|it| !it.tie.is_in_list)
            .and_then(|it| self.tree.values[it.tie.entry].key.clone());
        let tokens = [token(subject), key.map(|it| it.1), token(value)];
        let near = value.or(subject).map_or(0, |it| span(it).start);
        let starts = [subject.map_or(near, |it| span(it).start), near, near];
        let places =
            [0, 1, 2].map(|it| tokens[it].as_ref().map_or(starts[it], |token| token.start));
        for (term, item) in [(quad.triple().subject(), subject), (quad.triple().object(), value)] {
            let node = item.filter(|it| self.items[it].sort == Sort::Node && is_anonymous(term));
            self.homes.extend(node.map(|it| (term.clone(), it)));
        }
        let item = slot.map_or(0..self.tree.text.len(), |it| span(it.item));
        if slot.is_some_and(|it| self.takes_more(it)) {
            self.examples.entry(quad.triple().property().clone()).or_insert(self.statements.len());
        }
        self.statements.push(Statement { quad, tokens, places, item });
        self.slots.push(slot);
    }

    /// Whether another value can stand under the same key.
    fn takes_more(&self, slot: Slot) -> bool {
        !slot.is_reverse
            && self.items[&slot.item].sort != Sort::Whole
            && !slot.tie.is_in_list
            && self.terms.get(self.tree.key(slot.tie.entry)).is_none_or(|it| it.holds_values())
    }
}

impl Syntax for JsonLd<'_> {
    fn statements(&self) -> &[Statement] {
        &self.statements
    }

    fn can_respell(&self, statement: usize, position: usize, new: &Term) -> bool {
        let (old, is_node) = (
            self.statements[statement].term(position),
            matches!(new.kind(), TermKind::Iri | TermKind::Blank),
        );
        let Some(slot) = self.slots[statement] else {
            return is_node && old.kind() != TermKind::Literal;
        };
        let key = self.tree.key(slot.tie.entry);
        match (position, self.items[&slot.item].sort) {
            (1, sort) => sort != Sort::Class && self.terms.get(key).is_none_or(|it| it.is_plain()),
            (2, Sort::Value) if slot.tie.is_in_map && old.language().is_some() => {
                new.language() == old.language()
            }
            (2, Sort::Value) if !slot.is_reverse => new.kind() != TermKind::Triple,
            _ => is_node,
        }
    }

    fn can_host(&self, statement: usize) -> bool {
        self.slots[statement].is_some_and(|it| !it.is_reverse && !it.tie.is_in_list)
    }

    fn edit(&self, plan: &Plan<'_>, splices: &mut Splices<'_>) -> Result<(), Fault> {
        edit::edit(self, plan, splices)
    }
}
