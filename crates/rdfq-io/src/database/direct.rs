//! The [Direct Mapping](https://www.w3.org/TR/rdb-direct-mapping/): an entity for each row, a property for
//! each column, and a link for each foreign key.

use super::schema::{Table, tables};
use super::{Relation, Session, iri_safe};
use rdfq_core::internal::rdf;
use rdfq_core::{BoxError, Control, Term, Triple};
use std::collections::HashMap;

pub(super) fn triples(
    session: &mut dyn Session,
    base: &str,
    control: &Control,
) -> Result<Vec<Triple>, BoxError> {
    let (tables, mut relations) = (tables(session, control)?, HashMap::new());
    for (number, table) in tables.iter().enumerate() {
        control.report("reading", number as u64, Some(tables.len() as u64));
        let query = format!("SELECT * FROM {}", session.dialect().identifier(&table.name));
        let relation = Relation::of(session, &query, control)
            .map_err(|cause| format!("table {}: {cause}", table.name))?;
        relations.insert(&table.name, (entities(table, number, &relation, base), relation));
    }
    let (mut triples, is_a) = (Vec::new(), Term::iri(rdf::TYPE));
    for table in &tables {
        let ((entities, relation), class) =
            (&relations[&table.name], Term::iri(&table.class(base)));
        let properties = Vec::from_iter(relation.columns.iter().map(|it| table.column(base, it)));
        for (entity, row) in entities.iter().zip(&relation.rows) {
            let values = properties
                .iter()
                .zip(row)
                .flat_map(|(property, cell)| cell.iter().map(move |it| (property, it)));
            triples.extend(
                values
                    .chain([(&is_a, &class)])
                    .map(|(by, to)| Triple::new(entity.clone(), by.clone(), to.clone())),
            );
        }
        for reference in &table.references {
            let ((others, other), link) =
                (&relations[&reference.table], table.link(base, reference));
            let targets = HashMap::<_, _>::from_iter(
                keys(other, &reference.targets)
                    .zip(others)
                    .filter_map(|(key, it)| Some((key?, it))),
            );
            let links = keys(relation, &reference.columns)
                .zip(entities)
                .filter_map(|(key, from)| Some((from, *targets.get(&key?)?)));
            triples.extend(
                links.map(|(from, to)| Triple::new(from.clone(), link.clone(), to.clone())),
            );
        }
    }
    Ok(triples)
}

/// Each row's values in some columns, unless one is null.
fn keys<'r>(
    relation: &'r Relation,
    columns: &[String],
) -> impl Iterator<Item = Option<Vec<&'r str>>> + use<'r> {
    let positions = Vec::from_iter(columns.iter().map(|it| relation.position(it)));
    relation
        .rows
        .iter()
        .map(move |row| positions.iter().map(|at| Some(row[(*at)?].first()?.text())).collect())
}

/// A row with no primary key is a blank node.
fn entities(table: &Table, number: usize, relation: &Relation, base: &str) -> Vec<Term> {
    let entity = |(row, key): (usize, Option<Vec<&str>>)| match key.filter(|it| !it.is_empty()) {
        Some(key) => {
            let pairs = table
                .key
                .iter()
                .zip(key)
                .map(|(column, value)| format!("{}={}", iri_safe(column), iri_safe(value)));
            Term::iri(&format!("{}/{}", table.class(base), Vec::from_iter(pairs).join(";")))
        }
        None => Term::blank(&format!("t{number}r{row}")),
    };
    keys(relation, &table.key).enumerate().map(entity).collect()
}
