//! How reliable is each source?
//!
//! Sources make rival claims: on one cell, or on cells that a dependency says are the same. A source
//! is as reliable as it is often on the winning side, and a claim weighs the odds of its source, so
//! the two are iterated to a fixed point. A blank counts against its source, which keeps a crowd of
//! careless copiers from outvoting the few that keep full records.

use crate::constraints::Dependency;
use crate::data::{Cell, Data, Property, Step};
use rdfq_core::internal::TermId;
use rdfq_core::{Term, TermKind};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const ROUNDS: usize = 10;

/// What tells the source of a value.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Attribution {
    #[default]
    None,
    Property(Property),
    NamedGraphs,
}

#[derive(Clone, Copy, Default)]
pub struct Record {
    pub right: usize,
    pub wrong: usize,
    blank: usize,
}

impl Record {
    /// Smoothed well, so that a source which is never outvoted does not become infallible.
    fn odds(self) -> f32 {
        let prior = 1.0 + 0.03 * (self.right + self.wrong + self.blank) as f32;
        (self.right as f32 + prior) / ((self.wrong + self.blank) as f32 + prior)
    }

    pub fn error_rate(self) -> f64 {
        (self.wrong as f64 + 1.0) / ((self.right + self.wrong) as f64 + 10.0)
    }
}

#[derive(Default)]
pub struct Sources {
    attribution: Attribution,
    records: FxHashMap<Term, Record>,
    /// For each contested claim, its weight. The weights of a property have a mean of 1.
    weights: FxHashMap<(Cell, TermId), f32>,
}

struct Claim {
    source: Term,
    cell: Cell,
    value: Option<TermId>,
    /// Up to 1, how usual the form of the value is.
    typicality: f32,
}

