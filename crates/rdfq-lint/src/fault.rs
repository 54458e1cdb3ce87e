//! What a check sees, and how that becomes evidence about each triple.

use crate::Check;
use crate::data::Data;
use crate::namespaces::xsd;
use crate::text::visible;
use rdfq_check::{Edit, Evidence, Node, Site as Place, Term, TermKind};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    /// A term that is wrong wherever it stands.
    Term(Node),
    Triple([Node; 3]),
    /// A triple that should be there.
    Absent([Node; 3]),
    /// A triple whose property is wrong.
    Property([Node; 3]),
    /// The values, or the lack of any, that an entity has for a property.
    Cell(Node, Node),
    Entity(Node),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Mend {
    /// Takes the place of the term, or of the triple's value.
    Replace(Term),
    /// Drops the triple, or each one that has the term as its value.
    Remove,
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub check: Check,
    pub site: Site,
    /// The triples that are wrong together with that of `site`.
    pub others: Vec<[Node; 3]>,
    /// One sentence for all faults with this cause.
    pub group: String,
    /// What is particular to this one.
    pub reason: Option<String>,
    pub mend: Option<Mend>,
    /// Whether the mend may not keep the meaning, even where those of its check usually do.
    pub is_guess: bool,
    /// From 0 to 1, how much there is to say for the data as it is.
    pub doubt: f64,
}

impl Fault {
    pub fn new(check: Check, site: Site, group: impl Into<String>) -> Self {
        Self {
            check,
            site,
            others: Vec::new(),
            group: group.into(),
            reason: None,
            mend: None,
            doubt: 0.0,
            is_guess: !check.keeps_meaning(),
        }
    }

    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }

    pub fn with(self, facts: impl IntoIterator<Item = [Node; 3]>) -> Self {
        let others = facts.into_iter().filter(|&it| Site::Triple(it) != self.site);
        Self { others: others.collect(), ..self }
    }

    pub fn replaced_by(self, term: Option<Term>) -> Self {
        Self { mend: term.map(Mend::Replace), ..self }
    }

    pub fn guessed(self, is_guess: bool) -> Self {
        Self { is_guess, ..self }
    }

    pub fn removed(self) -> Self {
        Self { mend: Some(Mend::Remove), ..self }
    }

    fn rename(&self, data: &Data<'_>, term: Node) -> Option<Edit> {
        match &self.mend {
            Some(Mend::Replace(new)) => Some(Edit::rename(data.term(term), new.clone())),
            _ => None,
        }
    }
}

pub(crate) fn evidence(data: &Data<'_>, faults: &[Fault]) -> Vec<Evidence> {
    let term = |fault: &Fault| if let Site::Term(id) = fault.site { Some(id) } else { None };
    let mut uses = data.uses(&Vec::from_iter(faults.iter().filter_map(term))).into_iter();
    // The faults of one term share one mend, which is as safe as the least safe of them.
    let guessed: FxHashSet<_> = faults.iter().filter(|it| it.is_guess).filter_map(term).collect();
    let mut evidence = Vec::new();
    for fault in faults {
        let of = |place: Place, edit: Option<Edit>| {
            let is_safe = term(fault).map_or(!fault.is_guess, |id| !guessed.contains(&id));
            let reason = fault.reason.clone().unwrap_or_else(|| plain_reason(data, &place));
            let seen = Evidence::new(fault.check.name(), &fault.group).at(place);
            let seen = seen.with_reason(reason).with_signal("doubt", fault.doubt);
            let edit = edit.map(|edit| if is_safe { edit.safe() } else { edit });
            edit.into_iter().fold(seen, Evidence::with_edit).with_severity(fault.check.severity())
        };
        let of_value = |nodes| {
            let fact = data.triple(nodes);
            let edit = fault.mend.clone().map(|mend| match mend {
                Mend::Replace(new) => Edit::replace(fact.clone(), new),
                Mend::Remove => Edit::remove(fact.clone()),
            });
            of(Place::Value(fact), edit)
        };
        match fault.site {
            Site::Triple(nodes) => {
                let others = fault.others.iter().map(|&it| data.triple(it));
                evidence.push(others.fold(of_value(nodes), |seen, fact| match fault.mend {
                    Some(Mend::Remove) => {
                        seen.at(Place::Value(fact.clone())).with_edit(Edit::remove(fact))
                    }
                    _ => seen.at(Place::Value(fact)),
                }));
            }
            Site::Property(nodes) => {
                evidence
                    .push(of(Place::Property(data.triple(nodes)), fault.rename(data, nodes[1])));
            }
            Site::Cell(entity, property) => {
                evidence.push(of(Place::Cell(data.term(entity), data.term(property)), None));
            }
            Site::Entity(entity) => evidence.push(of(Place::Entity(data.term(entity)), None)),
            Site::Absent(nodes) => {
                let cell = Place::Cell(data.term(nodes[0]), data.term(nodes[1]));
                evidence.push(of(cell, Some(Edit::add(data.triple(nodes)))));
            }
            Site::Term(id) if data.kind(id) == TermKind::Literal => {
                evidence.extend(uses.next().into_iter().flatten().map(of_value));
            }
            Site::Term(id) => {
                let rename = fault.rename(data, id);
                let places = places_of(data, id, &uses.next().unwrap_or_default());
                evidence.extend(places.into_iter().map(|place| of(place, rename.clone())));
            }
        }
    }
    evidence
}

/// Each triple that has a faulty IRI as its property or its value, or else the IRI itself.
fn places_of(data: &Data<'_>, iri: Node, uses: &[[Node; 3]]) -> Vec<Place> {
    let place = |&nodes: &[Node; 3]| match nodes {
        [_, property, _] if property == iri => Some(Place::Property(data.triple(nodes))),
        [_, _, value] => (value == iri).then(|| Place::Value(data.triple(nodes))),
    };
    let places: Vec<_> = uses.iter().filter_map(place).collect();
    if places.is_empty() { vec![Place::Entity(data.term(iri))] } else { places }
}

/// For a fault that its group says all of: the term just as it is written.
fn plain_reason(data: &Data<'_>, place: &Place) -> String {
    const LONGEST: usize = 80;
    let spelt = |term: &Term| match term.datatype().filter(|_| term.language().is_none()) {
        _ if term.kind() == TermKind::Iri => data.spelt(term.text()),
        Some(datatype) if datatype != xsd::STRING => {
            format!("“{}”^^{}", visible(term.text()), data.spelt(datatype))
        }
        _ => {
            let start = term
                .text()
                .find(char::REPLACEMENT_CHARACTER)
                .map_or(0, |at| term.text().floor_char_boundary(at.saturating_sub(LONGEST / 2)));
            let shown: String = term.text()[start..].chars().take(LONGEST).collect();
            let [before, after] = [start > 0, start + shown.len() < term.text().len()]
                .map(|it| if it { "…" } else { "" });
            format!("“{before}{}{after}”", visible(&shown))
        }
    };
    match place {
        Place::Value(fact) => format!("the value is written {}", spelt(fact.object())),
        Place::Property(fact) => format!("the property is written {}", spelt(fact.property())),
        Place::Entity(entity) | Place::Cell(entity, _) => {
            format!("the entity is written {}", spelt(entity))
        }
        _ => String::new(),
    }
}
