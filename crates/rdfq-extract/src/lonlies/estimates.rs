//! The estimates for several names, as text and triples.

use super::{Community, Estimate, stage};
use crate::iris::Base;
use rdfq_core::internal::{Names, count, list, percent};
use rdfq_core::pipeline::Table;
use rdfq_core::{Error, Incomplete, Term};
use std::io::{self, Write};

const SHOWN: usize = 3;

/// The result of [`Estimator::run`](super::Estimator::run).
#[derive(Clone)]
pub struct Estimates {
    pub(super) estimates: Vec<Estimate>,
    pub(super) names: Names,
    pub(super) property: Term,
    pub(super) incomplete: Option<Incomplete>,
}

impl Estimates {
    /// The estimates, in the order of the names.
    pub fn iter(&self) -> std::slice::Iter<'_, Estimate> {
        self.estimates.iter()
    }

    /// Why the last names have none, if the run was cut short.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }

    /// A triple with its confidence and lineage for each name that was not declined, for a
    /// [`Layout`](crate::Layout). Its subject is made from `base` as the
    /// [`Constructor`](crate::Constructor) makes it.
    pub fn to_table(&self, base: &str) -> Result<Table, Error> {
        let (base, mut table) = (Base::new(base)?, Table::new(stage::columns()));
        let row = |it: &Estimate| {
            stage::row(it, Some(base.named("entity", it.name())), &self.property, "estimate")
        };
        self.iter().filter_map(row).try_for_each(|row| table.push(row))?;
        Ok(table)
    }

    /// Writes each answer with its weightiest evidence, or why there is none.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let scored = |(value, score): &(Term, f64)| {
            format!("{} ({})", self.names.label(value), percent(*score))
        };
        for estimate in self.iter() {
            let name = estimate.name().replace(char::is_control, " ");
            if let Some(reason) = estimate.reason() {
                writeln!(out, "{name}: no estimate, because {reason}")?;
                continue;
            }
            let mut likely =
                estimate.values().iter().take(SHOWN).filter(|(_, score)| *score >= 0.1);
            write!(out, "{name}: {}", scored(likely.next().unwrap_or(&estimate.values()[0])))?;
            likely.try_for_each(|other| write!(out, ", or {}", scored(other)))?;
            if let Some((low, high)) = estimate.interval() {
                write!(
                    out,
                    ", likely from {} to {}",
                    self.names.label(low),
                    self.names.label(high)
                )?;
            }
            let documents = estimate.documents();
            let others = documents.len().saturating_sub(SHOWN);
            let shown = documents.iter().take(SHOWN).map(|id| id.escape_debug().to_string());
            let shown = shown.chain((others > 0).then(|| count(others, "other", "others")));
            writeln!(out, "\n  read in {}", list(shown, "and"))?;
            if let Some(words) = estimate.stated_as() {
                writeln!(out, "  stated as {}", Term::string(words))?;
            }
            for community in estimate.communities().iter().take(SHOWN) {
                writeln!(out, "  {}", self.describe(community))?;
            }
        }
        Ok(())
    }

    fn describe(&self, community: &Community) -> String {
        let (link, anchor) =
            (self.names.bare_name(community.link()), self.names.label(community.anchor()));
        let size = count(community.size(), "entity", "entities");
        let who = match community.is_incoming() {
            true => format!("{size} with {link} {anchor}"),
            false => format!("{size} in the {link} of {anchor}"),
        };
        let membership = community.membership().map(|it| format!(", membership {}", percent(it)));
        format!(
            "{who}: coherence {}{}",
            percent(community.coherence()),
            membership.unwrap_or_default()
        )
    }
}

impl std::fmt::Debug for Estimates {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
