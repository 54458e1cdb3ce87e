//! New JSON for a term, in the manner of a value under the same key.

use super::JsonLd;
use super::items::Sort;
use crate::read::written::json::{Kind, is_bare, quoted};
use crate::read::written::outline::Plan;
use crate::read::written::text::in_same_namespace;
use crate::vocabulary::xsd;
use crate::{Term, TermKind};

pub(super) struct Speller<'a> {
    pub document: &'a JsonLd<'a>,
    pub plan: &'a Plan<'a>,
}

impl Speller<'_> {
    /// The string that names a node. The model is another, with the string that names it.
    pub fn name(&self, node: &Term, model: Option<(&Term, &str)>) -> String {
        if node.kind() == TermKind::Blank {
            return quoted(&format!("_:{}", self.plan.label(node)), "");
        }
        let terms = &self.document.terms;
        let model = model.filter(|it| it.0.kind() == TermKind::Iri);
        let written = model.map_or("", |it| it.1);
        let text: String = serde_json::from_str(written).unwrap_or_default();
        let alike = model.filter(|_| terms.get(&text).is_none());
        let alike = alike.and_then(|it| in_same_namespace(&text, it.0.text(), node.text()));
        let name = alike
            .filter(|it| terms.get(it).is_none())
            .unwrap_or_else(|| terms.compact(node.text()));
        quoted(&name, written)
    }

    pub fn object(&self, members: &[(&str, String)]) -> String {
        let JsonLd { tree, terms, .. } = self.document;
        let members = members.iter().map(|(key, value)| tree.entry(terms.alias(key), value));
        format!("{{{}}}", Vec::from_iter(members).join(", "))
    }

    /// A form that means the same under any key.
    pub fn explicit(&self, term: &Term) -> String {
        let text = ("@value", quoted(term.text(), ""));
        match (term.language(), term.datatype()) {
            (_, None) => self.object(&[("@id", self.name(term, None))]),
            (Some(tag), _) => self.object(&[text, ("@language", quoted(tag, ""))]),
            (_, Some(xsd::STRING)) => self.object(&[text]),
            (_, Some(datatype)) => {
                self.object(&[text, ("@type", self.name(&Term::iri(datatype), None))])
            }
        }
    }

    /// For a key with no definition.
    pub fn plain(&self, term: &Term) -> String {
        match term.datatype() {
            Some(xsd::STRING) if !self.document.terms.has_language => quoted(term.text(), ""),
            _ => self.explicit(term),
        }
    }

    /// What can stand in place of the string or number of a statement's value, if anything can.
    pub fn scalar(&self, term: &Term, statement: usize) -> Option<String> {
        let JsonLd { tree, items, statements, slots, .. } = self.document;
        let (old, scalar) = (statements[statement].term(2), items[&slots[statement]?.item].scalar?);
        let written = tree.written(scalar);
        if (old.datatype(), old.language()) != (term.datatype(), term.language()) {
            return None;
        }
        let is_canonical = |text: &str| text.parse::<i32>().is_ok_and(|it| it.to_string() == text);
        match (term.datatype(), tree.values[scalar].kind) {
            (None, _) => Some(self.name(term, Some((old, written)))),
            (_, Kind::String) => Some(quoted(term.text(), written)),
            (Some(xsd::BOOLEAN), _) if is_bare(term.text()) && !is_canonical(term.text()) => {
                Some(term.text().into())
            }
            (Some(xsd::BOOLEAN | xsd::DOUBLE), _) => None,
            _ => is_canonical(term.text()).then(|| term.text().into()),
        }
    }

    /// A value to stand under the key of a statement, or `None` if that key cannot have it.
    pub fn beside(&self, term: &Term, statement: usize) -> Option<String> {
        let slot = self.document.slots[statement].filter(|it| self.document.takes_more(*it))?;
        let item = &self.document.items[&slot.item];
        let scalar = self.scalar(term, statement).filter(|_| item.scalar == Some(slot.item));
        if item.sort == Sort::Class { scalar } else { scalar.or_else(|| Some(self.explicit(term))) }
    }
}
