//! The values and nodes of a document, and a copy of it in which each is a numbered IRI or string.

use super::terms::{Terms, members};
use crate::read::written::json::{Kind, Tree};
use crate::read::written::splice::{Splices, spliced};
use std::collections::BTreeMap;

pub(super) const MARK: &str = "urn:rdfq:mark:";

/// How an item hangs on the node that has it.
#[derive(Clone, Copy)]
pub(super) struct Tie {
    pub owner: usize,
    /// The value that stands under the property's key.
    pub entry: usize,
    pub is_in_list: bool,
    pub is_in_map: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Node,
    Value,
    Class,
    /// A list or a JSON literal, which the copy leaves as it is.
    Whole,
}

pub(super) struct Item {
    pub sort: Sort,
    /// The string or number that says what it is.
    pub scalar: Option<usize>,
    pub tie: Option<Tie>,
}

pub(super) struct Walk<'a> {
    tree: &'a Tree<'a>,
    terms: &'a Terms,
    /// By the number of its value in the tree.
    items: BTreeMap<usize, Item>,
}

impl<'a> Walk<'a> {
    pub fn items(tree: &'a Tree<'a>, terms: &'a Terms) -> BTreeMap<usize, Item> {
        let mut walk = Self { tree, terms, items: BTreeMap::new() };
        walk.value(0, None);
        walk.items
    }

    fn member(&self, object: usize, keyword: &str) -> Option<usize> {
        self.tree.values[object]
            .children
            .iter()
            .copied()
            .find(|&it| self.terms.keyword(self.tree.key(it)) == keyword)
    }

    fn note(&mut self, at: usize, sort: Sort, scalar: Option<usize>, tie: Option<Tie>) {
        self.items.insert(at, Item { sort, scalar, tie });
    }

    fn value(&mut self, at: usize, tie: Option<Tie>) {
        let tree = self.tree;
        match tree.values[at].kind {
            Kind::Null => {}
            Kind::Array => tree.values[at].children.iter().for_each(|&it| self.value(it, tie)),
            Kind::String | Kind::Bare => self.note(at, Sort::Value, Some(at), tie),
            Kind::Object => match ["@value", "@list", "@set"].map(|it| self.member(at, it)) {
                [Some(_), ..]
                    if self.member(at, "@type").is_some_and(|it| tree.scalar(it) == "@json") =>
                {
                    self.note(at, Sort::Whole, None, tie);
                }
                [Some(value), ..] if tree.values[value].kind == Kind::Null => {}
                [Some(value), ..] => self.note(at, Sort::Value, Some(value), tie),
                [_, Some(list), _] => self.list(at, list, tie),
                [.., Some(set)] => self.value(set, tie),
                _ => {
                    self.note(at, Sort::Node, self.member(at, "@id"), tie);
                    self.properties(at, at);
                }
            },
        }
    }

    fn list(&mut self, at: usize, list: usize, tie: Option<Tie>) {
        self.value(list, tie.map(|it| Tie { is_in_list: true, ..it }));
        self.items.entry(at).or_insert(Item { sort: Sort::Whole, scalar: None, tie });
    }

    fn properties(&mut self, owner: usize, object: usize) {
        let (tree, terms) = (self.tree, self.terms);
        for &entry in &tree.values[object].children {
            let (tie, definition) = (
                Tie { owner, entry, is_in_list: false, is_in_map: false },
                terms.get(tree.key(entry)),
            );
            let has = |container: &str| definition.is_some_and(|it| it.has(container));
            let is_map = tree.values[entry].kind == Kind::Object
                && ["@language", "@index", "@id", "@type"].into_iter().any(has);
            match terms.keyword(tree.key(entry)) {
                "@graph" | "@included" => self.value(entry, None),
                "@nest" | "@reverse" => {
                    members(tree, entry).into_iter().for_each(|it| self.properties(owner, it))
                }
                "@type" => members(tree, entry)
                    .into_iter()
                    .for_each(|it| self.note(it, Sort::Class, Some(it), Some(tie))),
                keyword if keyword.starts_with('@') => {}
                _ if definition.is_some_and(|it| it.coercion.as_deref() == Some("@json")) => {
                    self.note(entry, Sort::Whole, None, Some(tie));
                }
                _ if has("@list") && tree.values[entry].kind != Kind::Object => {
                    self.list(entry, entry, Some(tie))
                }
                _ if is_map => {
                    tree.values[entry]
                        .children
                        .iter()
                        .for_each(|&it| self.value(it, Some(Tie { is_in_map: true, ..tie })));
                }
                _ => self.value(entry, Some(tie)),
            }
        }
    }
}

/// Whether an object only holds the context and the nodes of the default graph.
pub(super) fn is_wrapper(tree: &Tree<'_>, terms: &Terms, object: usize) -> bool {
    let keys = || tree.values[object].children.iter().map(|&it| terms.keyword(tree.key(it)));
    object == 0
        && keys().any(|it| it == "@graph")
        && keys().all(|it| matches!(it, "@context" | "@graph"))
}

/// A class with a context of its own changes what its node means, and so keeps its name.
pub(super) fn is_marked(tree: &Tree<'_>, terms: &Terms, at: usize, item: &Item) -> bool {
    match item.sort {
        Sort::Class => !terms.get(&tree.scalar(at)).is_some_and(|it| it.has_context),
        Sort::Node => !is_wrapper(tree, terms, at),
        sort => sort == Sort::Value,
    }
}

pub(super) fn marked(tree: &Tree<'_>, terms: &Terms, items: &BTreeMap<usize, Item>) -> String {
    let mut splices = Splices::new(tree.text);
    for (&at, item) in items.iter().filter(|(at, item)| is_marked(tree, terms, **at, item)) {
        let value = &tree.values[at];
        match item.scalar {
            Some(scalar) => {
                splices.replace(tree.values[scalar].span.clone(), format!("\"{MARK}{at}\""))
            }
            None => {
                let comma = if value.children.is_empty() { "" } else { "," };
                splices.insert(value.span.end - 1, format!("{comma}\"@id\":\"{MARK}{at}\""));
            }
        }
    }
    spliced(tree.text, 0..tree.text.len(), &splices.finish())
}
