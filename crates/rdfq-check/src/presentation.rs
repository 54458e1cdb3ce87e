//! What a finding cannot look up later: its words, its file and its table's spellings.

use crate::Context;
use rdfq_core::internal::{Names, Store, count};
use rdfq_core::{Action, Finding, Fix, Term};

pub(crate) fn complete(context: &Context, findings: &mut [Finding]) {
    for finding in findings {
        finding.particulars_mut().source = source(context.store(), finding);
        describe_fix(context.names(), finding);
    }
}

/// Brings the fix, the headline and the spellings into line with the edits.
pub(crate) fn describe_fix(names: &Names, finding: &mut Finding) {
    finding.particulars_mut().fix = fix(finding);
    let new = if let Some(Fix::SetValue(new)) = finding.fix() { Some(new) } else { None };
    let column = finding.property().and_then(|it| names.graph().store().provenance().column(it));
    let row = finding.entity().and_then(Term::row);
    let old = finding.value().zip(column).map(|(value, column)| {
        (value, row.map_or_else(|| column.spelling(value), |it| column.cell_text(it, value).into()))
    });
    let new = new.zip(column).map(|(value, column)| (value, column.spelling(value)));
    let spellings = [old, new]
        .map(|it| it.filter(|(value, text)| text != value.text()).map(|(_, text)| Box::from(text)));
    finding.particulars_mut().spellings = spellings;
    finding.particulars_mut().headline = headline(names, finding);
}

/// What the edits do at the finding's own place.
fn fix(finding: &Finding) -> Option<Fix> {
    let [entity, property, value] = [finding.entity(), finding.property(), finding.value()];
    let is_own = |terms: [&Term; 3]| terms.map(Some) == [entity, property, value];
    let here = finding.edits().iter().find_map(|edit| match edit.action() {
        Action::Add(fact)
            if [entity, property, value] == [Some(fact.subject()), Some(fact.property()), None] =>
        {
            Some(Fix::SetValue(fact.object().clone()))
        }
        Action::Remove(fact) if is_own(fact.terms()) => Some(Fix::RemoveValue),
        Action::Replace(fact, new) if is_own(fact.terms()) => Some(Fix::SetValue(new.clone())),
        Action::Rename(old, new) | Action::Merge(old, new) => match Some(old) {
            old if old == property => Some(Fix::SetProperty(new.clone())),
            old if old == value => Some(Fix::SetValue(new.clone())),
            old => (old == entity).then(|| Fix::SetEntity(new.clone())),
        },
        _ => None,
    });
    here.or(finding.edits().first().map(|_| Fix::Elsewhere))
}

fn headline(names: &Names, finding: &Finding) -> String {
    // A value that is only written anew is shown as it is written.
    let is_respelt =
        matches!(finding.fix(), Some(Fix::SetValue(it)) if Some(it) == finding.value());
    let label = |value: &Term, side: usize| match &finding.particulars().spellings[side] {
        Some(text) if is_respelt => text.to_string(),
        _ => names.label(value),
    };
    let place = [
        finding.entity().map(|it| names.label(it)),
        finding.property().map(|it| names.property(it)),
        finding.value().map(|it| label(it, 0)),
    ];
    let place = Vec::from_iter(place.into_iter().flatten()).join(" · ");
    let change = match finding.fix() {
        None => return place,
        Some(Fix::SetValue(new)) if is_respelt => label(new, 1),
        Some(Fix::SetValue(new)) => names.replacement(finding.value(), new),
        Some(Fix::RemoveValue) => "remove it".to_owned(),
        Some(Fix::SetProperty(new)) => format!("under {}", names.property(new)),
        Some(Fix::SetEntity(new)) => format!("rename it {}", names.label(new)),
        Some(_) if finding.entity().is_none() => {
            let removes = finding.edits().iter().all(|it| matches!(it.action(), Action::Remove(_)));
            let facts = count(finding.edits().len(), "fact", "facts");
            format!("{} {facts}", if removes { "remove" } else { "change" })
        }
        Some(_) => "change other facts".to_owned(),
    };
    format!("{place} → {change}")
}

/// The file that states the finding's triple, or else something of its entity.
fn source(store: &Store, finding: &Finding) -> Option<String> {
    let id = |term: Option<&Term>| store.id(term?);
    let subject = id(finding.entity())?;
    let own = id(finding.property()).zip(id(finding.value()));
    let any = store.properties_of(subject).first().map(|&it| (it, store.objects(subject, it)[0]));
    let mut triples =
        own.into_iter().chain(any).map(|(property, object)| [subject, property, object]);
    triples.find_map(|triple| store.origins_of(triple).next()).map(|origin| origin.source.clone())
}
