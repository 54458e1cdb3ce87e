//! The tables of a database, with their keys.

use super::{Dialect, Relation, Session, iri_safe};
use rdfq_core::{BoxError, Control, Term};
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Table {
    pub name: String,
    pub key: Vec<String>,
    pub references: Vec<Reference>,
}

#[derive(Default)]
pub(super) struct Reference {
    pub columns: Vec<String>,
    pub table: String,
    pub targets: Vec<String>,
}

impl Table {
    pub fn class(&self, base: &str) -> String {
        format!("{base}{}", iri_safe(&self.name))
    }

    pub fn column(&self, base: &str, name: &str) -> Term {
        Term::iri(&format!("{}#{}", self.class(base), iri_safe(name)))
    }

    pub fn link(&self, base: &str, reference: &Reference) -> Term {
        Term::iri(&format!(
            "{}#ref-{}",
            self.class(base),
            Vec::from_iter(reference.columns.iter().map(|it| iri_safe(it))).join(";")
        ))
    }
}

/// One for the names of the tables, and one for each column of a key, in its order: the table, the
/// key's name, the column, and for a foreign key the table and column that it refers to.
fn queries(dialect: Dialect) -> [&'static str; 2] {
    match dialect {
        Dialect::Sqlite => [
            "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*'",
            r#"SELECT t.name, '', c.name, NULL, NULL, c.pk FROM sqlite_schema t, pragma_table_info(t.name) c
                 WHERE t.type = 'table' AND c.pk > 0
               UNION ALL SELECT t.name, f.id, f."from", f."table", f."to", f.seq
                 FROM sqlite_schema t, pragma_foreign_key_list(t.name) f WHERE t.type = 'table'
               ORDER BY 6"#,
        ],
        Dialect::Postgres => [
            "SELECT relname FROM pg_class WHERE relkind IN ('r', 'p') AND NOT relispartition
               AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())",
            "SELECT t.relname, k.conname, c.attname, o.relname, d.attname FROM pg_constraint k
               JOIN pg_class t ON t.oid = k.conrelid
               CROSS JOIN generate_subscripts(k.conkey, 1) AS n
               JOIN pg_attribute c ON c.attrelid = t.oid AND c.attnum = k.conkey[n]
               LEFT JOIN pg_class o ON o.oid = k.confrelid
               LEFT JOIN pg_attribute d ON d.attrelid = o.oid AND d.attnum = k.confkey[n]
             WHERE k.contype IN ('p', 'f') AND COALESCE(o.relnamespace, t.relnamespace) = t.relnamespace
               AND t.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
             ORDER BY n",
        ],
        Dialect::MySql => [
            "SELECT CAST(table_name AS CHAR) FROM information_schema.tables
             WHERE table_schema = DATABASE() AND table_type = 'BASE TABLE'",
            "SELECT CAST(table_name AS CHAR), CAST(constraint_name AS CHAR), CAST(column_name AS CHAR),
               CAST(referenced_table_name AS CHAR), CAST(referenced_column_name AS CHAR)
             FROM information_schema.key_column_usage WHERE table_schema = DATABASE()
               AND (constraint_name = 'PRIMARY' OR referenced_table_schema = DATABASE())
             ORDER BY ordinal_position",
        ],
    }
}

/// By name.
pub(super) fn tables(session: &mut dyn Session, control: &Control) -> Result<Vec<Table>, BoxError> {
    let [names, keys] = queries(session.dialect()).map(|it| Relation::of(session, it, control));
    let text = |cell: &[Term]| cell.first().map(|it| it.text().to_owned());
    let names = names?.rows.into_iter().filter_map(|row| text(&row[0]));
    let mut tables =
        BTreeMap::from_iter(names.map(|name| (name.clone(), Table { name, ..Table::default() })));
    let mut references = BTreeMap::<_, Reference>::new();
    for row in keys?.rows {
        let [table, name, column, other, target] = [0, 1, 2, 3, 4].map(|at| text(&row[at]));
        match (table, other) {
            (Some(table), None) => {
                tables.get_mut(&table).into_iter().for_each(|it| it.key.extend(column.clone()))
            }
            (table, other) => {
                let reference = references.entry((table.unwrap_or_default(), name)).or_default();
                reference.table = other.unwrap_or_default();
                reference.columns.extend(column);
                reference.targets.extend(target);
            }
        }
    }
    for ((table, _), mut reference) in references {
        // SQLite ignores the case of names, and lets a reference leave out the primary key.
        let other = tables
            .get(&reference.table)
            .or_else(|| tables.values().find(|it| it.name.eq_ignore_ascii_case(&reference.table)));
        let Some(other) = other else { continue };
        reference.table.clone_from(&other.name);
        if reference.targets.is_empty() {
            reference.targets.clone_from(&other.key);
        }
        tables
            .get_mut(&table)
            .into_iter()
            .zip([reference])
            .for_each(|(table, it)| table.references.push(it));
    }
    Ok(tables.into_values().collect())
}
