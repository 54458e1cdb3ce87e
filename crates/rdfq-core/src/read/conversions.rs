//! To and from oxrdf 0.3.

use super::terms::write_triple_term;
use crate::term::TermRef;
use crate::{Error, Term, TermKind, Triple};
use oxrdf::{BlankNode, GraphNameRef, Literal, NamedNode, QuadRef, TripleRef};

type BoxedError = Box<dyn std::error::Error + Send + Sync>;

/// A triple or a quad, ours or oxrdf's, owned or borrowed, or a `Result` of one. This trait is
/// sealed.
pub trait Statement: sealed::Statement {}

impl<T: sealed::Statement> Statement for T {}

/// A triple, and the graph that it is in.
pub struct NamedTriple(pub Triple, pub Option<Term>);

pub(super) mod sealed {
    pub trait Statement {
        fn into_named(self) -> Result<super::NamedTriple, super::BoxedError>;
    }
}

impl<T: sealed::Statement, E: Into<BoxedError>> sealed::Statement for Result<T, E> {
    fn into_named(self) -> Result<NamedTriple, BoxedError> {
        self.map_err(Into::into)?.into_named()
    }
}

macro_rules! statements {
    ($($type:ty => |$it:ident| $named:expr,)*) => {$(
        impl sealed::Statement for $type {
            fn into_named(self) -> Result<NamedTriple, BoxedError> {
                let $it = self;
                Ok($named)
            }
        }
    )*};
}

statements! {
    NamedTriple => |named| named,
    Triple => |triple| NamedTriple(triple, None),
    TripleRef<'_> => |triple| NamedTriple(triple.into(), None),
    oxrdf::Triple => |triple| NamedTriple(triple.into(), None),
    &oxrdf::Triple => |triple| NamedTriple(triple.as_ref().into(), None),
    QuadRef<'_> => |quad| named(quad),
    oxrdf::Quad => |quad| named(quad.as_ref()),
    &oxrdf::Quad => |quad| named(quad.as_ref()),
}

pub(super) fn named(quad: QuadRef<'_>) -> NamedTriple {
    let graph = match quad.graph_name {
        GraphNameRef::NamedNode(node) => Some(Term::iri(node.as_str())),
        GraphNameRef::BlankNode(node) => Some(Term::blank(node.as_str())),
        GraphNameRef::DefaultGraph => None,
    };
    NamedTriple(TripleRef::from(quad).into(), graph)
}

impl Term {
    /// An RDF 1.2 triple term.
    #[doc(hidden)]
    pub fn triple(triple: &Triple) -> Self {
        let parts = [triple.subject(), triple.property(), triple.object()];
        let mut key = String::new();
        write_triple_term(parts.map(Self::as_ref), &mut key);
        TermRef::from_key(&key).to_term()
    }
}

impl From<oxrdf::TermRef<'_>> for Term {
    fn from(term: oxrdf::TermRef<'_>) -> Self {
        match term {
            oxrdf::TermRef::NamedNode(node) => Self::iri(node.as_str()),
            oxrdf::TermRef::BlankNode(node) => Self::blank(node.as_str()),
            oxrdf::TermRef::Literal(literal) => match literal.language() {
                // RDF/XML turns a language off with an empty one.
                Some("") => Self::string(literal.value()),
                Some(tag) if literal.datatype() == oxrdf::vocab::rdf::LANG_STRING => {
                    Self::tagged(literal.value(), tag)
                }
                // It has a direction, which only its printed form gives under every feature.
                Some(_) => {
                    let printed = literal.to_string();
                    Self::tagged(literal.value(), printed.rsplit('@').next().unwrap_or_default())
                }
                None => Self::typed(literal.value(), literal.datatype().as_str()),
            },
            #[cfg(feature = "rdf-12")]
            oxrdf::TermRef::Triple(triple) => Self::triple(&triple.as_ref().into()),
            #[allow(unreachable_patterns, reason = "another crate can turn on oxrdf's `rdf-12`")]
            triple => {
                let printed = triple.to_string();
                let inside = printed.strip_prefix("<<(").and_then(|rest| rest.strip_suffix(")>>"));
                TermRef::from_key(&format!("({}", inside.unwrap_or(&printed).trim())).to_term()
            }
        }
    }
}

impl From<&oxrdf::Term> for Term {
    fn from(term: &oxrdf::Term) -> Self {
        term.as_ref().into()
    }
}

impl From<oxrdf::Term> for Term {
    fn from(term: oxrdf::Term) -> Self {
        term.as_ref().into()
    }
}

impl From<TripleRef<'_>> for Triple {
    fn from(triple: TripleRef<'_>) -> Self {
        let subject = oxrdf::TermRef::from(triple.subject).into();
        Self::new(subject, Term::iri(triple.predicate.as_str()), triple.object.into())
    }
}

impl From<oxrdf::Triple> for Triple {
    fn from(triple: oxrdf::Triple) -> Self {
        triple.as_ref().into()
    }
}

/// Fails for a term that is not valid RDF.
impl TryFrom<&Term> for oxrdf::Term {
    type Error = Error;

    fn try_from(term: &Term) -> Result<Self, Error> {
        let convert = || -> Result<Self, BoxedError> {
            Ok(match (term.kind(), term.datatype()) {
                (TermKind::Iri, _) => NamedNode::new(term.text())?.into(),
                (TermKind::Blank, _) => BlankNode::new(term.text())?.into(),
                (_, Some(datatype)) if term.language().is_none() => {
                    Literal::new_typed_literal(term.text(), NamedNode::new(datatype)?).into()
                }
                _ => term.to_string().parse()?,
            })
        };
        convert().map_err(|cause| Error::invalid_input(term.to_string(), cause.to_string()))
    }
}

/// Fails for a triple that is not valid RDF.
impl TryFrom<&Triple> for oxrdf::Triple {
    type Error = Error;

    fn try_from(triple: &Triple) -> Result<Self, Error> {
        let [subject, property, object] =
            [triple.subject(), triple.property(), triple.object()].map(oxrdf::Term::try_from);
        Self::from_terms(subject?, property?, object?)
            .map_err(|cause| Error::invalid_input(triple.to_string(), cause.to_string()))
    }
}
