//! From findings to a patch.

use rdfq_core::patch::{Patch, Quad};
use rdfq_core::{Finding, Fix, Graph, Term, TermKind, Triple};

/// Adds a finding's fix to `patch`, under its reasons.
pub(super) fn add(patch: &mut Patch, finding: &Finding, graph: &Graph) {
    let (Some(entity), Some(property), Some(fix)) =
        (finding.entity(), finding.property(), finding.fix())
    else {
        return;
    };
    let (old, notes) = (finding.value(), finding.reasons().to_vec());
    patch.replace(graph, [entity, property], [None, None], notes);
    let stated = old.map(|old| Triple::new(entity.clone(), property.clone(), old.clone()));
    match (fix, stated) {
        (Fix::SetValue(new), Some(stated)) => {
            rewrite(
                patch,
                graph,
                &stated,
                Some(Triple::new(entity.clone(), property.clone(), new.clone())),
            );
            if new.kind() == TermKind::Iri && graph.store().id(new).is_none() {
                rename_subject(patch, graph, stated.object(), new);
            }
        }
        (Fix::SetValue(new), None) => {
            patch.replace(graph, [entity, property], [None, Some(new)], Vec::new())
        }
        (Fix::SetProperty(new), Some(stated)) => {
            rewrite(
                patch,
                graph,
                &stated,
                Some(Triple::new(entity.clone(), new.clone(), stated.object().clone())),
            );
        }
        (Fix::RemoveValue, Some(stated)) => rewrite(patch, graph, &stated, None),
        _ => {}
    }
}

/// Puts `new` in the place of `old`, in each named graph that states it.
fn rewrite(patch: &mut Patch, graph: &Graph, old: &Triple, new: Option<Triple>) {
    let mut removal = Patch::new();
    removal.replace(graph, [old.subject(), old.property()], [Some(old.object()), None], Vec::new());
    for quad in removal.removed() {
        patch.remove(quad.clone());
        // Adding what is already there would make the patch stale.
        new.iter()
            .filter(|new| !graph.contains(new))
            .for_each(|new| patch.add(Quad::new(new.clone(), quad.graph().cloned())));
    }
}

/// A link to a mended IRI would dangle if what is said of it stayed with the old one.
fn rename_subject(patch: &mut Patch, graph: &Graph, old: &Term, new: &Term) {
    let store = graph.store();
    for &property in store.id(old).map_or(&[][..], |old| store.properties_of(old)) {
        let property = store.term(property).to_term();
        for value in graph.objects(old, &property) {
            let about =
                |subject: &Term| Triple::new(subject.clone(), property.clone(), value.clone());
            rewrite(patch, graph, &about(old), Some(about(new)));
        }
    }
}
