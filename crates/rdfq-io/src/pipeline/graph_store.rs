//! Triples into a store, by the [Graph Store protocol](https://www.w3.org/TR/sparql11-http-rdf-update/).

use super::Limits;
use crate::http::{self, Client};
use rdfq_core::pipeline::{Schema, Sink, Table, Writer};
use rdfq_core::{BoxError, Control, Term, TermKind};
use rdfq_extract::Layout;
use std::collections::BTreeMap;

const BYTES_PER_REQUEST: usize = 4 << 20;

/// A sink that adds triples to a store, each to its `graph` or else to the default one.
///
/// Sending a triple twice does no harm, so a failed run can be run again. That does not hold for
/// blank nodes, which are therefore refused.
#[derive(Clone)]
#[must_use]
pub struct GraphStore {
    address: String,
    authorization: Option<String>,
    limits: Limits,
}

impl GraphStore {
    /// The store at this address, such as `http://localhost:7878/store`. Nothing is sent yet.
    pub fn new(address: &str) -> Self {
        Self { address: address.into(), authorization: None, limits: Limits::new() }
    }

    /// Sends this as the `Authorization` header.
    pub fn with_authorization(self, header: &str) -> Self {
        Self { authorization: Some(header.into()), ..self }
    }

    /// The time-out and the retries.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

opaque_debug!(GraphStore);

impl Sink for GraphStore {
    fn requires(&self) -> Schema {
        Schema::triples()
    }

    fn open(&self, _: &Schema, _: Option<&str>) -> Result<Box<dyn Writer + '_>, BoxError> {
        let (address, client) = (http::address(&self.address)?, Client::new(self.limits, 0));
        Ok(Box::new(Sending { store: self, address, client, waiting: BTreeMap::new() }))
    }
}

struct Sending<'a> {
    store: &'a GraphStore,
    address: url::Url,
    client: Client,
    /// The lines of each graph.
    waiting: BTreeMap<Option<Term>, String>,
}

impl Sending<'_> {
    fn send(&mut self) -> Result<(), BoxError> {
        for (graph, lines) in std::mem::take(&mut self.waiting) {
            let mut address = self.address.clone();
            match graph {
                Some(graph) => drop(address.query_pairs_mut().append_pair("graph", graph.text())),
                None => drop(address.query_pairs_mut().append_key_only("default")),
            }
            let request = http::post(&address, "application/n-triples", &self.store.authorization);
            let answer = self.client.send(&request.body(lines.as_bytes())?, &Control::new());
            answer.and_then(|it| it.body().map(drop)).map_err(http::at(&self.store.address))?;
        }
        Ok(())
    }
}

impl Writer for Sending<'_> {
    fn write(&mut self, batch: &Table) -> Result<(), BoxError> {
        let mut graphs = BTreeMap::new();
        for row in batch.rows() {
            let mut terms =
                ["subject", "object", "graph"].into_iter().filter_map(|it| row.get(it).as_term());
            if let Some(blank) = terms.find(|term| term.kind() == TermKind::Blank) {
                return Err(
                    format!("{blank} is a blank node, which each request would make anew").into()
                );
            }
            let rows = graphs.entry(row.get("graph").as_term().cloned());
            rows.or_insert_with(|| Table::new(batch.schema().clone()))
                .push(row.values().cloned())?;
        }
        for (graph, rows) in graphs {
            *self.waiting.entry(graph).or_default() += &Layout::Triples.lines(&rows)?;
        }
        let is_full = self.waiting.values().map(String::len).sum::<usize>() >= BYTES_PER_REQUEST;
        if is_full { self.send() } else { Ok(()) }
    }

    fn commit(&mut self) -> Result<String, BoxError> {
        self.send().map(|()| String::new())
    }

    fn finish(mut self: Box<Self>) -> Result<(), BoxError> {
        self.send()
    }
}
