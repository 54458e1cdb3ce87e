//! From a plan to splices.

use super::spell::Speller;
use super::tree::{Element, Role};
use super::{Slot, Xml};
use crate::patch::Quad;
use crate::read::problems::Fault;
use crate::read::written::outline::Plan;
use crate::read::written::splice::Splices;
use crate::read::written::text::{indent, line_end};
use crate::{Term, TermKind};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

struct Editor<'a, 't> {
    xml: &'a Xml<'a>,
    elements: &'a [Element],
    plan: &'a Plan<'a>,
    speller: Speller<'a>,
    splices: &'a mut Splices<'t>,
    /// The elements with `rdf:parseType="Resource"` that have been given a node of their own.
    unfolded: BTreeSet<usize>,
}

pub(super) fn edit(xml: &Xml<'_>, plan: &Plan<'_>, splices: &mut Splices<'_>) -> Result<(), Fault> {
    if let Some((quad, _)) = plan.added.iter().find(|it| it.0.graph().is_some()) {
        return Err(Fault::new(
            0,
            format!("{quad} is in a named graph, which RDF/XML cannot hold"),
        ));
    }
    let (elements, speller) = (&xml.tree.elements[..], Speller { tree: &xml.tree, plan });
    let mut editor = Editor { xml, elements, plan, speller, splices, unfolded: BTreeSet::new() };
    let mut rewritten = BTreeSet::new();
    for (at, position, new) in plan.respelt.values() {
        match (xml.slots[*at], position) {
            (Slot::Property(element), 1 | 2) if editor.is_simple(element, *at) => {
                _ = rewritten.insert((*at, element))
            }
            _ => editor.respell(*at, *position, new)?,
        }
    }
    rewritten.into_iter().try_for_each(|(at, element)| editor.rewrite(at, element))?;
    editor.add()?;
    BTreeSet::from_iter(plan.nodes_to_label())
        .into_iter()
        .try_for_each(|node| editor.label(node))?;
    // What is nested deepest moves out first.
    let mut removed = Vec::from_iter(plan.removed());
    removed.sort_by_key(|&at| Reverse(xml.statements[at].item.start));
    removed.into_iter().try_for_each(|at| editor.remove(at))
}

impl Editor<'_, '_> {
    /// Whether a property element has only a value, and no node or collection.
    fn is_simple(&self, element: usize, statement: usize) -> bool {
        let is_changed = self
            .plan
            .after(statement)
            .is_some_and(|it| it.triple().object() != self.xml.statements[statement].term(2));
        match self.elements[element].role {
            Role::Markup => is_changed,
            role => role == Role::Property && self.xml.tree.node_in(element).is_none(),
        }
    }

    fn rewrite(&mut self, statement: usize, element: usize) -> Result<(), Fault> {
        let (Some(new), Some(node)) = (self.plan.after(statement), self.elements[element].parent)
        else {
            return Ok(());
        };
        let ([_, property, value], old) =
            (new.triple().terms(), self.xml.statements[statement].term(2));
        if value == old {
            return self.rename(element, property);
        }
        let written = self.speller.property([property, value], node, Some((element, old)))?;
        self.splices.replace(self.elements[element].span.clone(), written);
        Ok(())
    }

    fn respell(&mut self, statement: usize, position: usize, new: &Term) -> Result<(), Fault> {
        let (tree, old) = (&self.xml.tree, self.xml.statements[statement].term(position));
        let named = match (self.xml.slots[statement], position) {
            (Slot::Class(at), 2) | (Slot::Property(at), 1) => return self.rename(at, new),
            (Slot::Attribute(at, number), 2) => {
                let attribute = &self.elements[at].attributes[number];
                let value = match new.kind() {
                    TermKind::Iri => self.speller.iri(new.text(), Some((old.text(), attribute))),
                    _ => self.speller.value(new.text(), &tree.text[attribute.value.clone()]),
                };
                let is_single = tree.text[..attribute.span.end].ends_with('\'');
                self.splices.replace(
                    attribute.value.clone(),
                    if is_single { value.replace('\'', "&apos;") } else { value },
                );
                return Ok(());
            }
            (Slot::Property(at), 0) => self.elements[at].parent,
            (Slot::Property(at), _) => tree.node_in(at),
            (
                Slot::Class(at) | Slot::Attribute(at, _) | Slot::Member(at) | Slot::Implied(at),
                _,
            ) => Some(at),
        };
        if let Some((at, attribute)) =
            named.and_then(|at| Some((at, self.elements[at].identity()?)))
        {
            let name = if self.elements[at].role == Role::Node { "about" } else { "resource" };
            self.splices
                .replace(attribute.span.clone(), self.speller.identity(new, name, at, Some(old)));
        }
        Ok(())
    }

