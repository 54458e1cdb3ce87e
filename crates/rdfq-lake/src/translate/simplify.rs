//! Shortens translated constraints, and drops those that cannot be broken.
//!
//! Some steps lean on the keys and required columns that are themselves checked. So the constraints
//! together accept exactly the same lakes, and one fault is not reported over and over.

use crate::constraint::{Bound, Form, Projection};
use crate::selection::{Reference, Selection, Test};

/// What is checked of whole data sets.
pub(super) struct Premises {
    /// `(data set, column)`
    required: Vec<(usize, usize)>,
    keys: Vec<(usize, Vec<usize>)>,
}

impl Premises {
    pub fn of<'a>(forms: impl Iterator<Item = &'a Form>) -> Self {
        let mut premises = Self { required: Vec::new(), keys: Vec::new() };
        for form in forms {
            premises.required.extend(required_by(form));
            if states_key(form) {
                let columns = form.rows.key.iter().map(|at| at.column).collect();
                premises.keys.push((form.rows.selection.datasets[0], columns));
            }
        }
        premises
    }

    pub fn simplify(&self, mut form: Form) -> Vec<Form> {
        if required_by(&form).is_some() || states_key(&form) {
            return vec![form];
        }
        let Some((bound, mut partners)) = form.partners.take() else {
            return self.never(form.rows.selection);
        };
        let is_existence = matches!(bound, Bound::AtLeast(1) | Bound::AtMost(0));
        for projection in partners.iter_mut().chain([&mut form.rows]) {
            projection.selection = self.trimmed(&projection.selection);
            // The filters already ask for what was to be counted.
            projection.counted.retain(|_| !is_existence);
            let compared: Vec<_> = projection.columns().map(|at| (at, Test::Present)).collect();
            projection.selection.filters.retain(|filter| !compared.contains(filter));
        }
        let mut rows = form.rows;
        if bound == Bound::AtLeast(1) {
            let is_met_by_itself = |partners| {
                self.more_asked_of_itself(&rows, partners).is_some_and(|more| more.is_empty())
            };
            if partners.iter().any(is_met_by_itself) {
                return Vec::new();
            }
        }
        if let [only] = &partners[..] {
            if let Some(forms) = self.within_one_row(&rows, bound, only) {
                return forms;
            }
            if let Some((shorter, beyond)) = skip_own_copy(&rows, only).filter(|_| is_existence) {
                (rows, partners) = (shorter, vec![beyond]);
            }
        }
        if let Bound::AtLeast(_) = bound {
            rows.selection = self.trimmed(&with_key_present(&rows));
        }
        vec![Form { rows, partners: Some((bound, partners)) }]
    }

    fn never(&self, selection: Selection) -> Vec<Form> {
        let is_impossible = selection.filters.iter().any(|(at, test)| {
            *test == Test::Absent
                && (selection.requires(*at) || self.required.contains(&selection.locate(*at)))
        });
        if is_impossible { Vec::new() } else { vec![Form::never(self.trimmed(&selection))] }
    }

    /// Without the tests for presence that a premise, a join or another test makes.
    fn trimmed(&self, selection: &Selection) -> Selection {
        let mut others = selection.clone();
        others.filters.retain(|(_, test)| *test != Test::Present);
        let mut trimmed = selection.clone();
        trimmed.filters.retain(|(at, test)| {
            *test != Test::Present
                || !(others.requires(*at) || self.required.contains(&selection.locate(*at)))
        });
        trimmed
    }

    /// If a row can be its own partner, the filters that it may yet fail.
    fn more_asked_of_itself(
        &self,
        rows: &Projection,
        partners: &Projection,
    ) -> Option<Vec<(Reference, Test)>> {
        let source = own_copy(rows, partners).filter(|_| partners.selection.datasets.len() == 1)?.0;
        let known = with_key_present(rows);
        let filters = partners.selection.filters.iter();
        let moved = filters.map(|(at, test)| (Reference { source, ..*at }, test.clone()));
        let is_known = |filter: &(Reference, Test)| {
            known.filters.contains(filter) || filter.1 == Test::Present && known.requires(filter.0)
        };
        Some(moved.filter(|filter| !is_known(filter)).collect())
    }

    /// Where the key is one of the data set, a row's only possible partner is itself.
    fn within_one_row(
        &self,
        rows: &Projection,
        bound: Bound,
        partners: &Projection,
    ) -> Option<Vec<Form>> {
        let more = self.more_asked_of_itself(rows, partners)?;
        let is_covered = |column: &usize| partners.key.iter().any(|at| at.column == *column);
        let dataset = partners.selection.datasets[0];
        self.keys.iter().find(|(of, key)| *of == dataset && key.iter().all(is_covered))?;
        let rows = with_key_present(rows);
        match bound {
            Bound::AtMost(0) => Some(self.never(rows.with(more))),
            Bound::AtMost(_) => Some(Vec::new()),
            Bound::AtLeast(1) if more.iter().all(|(_, test)| *test == Test::Present) => Some(
                more.iter()
                    .flat_map(|&(at, _)| self.never(rows.with([(at, Test::Absent)])))
                    .collect(),
            ),
            Bound::AtLeast(_) => None,
        }
    }
}

fn required_by(form: &Form) -> Option<(usize, usize)> {
    let selection = &form.rows.selection;
    match (&form.partners, &selection.datasets[..], &selection.filters[..]) {
        (None, [_], [(at, Test::Absent)]) => Some(selection.locate(*at)),
        _ => None,
    }
}

fn states_key(form: &Form) -> bool {
    form.is_about_own_pairs()
        && form.rows.counted.is_empty()
        && form.rows.selection.is_whole_dataset()
}

fn with_key_present(rows: &Projection) -> Selection {
    rows.selection.with(rows.key.iter().map(|&at| (at, Test::Present)))
}

/// The source on each side, if both keys are the same columns of one data set.
fn own_copy(rows: &Projection, partners: &Projection) -> Option<(usize, usize)> {
    let sources = (rows.key[0].source, partners.key[0].source);
    let is_same = |(&ours, &theirs): (&Reference, &Reference)| {
        (ours.source, theirs.source) == sources
            && rows.selection.locate(ours) == partners.selection.locate(theirs)
    };
    rows.key.iter().zip(&partners.key).all(is_same).then_some(sources)
}

/// Where partners are a copy of the row joined to one more data set, and nothing is asked of the
/// copy beyond its key, the row itself will do: goes straight to that other data set.
fn skip_own_copy(rows: &Projection, partners: &Projection) -> Option<(Projection, Projection)> {
    let Selection { datasets, joins, filters } = &partners.selection;
    let (source, copy) = own_copy(rows, partners).filter(|_| datasets.len() == 2)?;
    let (on_copy, beyond): (Vec<_>, Vec<_>) =
        filters.iter().cloned().partition(|(at, _)| at.source == copy);
    let is_free =
        on_copy.iter().all(|(at, test)| *test == Test::Present && partners.key.contains(at))
            && joins.iter().all(|join| partners.key.contains(&join[copy]));
    let side =
        |side: usize, source| joins.iter().map(|join| Reference { source, ..join[side] }).collect();
    let filters =
        beyond.into_iter().map(|(at, test)| (Reference { source: 0, ..at }, test)).collect();
    let selection = Selection { datasets: vec![datasets[1 - copy]], joins: Vec::new(), filters };
    is_free.then(|| {
        let shorter = Projection {
            selection: with_key_present(rows),
            key: side(copy, source),
            counted: Vec::new(),
        };
        (shorter, Projection { selection, key: side(1 - copy, 0), counted: Vec::new() })
    })
}
