//! What the scorer is told of a suspect cell, beside the factor graph's estimate.

use crate::constraints::{Breach, Detail, FEW_CATEGORIES, Family, Fault, Role, Suspicions};
use crate::data::{Cell, Data, Property};
use crate::decision::Decider;
use crate::inference::Belief;
use crate::scrutiny::refines;
use crate::spelling::{COMMON, Slip, words};
use crate::variable::{Outcome, Variable, Variables};
use rdfq_check::internal::{basis, calibrated};
use rdfq_check::{Evidence, Role as Purpose};
use rdfq_core::internal::TermId;
use rustc_hash::{FxHashMap, FxHashSet};

/// What is left of the odds against a value for which there is an innocent explanation.
const EXCUSED: f64 = 0.01;
/// What made the estimate surer than this is just what the excuse explains.
const SUREST: f64 = 0.9;
/// With this many witnesses for each dissenter, an exception to a dependency is outvoted.
const CLEAR_VOTE: usize = 7;
/// A rule is firm if at most one in so many breaks it.
const FIRM: usize = 8;

#[derive(Clone)]
pub struct Assessment {
    family: &'static str,
    estimate: f64,
    signals: Vec<(&'static str, f64)>,
    /// Whether the likeliest change may be proposed at all.
    pub may_change: bool,
}

impl Assessment {
    /// The family of what a person has stated.
    pub const STATED: &str = "stated";

    pub fn is_stated(&self) -> bool {
        self.family == Self::STATED
    }

    pub fn new(family: &'static str, estimate: f64) -> Self {
        Self { family, estimate, signals: Vec::new(), may_change: true }
    }

    pub fn with(mut self, signal: &'static str, value: impl Into<f64>) -> Self {
        self.signals.push((signal, value.into()));
        self
    }

    pub fn score(&self) -> f64 {
        calibrated(&basis(self.family, self.estimate, self.signals.iter().copied()))
    }

    pub fn added_to(&self, evidence: Evidence) -> Evidence {
        let evidence = evidence.in_family(self.family).with_estimate(self.estimate);
        self.signals
            .iter()
            .fold(evidence, |evidence, &(name, value)| evidence.with_signal(name, value))
    }

    /// For a value against which there is only its spelling. `values` are the meant and the written.
    pub fn of_slip_alone(
        data: &Data,
        property: Property,
        values: [TermId; 2],
        slip: &Slip,
        estimate: f64,
    ) -> Self {
        let mut it = Self::new("spelling", estimate);
        it.note_slip(data, property, values, slip);
        it
    }

    fn note_slip(&mut self, data: &Data, property: Property, values: [TermId; 2], slip: &Slip) {
        let [uses, repeats] =
            values.map(|value| f64::from(data.column(property).count(value)).ln());
        let [meant, written] = values.map(|value| data.text(value));
        self.family = "spelling";
        self.signals.extend([("uses", uses.min(5.0)), ("repeats", repeats)]);
        // A word has the length of another by chance, where a code has its pattern by design.
        let is_a_word =
            written.chars().all(char::is_alphabetic) && written.ends_with(char::is_lowercase);
        self.signals.extend([
            ("formed", if is_a_word { 0.0 } else { data.habits(property).share_of_form(written) }),
            ("known", data.words(property).known(meant, written)),
        ]);
        self.note("recased", slip.is_recased());
        self.note("several", !slip.is_single && !slip.is_recased());
        self.note("ending", meant.starts_with(written) || written.starts_with(meant));
        self.note("swapped", slip.is_single && is_an_anagram(meant, written));
        self.note("short", meant.chars().count() <= 4);
        // The names of models and versions lie close together: UH-1B and UH-1H.
        let is_coded = |word: &str| {
            word.contains(char::is_numeric) && !word.contains(|it: char| it.is_lowercase())
        };
        let mut own = words(written).filter(|word| words(meant).all(|it| it != *word)).peekable();
        let is_worded = meant.contains(char::is_alphabetic);
        self.note("coded", is_worded && own.peek().is_some() && own.all(is_coded));
    }

    fn note(&mut self, name: &'static str, holds: bool) {
        self.signals.push((name, f64::from(holds)));
    }

    fn excuse(&mut self, name: &'static str) {
        let estimate = self.estimate.min(SUREST);
        self.estimate = EXCUSED * estimate / (EXCUSED * estimate + 1.0 - estimate);
        // It is weighed apart from the rest, so that no other signal can undo the excuse.
        (self.family, self.may_change) = ("excused", false);
        self.signals = vec![(name, 1.0)];
    }
}

impl Decider<'_> {
    /// By property, the dirt of its cells that are probably wrong.
    pub fn dirt(
        data: &Data,
        variables: &Variables,
        marginals: &[Belief],
    ) -> FxHashMap<Property, f64> {
        let mut counts = FxHashMap::<_, f64>::default();
        for (variable, _) in variables.0.iter().zip(marginals).filter(|(_, belief)| belief[0] < 0.5)
        {
            *counts.entry(variable.cell.property).or_default() += 1.0;
        }
        counts.into_iter().map(|(it, wrong)| (it, data.column(it).dirt(wrong))).collect()
    }

