//! RDFa, by the [processing sequence](https://www.w3.org/TR/rdfa-core/#s_sequence) of RDFa Core 1.1.
//! The members of an `inlist` are plain values, and markup in a literal is left out.

use super::{Page, attribute, text_of, time_of};
use crate::article::DEEPEST;
use crate::iris::is_iri;
use dom_query::NodeRef;
use rdfq_core::internal::{WELL_KNOWN_PREFIXES, rdf};
use rdfq_core::{BoxError, Term};
use std::borrow::Cow;

/// Pages use these without declaring them.
const OPEN_GRAPH: [(&str, &str); 3] = [
    ("og", "http://ogp.me/ns#"),
    ("article", "http://ogp.me/ns/article#"),
    ("dc", "http://purl.org/dc/terms/"),
];

#[derive(Clone)]
struct Scope {
    /// The parent's subject.
    subject: Term,
    /// What a child is about, unless it says otherwise.
    object: Term,
    /// The properties that wait for a child's subject, each with whether it leads to that.
    hanging: Vec<(Term, bool)>,
    vocabulary: Option<String>,
    prefixes: Vec<(String, String)>,
}

pub(super) fn read(root: NodeRef<'_>, page: &mut Page<'_>) -> Result<(), BoxError> {
    let own = page.link("");
    let scope = Scope {
        subject: own.clone(),
        object: own,
        hanging: Vec::new(),
        vocabulary: None,
        prefixes: Vec::new(),
    };
    root.element_children().iter().try_for_each(|it| element(it, &scope, page, 0))
}

fn element(
    node: &NodeRef<'_>,
    outer: &Scope,
    page: &mut Page<'_>,
    depth: usize,
) -> Result<(), BoxError> {
    if depth > DEEPEST {
        return Err(format!("the page is nested deeper than {DEEPEST} elements").into());
    }
    let mut scope = Cow::Borrowed(outer);
    if let Some(vocabulary) = attribute(node, "vocab") {
        scope.to_mut().vocabulary = Some(vocabulary).filter(|it| is_iri(it));
    }
    for declared in node.attrs() {
        if let Some(prefix) = declared.name.local.strip_prefix("xmlns:") {
            scope.to_mut().prefixes.push((prefix.into(), declared.value.to_string()));
        }
    }
    if let Some(declared) = attribute(node, "prefix") {
        let words = Vec::from_iter(declared.split_whitespace());
        let pairs = words.as_chunks().0.iter().filter_map(|[prefix, iri]| {
            Some((prefix.strip_suffix(':')?.to_lowercase(), (*iri).into()))
        });
        scope.to_mut().prefixes.extend(pairs);
    }
    if ["about", "href", "property", "rel", "resource", "rev", "src", "typeof"]
        .iter()
        .any(|it| node.has_attr(it))
    {
        state(node, scope.to_mut(), page);
    }
    node.element_children().iter().try_for_each(|it| element(it, &scope, page, depth + 1))
}

/// Adds the element's triples, and makes `scope` that of its children.
fn state(node: &NodeRef<'_>, scope: &mut Scope, page: &mut Page<'_>) {
    let has = |name| node.has_attr(name);
    let terms = |name| {
        Vec::from_iter(
            attribute(node, name)
                .unwrap_or_default()
                .split_whitespace()
                .filter_map(|it| scope.term(it)),
        )
    };
    // Beside `property`, HTML's own kinds of link, such as "nofollow", are no properties.
    let is_relation =
        |name| attribute(node, name).is_some_and(|it| !has("property") || it.contains(':'));
    let links = [("rel", true), ("rev", false)].into_iter().filter(|it| is_relation(it.0));
    let links =
        Vec::from_iter(links.flat_map(|(name, is_forward)| {
            terms(name).into_iter().map(move |it| (it, is_forward))
        }));
    let (properties, types, datatype) =
        (terms("property"), terms("typeof"), terms("datatype").pop());
    let about = attribute(node, "about").map(|it| scope.resource(&it, page));
    let target = attribute(node, "resource").map(|it| scope.resource(&it, page)).or_else(|| {
        attribute(node, "href").or_else(|| attribute(node, "src")).map(|it| page.link(&it))
    });
    let is_linking = is_relation("rel") || is_relation("rev");
    let is_text = has("content") || has("datatype");
    let is_top = matches!(&*node.node_name().unwrap_or_default(), "html" | "head" | "body");
    let mut object = target.clone();
    let subject = if is_linking || has("property") && !is_text {
        if has("typeof") && about.is_none() {
            object.get_or_insert_with(|| page.new_node());
        }
        about.clone().unwrap_or_else(|| scope.object.clone())
    } else {
        object = None;
        let fresh = || (has("typeof") && !is_top).then(|| page.new_node());
        about.clone().or(target.clone()).or_else(fresh).unwrap_or_else(|| scope.object.clone())
    };
    let typed = if about.is_some() { &subject } else { object.as_ref().unwrap_or(&subject) };
    types.into_iter().for_each(|it| page.add(typed, &Term::iri(rdf::TYPE), it));
    let relate = |links: &[(Term, bool)], one: &Term, other: &Term, page: &mut Page<'_>| {
        for (property, is_forward) in links {
            let (from, to) = if *is_forward { (one, other) } else { (other, one) };
            page.add(from, property, to.clone());
        }
    };
    relate(&std::mem::take(&mut scope.hanging), &scope.subject, &subject, page);
    let value = || match (&object, datatype) {
        (_, Some(datatype)) => Term::typed(
            &attribute(node, "content").unwrap_or_else(|| node.text().to_string()),
            datatype.text(),
        ),
        (Some(object), _) if !is_linking && !is_text => object.clone(),
        _ if !has("content") && node.node_name().as_deref() == Some("time") => time_of(node),
        _ => text_of(node, attribute(node, "content")),
    };
    if !properties.is_empty() {
        let value = value();
        properties.iter().for_each(|it| page.add(&subject, it, value.clone()));
    }
    let is_nested = is_linking || has("typeof") && about.is_none();
    scope.object = match object.filter(|_| is_nested) {
        Some(object) => {
            relate(&links, &subject, &object, page);
            object
        }
        None if links.is_empty() => subject.clone(),
        None => {
            scope.hanging = links;
            page.new_node()
        }
    };
    scope.subject = subject;
}

impl Scope {
    fn expand(&self, name: &str) -> Option<Term> {
        let (prefix, rest) = name.split_once(':')?;
        let declared =
            self.prefixes.iter().rev().map(|(prefix, iri)| (prefix.as_str(), iri.as_str()));
        let (_, namespace) = declared
            .chain(OPEN_GRAPH)
            .chain(WELL_KNOWN_PREFIXES.iter().copied())
            .find(|it| it.0.eq_ignore_ascii_case(prefix))?;
        Some(format!("{namespace}{rest}")).filter(|it| is_iri(it)).map(|it| Term::iri(&it))
    }

    /// A name whose prefix is not declared, such as `twitter:card`, is not taken for an IRI.
    fn term(&self, name: &str) -> Option<Term> {
        let whole = match name.contains(':') {
            true => (name.contains("://") || name.starts_with("urn:")).then(|| name.to_owned()),
            false => self.vocabulary.as_ref().map(|it| format!("{it}{name}")),
        };
        self.expand(name).or_else(|| whole.filter(|it| is_iri(it)).map(|it| Term::iri(&it)))
    }

    fn resource(&self, name: &str, page: &Page<'_>) -> Term {
        let name = name.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(name);
        if name.starts_with("_:") {
            page.labelled_node(name)
        } else {
            self.expand(name).unwrap_or_else(|| page.link(name))
        }
    }
}
