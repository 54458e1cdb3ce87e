//! The clauses of a query, and the checks on how they fit together.

use super::terms::{Parser, is_name_char};
use super::{Grouping, Query, Slot};
use crate::event::{Millis, millis};
use crate::expression::Expression;
use rdfq_core::internal::sparql_term;
use rdfq_core::{Error, Term};

/// An event stays for this many answers at most, so one event cannot call for endless work.
const MOST_STEPS_IN_RANGE: Millis = 1_000_000;

pub(super) fn parse(file: &str, text: &str) -> Result<Query, Error> {
    let mut parser = Parser::new(file, text);
    parser.prologue()?;
    parser.projection()?;
    let window = parser.window()?;
    let (start, remote) = (parser.cursor.position(), parser.body(&window)?);
    let groups = parser.modifiers()?;
    if !parser.cursor.is_at_end() {
        return Err(parser.cursor.expected("GROUP BY, ORDER BY, LIMIT or the end"));
    }
    parser.connect(&remote, groups, start)?;
    Ok(parser.query)
}

/// The name, range and step of the window whose `NAMED` is at `offset`.
#[cfg(feature = "sparql")]
pub(crate) fn timing_at(
    file: &str,
    text: &str,
    offset: usize,
) -> Result<(String, Millis, Millis), Error> {
    let mut parser = Parser::new(file, text);
    parser.cursor.advance(offset - parser.cursor.position());
    Ok((parser.window()?, parser.query.range, parser.query.step))
}

