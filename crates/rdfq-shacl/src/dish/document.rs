//! Shapes as nested statements, which become both triples and Turtle.

use super::columns::Step;
use crate::model::{Constraint, sh};
use crate::plan::Data;
use crate::turtle::Speller;
use rdfq_core::Term;
use rdfq_core::internal::{Names, Part, rdf, xsd};
use std::io::{self, Write};

pub(crate) const FORMAT_VERSION: u64 = 2;
pub(crate) const VERSION_PROPERTY: &str = "urn:rdfq:formatVersion";
const DOCUMENT: &str = "urn:rdfq:shapes";
/// A longer list gets a line for each member.
const WIDEST_LIST: usize = 72;

/// The object of a statement. A `&str` is an IRI, or a local name in SHACL's namespace.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Object {
    Term(Term),
    List(Vec<Object>),
    Node(Vec<(&'static str, Object)>),
}

fn key(name: &str) -> Term {
    if name.contains(':') { Term::iri(name) } else { sh(name) }
}

pub(super) fn number(number: u64) -> Term {
    Term::typed(&number.to_string(), xsd::INTEGER)
}

impl Object {
    pub fn yes() -> Self {
        Self::Term(Term::typed("true", xsd::BOOLEAN))
    }

    /// The value of the parameter that states a constraint. For `sh:closed`, what is allowed.
    pub fn argument_of(constraint: &Constraint) -> Self {
        use Constraint as C;
        match constraint {
            C::MinCount(n) | C::MaxCount(n) | C::MinLength(n) | C::MaxLength(n) => {
                Self::Term(number(*n))
            }
            C::NodeKind(kind) => Self::Term(sh(kind)),
            C::Datatype(datatype) => Self::Term(datatype.clone()),
            C::Pattern(pattern) => Self::Term(Term::string(&pattern.source)),
            C::In(terms) | C::LanguageIn(terms) | C::Closed(terms) => {
                Self::List(terms.iter().cloned().map(Self::Term).collect())
            }
            other => other.terms().first().cloned().map_or_else(Self::yes, Self::Term),
        }
    }

    pub fn shape_with(constraint: &Constraint) -> Self {
        Self::Node(vec![(constraint.parameter(), Self::argument_of(constraint))])
    }

    pub fn path(route: &[Step], data: &Data) -> Self {
        let term = |id| Self::Term(data.graph.term(id).to_term());
        match *route {
            [Step::Forward(property)] => term(property),
            [Step::Backward(property)] => Self::Node(vec![("inversePath", term(property))]),
            _ => Self::List(route.chunks(1).map(|step| Self::path(step, data)).collect()),
        }
    }

    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Self::Term(term) => vec![term],
            Self::List(members) => members.iter().flat_map(Self::terms).collect(),
            Self::Node(statements) => statements.iter().flat_map(|(_, it)| it.terms()).collect(),
        }
    }

    fn turtle(&self, speller: &mut Speller<'_>, indent: usize) -> String {
        match self {
            Self::Term(term) => speller.spell(term),
            Self::List(members) => {
                let members: Vec<_> =
                    members.iter().map(|m| m.turtle(speller, indent + 4)).collect();
                if members.iter().map(|member| member.len() + 1).sum::<usize>() <= WIDEST_LIST {
                    return format!("( {} )", members.join(" "));
                }
                let margin = " ".repeat(indent);
                format!("(\n{margin}    {}\n{margin})", members.join(&format!("\n{margin}    ")))
            }
            Self::Node(statements) => {
                let statement = |(name, object): &(&str, Self)| {
                    format!("{} {}", speller.spell(&key(name)), object.turtle(speller, indent))
                };
                format!("[ {} ]", statements.iter().map(statement).collect::<Vec<_>>().join(" ; "))
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Statement {
    pub property: Term,
    pub object: Object,
    /// The position of the constraint that it states.
    pub constraint: Option<usize>,
}

/// Subjects with their statements, in the order in which people read them.
#[derive(Clone, Debug)]
pub(super) struct Document(pub Vec<(Term, Vec<Statement>)>);

impl Document {
    pub fn new() -> Self {
        let (property, object) =
            (Term::iri(VERSION_PROPERTY), Object::Term(number(FORMAT_VERSION)));
        Self(vec![(Term::iri(DOCUMENT), vec![Statement { property, object, constraint: None }])])
    }

    /// The triples. `stated` is told each constraint's shape and parameter, and the argument or,
    /// for a list, its first member.
    pub fn triples(&self, mut stated: impl FnMut(usize, &Term, &Term, Term)) -> Part {
        let mut triples = Triples::default();
        for (subject, statements) in &self.0 {
            for Statement { property, object, constraint } in statements {
                let (node, first) = triples.node(object);
                triples.add(subject, property, &node);
                constraint.inspect(|&at| stated(at, subject, property, first.unwrap_or(node)));
            }
        }
        triples.part
    }

    pub fn write_turtle(
        &self,
        out: impl Write,
        names: &Names,
        comment: impl Fn(usize) -> String,
    ) -> io::Result<()> {
        let (mut speller, mut blocks) = (Speller::new(names), Vec::new());
        for (subject, statements) in &self.0 {
            let line = |Statement { property, object, constraint }: &Statement| {
                let (property, object) =
                    (speller.property(property), object.turtle(&mut speller, 4));
                (format!("{property} {object}"), constraint.map(&comment))
            };
            let lines = statements.iter().map(line).collect();
            blocks.push((speller.spell(subject), lines));
        }
        speller.write_blocks(out, blocks)
    }
}

#[derive(Default)]
struct Triples {
    part: Part,
    blanks: usize,
}

impl Triples {
    fn add(&mut self, subject: &Term, property: &Term, object: &Term) {
        self.part.insert([subject, property, object].map(Term::as_ref));
    }

    fn blank(&mut self) -> Term {
        self.blanks += 1;
        Term::blank(&format!("s{}", self.blanks))
    }

    /// The term that stands for an object, and that of its first member if it is a list.
    fn node(&mut self, object: &Object) -> (Term, Option<Term>) {
        match object {
            Object::Term(term) => (term.clone(), None),
            Object::List(members) => {
                members.iter().rev().fold((Term::iri(rdf::NIL), None), |(rest, _), member| {
                    let (cell, first) = (self.blank(), self.node(member).0);
                    self.add(&cell, &Term::iri(rdf::FIRST), &first);
                    self.add(&cell, &Term::iri(rdf::REST), &rest);
                    (cell, Some(first))
                })
            }
            Object::Node(statements) => {
                let node = self.blank();
                for (name, object) in statements {
                    let object = self.node(object).0;
                    self.add(&node, &key(name), &object);
                }
                (node, None)
            }
        }
    }
}
