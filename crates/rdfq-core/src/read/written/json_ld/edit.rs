//! From a plan to splices.

use super::JsonLd;
use super::items::{Sort, is_wrapper};
use super::spell::Speller;
use crate::Term;
use crate::patch::Quad;
use crate::read::problems::Fault;
use crate::read::written::json::{Kind, Tree, quoted};
use crate::read::written::outline::Plan;
use crate::read::written::splice::Splices;
use crate::read::written::text::in_same_namespace;
use std::collections::{BTreeMap, BTreeSet};

struct Editor<'a, 't> {
    document: &'a JsonLd<'a>,
    tree: &'a Tree<'a>,
    plan: &'a Plan<'a>,
    speller: Speller<'a>,
    splices: &'a mut Splices<'t>,
    removed: BTreeSet<usize>,
    /// More members for arrays and objects.
    added: BTreeMap<usize, Vec<String>>,
    /// More values for keys that have a single one.
    beside: BTreeMap<usize, Vec<String>>,
    /// The keys that objects have been given.
    new_keys: BTreeSet<(usize, String)>,
}

pub(super) fn edit(
    document: &JsonLd<'_>,
    plan: &Plan<'_>,
    splices: &mut Splices<'_>,
) -> Result<(), Fault> {
    let (speller, (removed, added, beside, new_keys)) =
        (Speller { document, plan }, Default::default());
    let mut editor = Editor {
        document,
        tree: &document.tree,
        plan,
        speller,
        splices,
        removed,
        added,
        beside,
        new_keys,
    };
    plan.respelt.values().for_each(|(at, position, new)| editor.respell(*at, *position, new));
    let mut moved = editor.remove()?;
    let rest = editor.add_to_nodes();
    for node in BTreeSet::from_iter(plan.nodes_to_label()) {
        let object = *document
            .homes
            .get(node)
            .ok_or_else(|| Fault::new(0, "a cell of a list cannot be named"))?;
        let id = document.tree.entry(document.terms.alias("@id"), &editor.speller.name(node, None));
        editor.added.entry(object).or_default().push(id);
    }
    let mut nodes = Vec::from_iter(rest.into_iter().map(|quad| (editor.node(quad), quad.graph())));
    // What is nested deepest moves out first.
    moved.sort_by_key(|&(item, _)| std::cmp::Reverse(item));
    for (item, graph) in moved {
        let span = document.tree.values[item].span.clone();
        editor.flush(|at| at >= item && document.tree.values[at].span.end <= span.end);
        nodes.push((editor.splices.take(span), graph));
    }
    editor.add_to_top(nodes);
    editor.flush(|_| true);
    Ok(())
}