impl Parser<'_> {
    fn prologue(&mut self) -> Result<(), Error> {
        loop {
            if self.accept("REGISTER") {
                if !self.accept("RSTREAM") {
                    self.expect("STREAM")?;
                }
                self.label("the name of the answers")?;
                self.expect("AS")?;
            } else if self.accept("PREFIX") {
                let prefix = self.cursor.take_while(|c| is_name_char(c) || c == '-');
                self.cursor.expect(":")?;
                let namespace =
                    self.cursor.iri()?.ok_or_else(|| self.cursor.expected("an <IRI>"))?;
                let written = sparql_term(&Term::iri(&namespace), &format!("PREFIX {prefix}:"))?;
                self.query.service.prologue += &format!("PREFIX {prefix}: {written}\n");
                self.prefixes.push((prefix, namespace));
            } else {
                return self.expect("SELECT");
            }
        }
    }

    /// As in the paper's listing, `expression AS ?name` may go without its brackets.
    fn projection(&mut self) -> Result<(), Error> {
        let is_all = self.cursor.accept("*");
        while !self.accept("FROM") {
            if is_all || self.cursor.is_at_end() || self.cursor.peek("WHERE") {
                return Err(self.cursor.expected("FROM NAMED WINDOW"));
            }
            let is_bracketed = self.cursor.accept("(");
            let expression = self.expression()?;
            let name = match (self.accept("AS"), &expression) {
                (true, _) => self.variable_name().map(String::from),
                (_, Expression::Variable(variable)) => {
                    Some(self.query.variables[*variable].clone())
                }
                _ => None,
            };
            let name = name
                .filter(|name| !name.is_empty())
                .ok_or_else(|| self.cursor.expected("AS and a variable"))?;
            self.query.selected.push((name, expression));
            if is_bracketed {
                self.cursor.expect(")")?;
            }
        }
        Ok(())
    }

    fn window(&mut self) -> Result<String, Error> {
        self.expect("NAMED")?;
        self.expect("WINDOW")?;
        let name = self.label("the window's name")?;
        self.expect("ON")?;
        self.label("the stream's name")?;
        let start = self.cursor.position();
        self.cursor.expect("[")?;
        (self.query.range, self.query.step) = (self.duration("RANGE")?, self.duration("STEP")?);
        if !(1..=MOST_STEPS_IN_RANGE).contains(&(self.query.range / self.query.step)) {
            return Err(self
                .cursor
                .error_at(start, "the range must be from one step to a million steps"));
        }
        self.cursor.expect("]").map(|()| name)
    }

    /// `10m`, or `PT10M`.
    fn duration(&mut self, keyword: &str) -> Result<Millis, Error> {
        self.expect(keyword)?;
        let error =
            self.cursor.expected("a duration of a millisecond or more, such as 30s, 10m or PT1H");
        let written = self.cursor.take_while(|c| is_name_char(c) || c == '.');
        let plain = written.strip_prefix("PT").map_or(written.into(), str::to_lowercase);
        humantime::parse_duration(&plain).ok().map(millis).filter(|&length| length > 0).ok_or(error)
    }

    /// Gives the service's variables.
    fn body(&mut self, window: &str) -> Result<Vec<usize>, Error> {
        self.accept("WHERE");
        self.cursor.expect("{")?;
        let mut remote = None;
        while !self.cursor.accept("}") {
            if self.accept("WINDOW") {
                let start = self.cursor.position();
                if self.label("the window's name")? != window {
                    return Err(self
                        .cursor
                        .error_at(start, format!("the window is called {window}")));
                }
                self.patterns()?;
            } else if self.accept("FILTER") {
                self.filter()?;
            } else if remote.is_none() && self.accept("SERVICE") {
                self.label("the service's name")?;
                remote = Some(self.service()?);
            } else {
                return Err(self.cursor.expected("WINDOW, one SERVICE, FILTER or `}`"));
            }
            self.cursor.accept(".");
        }
        Ok(remote.unwrap_or_default())
    }

    fn filter(&mut self) -> Result<(), Error> {
        let (start, aggregates) = (self.cursor.position(), self.aggregates.len());
        let condition = self.operand()?;
        if self.aggregates.len() > aggregates {
            return Err(self
                .cursor
                .error_at(start, "an aggregate belongs in HAVING, after GROUP BY"));
        }
        self.query.filters.push(condition);
        Ok(())
    }

    fn patterns(&mut self) -> Result<(), Error> {
        self.cursor.expect("{")?;
        while !self.cursor.accept("}") {
            if self.accept("FILTER") {
                self.filter()?;
            } else {
                let subject = self.slot()?;
                self.properties(&subject)?;
            }
            self.cursor.accept(".");
        }
        Ok(())
    }

    fn properties(&mut self, subject: &Slot) -> Result<(), Error> {
        let mut property = self.slot()?;
        loop {
            let object = self.slot()?;
            self.query.patterns.push([subject.clone(), property.clone(), object]);
            if self.cursor.accept(";") {
                property = self.slot()?;
            } else if !self.cursor.accept(",") {
                return Ok(());
            }
        }
    }

    /// Keeps the text up to the matching brace, and gives the variables in it.
    fn service(&mut self) -> Result<Vec<usize>, Error> {
        let (text, start) = (self.cursor.rest(), self.cursor.position());
        self.cursor.expect("{")?;
        let (mut variables, mut open) = (Vec::new(), 1);
        while open > 0 {
            let rest = self.cursor.rest();
            let Some(next) = rest.chars().next() else {
                return Err(self.cursor.error_at(start, "this { is never closed"));
            };
            let iri_end =
                rest.find(|c: char| c == '>' || c.is_whitespace()).filter(|_| next == '<');
            if let Some(variable) = self.variable() {
                variables.extend((!variables.contains(&variable)).then_some(variable));
            } else if let Some(end) = iri_end.filter(|&end| rest[end..].starts_with('>')) {
                self.cursor.advance(end + 1);
            } else if self.cursor.string()?.is_none() {
                open += i32::from(next == '{') - i32::from(next == '}');
                self.query.service.pattern = text[1..self.cursor.position() - start].into();
                self.cursor.advance(next.len_utf8());
            }
        }
        Ok(variables)
    }

    /// Gives the variables after GROUP BY, if any.
    fn modifiers(&mut self) -> Result<Option<Vec<usize>>, Error> {
        let mut groups = None;
        if self.accept("GROUP") {
            self.expect("BY")?;
            groups = Some(std::iter::from_fn(|| self.variable()).collect());
            if self.accept("HAVING") {
                let condition = self.operand()?;
                self.query.filters.push(condition);
            }
        }
        if self.accept("ORDER") {
            self.expect("BY")?;
            let is_descending = !self.accept("ASC") && self.accept("DESC");
            let score = self.operand()?;
            self.query.order = Some((self.with_selected(score), is_descending));
        }
        if self.accept("LIMIT") {
            let error = self.cursor.expected("a number above 0, after an ORDER BY");
            let limit = self.cursor.take_while(|c| c.is_ascii_digit()).parse().ok();
            self.query.limit =
                Some(limit.filter(|&it| it > 0 && self.query.order.is_some()).ok_or(error)?);
        }
        Ok(groups)
    }

    /// Puts in the expression that SELECT gave each name.
    fn with_selected(&self, expression: Expression) -> Expression {
        match expression {
            Expression::Variable(variable) => {
                let named = self
                    .query
                    .selected
                    .iter()
                    .find(|(name, _)| *name == self.query.variables[variable]);
                named.map_or(expression, |(_, meant)| meant.clone())
            }
            Expression::Call(function, arguments) => Expression::Call(
                function,
                arguments.into_iter().map(|it| self.with_selected(it)).collect(),
            ),
            other => other,
        }
    }

    /// Works out the join and the groups, and checks that each variable has a value where it is used.
    fn connect(
        &mut self,
        remote: &[usize],
        groups: Option<Vec<usize>>,
        start: usize,
    ) -> Result<(), Error> {
        let is_local = |variable: &usize| {
            self.query.patterns.iter().flatten().any(|it| *it == Slot::Variable(*variable))
        };
        let local: Vec<usize> = (0..self.places.len()).filter(is_local).collect();
        (self.query.service.key, self.query.service.values) =
            remote.iter().partition(|it| local.contains(it));
        if self.query.service.key.is_empty() {
            return Err(self
                .cursor
                .error_at(start, "a WINDOW and a SERVICE are needed, with a variable in both"));
        }
        let is_early = |filter: &Expression| {
            filter.variables().all(|it| local.contains(&it)) && !filter.has_scaled()
        };
        (self.query.early_filters, self.query.filters) =
            self.query.filters.drain(..).partition(is_early);

        let (mut known, mut problem) = (local.clone(), "in the WINDOW or the SERVICE");
        if groups.is_some() || !self.aggregates.is_empty() {
            let is_grouped = |variable: &usize| groups.iter().flatten().any(|it| it == variable);
            self.query.merges_remote_rows = !self.query.service.values.iter().all(is_grouped);
            known.retain(is_grouped);
            for &key in &self.query.service.key {
                self.require(&Expression::Variable(key), &known, "in GROUP BY, as the join needs")?;
            }
            self.aggregates
                .iter()
                .try_for_each(|it| self.require(&it.input, &local, "in the WINDOW"))?;
            let grouping = Grouping {
                variables: known.clone(),
                aggregates: std::mem::take(&mut self.aggregates),
            };
            known.extend(grouping.aggregates.iter().map(|aggregate| aggregate.output));
            (self.query.grouping, problem) = (Some(grouping), "in GROUP BY or the SERVICE");
        }
        known.extend(&self.query.service.values);
        if self.query.selected.is_empty() {
            let named = known
                .iter()
                .map(|&it| (self.query.variables[it].clone(), Expression::Variable(it)));
            self.query.selected = named.filter(|(name, _)| !name.is_empty()).collect();
        }
        let selected = self.query.selected.iter().map(|(_, expression)| expression);
        let mut used = selected
            .chain(&self.query.filters)
            .chain(self.query.order.iter().map(|(score, _)| score));
        used.try_for_each(|expression| self.require(expression, &known, problem))
    }
}
