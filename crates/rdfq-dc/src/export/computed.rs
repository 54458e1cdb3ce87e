//! Formulas, lists and patterns as SPARQL conditions.

use super::values::Values;
use crate::formula::{Notation, leeway};
use crate::rule::{Operand, Operator, Predicate};
use rdfq_core::Error;
use rdfq_core::internal::{Value, sparql_term};
use rdfq_core::path::Path;
use rdfq_views::internal::relation::Family;

/// `variable` gives the one that holds a value of a path, and `place` names the rule.
pub(super) fn condition(
    predicate: &Predicate,
    variable: &dyn Fn(&Path) -> String,
    place: &str,
) -> Result<String, Error> {
    let notation = Notation {
        cell: &|_, path| variable(path),
        length: &|it| format!("STRLEN(STR({it}))"),
        times: "*",
    };
    let side = |operand: &Operand| match operand {
        Operand::Cell(_, path) => Ok(variable(path)),
        Operand::Constant(value) => sparql_term(value, place),
        Operand::Formula(formula) => Ok(format!("({})", formula.expression.written(&notation))),
        Operand::List(_) => Ok(String::new()),
    };
    let (left, right) = (
        side(&predicate.left)?,
        predicate.right.as_ref().map(side).transpose()?.unwrap_or_default(),
    );
    let is_listed = || {
        let Some(Operand::List(members)) = &predicate.right else { return Ok(String::new()) };
        let is_member = |member: &rdfq_core::Term| {
            let family =
                Some(Family::of(&Value::of(member.as_ref()))).filter(|&it| it != Family::Unordered);
            Ok(Values { shared: family.into_iter().collect() }
                .same(&left, &sparql_term(member, place)?))
        };
        Ok::<_, Error>(
            members.iter().map(is_member).collect::<Result<Vec<_>, Error>>()?.join(" || "),
        )
    };
    let (gap, least) = (format!("({left} - {right})"), leeway(0.0, predicate.places()));
    let leeway = format!("({least:e} + {:e} * ABS({left}))", leeway(1.0, None));
    Ok(match predicate.operator {
        Operator::In => is_listed()?,
        Operator::NotIn => format!("!({})", is_listed()?),
        Operator::Matches => format!("REGEX(STR({left}), {right})"),
        Operator::NotMatches => format!("!REGEX(STR({left}), {right})"),
        Operator::Equal => format!("ABS{gap} <= {leeway}"),
        Operator::NotEqual => format!("ABS{gap} > {leeway}"),
        Operator::Less => format!("{gap} < -{leeway}"),
        Operator::LessOrEqual => format!("{gap} <= {leeway}"),
        Operator::Greater => format!("{gap} > {leeway}"),
        _ => format!("{gap} >= -{leeway}"),
    })
}