    fn rename(&mut self, element: usize, new: &Term) -> Result<(), Fault> {
        let (name, declaration) = self.speller.name(new, element)?;
        self.set_name(element, &name, &declaration);
        Ok(())
    }

    fn set_name(&mut self, element: usize, name: &str, declaration: &str) {
        let element = &self.elements[element];
        self.splices.replace(element.name.clone(), [name, declaration].concat());
        if !element.is_empty_tag() {
            let start = element.content.end + "</".len();
            self.splices.replace(start..start + element.name.len(), name);
        }
    }

    /// What goes before an element that is to stand level with this one.
    fn new_line(&self, element: usize) -> String {
        let text = self.xml.tree.text;
        indent(text, self.elements[element].span.start)
            .map_or(String::new(), |it| [line_end(text), it].concat())
    }

    fn add(&mut self) -> Result<(), Fault> {
        let mut first_children = BTreeMap::<usize, (String, &Term)>::new();
        for (quad, host) in &self.plan.added {
            let [subject, property, value] = quad.triple().terms();
            match host.map(|at| (at, self.xml.slots[at])) {
                Some((host, Slot::Property(element))) => {
                    let node = self.elements[element].parent.unwrap_or(element);
                    let is_sibling = self.xml.statements[host].term(1) == property
                        && self.xml.tree.node_in(element).is_none();
                    let model = is_sibling.then(|| (element, self.xml.statements[host].term(2)));
                    let new = self.new_line(element)
                        + &self.speller.property([property, value], node, model)?;
                    self.splices.insert(self.elements[element].span.end, new);
                }
                Some((_, Slot::Class(node) | Slot::Attribute(node, _))) => {
                    let new = self.inner_line(node)
                        + &self.speller.property([property, value], node, None)?;
                    first_children.entry(node).or_insert((String::new(), subject)).0 += &new;
                }
                _ => self.describe(quad)?,
            }
        }
        first_children.into_iter().try_for_each(|(node, (new, _))| self.prepend(node, &new))
    }

    fn inner_line(&self, node: usize) -> String {
        let deeper = || {
            Some(self.new_line(node))
                .filter(|it| !it.is_empty())
                .map_or(String::new(), |it| it + "  ")
        };
        self.elements[node].children.first().map_or_else(deeper, |&it| self.new_line(it))
    }

    fn prepend(&mut self, node: usize, children: &str) -> Result<(), Fault> {
        let element = &self.elements[node];
        if !element.is_empty_tag() {
            self.splices.insert(element.content.start, children);
            return Ok(());
        }
        let is_own = |&at: &usize| matches!(self.xml.slots[at], Slot::Class(it) if it == node);
        let name = match self.plan.fates.keys().copied().find(is_own).map(|at| self.plan.after(at))
        {
            Some(Some(new)) => self.speller.name(new.triple().object(), node)?.0,
            Some(None) => self.speller.rdf("Description", node),
            None => self.xml.tree.text[element.name.clone()].into(),
        };
        let end = format!(">{children}{}</{name}>", self.new_line(node));
        self.splices.replace(element.span.end - "/>".len()..element.span.end, end);
        Ok(())
    }

    /// Adds a node element after the top-level one that holds `near`.
    fn add_node(&mut self, near: usize, node: &str) -> Result<(), Fault> {
        let is_top = |&it: &usize| {
            self.elements[it].parent.is_some_and(|it| self.elements[it].role == Role::Root)
        };
        let top = self.xml.tree.ancestry(near).find(is_top);
        let cause = "a second node cannot be added to a file with no rdf:RDF round the first";
        let top = top.ok_or_else(|| Fault::new(self.elements[near].span.start, cause))?;
        self.splices.insert(self.elements[top].span.end, self.new_line(top) + node);
        Ok(())
    }