impl<'a> Editor<'a, '_> {
    fn respell(&mut self, at: usize, position: usize, new: &Term) {
        let (statement, slot) = (&self.document.statements[at], self.document.slots[at]);
        let (old, Some(token)) = (statement.term(position), statement.tokens[position].clone())
        else {
            return;
        };
        let written = &self.tree.text[token.clone()];
        let is_value =
            |it: &super::Slot| !it.is_reverse && self.document.items[&it.item].sort == Sort::Value;
        match (position, slot) {
            (1, Some(slot)) => {
                let (key, object) = (
                    self.tree.key(slot.tie.entry),
                    self.tree.values[slot.tie.entry].parent.unwrap_or(0),
                );
                let terms = &self.document.terms;
                let alike = in_same_namespace(key, old.text(), new.text())
                    .filter(|_| terms.get(key).is_none());
                let alike = alike.filter(|it| terms.get(it).is_none());
                let example = self
                    .example(new)
                    .map(|it| it.1)
                    .filter(|it| !it.starts_with('@') && terms.keyword(it) == *it);
                let example = example.filter(|it| terms.get(it).is_none_or(|it| it.is_plain()));
                let key = self.free_key(object, example.map(Into::into).or(alike), new);
                self.splices.replace(token, quoted(&key, written));
            }
            (2, Some(slot)) if is_value(&slot) => match self.speller.scalar(new, at) {
                Some(scalar) => self.splices.replace(token, scalar),
                None => self
                    .splices
                    .replace(self.tree.values[slot.item].span.clone(), self.speller.explicit(new)),
            },
            _ => self.splices.replace(token, self.speller.name(new, Some((old, written)))),
        }
    }

    /// A statement of `property`, and its key.
    fn example(&self, property: &Term) -> Option<(usize, &'a str)> {
        let at =
            *self.document.examples.get(property).filter(|_| self.document.terms.is_uniform())?;
        Some((at, self.tree.key(self.document.slots[at]?.tie.entry)))
    }

    /// `wanted`, unless the object has that key already.
    fn free_key(&mut self, object: usize, wanted: Option<String>, property: &Term) -> String {
        let is_taken = |key: &String| {
            self.new_keys.contains(&(object, key.clone()))
                || self.tree.member(object, key).is_some_and(|it| !self.removed.contains(&it))
        };
        let mut keys = wanted.into_iter().chain([self.document.terms.compact(property.text())]);
        let key = keys.find(|it| !is_taken(it)).unwrap_or_else(|| property.text().into());
        self.new_keys.insert((object, key.clone()));
        key
    }

    /// Gives the nodes that lose their link and keep other facts, each with its graph.
    fn remove(&mut self) -> Result<Vec<(usize, Option<&'a Term>)>, Fault> {
        let (document, values, mut moved) = (self.document, &self.tree.values, Vec::new());
        for at in self.plan.removed() {
            let statement = &document.statements[at];
            let refusal = || {
                Fault::new(
                    statement.places[2],
                    "this change cannot be written in the short form that stands here",
                )
            };
            let Some(slot) = document.slots[at].filter(|it| !it.tie.is_in_list) else {
                // It goes with its list, if it can go at all.
                let entry = document.slots[at].map(|it| &values[it.tie.entry].span);
                if entry.is_some_and(|it| self.plan.keeps_any(it)) {
                    return Err(refusal());
                }
                continue;
            };
            if self.plan.keeps_any(&statement.item) {
                if document.items[&slot.item].sort != Sort::Node {
                    return Err(refusal());
                }
                moved.push((slot.item, statement.quad.graph()));
            }
            let mut gone = slot.item;
            while self.removed.insert(gone)
                && gone != slot.tie.entry
                && let Some(parent) = values[gone].parent
                && values[parent].children.iter().all(|it| self.removed.contains(it))
            {
                gone = parent;
            }
        }
        Ok(moved)
    }

    /// Gives the quads whose subject has no object to go into.
    fn add_to_nodes(&mut self) -> Vec<&'a Quad> {
        let (mut rest, mut entries) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (quad, host) in &self.plan.added {
            let [_, property, value] = quad.triple().terms();
            let Some((host, slot)) = host.and_then(|at| Some((at, self.document.slots[at]?)))
            else {
                rest.push(quad);
                continue;
            };
            let is_sibling = self.plan.has_property(host, quad);
            match self.speller.beside(value, host).filter(|_| is_sibling) {
                Some(new) => match self.tree.values[slot.item]
                    .parent
                    .filter(|&it| self.tree.values[it].kind == Kind::Array)
                {
                    Some(array) => self.added.entry(array).or_default().push(new),
                    None => self.beside.entry(slot.item).or_default().push(new),
                },
                None => entries.entry((slot.tie.owner, property)).or_default().push(value),
            }
        }
        for ((owner, property), values) in entries {
            let entry = self.entry(owner, property, &values);
            self.added.entry(owner).or_default().push(entry);
        }
        rest
    }

    fn entry(&mut self, object: usize, property: &Term, values: &[&Term]) -> String {
        let alike = self.example(property).and_then(|(at, key)| {
            Some((
                key.to_owned(),
                values.iter().map(|it| self.speller.beside(it, at)).collect::<Option<Vec<_>>>()?,
            ))
        });
        let key = self.free_key(object, alike.as_ref().map(|it| it.0.clone()), property);
        let plain = || values.iter().map(|it| self.speller.plain(it)).collect();
        match &alike.filter(|it| it.0 == key).map_or_else(plain, |it| it.1)[..] {
            [only] => self.tree.entry(&key, only),
            all => self.tree.entry(&key, &format!("[{}]", all.join(", "))),
        }
    }

    fn node(&mut self, quad: &Quad) -> String {
        let [subject, property, value] = quad.triple().terms();
        let id =
            self.tree.entry(self.document.terms.alias("@id"), &self.speller.name(subject, None));
        let key = self.document.terms.compact(property.text());
        format!("{{{id}, {}}}", self.tree.entry(&key, &self.speller.plain(value)))
    }

    fn add_to_top(&mut self, nodes: Vec<(String, Option<&Term>)>) {
        let (tree, terms) = (self.tree, &self.document.terms);
        let in_graph = |(node, graph): (String, Option<&Term>)| match graph {
            Some(name) => self
                .speller
                .object(&[("@id", self.speller.name(name, None)), ("@graph", format!("[{node}]"))]),
            None => node,
        };
        let nodes = Vec::from_iter(nodes.into_iter().map(in_graph));
        let keyword = if is_wrapper(tree, terms, 0) { "@graph" } else { "@included" };
        let holder = tree.values[0]
            .children
            .iter()
            .copied()
            .find(|&it| terms.keyword(tree.key(it)) == keyword);
        match holder.or((tree.values[0].kind == Kind::Array).then_some(0)) {
            _ if nodes.is_empty() => {}
            Some(array) if tree.values[array].kind == Kind::Array => {
                self.added.entry(array).or_default().extend(nodes)
            }
            Some(single) => self.beside.entry(single).or_default().extend(nodes),
            None => self
                .added
                .entry(0)
                .or_default()
                .push(tree.entry(keyword, &format!("[{}]", nodes.join(", ")))),
        }
    }

    /// Makes the changes to the members of the arrays and objects that `is_due` accepts.
    fn flush(&mut self, is_due: impl Fn(usize) -> bool) {
        let is_in_due = |&it: &usize| self.tree.values[it].parent.is_some_and(&is_due);
        for (single, more) in self.beside.extract_if(.., |it, _| is_in_due(it)) {
            let span = &self.tree.values[single].span;
            self.splices.insert(span.start, "[");
            self.splices.insert(span.end, format!(", {}]", more.join(", ")));
        }
        let removed = self.removed.extract_if(.., is_in_due).collect();
        let added = self.added.extract_if(.., |&it, _| is_due(it)).collect();
        self.tree.edit(&removed, &added, self.splices);
    }
}
