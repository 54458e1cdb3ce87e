//! Cells of a database that repeat a cell of the row which their foreign key names, and differ from it.

use rdfq_check::internal::discovered_odds;
use rdfq_check::prose::{count, thousands};
use rdfq_check::{
    BoxError, Context, Detector, Dossier, Edit, Evidence, Node, Origin, Property, Site, TermKind,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The odds that a cell which differs is an error, where one in 200 does.
const USUAL_ODDS: f64 = 8.0;
const LEAST_ROWS: usize = 30;
const MOST_EXCEPTIONS: f64 = 0.05;
/// The exceptions must be this many times rarer than if the links were shuffled.
const LEAST_LIFT: f64 = 5.0;

pub(crate) struct Echoes;

/// A row, the row that it refers to, and the value of each.
type Pair = [Node; 4];

impl Detector for Echoes {
    fn code(&self) -> &str {
        "unlike-reference"
    }

    fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError> {
        for link in context.properties().filter(|it| context.text(it.node()).contains("#ref-")) {
            let columns = |rows: &[Node]| {
                BTreeSet::from_iter(rows.iter().flat_map(|&it| context.properties_of(it)).copied())
            };
            let (own, others) =
                (columns(link.by_subject().keys()), columns(link.by_object().keys()));
            let name = |column| context.bare_name(column).to_lowercase();
            for (&copy, &original) in
                own.iter().flat_map(|copy| others.iter().map(move |it| (copy, it)))
            {
                if copy != original && name(copy).ends_with(&name(original)) {
                    dossier.extend(differences(context, link, [copy, original]));
                }
            }
        }
        Ok(())
    }
}

fn pairs(context: &Context, link: Property<'_>, [copy, original]: [Node; 2]) -> Vec<Pair> {
    let cell = |row, column| match context.values(row, column) {
        &[only] if context.kind(only) == TermKind::Literal => Some(only),
        _ => None,
    };
    link.by_subject()
        .pairs()
        .filter_map(|(row, other)| Some([row, other, cell(row, copy)?, cell(other, original)?]))
        .collect()
}

fn differences(
    context: &Context,
    link: Property<'_>,
    columns @ [copy, original]: [Node; 2],
) -> Vec<Evidence> {
    let pairs = pairs(context, link, columns);
    let (mut uses, mut by_other) =
        (FxHashMap::<_, [f64; 2]>::default(), FxHashMap::<_, Vec<_>>::default());
    for &[_, other, own, theirs] in &pairs {
        uses.entry(own).or_default()[0] += 1.0;
        uses.entry(theirs).or_default()[1] += 1.0;
        by_other.entry(other).or_default().push(own);
    }
    let (rows, odd) =
        (pairs.len() as f64, Vec::from_iter(pairs.iter().filter(|it| it[2] != it[3])));
    let by_chance = rows - uses.values().map(|it| it[0] * it[1]).sum::<f64>() / rows;
    if pairs.len() < LEAST_ROWS
        || odd.len() as f64 > (MOST_EXCEPTIONS * rows).min(by_chance / LEAST_LIFT)
    {
        return Vec::new();
    }
    let odds = discovered_odds(USUAL_ODDS, [pairs.len(), odd.len()]);
    let claim = format!(
        "{} is the {} of the row that {} names",
        context.name(copy),
        context.name(original),
        context.name(link.node())
    );
    let agreeing = format!(
        "the two agree in {} of {} rows",
        thousands(pairs.len() - odd.len()),
        thousands(pairs.len())
    );
    let doubt = Evidence::new("unlike-reference", claim).with_origin(Origin::Discovered);
    let doubt = doubt.with_counts(pairs.len(), odd.len()).with_estimate(odds / (1.0 + odds));
    let mut blamed = BTreeSet::new();
    let evidence = |&[row, other, own, theirs]: &Pair| {
        let [own_fact, their_fact] =
            [[row, copy, own], [other, original, theirs]].map(|it| context.triple(it));
        let copies = &by_other[&other];
        // Where all its copies agree against it, the original may have changed since, or be what is wrong.
        if copies.len() > 1 && copies.iter().all(|&it| it == own) {
            let reason = format!(
                "the {} that refer to it have {}; {agreeing}",
                count(copies.len(), "row", "rows"),
                context.label(own)
            );
            let evidence =
                doubt.clone().at(Site::Value(their_fact)).with_alternative(context.term(own));
            return blamed
                .insert(other)
                .then(|| evidence.with_witnesses(context.entities([row])).with_reason(reason));
        }
        let reason = format!("{} has {}; {agreeing}", context.label(other), context.label(theirs));
        let evidence = doubt.clone().at(Site::Value(own_fact.clone())).at(Site::Value(their_fact));
        let evidence = evidence.with_edit(Edit::replace(own_fact, context.term(theirs)));
        Some(evidence.with_witnesses(context.entities([other])).with_reason(reason))
    };
    odd.into_iter().filter_map(evidence).collect()
}
