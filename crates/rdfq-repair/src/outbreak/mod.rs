//! Data that was mistyped wholesale.
//!
//! The factor graph takes a misspelling to be rare, and so trusts one that repeats. But where most of
//! a property's rare values are one keystroke from a common one, that cloud is itself the evidence.
//! Once some property shows it, less is asked of the others.

mod forms;
mod keystroke;
mod repeats;
mod values;

use crate::aside::Aside;
use crate::assessment::Assessment;
use crate::data::{Cell, Data, Property};
use rayon::prelude::*;
use rdfq_core::Term;
use rdfq_core::internal::{Names, TermId};

/// How many distinct values of a property are read to tell whether it has an outbreak.
const SAMPLE: usize = 300;

/// How many of a property's rare values or forms were read, and how many only a slip explains.
#[derive(Clone, Copy, Default)]
struct Cloud {
    rare: usize,
    telling: usize,
}

impl Cloud {
    fn share(self) -> f64 {
        self.telling as f64 / (self.rare + 1) as f64
    }

    fn is_outbreak(self) -> bool {
        self.telling >= 5 && self.share() >= 0.3
    }
}

/// A value that is wrong wherever it stands.
struct Stray {
    value: TermId,
    meant: Option<(Term, f64)>,
    claim: &'static str,
    reason: String,
    assessment: Assessment,
}

#[derive(Default)]
pub struct Outbreak {
    /// The logarithm of one more than the number of properties that show it.
    pub breadth: f64,
    pub asides: Vec<Aside>,
}

pub fn find(data: &Data, names: &Names) -> Outbreak {
    let properties: Vec<_> = data.properties().collect();
    let clouds = |&it: &Property| [values::cloud(data, it), forms::cloud(data, it)];
    let clouds: Vec<_> = properties.par_iter().map(clouds).collect();
    let struck = clouds.iter().filter(|it| it.iter().any(|cloud| cloud.is_outbreak())).count();
    if struck == 0 {
        return Outbreak::default();
    }
    // One hand fills a whole row. The properties of a large graph come from many.
    let is_general =
        struck >= 2 && 10 * struck >= properties.len() || 4 * struck >= properties.len();
    let breadth = if is_general { (struck.min(6) as f64).ln_1p() } else { 0.0 };
    let of_property = |(&property, &[of_values, of_forms]): (&Property, &[Cloud; 2])| {
        let is_struck = |cloud: Cloud| cloud.is_outbreak() || is_general && cloud.share() >= 0.03;
        let mut strays = Vec::new();
        if is_struck(of_values) {
            strays.extend(values::strays(data, names, property, of_values));
        }
        if is_struck(of_forms) {
            strays.extend(forms::strays(data, names, property, of_forms));
        }
        if is_general {
            strays.extend(forms::untyped(data, names, property));
            strays.extend(repeats::strays(data, names, property));
        }
        strays.sort_by_key(|it| it.value);
        strays.dedup_by_key(|it| it.value);
        strays.into_iter().flat_map(move |it| asides(data, names, property, it, breadth))
    };
    let asides = properties.par_iter().zip(&clouds).flat_map_iter(of_property).collect();
    Outbreak { breadth, asides }
}

fn asides(
    data: &Data,
    names: &Names,
    property: Property,
    stray: Stray,
    breadth: f64,
) -> Vec<Aside> {
    let claim =
        format!("A value of {} {}", names.property(&data.property_term(property)), stray.claim);
    let aside = |&entity: &TermId| Aside {
        cell: Cell { property, entity },
        old: Some(stray.value),
        new: stray.meant.clone(),
        kind: "outlier",
        claim: claim.clone(),
        reason: stray.reason.clone(),
        assessment: stray.assessment.clone().with("outbreak", breadth),
    };
    data.index(property).by_object().get(stray.value).iter().map(aside).collect()
}

fn sample<T>(items: &[T]) -> impl Iterator<Item = &T> + Clone {
    items.iter().step_by(items.len().div_ceil(SAMPLE).max(1))
}