    /// How many discovered orders and like rules have exceptions. Where many do, they are habits.
    pub fn broken_orders(suspicions: &Suspicions) -> usize {
        let is_order = |&at: &usize| {
            matches!(suspicions.constraints[at].family, Family::Bound | Family::OtherRule)
        };
        FxHashSet::from_iter(suspicions.breaches.iter().map(|it| it.constraint).filter(is_order))
            .len()
    }

    /// The breach that a cell's finding is about, if it is about any.
    pub fn main_ground(&self, variable: &Variable) -> Option<&Breach> {
        self.grounds(variable)
            .first()
            .copied()
            .filter(|it| it.role == Role::Exception || it.fault == Fault::Rule)
    }

    pub fn assess(&self, number: usize) -> Assessment {
        let variable = &self.variables.0[number];
        let (cell, main, grounds) =
            (variable.cell, self.main_ground(variable), self.grounds(variable));
        let present = self.data.values(cell);
        let mut it = Assessment::new(Assessment::STATED, self.estimate(number, main));
        let has_source = present
            .first()
            .is_some_and(|&value| self.sources.record(self.data, cell, value).is_some());
        if variable.is_wanted
            || has_source
            || grounds.iter().any(|it| self.suspicions.constraints[it.constraint].is_stated)
        {
            return it;
        }
        let best = self.changes(number).first().map(|&(at, _)| &variable.states[at]);
        // "North" for "South" is another value of the property, and no misspelling.
        let is_established = |meant| {
            let count = |it| self.data.column(cell.property).count(it);
            main.is_some() && present.iter().all(|&it| count(it) >= COMMON.max(count(meant) / 4))
        };
        let slipped = best.and_then(|state| match state.outcome {
            Outcome::Set(meant) if !is_established(meant) => Some((meant, state.slip.as_ref()?)),
            _ => None,
        });
        it.signals.push(("dirt", self.dirt.get(&cell.property).copied().unwrap_or(0.0)));
        match (slipped, main) {
            (Some((meant, slip)), _) => {
                it.note_slip(self.data, cell.property, [meant, present[0]], slip);
                // Any change to a key takes an entity out of its rule's reach.
                let is_concluded = main.map(|breach| breach.cells.first() == Some(&cell));
                it.note("breach", is_concluded == Some(true));
                it.note("escape", is_concluded == Some(false));
                it.signals.push(("outbreak", self.outbreak));
                if main.is_some_and(|breach| breach.is_explained) {
                    it.excuse("explained");
                }
            }
            (None, Some(breach)) => self.of_ground(&mut it, breach, grounds.len()),
            (None, None) if present.is_empty() => it.family = "gap",
            (None, None) => it.family = "spelling",
        }
        if it.family == Family::Kind.name() {
            it.note("retyped", best.is_some_and(|it| matches!(it.outcome, Outcome::Retype(..))));
        }
        if let (None, Some(Outcome::Set(usual))) = (slipped, best.map(|state| &state.outcome))
            && it.may_change
        {
            let role = self.data.role(cell.property);
            it.note("quantity", role.is_quantity());
            it.note("date", role == Purpose::Date);
            it.may_change &= !role.is_quantity() && role != Purpose::Date;
            // A value that is at home under another key was put here by mistake, however like it is.
            let fellows = main.map_or(0, |breach| breach.fellows.len());
            let is_own =
                |&odd| self.data.column(cell.property).count(odd) as usize <= 2 * (1 + fellows);
            it.note("elsewhere", matches!(present, [odd] if !is_own(odd)));
            if matches!(present, [odd] if is_own(odd) && refines(self.data.text(*odd), self.data.text(*usual)))
            {
                it.excuse("refinement");
            }
        }
        it
    }

    /// For a breach that has no cell which may change.
    pub fn assess_alone(&self, breach: &Breach, estimate: f64) -> Assessment {
        let mut it = Assessment::new(Assessment::STATED, estimate);
        if !self.suspicions.constraints[breach.constraint].is_stated {
            self.of_ground(&mut it, breach, 1);
        }
        it
    }

