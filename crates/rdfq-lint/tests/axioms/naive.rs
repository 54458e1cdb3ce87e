//! Random ontologies, against a reasoner that applies each rule until nothing changes.

use crate::{findings_of, graph};
use rdfq_check::{Context, Dossier, Edit, Evidence, Site, Term, Triple};
use rdfq_lint::{Check, Lint};
use std::collections::BTreeSet;

const CLASSES: usize = 7;
const PROPERTIES: usize = 4;
const ENTITIES: usize = 4;

struct World {
    subclasses: Vec<[usize; 2]>,
    disjoint: [usize; 2],
    /// The lower, the upper, and whether they are inverses instead.
    subproperties: Vec<(usize, usize, bool)>,
    /// Of the first property.
    domain: usize,
    types: Vec<usize>,
    facts: Vec<[usize; 3]>,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut below = |end| rng.usize(..end);
        Self {
            subclasses: (0..4)
                .map(|_| [below(CLASSES), 2 + below(CLASSES - 2)])
                .map(|[a, b]| [b, a])
                .collect(),
            disjoint: [0, 1],
            subproperties: (0..3)
                .map(|_| (below(PROPERTIES), below(PROPERTIES), below(3) == 0))
                .collect(),
            domain: below(CLASSES),
            types: (0..ENTITIES).map(|_| below(CLASSES)).collect(),
            facts: (0..3).map(|_| [below(ENTITIES), below(PROPERTIES), below(ENTITIES)]).collect(),
        }
    }

    fn turtle(&self) -> String {
        let [a, b] = self.disjoint;
        let mut lines =
            vec![format!(":C{a} owl:disjointWith :C{b} . :p0 rdfs:domain :C{} .", self.domain)];
        lines.extend(self.subclasses.iter().map(|[a, b]| format!(":C{a} rdfs:subClassOf :C{b} .")));
        lines.extend(self.subproperties.iter().map(|&(a, b, inverts)| {
            format!(
                ":p{a} {} :p{b} .",
                if inverts { "owl:inverseOf" } else { "rdfs:subPropertyOf" }
            )
        }));
        lines
            .extend(self.types.iter().enumerate().map(|(n, class)| format!(":e{n} a :C{class} .")));
        lines.extend(self.facts.iter().map(|[s, p, o]| format!(":e{s} :p{p} :e{o} .")));
        lines.join("\n")
    }

    fn is_empty(&self, classes: &[usize]) -> bool {
        let mut above = BTreeSet::from_iter(classes.iter().copied());
        for _ in 0..CLASSES {
            let next: Vec<_> = self.subclasses.iter().filter(|it| above.contains(&it[0])).collect();
            above.extend(next.iter().map(|it| it[1]));
        }
        self.disjoint.iter().all(|it| above.contains(it))
    }

    fn outside_domain(&self) -> BTreeSet<usize> {
        let mut facts = BTreeSet::from_iter(self.facts.iter().copied());
        for _ in 0..2 * PROPERTIES {
            for (&(a, b, inverts), [s, p, o]) in self
                .subproperties
                .iter()
                .flat_map(|it| facts.clone().into_iter().map(move |fact| (it, fact)))
                .collect::<Vec<_>>()
            {
                match inverts {
                    false if p == a => _ = facts.insert([s, b, o]),
                    true if p == a || p == b => _ = facts.insert([o, a + b - p, s]),
                    _ => {}
                }
            }
        }
        let subjects = facts.into_iter().filter(|it| it[1] == 0).map(|it| it[0]);
        subjects.filter(|&it| self.is_empty(&[self.types[it], self.domain])).collect()
    }
}

/// Those without an empty class, which is a fault of its own.
fn worlds() -> impl Iterator<Item = World> {
    (0..600).map(World::new).filter(|world| (0..CLASSES).all(|it| !world.is_empty(&[it])))
}

fn entity(number: usize) -> Term {
    Term::iri(&format!("http://example.org/e{number}"))
}

