//! [SHACL-SPARQL](https://www.w3.org/TR/shacl/#sparql-constraints): `sh:sparql` and custom
//! components. Without the `sparql` feature they are read but not run, and the report says so.

#[cfg(feature = "sparql")]
mod running;

use crate::model::{Shape, sh};
use crate::read::{Read, Reader};
use rdfq_core::Term;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) const IMPORTS: &str = "http://www.w3.org/2002/07/owl#imports";

/// One query, with all that is bound for it but the focus node and the value.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "sparql"), allow(dead_code))]
pub(crate) struct Check {
    pub component: Term,
    /// The value of `sh:sparql`.
    pub source: Option<Term>,
    pub messages: Vec<Term>,
    bindings: Vec<(String, Term)>,
    is_on_path: bool,
    #[cfg(feature = "sparql")]
    query: rdfq_core::sparql::internal::Query,
}

pub(crate) fn read(reader: &Reader<'_>, shape: &Shape) -> Read<Vec<Check>> {
    let mut checks = Vec::new();
    for node in reader.all(&shape.id, "sparql") {
        if !reader.is_set(&node, "deactivated")? {
            let check = check(reader, shape, &sh("SPARQLConstraintComponent"), &node, Vec::new())?;
            checks.push(Check { source: Some(node), ..check });
        }
    }
    // Graphs that import SHACL's own vocabulary declare the built-in components too.
    for component in reader.components.iter().filter(|c| !c.text().starts_with(crate::model::SH)) {
        let own_kind = if shape.path.is_some() { "propertyValidator" } else { "nodeValidator" };
        let validators = [own_kind, "validator"].map(|kind| reader.all(component, kind)).concat();
        let Some(validator) = validators.first() else { continue };
        for bindings in arguments(reader, shape, component)? {
            checks.push(check(reader, shape, component, validator, bindings)?);
        }
    }
    Ok(checks)
}

/// Each combination of the values that the shape gives to the component's parameters.
fn arguments(reader: &Reader<'_>, shape: &Shape, of: &Term) -> Read<Vec<Vec<(String, Term)>>> {
    let mut combinations = vec![Vec::new()];
    for parameter in reader.all(of, "parameter") {
        let property = reader.one(&parameter, "path")?.ok_or("a parameter has no sh:path")?;
        let values: Vec<_> = reader.graph.objects(&shape.id, &property).collect();
        if values.is_empty() && reader.is_set(&parameter, "optional")? {
            continue;
        }
        let name = rdfq_core::internal::local_name(property.text());
        let extended =
            |known: &Vec<_>, value: &Term| [known, &[(name.into(), value.clone())][..]].concat();
        combinations = combinations
            .iter()
            .flat_map(|known| values.iter().map(|v| extended(known, v)))
            .collect();
    }
    combinations.retain(|bindings| !bindings.is_empty());
    Ok(combinations)
}

#[cfg_attr(not(feature = "sparql"), allow(unused_variables))]
fn check(
    reader: &Reader<'_>,
    shape: &Shape,
    component: &Term,
    node: &Term,
    mut bindings: Vec<(String, Term)>,
) -> Read<Check> {
    let text = reader.one(node, "select")?.or(reader.one(node, "ask")?);
    let text = text.ok_or("a SPARQL constraint has no sh:select or sh:ask")?;
    let path = shape.path.as_ref().map_or("$PATH".into(), |path| format!("({path})"));
    let (text, prefixes) = (text.text().replace("$PATH", &path), prefixes(reader, node)?);
    bindings.push(("currentShape".into(), shape.id.clone()));
    let messages = [node, component].map(|owner| reader.all(owner, "message"));
    Ok(Check {
        component: component.clone(),
        source: None,
        messages: messages.into_iter().find(|found| !found.is_empty()).unwrap_or_default(),
        is_on_path: shape.path.is_some(),
        #[cfg(feature = "sparql")]
        query: running::prepare(&text, &prefixes, &bindings)?,
        bindings,
    })
}

/// The declared prefixes. Real shapes also count on those of their file.
fn prefixes(reader: &Reader<'_>, node: &Term) -> Read<Vec<(String, String)>> {
    let (mut pending, mut seen) = (reader.all(node, "prefixes"), BTreeSet::new());
    let mut declared = BTreeMap::new();
    while let Some(owner) = pending.pop() {
        for declaration in reader.all(&owner, "declare") {
            let part = |name| -> Read<String> {
                let value = reader.one(&declaration, name)?;
                Ok(value.ok_or(format!("a sh:declare has no sh:{name}"))?.text().into())
            };
            let (prefix, namespace) = (part("prefix")?, part("namespace")?);
            if declared.insert(prefix.clone(), namespace.clone()).is_some_and(|n| n != namespace) {
                return Err(format!("the prefix {prefix}: is declared with two namespaces"));
            }
        }
        let imports = reader.graph.objects(&owner, &Term::iri(IMPORTS));
        pending.extend(imports.filter(|import| seen.insert(import.clone())));
    }
    Ok(reader.graph.store().provenance().prefixes.iter().cloned().chain(declared).collect())
}
