//! rdfq's own syntax for rules.

use super::{Parser, VERSION};
use crate::rule::{Entity, Operand, Operator, Predicate, Rule};
use rdfq_core::internal::{Value, xsd};
use rdfq_core::path::Path;
use rdfq_core::{Error, Term};

impl Parser<'_> {
    pub(super) fn statement(&mut self) -> Result<Option<Rule>, Error> {
        let start = self.cursor.position();
        if self.cursor.keyword("VERSION") {
            let version = self.cursor.word("a version number")?;
            self.is_version_1 = version == "1";
            if !self.is_version_1 && version != VERSION {
                let cause = format!(
                    "this is a rule file of version {version}, and this rdfq reads up to version {VERSION}"
                );
                return Err(self.cursor.error_at(start, cause));
            }
        } else if self.cursor.keyword("PREFIX") {
            let prefix = self.cursor.take_while(|c| c != ':' && !c.is_whitespace());
            self.cursor.expect(":")?;
            let namespace = self.cursor.iri()?.ok_or_else(|| self.cursor.expected("an <IRI>"))?;
            self.prefixes.push((prefix, namespace));
        } else {
            return self.rule().map(Some);
        }
        Ok(None)
    }

    fn rule(&mut self) -> Result<Rule, Error> {
        let start = self.cursor.position();
        let (measures, part) = self.origin()?;
        let name = if self.cursor.keyword("RULE") {
            Some(self.cursor.word("the rule's name")?.to_owned())
        } else {
            None
        };
        let (mut context, mut query) = (Vec::new(), None);
        while self.cursor.keyword("WITHIN") {
            if query.is_none() && self.cursor.keyword("SPARQL") {
                let select = self
                    .cursor
                    .string()?
                    .ok_or_else(|| self.cursor.expected("a quoted SELECT query"))?;
                query = Some(self.with_prefixes(select));
                continue;
            }
            context.push(self.path()?);
            while self.cursor.accept(",") {
                context.push(self.path()?);
            }
        }
        if !self.cursor.keyword("DENY") {
            let is_inside = start != self.cursor.position();
            return Err(self.cursor.expected(if is_inside {
                "WITHIN or DENY"
            } else {
                "AND, or a new RULE, DENY or PREFIX"
            }));
        }
        let mut predicates = vec![self.predicate()?];
        while self.cursor.keyword("AND") {
            predicates.push(self.predicate()?);
        }
        Ok(Rule { name, measures, part, ..self.finish(context, query, predicates, start)? })
    }

    /// Declares in a query those of the file's prefixes that it uses, so that it can stand alone.
    fn with_prefixes(&self, query: String) -> String {
        let is_needed = |prefix: &str| {
            query.contains(&format!("{prefix}:")) && !query.contains(&format!("PREFIX {prefix}:"))
        };
        let needed = self.prefixes.iter().filter(|(prefix, _)| is_needed(prefix));
        needed
            .map(|(prefix, namespace)| format!("PREFIX {prefix}: {} ", Term::iri(namespace)))
            .collect::<String>()
            + &query
    }

    fn predicate(&mut self) -> Result<Predicate, Error> {
        let start = self.cursor.position();
        let left = self.side()?;
        if let Some(predicate) = self.membership(&left)? {
            return Ok(predicate);
        }
        for operator in [Operator::Present, Operator::Absent] {
            if left.as_cell().is_some() && self.cursor.keyword(operator.symbol()) {
                return Ok(Predicate { left, operator, right: None });
            }
        }
        let longest_first = Operator::COMPARISONS.into_iter().rev();
        let operator =
            longest_first.into_iter().find(|operator| self.cursor.accept(operator.symbol()));
        let operator = operator.ok_or_else(|| {
            self.cursor.expected("=, !=, <, <=, >, >=, IN, MATCHES, PRESENT or ABSENT")
        })?;
        let right = self.side()?;
        self.comparison(left, operator, right, start)
    }

    pub(super) fn operand(&mut self) -> Result<Operand, Error> {
        for (prefix, entity) in [("a.", Entity::A), ("b.", Entity::B)] {
            if self.cursor.accept(prefix) {
                return Ok(Operand::Cell(entity, self.path()?));
            }
        }
        self.constant().map(Operand::Constant)
    }

    fn path(&mut self) -> Result<Path, Error> {
        let mut steps = vec![self.step()?];
        while !self.is_division() && self.cursor.accept("/") {
            steps.push(self.step()?);
        }
        Ok(if steps.len() == 1 { steps.remove(0) } else { Path::Sequence(steps) })
    }

    fn step(&mut self) -> Result<Path, Error> {
        let is_inverse = self.cursor.accept("^");
        let start = self.cursor.position();
        let name = match self.cursor.iri()? {
            Some(iri) => iri,
            None => match self.cursor.string()? {
                Some(name) => name,
                None => {
                    let word = self.cursor.word("a property")?;
                    self.expanded(word).unwrap_or_else(|| word.to_owned())
                }
            },
        };
        let step = Path::Property(self.property(&name, start));
        Ok(if is_inverse { Path::Inverse(Box::new(step)) } else { step })
    }

    pub(super) fn constant(&mut self) -> Result<Term, Error> {
        if let Some(text) = self.cursor.string()? {
            return Ok(if self.cursor.accept("@") {
                Term::tagged(&text, self.cursor.word("a language tag")?)
            } else if self.cursor.accept("^^") {
                Term::typed(&text, self.constant_without_quotes()?.text())
            } else {
                Term::string(&text)
            });
        }
        self.constant_without_quotes()
    }

    pub(super) fn constant_without_quotes(&mut self) -> Result<Term, Error> {
        if let Some(iri) = self.cursor.iri()? {
            return Ok(Term::iri(&iri));
        }
        let start = self.cursor.position();
        let word = self.cursor.word("a.PROPERTY, b.PROPERTY or a constant")?;
        let datatypes =
            [xsd::INTEGER, xsd::DECIMAL, xsd::DOUBLE, xsd::BOOLEAN, xsd::DATE, xsd::DATE_TIME];
        if let Some(datatype) =
            datatypes.into_iter().find(|datatype| Value::parse(word, datatype) != Value::IllTyped)
        {
            return Ok(Term::typed(word, datatype));
        }
        self.expanded(word).map(|iri| Term::iri(&iri)).ok_or_else(|| {
            let cause = match word.split_once(':') {
                Some((prefix, _)) => format!("the prefix {prefix}: is not declared"),
                None => format!("write a.{word} for a property, or \"{word}\" for text"),
            };
            self.cursor.error_at(start, cause)
        })
    }

    /// The IRI of a prefixed name, by the file's prefixes or else the data's.
    fn expanded(&self, word: &str) -> Option<String> {
        let (prefix, local) = word.split_once(':')?;
        let declared = self.prefixes.iter().rev().map(|(prefix, namespace)| (*prefix, namespace));
        let inherited = self
            .wording
            .names
            .prefixes()
            .iter()
            .map(|(prefix, namespace)| (prefix.as_str(), namespace));
        let (_, namespace) = declared.chain(inherited).find(|(known, _)| *known == prefix)?;
        Some(format!("{namespace}{local}"))
    }
}
