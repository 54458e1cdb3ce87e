//! Rule files. docs/rules.md has the grammar.

mod formulas;
mod holoclean;
mod native;
mod origin;
mod writer;

pub(crate) use writer::{in_brief, write};

use crate::rule::{Entity, Operand, Operator, Predicate, Rule};
use crate::sentence::Wording;
use rdfq_core::internal::{Cursor, Names, Value, table};
use rdfq_core::path::Path;
use rdfq_core::{Error, Graph, SyntaxError, Term, TermKind};

const VERSION: &str = "2";
/// Checking a rule doubles in cost with each inequality, so there has to be an end.
const MOST_PREDICATES: usize = 64;

pub(crate) fn parse(
    file: &str,
    text: &str,
    graph: &Graph,
    names: &Names,
) -> Result<Vec<Rule>, Error> {
    let mut parser = Parser {
        cursor: Cursor::new(file, text),
        wording: Wording { graph, names },
        prefixes: Vec::new(),
        text,
        is_version_1: true,
        unknown: None,
    };
    let mut rules = Vec::new();
    while !parser.cursor.is_at_end() {
        if parser.cursor.peek("t1&") {
            rules.push(parser.holoclean_rule()?);
        } else {
            rules.extend(parser.statement()?);
        }
    }
    Ok(rules)
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    wording: Wording<'a>,
    prefixes: Vec<(&'a str, String)>,
    text: &'a str,
    is_version_1: bool,
    /// The first property of the rule in hand that the data lacks.
    unknown: Option<Box<SyntaxError>>,
}

impl Parser<'_> {
    /// The property that `name`, read at `start`, stands for, or would if the data had it.
    fn property(&mut self, name: &str, start: usize) -> Term {
        self.wording.names.find_property_or_column(name).unwrap_or_else(|cause| {
            if let (None, Error::Syntax(error)) =
                (&self.unknown, self.cursor.error_at(start, cause))
            {
                self.unknown = Some(error.into());
            }
            let tables = &self.wording.graph.store().provenance().tables;
            Term::iri(&match (&tables[..], name.split_once('.')) {
                ([], _) => name.to_owned(),
                _ if name.contains(':') => name.to_owned(),
                ([only], _) if only.name == table::LONE => table::column_iri(&only.name, name),
                (_, Some((table, column))) => table::column_iri(table, column),
                (_, None) => name.to_owned(),
            })
        })
    }

    fn comparison(
        &self,
        left: Operand,
        operator: Operator,
        right: Operand,
        start: usize,
    ) -> Result<Predicate, Error> {
        let mut predicate = Predicate::comparing(left, operator, right);
        if predicate.is_computed() {
            return self.with_formula(predicate, start);
        }
        let Some((_, path)) = predicate.left.as_cell() else {
            return Err(self
                .cursor
                .error_at(start, "two constants are compared; write a property as a.NAME"));
        };
        let was_text = predicate.right.as_ref().is_some_and(|it| self.is_text(it));
        if let Some(Operand::Constant(value)) = &mut predicate.right {
            *value = self.in_type_of(path, value);
        }
        let is_strict = matches!(operator, Operator::Less | Operator::Greater);
        if let Some(text) = predicate.operands().find(|it| is_strict && self.is_text(it)) {
            let fault = match text {
                Operand::Constant(_) if !was_text => format!("most of {} is text", predicate.left),
                _ => format!("{text} is text"),
            };
            let cause = format!("{fault}, and {operator} holds only of numbers and dates");
            return Err(self.cursor.error_at(start, cause));
        }
        Ok(predicate)
    }

    /// Whether it has values, and all are text. A rule that orders them could never be broken.
    fn is_text(&self, operand: &Operand) -> bool {
        match operand {
            Operand::Constant(value) => Value::of(value.as_ref()) == Value::Text,
            Operand::Cell(_, path) => {
                let mut values = self.values_of(path).peekable();
                values.peek().is_some() && values.all(|value| Value::of(value) == Value::Text)
            }
            _ => false,
        }
    }

    /// The values that the data has at the end of a path.
    fn values_of(
        &self,
        path: &Path,
    ) -> impl Iterator<Item = rdfq_core::internal::TermRef<'_>> + Clone {
        let store = self.wording.graph.store();
        let index =
            path.properties().last().and_then(|property| store.property(store.id(property)?));
        let values = index.map_or(&[][..], |index| index.by_object().keys());
        values.chunk_by(PartialEq::eq).map(|same| store.term(same[0]))
    }

    /// A table's cells have no types of their own, so a constant takes its column's.
    fn in_type_of(&self, path: &Path, constant: &Term) -> Term {
        if path.as_property().is_none_or(|it| table::column_of(it.text()).is_none()) {
            return constant.clone();
        }
        let values = self.values_of(path).filter(|value| value.kind() == TermKind::Literal);
        if let Some(same) = values.clone().find(|value| value.text() == constant.text()) {
            return same.to_term();
        }
        let datatype = values.clone().nth(values.count() / 2).and_then(|middle| middle.datatype());
        let typed = datatype.map(|datatype| Term::typed(constant.text(), datatype));
        typed
            .filter(|typed| Value::of(typed.as_ref()) != Value::IllTyped)
            .unwrap_or_else(|| constant.clone())
    }

    fn finish(
        &mut self,
        context: Vec<Path>,
        query: Option<String>,
        predicates: Vec<Predicate>,
        start: usize,
    ) -> Result<Rule, Error> {
        if predicates.len() > MOST_PREDICATES {
            return Err(self
                .cursor
                .error_at(start, format!("a rule may have at most {MOST_PREDICATES} predicates")));
        }
        let rule = self.wording.rule(context, query, predicates);
        if rule.cells().all(|(entity, _)| entity == Entity::B) {
            return Err(self
                .cursor
                .error_at(start, "a rule about one entity must call it a, not b"));
        }
        Ok(Rule { unknown: self.unknown.take(), ..rule })
    }
}
