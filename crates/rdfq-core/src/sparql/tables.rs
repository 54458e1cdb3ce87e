//! VALUES, subqueries and groups. One that reads no pre-bound variable is computed once for all
//! focus nodes.

use super::plan::{Aggregate, Fold, Modifiers, Pattern, Slot, Source, Table};
use super::query::Run;
use super::search::{Flow, Halt, Row, Sink};
use crate::graph::TermId;
use crate::term::{Term, TermKind};
use crate::value::Value;
use crate::vocabulary::xsd;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::cmp::Ordering;
use std::rc::Rc;

type Cells = Vec<Option<TermId>>;
type Index = FxHashMap<TermId, Vec<usize>>;

pub(super) struct Kept {
    /// The graph and the fixed values for which the rows hold.
    given: Cells,
    rows: Vec<Cells>,
    all: Vec<usize>,
    /// By column, the rows with each value. A column with a gap has no index.
    indexes: Vec<OnceCell<Option<Index>>>,
}

impl Kept {
    /// The positions of the rows that may agree with `row`.
    pub fn candidates(&self, table: &Table, row: &Row) -> &[usize] {
        let in_column = |(column, &slot): (usize, &Slot)| {
            let id = row.ids[slot]?;
            let index = self.indexes[column].get_or_init(|| {
                let mut index = FxHashMap::<_, Vec<_>>::default();
                for (position, cells) in self.rows.iter().enumerate() {
                    index.entry(cells[column]?).or_default().push(position);
                }
                Some(index)
            });
            Some(index.as_ref()?.get(&id).map_or(&[][..], Vec::as_slice))
        };
        let lists = table.columns.iter().enumerate().filter_map(in_column);
        lists.min_by_key(|list| list.len()).unwrap_or(&self.all)
    }

    fn bindings(&self, table: &Table, position: usize) -> impl Iterator<Item = (Slot, TermId)> {
        table.columns.iter().zip(&self.rows[position]).filter_map(|(&slot, &id)| Some((slot, id?)))
    }
}

fn cells(slots: &[Slot], row: &Row) -> Cells {
    slots.iter().map(|&slot| row.ids[slot]).collect()
}

