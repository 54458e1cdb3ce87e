//! Everything in a SPARQL endpoint, a page at a time.
//!
//! An endpoint may cap its pages, order them unsteadily, rename blank nodes between them or change
//! meanwhile. So each page starts where the last one really ended, and what arrived is held against
//! the endpoint's own counts: the graph is whole, or the load fails.

use crate::sparql_client::{HttpEndpoint, Patience, term, triple};
use rdfq_core::internal::{sparql_term, thousands};
use rdfq_core::read::Reader;
use rdfq_core::read::internal::NamedTriple;
use rdfq_core::{Control, Error, Term, TermKind, Triple};
use serde_json::Value as Json;
use std::collections::HashSet;
use std::time::Duration;

const PAGE_SIZE: usize = 50_000;
const LONGEST_WAIT: Duration = Duration::from_secs(600);
const RETRIES: u32 = 5;
/// How many statements of the default graph are sought in the named ones, to tell if it is their union.
const UNION_SAMPLE: usize = 20;

const HAS_BLANK: &str = "(isBlank(?s) || isBlank(?o))";

type Statement = (Triple, Option<Term>);

pub(crate) fn patience(control: &Control) -> Patience<'_> {
    Patience { timeout: LONGEST_WAIT, retries: RETRIES, control }
}

pub(crate) struct Download<'a> {
    pub endpoint: HttpEndpoint,
    pub page_size: Option<usize>,
    pub graphs: &'a [String],
    pub classes: &'a [String],
    pub control: &'a Control,
}