#[test]
fn entities_outside_a_domain_are_those_that_a_reasoner_finds() {
    let mut broken = 0;
    for world in worlds() {
        let findings = findings_of(Lint::new().without(Check::UnexpectedClass), &world.turtle());
        let found = findings.iter().filter_map(|it| match it.kind() {
            "outside-domain" => it.entity().cloned(),
            "outside-range" => it.value().cloned(),
            _ => None,
        });
        let expected = BTreeSet::from_iter(world.outside_domain().into_iter().map(entity));
        assert_eq!(BTreeSet::from_iter(found), expected, "{}", world.turtle());
        broken += usize::from(!expected.is_empty());
    }
    assert!(broken > 10, "{broken}");
}

/// Whether a finding that proposes this new fact keeps its fix.
fn is_offered(turtle: &str, fact: Triple) -> bool {
    let cell = Site::Cell(fact.subject().clone(), fact.property().clone());
    let mut dossier = Dossier::new();
    dossier.push(Evidence::new("gap", "A value is missing").at(cell).with_edit(Edit::add(fact)));
    dossier.into_findings(&Context::new(&graph(turtle))).iter().any(|it| !it.edits().is_empty())
}

#[test]
fn a_fix_is_withheld_just_when_it_would_put_an_entity_outside_a_domain() {
    let mut withheld = 0;
    for mut world in worlds().filter(|it| it.outside_domain().is_empty()) {
        let (turtle, property) = (world.turtle(), world.facts[0][1]);
        world.facts.push([2, property, 3]);
        let fact = Triple::new(
            entity(2),
            Term::iri(&format!("http://example.org/p{property}")),
            entity(3),
        );
        let is_harmless = world.outside_domain().is_empty();
        assert_eq!(is_offered(&turtle, fact), is_harmless, "{turtle}");
        withheld += usize::from(!is_harmless);
    }
    assert!(withheld > 2, "{withheld}");
}

#[test]
fn a_fix_is_withheld_if_it_would_break_any_other_axiom() {
    let data = ":a a :A ; :p :b ; :q :c . :b a :B . :c :p :d .";
    let iri = |name: &str| Term::iri(&format!("http://example.org/{name}"));
    for (axiom, value) in [
        (":p a owl:FunctionalProperty .", "d"),
        (":p a owl:InverseFunctionalProperty .", "d"),
        (":p a owl:DatatypeProperty .", "d"),
        (":q owl:propertyDisjointWith :p .", "c"),
        (":p rdfs:range :B . :A owl:disjointWith :B .", "a"),
        (":p rdfs:subPropertyOf skos:broader . :a skos:topConceptOf :s .", "d"),
    ] {
        let fact = Triple::new(iri("a"), iri("p"), iri(value));
        assert!(is_offered(data, fact.clone()));
        assert!(!is_offered(&format!("{data} {axiom}"), fact), "{axiom}");
    }
}

#[test]
fn related_concepts_are_reported_just_when_one_is_above_the_other() {
    const CONCEPTS: usize = 9;
    let mut found_in_all = 0;
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let links: Vec<_> =
            (0..9).map(|_| [rng.usize(..CONCEPTS), rng.usize(..CONCEPTS)]).collect();
        let mut above = BTreeSet::from_iter(links.iter().copied());
        for _ in 0..CONCEPTS {
            let longer = above
                .iter()
                .flat_map(|a| links.iter().filter(|b| b[0] == a[1]).map(|b| [a[0], b[1]]));
            above.extend(Vec::from_iter(longer));
        }
        let mut turtle: String =
            links.iter().map(|[a, b]| format!(":e{a} skos:broader :e{b} .")).collect();
        turtle += &crate::each(CONCEPTS - 1, |n| format!(":e{} skos:related :e0 .", n + 1));
        let findings = findings_of(Lint::new(), &turtle);
        let found = findings.iter().filter(|it| it.kind() == "related-in-hierarchy");
        let found = BTreeSet::from_iter(found.filter_map(|it| it.entity().cloned()));
        let expected =
            (1..CONCEPTS).filter(|&it| above.contains(&[it, 0]) || above.contains(&[0, it]));
        assert_eq!(found, expected.map(entity).collect(), "{turtle}");
        found_in_all += found.len();
    }
    assert!(found_in_all > 100);
}
