//! Every minimal rule of every view, each in its most general contexts.

mod contexts;
mod fastdc;
mod incdc;
mod redundancy;
mod space;
pub(crate) mod spread;

use super::table::Table;
use super::{Algorithm, Discovery, Harvest};
use crate::rules::Thresholds;
use contexts::Contexts;
pub(super) use fastdc::Compared;
use fastdc::{FastDc, Solved};
use rdfq_core::internal::Stop;
use rdfq_views::Views;
use space::Space;

const ADVICE: &str =
    "fewer kinds of predicate, a higher minimum support or the meaningful mode would help";

pub(super) fn search(
    table: &Table<'_>,
    views: &Views,
    options: &Discovery,
    thresholds: Thresholds,
    compared: Option<&Compared>,
) -> Harvest {
    let space = Space::new(table, options, thresholds.min_support);
    let fastdc = FastDc {
        table,
        space: &space,
        tolerance: thresholds.tolerance,
        control: &options.control,
        compared,
    };
    let mut contexts = Contexts::new(table, views, options.sparsity.is_some());
    let mut done = 0;
    let mut gather = |view: usize, solved: &Solved| {
        contexts.add(view, redundancy::telling_rules(table, solved, thresholds.tolerance == 0.0));
        done += 1;
        options.control.report("finding all rules", done, Some(views.len() as u64));
        solved.stop.clone().map_or(Ok(()), Err)
    };
    let ending = match options.algorithm {
        // RelaxVD's views are not nested, so they have nothing to inherit.
        Algorithm::IncDc if options.sparsity.is_none() => {
            incdc::search(&fastdc, views, &mut gather)
        }
        _ => views
            .iter()
            .enumerate()
            .try_for_each(|(position, view)| gather(position, &fastdc.solve(view, None)?)),
    };
    let stop = ending.err().map(|stop| match stop {
        Stop::Budget(reason) => Stop::Budget(format!("{reason}; {ADVICE}")),
        other => other,
    });
    let (found, measuring_stop) = contexts.into_rules(&options.control);
    (found, measuring_stop.or(stop).or_else(|| Some(Stop::Budget(views.incomplete()?.to_string()))))
}

#[cfg(test)]
mod tests;
