//! The triples that a page states in its markup.

mod json_ld;
mod microdata;
mod rdfa;
#[cfg(test)]
mod tests;

use crate::iris::Base;
use crate::lineage;
use dom_query::{Document, NodeRef};
use oxiri::Iri;
use rdfq_core::internal::{Value as Typed, xsd};
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Type, Value};
use rdfq_core::{BoxError, Error, Term};

/// Reads the JSON-LD, microdata and RDFa of the HTML in `text`, as triples with lineage.
///
/// A node that has no IRI gets `BASEnode/HASH`, from its document and its place there. The context
/// of schema.org is built in, and nothing is fetched. A script that cannot be read is rejected, and
/// the rest of its page is kept. A row whose `media_type` is set and is not HTML gives nothing.
#[derive(Clone, Debug, Default)]
pub struct Markup {
    base: Base,
}

impl Markup {
    /// The stage, with the base `urn:rdfq:extracted:`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes IRIs that start with `base`, which must end in `/`, `#` or `:`.
    pub fn with_base(self, base: &str) -> Result<Self, Error> {
        Ok(Self { base: Base::new(base)? })
    }
}

/// One page as it is being read.
struct Page<'a> {
    base: &'a Base,
    document: &'a Value,
    /// What its links are resolved against.
    address: Iri<String>,
    nodes: i64,
    triples: Vec<[Term; 3]>,
}

impl Page<'_> {
    fn new_node(&mut self) -> Term {
        self.nodes += 1;
        self.base.hashed("node", [self.document, &self.nodes.into()])
    }

    fn labelled_node(&self, label: &str) -> Term {
        self.base.hashed("node", [self.document, &label.into()])
    }

    /// A link that is no IRI even with its spaces encoded is kept as text.
    fn link(&self, link: &str) -> Term {
        let resolved = self.address.resolve(&link.trim().replace(' ', "%20"));
        resolved.map_or_else(|_| Term::string(link), |it| Term::iri(it.as_str()))
    }

    fn add(&mut self, subject: &Term, property: &Term, object: Term) {
        if subject.kind() == rdfq_core::TermKind::Iri {
            self.triples.push([subject.clone(), property.clone(), object]);
        }
    }
}

fn attribute(element: &NodeRef<'_>, name: &str) -> Option<String> {
    element.attr(name).map(|it| it.to_string())
}

/// Text in the language of its element. What a page indents is on one line.
fn text_of(element: &NodeRef<'_>, given: Option<String>) -> Term {
    let text = given.unwrap_or_else(|| crate::tokens::single_spaced(&element.text()));
    let language = std::iter::once(*element)
        .chain(element.ancestors_it(None))
        .find_map(|it| attribute(&it, "lang"));
    let is_tag = |it: &String| {
        it.split('-')
            .all(|part| !part.is_empty() && part.bytes().all(|it| it.is_ascii_alphanumeric()))
    };
    match language.filter(is_tag) {
        Some(language) => Term::tagged(&text, &language.to_ascii_lowercase()),
        None => Term::string(&text),
    }
}

/// The value of a `<time>`, with the datatype that its form shows.
fn time_of(element: &NodeRef<'_>) -> Term {
    let text = attribute(element, "datetime").unwrap_or_else(|| element.text().trim().into());
    let typed = [xsd::DATE, xsd::DATE_TIME, crate::english::literals::G_YEAR_MONTH, xsd::G_YEAR]
        .map(|it| Term::typed(&text, it));
    typed
        .into_iter()
        .find(|it| matches!(Typed::of(it.as_ref()), Typed::Time(_)))
        .unwrap_or_else(|| Term::string(&text))
}

impl RowStage for Markup {
    fn requires(&self) -> Schema {
        Schema::new().with("text", Type::Text)
    }

    fn adds(&self) -> Schema {
        lineage::fact_columns()
    }

    fn keeps(&self, column: &str) -> bool {
        lineage::is_place(column)
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        if row.get("media_type").as_text().is_some_and(|kind| !kind.contains("html")) {
            return Ok(());
        }
        let html = Document::from(row.text("text")?);
        let own = Iri::parse(self.base.document(row.text("document")?).text().to_owned())?;
        let declared = html.select("base[href]").attr("href").and_then(|it| own.resolve(&it).ok());
        let mut page = Page {
            base: &self.base,
            document: row.get("document"),
            address: declared.unwrap_or(own),
            nodes: 0,
            triples: Vec::new(),
        };
        // The first to walk the page, it also refuses one that is too deep for the others.
        rdfa::read(html.root(), &mut page)?;
        microdata::read(&html, &mut page)?;
        for (number, script) in
            (1..).zip(html.select(r#"script[type="application/ld+json" i]"#).nodes())
        {
            if let Err(reason) =
                json_ld::read(&format!("JSON-LD script {number}"), &script.text(), &mut page)
            {
                out.reject(row, reason);
            }
        }
        let stage = Value::from(out.step());
        for [subject, predicate, object] in page.triples {
            out.extend(
                row,
                [
                    subject.into(),
                    predicate.into(),
                    object.into(),
                    Value::Null,
                    stage.clone(),
                    1.0.into(),
                ],
            )?;
        }
        Ok(())
    }
}
