//! Dependencies as rules, as `owl:hasKey` and as SHACL-SPARQL.

use crate::inclusion::Inclusion;
use crate::profile::{Profile, Table};
use crate::scope::Origin;
use rdfq_core::internal::{rdf, rdfs, sparql_term};
use rdfq_core::path::Path;
use rdfq_core::{Error, Graph, Term};
use rdfq_dc::internal::{Draft, is_known, query_shape, rules_of};
use rdfq_dc::{Entity, Operand, Operator, Rules};

impl Profile {
    /// The keys, functional dependencies, and order dependencies on numbers or dates, as rules for
    /// checking and repair. `graph` gives the words for their sentences.
    ///
    /// Those that a rule cannot say are left out: any with a many-valued property, as two cells are
    /// equal in a rule if they share a value, and those of a view, whose rows no rule can select.
    pub fn to_rules(&self, graph: &Graph) -> Rules {
        let tables = self.tables.iter().filter(|table| table.origin != Origin::View);
        rules_of(graph, tables.flat_map(denials))
    }

    /// The exact keys of classes, as `owl:hasKey` axioms in Turtle. Keys with a many-valued property
    /// are left out, as OWL takes two entities for one if they share a value.
    pub fn to_owl(&self) -> String {
        let mut turtle = "@prefix owl: <http://www.w3.org/2002/07/owl#> .\n\n".to_owned();
        for (table, class) in self.tables.iter().filter_map(|table| Some((table, table.class()?))) {
            for key in table.keys.iter().filter(|key| key.exceptions.is_empty()) {
                if !key.properties.is_empty() && are_single_valued(table, &key.properties) {
                    let properties: Vec<_> = key.properties.iter().map(Term::to_string).collect();
                    turtle += &format!("{class} owl:hasKey ( {} ) .\n", properties.join(" "));
                }
            }
        }
        turtle
    }

    /// The inclusion dependencies, as a shapes graph in Turtle with a SHACL-SPARQL constraint each.
    ///
    /// # Errors
    /// If one has an IRI that SPARQL cannot write.
    pub fn to_shacl(&self) -> Result<String, Error> {
        let mut turtle = "@prefix sh: <http://www.w3.org/ns/shacl#> .\n".to_owned();
        for (number, inclusion) in (1..).zip(&self.inclusions) {
            let written = |term: &Term| sparql_term(term, &inclusion.text);
            let target =
                format!("sh:targetSubjectsOf {}", written(&inclusion.from().properties()[0])?);
            let name = format!("urn:rdfq:inclusion:{number}");
            turtle += &query_shape(&name, &target, &inclusion.text, &strays(inclusion, written)?);
        }
        Ok(turtle)
    }
}

fn are_single_valued<'a>(table: &Table, properties: impl IntoIterator<Item = &'a Term>) -> bool {
    properties.into_iter().all(|property| table.property(property).is_single_valued)
}

fn denials(table: &Table) -> Vec<Vec<Draft>> {
    let cell = |entity, property: &Term| Operand::Cell(entity, Path::from(property.clone()));
    let across = |property: &Term, operator| {
        (cell(Entity::A, property), operator, Some(cell(Entity::B, property)))
    };
    let denial = |equal: &[Term], others: &[(&Term, Operator)]| {
        let compared =
            equal.iter().map(|property| (property, Operator::Equal)).chain(others.iter().copied());
        let instances = table.class().into_iter().flat_map(|class| {
            let is_instance = |entity| {
                (
                    cell(entity, &Term::iri(rdf::TYPE)),
                    Operator::Equal,
                    Some(Operand::Constant(class.clone())),
                )
            };
            [Entity::A, Entity::B].map(is_instance)
        });
        are_single_valued(table, compared.clone().map(|(property, _)| property)).then(|| {
            instances
                .chain(compared.map(|(property, operator)| across(property, operator)))
                .collect()
        })
    };
    let keys = table.keys.iter().filter(|key| !key.properties.is_empty());
    let keys = keys.map(|key| denial(&key.properties, &[]));
    // What a key determines, its own rule already guards.
    let functional = table.functional.iter().filter(|each| each.support > 0);
    let functional =
        functional.map(|each| denial(&each.left, &[(&each.right, Operator::NotEqual)]));
    let orders = table.orders.iter().filter(|each| {
        [&each.left, &each.right].iter().all(|property| table.property(property).is_quantity)
    });
    let orders = orders.map(|each| {
        let against = if each.is_descending { Operator::Less } else { Operator::Greater };
        denial(&each.context, &[(&each.left, Operator::Less), (&each.right, against)])
    });
    keys.chain(functional).chain(orders).flatten().collect()
}

/// The query for the values of `$this` that the other side lacks.
fn strays(
    inclusion: &Inclusion,
    written: impl Fn(&Term) -> Result<String, Error>,
) -> Result<String, Error> {
    let (mut has, mut found) = (String::new(), String::new());
    for (at, property) in inclusion.from().properties().iter().enumerate() {
        has += &format!("  $this {} ?v{at} .\n", written(property)?);
        if inclusion.has_literals {
            has += &format!("  FILTER{}\n", is_known(&format!("?v{at}")));
        }
    }
    if let Some(class) = inclusion.to().class() {
        found += &format!("    ?v0 a/<{}>* {} .\n", rdfs::SUB_CLASS_OF, written(class)?);
    }
    for (at, property) in inclusion.to().properties().iter().enumerate() {
        let property = written(property)?;
        found += &match inclusion.has_literals {
            true => format!(
                "    ?other {property} ?w{at} .\n    FILTER(STR(?w{at}) = STR(?v{at}) || ?w{at} = ?v{at})\n"
            ),
            false => format!("    ?other {property} ?v{at} .\n"),
        };
    }
    Ok(format!(
        "SELECT DISTINCT $this (?v0 AS ?value) WHERE {{\n{has}  FILTER NOT EXISTS {{\n{found}  }}\n}}"
    ))
}
