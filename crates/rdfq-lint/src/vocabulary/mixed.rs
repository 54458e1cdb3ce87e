//! The two namespaces of schema.org in one graph. Each is right, but no query matches both.

use crate::Check;
use crate::data::{Data, split};
use crate::fault::{Fault, Site};
use crate::namespaces::SCHEMA_ORG;
use rdfq_check::prose::thousands;
use rdfq_check::{Node, Term};

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let uses = |term: Node| {
        let as_property = data.property(term).map_or(0, |it| it.by_subject().values().len());
        as_property + data.instances(term).len()
    };
    let mut forms = SCHEMA_ORG.map(|namespace| {
        let terms: Vec<_> = data.iris_in(namespace).filter(|&it| uses(it) > 0).collect();
        (terms.iter().map(|&it| uses(it)).sum::<usize>(), namespace, terms)
    });
    forms.sort();
    let [(_, rarer, terms), (most, usual, _)] = forms;
    let group = format!("schema.org is written both as <{rarer}> and as <{usual}>");
    let fault = |term| {
        let meant = Term::iri(&format!("{usual}{}", split(data.text(term)).1));
        let reason = format!("{} facts use <{usual}>", thousands(most));
        Fault::new(Check::MixedNamespaces, Site::Term(term), &group)
            .because(reason)
            .replaced_by(Some(meant))
    };
    let vocabularies = data.vocabularies();
    terms.into_iter().filter(|&it| vocabularies.has(data.text(it))).map(fault).collect()
}
