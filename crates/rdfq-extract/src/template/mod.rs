//! Triples from the columns of a row.

mod parser;

use crate::iris::{is_iri, push_escaped};
use crate::lineage;
use base64::prelude::{BASE64_STANDARD, Engine};
use rdfq_core::internal::{self, xsd};
use rdfq_core::pipeline::internal::digest;
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Value};
use rdfq_core::{BoxError, Error, Term, TermKind};
use std::borrow::Cow;

/// Makes triples from each row, by patterns in which `{column}` stands for a value.
///
/// The patterns are Turtle, with `PREFIX`, `a`, `;`, `,` and `[ ]`, and common prefixes need no declaring. A
/// value never changes the pattern around it:
///
/// | Pattern | Gives |
/// |---|---|
/// | `{born}` | The term, or a literal of the column's type |
/// | `"{first} {last}"@en`, `"{born}"^^xsd:gYear` | That literal. If its datatype does not allow it, the row is rejected |
/// | `<http://example.org/{id}>` | An IRI, with the value percent-encoded |
/// | `[ schema:name {name} ]` | A node of that row's own, left out if all its columns are null |
/// | `<{homepage}>` | The value as an IRI. If it is none, the row is rejected |
///
/// A pattern that meets a null makes no triple, and one that meets a list makes one for each item.
///
/// ```
/// let stage = rdfq_extract::Template::parse(
///     "<http://example.org/person/{id}> a schema:Person ; schema:name {name} .",
/// )?;
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Template(Vec<[Pattern; 3]>);

#[derive(Clone, Debug)]
enum Pattern {
    Column(String),
    Iri(Pieces),
    Typed(Pieces, String),
    Tagged(Pieces, String),
    /// A blank node: its number in the template, and the columns within its brackets.
    Node(i64, Vec<String>),
}

/// Fixed text and columns' names in turn, starting and ending with text.
type Pieces = Vec<String>;

impl Template {
    /// Reads the patterns. An error has its line and column.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parser::parse(text).map(Self)
    }
}

fn is_whole_value(pieces: &[String]) -> bool {
    matches!(pieces, [before, _, after] if before.is_empty() && after.is_empty())
}

impl Pattern {
    fn columns(&self) -> impl Iterator<Item = &String> {
        match self {
            Self::Column(column) => std::slice::from_ref(column).iter().step_by(1),
            Self::Node(_, columns) => columns.iter().step_by(1),
            Self::Iri(pieces) | Self::Typed(pieces, _) | Self::Tagged(pieces, _) => {
                pieces[1..].iter().step_by(2)
            }
        }
    }

    fn terms(&self, row: Row<'_>, stage: &Value) -> Result<Vec<Term>, BoxError> {
        let plain = |pieces| filled(pieces, row, String::push_str).into_iter();
        Ok(match self {
            Self::Column(column) => items(row.get(column)).map(to_term).collect(),
            Self::Node(_, columns)
                if !columns.is_empty() && columns.iter().all(|it| row.get(it).is_null()) =>
            {
                Vec::new()
            }
            Self::Node(number, _) => {
                let label = digest(row.values().chain([stage, &(*number).into()]));
                vec![Term::blank(&format!("b{label:032x}"))]
            }
            Self::Typed(pieces, datatype) => {
                plain(pieces).map(|it| well_typed(&it, datatype)).collect::<Result<_, _>>()?
            }
            Self::Tagged(pieces, tag) => plain(pieces).map(|it| Term::tagged(&it, tag)).collect(),
            Self::Iri(pieces) => {
                let push = if is_whole_value(pieces) { String::push_str } else { push_escaped };
                let checked = |iri: String| match is_iri(&iri) {
                    true => Ok(Term::iri(&iri)),
                    false => Err(format!("{} is not an absolute IRI", Term::string(&iri))),
                };
                filled(pieces, row, push).into_iter().map(checked).collect::<Result<_, _>>()?
            }
        })
    }
}

/// An instant may come as SQL writes it.
fn well_typed(text: &str, datatype: &str) -> Result<Term, String> {
    let spellings =
        [text.into(), text.replacen(' ', "T", 1)].map(|it: String| Term::typed(&it, datatype));
    let is_valid = |it: &&Term| internal::Value::of(it.as_ref()) != internal::Value::IllTyped;
    spellings
        .iter()
        .find(is_valid)
        .cloned()
        .ok_or_else(|| format!("{} is not a value of its datatype", spellings[0]))
}

/// The text for each choice of one value from each column.
fn filled(pieces: &[String], row: Row<'_>, push: fn(&mut String, &str)) -> Vec<String> {
    let mut texts = vec![pieces[0].clone()];
    for [column, after] in pieces[1..].as_chunks().0 {
        let longer = |text: &String, value| {
            let mut text = text.clone();
            push(&mut text, &lexical_form(value));
            text + after
        };
        let each = |text| items(row.get(column)).map(move |value| longer(text, value));
        texts = texts.iter().flat_map(each).collect();
    }
    texts
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_list().unwrap_or(std::slice::from_ref(value)).iter().filter(|item| !item.is_null())
}

fn lexical_form(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Text(text) => Cow::Borrowed(text),
        Value::Term(term) => term.text().into(),
        Value::Bytes(bytes) => BASE64_STANDARD.encode(bytes).into(),
        Value::Float(number) => number.to_string().replace("inf", "INF").into(),
        _ => crate::layout::to_json(value).to_string().into(),
    }
}

fn to_term(value: &Value) -> Term {
    let datatype = match value {
        Value::Term(term) => return term.clone(),
        Value::Integer(_) => xsd::INTEGER,
        Value::Float(_) => xsd::DOUBLE,
        Value::Boolean(_) => xsd::BOOLEAN,
        Value::Bytes(_) => "http://www.w3.org/2001/XMLSchema#base64Binary",
        _ => xsd::STRING,
    };
    Term::typed(&lexical_form(value), datatype)
}

impl RowStage for Template {
    fn requires(&self) -> Schema {
        Schema::new()
    }

    fn accepts(&self, input: &Schema) -> Result<(), BoxError> {
        let mut columns = self.0.iter().flatten().flat_map(Pattern::columns);
        let Some(lacking) = columns.find(|column| input.type_of(column).is_none()) else {
            return Ok(());
        };
        Err(format!("it needs the column `{lacking}`, but an input gives {}", input.listing())
            .into())
    }

    fn adds(&self) -> Schema {
        lineage::fact_columns()
    }

    fn keeps(&self, column: &str) -> bool {
        lineage::is_place(column)
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let stage = Value::from(out.step());
        for [subject, predicate, object] in &self.0 {
            let (subjects, predicates) =
                (subject.terms(row, &stage)?, predicate.terms(row, &stage)?);
            if let Some(text) =
                subjects.iter().chain(&predicates).find(|it| it.kind() == TermKind::Literal)
            {
                return Err(format!("{text} is a literal, where the template needs an IRI").into());
            }
            let starts =
                subjects.iter().flat_map(|one| predicates.iter().map(move |other| [one, other]));
            let objects = object.terms(row, &stage)?;
            for ([subject, predicate], object) in
                starts.flat_map(|it| objects.iter().map(move |o| (it, o)))
            {
                let [subject, predicate, object] =
                    [subject, predicate, object].map(|it| it.clone().into());
                out.extend(
                    row,
                    [subject, predicate, object, Value::Null, stage.clone(), 1.0.into()],
                )?;
            }
        }
        Ok(())
    }
}
