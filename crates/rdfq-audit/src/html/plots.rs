//! Where a number, a date or a point lies among the others of its property.

use rdfq_core::internal::{Names, PropertyIndex, Value};
use rdfq_core::{Finding, Fix, Term};
use rustc_hash::FxHashMap;
use serde::Serialize;

const BINS: usize = 40;
const MOST_POINTS: usize = 400;
const LEAST_VALUES: usize = 10;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Plot {
    /// Of all but the outermost hundredths, between two values that are also given as text.
    Histogram { ends: [(f64, String); 2], bins: Vec<usize> },
    /// A sample of longitudes and latitudes.
    Points(Vec<[f64; 2]>),
}

/// The number of a plot, and in it the value and its fix.
pub(super) type Marks = (usize, Vec<f64>, Option<Vec<f64>>);

#[derive(Default, Serialize)]
#[serde(transparent)]
pub(super) struct Plots {
    plots: Vec<Plot>,
    #[serde(skip)]
    numbers: FxHashMap<Term, Option<usize>>,
}

/// 0 for a longitude, and 1 for a latitude.
fn axis(names: &Names, property: &Term) -> Option<usize> {
    let name = names.bare_name(property).to_lowercase();
    let has =
        |words: &[&str]| name.split(|c: char| !c.is_alphabetic()).any(|it| words.contains(&it));
    [
        has(&["lon", "long", "lng"]) || name.contains("longitude"),
        has(&["lat"]) || name.contains("latitude"),
    ]
    .iter()
    .position(|&it| it)
}

impl Plots {
    pub fn marks(&mut self, finding: &Finding, names: &Names) -> Option<Marks> {
        let (store, property) = (names.graph().store(), finding.property()?);
        let magnitude = |term: &Term| Value::of(term.as_ref()).magnitude();
        let (index, old) = (store.property(store.id(property)?)?, magnitude(finding.value()?)?);
        let new = if let Some(Fix::SetValue(new)) = finding.fix() { magnitude(new) } else { None };
        let entity = store.id(finding.entity()?)?;
        let partner = axis(names, property).and_then(|own| {
            let mut others = store.properties_of(entity).iter();
            Some((
                own,
                *others.find(|&&it| axis(names, &store.term(it).to_term()) == Some(1 - own))?,
            ))
        });
        let point = |entity, value: f64| {
            let (own, other) = partner?;
            let other = store.value(*store.objects(entity, other).first()?).magnitude()?;
            Some(if own == 0 { [value, other] } else { [other, value] })
        };
        let number = (*self.numbers.entry(property.clone()).or_insert_with(|| {
            let sample =
                index.by_subject().pairs().step_by(index.by_subject().len() / MOST_POINTS + 1);
            let points = Vec::from_iter(
                sample.filter_map(|(entity, value)| point(entity, store.value(value).magnitude()?)),
            );
            self.plots.push(if points.len() < LEAST_VALUES {
                histogram(names, index)?
            } else {
                Plot::Points(points)
            });
            Some(self.plots.len() - 1)
        }))?;
        let mark = |value| match self.plots[number] {
            Plot::Histogram { .. } => Some(vec![value]),
            Plot::Points(_) => point(entity, value).map(Vec::from),
        };
        Some((number, mark(old)?, new.and_then(mark)))
    }
}

fn histogram(names: &Names, index: &PropertyIndex) -> Option<Plot> {
    let store = names.graph().store();
    let values = index
        .by_subject()
        .pairs()
        .filter_map(|(_, value)| Some((store.value(value).magnitude()?, value)));
    let mut values = Vec::from_iter(values);
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let body = &values[values.len() / 100..values.len() - values.len() / 100];
    let [low, high] = [*body.first()?, *body.last()?];
    let mut bins = vec![0; BINS];
    body.iter().for_each(|it| {
        bins[(((it.0 - low.0) / (high.0 - low.0) * BINS as f64) as usize).min(BINS - 1)] += 1
    });
    let ends = [low, high].map(|(at, term)| (at, store.term(term).text().to_owned()));
    (body.len() >= LEAST_VALUES && low.0 < high.0).then_some(Plot::Histogram { ends, bins })
}
