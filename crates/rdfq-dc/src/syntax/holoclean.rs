//! HoloClean's syntax, in which benchmark tables come: `t1&t2&EQ(t1.Zip,t2.Zip)&IQ(t1.City,t2.City)`.

use super::Parser;
use crate::rule::{Entity, Operand, Operator, Predicate, Rule};
use rdfq_core::path::Path;
use rdfq_core::{Error, Term};

const OPERATORS: [(&str, Operator); 6] = [
    ("EQ", Operator::Equal),
    ("IQ", Operator::NotEqual),
    ("LT", Operator::Less),
    ("LTE", Operator::LessOrEqual),
    ("GT", Operator::Greater),
    ("GTE", Operator::GreaterOrEqual),
];

impl Parser<'_> {
    pub(super) fn holoclean_rule(&mut self) -> Result<Rule, Error> {
        let start = self.cursor.position();
        self.cursor.expect("t1&")?;
        self.cursor.accept("t2&");
        let mut predicates = vec![self.holoclean_predicate()?];
        while self.cursor.accept("&") {
            predicates.push(self.holoclean_predicate()?);
        }
        self.finish(Vec::new(), None, predicates, start)
    }

    fn holoclean_predicate(&mut self) -> Result<Predicate, Error> {
        let start = self.cursor.position();
        let named = OPERATORS.into_iter().find(|(name, _)| self.cursor.keyword(name));
        let (_, operator) =
            named.ok_or_else(|| self.cursor.expected("EQ, IQ, LT, LTE, GT or GTE"))?;
        self.cursor.expect("(")?;
        let left = self.holoclean_operand()?;
        self.cursor.expect(",")?;
        let right = self.holoclean_operand()?;
        self.cursor.expect(")")?;
        let mut predicate = self.comparison(left, operator, right, start)?;
        if let (Operand::Cell(_, path), Some(Operand::Constant(value))) =
            (&predicate.left, &mut predicate.right)
        {
            *value = self.in_type_of(path, &self.in_case_of(path, value));
        }
        Ok(predicate)
    }

    fn holoclean_operand(&mut self) -> Result<Operand, Error> {
        for (prefix, entity) in [("t1.", Entity::A), ("t2.", Entity::B)] {
            if self.cursor.accept(prefix) {
                let start = self.cursor.position();
                let name = self.cursor.take_while(|c| !matches!(c, ',' | ')' | '\n')).trim_end();
                return Ok(Operand::Cell(entity, self.property(name, start).into()));
            }
        }
        let text = self
            .cursor
            .string()?
            .ok_or_else(|| self.cursor.expected("t1.COLUMN, t2.COLUMN or a quoted constant"))?;
        Ok(Operand::Constant(Term::string(&text)))
    }

    /// HoloClean puts the data in lower case, so its constants are written that way whatever the data's case.
    fn in_case_of(&self, path: &Path, constant: &Term) -> Term {
        let mut alike =
            self.values_of(path).filter(|value| value.text().to_lowercase() == constant.text());
        match (alike.next(), alike.next()) {
            (Some(only), None) => only.to_term(),
            _ => constant.clone(),
        }
    }
}
