//! What one column holds.

use rdfq_core::internal::{Names, TermRef, local_name, rdf, stand_ins};
use rdfq_core::{Term, TermKind};
use rdfq_views::internal::relation::{Code, Family, Relation};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// How many of the commonest values, and of the commonest patterns, are kept.
const KEPT: usize = 5;
const LONGEST_PATTERN: usize = 40;

/// The statistics of a column.
#[derive(Clone, Debug)]
pub struct Column {
    pub(crate) property: Term,
    pub(crate) value_type: String,
    pub(crate) missing: usize,
    pub(crate) distinct: usize,
    pub(crate) range: Option<(Term, Term)>,
    pub(crate) commonest: Vec<(Term, usize)>,
    pub(crate) patterns: Vec<(String, usize)>,
    pub(crate) value_count: usize,
}

impl Column {
    pub(crate) fn new(
        names: &Names,
        relation: &Relation,
        position: usize,
        property: &Term,
    ) -> Self {
        let (store, scale) = (names.graph().store(), relation.scale());
        let cells = relation.columns()[position].cells();
        let index = store.id(property).and_then(|id| store.property(id));
        let stand_ins = index.iter().flat_map(|index| stand_ins(store, index));
        let stand_ins: Vec<_> = stand_ins.filter_map(|id| scale.code(id)).collect();
        let real = |cell| relation.values(cell).iter().filter(|it| !stand_ins.contains(it));
        let mut codes: Vec<Code> = cells.iter().flat_map(real).copied().collect();
        let filled = cells.iter().filter(|cell| real(cell).next().is_some()).count();
        codes.sort_unstable();
        let values: Vec<(Code, usize)> =
            codes.chunk_by(PartialEq::eq).map(|same| (same[0], same.len())).collect();
        // The scale knows one term for all the spellings of a number, perhaps another column's.
        let mut own_terms = FxHashMap::default();
        for (id, _) in index.iter().flat_map(|index| index.by_object().groups()) {
            if let Some(code) = scale.code(id).filter(|&c| scale.family(c) != Family::Unordered) {
                own_terms.entry(code).or_insert(id);
            }
        }
        let term = |code| store.term(own_terms.get(&code).copied().unwrap_or(scale.term(code)));
        let terms = || values.iter().map(|&(code, count)| (term(code), count));

        let value_type = match store.provenance().column(property) {
            Some(column) => column.column_type.to_string(),
            None => {
                let types = commonest(terms().map(|(term, count)| (type_of(term), count)));
                types.first().map_or("none", |&(name, _)| name).to_owned()
            }
        };
        let family = codes.get(codes.len() / 2).map(|&middle| scale.family(middle));
        let mut ordered = values.iter().map(|&(code, _)| code).filter(|&code| {
            Some(scale.family(code)) == family && family != Some(Family::Unordered)
        });
        let range = ordered.next().map(|least| (least, ordered.next_back().unwrap_or(least)));
        let repeated = terms().filter(|&(_, count)| count > 1);
        Self {
            property: property.clone(),
            value_type,
            missing: relation.entities().len() - filled,
            distinct: values.len(),
            range: range.map(|(least, most)| (term(least).to_term(), term(most).to_term())),
            commonest: commonest(repeated).into_iter().map(|(t, n)| (t.to_term(), n)).collect(),
            patterns: commonest(terms().map(|(term, count)| (pattern_of(term), count))),
            value_count: codes.len(),
        }
    }

    /// The property.
    pub fn property(&self) -> &Term {
        &self.property
    }

    /// A table column's type, such as `integer`. In a graph, the commonest datatype's local name, or
    /// `iri` or `blank`.
    pub fn value_type(&self) -> &str {
        &self.value_type
    }

    /// How many entities have no value, or only one that stands for none: `NULL`, or `NA` and `-999`
    /// among numbers.
    pub fn missing(&self) -> usize {
        self.missing
    }

    /// How many different values there are.
    pub fn distinct(&self) -> usize {
        self.distinct
    }

    /// The least and the greatest value, for numbers, dates and times.
    pub fn range(&self) -> Option<(&Term, &Term)> {
        self.range.as_ref().map(|(least, greatest)| (least, greatest))
    }

    /// Up to five values that occur more than once, with their counts.
    pub fn commonest(&self) -> &[(Term, usize)] {
        &self.commonest
    }

    /// Up to five patterns, with their counts. `9` is a digit, `A` a capital and `a` a run of other
    /// letters. An IRI's pattern is its namespace.
    pub fn patterns(&self) -> &[(String, usize)] {
        &self.patterns
    }
}

fn commonest<T: Ord + std::hash::Hash>(items: impl Iterator<Item = (T, usize)>) -> Vec<(T, usize)> {
    let mut totals = FxHashMap::<T, usize>::default();
    items.for_each(|(item, count)| *totals.entry(item).or_default() += count);
    let mut ranked: Vec<_> = totals.into_iter().map(|(item, n)| (Reverse(n), item)).collect();
    if ranked.len() > KEPT {
        ranked.select_nth_unstable(KEPT);
        ranked.truncate(KEPT);
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(Reverse(count), item)| (item, count)).collect()
}

fn type_of(term: TermRef<'_>) -> &str {
    match (term.kind(), term.datatype()) {
        (_, Some(rdf::LANG_STRING)) => "langString",
        (_, Some(datatype)) => local_name(datatype),
        (TermKind::Iri, _) => "iri",
        (TermKind::Blank, _) => "blank",
        _ => "triple",
    }
}

fn pattern_of(term: TermRef<'_>) -> String {
    let text = term.text();
    match term.kind() {
        TermKind::Literal => {}
        TermKind::Iri => return format!("{}…", &text[..text.rfind(local_name(text)).unwrap_or(0)]),
        _ => return "_:…".into(),
    }
    let mut pattern = String::new();
    for character in text.chars() {
        match character {
            _ if pattern.len() >= LONGEST_PATTERN => return pattern + "…",
            _ if character.is_numeric() => pattern.push('9'),
            _ if character.is_uppercase() => pattern.push('A'),
            _ if character.is_alphabetic() => {
                pattern.extend((!pattern.ends_with('a')).then_some('a'))
            }
            _ if character.is_control() => pattern.push(' '),
            _ => pattern.push(character),
        }
    }
    pattern
}
