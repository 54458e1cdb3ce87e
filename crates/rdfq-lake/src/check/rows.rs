//! A loaded data set, as rows of the columns that the schema uses.

use crate::dataset::Dataset;
use crate::schema::Schema;
use crate::syntax::position_of;
use rayon::prelude::*;
use rdfq_core::internal::{Names, TermId, local_name, rdf, rdfs};
use rdfq_core::path::internal::Walk;
use rdfq_core::{Error, Graph, Term};

/// The column of a graph's data set that holds the entity itself.
const SELF: &str = "self";
/// An entity of a graph has a row for each combination of its values.
const MOST_ROWS_OF_ONE: usize = 100_000;

pub(super) struct Rows {
    pub graph: Graph,
    pub is_table: bool,
    /// In order, and with repeats only in a graph.
    pub entities: Vec<TermId>,
    /// `None` for [`SELF`].
    pub properties: Vec<Option<Term>>,
    columns: Vec<Vec<TermId>>,
}

const MISSING: TermId = TermId(u32::MAX);

impl Rows {
    pub fn new(schema: &Schema, dataset: &Dataset, graph: Graph) -> Result<Self, Error> {
        let store = graph.store();
        let refuse =
            |cause: &str| Err(schema.error_at(dataset.place, format!("{} {cause}", dataset.file)));
        match (&store.provenance().tables[..], &dataset.class) {
            ([_], None) => Self::of_table(schema, dataset, graph.clone()),
            ([], Some(class)) => Self::of_class(schema, dataset, class, graph.clone()),
            ([], None) => {
                refuse("is no table; give a CLASS for a graph, or UNNEST for nested JSON")
            }
            (_, Some(_)) => refuse("is a table, which has no classes"),
            (_, None) => refuse("has several tables; choose one with SHEET"),
        }
    }

    fn of_table(schema: &Schema, dataset: &Dataset, graph: Graph) -> Result<Self, Error> {
        let store = graph.store();
        let known = &store.provenance().tables[0].columns;
        let entities: Vec<_> = store.all_subjects().collect();
        let column = |(name, place): &(String, usize)| {
            let what = format!("column in {} called", dataset.file);
            let position = position_of(&what, name, known.iter().map(|column| &*column.name));
            let property =
                &known[position.map_err(|cause| schema.error_at(*place, cause))?].property;
            let index = store.id(property).and_then(|id| store.property(id));
            let (mut cells, mut row) = (vec![MISSING; entities.len()], 0);
            let placeholders: Vec<_> = (index.iter().flat_map(|index| index.by_object().groups()))
                .filter_map(|(value, _)| store.is_placeholder(value).then_some(value))
                .collect();
            for (entity, values) in index.iter().flat_map(|index| index.by_subject().groups()) {
                row += entities[row..].iter().take_while(|&&other| other < entity).count();
                if values.len() > 1 {
                    let row = Names::new(&graph).label(&store.term(entity).to_term());
                    let cause = format!(
                        "{name} has several values in {row} of {}; UNNEST it",
                        dataset.file
                    );
                    return Err(schema.error_at(*place, cause));
                }
                cells[row] = if placeholders.contains(&values[0]) { MISSING } else { values[0] };
            }
            Ok((Some(property.clone()), cells))
        };
        let columns: Vec<_> = dataset.columns.par_iter().map(column).collect();
        let (properties, columns) = columns.into_iter().collect::<Result<_, _>>()?;
        Ok(Self { graph, is_table: true, entities, properties, columns })
    }

    fn of_class(
        schema: &Schema,
        dataset: &Dataset,
        class: &(String, usize),
        graph: Graph,
    ) -> Result<Self, Error> {
        let (store, names) = (graph.store(), Names::new(&graph));
        let property = |(name, place): &(String, usize)| {
            let found = (name != SELF).then(|| names.find_property(name)).transpose();
            found.map_err(|cause| schema.error_at(*place, cause))
        };
        let properties = dataset.columns.iter().map(property).collect::<Result<Vec<_>, _>>()?;
        let ids: Vec<_> = properties.iter().map(|property| store.id(property.as_ref()?)).collect();
        let (mut entities, mut columns) = (Vec::new(), vec![Vec::new(); ids.len()]);
        for entity in
            instances(&names, &class.0).map_err(|cause| schema.error_at(class.1, cause))?
        {
            let values_of = |property: &Option<TermId>| {
                let mut values =
                    property.map_or(vec![entity], |it| store.objects(entity, it).to_vec());
                values.retain(|&value| !store.is_placeholder(value));
                if values.is_empty() { vec![MISSING] } else { values }
            };
            let cells: Vec<_> = ids.iter().map(values_of).collect();
            let count =
                cells.iter().fold(1usize, |count, values| count.saturating_mul(values.len()));
            if count > MOST_ROWS_OF_ONE {
                let cause = format!(
                    "{} has over {MOST_ROWS_OF_ONE} combinations of values; declare a data set for \
                     each many-valued property",
                    store.term(entity)
                );
                return Err(schema.error_at(dataset.place, cause));
            }
            for mut combination in 0..count {
                entities.push(entity);
                for (column, values) in columns.iter_mut().zip(&cells) {
                    column.push(values[combination % values.len()]);
                    combination /= values.len();
                }
            }
        }
        Ok(Self { graph, is_table: false, entities, properties, columns })
    }

    #[inline]
    pub fn cell(&self, row: u32, column: usize) -> Option<TermId> {
        Some(self.columns[column][row as usize]).filter(|&value| value != MISSING)
    }

    pub fn text(&self, row: u32, column: usize) -> Option<&str> {
        self.cell(row, column).map(|value| self.graph.store().term(value).text())
    }
}

/// The instances of a class or its subclasses. It goes by its IRI, a prefixed or a local name.
fn instances(names: &Names, class: &str) -> Result<Vec<TermId>, String> {
    let store = names.graph().store();
    let keys =
        |iri| store.property_named(iri).into_iter().flat_map(|index| index.by_object().groups());
    let mut known: Vec<_> =
        keys(rdf::TYPE).chain(keys(rdfs::SUB_CLASS_OF)).map(|(id, _)| id).collect();
    known.sort_unstable();
    known.dedup();
    let is_meant = |&id: &TermId| {
        let term = store.term(id);
        [term.text(), local_name(term.text()), &names.turtle(&term.to_term())].contains(&class)
    };
    let classes: Vec<_> = known.iter().copied().filter(is_meant).collect();
    if classes.len() > 1 {
        return Err(format!("several classes are called {class}; give the IRI, in quotes"));
    }
    if classes.is_empty() {
        position_of("class", class, known.iter().map(|&id| local_name(store.term(id).text())))?;
    }
    let classes = store.subclasses(&classes);
    Ok(store
        .iri_id(rdf::TYPE)
        .map(|id| Walk::Backward(id).ends(&classes, store))
        .unwrap_or_default())
}
