//! Graphs from text.

use crate::graph::{Part, Provenance};
use crate::{Error, Graph, SyntaxError, Term};

impl Graph {
    /// Parses Turtle, of which N-Triples is a subset.
    pub fn from_turtle(text: &str) -> Result<Self, Error> {
        Self::from_turtle_file(text, "text")
    }

    #[doc(hidden)]
    pub fn from_turtle_file(text: &str, name: &str) -> Result<Self, Error> {
        let mut part = Part::default();
        let base = format!("file:///{}", name.replace(' ', "%20"));
        let parser = oxttl::TurtleParser::new().lenient().with_base_iri(base);
        let parser = parser.map_err(|cause| Error::invalid_input(name, cause.to_string()))?;
        let mut parser = parser.for_slice(text);
        for triple in parser.by_ref() {
            let triple = triple.map_err(|error| {
                let start = error.location().start;
                SyntaxError::new(name, start.line + 1, start.column + 1, error.message())
            })?;
            let terms =
                [triple.subject.into(), triple.predicate.into(), triple.object].map(convert);
            part.insert(terms.each_ref().map(Term::as_ref));
        }
        let mut prefixes: Vec<_> =
            parser.prefixes().map(|(prefix, iri)| (prefix.into(), iri.into())).collect();
        prefixes.sort();
        Ok(Self::assemble(vec![part], Provenance { prefixes, ..Provenance::default() }))
    }
}

fn convert(term: oxrdf::Term) -> Term {
    match term {
        oxrdf::Term::NamedNode(node) => Term::iri(node.as_str()),
        oxrdf::Term::BlankNode(node) => Term::blank(node.as_str()),
        oxrdf::Term::Literal(literal) => match literal.language() {
            Some(language) => Term::tagged(literal.value(), language),
            None => Term::typed(literal.value(), literal.datatype().as_str()),
        },
    }
}
