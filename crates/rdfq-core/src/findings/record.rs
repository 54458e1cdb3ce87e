//! Findings as data: the keys of their JSON.

use super::{Action, Basis, Edit, Finding, Findings, Fix, Group, Safety, Severity, digest};
use crate::Term;
use crate::json::Document;
use crate::json_terms::{Entity, entity, property, table_of};
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub(super) struct Record<'a> {
    pub id: &'a str,
    group: String,
    pub kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    pub entity: Option<Entity>,
    pub property: Option<String>,
    pub value: Option<String>,
    score: f64,
    basis: &'a Basis,
    severity: Severity,
    reasons: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    witnesses: Vec<Entity>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    origins: &'a [String],
    source: Option<&'a str>,
    location: Option<&'a super::Location>,
    pub fix: Option<FixRecord<'a>>,
}

#[derive(Serialize)]
pub(super) struct FixRecord<'a> {
    #[serde(flatten)]
    pub new: Option<New<'a>>,
    safety: Safety,
    /// Given only where the fix reaches beyond the finding's own fact.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    edits: &'a [Edit],
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum New<'a> {
    Value(Option<String>),
    Property(String),
    Entity(&'a Term),
}

#[derive(Serialize)]
struct GroupRecord<'a> {
    id: &'a str,
    text: &'a str,
    count: usize,
}

/// All but the findings, of which there can be too many to hold as one value.
#[derive(Serialize)]
pub(super) struct Head<'a, T> {
    #[serde(flatten)]
    pub more: T,
    pub groups: &'a [Group],
}

#[derive(Serialize)]
struct Listing<'a> {
    findings: &'a [Finding],
}

impl<'a> Record<'a> {
    pub fn new(finding: &'a Finding) -> Self {
        let [spelt, spelt_anew] = &finding.particulars().spellings;
        let is_cell = finding.property().and_then(Term::column).is_some();
        let value = |value: &Term, spelling: &Option<Box<str>>| match is_cell {
            true => spelling.as_deref().unwrap_or(value.text()).to_owned(),
            false => value.to_string(),
        };
        let fix = |(fix, safety): (&'a Fix, Safety)| {
            let new = match fix {
                Fix::SetValue(new) => Some(New::Value(Some(value(new, spelt_anew)))),
                Fix::RemoveValue => Some(New::Value(None)),
                Fix::SetProperty(new) => Some(New::Property(property(new))),
                Fix::SetEntity(new) => Some(New::Entity(new)),
                Fix::Elsewhere => None,
            };
            let is_local = matches!(finding.edits(), [only]
                if new.is_some() && !matches!(only.action(), Action::Rename(..) | Action::Merge(..)));
            FixRecord { new, safety, edits: if is_local { &[] } else { finding.edits() } }
        };
        Self {
            id: finding.id(),
            group: digest([finding.group()]),
            kind: finding.kind(),
            table: finding.entity().and_then(table_of),
            entity: finding.entity().map(entity),
            property: finding.property().map(property),
            value: finding.value().map(|it| value(it, spelt)),
            score: finding.score(),
            basis: &finding.particulars().basis,
            severity: finding.severity(),
            reasons: finding.reasons(),
            witnesses: finding.witnesses().iter().map(entity).collect(),
            origins: finding.origins(),
            source: finding.source(),
            location: finding.location(),
            fix: finding.fix().zip(finding.safety()).map(fix),
        }
    }
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Record::new(self).serialize(serializer)
    }
}

impl Serialize for Group {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        GroupRecord { id: self.id(), text: self.text(), count: self.count() }.serialize(serializer)
    }
}

/// As [`write_json`](Findings::write_json) writes them.
impl Serialize for Findings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let head = Head { more: Listing { findings: &self.findings }, groups: &self.groups };
        Document::new(head, self.incomplete()).serialize(serializer)
    }
}
