//! A first schema for some tables, from their keys and foreign keys.

use crate::selection::Domain;
use crate::syntax::{VERSION, written};
use rdfq_core::internal::{count, table};
use rdfq_core::{Control, Error, Graph, Term};
use rdfq_profile::{Inclusion, Profiler, Table, Task};

/// Wider keys are nearly always accidents.
const WIDEST_KEY: usize = 3;

/// Drafts a schema for the tables of `graph`, for a person to refine: an entity for each table and
/// a relationship for each likely foreign key. `locate` turns the name under which a table was
/// read into the file that the schema should name.
pub fn draft(
    graph: &Graph,
    locate: impl Fn(&str) -> String,
    control: Control,
) -> Result<String, Error> {
    let sources = &graph.store().provenance().tables;
    if sources.is_empty() {
        return Err(Error::invalid_input("the lake", "it has no tables to draft a schema from"));
    }
    let profile = Profiler::new()
        .with_tasks([Task::Statistics, Task::Keys, Task::Inclusion])
        .with_max_columns(WIDEST_KEY)
        .with_control(control)
        .run(graph)?;
    let inclusions = profile.inclusions().iter().chain(profile.near_inclusions());
    let mut links: Vec<_> = inclusions.filter(|each| each.is_foreign_key()).collect();
    links.sort_by(|a, b| b.score().total_cmp(&a.score()));
    let tables = profile.tables().iter().take(sources.len());
    let entities: Vec<_> =
        tables.map(|table| Entity { table, key: identifier(table, &links) }).collect();

    let mut text = format!(
        "VERSION {VERSION}\n# A draft: what holds in the data today may not be meant to.\n"
    );
    text.extend(profile.incomplete().map(|reason| format!("# It may lack some keys: {reason}\n")));
    text.push('\n');
    for source in sources {
        let is_workbook = sources.iter().filter(|other| other.source == source.source).count() > 1;
        let sheet =
            if is_workbook { format!(" SHEET {}", written(&source.name)) } else { String::new() };
        text += &format!(
            "DATASET {} FROM {}{sheet}\n",
            written(&source.name),
            Term::string(&locate(&source.source))
        );
    }
    text.extend(
        entities.iter().filter(|entity| !entity.table.columns().is_empty()).map(Entity::statements),
    );
    let mut linked = Vec::new();
    for link in links {
        let entity = |side: &rdfq_profile::Side| {
            entities.iter().find(|it| Some(it.table.name()) == side.table())
        };
        if let (Some(from), Some(to)) = (entity(link.from()), entity(link.to()))
            && !linked.contains(&link.from())
            && let Some(statements) = from.relationship(link, to)
        {
            linked.push(link.from());
            text += &statements;
        }
    }
    Ok(text)
}

struct Entity<'a> {
    table: &'a Table,
    key: &'a [Term],
}

/// Of the keys with no gaps, one that a foreign key leads to, or else the first.
fn identifier<'a>(table: &'a Table, links: &[&Inclusion]) -> &'a [Term] {
    let keys = table.keys().iter().map(|key| key.properties());
    let whole = keys.filter(|key| !key.is_empty() && is_complete(table, key));
    let best = whole.min_by_key(|key| links.iter().all(|link| link.to().properties() != *key));
    best.unwrap_or_default()
}

fn is_complete(table: &Table, properties: &[Term]) -> bool {
    table
        .columns()
        .iter()
        .all(|column| column.missing() == 0 || !properties.contains(column.property()))
}

fn column(property: &Term) -> String {
    table::column_of(property.text()).map(|(_, name)| name).unwrap_or_default()
}

fn joined<'a>(properties: impl IntoIterator<Item = &'a Term>) -> String {
    Vec::from_iter(properties.into_iter().map(|property| written(&column(property)))).join(", ")
}

fn grouped(properties: &[Term]) -> String {
    if properties.len() == 1 { joined(properties) } else { format!("({})", joined(properties)) }
}

impl Entity<'_> {
    fn statements(&self) -> String {
        let (name, columns) = (written(self.table.name()), self.table.columns());
        let attribute = |it: &rdfq_profile::Column| {
            let is_domain = Domain::NAMED.iter().any(|(domain, _)| *domain == it.value_type());
            let domain = if is_domain { it.value_type() } else { "" };
            format!("{} {domain}", joined([it.property()])).trim_end().to_owned()
        };
        let mut text = format!(
            "\nENTITY {name} ({})\n",
            Vec::from_iter(columns.iter().map(attribute)).join(", ")
        );
        text += &match self.key {
            [] => "# No key was found. Without one it can be in no relationship.\n".into(),
            key => format!("unique({}, {name})\n", grouped(key)),
        };
        for complete in
            columns.iter().filter(|it| it.missing() == 0 && !self.key.contains(it.property()))
        {
            text += &format!("notnull({}, {name})\n", joined([complete.property()]));
        }
        text + &format!(
            "MAP {name} ({}) FROM {name}\n",
            joined(columns.iter().map(|it| it.property()))
        )
    }

    fn relationship(&self, link: &Inclusion, to: &Self) -> Option<String> {
        let (ours, theirs) = (link.from().properties(), link.to().properties());
        let paired =
            |part: &Term| Some(ours[theirs.iter().position(|other| other == part)?].clone());
        let columns: Vec<Term> = to.key.iter().map(paired).collect::<Option<_>>()?;
        if self.key.is_empty() || columns.len() != ours.len() {
            return None;
        }
        let words: Vec<_> = columns.iter().map(column).collect();
        let name = written(&format!("{}_{}", self.table.name(), words.join("_")));
        let (from, target) = (written(self.table.name()), written(to.table.name()));
        let min = usize::from(is_complete(self.table, &columns));
        let caveat = match link.exceptions().len() {
            0 => String::new(),
            orphans => format!("\n# {} it today.", count(orphans, "row breaks", "rows break")),
        };
        Some(format!(
            "{caveat}\nRELATIONSHIP {name} ({from} AS source, {target} AS target)\n\
             card({from} AS source, {name}, {min}, 1)\n\
             MAP {name} (source = {}, target = {}) FROM {from}\n",
            grouped(self.key),
            grouped(&columns),
        ))
    }
}
