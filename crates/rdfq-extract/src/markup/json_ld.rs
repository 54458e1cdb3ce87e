//! A page's scripts of JSON-LD.

use super::Page;
use rdfq_core::read::{Format, Options, Reader};
use rdfq_core::{BoxError, Error, Term, TermKind};
use serde_json::json;

/// The properties in common use whose text schema.org's context reads as an IRI.
const LINKS: [&str; 12] = [
    "additionalType",
    "contentUrl",
    "discussionUrl",
    "embedUrl",
    "image",
    "isPartOf",
    "license",
    "logo",
    "mainEntityOfPage",
    "sameAs",
    "thumbnailUrl",
    "url",
];

fn context(iri: &str) -> Result<Vec<u8>, BoxError> {
    let host = iri.split('/').nth(2).unwrap_or_default();
    if !matches!(host, "schema.org" | "www.schema.org") {
        return Err("nothing is fetched, and only the context of schema.org is built in".into());
    }
    let mut context = json!({"@vocab": "http://schema.org/", "schema": "http://schema.org/", "id": "@id", "type": "@type"});
    LINKS
        .iter()
        .for_each(|name| context[name] = json!({"@id": format!("schema:{name}"), "@type": "@id"}));
    Ok(json!({"@context": context}).to_string().into())
}

pub(super) fn read(name: &str, script: &str, page: &mut Page<'_>) -> Result<(), Error> {
    // Pages once hid their scripts from older browsers in these.
    let wrappers =
        ["/*<![CDATA[*/", "/*]]>*/", "//<![CDATA[", "//]]>", "<![CDATA[", "]]>", "<!--", "-->"];
    let script = wrappers
        .iter()
        .fold(script.trim(), |text, it| text.trim_start_matches(it).trim_end_matches(it).trim());
    if script.is_empty() {
        return Ok(());
    } else if !script.contains("\"@context\"") {
        return Err(Error::invalid_input(name, "it has no `@context`"));
    }
    let options = Options::new().with_base(page.address.as_str()).with_context_loader(context);
    let graph = Reader::new(options)?.read(name, Format::JsonLd, script.as_bytes())?.finish()?;
    for triple in graph.triples() {
        let [subject, property, object] = triple.terms().map(|term| match term.kind() {
            TermKind::Blank => page.labelled_node(&format!("{name} {}", term.text())),
            TermKind::Iri if !crate::iris::is_iri(term.text()) => page.link(term.text()),
            _ => Term::clone(term),
        });
        if property.kind() == TermKind::Iri {
            page.add(&subject, &property, object);
        }
    }
    Ok(())
}
