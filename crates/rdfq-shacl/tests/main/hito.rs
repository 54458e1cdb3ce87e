//! Shapes mined from the HITO ontology, against those that its authors wrote.

use crate::corpus::load;
use rdfq_core::internal::{local_name, rdf, rdfs};
use rdfq_core::{Graph, Term};
use rdfq_shacl::Discovery;

const PARAMETERS: [&str; 17] = [
    "class",
    "datatype",
    "nodeKind",
    "minCount",
    "maxCount",
    "pattern",
    "or",
    "not",
    "in",
    "hasValue",
    "minLength",
    "maxLength",
    "languageIn",
    "uniqueLang",
    "equals",
    "disjoint",
    "minInclusive",
];

fn sh(name: &str) -> Term {
    Term::iri(&format!("http://www.w3.org/ns/shacl#{name}"))
}

/// One condition on one target and path.
#[derive(Clone, Debug, PartialEq)]
struct Condition {
    selector: &'static str,
    target: Term,
    /// A property, and whether it is followed backwards.
    path: Option<(Term, bool)>,
    parameter: &'static str,
    /// For `sh:or`, the datatypes.
    arguments: Vec<Term>,
}

fn conditions(shapes: &Graph) -> Vec<Condition> {
    let get = |node: &Term, property: Term| shapes.objects(node, &property).collect::<Vec<_>>();
    let datatypes = |list: &Term| {
        let cells =
            std::iter::successors(Some(list.clone()), |c| get(c, Term::iri(rdf::REST)).pop());
        let members = cells.flat_map(|cell| get(&cell, Term::iri(rdf::FIRST)));
        members.flat_map(|member| get(&member, sh("datatype"))).collect()
    };
    let mut all = Vec::new();
    for selector in ["targetClass", "targetSubjectsOf", "targetObjectsOf"] {
        for triple in shapes.triples().filter(|triple| *triple.property() == sh(selector)) {
            for shape in get(triple.subject(), sh("property")).iter().chain([triple.subject()]) {
                let path = get(shape, sh("path")).pop().map(|path| {
                    get(&path, sh("inversePath")).pop().map_or((path, false), |p| (p, true))
                });
                for parameter in PARAMETERS {
                    all.extend(get(shape, sh(parameter)).into_iter().map(|argument| Condition {
                        selector,
                        target: triple.object().clone(),
                        path: path.clone(),
                        parameter,
                        arguments: if parameter == "or" {
                            datatypes(&argument)
                        } else {
                            vec![argument]
                        },
                    }));
                }
            }
        }
    }
    all
}

struct Judge {
    data: Graph,
    mined: Vec<Condition>,
}

impl Judge {
    fn is_below(&self, class: &Term, other: &Term) -> bool {
        let parents: Vec<_> = self.data.objects(class, &Term::iri(rdfs::SUB_CLASS_OF)).collect();
        class == other || parents.iter().any(|up| up != class && self.is_below(up, other))
    }

    /// Whether the data has a focus node that the condition really tests.
    fn is_exercised(&self, it: &Condition) -> bool {
        let focus = self.data.triples().filter_map(|t| match it.selector {
            "targetClass" if t.property().text() == rdf::TYPE => {
                self.is_below(t.object(), &it.target).then(|| t.subject().clone())
            }
            "targetSubjectsOf" if *t.property() == it.target => Some(t.subject().clone()),
            "targetObjectsOf" if *t.property() == it.target => Some(t.object().clone()),
            _ => None,
        });
        focus.into_iter().any(|node| match &it.path {
            Some((property, false)) if it.parameter != "minCount" => {
                self.data.objects(&node, property).next().is_some()
            }
            _ => true,
        })
    }

    /// Whether the mined shapes put all subjects of the property in this class.
    fn has_domain(&self, property: &Term, class: &Term) -> bool {
        self.mined.iter().any(|it| {
            (it.selector, &it.target, &it.path, it.parameter)
                == ("targetSubjectsOf", property, &None, "class")
                && self.is_below(&it.arguments[0], class)
        })
    }

    /// Whether `ours` tests every value that `theirs` does.
    fn reaches(&self, ours: &Condition, theirs: &Condition) -> bool {
        let property = match (&theirs.path, theirs.selector) {
            (None, "targetObjectsOf") => Some(&theirs.target),
            (Some((property, false)), _) if theirs.parameter != "minCount" => Some(property),
            _ => None,
        };
        let has_all_values = property.is_some_and(|property| {
            ours.path == Some((property.clone(), false))
                && match ours.selector {
                    "targetClass" => self.has_domain(property, &ours.target),
                    selector => selector == "targetSubjectsOf" && ours.target == *property,
                }
        });
        let has_all_nodes = match (ours.selector, theirs.selector) {
            ("targetClass", "targetClass") => self.is_below(&theirs.target, &ours.target),
            ("targetSubjectsOf", "targetClass") => ours.target.text() == rdf::TYPE,
            (a, b) => a == b && ours.target == theirs.target,
        };
        has_all_values || has_all_nodes && ours.path == theirs.path
    }

    fn implies(&self, ours: &Condition, theirs: &Condition) -> bool {
        let (Some(own), Some(other)) = (ours.arguments.first(), theirs.arguments.first()) else {
            return false;
        };
        let is_as_strict = match (ours.parameter, theirs.parameter) {
            ("class", "class") => self.is_below(own, other),
            ("pattern", "pattern") => own.text().replace('\\', "").starts_with(other.text()),
            ("datatype" | "or", "or") => {
                ours.arguments.iter().all(|a| theirs.arguments.contains(a))
            }
            (a, b) => a == b && own == other,
        };
        is_as_strict && self.reaches(ours, theirs)
    }
}

#[test]
#[ignore = "needs the corpus"]
fn most_of_the_authors_constraints_are_recovered() {
    let data = load("graphs/hito.ttl.gz");
    let mine = |options: Discovery| {
        conditions(&Graph::from_turtle(&crate::turtle(&options.run(&data).unwrap())).unwrap())
    };
    let judge = Judge { data: data.clone(), mined: mine(Discovery::new()) };
    let mut gold = Vec::new();
    for condition in conditions(&load("shapes/hito/hito-shacl.ttl")) {
        gold.extend(
            (!gold.contains(&condition) && judge.is_exercised(&condition)).then_some(condition),
        );
    }
    let mut missed = Vec::new();
    for k in [25, 50, 100, 200, 400, usize::MAX] {
        let top = mine(Discovery::new().with_top(k));
        let right = top.iter().filter(|ours| gold.iter().any(|g| judge.implies(ours, g))).count();
        missed = gold.iter().filter(|g| !top.iter().any(|ours| judge.implies(ours, g))).collect();
        let recovered = gold.len() - missed.len();
        println!("precision {right} of {}, recall {recovered} of {}", top.len(), gold.len());
    }
    let short = |it: &&Condition| {
        let path = it.path.as_ref().map_or("", |(property, _)| local_name(property.text()));
        format!("{} {} {path} {}", it.selector, local_name(it.target.text()), it.parameter)
    };
    let list: Vec<_> = missed.iter().map(short).collect();
    assert!(100 * missed.len() <= 15 * gold.len(), "missed: {list:#?}");
}
