//! One rule as a SPARQL graph pattern with the same meaning for missing and many-valued cells.
//!
//! "Shares a value" is a join, and "every value is below every value" a NOT EXISTS. Comparing by
//! value and not by term is only written out for properties that have numbers or dates in the data.

use super::is_known;
use super::values::Values;
use crate::rule::{Entity, Operand, Operator, Predicate, Rule};
use rdfq_core::Error;
use rdfq_core::internal::{Names, Value, sparql_term};
use rdfq_core::path::Path;
use rdfq_views::internal::relation::Family;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// For a store, in which each triple may lie in any graph.
    Store,
    /// For a shape, which is given one graph, and `a` as its focus node.
    Shape,
}

pub(super) struct Pattern<'a> {
    rule: &'a Rule,
    dialect: Dialect,
    names: &'a Names,
    joins: Vec<String>,
    filters: Vec<String>,
    variable_count: usize,
    is_bound: [bool; 2],
}

/// An operand's value: an expression, and the triple pattern that binds it unless it is a constant.
struct Side {
    value: String,
    triple: Option<String>,
}

impl<'a> Pattern<'a> {
    /// The lines of the pattern.
    pub fn of(rule: &'a Rule, dialect: Dialect, names: &'a Names) -> Result<Vec<String>, Error> {
        let mut pattern = Self {
            rule,
            dialect,
            names,
            joins: Vec::new(),
            filters: Vec::new(),
            variable_count: 0,
            is_bound: [false; 2],
        };
        let mut predicates: Vec<_> = rule.predicates.iter().collect();
        predicates.sort_by_key(|predicate| predicate.operator);
        predicates.into_iter().try_for_each(|predicate| pattern.add(predicate))?;
        for &entity in &[Entity::A, Entity::B][..1 + usize::from(rule.is_about_pairs())] {
            rule.context
                .iter()
                .try_for_each(|path| pattern.require(&Operand::Cell(entity, path.clone())))?;
            let variable = pattern.entity(entity);
            if let Some(query) = &rule.query {
                let members = subquery(query, variable, rule)?;
                let members = pattern.in_any_graph(members);
                pattern.joins.push(members);
            } else if !pattern.is_bound[entity as usize] {
                let any = format!("{variable} ?any_property_{entity} ?any_value_{entity} .");
                let any = pattern.in_any_graph(any);
                pattern.joins.push(any);
            }
        }
        let first = pattern.entity(Entity::A);
        pattern.filters.extend(rule.is_about_pairs().then(|| format!("!sameTerm({first}, ?b)")));
        Ok(pattern
            .joins
            .into_iter()
            .chain(pattern.filters.iter().map(|filter| format!("FILTER({filter})")))
            .collect())
    }

