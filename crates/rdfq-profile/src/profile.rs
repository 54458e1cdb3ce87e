//! The result of profiling.

use crate::dependency::{FunctionalDependency, Key, OrderDependency};
use crate::inclusion::Inclusion;
use crate::profiler::Task;
use crate::scope::{Origin, Scope};
use crate::search::{Goal, Met};
use crate::statistics::Column;
use crate::{MatchingDependency, MultivaluedDependency};
use rdfq_core::internal::{Names, list};
use rdfq_core::{Incomplete, Term};
use rdfq_views::internal::relation::{Family, Relation};
use std::cmp::Reverse;

/// What holds in some tables, and between them.
#[derive(Clone, Debug)]
pub struct Profile {
    pub(crate) tasks: Vec<Task>,
    pub(crate) tables: Vec<Table>,
    pub(crate) inclusions: Vec<Inclusion>,
    pub(crate) near_inclusions: Vec<Inclusion>,
    pub(crate) incomplete: Option<Incomplete>,
}

impl Profile {
    /// The tables in the order in which they were read, then classes or views from the largest.
    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// The inclusion dependencies, with the likeliest foreign keys first.
    pub fn inclusions(&self) -> &[Inclusion] {
        &self.inclusions
    }

    /// The likely foreign keys of one column that a few rows break, the likeliest first. They are not
    /// sought under a memory budget, nor across parts.
    pub fn near_inclusions(&self) -> &[Inclusion] {
        &self.near_inclusions
    }

    /// Why some dependencies may be missing, if a limit was met. Those given still hold.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }

    /// Keeps only the first `count` of each kind of dependency, for each table.
    #[must_use]
    pub fn top(mut self, count: usize) -> Self {
        for table in &mut self.tables {
            table.keys.truncate(count);
            table.functional.truncate(count);
            table.orders.truncate(count);
            table.matching.truncate(count);
            table.multivalued.truncate(count);
        }
        self.inclusions.truncate(count);
        self.near_inclusions.truncate(count);
        self
    }
}

/// What holds within a table, or among the entities of a class or a view.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) entity_count: usize,
    pub(crate) properties: Vec<Property>,
    pub(crate) columns: Vec<Column>,
    pub(crate) keys: Vec<Key>,
    pub(crate) functional: Vec<FunctionalDependency>,
    pub(crate) orders: Vec<OrderDependency>,
    pub(crate) matching: Vec<MatchingDependency>,
    pub(crate) multivalued: Vec<MultivaluedDependency>,
}

/// What is remembered of a column once its graph is gone.
#[derive(Clone, Debug)]
pub(crate) struct Property {
    pub term: Term,
    pub name: String,
    pub is_single_valued: bool,
    /// Whether all its values are numbers, dates or times.
    pub is_quantity: bool,
}

impl Table {
    pub(crate) fn new(names: &Names, scope: &Scope, relation: &Relation) -> Self {
        let property =
            |(term, column): (&Term, &rdfq_views::internal::relation::Column)| Property {
                term: term.clone(),
                name: match scope.origin {
                    Origin::Table => names.bare_name(term).replace(char::is_control, " "),
                    _ => names.property(term),
                },
                is_single_valued: column.is_single_valued(),
                is_quantity: column.cells().iter().all(|cell| {
                    cell.single()
                        .is_some_and(|code| relation.scale().family(code) != Family::Unordered)
                }),
            };
        Self {
            name: scope.name.clone(),
            origin: scope.origin.clone(),
            entity_count: scope.entities.len(),
            properties: scope.properties.iter().zip(relation.columns()).map(property).collect(),
            columns: Vec::new(),
            keys: Vec::new(),
            functional: Vec::new(),
            orders: Vec::new(),
            matching: Vec::new(),
            multivalued: Vec::new(),
        }
    }

    /// Words and ranks what the searches found. `entity` gives a row's term.
    pub(crate) fn add(&mut self, mut all: Vec<Met>, mut entity: impl FnMut(u32) -> Term) {
        all.sort_by_cached_key(|met| {
            // A set that few rows agree on determines anything, and so does a large one.
            let weight = met.support / (1 + met.columns.len());
            let weight = if met.goal == Goal::Key { 0 } else { weight };
            (
                Reverse(weight),
                met.columns.len(),
                met.exceptions.len(),
                met.columns.clone(),
                met.goal,
            )
        });
        for Met { goal, columns, support, exceptions } in all {
            let (name, term) = (
                |at: usize| &self.properties[at].name,
                |at: usize| self.properties[at].term.clone(),
            );
            let named = list(columns.iter().map(|&column| name(column)), "and");
            let set: Vec<Term> = columns.iter().map(|&column| term(column)).collect();
            let mut exceptions: Vec<Term> = exceptions.into_iter().map(&mut entity).collect();
            exceptions.sort_by(|a, b| (a.text().len(), a).cmp(&(b.text().len(), b)));
            match goal {
                Goal::Key => {
                    let text = match set.len() {
                        0 => "there is just one row".to_owned(),
                        1 => format!("{named} is a key"),
                        _ => format!("{named} are a key"),
                    };
                    self.keys.push(Key { text, properties: set, exceptions });
                }
                Goal::Determines(right) => {
                    let text = match set.len() {
                        0 => format!("{} is constant", name(right)),
                        1 => format!("{named} determines {}", name(right)),
                        _ => format!("{named} determine {}", name(right)),
                    };
                    let (left, right) = (set, term(right));
                    self.functional.push(FunctionalDependency {
                        text,
                        left,
                        right,
                        support,
                        exceptions,
                    });
                }
                Goal::Orders { left, right, descending } => {
                    let never = if descending { "rises" } else { "falls" };
                    let mut text =
                        format!("as {} rises, {} never {never}", name(left), name(right));
                    if !set.is_empty() {
                        text = format!("for the same {named}, {text}");
                    }
                    let (context, left, right) = (set, term(left), term(right));
                    let is_descending = descending;
                    self.orders.push(OrderDependency {
                        text,
                        context,
                        left,
                        right,
                        is_descending,
                        support,
                    });
                }
            }
        }
    }

    pub(crate) fn property(&self, term: &Term) -> &Property {
        self.properties.iter().find(|each| each.term == *term).expect("it is one of the columns")
    }

    /// The table's name, the class in words, or `view` and a number.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The class whose instances these are, if any.
    pub fn class(&self) -> Option<&Term> {
        match &self.origin {
            Origin::Class(class) => Some(class),
            _ => None,
        }
    }

    /// The number of rows or entities.
    pub fn entity_count(&self) -> usize {
        self.entity_count
    }

    /// The statistics of each column.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// All minimal unique column combinations, smallest first.
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// All minimal functional dependencies. Those with much support and a small left side are first.
    pub fn functional_dependencies(&self) -> &[FunctionalDependency] {
        &self.functional
    }

    /// All minimal order dependencies that no functional one implies, ranked likewise.
    pub fn order_dependencies(&self) -> &[OrderDependency] {
        &self.orders
    }

    /// All minimal matching dependencies that some pair of rows meets, the best supported first.
    pub fn matching_dependencies(&self) -> &[MatchingDependency] {
        &self.matching
    }

    /// All minimal multivalued dependencies that no functional one explains, smallest first.
    pub fn multivalued_dependencies(&self) -> &[MultivaluedDependency] {
        &self.multivalued
    }
}
