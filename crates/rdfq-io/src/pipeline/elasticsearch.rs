//! The hits of a search in Elasticsearch or OpenSearch, by the scroll API, which both have.

use super::Limits;
use crate::http::{self, Client};
use rdfq_core::pipeline::{Intake, Schema, Source, Type, Value};
use rdfq_core::{BoxError, Control, Error};
use serde_json::{Value as Json, json};
use ureq::http::Method;

/// How long the server keeps a search between two pages.
const KEEP: &str = "30m";

/// A source with a row for each document of an index: its `_id` as `document`, and some fields.
///
/// Each field is a column of text, in which what is no string stands as JSON. The run fails if the
/// server gives fewer documents than it counted.
#[derive(Clone)]
#[must_use]
pub struct Elasticsearch {
    address: String,
    index: String,
    fields: Vec<String>,
    query: Json,
    authorization: Option<String>,
    limits: Limits,
}

impl Elasticsearch {
    /// Reads these fields, such as `text` and `author.name`, of every document in `index`.
    pub fn new(address: &str, index: &str, fields: impl IntoIterator<Item: Into<String>>) -> Self {
        Self {
            address: address.into(),
            index: index.into(),
            fields: fields.into_iter().map(Into::into).collect(),
            query: json!({"match_all": {}}),
            authorization: None,
            limits: Limits::new(),
        }
    }

    /// Reads only the hits of a query in JSON, such as `{"term": {"lang": "en"}}`.
    pub fn with_query(self, query: &str) -> Result<Self, Error> {
        let invalid = |cause: serde_json::Error| Error::invalid_option("query", cause.to_string());
        Ok(Self { query: serde_json::from_str(query).map_err(invalid)?, ..self })
    }

    /// Sends this as the `Authorization` header.
    pub fn with_authorization(self, header: &str) -> Self {
        Self { authorization: Some(header.into()), ..self }
    }

    /// The time-out, the retries, and the hits and bytes of a page.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    fn scroll(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        let (client, control) = (Client::new(self.limits, 0), intake.control());
        let ask = |method, address: &url::Url, body: Json, control: &Control| {
            let (request, body) =
                (http::post(address, "application/json", &self.authorization), body.to_string());
            client.send(&request.method(method).body(body.as_bytes())?, control)?.json()
        };
        let mut search = http::under(&self.address, [&self.index, "_search"])?;
        search.query_pairs_mut().append_pair("scroll", KEEP);
        let next = http::under(&self.address, ["_search", "scroll"])?;
        let first = json!({
            "query": self.query, "_source": self.fields, "size": self.limits.page_size,
            "sort": ["_doc"], "track_total_hits": true,
        });
        let mut page = ask(Method::POST, &search, first, control)?;
        let (total, mut given) = (page["hits"]["total"]["value"].as_u64(), 0);
        loop {
            if page["_shards"]["failed"].as_u64() > Some(0) || page["timed_out"] == true {
                return Err("some of its shards did not answer".into());
            }
            let Some(hits) = page["hits"]["hits"].as_array().filter(|hits| !hits.is_empty()) else {
                break;
            };
            for hit in hits {
                let fields = self.fields.iter().map(|field| text_at(&hit["_source"], field));
                intake.push([text_at(hit, "_id")].into_iter().chain(fields))?;
                given += 1;
            }
            let body = json!({"scroll": KEEP, "scroll_id": page["_scroll_id"]});
            page = ask(Method::POST, &next, body, control)?;
        }
        let _it_expires_anyway =
            ask(Method::DELETE, &next, json!({"scroll_id": page["_scroll_id"]}), control);
        match total {
            Some(total) if total == given => Ok(()),
            Some(total) => Err(format!("it counted {total} documents, but gave {given}").into()),
            None => Err("its answer has no count of hits".into()),
        }
    }
}

/// A field may be nested, also in a list of objects, and any key may have dots of its own.
fn found(json: &Json, field: &str) -> Json {
    if let Json::Array(items) = json {
        let all =
            Vec::from_iter(items.iter().map(|it| found(it, field)).filter(|it| !it.is_null()));
        return if all.is_empty() { Json::Null } else { all.into() };
    }
    let inner = field
        .match_indices('.')
        .filter_map(|(at, _)| Some(found(json.get(&field[..at])?, &field[at + 1..])));
    json.get(field).cloned().into_iter().chain(inner).find(|it| !it.is_null()).unwrap_or_default()
}

fn text_at(json: &Json, field: &str) -> Value {
    match found(json, field) {
        Json::Null => Value::Null,
        Json::String(text) => text.as_str().into(),
        other => other.to_string().into(),
    }
}

opaque_debug!(Elasticsearch);

impl Source for Elasticsearch {
    fn produces(&self) -> Result<Schema, BoxError> {
        let names = ["document"].into_iter().chain(self.fields.iter().map(String::as_str));
        super::columns::distinct(names.map(|name| (name, Type::Text)))
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        self.scroll(intake).map_err(http::at(&self.address))
    }
}
