//! Step one: the constraints over a canonical relation for each concept.
//!
//! An entity's relation has a column for each attribute, and a relationship's one for each role.
//! The schema's structure states constraints too: identifiers are present, values lie in their
//! domains, and a role is taken by instances of its entity.

use crate::concepts::{Card, Claim, ConceptId, Model};
use crate::constraint::Bound;
use crate::selection::{Operator, Test};
use crate::syntax::written;

/// Attributes or roles of a concept, as in a [`Projection`](crate::constraint::Projection).
#[derive(Clone)]
pub(super) struct Columns {
    pub concept: ConceptId,
    pub key: Vec<String>,
    pub counted: Vec<String>,
}

pub(super) enum Canonical {
    /// The test never holds of the one column.
    Never(Columns, Test),
    /// The first of the two columns stands so to the second.
    Compares(Columns, Operator),
    /// No two rows of one mapping share the key.
    NoRepeats(Columns),
    /// Each row on the left has so many partners on the right.
    Count(Columns, Bound, Columns),
}

impl Canonical {
    /// The concept whose instances can break it.
    pub fn concept(&self) -> ConceptId {
        match self {
            Self::Never(columns, _)
            | Self::Compares(columns, _)
            | Self::NoRepeats(columns)
            | Self::Count(columns, ..) => columns.concept,
        }
    }
}

/// A constraint's text, and the constraint or why there is none.
type Restated = (String, Result<Canonical, String>);

pub(super) fn restate(model: &Model) -> Vec<Restated> {
    let mut all = Vec::new();
    for axiom in &model.axioms {
        let text = || axiom.text.clone();
        match of_claim(model, &axiom.claim) {
            Ok(parts) => all.extend(parts.into_iter().map(|part| (text(), Ok(part)))),
            Err(cause) => all.push((text(), Err(cause))),
        }
    }
    all.extend((0..model.concepts.len()).flat_map(|concept| of_structure(model, concept)));
    all
}

fn columns(concept: ConceptId, key: &[String]) -> Columns {
    Columns { concept, key: key.to_vec(), counted: Vec::new() }
}

fn identifier(model: &Model, entity: ConceptId) -> Result<&[String], String> {
    let missing = || format!("nothing identifies {}", written(&model.concepts[entity].name));
    model.identifier(entity).ok_or_else(missing)
}

fn of_claim(model: &Model, claim: &Claim) -> Result<Vec<Canonical>, String> {
    let instances = |entity| identifier(model, entity).map(|key| columns(entity, key));
    Ok(match *claim {
        Claim::Unique(entity, ref key) => unique(model, entity, key)?,
        Claim::NotNull(concept, ref attribute) => {
            vec![Canonical::Never(columns(concept, std::slice::from_ref(attribute)), Test::Absent)]
        }
        Claim::Never(concept, ref attribute, ref test) => {
            vec![Canonical::Never(columns(concept, std::slice::from_ref(attribute)), test.clone())]
        }
        Claim::Compares(concept, ref pair, operator) => {
            vec![Canonical::Compares(columns(concept, pair), operator)]
        }
        Claim::Subset(child, parent) => {
            let child = columns(child, identifier(model, parent)?);
            vec![Canonical::Count(child, Bound::AtLeast(1), instances(parent)?)]
        }
        Claim::Disjoint(one, other) => {
            vec![Canonical::Count(instances(one)?, Bound::AtMost(0), instances(other)?)]
        }
        Claim::Card(ref card) => cardinality(model, card, instances(card.entity)?),
    })
}

/// An identifier is not repeated, and where rows may share it they agree. Any other unique
/// attributes determine the identifier.
fn unique(model: &Model, entity: ConceptId, key: &[String]) -> Result<Vec<Canonical>, String> {
    let determines = |counted: &[String]| {
        let both = Columns { counted: counted.to_vec(), ..columns(entity, key) };
        Canonical::Count(both.clone(), Bound::AtMost(1), both)
    };
    if identifier(model, entity)? != key {
        return Ok(vec![determines(identifier(model, entity)?)]);
    }
    let mut parts = vec![Canonical::NoRepeats(columns(entity, key))];
    let mappings = &model.concepts[entity].mappings;
    for attribute in
        model.attributes(entity).into_iter().filter(|name| !key.iter().any(|k| k == name))
    {
        let holders: Vec<_> =
            mappings.iter().filter(|it| it.columns.contains_key(attribute)).collect();
        if holders.len() > 1 || holders.iter().any(|mapping| mapping.is_distinct) {
            parts.push(determines(&[attribute.into()]));
        }
    }
    Ok(parts)
}

fn cardinality(model: &Model, card: &Card, instances: Columns) -> Vec<Canonical> {
    let mut roles = model.concepts[card.relationship].roles.clone();
    let (role, taker) = roles.remove(card.role);
    let counted = roles.into_iter().map(|(name, _)| name).collect();
    let links = Columns { counted, ..columns(card.relationship, &[role]) };
    let least = (card.min > 0)
        .then(|| Canonical::Count(instances.clone(), Bound::AtLeast(card.min), links.clone()));
    // The links themselves are the rows to mend, where the maximum is on all who take the role.
    let rows = if taker == card.entity { links.clone() } else { instances };
    least
        .into_iter()
        .chain(card.max.map(|max| Canonical::Count(rows, Bound::AtMost(max), links)))
        .collect()
}

fn of_structure(model: &Model, id: ConceptId) -> Vec<Restated> {
    let (concept, mut all) = (&model.concepts[id], Vec::new());
    let name = written(&concept.name);
    let never = |attribute: &String, test| {
        Ok(Canonical::Never(columns(id, std::slice::from_ref(attribute)), test))
    };
    for attribute in
        model.identifier(id).filter(|_| !concept.mappings.is_empty()).unwrap_or_default()
    {
        all.push((
            format!("notnull({}, {name})", written(attribute)),
            never(attribute, Test::Absent),
        ));
    }
    for (attribute, domain) in
        concept.attributes.iter().filter_map(|(name, it)| Some((name, it.clone()?)))
    {
        let text = format!("domain({}, {name}) is {domain}", written(attribute));
        all.push((text, never(attribute, Test::Outside(domain))));
    }
    for (role, entity) in &concept.roles {
        let text =
            format!("subset({name}.{}, {})", written(role), written(&model.concepts[*entity].name));
        let takers = columns(id, std::slice::from_ref(role));
        let within = |key| Canonical::Count(takers, Bound::AtLeast(1), columns(*entity, key));
        all.push((text, identifier(model, *entity).map(within)));
    }
    all
}
