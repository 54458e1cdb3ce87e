//! A patch of a database's direct graph, as SQL.

use super::Dialect;
use super::schema::Table;
use rdfq_core::internal::{Value, rdf, xsd};
use rdfq_core::patch::Patch;
use rdfq_core::{Graph, Term, TermKind, Triple};
use std::collections::BTreeMap;

pub(super) struct Updates<'a> {
    pub dialect: Dialect,
    pub tables: &'a [Table],
    pub base: &'a str,
    pub graph: &'a Graph,
}

/// By column, its new value or `None` for NULL.
type Settings = BTreeMap<String, Option<Term>>;

impl Updates<'_> {
    pub fn script(&self, patch: &Patch) -> String {
        let (mut rows, mut rest) = (BTreeMap::<&Term, Settings>::new(), String::new());
        for (quad, is_added) in
            patch.removed().map(|it| (it, false)).chain(patch.added().map(|it| (it, true)))
        {
            match self.settings(quad.triple(), is_added) {
                Some(settings) => rows.entry(quad.triple().subject()).or_default().extend(settings),
                None => {
                    rest += &format!(
                        "-- This is no change to a cell: {} {quad}\n",
                        if is_added { "add" } else { "remove" }
                    )
                }
            }
        }
        let updates = rows.iter().filter_map(|(row, settings)| self.update(row, settings));
        format!("BEGIN;\n{}COMMIT;\n{rest}", String::from_iter(updates))
    }

    fn table_of(&self, row: &Term) -> Option<&Table> {
        let classes = Vec::from_iter(self.graph.objects(row, &Term::iri(rdf::TYPE)));
        self.tables.iter().find(|it| classes.contains(&Term::iri(&it.class(self.base))))
    }

    fn column_of(&self, table: &Table, property: &Term) -> Option<String> {
        let name = property.text().strip_prefix(&table.class(self.base))?.strip_prefix('#')?;
        let is_link = table.references.iter().any(|it| table.link(self.base, it) == *property);
        (!is_link).then(|| percent_encoding::percent_decode_str(name).decode_utf8_lossy().into())
    }

    fn cell(&self, table: &Table, row: &Term, column: &str) -> Option<Term> {
        self.graph.objects(row, &table.column(self.base, column)).next()
    }

    fn settings(&self, fact: &Triple, is_added: bool) -> Option<Settings> {
        let ([row, property, value], table) = (fact.terms(), self.table_of(fact.subject())?);
        if let Some(reference) =
            table.references.iter().find(|it| table.link(self.base, it) == *property)
        {
            let other = self.table_of(value)?;
            let values =
                reference.targets.iter().map(|it| self.cell(other, value, it).filter(|_| is_added));
            return Some(reference.columns.iter().cloned().zip(values).collect());
        }
        let is_cell =
            value.kind() == TermKind::Literal && self.graph.objects(row, property).nth(1).is_none();
        Some(
            [(
                self.column_of(table, property).filter(|_| is_cell)?,
                is_added.then(|| value.clone()),
            )]
            .into(),
        )
    }

    /// It changes nothing if the row no longer has its old texts and integers.
    fn update(&self, row: &Term, settings: &Settings) -> Option<String> {
        let (table, name) = (self.table_of(row)?, |it: &str| self.dialect.identifier(it));
        let store = self.graph.store();
        let filled = store
            .properties_of(store.id(row)?)
            .iter()
            .filter_map(|&it| self.column_of(table, &store.term(it).to_term()));
        let key = if row.kind() == TermKind::Blank { filled.collect() } else { table.key.clone() };
        let is_exact = |it: &&String| {
            self.cell(table, row, it)
                .is_none_or(|it| matches!(it.datatype(), Some(xsd::STRING | xsd::INTEGER)))
        };
        let tested =
            key.iter().chain(settings.keys().filter(is_exact).filter(|it| !key.contains(it)));
        let test = |column: &String| match self.cell(table, row, column) {
            Some(old) => format!("{} = {}", name(column), self.literal(&old)),
            None => format!("{} IS NULL", name(column)),
        };
        let set = |(column, new): (&String, &Option<Term>)| {
            format!(
                "{} = {}",
                name(column),
                new.as_ref().map_or("NULL".into(), |it| self.literal(it))
            )
        };
        let (set, tests) = (
            Vec::from_iter(settings.iter().map(set)).join(", "),
            Vec::from_iter(tested.map(test)).join(" AND "),
        );
        Some(format!("UPDATE {} SET {set} WHERE {tests};\n", name(&table.name)))
    }

    fn literal(&self, value: &Term) -> String {
        let text = value.text();
        let hex = || String::from_iter(text.bytes().map(|it| format!("{it:02X}")));
        match (Value::of(value.as_ref()), value.datatype(), self.dialect) {
            (number @ Value::Number(_), ..) if number.magnitude().is_some() => text.into(),
            (Value::Boolean(truth), ..) => truth.to_string().to_uppercase(),
            (Value::Time(_), Some(xsd::DATE_TIME), _) => {
                format!("'{}'", text.replacen('T', " ", 1))
            }
            (Value::Opaque, Some(xsd::HEX_BINARY), Dialect::Postgres) => {
                format!("decode('{text}', 'hex')")
            }
            (Value::Opaque, Some(xsd::HEX_BINARY), _) => format!("X'{text}'"),
            // What a backslash means depends on the server's settings, and clients mangle controls.
            _ if !text.contains(|c: char| c == '\\' || c.is_control()) => {
                format!("'{}'", text.replace('\'', "''"))
            }
            (.., Dialect::Sqlite) => format!("CAST(X'{}' AS TEXT)", hex()),
            (.., Dialect::Postgres) => format!("convert_from(decode('{}', 'hex'), 'UTF8')", hex()),
            (.., Dialect::MySql) => format!("_utf8mb4 X'{}'", hex()),
        }
    }
}
