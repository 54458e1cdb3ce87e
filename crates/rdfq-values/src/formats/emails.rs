//! E-mail addresses that cannot be any.

use crate::Check;
use crate::column::{Case, Column};
use crate::data::Data;
use rdfq_check::{Evidence, Role};
use rustc_hash::FxHashSet;

const FEWEST_CELLS: usize = 10;

pub(crate) fn doubts(_: &Data<'_>, column: &Column<'_>) -> Vec<Evidence> {
    let sample = column.by_object.keys().iter().step_by(column.len() / 50 + 1);
    let are_addresses: Vec<_> =
        sample.map(|&it| domain(column.context.text(it)).is_some()).collect();
    let valid = are_addresses.iter().filter(|it| **it).count();
    if column.role == Role::Link
        || column.len() < FEWEST_CELLS
        || 5 * valid < 4 * are_addresses.len()
    {
        return Vec::new();
    }
    let domains: FxHashSet<_> = column.texts().filter_map(|it| domain(it.1)).collect();
    // A list of addresses, or one with its owner's name, is no mistake.
    let has_address = |text: &str| {
        text.split([' ', ';', ',', '/', '<', '>', '\n']).any(|it| domain(it).is_some())
    };
    let broken = column.texts().filter(|(_, text)| !has_address(text) && !text.contains("://"));
    let doubts = broken.flat_map(|(value, text)| {
        let reason = match text.matches('@').count() {
            0 => "it has no @",
            1 => "what stands round its @ is no name and domain",
            _ => "it has more than one @",
        };
        let case = Case {
            check: Check::MalformedEmail,
            claim: format!("{} has values that are no e-mail addresses", column.name),
            reason: reason.to_owned(),
            chance: 0.9,
            new: mended(text, &domains).map(|it| column.like(value, &it)),
        };
        column.doubts(column.cells_with(value), &case)
    });
    doubts.collect()
}

/// That of a well-formed address.
fn domain(address: &str) -> Option<&str> {
    let (name, domain) = address.split_once('@')?;
    let is_label = |it: &str| !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || c == '-');
    let is_name = !name.is_empty() && !name.contains([' ', ',', ';', '<']);
    (is_name && domain.contains('.') && domain.split('.').all(is_label)).then_some(domain)
}

/// A guess at a domain must be one that other addresses have.
fn mended(text: &str, domains: &FxHashSet<&str>) -> Option<String> {
    let slips = [("@@", "@"), (" at ", "@"), ("(at)", "@"), ("[at]", "@"), ("..", "."), (" ", "")];
    let plain = slips.iter().fold(text.to_owned(), |text, (slip, meant)| text.replace(slip, meant));
    if domain(&plain).is_some() {
        return Some(plain);
    }
    let with_point = plain.replace(',', ".");
    let with_at = plain
        .char_indices()
        .skip(1)
        .map(|(at, _)| format!("{}@{}", plain[..at].trim_end_matches('.'), &plain[at..]));
    with_at.chain([with_point]).find(|it| domain(it).is_some_and(|it| domains.contains(it)))
}
