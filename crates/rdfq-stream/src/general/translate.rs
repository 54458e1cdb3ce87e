//! From a continuous query to plain SPARQL over the window's triples.

use super::{Algebra, SCORE, SERVICE};
use crate::query::{Query, Slot, timing_at};
use rdfq_core::Error;
use rdfq_core::internal::Cursor;
use rdfq_core::sparql::internal::{parse, tokens};
use spargebra::algebra::{Expression, GraphPattern, OrderExpression};
use spargebra::term::Variable;
use std::sync::Arc;

/// A token and its offset.
type Word<'a> = (usize, &'a str);

fn words(text: &str) -> Vec<Word<'_>> {
    let placed =
        tokens(text).scan(0, |at, token| Some((std::mem::replace(at, *at + token.len()), token)));
    placed.filter(|(_, it)| !it.trim().is_empty() && !it.starts_with('#')).collect()
}

/// Whether it has `F(…)` or an `AS` with no brackets, as the paper's listing does and SPARQL does not.
pub(crate) fn is_in_dialect(text: &str) -> bool {
    let (words, mut depth) = (words(text), 0);
    words.windows(2).any(|pair| {
        depth += i32::from(pair[0].1 == "(") - i32::from(pair[0].1 == ")");
        let is = |word: &str| pair[0].1.eq_ignore_ascii_case(word);
        is("F") && pair[1].1 == "(" || is("AS") && depth == 0 && pair[1].1.starts_with(['?', '$'])
    })
}

pub(crate) fn translate(file: &str, text: &str) -> Result<Query, Error> {
    let (words, cursor) = (words(text), Cursor::new(file, text));
    let is = |at: usize, keyword: &str| {
        words.get(at).is_some_and(|it| it.1.eq_ignore_ascii_case(keyword))
    };
    let after = |from: usize, keyword: &str| (from..words.len()).find(|&at| is(at, keyword));
    let (mut query, mut window, mut plain, mut copied) = (Query::default(), None, String::new(), 0);
    let mut at = 0;
    while let Some(&(start, _)) = words.get(at) {
        let refusal = |cause: &str| cursor.error_at(start, cause);
        let (end, replacement) = if is(at, "REGISTER") {
            let is_whole = is(at + 1, "STREAM") || is(at + 1, "RSTREAM");
            let end = after(at, "AS").filter(|_| is_whole);
            (
                end.ok_or_else(|| {
                    refusal("expected REGISTER RSTREAM name AS; each answer is whole")
                })?,
                "",
            )
        } else if is(at, "FROM") {
            if window.is_some() || !is(at + 1, "NAMED") || !is(at + 2, "WINDOW") {
                return Err(refusal("expected one FROM NAMED WINDOW"));
            }
            let name;
            (name, query.range, query.step) = timing_at(file, text, words[at + 1].0)?;
            window = Some(name);
            (after(at, "]").unwrap_or(at), "")
        } else if is(at, "WINDOW") {
            let name = words.get(at + 1).map(|it| it.1.trim_matches(['<', '>']));
            let known = window
                .as_deref()
                .ok_or_else(|| refusal("expected FROM NAMED WINDOW before this"))?;
            if name != Some(known) {
                return Err(refusal(&format!("the window is called {known}")));
            }
            (at + 1, "")
        } else if is(at, "SERVICE") {
            (after(at, "{").map_or(at, |it| it - 1), SERVICE)
        } else {
            at += 1;
            continue;
        };
        // Blanks keep each line and column where it was, for messages.
        let end_offset = words[end].0 + words[end].1.len();
        let blank = |c: char| if c == '\n' { c } else { ' ' };
        plain.extend([&text[copied..start], replacement]);
        plain.extend(text[start..end_offset].chars().skip(replacement.len()).map(blank));
        (copied, at) = (end_offset, end + 1);
    }
    plain += &text[copied..];
    window.ok_or_else(|| Error::invalid_input(file, "it has no FROM NAMED WINDOW"))?;
    let mut whole = parse(&plain, &[], &[]).map_err(|cause| Error::invalid_input(file, cause))?;
    if let Some((at, name)) = unbound(&words) {
        return Err(cursor.error_at(at, format!("{name} is not in the WINDOW or the SERVICE")));
    }

    let refusal = |cause: &str| Error::invalid_input(file, cause);
    let (spargebra::Query::Select { pattern, .. } | spargebra::Query::Construct { pattern, .. }) =
        &mut whole
    else {
        return Err(refusal("only SELECT and CONSTRUCT can be continuous"));
    };
    break_ties(pattern, true);
    query.variables = vec![String::new(); 3];
    query.patterns = vec![[0, 1, 2].map(Slot::Variable)];
    let keys = match (
        (0..words.len()).filter(|&at| is(at, "SERVICE")).count(),
        join_with_service(pattern),
    ) {
        (0, _) => None,
        (1, Some((local, remote))) => Some(connect(&mut query, local, remote).map_err(refusal)?),
        _ => {
            return Err(refusal(
                "there may be one SERVICE, joined with the WINDOW or OPTIONAL after it",
            ));
        }
    };
    query.algebra = Some(Arc::new(Algebra { whole, keys }));
    Ok(query)
}

