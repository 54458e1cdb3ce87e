//! From findings to a patch.

use rdfq_core::patch::Patch;
use rdfq_core::{Finding, Fix, Graph};

/// Adds a finding's fix to `patch`, under its reasons.
pub(super) fn add(patch: &mut Patch, finding: &Finding, graph: &Graph) {
    let (Some(entity), Some(property), Some(fix)) =
        (finding.entity(), finding.property(), finding.fix())
    else {
        return;
    };
    let (old, notes) = (finding.value(), finding.reasons().to_vec());
    match fix {
        Fix::SetValue(new) => patch.replace(graph, [entity, property], [old, Some(new)], notes),
        Fix::RemoveValue => patch.replace(graph, [entity, property], [old, None], notes),
        _ => {}
    }
}
