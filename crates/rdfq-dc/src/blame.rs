//! Which cell to blame where a rule with a formula, a list or a pattern is broken.
#![allow(missing_docs, reason = "internal")]

use crate::computed::{Computed, Reading};
use crate::formula::amount;
use crate::rule::{Operand, Operator, Predicate, Rule};
use rdfq_core::Term;
use rdfq_core::internal::{Names, PropertyIndex, Store, TermId, Value, list, xsd};
use rdfq_core::path::Path;

/// Of a column with more different values, any might be the one that was meant.
const MOST_ALTERNATIVES: usize = 2000;
const SLIPS: [f64; 7] = [-1.0, 10.0, 0.1, 100.0, 0.01, 1000.0, 0.001];

pub struct Blame {
    pub property: Term,
    pub old: Option<TermId>,
    /// Only where nothing else could be wrong.
    pub new: Option<Term>,
    pub reason: String,
}

/// Blames the exceptions to one rule.
pub struct Judge<'a> {
    names: &'a Names,
    conclusion: &'a Predicate,
    computed: Computed<'a>,
    /// For each of its paths.
    columns: Vec<Option<Column<'a>>>,
}

struct Column<'a> {
    index: &'a PropertyIndex,
    /// Each distinct one, in order.
    numbers: Vec<f64>,
    /// Where all but one in fifty lie.
    usual: std::ops::RangeInclusive<f64>,
}

impl<'a> Column<'a> {
    fn of(store: &'a Store, path: &Path) -> Option<Self> {
        let index = store.property(store.id(path.as_property()?)?)?;
        let mut numbers: Vec<_> =
            index.by_object().keys().iter().filter_map(|&it| amount(store.value(it))).collect();
        numbers.sort_unstable_by(f64::total_cmp);
        let usual =
            *numbers.get(numbers.len() / 100)?..=numbers[numbers.len() - 1 - numbers.len() / 100];
        numbers.dedup();
        Some(Self { index, numbers, usual })
    }
}

impl<'a> Judge<'a> {
    /// There is none for a rule of plain comparisons.
    pub fn of(rule: &'a Rule, names: &'a Names) -> Option<Self> {
        let (store, conclusion) = (names.graph().store(), rule.predicates.last()?);
        rule.is_computed().then(|| {
            let computed = Computed::new(conclusion, store);
            let columns = computed.paths.iter().map(|it| Column::of(store, it)).collect();
            Self { names, conclusion, computed, columns }
        })
    }

    pub fn blame(&self, entity: TermId) -> Option<Blame> {
        let (store, values) = (self.names.graph().store(), self.computed.values(entity));
        let cell = |(path, values): (&&Path, &Vec<TermId>)| {
            let shown =
                values.iter().take(3).map(|&it| self.names.label(&store.term(it).to_term()));
            let path = path.written(&|it| self.names.property(it));
            if values.is_empty() {
                format!("{path} has no value")
            } else {
                format!("{path} is {}", list(shown, "and"))
            }
        };
        let mut reason = list(self.computed.paths.iter().zip(&values).map(cell), "and");
        let (mut at, mut new) = (0, None);
        let is_equation = self.conclusion.operator == Operator::NotEqual
            && matches!(
                (&self.conclusion.left, &self.conclusion.right),
                (Operand::Cell(..), Some(Operand::Formula(_)))
            );
        if is_equation && values.iter().all(|it| it.len() == 1) {
            let readings: Vec<_> = values.iter().map(|it| self.computed.reading(it[0])).collect();
            let result = self.computed.sides(&readings)?[1];
            let result = format!("{result:.*}", usize::from(self.conclusion.places().unwrap_or(6)));
            reason += &format!(", where the formula gives {result}");
            let text = match self.slip(&readings) {
                Some((operand, meant)) => {
                    at = operand;
                    Some(meant.to_string())
                }
                None => Some(result).filter(|_| {
                    (1..values.len()).all(|at| self.is_vouched(at, values[at][0], &readings))
                }),
            };
            let datatype = store.term(values[at][0]).datatype().unwrap_or(xsd::DECIMAL);
            new = text
                .filter(|it| Value::parse(it, datatype) != Value::IllTyped)
                .map(|it| Term::typed(&it, datatype));
        }
        let path = self.computed.paths[at];
        let property = (*path.properties().first()?).clone();
        let own = store.id(&property).map_or(&[][..], |it| store.objects(entity, it));
        let is_guilty = |it: &&TermId| {
            values.len() > 1
                || !self.conclusion.is_computed()
                || self.computed.holds_of(&[**it]) == Some(true)
        };
        let old = own.iter().find(is_guilty).or(own.first()).copied();
        Some(Blame { property, old, new: new.filter(|_| path.as_property().is_some()), reason })
    }

    fn holds_with(&self, readings: &[Reading<'_>], at: usize, number: f64) -> bool {
        let mut changed = readings.to_vec();
        changed[at].1 = Some(number);
        self.computed.compares(&changed) == Some(false)
    }

    /// An operand that is out of its column's range, and right with another sign or scale.
    fn slip(&self, readings: &[Reading<'_>]) -> Option<(usize, f64)> {
        (1..readings.len()).find_map(|at| {
            let (usual, own) = (&self.columns[at].as_ref()?.usual, readings[at].1?);
            let mut meant = SLIPS.iter().filter_map(|it| format!("{:.11e}", own * it).parse().ok());
            let meant =
                meant.find(|&it| usual.contains(&it) && self.holds_with(readings, at, it))?;
            (!usual.contains(&own)).then_some((at, meant))
        })
    }

    /// Whether others have this operand's value too, and no other value of its column would do.
    fn is_vouched(&self, at: usize, value: TermId, readings: &[Reading<'_>]) -> bool {
        self.columns[at].as_ref().is_some_and(|column| {
            column.index.by_object().get(value).len() > 1
                && column.numbers.len() <= MOST_ALTERNATIVES
                && !column.numbers.iter().any(|&it| self.holds_with(readings, at, it))
        })
    }
}
