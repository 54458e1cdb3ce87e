//! Everything in a SPARQL endpoint, a page at a time.
//!
//! An endpoint may cap its pages, order them unsteadily, rename blank nodes between them or change
//! meanwhile. So each page starts where the last one really ended, and what arrived is held against
//! the endpoint's own counts: the graph is whole, or the load fails.

use crate::sparql_client::{HttpEndpoint, term, triple};
use rdfq_core::internal::thousands;
use rdfq_core::read::Reader;
use rdfq_core::read::internal::NamedTriple;
use rdfq_core::{Control, Error, Term, TermKind};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

const PAGE_SIZE: usize = 50_000;
/// A blank node's label holds for one answer only, so they are asked for in as few as can be.
const BLANK_PAGE_FACTOR: usize = 20;
const LONGEST_WAIT: Duration = Duration::from_secs(600);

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
    let endpoint = HttpEndpoint::new(address);
    let count_all =
        format!("SELECT (COUNT(*) AS ?n) {{ SELECT DISTINCT ?s ?p ?o ?g {{ {PATTERN} }} }}");
    let total = count(&endpoint, &count_all)?;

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
    if statements.len() as u64 != total || count(&endpoint, &count_all)? != total {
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
    if !blank_nodes.is_empty() && count(&endpoint, &count_blanks)? != blank_nodes.len() as u64 {
        let cause = "it renames blank nodes from page to page; raise --page-size, or load a dump";
        return Err(endpoint.error(cause));
    }
    Ok(reader)
}

fn count(endpoint: &HttpEndpoint, query: &str) -> Result<u64, Error> {
    let rows = endpoint.rows(LONGEST_WAIT, query)?;
    let count = rows.first().and_then(|row| row["n"]["value"].as_str()?.parse().ok());
    count.ok_or_else(|| endpoint.error("it gave no count of its statements"))
}

#[derive(Default)]
struct Tally {
    rows: u64,
    hashers: [RandomState; 2],
    statements: HashSet<[u64; 2]>,
    blank_nodes: HashSet<Term>,
}

struct Pages<'a> {
    endpoint: &'a HttpEndpoint,
    page_size: usize,
    /// Statements without blank nodes come first, and then those with.
    wants_blanks: bool,
    offset: usize,
    tally: Tally,
}

impl Pages<'_> {
    fn next_page(&mut self) -> Result<Option<Vec<NamedTriple>>, Error> {
        let (not, factor) = if self.wants_blanks { ("", BLANK_PAGE_FACTOR) } else { ("!", 1) };
        let rows = self.endpoint.rows(
            LONGEST_WAIT,
            &format!(
                "SELECT DISTINCT ?s ?p ?o ?g {{ {PATTERN} FILTER({not}{HAS_BLANK}) }} \
             ORDER BY ?s ?p ?o ?g LIMIT {} OFFSET {}",
                self.page_size.saturating_mul(factor),
                self.offset,
            ),
        )?;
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
