//! Data sets, and the statements that map concepts to them.

use super::{Name, Parser, written};
use crate::concepts::{ConceptId, Mapping};
use crate::dataset::Dataset;
use crate::selection::{Constant, Filter, OPERATORS, Reference, Selection, Test, is_decimal};
use rdfq_core::Error;
use rdfq_core::internal::count;
use std::collections::BTreeMap;

/// What follows FROM, so far.
struct Sources {
    aliases: Vec<String>,
    selection: Selection,
}

impl Parser<'_> {
    pub(super) fn dataset(&mut self) -> Result<(), Error> {
        let name = self.name("the data set's name")?;
        self.refuse_repeat(&name, self.datasets.iter().map(Dataset::name))?;
        self.keyword("FROM")?;
        let file = self.cursor.string()?.ok_or_else(|| self.cursor.expected("a file in quotes"))?;
        let mut after =
            |keyword| self.cursor.keyword(keyword).then(|| self.name("a name")).transpose();
        let (sheet, unnest, class) = (after("SHEET")?, after("UNNEST")?, after("CLASS")?);
        self.datasets.push(Dataset {
            name: name.0,
            file,
            sheet: sheet.map(|(sheet, _)| sheet),
            unnest: unnest.map(|(path, _)| path),
            class,
            columns: Vec::new(),
            place: name.1,
        });
        Ok(())
    }

    pub(super) fn mapping(&mut self) -> Result<(), Error> {
        let (concept, start) = self.concept("concept")?;
        let parts = self.list(|parser| {
            let part = parser.name("an attribute or a role")?;
            let is_renamed = parser.cursor.accept("=");
            Ok((
                part.clone(),
                if is_renamed { parser.some(Self::column_name)? } else { vec![part] },
            ))
        })?;
        self.keyword("FROM")?;
        let is_distinct = self.cursor.keyword("DISTINCT");
        let sources = self.sources()?;
        let mut columns = BTreeMap::new();
        for (part, names) in parts {
            self.refuse_repeat(&part, columns.keys().map(String::as_str))?;
            let width = self.width_of(concept, &part)?;
            if names.len() != width {
                let cause =
                    format!("{} needs {}", written(&part.0), count(width, "column", "columns"));
                return Err(self.cursor.error_at(part.1, cause));
            }
            let references = names.iter().map(|name| self.reference(name, &sources));
            columns.insert(part.0, references.collect::<Result<_, _>>()?);
        }
        let identity = self.model.identity(concept).unwrap_or_default();
        if let Some(missing) = identity.iter().find(|name| !columns.contains_key(*name)) {
            let cause =
                format!("this must also map {}, which identifies its instances", written(missing));
            return Err(self.cursor.error_at(start, cause));
        }
        // An entity of a graph has a row for each combination of its values.
        let Sources { selection, .. } = sources;
        let is_distinct =
            is_distinct || selection.datasets.iter().any(|&at| self.datasets[at].class.is_some());
        self.model.concepts[concept].mappings.push(Mapping { selection, is_distinct, columns });
        Ok(())
    }

    /// How many columns an attribute or a role takes.
    fn width_of(&self, concept: ConceptId, part: &Name) -> Result<usize, Error> {
        let owner = &self.model.concepts[concept];
        let known =
            owner.roles.iter().map(|(name, _)| &**name).chain(self.model.attributes(concept));
        let what = format!("attribute or role of {} called", written(&owner.name));
        let Some(&(_, entity)) = owner.roles.get(self.find(&what, part, known)?) else {
            return Ok(1);
        };
        self.model.identifier(entity).map(<[_]>::len).ok_or_else(|| {
            let entity = written(&self.model.concepts[entity].name);
            self.cursor
                .error_at(part.1, format!("nothing identifies {entity}; give it a unique above"))
        })
    }

    fn sources(&mut self) -> Result<Sources, Error> {
        let selection = Selection { datasets: Vec::new(), joins: Vec::new(), filters: Vec::new() };
        let mut sources = Sources { aliases: Vec::new(), selection };
        self.source(&mut sources)?;
        while self.cursor.keyword("JOIN") {
            self.source(&mut sources)?;
            self.keyword("ON")?;
            sources.selection.joins.extend(self.conjunction(|parser| parser.join(&sources))?);
        }
        if self.cursor.keyword("WHERE") {
            sources.selection.filters = self.conjunction(|parser| parser.filter(&sources))?;
        }
        Ok(sources)
    }

    fn conjunction<T>(
        &mut self,
        item: impl Fn(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = vec![item(self)?];
        while self.cursor.keyword("AND") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn source(&mut self, sources: &mut Sources) -> Result<(), Error> {
        let name = self.name("a data set")?;
        let dataset = self.find("data set", &name, self.datasets.iter().map(Dataset::name))?;
        let alias = if self.cursor.keyword("AS") { self.name("a short name")? } else { name };
        self.refuse_repeat(&alias, sources.aliases.iter().map(String::as_str))?;
        sources.aliases.push(alias.0);
        sources.selection.datasets.push(dataset);
        Ok(())
    }

    fn join(&mut self, sources: &Sources) -> Result<[Reference; 2], Error> {
        let start = self.cursor.position();
        let one = self.column(sources)?;
        self.cursor.expect("=")?;
        let other = self.column(sources)?;
        let [earlier, later] = [one.min(other), one.max(other)];
        if earlier.source == later.source || later.source + 1 < sources.aliases.len() {
            return Err(self
                .cursor
                .error_at(start, "ON must equate the new data set with an earlier one"));
        }
        Ok([earlier, later])
    }

    fn filter(&mut self, sources: &Sources) -> Result<Filter, Error> {
        let column = self.column(sources)?;
        if self.cursor.keyword("IS") {
            let test = if self.cursor.keyword("NOT") { Test::Present } else { Test::Absent };
            return self.keyword("NULL").map(|()| (column, test));
        }
        let operator = OPERATORS.into_iter().find(|(symbol, _)| self.cursor.accept(symbol));
        let operator = operator.ok_or_else(|| self.cursor.expected("IS or a comparison"))?;
        let error = self.cursor.expected("a number, or text in quotes");
        let constant = match self.cursor.string()? {
            Some(text) => Constant::Text(text),
            None => match self.cursor.word("a constant") {
                Ok(number) if is_decimal(number) => Constant::Number(number.into()),
                _ => return Err(error),
            },
        };
        Ok((column, Test::Compare(operator, constant)))
    }

    /// A column's name, perhaps after a data set's: `zip`, `e.zip` or `e."zip code"`.
    fn column_name(&mut self) -> Result<Name, Error> {
        let is_word = !self.cursor.peek("\"") && !self.cursor.peek("'");
        let (mut name, start) = self.name("a column")?;
        if is_word && name.ends_with('.') {
            name += &self.name("a column")?.0;
        }
        Ok((name, start))
    }

    fn column(&mut self, sources: &Sources) -> Result<Reference, Error> {
        let name = self.column_name()?;
        self.reference(&name, sources)
    }

    fn reference(&mut self, (name, start): &Name, sources: &Sources) -> Result<Reference, Error> {
        let (source, name) = match name.split_once('.') {
            // Nested JSON has dots in its columns, and with one data set there is nothing to settle.
            _ if sources.aliases.len() == 1 => (0, &**name),
            Some((alias, name)) => {
                let aliases = sources.aliases.iter().map(String::as_str);
                (self.find("joined data set", &(alias.into(), *start), aliases)?, name)
            }
            None => {
                let cause =
                    format!("say which data set has it, as in {}.{name}", sources.aliases[0]);
                return Err(self.cursor.error_at(*start, cause));
            }
        };
        let used = &mut self.datasets[sources.selection.datasets[source]].columns;
        let column = used.iter().position(|(other, _)| other == name).unwrap_or_else(|| {
            used.push((name.into(), *start));
            used.len() - 1
        });
        Ok(Reference { source, column })
    }
}
