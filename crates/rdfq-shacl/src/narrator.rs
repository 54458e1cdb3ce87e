//! From failures to results, with their messages and details.

use crate::ValidationResult;
use crate::condition::{Breach, repeated};
use crate::evaluate::{Evaluator, Failure};
use crate::model::Constraint;
use crate::probe::ConstraintId;
use crate::report::Cause;
use crate::words::Words;
use rdfq_core::internal::{Stop, count, list};
use rdfq_core::path::{Path, internal::Walk};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How many levels of nested shapes a result explains.
const DEEPEST_DETAIL: usize = 2;
const MOST_DETAILS_PER_SHAPE: usize = 10;

pub(crate) struct Narrator {
    words: Arc<Words>,
    root: usize,
    /// By constraint, and by whether its result is a detail.
    causes: FxHashMap<(ConstraintId, bool), Arc<Cause>>,
}

impl Narrator {
    pub fn new(words: &Arc<Words>, root: usize) -> Self {
        Self { words: words.clone(), root, causes: FxHashMap::default() }
    }

    /// `depth` is 0 unless the result is a detail of another.
    pub fn result(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        failure: Failure,
        depth: usize,
    ) -> Result<ValidationResult, Stop> {
        let branches = self.details(evaluator, &failure, depth)?;
        Ok(ValidationResult {
            location: None,
            cause: self.cause(ConstraintId::of(&failure), depth > 0),
            finding: explain(&self.words, evaluator, &failure, &branches)?,
            entity: evaluator.plan.data.graph.term(failure.claim.1).to_term(),
            own_path: failure.breach.property.map(Path::from),
            value: failure.breach.value,
            graph: None,
            details: branches.into_iter().flatten().collect(),
        })
    }

    fn cause(&mut self, id: ConstraintId, is_detail: bool) -> Arc<Cause> {
        let (words, root) = (&self.words, self.root);
        let cause = self.causes.entry((id, is_detail)).or_insert_with(|| {
            let shape = &words.shapes.shapes[id.shape];
            let constraint = &shape.constraints[id.constraint];
            let sentence = match is_detail {
                true => words.own_clause(shape, constraint),
                false => words.sentence(&words.shapes.shapes[root], shape, constraint),
            };
            let component = constraint.component();
            Arc::new(Cause { words: words.clone(), root, id, component, sentence })
        });
        cause.clone()
    }

    /// For each of the constraint's shapes, why the value fails it.
    fn details(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        failure: &Failure,
        depth: usize,
    ) -> Result<Vec<Vec<ValidationResult>>, Stop> {
        use Constraint as C;
        let plan = evaluator.plan;
        let constraint = &plan.shapes.shapes[failure.claim.0].constraints[failure.constraint];
        let value = || plan.data.graph.id(failure.breach.value.as_ref()?);
        let mut branches = Vec::new();
        match constraint {
            _ if depth == DEEPEST_DETAIL => {}
            C::UniqueMembers => {
                let members = value().and_then(|list| plan.data.members(list));
                let twice = repeated(members.unwrap_or_default()).into_iter().map(|member| {
                    let member = plan.data.breach_by(member);
                    let label = member.value.as_ref().map(|it| self.words.label(it));
                    let breach = Breach { message: label.map(|it| it + " is repeated"), ..member };
                    Failure { breach, ..failure.clone() }
                });
                branches.push(twice.collect());
            }
            C::Not(_) | C::Expression(_) => {}
            _ if constraint.shapes().is_empty() => {}
            _ => {
                let nodes =
                    value().and_then(|it| evaluator.subjects(failure.claim, constraint, it));
                let Some(nodes) = nodes else { return Ok(Vec::new()) };
                for &shape in constraint.shapes() {
                    let mut failures = Vec::new();
                    nodes
                        .iter()
                        .try_for_each(|&it| evaluator.failures((shape, it), &mut failures))?;
                    branches.push(failures);
                }
            }
        }
        let depth = if matches!(constraint, C::UniqueMembers) { DEEPEST_DETAIL } else { depth + 1 };
        let told = |failures: Vec<Failure>| {
            let first = failures.into_iter().take(MOST_DETAILS_PER_SHAPE);
            first.map(|failure| self.result(evaluator, failure, depth)).collect()
        };
        branches.into_iter().map(told).collect()
    }
}

