//! The [SPARQL protocol](https://www.w3.org/TR/sparql11-protocol/), for SELECT queries.

use crate::address::without_secrets;
use crate::http::{self, Answer, Client};
use crate::limits::Limits;
use rdfq_core::{BoxError, Control, Endpoint, Error, Term, Triple};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::time::Duration;

const LARGEST_ANSWER: u64 = 2 << 30;
/// Servers refuse long addresses, so a longer query is posted.
const LONGEST_IN_ADDRESS: usize = 1500;
const REDIRECTS: u32 = 10;
const RESULTS: &str = "application/sparql-results+json";

#[derive(Clone, Copy)]
pub(crate) struct Patience<'a> {
    pub timeout: Duration,
    pub retries: u32,
    pub control: &'a Control,
}

/// A SPARQL service over HTTP. Messages leave out its address's password and query.
#[derive(Clone)]
pub struct HttpEndpoint {
    address: String,
    pub(crate) name: String,
    authorization: Option<String>,
    client: Client,
}

impl HttpEndpoint {
    /// The service at this address. Nothing is sent yet.
    pub fn new(address: &str) -> Self {
        let client = Client::new(Limits::new().with_max_size(LARGEST_ANSWER), REDIRECTS);
        Self {
            address: address.into(),
            name: without_secrets(address),
            authorization: None,
            client,
        }
    }

    /// Sends this as the `Authorization` header.
    #[must_use]
    pub fn with_authorization(self, header: &str) -> Self {
        Self { authorization: Some(header.into()), ..self }
    }

    pub(crate) fn error(&self, cause: impl Into<String>) -> Error {
        Error::invalid_input(&self.name, cause)
    }

    /// Sends a query, or with none asks for what is at the address.
    pub(crate) fn ask(&self, query: Option<&str>, patience: Patience<'_>) -> Result<Answer, Error> {
        let attempt = || {
            let mut address = http::address(&self.address)?;
            let form = query.map(|it| {
                url::form_urlencoded::Serializer::new(String::new())
                    .append_pair("query", it)
                    .finish()
            });
            let mut request =
                http::post(&address, "application/x-www-form-urlencoded", &self.authorization);
            let body = form
                .filter(|_| query.is_some_and(|it| it.len() > LONGEST_IN_ADDRESS))
                .unwrap_or_default();
            if body.is_empty() {
                query
                    .into_iter()
                    .for_each(|it| _ = address.query_pairs_mut().append_pair("query", it));
                request = request.method("GET").uri(address.as_str());
                request.headers_mut().into_iter().for_each(|it| _ = it.remove("Content-Type"));
            }
            let request = request.header("Accept", if query.is_some() { RESULTS } else { "*/*" });
            self.client
                .within(patience.timeout, patience.retries)
                .send(&request.body(body.as_bytes())?, patience.control)
        };
        attempt().map_err(|cause| self.failure(cause))
    }

    pub(crate) fn failure(&self, cause: BoxError) -> Error {
        Error::io(&self.name, std::io::Error::other(cause))
    }

    pub(crate) fn rows(&self, answer: &Answer) -> Result<Vec<Json>, Error> {
        // Virtuoso gives what it has by its own time limit, and says so only here.
        if answer.header("x-sql-state") == Some("S1TAT") {
            return Err(self.error("it ran out of time, and gave only part of an answer"));
        }
        let bytes = answer.body().map_err(|cause| self.failure(cause))?;
        let mut json: Json = serde_json::from_slice(bytes).map_err(|cause| {
            self.error(format!("its answer is cut short or is not JSON: {cause}"))
        })?;
        match json.pointer_mut("/results/bindings").map(Json::take) {
            Some(Json::Array(rows)) => Ok(rows),
            _ => Err(self.error("its answer is not a table of SPARQL results")),
        }
    }
}

impl Endpoint for HttpEndpoint {
    fn select(
        &self,
        query: &str,
        timeout: Duration,
    ) -> Result<Vec<BTreeMap<String, Term>>, BoxError> {
        let solution = |row: &Json| -> Option<_> {
            row.as_object()?
                .iter()
                .map(|(name, value)| Some((name.clone(), term(value)?)))
                .collect()
        };
        // The caller has a budget of requests, and tries again in its own time.
        let answer =
            self.ask(Some(query), Patience { timeout, retries: 0, control: &Control::new() })?;
        let solutions: Option<_> = self.rows(&answer)?.iter().map(solution).collect();
        Ok(solutions.ok_or_else(|| self.error("its answer holds something that is no term"))?)
    }
}

impl std::fmt::Debug for HttpEndpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("HttpEndpoint").field(&self.name).finish()
    }
}

pub(crate) fn triple([subject, property, object]: [&Json; 3]) -> Option<Triple> {
    Some(Triple::new(term(subject)?, term(property)?, term(object)?))
}

/// A term of the [JSON results format](https://www.w3.org/TR/sparql12-results-json/). An invalid
/// IRI has to get through, so this is not left to a library that refuses one.
pub(crate) fn term(json: &Json) -> Option<Term> {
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
