//! A profile as JSON.

use crate::{Column, FunctionalDependency, Inclusion, Key, OrderDependency, Profile, Side, Table};
use rdfq_core::Term;
use rdfq_core::internal::json_terms::{Entity, entity, property};
use rdfq_core::internal::{Document, table, write_document};
use serde::{Serialize, Serializer};
use std::io::{self, Write};

#[derive(Serialize)]
struct Body<'a> {
    tables: Vec<InTable<'a, SizeJson>>,
    columns: Vec<InTable<'a, ColumnJson<'a>>>,
    uccs: Vec<Vec<String>>,
    keys: Vec<InTable<'a, KeyJson>>,
    fds: Vec<InTable<'a, FunctionalJson>>,
    ods: Vec<InTable<'a, OrderJson>>,
    inds: Vec<InclusionJson<'a>>,
    near_inds: Vec<InclusionJson<'a>>,
    mds: Vec<InTable<'a, MatchingJson>>,
    mvds: Vec<InTable<'a, MultivaluedJson>>,
}

/// The keys of `item`, with its table's name or class.
#[derive(Serialize)]
struct InTable<'a, T> {
    table: &'a str,
    #[serde(flatten)]
    item: T,
}

#[derive(Serialize)]
struct SizeJson {
    entities: usize,
}

#[derive(Serialize)]
struct ColumnJson<'a> {
    property: String,
    r#type: &'a str,
    missing: usize,
    distinct: usize,
    min: Option<String>,
    max: Option<String>,
    commonest: Vec<ValueJson>,
    patterns: Vec<PatternJson<'a>>,
}

#[derive(Serialize)]
struct ValueJson {
    value: String,
    count: usize,
}

#[derive(Serialize)]
struct PatternJson<'a> {
    pattern: &'a str,
    count: usize,
}

#[derive(Serialize)]
struct KeyJson {
    properties: Vec<String>,
    exceptions: Vec<Entity>,
}

#[derive(Serialize)]
struct FunctionalJson {
    lhs: Vec<String>,
    rhs: String,
    support: usize,
    exceptions: Vec<Entity>,
}

#[derive(Serialize)]
struct OrderJson {
    context: Vec<String>,
    left: String,
    right: String,
    descending: bool,
    support: usize,
}

#[derive(Serialize)]
struct InclusionJson<'a> {
    from: SideJson<'a>,
    to: SideJson<'a>,
    coverage: f64,
    score: f64,
    foreign_key: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    exceptions: Vec<Entity>,
}

#[derive(Serialize)]
struct MatchingJson {
    lhs: Vec<SimilarityJson>,
    rhs: SimilarityJson,
    support: u64,
}

#[derive(Serialize)]
struct SimilarityJson {
    property: String,
    similarity: f64,
}

#[derive(Serialize)]
struct MultivaluedJson {
    lhs: Vec<String>,
    rhs: Vec<String>,
}

#[derive(Serialize)]
struct SideJson<'a> {
    table: Option<&'a str>,
    properties: Vec<String>,
}

impl<'a> Body<'a> {
    fn of(profile: &'a Profile) -> Self {
        let keys = profile.tables.iter().flat_map(Table::keys);
        Self {
            tables: gathered(profile, |table| [SizeJson { entities: table.entity_count }]),
            columns: gathered(profile, |table| table.columns.iter().map(column)),
            uccs: keys.map(|key| properties(&key.properties)).collect(),
            keys: gathered(profile, |table| table.keys.iter().map(key)),
            fds: gathered(profile, |table| table.functional.iter().map(functional)),
            ods: gathered(profile, |table| table.orders.iter().map(order)),
            inds: profile.inclusions.iter().map(inclusion).collect(),
            near_inds: profile.near_inclusions.iter().map(inclusion).collect(),
            mds: gathered(profile, |table| table.matching.iter().map(matching)),
            mvds: gathered(profile, |table| {
                table.multivalued.iter().map(|it| MultivaluedJson {
                    lhs: properties(it.left()),
                    rhs: properties(it.right()),
                })
            }),
        }
    }
}

fn gathered<'a, I: IntoIterator>(
    profile: &'a Profile,
    items_of: impl Fn(&'a Table) -> I,
) -> Vec<InTable<'a, I::Item>> {
    let of_table = |table: &'a Table| {
        let name = table.class().map_or(table.name(), Term::text);
        items_of(table).into_iter().map(move |item| InTable { table: name, item })
    };
    profile.tables.iter().flat_map(of_table).collect()
}

fn column(column: &Column) -> ColumnJson<'_> {
    let is_cell = table::column_of(column.property.text()).is_some();
    let value = |value: &Term| if is_cell { value.text().to_owned() } else { value.to_string() };
    let (commonest, patterns) = (column.commonest.iter(), column.patterns.iter());
    ColumnJson {
        property: property(&column.property),
        r#type: &column.value_type,
        missing: column.missing,
        distinct: column.distinct,
        min: column.range().map(|(least, _)| value(least)),
        max: column.range().map(|(_, greatest)| value(greatest)),
        commonest: commonest.map(|(it, n)| ValueJson { value: value(it), count: *n }).collect(),
        patterns: patterns.map(|(pattern, n)| PatternJson { pattern, count: *n }).collect(),
    }
}

fn key(key: &Key) -> KeyJson {
    KeyJson {
        properties: properties(&key.properties),
        exceptions: key.exceptions.iter().map(entity).collect(),
    }
}

fn functional(dependency: &FunctionalDependency) -> FunctionalJson {
    FunctionalJson {
        lhs: properties(&dependency.left),
        rhs: property(&dependency.right),
        support: dependency.support,
        exceptions: dependency.exceptions.iter().map(entity).collect(),
    }
}

fn order(dependency: &OrderDependency) -> OrderJson {
    OrderJson {
        context: properties(&dependency.context),
        left: property(&dependency.left),
        right: property(&dependency.right),
        descending: dependency.is_descending,
        support: dependency.support,
    }
}

fn matching(dependency: &crate::MatchingDependency) -> MatchingJson {
    let side = |(term, similarity)| SimilarityJson { property: property(term), similarity };
    MatchingJson {
        lhs: dependency.left().iter().map(|it| side((&it.0, it.1))).collect(),
        rhs: side(dependency.right()),
        support: dependency.support(),
    }
}

fn inclusion(inclusion: &Inclusion) -> InclusionJson<'_> {
    InclusionJson {
        from: side(inclusion.from()),
        to: side(inclusion.to()),
        coverage: inclusion.coverage(),
        score: inclusion.score(),
        foreign_key: inclusion.is_foreign_key(),
        exceptions: inclusion.exceptions().iter().map(|it| entity(it.subject())).collect(),
    }
}

fn side(side: &Side) -> SideJson<'_> {
    SideJson {
        table: side.table().or(side.class().map(Term::text)),
        properties: properties(side.properties()),
    }
}

fn properties(all: &[Term]) -> Vec<String> {
    all.iter().map(property).collect()
}

impl Profile {
    /// Writes the whole profile as JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        write_document(out, Body::of(self), self.incomplete())
    }
}

/// The document that [`write_json`](Self::write_json) writes.
impl Serialize for Profile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Document::new(Body::of(self), self.incomplete()).serialize(serializer)
    }
}
