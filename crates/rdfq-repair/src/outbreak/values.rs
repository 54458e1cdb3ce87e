//! Rare values that are one keystroke from a common one.

use super::keystroke::Keystroke;
use super::{Cloud, Stray, sample};
use crate::assessment::Assessment;
use crate::data::{Data, Link, Property};
use crate::spelling::can_be_misspelt;
use rdfq_check::internal::Halves;
use rdfq_core::internal::{Names, TermId, thousands};
use rustc_hash::FxHashMap;

/// The fewest uses of a value that draws slips, and how many times commoner than each it is.
const COMMON: u32 = 4;
const MOST_PER_HALF: usize = 32;
/// Shorter values differ by a letter in any case, unless that gives one a strange form.
const LONG: usize = 5;
const RARE_FORM: f64 = 0.02;
/// So many values that differ by one and the same keystroke may be a family of their own.
const FAMILY: usize = 4;

/// A value with its count, and the common ones that it is near.
type Suspect<'a> = ((TermId, u32), Vec<(TermId, u32, Keystroke<'a>)>);

struct Centres<'a> {
    data: &'a Data,
    property: Property,
    halves: Halves,
}

impl<'a> Centres<'a> {
    fn new(data: &'a Data, property: Property) -> Option<Self> {
        let mut common = data.column(property).counts.clone();
        common.retain(|&(value, count)| count >= COMMON && can_be_misspelt(data, value));
        common.sort_by_key(|it| std::cmp::Reverse(it.1));
        let mut halves = Halves::default();
        common.iter().for_each(|it| halves.insert(data.text(it.0), 0, it.0.0, MOST_PER_HALF));
        (!common.is_empty()).then_some(Self { data, property, halves })
    }

    /// The much commoner values that are a keystroke from this one, with their counts, commonest first.
    fn near(&self, &(written, count): &(TermId, u32)) -> Vec<(TermId, u32, Keystroke<'a>)> {
        let (data, column) = (self.data, self.data.column(self.property));
        let own = data.store().term(written);
        let has_usual_form = || data.habits(self.property).share_of_form(own.text()) >= RARE_FORM;
        let near = |meant: TermId| {
            let other = data.store().term(meant);
            let stroke = Keystroke::between(other.text(), own.text())?;
            let is_slip = column.count(meant) >= COMMON * count
                && own.as_iri().is_none()
                && own.language() == other.language()
                && !(stroke.is_among_digits() && (stroke.is_change() || has_usual_form()))
                && !(stroke.is_change()
                    && data.habits(self.property).is_neighbour(other.text(), own.text()));
            is_slip.then(|| (meant, column.count(meant), stroke))
        };
        let mut near: Vec<_> =
            self.halves.sharing(own.text(), 0).map(TermId).filter_map(near).collect();
        near.sort_by_key(|it| (std::cmp::Reverse(it.1), it.0));
        near.dedup_by_key(|it| it.0);
        near
    }
}

pub fn cloud(data: &Data, property: Property) -> Cloud {
    let Some(centres) = Centres::new(data, property) else { return Cloud::default() };
    let mut cloud = Cloud::default();
    for written in sample(&data.column(property).counts) {
        let is_telling = |&(meant, _, stroke): &(TermId, u32, Keystroke)| {
            stroke.garbles()
                && (data.text(meant).chars().count() >= LONG
                    || data.habits(property).share_of_form(data.text(written.0)) < RARE_FORM)
        };
        let is_telling = centres.near(written).first().is_some_and(is_telling);
        cloud.telling += usize::from(is_telling);
        cloud.rare += usize::from(is_telling || written.1 < COMMON);
    }
    cloud
}

pub fn strays(data: &Data, names: &Names, property: Property, cloud: Cloud) -> Vec<Stray> {
    let (Some(centres), column) = (Centres::new(data, property), data.column(property)) else {
        return Vec::new();
    };
    let near = column.counts.iter().map(|it| (*it, centres.near(it)));
    let near = without_families(data, property, near.filter(|it| !it.1.is_empty()).collect());
    let slipped: u32 = near.iter().map(|it| it.0.1).sum();
    let common: u32 = column.counts.iter().map(|it| it.1).filter(|&it| it >= COMMON).sum();
    let stray = |((written, count), near): &Suspect| {
        let (meant, uses, stroke) = near[0];
        let length = data.text(meant).chars().count();
        // The others' rate says how often one slip of so long a text could recur.
        let rate = f64::from(slipped - count) / f64::from(common);
        let most = 2.0 + 2.0 * rate * f64::from(uses) / (length as f64).sqrt();
        let chance = f64::from(uses) / near.iter().map(|it| f64::from(it.1)).sum::<f64>();
        let [old, new] = [*written, meant].map(|it| data.term(it));
        let assessment = Assessment::new("cloud", if cloud.is_outbreak() { 0.9 } else { 0.6 })
            .with("share", cloud.share())
            .with("uses", f64::from(uses).ln().min(5.0))
            .with("repeats", f64::from(*count).ln())
            .with("digits", stroke.is_among_digits())
            .with("ending", stroke.is_ending)
            .with("short", length < LONG);
        (f64::from(*count) <= most).then(|| Stray {
            value: *written,
            claim: "looks misspelt",
            reason: format!(
                "{} is one keystroke from {}, which occurs {} times",
                names.label(&old),
                names.label(&new),
                thousands(uses as usize)
            ),
            meant: Some((new, chance)),
            assessment,
        })
    };
    near.iter().filter_map(stray).collect()
}

/// Leaves out the values that share a keystroke and belong to entities which something else sets
/// apart, as the codes of a small region are all one letter from those of a large one.
fn without_families<'a>(
    data: &Data,
    property: Property,
    mut suspects: Vec<Suspect<'a>>,
) -> Vec<Suspect<'a>> {
    let stroke = |suspect: &Suspect<'a>| (suspect.1[0].2.old, suspect.1[0].2.new);
    let is_family = |alike: &[Suspect]| {
        let holders = alike.iter().flat_map(|it| data.index(property).by_object().get(it.0.0));
        let mut counts = FxHashMap::<_, usize>::default();
        for (step, ends) in holders.clone().flat_map(|&it| data.steps(it)) {
            ends.iter().for_each(|&end| *counts.entry((step, end)).or_default() += 1);
        }
        let all = holders.count();
        counts.into_iter().any(|((step, end), count)| {
            5 * count >= 4 * all && data.holders(Link { step, end }).len() <= 2 * all
        })
    };
    suspects.sort_by_key(stroke);
    let by_stroke = suspects.chunk_by(|a, b| stroke(a) == stroke(b));
    by_stroke.filter(|it| it.len() < FAMILY || !is_family(it)).flatten().cloned().collect()
}