impl Download<'_> {
    pub fn read(&self, mut reader: Reader) -> Result<Reader, Error> {
        if self.page_size == Some(0) {
            return Err(Error::invalid_option("page size", "it must be at least 1"));
        }
        let (pattern, note) = self.pattern()?;
        reader = note.into_iter().fold(reader, Reader::with_note);
        let count_all = || self.count("?s ?p ?o ?g", &pattern);
        let total = count_all()?;
        let mut statements = self.pages(&pattern, "", total)?;
        // Sorting is slow, and so is asked only of a server whose own order wavers.
        if statements.len() as u64 != total {
            statements = self.pages(&pattern, "ORDER BY ?s ?p ?o ?g", total)?;
        }
        if statements.len() as u64 != total || count_all()? != total {
            return Err(self.endpoint.error(format!(
                "it counts {} statements, but gave {} different ones: it cuts its answers short, or \
                 its data changed meanwhile",
                thousands(total),
                thousands(statements.len()),
            )));
        }
        let blank_nodes =
            HashSet::<_>::from_iter(statements.iter().flat_map(blank_nodes)).len() as u64;
        let ends = ["?s", "?o"]
            .map(|it| format!("{{ SELECT ({it} AS ?b) {{ {pattern} FILTER isBlank({it}) }} }}"))
            .join(" UNION ");
        if blank_nodes > 0 && self.count("?b", &ends)? != blank_nodes {
            return Err(self.renaming());
        }
        reader.read_statements(
            &self.endpoint.name,
            statements.into_iter().map(|(triple, graph)| NamedTriple(triple, graph)),
        )
    }

    fn select(&self, query: &str) -> Result<Vec<Json>, Error> {
        self.endpoint.rows(&self.endpoint.ask(Some(query), patience(self.control))?)
    }

    fn count(&self, variables: &str, pattern: &str) -> Result<u64, Error> {
        let rows = self.select(&format!(
            "SELECT (COUNT(*) AS ?n) {{ SELECT DISTINCT {variables} {{ {pattern} }} }}"
        ))?;
        let count = rows.first().and_then(|row| row["n"]["value"].as_str()?.parse().ok());
        count.ok_or_else(|| self.endpoint.error("it gave no count of its statements"))
    }

    /// What binds each wanted statement once, and a note if the server has no named graphs to give.
    fn pattern(&self) -> Result<(String, Option<String>), Error> {
        let iri = |option, text: &String| sparql_term(&Term::iri(text), option);
        let classes = self.classes.iter().map(|it| Ok(format!("{{ ?s a {} }}", iri("class", it)?)));
        let triples =
            format!("{} ?s ?p ?o", classes.collect::<Result<Vec<_>, Error>>()?.join(" UNION "));
        let (default, named) =
            (format!("{{ {triples} }}"), format!("{{ GRAPH ?g {{ {triples} }} }}"));
        if !self.graphs.is_empty() {
            let one = |name: &String| match &**name {
                "default" => Ok(default.clone()),
                _ => iri("graph", name)
                    .map(|it| format!("{{ GRAPH {it} {{ {triples} }} BIND({it} AS ?g) }}")),
            };
            return Ok((
                self.graphs.iter().map(one).collect::<Result<Vec<_>, _>>()?.join(" UNION "),
                None,
            ));
        }
        let answer = self
            .endpoint
            .ask(Some("SELECT ?g { GRAPH ?g { ?s ?p ?o } } LIMIT 1"), patience(self.control))?;
        if let (400 | 501, Err(refusal)) = (answer.status().as_u16(), answer.body()) {
            return Ok((
                default,
                Some(format!(
                    "{}: only the default graph was read, as {refusal}",
                    self.endpoint.name
                )),
            ));
        }
        Ok(match self.endpoint.rows(&answer)?.is_empty() {
            true => (default, None),
            false if self.is_union(&default, &named)? => (named, None),
            false => (format!("{default} UNION {named}"), None),
        })
    }

    fn is_union(&self, default: &str, named: &str) -> Result<bool, Error> {
        if self.count("?s ?p ?o", default)? != self.count("?s ?p ?o", named)? {
            return Ok(false);
        }
        let sample = format!("{{ SELECT ?s ?p ?o {{ {default} }} LIMIT {UNION_SAMPLE} }}");
        Ok(self.count("?s ?p ?o", &sample)?
            == self.count("?s ?p ?o", &format!("{sample} GRAPH ?g {{ ?s ?p ?o }}"))?)
    }

    /// Statements with blank nodes are asked for all at once, since a label may hold for one answer only.
    fn pages(&self, pattern: &str, order: &str, total: u64) -> Result<HashSet<Statement>, Error> {
        let mut statements = HashSet::new();
        for (not, limit) in [("!", self.page_size.unwrap_or(PAGE_SIZE)), ("", total as usize + 1)] {
            // Virtuoso refuses a large offset on a sorted query, but not on one that holds it.
            let rows = format!(
                "SELECT DISTINCT ?s ?p ?o ?g {{ {pattern} FILTER({not}{HAS_BLANK}) }} {order}"
            );
            let page = |offset: usize, limit: usize| {
                let rows = self.select(&format!(
                    "SELECT ?s ?p ?o ?g {{ {{ {rows} }} }} LIMIT {limit} OFFSET {offset}"
                ))?;
                let statement = |row: &Json| {
                    Some((triple([&row["s"], &row["p"], &row["o"]])?, term(&row["g"])))
                };
                rows.iter()
                    .map(statement)
                    .collect::<Option<Vec<_>>>()
                    .ok_or_else(|| self.endpoint.error("a row of its answer is no triple"))
            };
            let (mut offset, mut witness) = (0, None);
            loop {
                self.control.report("reading", statements.len() as u64, Some(total));
                let (rows, known) = (page(offset, limit)?, statements.len());
                if rows.is_empty() {
                    break;
                }
                // Asked for alone, a node that was not first in its answer must still have its label.
                if let Some((at, row)) = witness.take()
                    && page(at, 1)?.first().is_none_or(|again| is_relabelled(&row, again))
                {
                    return Err(self.renaming());
                }
                let is_later = |row: &Statement| {
                    blank_nodes(row).any(|it| blank_nodes(&rows[0]).all(|first| first != it))
                };
                witness = rows.iter().rposition(is_later).map(|at| (offset + at, rows[at].clone()));
                offset += rows.len();
                statements.extend(rows);
                if statements.len() == known || statements.len() as u64 > total {
                    return Ok(statements);
                }
            }
        }
        Ok(statements)
    }

    fn renaming(&self) -> Error {
        self.endpoint.error("it caps its answers and renames blank nodes from one to the next, so they cannot be put together; load a dump")
    }
}

fn blank_nodes((triple, _): &Statement) -> impl Iterator<Item = &Term> {
    [triple.subject(), triple.object()].into_iter().filter(|it| it.kind() == TermKind::Blank)
}

/// Whether two differ in their labels alone.
fn is_relabelled(one: &Statement, other: &Statement) -> bool {
    let mut pairs = one.0.terms().into_iter().zip(other.0.terms());
    one != other
        && pairs.all(|(a, b)| a == b || (a.kind(), b.kind()) == (TermKind::Blank, TermKind::Blank))
}