    fn entity(&self, entity: Entity) -> &'static str {
        match (entity, self.dialect) {
            (Entity::A, Dialect::Store) => "?a",
            (Entity::A, Dialect::Shape) => "$this",
            _ => "?b",
        }
    }

    fn variable(&mut self, initial: char) -> String {
        self.variable_count += 1;
        format!("?{initial}{}", self.variable_count)
    }

    fn in_any_graph(&mut self, pattern: String) -> String {
        match self.dialect {
            Dialect::Shape => pattern,
            Dialect::Store => {
                format!("{{ {pattern} }} UNION {{ GRAPH {} {{ {pattern} }} }}", self.variable('g'))
            }
        }
    }

    fn side(&mut self, operand: &Operand) -> Result<Side, Error> {
        let value = self.variable('v');
        self.side_as(operand, value)
    }

    fn side_as(&mut self, operand: &Operand, value: String) -> Result<Side, Error> {
        match operand {
            Operand::Constant(constant) => {
                Ok(Side { value: sparql_term(constant, &self.rule.place())?, triple: None })
            }
            Operand::Cell(entity, path) => {
                path.properties()
                    .into_iter()
                    .try_for_each(|property| sparql_term(property, &self.rule.place()).map(drop))?;
                let steps = if let Path::Sequence(steps) = path {
                    steps
                } else {
                    std::slice::from_ref(path)
                };
                let (mut from, mut triples) = (self.entity(*entity).to_owned(), Vec::new());
                for (step, number) in steps.iter().zip(1..) {
                    let to = if number == steps.len() { value.clone() } else { self.variable('n') };
                    triples.push(self.in_any_graph(format!("{from} {step} {to} .")));
                    from = to;
                }
                Ok(Side { triple: Some(triples.join(" ")), value })
            }
            _ => unreachable!("a computed predicate binds each of its cells"),
        }
    }

    /// Binds the side's value outside any EXISTS.
    fn join(&mut self, operand: &Operand, side: Side) {
        if let (Some((entity, _)), Some(triple)) = (operand.as_cell(), side.triple) {
            self.is_bound[entity as usize] = true;
            self.joins.push(triple);
            let filter = is_known(&side.value);
            self.filters.extend(
                (side.value.starts_with('?') && !self.filters.contains(&filter)).then_some(filter),
            );
        }
    }

    /// Joins the two entities on a key that equal values share, whatever their spelling.
    fn join_by_value(&mut self, values: &Values, x: Side, y: Side) {
        let key = self.variable('k');
        let [first, second] = [&x, &y].map(|Side { value, triple }| {
            format!(
                "  {{ {} BIND({} AS {key}) }}",
                triple.as_deref().unwrap_or(""),
                values.key(value)
            )
        });
        let same = format!("  FILTER({})", values.same(&x.value, &y.value));
        self.joins.extend(["{".into(), first, second, same, "}".into()]);
        self.filters.push(is_known(&x.value));
        self.is_bound = [true; 2];
    }

    fn require(&mut self, operand: &Operand) -> Result<(), Error> {
        let side = self.side(operand)?;
        self.join(operand, side);
        Ok(())
    }

    /// It holds for some choice of values, which is what a join gives.
    fn add_computed(&mut self, predicate: &Predicate) -> Result<(), Error> {
        let mut variables = std::collections::BTreeMap::new();
        for (entity, path) in predicate.cells() {
            if !variables.contains_key(path) {
                let cell = Operand::Cell(entity, path.clone());
                let side = self.side(&cell)?;
                variables.insert(path, side.value.clone());
                self.join(&cell, side);
            }
        }
        let variable = |path: &Path| variables[path].clone();
        self.filters.push(super::computed::condition(predicate, &variable, &self.rule.place())?);
        Ok(())
    }

    fn add(&mut self, predicate: &Predicate) -> Result<(), Error> {
        if predicate.is_computed() {
            return self.add_computed(predicate);
        }
        let Predicate { left, operator, right } = predicate;
        let Some(right) = right else {
            if *operator == Operator::Present {
                return self.require(left);
            }
            let side = self.side(left)?;
            self.filters.push(format!("NOT {}", exists(&[&side], "true")));
            return Ok(());
        };
        let families = [self.families(left), self.families(right)];
        let values = Values {
            shared: families[0]
                .iter()
                .copied()
                .filter(|family| families[1].contains(family))
                .collect(),
        };
        let (x, y) = (self.side(left)?, self.side(right)?);
        if *operator == Operator::Equal && values.shared.is_empty() {
            // One variable on both sides lets a store join instead of comparing every pair.
            let x = self.side_as(left, y.value.clone())?;
            self.join(left, x);
            self.join(right, y);
            return Ok(());
        }
        let entities = [left, right].map(|operand| operand.as_cell().map(|(entity, _)| entity));
        if *operator == Operator::Equal
            && matches!(entities, [Some(one), Some(other)] if one != other)
        {
            self.join_by_value(&values, x, y);
            return Ok(());
        }
        let all = |holds: String| format!("NOT {}", exists(&[&x, &y], &format!("!({holds})")));
        let equal = exists(&[&x, &y], &values.same(&x.value, &y.value));
        let (less, greater) = (values.less(&x.value, &y.value), values.less(&y.value, &x.value));
        self.filters.push(match operator {
            Operator::NotEqual => all(values.differ(&x.value, &y.value)),
            Operator::Less => all(less),
            Operator::Greater => all(greater),
            Operator::LessOrEqual => format!("{equal} || {}", all(less)),
            Operator::GreaterOrEqual => format!("{equal} || {}", all(greater)),
            _ => equal,
        });
        self.require(left)?;
        self.require(right)
    }

    /// The ordered families that an operand has in the data.
    fn families(&self, operand: &Operand) -> Vec<Family> {
        let store = self.names.graph().store();
        let values: Vec<Value> = match operand {
            Operand::Constant(constant) => vec![Value::of(constant.as_ref())],
            Operand::Cell(_, path) => {
                let last = if let Path::Sequence(steps) = path { steps.last() } else { Some(path) };
                let index = last
                    .and_then(Path::as_property)
                    .and_then(|property| store.property(store.id(property)?));
                index
                    .iter()
                    .flat_map(|index| index.by_object().groups())
                    .map(|(id, _)| store.value(id))
                    .collect()
            }
            _ => Vec::new(),
        };
        [Family::Number, Family::Date, Family::TimeOfDay]
            .into_iter()
            .filter(|&family| values.iter().any(|value| Family::of(value) == family))
            .collect()
    }
}

fn exists(sides: &[&Side], condition: &str) -> String {
    let bound = || sides.iter().filter(|side| side.triple.is_some());
    let triples: Vec<_> = bound().filter_map(|side| side.triple.as_deref()).collect();
    let known: Vec<_> = bound().map(|side| is_known(&side.value)).collect();
    format!("EXISTS {{ {} FILTER({} && ({condition})) }}", triples.join(" "), known.join(" && "))
}

#[cfg(feature = "sparql")]
fn subquery(query: &str, variable: &str, rule: &Rule) -> Result<String, Error> {
    let (first, select) = crate::context::without_prologue(query, rule)?;
    Ok(match first == variable {
        true => format!("{{ SELECT {first} WHERE {{ {select} }} }}"),
        false => format!(
            "{{ SELECT ({first} AS {variable}) WHERE {{ SELECT {first} WHERE {{ {select} }} }} }}"
        ),
    })
}

#[cfg(not(feature = "sparql"))]
fn subquery(_: &str, _: &str, rule: &Rule) -> Result<String, Error> {
    Err(crate::context::feature_is_off(rule))
}
