//! rdflib's terms, in and out. Its own writer of N-Triples takes longer than an audit.
//!
//! The caller's thread only copies text, in batches, while another builds the graph from them.

use crate::data::Data;
use crate::errors::InputError;
use crate::options::Options;
use crate::running::Running;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};
use rdfq::read::internal::NamedTriple;
use rdfq::read::{Format, Reader};
use rdfq::{Control, Term, TermKind, Triple};
use std::borrow::Cow;
use std::sync::mpsc::channel;

const NAME: &str = "rdflib graph";
const BATCH_TRIPLES: usize = 16_384;
/// Starts the label, in hexadecimal, of a blank node whose own the reader would replace.
const ESCAPED: &str = "rdfq-hex-";

fn label(own: &str) -> Cow<'_, str> {
    let is_plain = own.bytes().all(|it| it.is_ascii_alphanumeric() || matches!(it, b'_' | b'-'));
    if is_plain && !own.is_empty() && !own.starts_with('-') && !own.starts_with(ESCAPED) {
        return own.into();
    }
    own.bytes().fold(ESCAPED.to_owned(), |label, byte| format!("{label}{byte:02x}")).into()
}

fn own_label(label: &str) -> Option<String> {
    let digits = label.strip_prefix(ESCAPED)?;
    let byte = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    String::from_utf8((0..digits.len()).step_by(2).map(byte).collect::<Option<_>>()?).ok()
}

/// A term's class in rdflib, its text, its language and its datatype.
pub type Parts = (&'static str, String, Option<String>, Option<String>);

pub fn parts(term: &Term) -> Parts {
    let text = term.text().to_owned();
    match term.kind() {
        TermKind::Iri => ("URIRef", text, None, None),
        TermKind::Blank => ("BNode", own_label(&text).unwrap_or(text), None, None),
        _ => {
            let is_stated =
                |it: &&str| term.language().is_none() && *it != rdfq::internal::xsd::STRING;
            let datatype = term.datatype().filter(is_stated);
            ("Literal", text, term.language().map(Into::into), datatype.map(Into::into))
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Iri,
    Blank,
    Plain,
    Tagged,
    Typed,
}

/// Terms in threes, each with the ends of its text and of its language or datatype.
#[derive(Default)]
struct Batch {
    text: String,
    terms: Vec<(Kind, usize, usize)>,
    /// The graph of each triple.
    graphs: Vec<Option<Term>>,
}

impl Batch {
    fn push(&mut self, term: &Bound<'_, PyAny>, classes: &Classes<'_>) -> PyResult<Kind> {
        let py = term.py();
        let (mut kind, mut suffix) = (classes.kind(term)?, None);
        if kind == Kind::Plain {
            let language = term.getattr(intern!(py, "language"))?;
            if !language.is_none() {
                (kind, suffix) = (Kind::Tagged, Some(language));
            } else if let datatype = term.getattr(intern!(py, "datatype"))?
                && !datatype.is_none()
            {
                (kind, suffix) = (Kind::Typed, Some(datatype));
            }
        }
        let middle = self.append(term)?;
        let end = suffix.map_or(Ok(middle), |it| self.append(&it))?;
        self.terms.push((kind, middle, end));
        Ok(kind)
    }

    fn append(&mut self, text: &Bound<'_, PyAny>) -> PyResult<usize> {
        let valid = text.cast::<PyString>()?.to_str();
        self.text.push_str(valid.map_err(|_| refusal(text, "is not valid Unicode"))?);
        Ok(self.text.len())
    }

    fn term(&self, at: usize) -> Term {
        let start = at.checked_sub(1).map_or(0, |before| self.terms[before].2);
        let (kind, middle, end) = self.terms[at];
        let (text, suffix) = (&self.text[start..middle], &self.text[middle..end]);
        match kind {
            Kind::Iri => Term::iri(text),
            Kind::Blank => Term::blank(&label(text)),
            Kind::Plain => Term::string(text),
            Kind::Tagged => Term::tagged(text, suffix),
            Kind::Typed => Term::typed(text, suffix),
        }
    }

    fn into_statements(mut self) -> impl Iterator<Item = NamedTriple> {
        std::mem::take(&mut self.graphs).into_iter().enumerate().map(move |(at, graph)| {
            let [subject, property, object] = [0, 1, 2].map(|it| self.term(3 * at + it));
            NamedTriple(Triple::new(subject, property, object), graph)
        })
    }
}

struct Classes<'py>([(Bound<'py, PyType>, Kind); 3]);

impl<'py> Classes<'py> {
    fn import(py: Python<'py>) -> PyResult<Self> {
        let rdflib = py.import("rdflib")?;
        let class = |name, kind| PyResult::Ok((rdflib.getattr(name)?.cast_into::<PyType>()?, kind));
        Ok(Self([
            class("URIRef", Kind::Iri)?,
            class("Literal", Kind::Plain)?,
            class("BNode", Kind::Blank)?,
        ]))
    }

    fn kind(&self, term: &Bound<'_, PyAny>) -> PyResult<Kind> {
        // `isinstance` runs Python code, as these are abstract base classes.
        let exact = self.0.iter().find(|it| term.is_exact_instance(&it.0));
        let class =
            exact.or_else(|| self.0.iter().find(|it| term.is_instance(&it.0).unwrap_or(false)));
        class.map(|it| it.1).ok_or_else(|| refusal(term, "is no IRI, blank node or literal"))
    }
}

fn refusal(term: &Bound<'_, PyAny>, cause: &str) -> PyErr {
    InputError::new_err(format!("{NAME}: {term:?} {cause}"))
}

/// `graphs` has the name and the triples of each, and `prefixes` is Turtle.
#[pyfunction]
pub fn read_rdflib<'py>(
    py: Python<'py>,
    graphs: Vec<(Option<Bound<'py, PyAny>>, Bound<'py, PyAny>)>,
    prefixes: String,
    options: Options<'py>,
) -> PyResult<Data> {
    let (control, classes, (sender, batches)) = (Control::new(), Classes::import(py)?, channel());
    let reading = options.reading(&control)?;
    let building = Running::start(control, move || {
        let statements = batches.into_iter().flat_map(Batch::into_statements);
        let mut reader = Reader::new(reading)?.read_statements(NAME, statements)?;
        if !prefixes.is_empty() {
            reader = reader.read(NAME, Format::Turtle, prefixes.as_bytes())?;
        }
        Ok(Data::from(reader.finish()?))
    })?;
    let mut batch = Batch::default();
    for (name, triples) in graphs {
        let mut lone = Batch::default();
        let name = name.map(|it| lone.push(&it, &classes).map(|_| lone.term(0))).transpose()?;
        for triple in triples.try_iter()? {
            let triple = triple?;
            let (subject, property, object): (
                Bound<'_, PyAny>,
                Bound<'_, PyAny>,
                Bound<'_, PyAny>,
            ) = triple.extract().map_err(|_| refusal(&triple, "is no triple"))?;
            if !matches!(batch.push(&subject, &classes)?, Kind::Iri | Kind::Blank) {
                return Err(refusal(&subject, "cannot be a subject"));
            }
            if batch.push(&property, &classes)? != Kind::Iri {
                return Err(refusal(&property, "cannot be a predicate"));
            }
            batch.push(&object, &classes)?;
            batch.graphs.push(name.clone());
            if batch.graphs.len() == BATCH_TRIPLES {
                // If the builder has stopped, its result says why.
                let _stopped = py.detach(|| sender.send(std::mem::take(&mut batch)));
                py.check_signals()?;
            }
        }
    }
    let _stopped = sender.send(batch);
    drop(sender);
    building.wait(py)
}
