//! The result of a search, and its written forms.

use crate::incidence::Incidence;
use crate::lattice::Lattice;
use crate::set::Set;
use crate::{Sparsity, View};
use rdfq_core::internal::{Names, count, percent, thousands};
use rdfq_core::{Graph, Incomplete, Term};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::fmt;
use std::io::{self, Write};
use std::sync::OnceLock;

/// Views by descending support, so each maximal view comes before all that are wider than it.
/// It derefs to a slice.
pub struct Views {
    views: Vec<View>,
    pub(crate) sparsity: Option<Sparsity>,
    incomplete: Option<Incomplete>,
    names: Names,
    incidence: Incidence,
    sets: Vec<Set>,
    /// It costs more than the search, and many callers never ask for it.
    lattice: OnceLock<Lattice>,
}

impl Views {
    pub(crate) fn new(
        graph: &Graph,
        incidence: Incidence,
        mut found: Vec<(Set, usize)>,
        sparsity: Option<Sparsity>,
        incomplete: Option<Incomplete>,
    ) -> Self {
        found.sort_unstable_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
        let mut sorted = incidence.properties.clone();
        sorted.sort_unstable();
        let rank_of = |property| sorted.partition_point(|other| other < property);
        let ranks: Vec<_> = incidence.properties.iter().map(rank_of).collect();
        let view = |(set, support): &(Set, usize)| {
            let width = set.len();
            let in_order = Set::of(ranks.len(), set.iter().map(|property| ranks[property]));
            let mut properties = Vec::with_capacity(width);
            properties.extend(in_order.iter().map(|rank| sorted[rank].clone()));
            let fewest = sparsity.map_or(width, |sparsity| sparsity.fewest_in_row(width));
            View { properties, support: *support, fewest }
        };
        Self {
            views: found.iter().map(view).collect(),
            sparsity,
            incomplete,
            names: Names::new(graph),
            incidence,
            sets: found.into_iter().map(|(set, _)| set).collect(),
            lattice: OnceLock::new(),
        }
    }

    /// The minimum support that the search used.
    pub fn min_support(&self) -> usize {
        self.incidence.min_support
    }

    /// Why some views may be missing. Those that are given are right.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }

    /// The positions of the nearest views with more properties, and so fewer subjects, than the one
    /// at `position`. Relaxed views are not nested, and have none.
    pub fn wider(&self, position: usize) -> &[usize] {
        self.lattice().wider.get(position).map_or(&[], Vec::as_slice)
    }

    /// The positions of the nearest views with fewer properties, and so more subjects, than the one
    /// at `position`.
    pub fn narrower(&self, position: usize) -> &[usize] {
        self.lattice().narrower.get(position).map_or(&[], Vec::as_slice)
    }

    fn lattice(&self) -> &Lattice {
        self.lattice.get_or_init(|| match self.sparsity {
            Some(_) => Lattice::without_edges(self.len()),
            None => Lattice::new(&self.incidence, &self.sets),
        })
    }

    /// Each property is named once, since it may be in thousands of views.
    pub(crate) fn named<T>(&self, name: impl Fn(&Names, &Term) -> T) -> FxHashMap<&Term, T> {
        self.incidence.properties.iter().map(|term| (term, name(&self.names, term))).collect()
    }

    /// Writes a numbered list for people.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let kind = if self.sparsity.is_some() { "relaxed" } else { "maximal" };
        let views = count(self.len(), &format!("{kind} view"), &format!("{kind} views"));
        write!(out, "{views} with at least {}", count(self.min_support(), "subject", "subjects"))?;
        if let Some(sparsity) = self.sparsity {
            let [row, column, all] =
                [sparsity.row(), sparsity.column(), sparsity.overall()].map(percent);
            write!(out, ", missing under {row} of a row, {column} of a column and {all} in all")?;
        }
        writeln!(out)?;
        if let Some(reason) = &self.incomplete {
            writeln!(out, "Incomplete: {reason}")?;
        }
        if !self.is_empty() {
            writeln!(out, "\n{:>6} {:>10}  properties", "view", "subjects")?;
        }
        let names = self.named(Names::property);
        for (number, view) in (1..).zip(self) {
            let properties: Vec<_> = view.properties.iter().map(|p| names[p].as_str()).collect();
            writeln!(
                out,
                "{number:>6} {:>10}  {}",
                thousands(view.support),
                properties.join(", ")
            )?;
        }
        Ok(())
    }

    /// Writes the lattice for Graphviz, with an edge from each view to the nearest wider ones.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_dot(&self, mut out: impl Write) -> io::Result<()> {
        let names = self.named(|names, property| {
            names.property(property).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
        });
        if let Some(reason) = &self.incomplete {
            writeln!(out, "// Incomplete: {reason}")?;
        }
        writeln!(out, "digraph views {{\n  rankdir=BT;\n  node [shape=box];")?;
        for (position, view) in self.iter().enumerate() {
            let properties: Vec<_> = view.properties.iter().map(|p| names[p].as_str()).collect();
            let (number, subjects) = (position + 1, count(view.support, "subject", "subjects"));
            writeln!(out, r#"  {number} [label="{}\n({subjects})"];"#, properties.join(r"\n"))?;
            for wider in self.wider(position) {
                writeln!(out, "  {number} -> {};", wider + 1)?;
            }
        }
        writeln!(out, "}}")
    }
}

impl std::ops::Deref for Views {
    type Target = [View];

    fn deref(&self) -> &[View] {
        &self.views
    }
}

impl<'a> IntoIterator for &'a Views {
    type Item = &'a View;
    type IntoIter = std::slice::Iter<'a, View>;

    fn into_iter(self) -> Self::IntoIter {
        self.views.iter()
    }
}

impl fmt::Debug for Views {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Views")
            .field("views", &self.views)
            .field("incomplete", &self.incomplete)
            .finish_non_exhaustive()
    }
}
