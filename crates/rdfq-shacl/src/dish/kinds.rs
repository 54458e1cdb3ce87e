//! What sort of thing the values are: their datatype, class or node kind.

use super::columns::Column;
use super::miner::{Found, Mined, Miner};
use crate::model::Constraint;
use crate::plan::sorted;
use rdfq_core::internal::{TermId, Value, rdf, xsd};
use rdfq_core::{Term, TermKind};
use std::collections::BTreeSet;

/// Datatypes that say the same kind of thing, more or less precisely.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Family {
    Number,
    Date,
    Text,
}

impl Miner<'_> {
    pub fn family(&self, id: TermId) -> Option<Family> {
        match self.data.graph.value(id) {
            Value::Number(_) => Some(Family::Number),
            Value::Time(time) if !time.is_time_of_day() => Some(Family::Date),
            Value::Text => Some(Family::Text),
            _ => None,
        }
    }

    /// The datatype, or else the narrowest class, or else the node kind.
    pub fn kind_of_values(&self, column: &Column<'_>) -> Mined {
        let graph = &self.data.graph;
        let is_literal = column.common(|id| Some(graph.kind(id) == TermKind::Literal)) == [true];
        let found = if is_literal {
            self.datatypes(column)?
        } else {
            self.class(column)?.map(|(_, found)| found)
        };
        if found.is_some() || self.inherits(&["class", "nodeKind"]) {
            return Ok(found);
        }
        let kinds: &[_] = if is_literal { &["Literal"] } else { &["IRI", "BlankNodeOrIRI"] };
        let mut found = Vec::new();
        for kind in kinds {
            found.extend(self.evaluate(column, Constraint::NodeKind(kind))?);
        }
        Ok(found.into_iter().min_by_key(|found| found.exceptions))
    }

    /// One datatype, or those of its family that are in use: a day among years is no error, nor a
    /// whole number among decimals, nor text without a language among text with one.
    fn datatypes(&self, column: &Column<'_>) -> Mined {
        let datatype = |id| self.data.graph.term(id).datatype();
        let condition = |iri| Constraint::Datatype(Term::iri(iri));
        let family = column.common(|id| self.family(id)).pop();
        let usual = column.common(datatype).pop();
        let single = usual.map(|iri| self.evaluate(column, condition(iri))).transpose()?.flatten();
        let admits_kin = match (family, usual) {
            (Some(Family::Number), _) => usual != Some(xsd::INTEGER),
            (Some(Family::Text), _) => usual == Some(rdf::LANG_STRING),
            _ => family.is_some(),
        };
        if family.is_none() || single.as_ref().is_some_and(|it| it.exceptions == 0 || !admits_kin) {
            return Ok(single);
        }
        let kin = column.values().filter(|&id| self.family(id) == family).filter_map(datatype);
        let mut used = BTreeSet::new();
        used.extend(kin);
        if used.len() < 2 {
            return Ok(single);
        }
        let mut used = Vec::from_iter(used);
        used.sort_by_key(|&iri| Some(iri) != usual);
        self.evaluate_any(column, &used.into_iter().map(condition).collect::<Vec<_>>())
    }

    /// The narrowest of the classes that leave the fewest exceptions.
    pub fn class(&self, column: &Column<'_>) -> Mined<Option<(TermId, Found)>> {
        let graph = &self.data.graph;
        let mut classes = column.common(|id| {
            let stated = graph.objects(id, self.data.rdf_type).iter();
            sorted(stated.flat_map(|&class| self.targets.lineage(class)).copied().collect())
        });
        classes.sort_by_key(|&class| self.targets.breadth(class));
        let mut best: Option<(TermId, Found)> = None;
        for class in classes {
            let fewest = best.as_ref().map_or(usize::MAX, |(_, found)| found.exceptions);
            if fewest == 0 {
                break;
            }
            let found = self.evaluate(column, Constraint::Class(graph.term(class).to_term()))?;
            best = found.filter(|it| it.exceptions < fewest).map(|it| (class, it)).or(best);
        }
        Ok(best)
    }
}
