//! Microdata, as [Microdata to RDF](https://www.w3.org/TR/microdata-rdf/) reads it.

use super::{Page, attribute, text_of, time_of};
use crate::article::DEEPEST;
use crate::iris::is_iri;
use dom_query::{Document, NodeId, NodeRef};
use rdfq_core::internal::rdf;
use rdfq_core::{BoxError, Term, TermKind};
use rustc_hash::{FxHashMap, FxHashSet};

struct Items<'a, 'p> {
    by_id: FxHashMap<String, NodeRef<'a>>,
    /// `itemref` can lead to an item twice, or back to itself.
    seen: FxHashMap<NodeId, Term>,
    page: &'a mut Page<'p>,
}

pub(super) fn read<'a>(html: &'a Document, page: &'a mut Page<'_>) -> Result<(), BoxError> {
    let with_ids = html.select("[id]");
    let by_id =
        with_ids.nodes().iter().rev().filter_map(|it| Some((attribute(it, "id")?, *it))).collect();
    let mut items = Items { by_id, seen: FxHashMap::default(), page };
    // An item that is a property of none, being outside all, still states what it holds.
    html.select("[itemscope]")
        .nodes()
        .iter()
        .try_for_each(|item| items.item(*item, None, 0).map(drop))
}

impl<'a> Items<'a, '_> {
    fn item(
        &mut self,
        item: NodeRef<'a>,
        vocabulary: Option<&str>,
        depth: usize,
    ) -> Result<Term, BoxError> {
        if let Some(subject) = self.seen.get(&item.id) {
            return Ok(subject.clone());
        } else if depth > DEEPEST {
            return Err(format!("its items are nested deeper than {DEEPEST}").into());
        }
        let named = attribute(&item, "itemid")
            .map(|it| self.page.link(&it))
            .filter(|it| it.kind() == TermKind::Iri);
        let subject = named.unwrap_or_else(|| self.page.new_node());
        self.seen.insert(item.id, subject.clone());
        let types = attribute(&item, "itemtype").unwrap_or_default();
        let types = Vec::from_iter(types.split_whitespace().filter(|it| is_iri(it)));
        types.iter().for_each(|it| self.page.add(&subject, &Term::iri(rdf::TYPE), Term::iri(it)));
        let vocabulary =
            types.first().and_then(|it| Some(&it[..=it.rfind(['#', '/'])?])).or(vocabulary);
        for element in self.properties(item) {
            let value = if element.has_attr("itemscope") {
                self.item(element, vocabulary, depth + 1)?
            } else {
                self.value(&element)
            };
            for name in attribute(&element, "itemprop").unwrap_or_default().split_whitespace() {
                let own = || {
                    format!("{}#", self.page.address.as_str().split('#').next().unwrap_or_default())
                };
                let mut property = if is_iri(name) {
                    name.into()
                } else {
                    vocabulary.map_or_else(own, str::to_owned)
                };
                if !is_iri(name) {
                    crate::iris::push_escaped(&mut property, name);
                }
                self.page.add(&subject, &Term::iri(&property), value.clone());
            }
        }
        Ok(subject)
    }

    /// The elements with `itemprop` in an item and in those that it refers to, but not in their own items.
    fn properties(&self, item: NodeRef<'a>) -> Vec<NodeRef<'a>> {
        let references = attribute(&item, "itemref").unwrap_or_default();
        let mut waiting = Vec::from_iter(
            references.split_whitespace().rev().filter_map(|it| self.by_id.get(it).copied()),
        );
        waiting.extend(item.children_it(true));
        let (mut found, mut met) = (Vec::new(), FxHashSet::from_iter([item.id]));
        while let Some(element) = waiting.pop() {
            if met.insert(element.id) {
                found.extend(element.has_attr("itemprop").then_some(element));
                waiting
                    .extend(element.children_it(true).filter(|_| !element.has_attr("itemscope")));
            }
        }
        found
    }

    fn value(&self, element: &NodeRef<'_>) -> Term {
        let link = |name| attribute(element, name).map(|it| self.page.link(&it));
        let own = match &*element.node_name().unwrap_or_default() {
            _ if element.has_attr("content") => None,
            "a" | "area" | "link" => link("href"),
            "audio" | "embed" | "iframe" | "img" | "source" | "track" | "video" => link("src"),
            "object" => link("data"),
            "data" | "meter" => attribute(element, "value").map(|it| Term::string(&it)),
            "time" => Some(time_of(element)),
            _ => None,
        };
        own.unwrap_or_else(|| text_of(element, attribute(element, "content")))
    }
}