fn explain(
    words: &Words,
    evaluator: &mut Evaluator<'_>,
    Failure { claim, constraint: at, breach }: &Failure,
    branches: &[Vec<ValidationResult>],
) -> Result<String, Stop> {
    use Constraint as C;
    let (plan, shape) = (evaluator.plan, &words.shapes.shapes[claim.0]);
    let (graph, constraint) = (&plan.data.graph, &shape.constraints[*at]);
    if let Some(message) = &breach.message {
        return Ok(message.clone());
    }
    let path = breach.property.clone().map(Path::from).or(shape.path.clone());
    let path = path.map(|path| words.path(&path));
    let value = breach.value.as_ref().map(|value| match constraint {
        C::Datatype(_) if value.text().len() < 80 => words.exact(value),
        _ => words.label(value),
    });
    let subject = match (path, value) {
        (Some(path), Some(value)) => format!("{path} {value}"),
        (Some(path), None) => path,
        (None, _) => "it".into(),
    };
    let listed = |ids: &[_]| {
        let terms: Vec<_> = ids.iter().take(8).map(|&id| graph.term(id).to_term()).collect();
        if ids.is_empty() { "none".into() } else { words.listed(&terms, ids.len(), "and") }
    };
    let mut counted = || {
        Ok(match &*evaluator.values(*claim)?.unwrap_or(vec![claim.1].into()) {
            [] => format!("{subject} has no value"),
            ids => {
                format!("{subject} has {} ({})", count(ids.len(), "value", "values"), listed(ids))
            }
        })
    };
    Ok(match constraint {
        C::MinCount(1) => counted()?,
        C::MinCount(least) => format!("{}, but needs at least {least}", counted()?),
        C::MaxCount(most) => format!("{}, but may have at most {most}", counted()?),
        C::Closed(_) | C::ClosedByTypes(..) => {
            format!("{subject} is not allowed: the shape is closed")
        }
        C::Equals(_) | C::Before(..) => {
            let others = graph.objects(claim.1, plan.bound[claim.0].operands[*at][0]);
            format!("{} ({})", words.denial(&subject, constraint), listed(others))
        }
        C::Compare(_, path) => {
            let others = Walk::new(path, graph).values(claim.1, graph);
            format!("{} ({})", words.denial(&subject, constraint), listed(&others))
        }
        C::UniqueValuesFor(key) => {
            let key = list(key.iter().map(|it| words.path(&it.clone().into())), "and");
            let twin = breach.value.as_ref().map(|twin| words.exact(twin));
            format!("{} has the same {key}", twin.unwrap_or_default())
        }
        C::Expression(_) => words.denial(&subject, constraint),
        C::MemberShape(_)
            if breach.value.as_ref().and_then(|it| plan.data.members(graph.id(it)?)).is_none() =>
        {
            format!("{subject} is not a list")
        }
        C::Qualified { .. } | C::SomeValue(_) => {
            let path = shape.path.as_ref().map_or("it".into(), |path| words.path(path));
            format!("{}; expected: {}", counted()?, words.clause(&path, constraint, 0))
        }
        C::Not(_) if words.implication(constraint).is_some() => {
            format!("{subject} is an exception; expected: {}", words.clause("it", constraint, 0))
        }
        C::Not(_) => {
            format!("{subject} is forbidden; expected: {}", words.clause("it", constraint, 0))
        }
        _ if constraint.shapes().is_empty() => words.denial(&subject, constraint),
        _ => {
            let verdict = match constraint {
                C::Or(_) => "fits no alternative".into(),
                C::Xone(_) => "must fit exactly one alternative".into(),
                C::MemberShape(_) => "has a member that does not fit".into(),
                C::ReifierShape(_) => "has an annotation that does not fit".into(),
                C::Node(other) | C::NodeByExpression(other) => {
                    format!("does not conform to {}", words.exact(&words.shapes.shapes[*other].id))
                }
                _ => "does not fit all its shapes".to_owned(),
            };
            let reasons = branches.iter().zip(1..).map(|(details, number)| {
                let reason = details.first().map_or("it fits", ValidationResult::message);
                if branches.len() == 1 { reason.into() } else { format!("({number}) {reason}") }
            });
            match reasons.collect::<Vec<_>>().join("; ") {
                reasons if reasons.is_empty() => format!("{subject} {verdict}"),
                reasons => format!("{subject} {verdict}: {reasons}"),
            }
        }
    })
}
