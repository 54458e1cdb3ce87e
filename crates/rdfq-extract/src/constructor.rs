//! From what the extractors found to triples.

use crate::Mention;
use crate::iris::Base;
use crate::lineage;
use crate::tokens::single_spaced;
use rdfq_core::internal::{rdf, rdfs};
use rdfq_core::pipeline::internal::with_carried;
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Value};
use rdfq_core::{BoxError, Error, Term};

/// Makes triples, with their lineage, of whichever of these a row has:
///
/// | Columns | Triples |
/// |---|---|
/// | `subject`, `predicate`, `object` | That triple. A term that is null is made from `subject_name`, `relation` or `object_name` |
/// | [`Mention`]s | The document `schema:mentions` each entity, which gets its type |
/// | `sentiment` | The sentence has that sentiment, and is `schema:isPartOf` the document |
///
/// An entity that was not linked is `BASEentity/Its_Name` and gets an `rdfs:label`, so one name is
/// one entity in every document and every run. Where `subject_is_local`, as for "the company", it is
/// `BASEunnamed/HASH` and another in each document. A relation is `BASErelation/itsWords`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Constructor {
    base: Base,
    graph: Value,
    label: Term,
    mentions: Term,
}

/// The base is `urn:rdfq:extracted:`.
impl Default for Constructor {
    fn default() -> Self {
        let (label, mentions) = (Term::iri(rdfs::LABEL), schema_org("mentions"));
        Self { base: Base::default(), graph: Value::Null, label, mentions }
    }
}

/// The step that found a fact, and how sure it is.
type Found<'a> = (&'a Value, Value);

impl Constructor {
    /// Makes IRIs that start with `base`, which must end in `/`, `#` or `:`.
    pub fn new(base: &str) -> Result<Self, Error> {
        Ok(Self { base: Base::new(base)?, ..Self::default() })
    }

    /// The named graph of triples that have none. The default is the default graph.
    pub fn with_graph(self, graph: Term) -> Self {
        Self { graph: graph.into(), ..self }
    }

    fn emit(
        &self,
        row: Row<'_>,
        triple: [Term; 3],
        (stage, confidence): &Found<'_>,
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let [subject, predicate, object] = triple.map(Value::from);
        let graph = Some(row.get("graph")).filter(|graph| !graph.is_null()).unwrap_or(&self.graph);
        let stage = if stage.is_null() { out.step().into() } else { (*stage).clone() };
        out.extend(row, [subject, predicate, object, graph.clone(), stage, confidence.clone()])
    }

    fn label(&self, entity: &Term, name: &str) -> [Term; 3] {
        [entity.clone(), self.label.clone(), Term::string(&single_spaced(name))]
    }

    fn construct_fact(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), Error> {
        let predicate = match (row.get("predicate").as_term(), row.get("relation").as_text()) {
            (Some(predicate), _) => predicate.clone(),
            (None, Some(relation)) => self.base.named("relation", &camel_case(relation)),
            (None, None) => return Ok(()),
        };
        let mut labels = Vec::new();
        let mut end = |column, name| -> Result<_, Error> {
            if let Some(term) = row.get(column).as_term() {
                return Ok(term.clone());
            }
            let name = row.text(name)?;
            let mut entity = self.base.named("entity", name);
            if column == "subject" && *row.get("subject_is_local") == Value::Boolean(true) {
                entity =
                    self.base.hashed("unnamed", [row.get("document"), &name.to_lowercase().into()]);
            }
            labels.push(self.label(&entity, name));
            Ok(entity)
        };
        let fact = [end("subject", "subject_name")?, predicate, end("object", "object_name")?];
        // The facts of one sentence share their labels.
        with_carried(out, |(place, labelled): &mut ([Value; 2], Vec<Term>), _| {
            let own = ["document", "start"].map(|it| row.get(it));
            if own[1].is_null() || own != place.each_ref() {
                *place = own.map(Value::clone);
                labelled.clear();
            }
            labels.retain(|[entity, ..]| !labelled.contains(entity));
            labelled.extend(labels.iter().map(|it| it[0].clone()));
        });
        let found = (row.get("stage"), row.get("confidence").clone());
        [fact].into_iter().chain(labels).try_for_each(|triple| self.emit(row, triple, &found, out))
    }

    fn construct_mentions(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), Error> {
        let mentions = Mention::of(row)?;
        if mentions.is_empty() {
            return Ok(());
        }
        let (document, sentence) =
            (self.base.document(row.text("document")?), row.text("sentence")?);
        for mention in &mentions {
            let (name, found) =
                (&sentence[mention.span()], (&mention.stage, mention.confidence().into()));
            let entity =
                mention.entity().cloned().unwrap_or_else(|| self.base.named("entity", name));
            self.emit(row, [document.clone(), self.mentions.clone(), entity.clone()], &found, out)?;
            if mention.entity().is_none() {
                self.emit(row, self.label(&entity, name), &found, out)?;
            }
            if let Some(class) = mention.entity_type().and_then(|kind| self.class(kind)) {
                self.emit(row, [entity, Term::iri(rdf::TYPE), class], &found, out)?;
            }
        }
        Ok(())
    }

    fn class(&self, kind: &str) -> Option<Term> {
        Some(match kind {
            "PER" | "PERSON" => schema_org("Person"),
            "ORG" => schema_org("Organization"),
            "LOC" | "GPE" => schema_org("Place"),
            "MISC" => return None,
            _ => self.base.named("type", kind),
        })
    }

    fn construct_sentiment(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), Error> {
        let Some(sentiment) = row.get("sentiment").as_text() else { return Ok(()) };
        let found = (row.get("sentiment_stage"), row.get("sentiment_confidence").clone());
        let sentence = self.base.hashed("sentence", ["document", "sentence"].map(|it| row.get(it)));
        let facts = [
            (self.base.named("relation", "sentiment"), Term::string(sentiment)),
            (schema_org("isPartOf"), self.base.document(row.text("document")?)),
        ];
        facts.into_iter().try_for_each(|(predicate, object)| {
            self.emit(row, [sentence.clone(), predicate, object], &found, out)
        })
    }
}

fn schema_org(name: &str) -> Term {
    Term::iri(&format!("http://schema.org/{name}"))
}

fn camel_case(phrase: &str) -> String {
    let mut words = phrase.split_whitespace();
    let mut joined = words.next().unwrap_or_default().to_owned();
    for mut letters in words.map(str::chars) {
        joined.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        joined.push_str(letters.as_str());
    }
    joined
}

impl RowStage for Constructor {
    fn requires(&self) -> Schema {
        Schema::new()
    }

    fn accepts(&self, input: &Schema) -> Result<(), BoxError> {
        let usable = ["predicate", "relation", "mention_start", "sentiment"];
        if usable.iter().any(|column| input.type_of(column).is_some()) {
            return Ok(());
        }
        let cause =
            "it needs one of the columns `predicate`, `relation`, `mention_start` and `sentiment`";
        Err(format!("{cause}, but an input gives {}", input.listing()).into())
    }

    fn adds(&self) -> Schema {
        lineage::fact_columns()
    }

    fn keeps(&self, column: &str) -> bool {
        lineage::is_place(column)
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        self.construct_fact(row, out)?;
        self.construct_mentions(row, out)?;
        Ok(self.construct_sentiment(row, out)?)
    }
}
