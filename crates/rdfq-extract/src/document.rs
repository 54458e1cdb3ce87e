//! A text with a name, and its form in JSON Lines.

use crate::Mention;
use rdfq_core::{Error, Term};
use serde_json::Value as Json;

/// A text and what it is called. It may come with its entities linked.
///
/// ```
/// let line = r#"{"id": 7, "text": "Ada left.", "mentions": [{"start": 0, "end": 3, "entity": "urn:ada"}]}"#;
/// let document = rdfq_extract::Document::from_json("notes.jsonl:1", line)?;
/// assert_eq!((document.id(), document.mentions().unwrap().len()), ("7", 1));
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Document {
    id: String,
    text: String,
    mentions: Option<Vec<Mention>>,
}

impl Document {
    /// A document whose entities are yet to be linked.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self { id: id.into(), text: text.into(), mentions: None }
    }

    /// The entities in it, which are then not looked for. A span outside the text is an error.
    pub fn with_mentions(self, mut mentions: Vec<Mention>) -> Result<Self, Error> {
        mentions.iter().try_for_each(|mention| mention.check(&self.text))?;
        mentions.sort_by_key(|mention| mention.span().start);
        Ok(Self { mentions: Some(mentions), ..self })
    }

    /// Reads `{id, text, mentions: [{start, end, entity}]}`, of which only `text` is required.
    /// `place` names the line in errors, and is the id if it has none. Spans are in bytes.
    pub fn from_json(place: &str, line: &str) -> Result<Self, Error> {
        let invalid = |cause: &str| Error::invalid_input(place, cause);
        let mut json: Json = serde_json::from_str(line).map_err(|cause| {
            invalid(&format!("this is not JSON: {cause}").replace(" line 1 column", " column"))
        })?;
        let Some(Json::String(text)) = json.get_mut("text").map(Json::take) else {
            return Err(invalid("it has no `text` that is a string"));
        };
        let document = match &json["id"] {
            Json::Null => Self::new(place, text),
            Json::String(id) => Self::new(id, text),
            id => Self::new(id.to_string(), text),
        };
        if json["mentions"].is_null() {
            return Ok(document);
        }
        let mention = |json: &Json| {
            let offset = |key| usize::try_from(json[key].as_u64()?).ok();
            let entity = Term::iri(json["entity"].as_str()?);
            Some(Mention::new(offset("start")?..offset("end")?).with_entity(entity))
        };
        let mentions =
            json["mentions"].as_array().and_then(|all| all.iter().map(mention).collect());
        let mentions =
            mentions.ok_or_else(|| invalid("`mentions` is no list of {start, end, entity}"))?;
        document.with_mentions(mentions).map_err(|cause| invalid(&cause.to_string()))
    }

    /// What it is called.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its entities, if it came linked.
    pub fn mentions(&self) -> Option<&[Mention]> {
        self.mentions.as_deref()
    }
}
