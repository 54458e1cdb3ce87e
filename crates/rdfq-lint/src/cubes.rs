//! The integrity constraints IC-11, IC-12 and IC-19 to IC-21 of the
//! [Data Cube vocabulary](https://www.w3.org/TR/vocab-data-cube/#wf-rules).

use crate::Check;
use crate::data::Data;
use crate::fault::{Fault, Site};
use crate::namespaces::{OWL, QB, SKOS};
use rdfq_check::{Node, Ontology, Term, TermKind};
use std::collections::{BTreeMap, BTreeSet};

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let Some(data_sets) = data.property_in(QB, "dataSet") else { return Vec::new() };
    let (mut faults, mut lists) = (Vec::new(), BTreeMap::new());
    for (cube, observations) in data_sets.by_object().groups() {
        let dimensions = dimensions(data.ontology(), &data.term(cube));
        for dimension in &dimensions {
            lists.entry(dimension.clone()).or_insert_with(|| codes(data, dimension));
        }
        let dimensions = dimensions.iter().map(|it| (it, data.node(it), &lists[it]));
        faults.extend(faults_of(
            data,
            [data_sets.node(), cube],
            &Vec::from_iter(dimensions),
            observations,
        ));
    }
    faults
}

/// Its IRI, its node if the data has it, and the codes that it may have, if they are known.
type Dimension<'a> = (&'a Term, Option<Node>, &'a Option<BTreeSet<Node>>);

fn faults_of(
    data: &Data<'_>,
    [data_set, cube]: [Node; 2],
    dimensions: &[Dimension<'_>],
    observations: &[Node],
) -> Vec<Fault> {
    let slices = data.property_in(QB, "observation");
    let (mut faults, mut by_place) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let (mut unlisted, cube_name) = (BTreeSet::new(), data.label(cube));
    for &observation in observations.iter().filter(|_| !dimensions.is_empty()) {
        // An abbreviated cube states a value once, on a slice or on the data set.
        let slices = slices.map_or(&[][..], |it| it.by_object().get(observation));
        let holders = || [observation].into_iter().chain(slices.iter().copied()).chain([cube]);
        let mut place = Vec::new();
        for &(dimension, node, list) in dimensions {
            let stated = node.and_then(|by| {
                holders().map(|it| (it, by, data.values(it, by))).find(|it| !it.2.is_empty())
            });
            let Some((holder, by, values)) = stated else {
                let group =
                    format!("An observation lacks the dimension {}", data.spelt(dimension.text()));
                let fault = Fault::new(
                    Check::MissingDimension,
                    node.map_or(Site::Entity(observation), |it| Site::Cell(observation, it)),
                    group,
                );
                faults.push(fault.because(format!("the structure of {cube_name} has it")));
                continue;
            };
            let is_unlisted = |&&it: &&Node| {
                data.kind(it) != TermKind::Blank
                    && list.as_ref().is_some_and(|list| !list.contains(&it))
            };
            unlisted.extend(values.iter().filter(is_unlisted).map(|&it| [holder, by, it]));
            place.push(values);
        }
        if place.len() == dimensions.len() {
            by_place.entry(place).or_default().push(observation);
        }
    }
    for fact in unlisted {
        let group = format!("{} has codes that are not in its list", data.name(fact[1]));
        let lists = data.ontology().follow(&data.term(fact[1]), &[&format!("{QB}codeList")]);
        let lists = Vec::from_iter(lists.into_iter().map(|it| data.spelt(it.text()))).join(" or ");
        let reason = format!("{} is not in {lists}", data.label(fact[2]));
        faults.push(Fault::new(Check::UnlistedCode, Site::Triple(fact), group).because(reason));
    }
    for twins in by_place.values().filter(|it| it.len() > 1) {
        let group = format!("Observations of {cube_name} agree in every dimension");
        let reason = format!("{} has the same dimensions", data.label(twins[1]));
        let fault =
            Fault::new(Check::RepeatedObservation, Site::Triple([twins[0], data_set, cube]), group);
        faults.push(fault.because(reason).with(twins.iter().map(|&it| [it, data_set, cube])));
    }
    faults
}

fn dimensions(ontology: &Ontology, cube: &Term) -> BTreeSet<Term> {
    let [structure, component, dimension, any, class, measure_type] = [
        "structure",
        "component",
        "dimension",
        "componentProperty",
        "DimensionProperty",
        "measureType",
    ]
    .map(|it| format!("{QB}{it}"));
    let mut dimensions = ontology.follow(cube, &[&structure, &component, &any]);
    dimensions.retain(|it| it.text() == measure_type || ontology.is_a(it, &Term::iri(&class)));
    dimensions.extend(ontology.follow(cube, &[&structure, &component, &dimension]));
    dimensions
}

/// The codes in a dimension's lists, unless a list is only named, and kept elsewhere.
fn codes(data: &Data<'_>, dimension: &Term) -> Option<BTreeSet<Node>> {
    let ontology = data.ontology();
    let (member, step) = (format!("{SKOS}member"), format!("{QB}parentChildProperty"));
    let entries = [
        format!("^{SKOS}inScheme"),
        format!("^{SKOS}topConceptOf"),
        format!("{SKOS}hasTopConcept"),
        format!("{QB}hierarchyRoot"),
        member.clone(),
    ];
    let mut all = BTreeSet::new();
    for list in ontology.follow(dimension, &[&format!("{QB}codeList")]) {
        let mut open: Vec<_> =
            entries.iter().flat_map(|it| ontology.follow(&list, &[it])).collect();
        open.first()?;
        let forward = ontology.follow(&list, &[&step]).into_iter().map(|it| it.text().to_owned());
        let backward = ontology.follow(&list, &[&step, &format!("{OWL}inverseOf")]).into_iter();
        let steps = forward.chain(backward.map(|it| format!("^{}", it.text())));
        let steps: Vec<_> = steps.chain([member.clone()]).collect();
        while let Some(code) = open.pop() {
            if all.insert(code.clone()) {
                open.extend(steps.iter().flat_map(|it| ontology.follow(&code, &[it])));
            }
        }
    }
    (!all.is_empty()).then(|| all.iter().filter_map(|it| data.node(it)).collect())
}
