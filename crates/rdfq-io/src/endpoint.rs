//! Everything in a SPARQL endpoint, a page at a time.
//!
//! An endpoint may cap its pages, order them unsteadily, rename blank nodes between them or change
//! meanwhile. So each page starts where the last one really ended, and what arrived is held against
//! the endpoint's own counts: the graph is whole, or the load fails.

use crate::loader::without_secrets;
use rdfq_core::internal::thousands;
use rdfq_core::read::Reader;
use rdfq_core::read::internal::NamedTriple;
use rdfq_core::{Control, Error, Term, TermKind, Triple};
use serde_json::Value as Json;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;
use ureq::tls::{RootCerts, TlsConfig};

const PAGE_SIZE: usize = 50_000;
/// A blank node's label holds for one answer only, so they are asked for in as few as can be.
const BLANK_PAGE_FACTOR: usize = 20;
const LONGEST_WAIT: Duration = Duration::from_secs(600);
const LARGEST_ANSWER: u64 = 2 << 30;

const PATTERN: &str = "{ ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } }";
const HAS_BLANK: &str = "(isBlank(?s) || isBlank(?o))";

pub(crate) fn read(
    reader: Reader,
    address: &str,
    page_size: Option<usize>,
    control: &Control,
) -> Result<Reader, Error> {
    let page_size = page_size.unwrap_or(PAGE_SIZE);
    if page_size == 0 {
        return Err(Error::invalid_option("page size", "it must be at least 1"));
    }
    let endpoint = Endpoint::new(address);
    let count_all =
        format!("SELECT (COUNT(*) AS ?n) {{ SELECT DISTINCT ?s ?p ?o ?g {{ {PATTERN} }} }}");
    let total = endpoint.count(&count_all)?;

    let mut pages = Pages {
        endpoint: &endpoint,
        page_size,
        wants_blanks: false,
        offset: 0,
        tally: Tally::default(),
    };
    let statements = std::iter::from_fn(|| {
        control.report("reading", pages.tally.rows, Some(total));
        pages.next_page().transpose()
    });
    let statements = statements.flat_map(|page| match page {
        Ok(page) => page.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    });
    let reader = reader.read_statements(&endpoint.name, statements)?;

    let Tally { statements, blank_nodes, .. } = pages.tally;
    if statements.len() as u64 != total || endpoint.count(&count_all)? != total {
        return Err(endpoint.error(format!(
            "it counts {} statements, but gave {} different ones: it cuts its answers short, or \
             its data changed meanwhile",
            thousands(total),
            thousands(statements.len()),
        )));
    }
    let either = |pattern| format!("{{ {pattern} }} UNION {{ GRAPH ?g {{ {pattern} }} }}");
    let (subjects, objects) = (either("?b ?p ?o"), either("?s ?p ?b"));
    let count_blanks = format!(
        "SELECT (COUNT(DISTINCT ?b) AS ?n) {{ {subjects} UNION {objects} FILTER isBlank(?b) }}"
    );
    if !blank_nodes.is_empty() && endpoint.count(&count_blanks)? != blank_nodes.len() as u64 {
        let cause = "it renames blank nodes from page to page; raise --page-size, or load a dump";
        return Err(endpoint.error(cause));
    }
    Ok(reader)
}

#[derive(Default)]
struct Tally {
    rows: u64,
    hashers: [RandomState; 2],
    statements: HashSet<[u64; 2]>,
    blank_nodes: HashSet<Term>,
}

struct Pages<'a> {
    endpoint: &'a Endpoint<'a>,
    page_size: usize,
    /// Statements without blank nodes come first, and then those with.
    wants_blanks: bool,
    offset: usize,
    tally: Tally,
}

