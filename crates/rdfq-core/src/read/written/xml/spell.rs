//! New names, text and properties, in the manner of those they replace.

use super::tree::{Attribute, Tree};
use crate::read::problems::Fault;
use crate::read::written::outline::Plan;
use crate::read::written::text::{in_same_namespace, line_end, spelt_like};
use crate::vocabulary::{rdf, xsd};
use crate::{Term, TermKind};

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
}

/// A namespace and a name, if the IRI ends in something that XML takes for one.
pub(super) fn split(term: &Term) -> Option<(&str, &str)> {
    let iri = term.as_ref().as_iri()?;
    iri.char_indices().map(|(at, _)| iri.split_at(at)).find(|it| is_name(it.1))
}

pub(super) struct Speller<'a> {
    pub tree: &'a Tree<'a>,
    pub plan: &'a Plan<'a>,
}

impl Speller<'_> {
    /// A name for use in `element`, and the declaration of its prefix if it needs one.
    pub fn name(&self, term: &Term, element: usize) -> Result<(String, String), Fault> {
        let tree = self.tree;
        let declared = tree.inherited(element).filter_map(|it| {
            let prefix = it.name.strip_prefix("xmlns")?.trim_start_matches(':');
            let local = term
                .text()
                .strip_prefix(tree.namespace(element, prefix)?)
                .filter(|it| is_name(it))?;
            Some(if prefix.is_empty() { local.into() } else { format!("{prefix}:{local}") })
        });
        if let Some(name) = declared.min_by_key(String::len) {
            return Ok((name, String::new()));
        }
        let unnameable = || {
            Fault::new(tree.elements[element].span.start, format!("{term} cannot be a name in XML"))
        };
        let (namespace, local) = split(term).ok_or_else(unnameable)?;
        let mut prefix = String::from("ns");
        while tree.namespace(element, &prefix).is_some() {
            prefix.push('x');
        }
        Ok((
            format!("{prefix}:{local}"),
            format!(" xmlns:{prefix}=\"{}\"", self.value(namespace, "")),
        ))
    }

    /// `rdf:` and `name`, under the prefix that the file has for it.
    pub fn rdf(&self, name: &str, element: usize) -> String {
        let declared = self.tree.inherited(element).filter(|it| it.text == rdf::NAMESPACE);
        format!(
            "{}:{name}",
            declared.filter_map(|it| it.name.strip_prefix("xmlns:")).next().unwrap_or("rdf")
        )
    }

    pub fn value(&self, text: &str, old: &str) -> String {
        spelt_like(old, text, |c| match c {
            '"' => vec!["&quot;".into()],
            '\'' => vec!["'".into(), "&apos;".into()],
            '\n' | '\t' => vec![format!("&#{};", u32::from(c))],
            _ => references(c),
        })
    }

    fn content(&self, text: &str, old: &str) -> String {
        let is_plain = !text.contains("]]>") && !text.contains('\r');
        let newline = line_end(self.tree.text);
        if old.starts_with("<![CDATA[") && is_plain {
            return format!("<![CDATA[{}]]>", text.replace('\n', newline));
        }
        spelt_like(old, text, |c| match c {
            '"' => vec!["&quot;".into(), c.into()],
            '\'' => vec!["&apos;".into(), c.into()],
            '>' if is_plain => vec![c.into(), "&gt;".into()],
            '\n' => vec!["&#10;".into(), "&#xA;".into(), newline.into()],
            _ => references(c),
        })
    }

    /// The value of an attribute that holds an IRI.
    pub fn iri(&self, iri: &str, model: Option<(&str, &Attribute)>) -> String {
        let written = model.map_or("", |it| &self.tree.text[it.1.value.clone()]);
        let alike = model.and_then(|(old, _)| in_same_namespace(written, old, iri));
        let entities = self.tree.entities.iter().filter(|it| it.1.contains(':'));
        let shortened = entities.filter_map(|(name, start)| {
            Some(format!("&{name};{}", self.value(iri.strip_prefix(start.as_str())?, "")))
        });
        alike
            .or(shortened.min_by_key(|it| (it.len(), it.clone())))
            .unwrap_or_else(|| self.value(iri, written))
    }

    /// The attribute that names `node`, where `name` is the one for an IRI.
    pub fn identity(&self, node: &Term, name: &str, element: usize, old: Option<&Term>) -> String {
        let model = self.tree.elements[element].identity();
        let quote = model.map_or("\"", |it| &self.tree.text[it.value.end..it.span.end]);
        let (name, value) = match (node.kind(), model.zip(old)) {
            (TermKind::Blank, _) => ("nodeID", self.plan.label(node)),
            (_, Some((model, old))) if old.kind() == TermKind::Iri => {
                let alike = in_same_namespace(&model.text, old.text(), node.text());
                match alike.filter(|it| is_name(it) && model.is_rdf("ID")) {
                    Some(id) => ("ID", id),
                    None => (
                        name,
                        self.iri(
                            node.text(),
                            Some((old.text(), model)).filter(|_| !model.is_rdf("ID")),
                        ),
                    ),
                }
            }
            _ => (name, self.iri(node.text(), None)),
        };
        format!("{}={quote}{value}{quote}", self.rdf(name, element))
    }

    /// A property element for use in `node`. The model is one that stands there, with its value.
    pub fn property(
        &self,
        [property, value]: [&Term; 2],
        node: usize,
        model: Option<(usize, &Term)>,
    ) -> Result<String, Fault> {
        let (tree, (name, declaration)) = (self.tree, self.name(property, node)?);
        let model = model.filter(|it| {
            tree.elements[it.0].attributes.iter().all(|it| !it.name.starts_with("xmlns"))
        });
        let (like, old) = (model.map(|it| &tree.elements[it.0]), model.map(|it| it.1));
        let raw = |it: &Attribute| format!(" {}", &tree.text[it.span.clone()]);
        match value.kind() {
            TermKind::Triple => Err(Fault::new(
                tree.elements[node].span.start,
                "a triple term cannot be written here",
            )),
            TermKind::Iri | TermKind::Blank => {
                let link = model.filter(|it| tree.elements[it.0].identity().is_some());
                let end = like
                    .filter(|it| it.is_empty_tag())
                    .map_or("/>", |it| &tree.text[it.attributes_end()..it.span.end]);
                let identity = self.identity(
                    value,
                    "resource",
                    link.map_or(node, |it| it.0),
                    link.map(|it| it.1),
                );
                Ok(format!("<{name}{declaration} {identity}{end}"))
            }
            TermKind::Literal => {
                let own = |name: &str| {
                    like?.attributes.iter().find(|it| it.name == name || it.is_rdf(name))
                };
                let around = tree
                    .inherited(node)
                    .find(|it| it.name == "xml:lang")
                    .map(|it| it.text.to_lowercase());
                let sort = match (value.language(), value.datatype().unwrap_or(xsd::STRING)) {
                    (Some(tag), _) => {
                        match own("xml:lang").filter(|it| it.text.eq_ignore_ascii_case(tag)) {
                            Some(same) => raw(same),
                            None if around.as_deref() == Some(tag) => String::new(),
                            None => format!(" xml:lang=\"{}\"", self.value(tag, "")),
                        }
                    }
                    (None, datatype) => match own("datatype").zip(old.and_then(Term::datatype)) {
                        Some((same, old)) if old == datatype => raw(same),
                        _ if datatype == xsd::STRING && around.is_none() => String::new(),
                        other => {
                            let iri =
                                self.iri(datatype, other.map(|(written, old)| (old, written)));
                            format!(" {}=\"{iri}\"", self.rdf("datatype", node))
                        }
                    },
                };
                let written = like
                    .filter(|it| it.rdf("parseType").is_none())
                    .map(|it| &tree.text[it.content.clone()]);
                let content = match written {
                    Some(same)
                        if old.is_some_and(|it| {
                            it.kind() == value.kind() && it.text() == value.text()
                        }) =>
                    {
                        same.into()
                    }
                    _ => self.content(value.text(), written.unwrap_or_default()),
                };
                Ok(format!("<{name}{declaration}{sort}>{content}</{name}>"))
            }
        }
    }
}

fn references(c: char) -> Vec<String> {
    let code = u32::from(c);
    match c {
        '<' => vec!["&lt;".into()],
        '>' => vec!["&gt;".into()],
        '&' => vec!["&amp;".into()],
        '\r' => vec!["&#xD;".into(), "&#13;".into()],
        _ if c.is_ascii() => Vec::new(),
        _ => vec![format!("&#{code};"), format!("&#x{code:X};"), format!("&#x{code:x};"), c.into()],
    }
}
