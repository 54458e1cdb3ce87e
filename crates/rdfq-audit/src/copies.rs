//! What a duplicate explains.

use rdfq_check::{Dossier, Evidence, Site};
use rdfq_lint::Check;
use rustc_hash::FxHashSet;

/// That two copies of one thing share an identifier, or break a key that was discovered, is no
/// fault of its own.
pub(crate) fn drop_symptoms(dossier: &mut Dossier) {
    let sites =
        dossier.evidence().iter().filter(|it| it.code() == "duplicate").flat_map(Evidence::sites);
    let copies: FxHashSet<_> = sites
        .filter_map(|it| if let Site::Entity(it) = it { Some(it.clone()) } else { None })
        .collect();
    dossier.retain(|evidence| {
        let is_of_a_copy = || matches!(evidence.sites(), [Site::Value(fact), ..] if copies.contains(fact.subject()));
        !((evidence.code() == Check::SharedIdentifier.name() || evidence.family() == Some("key")) && is_of_a_copy())
    });
}
