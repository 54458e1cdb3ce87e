//! The local copy of the service's data, and what has been seen of how it changes.

use crate::event::Millis;
use crate::expression::Cell;
use crate::window::Terms;
use rustc_hash::FxHashMap;

/// The values of the service's own variables in one solution.
pub(crate) type RemoteRow = Vec<Option<Cell>>;

pub(crate) struct Replica {
    entries: FxHashMap<Terms, Entry>,
    capacity: usize,
    step: Millis,
    /// For each variable, over all entries. It stands in where an entry's own record is short.
    pooled: Vec<Motion>,
}

/// All the solutions for one value of the join's variables. There may be none.
pub(crate) struct Entry {
    pub rows: Vec<RemoteRow>,
    pub fetched: Millis,
    /// When it was last in the window.
    needed: Millis,
    /// The steps between its first and its last fetch, and how many fetches found it changed.
    watched: f64,
    changes: f64,
    motions: Vec<Motion>,
}

/// How a number has moved between fetches, as a random walk with a drift.
#[derive(Clone, Copy, Default)]
struct Motion {
    moves: f64,
    steps: f64,
    total: f64,
    /// Of each move squared, over its steps.
    squares: f64,
}

/// How many steps' worth of the pooled drift an entry starts with.
const PRIOR_STEPS: f64 = 4.0;
/// Before any move is seen, a number is taken to wander by this share of itself in a step.
const PRIOR_WANDER: f64 = 0.01;

impl Motion {
    fn add(&mut self, change: f64, steps: f64) {
        self.moves += 1.0;
        self.steps += steps;
        self.total += change;
        self.squares += change * change / steps;
    }
}

fn mean(rows: &[RemoteRow], variable: usize) -> Option<f64> {
    let numbers = rows.iter().filter_map(|row| row[variable].as_ref()?.number);
    Some(numbers.clone().sum::<f64>() / numbers.count() as f64).filter(|mean| mean.is_finite())
}

impl Entry {
    /// The steps for which a fetch is expected to stay good.
    pub fn change_interval(&self) -> f64 {
        (self.watched + 1.0) / (self.changes + 1.0)
    }
}

impl Replica {
    pub fn new(capacity: usize, step: Millis, width: usize) -> Self {
        Self {
            entries: FxHashMap::default(),
            capacity,
            step,
            pooled: vec![Motion::default(); width],
        }
    }

    pub fn get(&self, key: &Terms) -> Option<&Entry> {
        self.entries.get(key)
    }

    pub fn store(&mut self, key: Terms, mut rows: Vec<RemoteRow>, time: Millis) {
        rows.sort_by_cached_key(|row| {
            Vec::from_iter(row.iter().map(|cell| cell.as_ref().map(|it| it.term.clone())))
        });
        let motions = vec![Motion::default(); self.pooled.len()];
        let new = || Entry {
            rows: Vec::new(),
            fetched: time,
            needed: time,
            watched: 0.0,
            changes: 0.0,
            motions,
        };
        let entry = self.entries.entry(key).or_insert_with(new);
        let steps = (time - entry.fetched) as f64 / self.step as f64;
        if steps > 0.0 {
            entry.watched += steps;
            entry.changes += f64::from(entry.rows != rows);
            for (variable, pooled) in self.pooled.iter_mut().enumerate() {
                if let Some((old, new)) = mean(&entry.rows, variable).zip(mean(&rows, variable)) {
                    entry.motions[variable].add(new - old, steps);
                    pooled.add(new - old, steps);
                }
            }
        }
        (entry.rows, entry.fetched) = (rows, time);
    }

    /// Dates the entries that were loaded before any event had told the time.
    pub fn date_preload(&mut self, time: Millis) {
        self.entries.values_mut().for_each(|entry| (entry.fetched, entry.needed) = (time, time));
    }

    /// The expected change of a number since it was fetched, and its standard deviation.
    pub fn forecast(&self, entry: &Entry, variable: usize, value: f64, now: Millis) -> (f64, f64) {
        let (own, pooled) = (entry.motions[variable], self.pooled[variable]);
        let age = (now - entry.fetched) as f64 / self.step as f64;
        let steps = own.steps + PRIOR_STEPS;
        let drift = (own.total + PRIOR_STEPS * pooled.total / pooled.steps.max(1.0)) / steps;
        let usual = (pooled.squares + (PRIOR_WANDER * value).powi(2)) / (pooled.moves + 1.0);
        let variance = (own.squares + usual) / (own.moves + 1.0);
        // The second term is the doubt about the drift itself.
        (drift * age, (variance * age * (1.0 + age / steps)).sqrt())
    }

    /// Notes which entries the window needs, and evicts those that were needed longest ago.
    pub fn keep<'a>(&mut self, needed: impl Iterator<Item = &'a Terms>, now: Millis) {
        if self.capacity == usize::MAX {
            return;
        }
        for key in needed {
            self.entries.get_mut(key).into_iter().for_each(|entry| entry.needed = now);
        }
        if let Some(excess @ 1..) = self.entries.len().checked_sub(self.capacity) {
            let ranked =
                self.entries.iter().map(|(key, entry)| (entry.needed, entry.fetched, key.clone()));
            let mut ranked: Vec<_> = ranked.collect();
            ranked.select_nth_unstable(excess - 1);
            ranked[..excess].iter().for_each(|(.., key)| _ = self.entries.remove(key));
        }
    }
}