    fn describe(&mut self, quad: &Quad) -> Result<(), Fault> {
        let [subject, property, value] = quad.triple().terms();
        let last = self.elements[0].children.last().copied().unwrap_or(0);
        let (name, identity) =
            (self.speller.rdf("Description", 0), self.speller.identity(subject, "about", 0, None));
        let child = self.inner_line(last) + &self.speller.property([property, value], 0, None)?;
        self.add_node(last, &format!("<{name} {identity}>{child}{}</{name}>", self.new_line(last)))
    }

    fn refusal(&self, at: usize) -> Fault {
        Fault::new(at, "this change cannot be written in the short form that stands here")
    }

    fn label(&mut self, node: &Term) -> Result<(), Fault> {
        let at = *self
            .xml
            .homes
            .get(node)
            .ok_or_else(|| Fault::new(0, "a cell of a collection cannot be named"))?;
        let identity = format!(" {}", self.speller.identity(node, "about", at, None));
        if self.elements[at].role == Role::Resource {
            return self.unfold(at, &identity);
        }
        self.splices.insert(self.elements[at].attributes_end(), identity);
        Ok(())
    }

    fn unfold(&mut self, at: usize, attributes: &str) -> Result<(), Fault> {
        let (element, name) = (&self.elements[at], self.speller.rdf("Description", at));
        if element.is_empty_tag() {
            return Err(self.refusal(element.span.start));
        }
        self.splices.insert(element.content.start, format!("<{name}{attributes}>"));
        self.splices.insert(element.content.end, format!("</{name}>"));
        element
            .rdf("parseType")
            .into_iter()
            .for_each(|it| self.splices.replace(it.span.clone(), ""));
        self.unfolded.insert(at);
        Ok(())
    }

    fn remove(&mut self, statement: usize) -> Result<(), Fault> {
        let (tree, item) = (&self.xml.tree, self.xml.statements[statement].item.clone());
        match self.xml.slots[statement] {
            Slot::Class(at) => self.set_name(at, &self.speller.rdf("Description", at), ""),
            Slot::Attribute(..) => {
                self.splices.replace(tree.text[..item.start].trim_end().len()..item.end, "")
            }
            Slot::Property(at) => {
                let is_labelled =
                    self.plan.nodes_to_label().contains(self.xml.statements[statement].term(2));
                if self.plan.keeps_any(&item) && !(is_labelled && tree.node_in(at).is_none()) {
                    self.move_out(at)?;
                }
                self.splices.delete_lines(item);
            }
            // It goes with its collection, if it can go at all.
            Slot::Member(at) | Slot::Implied(at) => {
                let mut around = tree.ancestry(at).map(|it| &self.elements[it]);
                let whole = around.find(|it| matches!(it.role, Role::Collection | Role::Property));
                if whole.is_none_or(|it| self.plan.keeps_any(&it.span)) {
                    return Err(self.refusal(item.start));
                }
            }
        }
        Ok(())
    }

    /// Makes a top-level element of the node in `property`, with all that it inherited there.
    fn move_out(&mut self, property: usize) -> Result<(), Fault> {
        let (tree, element) = (&self.xml.tree, &self.elements[property]);
        let node =
            tree.node_in(property).filter(|&it| it != property || element.role == Role::Resource);
        let node = node.ok_or_else(|| self.refusal(element.span.start))?;
        if node == property && !self.unfolded.contains(&node) {
            self.unfold(node, "")?;
        }
        let own = self.elements[node].attributes.iter().filter(|_| node != property);
        let mut seen = BTreeSet::from_iter(own.map(|it| &it.name));
        let inherited =
            tree.inherited(property).filter(|it| it.span.start > self.elements[0].content.start);
        let inherited = inherited.filter(|it| seen.insert(&it.name));
        let inherited =
            String::from_iter(inherited.flat_map(|it| [" ", &tree.text[it.span.clone()]]));
        let mut moved = self.splices.take(if node == property {
            element.content.clone()
        } else {
            self.elements[node].span.clone()
        });
        moved.insert_str(
            moved.find([' ', '\t', '\r', '\n', '/', '>']).unwrap_or(moved.len()),
            &inherited,
        );
        self.add_node(property, &moved)
    }
}