    fn of_ground(&self, it: &mut Assessment, breach: &Breach, grounds: usize) {
        let constraint = &self.suspicions.constraints[breach.constraint];
        let role = breach.cells.first().map(|cell| self.data.role(cell.property));
        it.family = match (constraint.family, role) {
            // Time has an order, where one amount is often below another only by habit.
            (Family::Bound, Some(Purpose::Date)) => "chronology",
            (family, _) => family.name(),
        };
        it.note("graph", breach.cells.iter().any(|it| !self.data.is_table_column(it.property)));
        if constraint.family == Family::TooMany {
            let values = breach.cells.first().map(|it| self.data.column(it.property).counts.len());
            let is_exclusive = values.is_some_and(|it| it <= FEW_CATEGORIES);
            it.note("exclusive", is_exclusive);
            // Of two countries or two names, both may be right.
            it.may_change &= is_exclusive;
        }
        if matches!(constraint.family, Family::Bound | Family::OtherRule) {
            it.signals.push(("rivals", (self.broken_orders.max(1) as f64).ln()));
        }
        if let (Family::Extreme, Some(&cell)) = (constraint.family, breach.cells.first())
            && let Some(&value) = self.data.values(cell).first()
        {
            let (column, store) = (self.data.column(cell.property), self.data.store());
            it.signals.push(("tail", column.tail(store, value).ln_1p()));
            it.signals.push(("distance", column.extremeness(store, value).min(100.0).ln_1p()));
        }
        it.signals.extend([("grounds", (grounds as f64).ln()), ("outbreak", self.outbreak)]);
        if let (Family::Dependency, Some(dissent)) = (constraint.family, constraint.dissent) {
            it.signals.extend([
                ("blocs", dissent.in_blocs),
                ("witnesses", (breach.witnesses.len() as f64).ln_1p()),
                ("fellows", (breach.fellows.len() as f64).ln_1p()),
            ]);
            if breach.witnesses.len() >= CLEAR_VOTE * (1 + breach.fellows.len()) {
                it.family = "vote";
            }
            let rarity = |[tested, broken]: [usize; 2]| (tested as f64 / (broken + 1) as f64).ln();
            it.signals.push(("rarity", constraint.record.map_or(0.0, rarity)));
            it.note("noise", dissent.is_noise());
            it.signals.push(("commonplace", self.share_of_usual(breach)));
            // True exceptions to a firm rule are few, or keep each other company.
            let is_firm = |&[tested, broken]: &[usize; 2]| FIRM * broken <= tested;
            let broken = constraint.record.filter(is_firm).map_or(0, |[_, broken]| broken.min(50));
            it.signals.push(("scatter", broken as f64 / 25.0 * (1.0 - dissent.in_blocs).powi(2)));
            it.note(
                "typing",
                breach.cells.first().is_some_and(|it| self.data.is_typing(it.property)),
            );
            // Namesakes are common, and so are equal amounts and times.
            let keys = || breach.cells.iter().skip(1).map(|it| self.data.role(it.property));
            it.note("by-name", keys().any(|it| matches!(it, Purpose::Name | Purpose::Prose)));
            it.note("by-amount", keys().any(|it| it.is_quantity() || it == Purpose::Date));
            if keys().count() > 1 && keys().all(Purpose::is_quantity) {
                return it.excuse("coincidence");
            }
        }
        // The top of a hierarchy has nothing above it.
        let is_above =
            |it: &Cell| !self.data.index(it.property).by_object().get(it.entity).is_empty();
        let is_root = constraint.family == Family::TooFew && breach.cells.iter().any(is_above);
        if breach.is_explained || is_root {
            it.excuse("explained");
        }
    }

    /// How much of its whole column has the value that a breach asks for. Rows agree in a default,
    /// such as "unknown", whatever else they have in common.
    fn share_of_usual(&self, breach: &Breach) -> f64 {
        let share = || {
            let &(at, usual) = breach.proposals.first()?;
            let column = self.data.column(breach.cells[at].property);
            Some(f64::from(column.count(usual)) / column.total as f64)
        };
        share().unwrap_or(0.0)
    }

    /// Where an entity's own values contradict each other, the finding is of an error in any of them.
    fn estimate(&self, number: usize, main: Option<&Breach>) -> f64 {
        let own = self.chance_of_error(number).min(1.0 - 1e-9);
        let Some(main) = main.filter(|it| !matches!(it.detail, Detail::Partner(_))) else {
            return own;
        };
        let numbers = main.cells.iter().filter_map(|&cell| self.variables.number(cell));
        let trust = self.suspicions.constraints[main.constraint].trust;
        numbers.map(|it| self.chance_of_error(it)).sum::<f64>().min(trust / (1.0 + trust)).max(own)
    }
}

fn is_an_anagram(one: &str, other: &str) -> bool {
    let [mut one, mut other] = [one, other].map(|it| Vec::from_iter(it.chars()));
    one.sort_unstable();
    other.sort_unstable();
    one == other
}
