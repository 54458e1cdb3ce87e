//! One rule as a SPARQL graph pattern with the same meaning for missing and many-valued cells.
//!
//! "Shares a value" is an EXISTS, and "every value is below every value" a NOT EXISTS. Comparing by
//! value and not by term is only written out for properties that have numbers or dates in the data.

use super::is_known;
use crate::rule::{Entity, Operand, Operator, Predicate, Rule};
use rdfq_core::Error;
use rdfq_core::internal::{Names, Value, sparql_term, xsd};
use rdfq_core::path::Path;
use rdfq_core::relation::Family;

pub(super) struct Pattern<'a> {
    rule: &'a Rule,
    /// The variable for `a`.
    first: &'a str,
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
    pub fn of(rule: &'a Rule, first: &'a str, names: &'a Names) -> Result<Vec<String>, Error> {
        let mut pattern = Self {
            rule,
            first,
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
                pattern.joins.push(subquery(query, variable, rule)?);
            } else if !pattern.is_bound[entity as usize] {
                pattern
                    .joins
                    .push(format!("{variable} ?any_property_{entity} ?any_value_{entity} ."));
            }
        }
        pattern.filters.extend(rule.is_about_pairs().then(|| format!("!sameTerm({first}, ?b)")));
        Ok(pattern
            .joins
            .into_iter()
            .chain(pattern.filters.iter().map(|filter| format!("FILTER({filter})")))
            .collect())
    }

    fn entity(&self, entity: Entity) -> &'a str {
        if entity == Entity::A { self.first } else { "?b" }
    }

    fn side(&mut self, operand: &Operand) -> Result<Side, Error> {
        self.variable_count += 1;
        self.side_as(operand, format!("?v{}", self.variable_count))
    }

    fn side_as(&self, operand: &Operand, value: String) -> Result<Side, Error> {
        match operand {
            Operand::Constant(constant) => {
                Ok(Side { value: sparql_term(constant, &self.rule.place())?, triple: None })
            }
            Operand::Cell(entity, path) => {
                path.properties()
                    .into_iter()
                    .try_for_each(|property| sparql_term(property, &self.rule.place()).map(drop))?;
                Ok(Side {
                    triple: Some(format!("{} {path} {value} .", self.entity(*entity))),
                    value,
                })
            }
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

    fn require(&mut self, operand: &Operand) -> Result<(), Error> {
        let side = self.side(operand)?;
        self.join(operand, side);
        Ok(())
    }

    fn add(&mut self, Predicate { left, operator, right }: &Predicate) -> Result<(), Error> {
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

/// Comparisons of two values, none of which can raise an error.
struct Values {
    shared: Vec<Family>,
}

impl Values {
    /// The condition of each family that both sides have, under a guard for that family.
    fn any(&self, x: &str, y: &str, condition: impl Fn(Family) -> String) -> Vec<String> {
        let guarded = |&family: &Family| {
            format!(
                "COALESCE({} && {} && {}, false)",
                is_in(family, x),
                is_in(family, y),
                condition(family)
            )
        };
        self.shared.iter().map(guarded).collect()
    }

    fn same(&self, x: &str, y: &str) -> String {
        let by_value = self.any(x, y, |family| match family {
            Family::Number => format!("{x} = {y}"),
            _ => format!("DATATYPE({x}) = DATATYPE({y}) && {x} = {y}"),
        });
        [vec![format!("sameTerm({x}, {y})")], by_value].concat().join(" || ")
    }

    fn less(&self, x: &str, y: &str) -> String {
        let below = self.any(x, y, |family| below(family, x, y));
        if below.is_empty() { "false".to_owned() } else { below.join(" || ") }
    }

    fn differ(&self, x: &str, y: &str) -> String {
        let clashes = self.any(x, y, |family| match family {
            Family::Number => format!("{x} = {y}"),
            _ => format!("!COALESCE({} || {}, false)", below(family, x, y), below(family, y, x)),
        });
        format!("!({})", [vec![format!("sameTerm({x}, {y})")], clashes].concat().join(" || "))
    }
}

fn is_in(family: Family, value: &str) -> String {
    let datatypes: &[_] = match family {
        Family::Date => &["date", "dateTime", "gYear", "gYearMonth"],
        Family::TimeOfDay => &["time"],
        _ => return format!("isNumeric({value})"),
    };
    let iris: Vec<_> = datatypes.iter().map(|name| format!("<{}{name}>", xsd::NAMESPACE)).collect();
    format!("DATATYPE({value}) IN ({})", iris.join(", "))
}

/// SPARQL cannot compare a year with a date, so each becomes a number such as 19500699 for its last
/// day, or 19500600 for its first.
fn below(family: Family, x: &str, y: &str) -> String {
    if family != Family::Date {
        return format!("{x} < {y}");
    }
    let day_number = |value: &str, padding: &str| {
        let integer = format!("<{}>", xsd::INTEGER);
        let year = format!(r#"{integer}(REPLACE(STR({value}), "^(-?[0-9]+).*$", "$1"))"#);
        let rest = format!(
            r#"REPLACE(REPLACE(STR({value}), "^-?[0-9]+|T.*$|Z$|[+-][0-9]+:[0-9]+$", ""), "-", "")"#
        );
        format!(r#"({year} * 10000 + {integer}(SUBSTR(CONCAT({rest}, "{padding}"), 1, 4)))"#)
    };
    let are_instants = format!("DATATYPE({x}) = <{0}> && DATATYPE({y}) = <{0}>", xsd::DATE_TIME);
    format!("IF({are_instants}, {x} < {y}, {} < {})", day_number(x, "9999"), day_number(y, "0000"))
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
