//! [SHACL's advanced features](https://www.w3.org/TR/shacl-af/): targets, expressions and rules.
//!
//! They are optional, so a flaw in one refuses nothing. It only leaves the verdict open.

use super::queries::within;
use super::{Flaw, Read, Reader};
use crate::expression::Expression;
use crate::model::{Computation, Head, Rule, SH, Shape, sh};
use crate::sparql::Form;
use rdfq_core::internal::rdf;
use rdfq_core::{Term, TermKind};

const MOST_EXPRESSION_PARTS: usize = 200;

fn in_part(name: &str) -> impl Fn(Flaw) -> Flaw {
    move |flaw| Flaw::Unsupported(format!("sh:{name}: {}", flaw.cause()))
}

/// What has been read of one expression.
#[derive(Default)]
struct Progress {
    parts: usize,
    shapes: Vec<usize>,
}

impl Reader<'_> {
    /// A target with a query of its own, or of a type that has one.
    pub(super) fn custom_target(&self, shape: &Shape, target: &Term) -> Read<Vec<Expression>> {
        let read = || {
            let types = self.graph.objects(target, &Term::iri(rdf::TYPE));
            let mut owners = [target.clone()].into_iter().chain(types);
            let owner = owners.find(|owner| !self.all(owner, "select").is_empty());
            let owner = owner.ok_or("neither it nor its type has a sh:select")?;
            let (text, form) = self.select_or_ask(&owner)?;
            let combinations = self.arguments(target, &owner)?;
            if combinations.is_empty() {
                return Err("it lacks a parameter of its type".into());
            }
            let call = |given| self.call(&owner, (&text, form), &[], within(shape, given));
            combinations.into_iter().map(|given| call(given).map(Expression::Target)).collect()
        };
        read().map_err(in_part("target"))
    }

    /// Whether a blank node is an expression, and not a node of the data.
    pub(super) fn is_computed(&self, node: &Term) -> bool {
        self.properties(node).iter().any(|property| {
            property.text().starts_with(SH.trim_end_matches('#'))
                || self.signatures.contains_key(property.text())
        })
    }

    pub(super) fn computation(&mut self, name: &str, source: Term) -> Read<Computation> {
        let mut progress = Progress::default();
        let expression = self.expression(&source, &mut progress).map_err(in_part(name))?;
        Ok(Computation { source, expression, shapes: progress.shapes })
    }

    pub(super) fn rule(&mut self, shape: &Shape, node: &Term) -> Read<()> {
        if self.is_set(node, "deactivated")? {
            return Ok(());
        }
        let mut conditions = Vec::new();
        let head = self.all(node, "condition").iter().try_for_each(|condition| {
            conditions.push(self.refer(condition)?);
            Ok(())
        });
        let head = head.and_then(|()| self.head(shape, node)).map_err(Flaw::cause);
        let order = [&shape.id, node].map(|node| self.order(node).unwrap_or(0.0));
        self.contents.rules.push(Rule {
            shape: self.contents.shapes.len(),
            order,
            conditions,
            head,
        });
        Ok(())
    }

    fn head(&mut self, shape: &Shape, rule: &Term) -> Read<Head> {
        if let Some(text) = self.one(rule, "construct")? {
            let (text, given) = ((text.text(), Form::Construct), within(shape, Vec::new()));
            return self.call(rule, text, &["this"], given).map(Head::Construct);
        }
        let progress = &mut Progress::default();
        let mut part = |name| self.operand(rule, name, progress);
        Ok(Head::Triple([part("subject")?, part("predicate")?, part("object")?].into()))
    }

    fn operand(&mut self, node: &Term, name: &str, progress: &mut Progress) -> Read<Expression> {
        let operand = self.one(node, name)?.ok_or_else(|| format!("sh:{name} is missing"))?;
        self.expression(&operand, progress)
    }

    fn operand_or(
        &mut self,
        (node, name): (&Term, &str),
        default: Expression,
        progress: &mut Progress,
    ) -> Read<Expression> {
        self.one(node, name)?.map_or(Ok(default), |operand| self.expression(&operand, progress))
    }

    fn expressions(&mut self, list: &Term, progress: &mut Progress) -> Read<Vec<Expression>> {
        self.list(list)?.iter().map(|member| self.expression(member, progress)).collect()
    }

    fn expression(&mut self, node: &Term, progress: &mut Progress) -> Read<Expression> {
        use Expression as E;
        progress.parts += 1;
        if progress.parts > MOST_EXPRESSION_PARTS {
            let most = MOST_EXPRESSION_PARTS;
            return Err(format!("an expression contains itself, or has over {most} parts").into());
        } else if node.kind() != TermKind::Blank {
            return Ok(if *node == sh("this") { E::Focus } else { E::Constant(node.clone()) });
        } else if self.is_list(node) {
            return self.expressions(node, progress).map(E::Union);
        }
        let nothing = || E::Union(Vec::new());
        let mut properties = self.properties(node);
        let helpers =
            ["nodes", "then", "else", "prefixes", "message", "name", "description"].map(sh);
        properties.retain(|it| {
            let is_call = || self.graph.objects(node, it).any(|value| self.is_list(&value));
            !helpers.contains(it) && (it.text().starts_with(SH) || is_call())
        });
        let [operator] = &properties[..] else {
            return Err("an expression has no known operator, or several".into());
        };
        let Some(name) = operator.text().strip_prefix(SH) else {
            let list = self.graph.objects(node, operator).next().unwrap_or(Term::iri(rdf::NIL));
            let mut arguments = self.expressions(&list, progress)?;
            let signature = self.signature(operator.text())?.to_vec();
            if arguments.len() > signature.len() {
                return Err(
                    format!("{} has too many arguments", self.names.turtle(operator)).into()
                );
            }
            arguments.resize_with(signature.len(), nothing);
            return Ok(E::Call(
                operator.text().into(),
                arguments.into_iter().zip(signature).collect(),
            ));
        };
        let value = self.one(node, name)?.ok_or("an operator has no value")?;
        let nodes = Box::new(self.operand_or((node, "nodes"), E::Focus, progress)?);
        Ok(match name {
            "path" => E::Path(self.path(&value, &mut 0)?, nodes),
            "filterShape" => {
                let shape = self.refer(&value)?;
                progress.shapes.push(shape);
                E::Filter(shape, nodes)
            }
            "union" => E::Union(self.expressions(&value, progress)?),
            "intersection" => E::Intersection(self.expressions(&value, progress)?),
            "minus" => E::Minus(nodes, self.expression(&value, progress)?.into()),
            "distinct" => self.expression(&value, progress)?,
            "count" => E::Count(self.expression(&value, progress)?.into()),
            "exists" => E::Exists(self.expression(&value, progress)?.into()),
            "if" => E::If(Box::new([
                self.expression(&value, progress)?,
                self.operand_or((node, "then"), nothing(), progress)?,
                self.operand_or((node, "else"), nothing(), progress)?,
            ])),
            "select" | "ask" | "sparqlExpr" => {
                let (text, form) = self.select_or_ask(node)?;
                E::Query(self.call(node, (&text, form), &["this"], Vec::new())?, nodes)
            }
            _ => return Err(format!("sh:{name} is not supported in an expression").into()),
        })
    }
}
