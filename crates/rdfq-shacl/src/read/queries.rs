//! The queries of a shapes graph: [constraints](https://www.w3.org/TR/shacl/#sparql-constraints),
//! custom components and [functions](https://www.w3.org/TR/shacl-af/#functions).

use super::{Flaw, Read, Reader};
use crate::imports::{IMPORTS, OWN_PREFIX, VERSION_IRI};
use crate::model::{Constraint, Remarks, SH, Shape, sh};
use crate::sparql::{Call, Check, Form, Query, SHAPES_GRAPH};
use rdfq_core::Term;
use rdfq_core::internal::local_name;
use std::collections::{BTreeMap, BTreeSet};

pub(super) type Bindings = Vec<(String, Term)>;

struct Parameter {
    property: Term,
    order: Option<f64>,
    is_optional: bool,
}

impl Parameter {
    fn name(&self) -> &str {
        local_name(self.property.text())
    }
}

impl Reader<'_> {
    pub(super) fn sparql_constraint(&self, shape: &Shape, node: &Term) -> Read<Check> {
        let check = self.check(shape, &sh("SPARQLConstraintComponent"), node, Vec::new())?;
        Ok(Check { source: Some(node.clone()), ..check })
    }

    /// Adds the constraints of a custom component whose parameters the shape has.
    pub(super) fn custom(&self, shape: &mut Shape, component: &Term) -> Read<()> {
        // Graphs that import SHACL's own vocabulary declare the built-in components too.
        if component.text().starts_with(SH) {
            return Ok(());
        }
        let mut combinations = self.arguments(&shape.id, component)?;
        combinations.retain(|bindings| !bindings.is_empty());
        let mut kinds = ["nodeValidator", "validator", "propertyValidator"];
        if shape.path.is_some() {
            kinds.reverse();
        }
        for bindings in combinations {
            let [own, general, other] = kinds.map(|kind| self.all(component, kind));
            let has_query =
                |it: &&Term| ["select", "ask"].iter().any(|p| !self.all(it, p).is_empty());
            let Some(validator) = own.iter().chain(&general).find(has_query) else {
                // SHACL says to pass over a component that is meant for the other kind of shape.
                if own.is_empty() && general.is_empty() && !other.is_empty() {
                    return Ok(());
                }
                let name = self.names.turtle(component);
                return Err(Flaw::Unsupported(format!("{name} has no SPARQL validator")));
            };
            let remarks = Remarks { severity: self.one(validator, "severity")?, messages: vec![] };
            let check = self.check(shape, component, validator, bindings)?;
            shape.remarks.insert(shape.constraints.len(), remarks);
            shape.constraints.push(Constraint::Sparql(check.into()));
        }
        Ok(())
    }

    /// In the order in which a function takes them.
    fn parameters(&self, of: &Term) -> Read<Vec<Parameter>> {
        let mut parameters = Vec::new();
        for node in self.all(of, "parameter") {
            parameters.push(Parameter {
                property: self.one(&node, "path")?.ok_or("a parameter has no sh:path")?,
                order: self.order(&node),
                is_optional: self.is_set(&node, "optional")?,
            });
        }
        parameters.sort_by(|one, other| {
            let [first, second] = [one, other].map(|it| it.order.unwrap_or(0.0));
            first.total_cmp(&second).then(one.name().cmp(other.name()))
        });
        Ok(parameters)
    }

    pub(super) fn order(&self, node: &Term) -> Option<f64> {
        self.all(node, "order").first()?.text().parse().ok()
    }

    /// Each combination of the values that `node` gives to the parameters of `of`.
    pub(super) fn arguments(&self, node: &Term, of: &Term) -> Read<Vec<Bindings>> {
        let mut combinations = vec![Vec::new()];
        for parameter in self.parameters(of)? {
            let values: Vec<_> = self.graph.objects(node, &parameter.property).collect();
            if values.is_empty() && parameter.is_optional {
                continue;
            }
            let extended = |known: &Bindings, value: &Term| {
                [known, &[(parameter.name().into(), value.clone())][..]].concat()
            };
            combinations = combinations
                .iter()
                .flat_map(|known| values.iter().map(|value| extended(known, value)))
                .collect();
        }
        Ok(combinations)
    }

    fn check(&self, shape: &Shape, component: &Term, node: &Term, given: Bindings) -> Read<Check> {
        let (text, form) = self.select_or_ask(node)?;
        let path = shape.path.as_ref().map_or("$PATH".into(), |path| format!("({path})"));
        let open: &[_] = if form == Form::Ask { &["this", "value"] } else { &["this"] };
        let messages = [node, component].map(|owner| self.all(owner, "message"));
        Ok(Check {
            call: self.call(
                node,
                (&text.replace("$PATH", &path), form),
                open,
                within(shape, given),
            )?,
            component: component.clone(),
            source: None,
            messages: messages.into_iter().find(|found| !found.is_empty()).unwrap_or_default(),
            is_on_path: shape.path.is_some(),
        })
    }

    pub(super) fn select_or_ask(&self, node: &Term) -> Read<(String, Form)> {
        if let Some(expression) = self.one(node, "sparqlExpr")? {
            let text = format!("SELECT (({}\n) AS ?rdfq_result) {{}}", expression.text());
            return Ok((text, Form::Select));
        }
        match (self.one(node, "select")?, self.one(node, "ask")?) {
            (Some(text), _) => Ok((text.text().into(), Form::Select)),
            (_, Some(text)) => Ok((text.text().into(), Form::Ask)),
            _ => Err(format!("{} has no sh:select or sh:ask", self.names.turtle(node)).into()),
        }
    }

    /// The query of `node`, whose `open` variables are bound for each run.
    pub(super) fn call(
        &self,
        node: &Term,
        text: (&str, Form),
        open: &[&str],
        bindings: Bindings,
    ) -> Read<Call> {
        let names = bindings.iter().map(|(name, _)| name.as_str()).chain(open.iter().copied());
        let query = self.query(node, text, &names.collect::<Vec<_>>())?;
        query.functions().try_for_each(|name| self.signature(name).map(drop))?;
        Ok(Call { query, bindings })
    }

    fn query(&self, node: &Term, (text, form): (&str, Form), prebound: &[&str]) -> Read<Query> {
        if !cfg!(feature = "sparql") {
            return Err(Flaw::Unsupported(
                "it has SPARQL, which needs the `sparql` feature".into(),
            ));
        }
        let query = Query::parse(text, &self.prefixes(node)?, prebound)
            .map_err(|cause| format!("invalid query: {cause}"))?;
        if query.form() != form {
            return Err(
                format!("invalid query: expected {}", format!("{form:?}").to_uppercase()).into()
            );
        }
        Ok(query)
    }

    /// Whether each of a function's parameters is optional.
    pub(super) fn signature(&self, function: &str) -> Read<&[bool]> {
        let cause = match self.signatures.get(function) {
            Some(Ok(signature)) => return Ok(signature),
            Some(Err(cause)) => format!("cannot be called: {cause}"),
            None => "is not defined".into(),
        };
        let name = self.names.turtle(&Term::iri(function));
        Err(Flaw::Unsupported(format!("the function {name} {cause}")))
    }

    /// A flaw in one matters only to the shapes that call it.
    pub(super) fn read_functions(&mut self) {
        for function in
            self.instances(&["SPARQLFunction", "ListParameterExpressionFunction"].map(sh))
        {
            let read = self.parameters(&function).and_then(|parameters| {
                let names: Vec<_> = parameters.iter().map(Parameter::name).collect();
                let body = self.one(&function, "bodyExpression")?.unwrap_or(function.clone());
                let (text, form) = self.select_or_ask(&body)?;
                Ok((self.query(&body, (&text, form), &names)?, parameters))
            });
            let signature = read.map_err(Flaw::cause).map(|(query, parameters)| {
                let names = parameters.iter().map(|it| it.name().to_owned()).collect();
                self.contents.functions.insert(function.text().into(), (query, names));
                parameters.iter().map(|it| it.is_optional).collect()
            });
            self.signatures.insert(function.text().into(), signature);
        }
    }

    /// A later prefix overrides an earlier one. Published queries count on more than they declare:
    /// on any declaration in the graph, and on the prefixes of their file.
    fn prefixes(&self, node: &Term) -> Read<Vec<(String, String)>> {
        let anywhere = self.objects_of(&sh("declare"));
        let mut prefixes: Vec<_> = anywhere.iter().flat_map(|it| self.declaration(it)).collect();
        prefixes.extend(self.store().provenance().prefixes.iter().cloned());
        prefixes.extend(self.graph.objects(node, &Term::iri(OWN_PREFIX)).filter_map(|own| {
            own.text().split_once(':').map(|(prefix, namespace)| (prefix.into(), namespace.into()))
        }));

        let (mut pending, mut seen) = (self.all(node, "prefixes"), BTreeSet::new());
        if pending.is_empty() {
            pending.extend(self.instances(&[sh("ShapesGraph")]));
        }
        let mut declared = BTreeMap::new();
        while let Some(owner) = pending.pop() {
            for declaration in self.all(&owner, "declare") {
                let (prefix, namespace) = self.declaration(&declaration)?;
                if declared
                    .insert(prefix.clone(), namespace.clone())
                    .is_some_and(|n| n != namespace)
                {
                    return Err(
                        format!("the prefix {prefix}: is declared with two namespaces").into()
                    );
                }
            }
            let imports = self.graph.objects(&owner, &Term::iri(IMPORTS));
            let next = imports.chain(self.subjects(&Term::iri(VERSION_IRI), &owner));
            pending.extend(next.filter(|import| seen.insert(import.clone())));
        }
        Ok(prefixes.into_iter().chain(declared).collect())
    }

    fn declaration(&self, node: &Term) -> Read<(String, String)> {
        let part = |name| -> Read<String> {
            Ok(self.one(node, name)?.ok_or(format!("a sh:declare has no sh:{name}"))?.text().into())
        };
        Ok((part("prefix")?, part("namespace")?))
    }
}

/// The bindings, with those that every query of a shape gets.
pub(super) fn within(shape: &Shape, mut bindings: Bindings) -> Bindings {
    bindings.push(("currentShape".into(), shape.id.clone()));
    bindings.push(("shapesGraph".into(), Term::iri(SHAPES_GRAPH)));
    bindings
}
