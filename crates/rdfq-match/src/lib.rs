//! What is recorded twice?
//!
//! A [`Matcher`] compares the rows of each table, and the entities of each class, and gives the
//! [`Cluster`]s of those that are one thing. It needs no labels and no settings.
//!
//! ```
//! use rdfq_match::{Graph, Matcher};
//!
//! let shop = |n: usize| [format!("Shop {}", n % 200), format!("{} High Street", n % 200)];
//! let graph = Graph::from_rows(&["name", "address"], (0..201).map(shop))?;
//! let duplicates = Matcher::new().run(&graph)?;
//! let rows: Vec<_> = duplicates.clusters()[0].entities().iter().map(|it| it.row()).collect();
//! assert_eq!(rows, [Some(1), Some(201)]);
//! # Ok::<_, rdfq_match::Error>(())
//! ```

mod blocking;
mod clusters;
mod comparison;
mod duplicates;
mod lists;
mod matcher;
mod records;
mod sides;
mod text;
mod vectors;
mod weighing;

pub use duplicates::{Cluster, Duplicates};
pub use matcher::Matcher;
pub use rdfq_core::{Control, Error, Graph, Term};