impl Pages<'_> {
    fn next_page(&mut self) -> Result<Option<Vec<NamedTriple>>, Error> {
        let (not, factor) = if self.wants_blanks { ("", BLANK_PAGE_FACTOR) } else { ("!", 1) };
        let rows = self.endpoint.select(&format!(
            "SELECT DISTINCT ?s ?p ?o ?g {{ {PATTERN} FILTER({not}{HAS_BLANK}) }} \
             ORDER BY ?s ?p ?o ?g LIMIT {} OFFSET {}",
            self.page_size.saturating_mul(factor),
            self.offset,
        ))?;
        self.offset += rows.len();
        if rows.is_empty() {
            self.offset = 0;
            return Ok((!std::mem::replace(&mut self.wants_blanks, true)).then(Vec::new));
        }
        let known = self.tally.statements.len();
        let mut page = Vec::new();
        for row in &rows {
            let triple = triple([&row["s"], &row["p"], &row["o"]]);
            let triple =
                triple.ok_or_else(|| self.endpoint.error("a row of its answer is no triple"))?;
            let (graph, tally) = (term(&row["g"]), &mut self.tally);
            tally.rows += 1;
            tally
                .statements
                .insert(tally.hashers.each_ref().map(|h| h.hash_one((&triple, &graph))));
            let ends = [triple.subject(), triple.object()].into_iter();
            tally.blank_nodes.extend(ends.filter(|end| end.kind() == TermKind::Blank).cloned());
            page.push(NamedTriple(triple, graph));
        }
        if self.tally.statements.len() == known {
            return Err(self
                .endpoint
                .error("it gives the same statements again, whatever the OFFSET"));
        }
        Ok(Some(page))
    }
}

fn triple([subject, property, object]: [&Json; 3]) -> Option<Triple> {
    Some(Triple::new(term(subject)?, term(property)?, term(object)?))
}

/// A term of the [JSON results format](https://www.w3.org/TR/sparql12-results-json/). An invalid
/// IRI has to get through, so this is not left to a library that refuses one.
fn term(json: &Json) -> Option<Term> {
    let value = &json["value"];
    Some(match (json["type"].as_str()?, json["xml:lang"].as_str(), json["datatype"].as_str()) {
        ("uri", ..) => Term::iri(value.as_str()?),
        ("bnode", ..) => Term::blank(value.as_str()?),
        ("triple", ..) => {
            Term::triple(&triple([&value["subject"], &value["predicate"], &value["object"]])?)
        }
        (_, Some(tag), _) if !tag.is_empty() => match json["its:dir"].as_str() {
            Some(direction) => Term::tagged(value.as_str()?, &format!("{tag}--{direction}")),
            None => Term::tagged(value.as_str()?, tag),
        },
        (_, _, Some(datatype)) => Term::typed(value.as_str()?, datatype),
        _ => Term::string(value.as_str()?),
    })
}

struct Endpoint<'a> {
    address: &'a str,
    name: String,
    agent: ureq::Agent,
}

impl<'a> Endpoint<'a> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds far faster")]
    fn new(address: &'a str) -> Self {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("rdfq/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_global(Some(LONGEST_WAIT));
        Self { address, name: without_secrets(address), agent: config.build().into() }
    }

    fn error(&self, cause: impl Into<String>) -> Error {
        Error::invalid_input(&self.name, cause)
    }

    fn select(&self, query: &str) -> Result<Vec<Json>, Error> {
        let request = self.agent.get(self.address).query("query", query);
        let answer = request.header("Accept", "application/sparql-results+json").call();
        let bytes = answer.and_then(|answer| {
            answer.into_body().into_with_config().limit(LARGEST_ANSWER).read_to_vec()
        });
        let bytes = bytes.map_err(|cause| Error::io(&self.name, cause.into_io()))?;
        let mut json: Json = serde_json::from_slice(&bytes).map_err(|cause| {
            self.error(format!("its answer is cut short or is not JSON: {cause}"))
        })?;
        match json.pointer_mut("/results/bindings").map(Json::take) {
            Some(Json::Array(rows)) => Ok(rows),
            _ => Err(self.error("its answer is not a table of SPARQL results")),
        }
    }

    fn count(&self, query: &str) -> Result<u64, Error> {
        let count =
            self.select(query)?.first().and_then(|row| row["n"]["value"].as_str()?.parse().ok());
        count.ok_or_else(|| self.error("it gave no count of its statements"))
    }
}