/// A variable that only expressions and clauses outside the patterns have, which is a misspelling.
fn unbound<'a>(words: &[Word<'a>]) -> Option<Word<'a>> {
    // For each open bracket, whether a variable in it is matched.
    let (mut open, mut is_expression, mut bound, mut used) =
        (Vec::new(), false, Vec::new(), Vec::new());
    for (at, &(place, word)) in words.iter().enumerate() {
        let is_pattern = open.last() == Some(&true);
        let is = |word: &str, keyword| word.eq_ignore_ascii_case(keyword);
        match word {
            "{" => open.push(at == 0 || !is(words[at - 1].1, "CONSTRUCT")),
            "(" => open.push(!std::mem::take(&mut is_expression) && is_pattern),
            "}" | ")" => _ = open.pop(),
            _ if !word.starts_with(['?', '$']) || word.len() == 1 => {
                is_expression |= is(word, "FILTER") || is(word, "BIND")
            }
            _ if is_pattern || at > 0 && is(words[at - 1].1, "AS") => bound.push(&word[1..]),
            _ => used.push((place, word)),
        }
        is_expression &= word != "{";
    }
    let has_trailing_values = words.iter().any(|it| it.1.eq_ignore_ascii_case("VALUES"));
    used.into_iter().find(|it| !bound.contains(&&it.1[1..]) && !has_trailing_values)
}

/// Sorts by what is selected after all else, so that the answer is the same in every run. Also
/// selects the first sort key as the score, unless that would keep equal rows apart.
fn break_ties(pattern: &mut GraphPattern, may_score: bool) {
    match pattern {
        GraphPattern::Slice { inner, .. } => break_ties(inner, may_score),
        GraphPattern::Distinct { inner } | GraphPattern::Reduced { inner } => {
            break_ties(inner, false)
        }
        GraphPattern::Project { inner, variables } => {
            let (mut rows, mut keys) = match std::mem::take(&mut **inner) {
                GraphPattern::OrderBy { inner, expression } => (inner, expression),
                unsorted => (unsorted.into(), Vec::new()),
            };
            let score = keys.first().filter(|_| may_score).cloned();
            keys.extend(
                variables.iter().map(|it| OrderExpression::Asc(Expression::Variable(it.clone()))),
            );
            if let Some(OrderExpression::Asc(expression) | OrderExpression::Desc(expression)) =
                score
            {
                let variable = Variable::new_unchecked(SCORE);
                variables.push(variable.clone());
                rows = GraphPattern::Extend { inner: rows, variable, expression }.into();
            }
            **inner = GraphPattern::OrderBy { inner: rows, expression: keys };
        }
        _ => {}
    }
}

/// What the service is joined with, and the service's own pattern.
fn join_with_service(pattern: &GraphPattern) -> Option<(&GraphPattern, &GraphPattern)> {
    use GraphPattern as P;
    match pattern {
        P::Join { left, right } if let P::Service { inner, .. } = &**left => Some((right, inner)),
        P::Join { left, right } | P::LeftJoin { left, right, .. } | P::Minus { left, right }
            if let P::Service { inner, .. } = &**right =>
        {
            Some((left, inner))
        }
        P::Join { left, right }
        | P::LeftJoin { left, right, .. }
        | P::Minus { left, right }
        | P::Union { left, right } => join_with_service(left).or_else(|| join_with_service(right)),
        P::Filter { inner, .. }
        | P::Extend { inner, .. }
        | P::OrderBy { inner, .. }
        | P::Project { inner, .. }
        | P::Distinct { inner }
        | P::Reduced { inner }
        | P::Slice { inner, .. }
        | P::Group { inner, .. } => join_with_service(inner),
        _ => None,
    }
}

/// Fills in the query's service, and gives the query for the entries that a window needs.
fn connect(
    query: &mut Query,
    local: &GraphPattern,
    remote: &GraphPattern,
) -> Result<spargebra::Query, &'static str> {
    let in_scope = |pattern: &GraphPattern| {
        let mut all = std::collections::BTreeSet::new();
        pattern.on_in_scope_variable(|it| _ = all.insert(it.clone()));
        all
    };
    let own = in_scope(local);
    let (key, values): (Vec<Variable>, Vec<_>) =
        in_scope(remote).into_iter().partition(|it| own.contains(it));
    if key.is_empty() {
        return Err("the WINDOW and the SERVICE need a variable in both");
    }
    query.service.pattern = remote.to_string();
    query.service.key = (3..3 + key.len()).collect();
    query.service.values = (3 + key.len()..).take(values.len()).collect();
    query.variables.extend(key.iter().chain(&values).map(|it| it.as_str().to_owned()));
    let pattern = GraphPattern::Project { inner: local.clone().into(), variables: key };
    Ok(spargebra::Query::Select { dataset: None, pattern, base_iri: None })
}