impl Run<'_> {
    pub fn search_table(&self, table: &Table, row: &mut Row, sink: Sink<'_>) -> Flow {
        let kept = self.kept(table, row)?;
        kept.candidates(table, row).iter().try_for_each(|&position| {
            self.step()?;
            row.extended(kept.bindings(table, position), sink)
        })
    }

    /// Whether some row of the table shares a variable with `row`, and agrees on all that it shares.
    pub fn is_subtracted(&self, table: &Table, row: &Row) -> Flow<bool> {
        let kept = self.kept(table, row)?;
        for &position in kept.candidates(table, row) {
            self.step()?;
            let agreement = |(slot, id): (Slot, _)| Some(row.ids[slot]? == id);
            let agreements = kept.bindings(table, position).filter_map(agreement);
            if agreements.reduce(|all, one| all && one) == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn kept(&self, table: &Table, row: &Row) -> Flow<Rc<Kept>> {
        let fixed = |slot: Slot| row.ids[slot].filter(|_| row.is_fixed[slot]);
        let given: Cells = table.reads.iter().map(|&slot| fixed(slot)).chain([row.graph]).collect();
        let known = self.memory.tables.borrow().get(&table.number).cloned();
        if let Some(known) = known.filter(|known| known.given == given) {
            return Ok(known);
        }
        let mut alone = Row { ids: (0..row.ids.len()).map(fixed).collect(), ..row.clone() };
        let rows = self.rows(table, &mut alone)?;
        let indexes = vec![OnceCell::new(); table.columns.len()];
        let kept = Rc::new(Kept { given, all: (0..rows.len()).collect(), rows, indexes });
        self.memory.tables.borrow_mut().insert(table.number, kept.clone());
        Ok(kept)
    }

    pub fn rows(&self, table: &Table, row: &mut Row) -> Flow<Vec<Cells>> {
        match &table.source {
            Source::Values(rows) => {
                let ids = |slots: &Vec<Option<Slot>>| slots.iter().map(|&s| row.ids[s?]).collect();
                Ok(rows.iter().map(ids).collect())
            }
            Source::Select(pattern, modifiers) => {
                self.select(pattern, &table.columns, modifiers, row)
            }
            Source::Group(pattern, aggregates) => self.groups(table, pattern, aggregates, row),
        }
    }

    fn select(
        &self,
        pattern: &Pattern,
        columns: &[Slot],
        Modifiers { order, is_distinct, offset, limit }: &Modifiers,
        row: &mut Row,
    ) -> Flow<Vec<Cells>> {
        let end = offset.saturating_add(limit.unwrap_or(usize::MAX));
        let (mut rows, mut seen) = (Vec::new(), FxHashSet::default());
        let mut keep = |cells: Cells| {
            if !is_distinct || seen.insert(cells.clone()) {
                rows.push(cells);
            }
            if rows.len() < end { Ok(()) } else { Err(Halt::Enough) }
        };
        let flow = if order.is_empty() {
            self.search(pattern, row, &mut |row| keep(cells(columns, row)))
        } else {
            let mut keyed = Vec::new();
            self.search(pattern, row, &mut |row| {
                let keys = order.iter().map(|(key, _)| self.term_of(key, row).map(Rank::of));
                keyed.push((keys.collect::<Flow<Vec<_>>>()?, cells(columns, row)));
                Ok(())
            })?;
            keyed.sort_by(|(left, _), (right, _)| {
                let directed = |((x, y), (_, descends)): ((&Rank, &Rank), &(_, bool))| {
                    if *descends { y.compare(x) } else { x.compare(y) }
                };
                let mut orders = left.iter().zip(right).zip(order).map(directed);
                orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
            });
            keyed.into_iter().try_for_each(|(_, cells)| keep(cells))
        };
        match flow {
            Ok(()) | Err(Halt::Enough) => Ok(rows.into_iter().take(end).skip(*offset).collect()),
            Err(failure) => Err(failure),
        }
    }

    fn groups(
        &self,
        table: &Table,
        pattern: &Pattern,
        aggregates: &[Aggregate],
        row: &mut Row,
    ) -> Flow<Vec<Cells>> {
        let keys = &table.columns[..table.columns.len() - aggregates.len()];
        let mut groups = std::collections::BTreeMap::new();
        let empty = || vec![Gathered::default(); aggregates.len()];
        groups.extend(keys.is_empty().then(|| (Vec::new(), empty())));
        self.search(pattern, row, &mut |row| {
            let group = groups.entry(cells(keys, row)).or_insert_with(empty);
            for (aggregate, gathered) in aggregates.iter().zip(group) {
                let argument = aggregate.argument.as_ref().map(|it| self.id_of(it, row));
                let argument = argument.transpose()?;
                let identity = || argument.map_or_else(|| cells(&table.reads, row), |id| vec![id]);
                if aggregate.is_distinct && !gathered.seen.insert(identity()) {
                    continue;
                }
                gathered.count += usize::from(argument != Some(None));
                if !matches!(aggregate.fold, Fold::Count) {
                    gathered.values.extend(argument);
                }
            }
            Ok(())
        })?;
        let folded = |(mut cells, group): (Cells, Vec<Gathered>)| {
            for (aggregate, gathered) in aggregates.iter().zip(group) {
                let value = self.fold(&aggregate.fold, &gathered)?;
                cells.push(value.map(|term| self.dataset.id(&term)));
            }
            Ok(cells)
        };
        groups.into_iter().map(folded).collect()
    }

    fn fold(&self, fold: &Fold, Gathered { count, values, .. }: &Gathered) -> Flow<Option<Term>> {
        let integer = |number: usize| Some(Term::typed(&number.to_string(), xsd::INTEGER));
        let terms = || values.iter().map(|id| id.map(|id| self.dataset.term(id)));
        let ranks = || terms().filter(Option::is_some).map(Rank::of);
        let sum = |add| terms().try_fold(integer(0), |sum, term| self.apply(add, &[sum, term]));
        Ok(match fold {
            Fold::Count => integer(*count),
            Fold::Sum { add } => sum(*add)?,
            Fold::Average { .. } if values.is_empty() => integer(0),
            Fold::Average { add, divide } => self.apply(*divide, &[sum(*add)?, integer(*count)])?,
            Fold::Min => ranks().min_by(Rank::compare).and_then(|rank| rank.term),
            Fold::Max => ranks().max_by(Rank::compare).and_then(|rank| rank.term),
            Fold::Sample => terms().flatten().next(),
            Fold::Concat(separator) => {
                let texts: Option<Vec<_>> = terms().map(|it| Some(it?.text().to_owned())).collect();
                texts.map(|texts| Term::string(&texts.join(separator)))
            }
        })
    }
}

#[derive(Clone, Default)]
struct Gathered {
    count: usize,
    values: Cells,
    seen: FxHashSet<Cells>,
}

/// A term's place under ORDER BY.
struct Rank {
    family: u8,
    size: f64,
    /// Tells apart what `size` rounds together.
    exact: i128,
    term: Option<Term>,
}

impl Rank {
    fn of(term: Option<Term>) -> Self {
        let (family, size, exact) = term.as_ref().map_or((0, 0.0, 0), |term| {
            match (term.kind(), Value::of(term.as_ref())) {
                (TermKind::Blank, _) => (1, 0.0, 0),
                (TermKind::Iri, _) => (2, 0.0, 0),
                (_, Value::Number(number)) => {
                    (3, number.to_f64(), term.text().parse().unwrap_or(0))
                }
                (_, Value::Time(time)) => (4, 0.0, time.first()),
                (_, Value::Boolean(truth)) => (5, 0.0, truth.into()),
                _ => (6, 0.0, 0),
            }
        });
        Self { family, size, exact, term }
    }

    fn compare(&self, other: &Self) -> Ordering {
        let [text, other_text] = [self, other].map(|rank| rank.term.as_ref().map(Term::text));
        let by_value = self.family.cmp(&other.family).then(self.size.total_cmp(&other.size));
        by_value.then((self.exact, text).cmp(&(other.exact, other_text)))
    }
}