impl Sources {
    pub fn estimate(data: &Data, attribution: Attribution, dependencies: &[Dependency]) -> Self {
        let mut sources = Self { attribution, ..Self::default() };
        if attribution == Attribution::None {
            return sources;
        }
        let contests = sources.contests(data, dependencies);
        for _ in 0..ROUNDS {
            let mut records = FxHashMap::<_, Record>::default();
            for claims in &contests {
                let mut votes = BTreeMap::<_, f32>::new();
                for claim in claims.iter().filter(|claim| claim.value.is_some()) {
                    *votes.entry(claim.value).or_default() += sources.vote(claim);
                }
                let winner =
                    votes.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).and_then(|it| it.0);
                for claim in claims {
                    let record = records.entry(claim.source.clone()).or_default();
                    match claim.value {
                        None => record.blank += 1,
                        value if value == winner => record.right += 1,
                        _ => record.wrong += 1,
                    }
                }
            }
            sources.records = records;
        }
        let claims = || contests.iter().flatten().filter(|claim| claim.value.is_some());
        // Squared, because the context model takes logarithms of counts, which flatten them.
        let strength = |claim| sources.vote(claim).powi(2);
        let mean = claims().map(strength).sum::<f32>() / claims().count() as f32;
        let weight =
            |claim: &Claim| Some(((claim.cell, claim.value?), sources.vote(claim).powi(2) / mean));
        sources.weights = claims().filter_map(weight).collect();
        sources
    }

    fn vote(&self, claim: &Claim) -> f32 {
        claim.typicality * self.records.get(&claim.source).map_or(1.0, |record| record.odds())
    }

    /// Groups of claims of which only one value can be right.
    fn contests(&self, data: &Data, dependencies: &[Dependency]) -> Vec<Vec<Claim>> {
        let mut groups = Vec::new();
        for Dependency { keys, target, .. } in dependencies {
            let mut by_key = BTreeMap::<_, Vec<_>>::new();
            for (entity, _) in data.index(keys[0]).by_subject().groups() {
                let key =
                    keys.iter().map(|&property| data.values(Cell { property, entity }).first());
                if let Some(key) = key.collect::<Option<Vec<_>>>() {
                    by_key.entry(key).or_default().push(Cell { property: *target, entity });
                }
            }
            groups.extend(by_key.into_values());
        }
        if self.attribution == Attribution::NamedGraphs {
            for property in data.properties().filter(|&it| data.column(it).many_valued < 0.5) {
                let cells = data.index(property).by_subject().groups();
                groups.extend(cells.map(|(entity, _)| vec![Cell { property, entity }]));
            }
        }
        let mut forms = FxHashMap::default();
        let mut claims_on = |cell: Cell| {
            let forms =
                forms.entry(cell.property).or_insert_with(|| Forms::new(data, cell.property));
            let values = data.values(cell);
            let values = values.iter().copied().map(Some).chain(values.is_empty().then_some(None));
            let claims = values.flat_map(|value| {
                let typicality = value.map_or(1.0, |value| forms.typicality(data, value));
                let sources = self.sources_of(data, cell, value).into_iter();
                sources.map(move |source| Claim { source, cell, value, typicality })
            });
            claims.collect::<Vec<_>>()
        };
        let contests =
            groups.into_iter().map(|cells| cells.into_iter().flat_map(&mut claims_on).collect());
        contests
            .filter(|claims: &Vec<Claim>| claims.iter().any(|it| it.source != claims[0].source))
            .collect()
    }

    fn sources_of(&self, data: &Data, cell: Cell, value: Option<TermId>) -> Vec<Term> {
        match (self.attribution, value) {
            (Attribution::Property(property), _) => {
                data.values(Cell { property, ..cell }).iter().map(|&it| data.term(it)).collect()
            }
            (Attribution::NamedGraphs, Some(value)) => {
                let origins =
                    data.store().origins_of([cell.entity, data.index(cell.property).id(), value]);
                origins.filter_map(|origin| origin.graph.clone()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether any source was held against another.
    pub fn are_rated(&self) -> bool {
        !self.records.is_empty()
    }

    pub fn is_named_by(&self, step: Step) -> bool {
        self.attribution == Attribution::Property(step.property())
    }

    /// What a value counts for in statistics.
    #[inline]
    pub fn weight(&self, cell: Cell, value: TermId) -> f32 {
        if self.weights.is_empty() {
            1.0
        } else {
            self.weights.get(&(cell, value)).copied().unwrap_or(1.0)
        }
    }

    /// The best source of a value that is contested.
    pub fn record(&self, data: &Data, cell: Cell, value: TermId) -> Option<(Term, Record)> {
        self.weights.get(&(cell, value))?;
        let rated = |source| self.records.get(&source).map(|&record| (source, record));
        let rated = self.sources_of(data, cell, Some(value)).into_iter().filter_map(rated);
        rated.min_by(|a, b| a.1.error_rate().total_cmp(&b.1.error_rate()))
    }
}

/// How common each form of text is, where a form is the text with its runs of letters and of digits
/// reduced to one.
struct Forms {
    counts: FxHashMap<String, u32>,
    /// A form with half the commonest one's count is wholly usual.
    usual: f32,
}

impl Forms {
    fn new(data: &Data, property: Property) -> Self {
        let mut counts = FxHashMap::<_, u32>::default();
        for &(value, count) in &data.column(property).counts {
            *counts.entry(Self::of(data, value)).or_default() += count;
        }
        Self { usual: counts.values().max().map_or(1.0, |&most| most as f32 / 2.0), counts }
    }

    fn of(data: &Data, value: TermId) -> String {
        let class = |c: char| match c {
            _ if c.is_numeric() => '9',
            _ if c.is_alphabetic() => 'a',
            _ => c,
        };
        let is_literal = data.store().kind(value) == TermKind::Literal;
        let mut form: Vec<_> =
            data.text(value).chars().take_while(|_| is_literal).map(class).collect();
        form.dedup();
        form.into_iter().collect()
    }

    fn typicality(&self, data: &Data, value: TermId) -> f32 {
        (self.counts[&Self::of(data, value)] as f32 / self.usual).min(1.0)
    }
}
