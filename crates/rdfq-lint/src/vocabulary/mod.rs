//! Properties, classes and datatypes that are not what their author meant.

pub(crate) mod deprecated;
mod known;
pub(crate) mod mixed;
mod rare;
mod well_known;

pub(crate) use known::Vocabularies;

use crate::Check;
use crate::data::{Data, split};
use crate::fault::{Fault, Site};
use crate::namespaces::RDFS;
use crate::text::visible;
use rdfq_check::Node;
use rdfq_core::{Term, TermKind};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Property,
    Class,
    Datatype,
    /// It is spoken of, as in a range.
    Mentioned,
}

impl Role {
    /// The well-known vocabularies give capitals to classes and not to properties.
    fn suits(self, name: &str) -> bool {
        match self {
            Self::Property => name.starts_with(char::is_lowercase),
            Self::Class => name.starts_with(char::is_uppercase),
            Self::Datatype | Self::Mentioned => true,
        }
    }
}

pub(crate) struct Verdict {
    pub check: Check,
    pub group: String,
    pub meant: Option<String>,
}

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let fault = |(id, role)| {
        let Verdict { check, group, meant } = judge(data, data.text(id), role)?;
        let reason = meant
            .as_ref()
            .filter(|_| check == Check::MistypedNamespace)
            .map(|meant| format!("<{}> should be {}", visible(data.text(id)), data.spelt(meant)));
        let fault = Fault { reason, ..Fault::new(check, Site::Term(id), group) };
        Some(fault.replaced_by(meant.map(|iri| Term::iri(&iri))))
    };
    let mut faults: Vec<_> = roles(data).into_iter().filter_map(fault).collect();
    let mut misspelt = rare::faults(data);
    misspelt.retain(|fault| faults.iter().all(|known| known.site != fault.site));
    faults.append(&mut misspelt);
    faults
}

/// The IRIs that are used as vocabulary.
fn roles(data: &Data<'_>) -> BTreeMap<Node, Role> {
    let vocabularies = data.vocabularies();
    let well_known = vocabularies.all.iter().filter(|vocabulary| vocabulary.is_well_known);
    let in_well_known = well_known.flat_map(|vocabulary| data.iris_in(&vocabulary.namespace));
    // A document may lie beside the terms, as FOAF's index.rdf does.
    let in_well_known = in_well_known.filter(|&id| !split(data.text(id)).1.contains('.'));
    let axioms = ["domain", "range", "subClassOf", "subPropertyOf"].into_iter();
    let axioms = axioms.filter_map(|name| data.property_in(RDFS, name));
    let in_axioms = axioms.flat_map(|axiom| axiom.by_object().groups()).map(|(id, _)| id);
    let mentioned = in_well_known.chain(in_axioms).map(|id| (id, Role::Mentioned));
    let classes = data.classes().map(|(id, _)| (id, Role::Class));
    let properties = data.properties().map(|property| (property.node(), Role::Property));
    let mut roles = BTreeMap::new();
    roles.extend(mentioned.chain(classes).chain(properties));
    roles.retain(|&id, _| data.kind(id) == TermKind::Iri);
    roles
}

/// What is wrong with a term, as far as the known vocabularies tell.
pub(crate) fn judge(data: &Data<'_>, iri: &str, role: Role) -> Option<Verdict> {
    let (vocabularies, (namespace, name)) = (data.vocabularies(), split(iri));
    let verdict = match vocabularies.of(namespace) {
        Some(home) if name.is_empty() || home.has(name) => return None,
        // One module of an ontology adds to the namespace of another.
        Some(home) if !home.is_well_known && is_declared(data, iri) => return None,
        Some(home) => {
            let meant = vocabularies.likeliest(home, name, role);
            let lacks =
                if home.is_well_known { "does not exist" } else { "is not in the ontology" };
            let mut group = format!("{} {lacks}", data.spelt(iri));
            group.extend(
                meant.iter().map(|meant| format!("; {} is likely meant", data.spelt(meant))),
            );
            Verdict { check: Check::UnknownTerm, group, meant }
        }
        None => {
            let (vocabulary, start) = vocabularies.nearly_of(iri)?;
            let (written, right) = (visible(&iri[..start]), &vocabulary.namespace);
            let group = match right.strip_prefix(&written) {
                Some(end) => format!("The namespace <{written}> lacks its final {end}"),
                None => format!("The namespace <{written}> should be <{}>", visible(right)),
            };
            Verdict {
                check: Check::MistypedNamespace,
                group,
                meant: Some(format!("{right}{}", &iri[start..])),
            }
        }
    };
    data.runs(verdict.check).then_some(verdict)
}

fn is_declared(data: &Data<'_>, iri: &str) -> bool {
    data.node(&Term::iri(iri)).is_some_and(|id| !data.types_of(id).is_empty())
}
