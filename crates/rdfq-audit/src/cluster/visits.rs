//! Bringing together the entities that may break a rule about pairs.
//!
//! Their cards meet by key. Where those of one key disagree, the entities are summoned to the piece
//! that holds the cards, and are judged there for that rule.

use super::job::{Job, Scope};
use super::letter::{Kind, Letter, Outbox, Post, of_kind};
use super::neighbours::{Sketcher, ids};
use super::piece::{self, triples_of};
use rdfq_core::{Error, Graph};
use rdfq_dc::internal::{Card, cards};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// A group with more than this for each piece stays at home, where it has witnesses enough.
const ENOUGH_AT_HOME: usize = 50;

/// By the position of a rule, its number of cards and of distinct keys.
pub(super) type Tally = BTreeMap<u32, [u64; 2]>;

fn key_of(card: &Card) -> [u32; 3] {
    [card.rule, (card.key >> 32) as u32, card.key as u32]
}

fn own_cards(job: &Job, here: u32, letters: &[Letter<'_>]) -> Result<(Graph, Vec<Card>), Error> {
    let placing = job.placing;
    let graph = piece::piece(job, letters, move |key| placing.home(key) == here);
    let cards = cards(&job.all_rules(&graph)?, &graph)?;
    Ok((graph, cards))
}

pub(super) fn deal_cards(job: &Job, here: u32, letters: &[Letter<'_>]) -> Result<Post, Error> {
    let mut outbox = Outbox::new(here);
    for card in own_cards(job, here, letters)?.1 {
        let [rule, high, low] = key_of(&card);
        outbox.send(low % job.placing.pieces, Kind::Card, &[], &[rule, high, low, card.rest]);
    }
    Ok(outbox.seal())
}

/// The key, the rest and the home of each card, in order.
fn received(letters: &[Letter<'_>]) -> Vec<([u32; 3], u32, u32)> {
    let cards = of_kind(letters, Kind::Card).flat_map(|it| {
        it.rows().map(|[rule, high, low, rest]| ([rule, high, low], rest, it.sender))
    });
    let mut cards = Vec::from_iter(cards);
    cards.sort_unstable();
    cards
}

pub(super) fn tally(letters: &[Letter<'_>]) -> Tally {
    let mut tally = Tally::new();
    for group in received(letters).chunk_by(|a, b| a.0 == b.0) {
        let [cards, keys] = tally.entry(group[0].0[0]).or_default();
        *cards += group.len() as u64;
        *keys += 1;
    }
    tally
}

pub(super) fn summon(job: &Job, here: u32, letters: &[Letter<'_>]) -> Post {
    let mut outbox = Outbox::new(here);
    for group in received(letters).chunk_by(|a, b| a.0 == b.0) {
        let (key, disagrees) = (group[0].0, group[0].1 != group[group.len() - 1].1);
        let is_small = group.len() <= ENOUGH_AT_HOME * job.placing.pieces as usize;
        if disagrees && is_small && !job.refuted.contains(&key[0]) {
            group.iter().for_each(|&(.., home)| outbox.send(home, Kind::Summons, &[], &key));
        }
    }
    outbox.seal()
}

/// Sends each summoned entity, with all that this piece has for its sake.
pub(super) fn travel(job: &Job, here: u32, letters: &[Letter<'_>]) -> Result<Post, Error> {
    let summonses =
        of_kind(letters, Kind::Summons).flat_map(|it| it.rows().map(|key| (key, it.sender)));
    let hosts: FxHashMap<[u32; 3], u32> = summonses.collect();
    if hosts.is_empty() {
        return Ok(Post::new());
    }
    let (graph, cards) = own_cards(job, here, letters)?;
    let (store, sketcher) = (graph.store(), Sketcher::new(job, Scope::Whole, &graph));
    let backward = ids(store, &job.learnt.backward);
    let (mut outbox, mut sent, mut sketched) =
        (Outbox::new(here), FxHashSet::default(), FxHashSet::default());
    for (&Card { entity, rule, .. }, &host) in
        cards.iter().filter_map(|it| Some((it, hosts.get(&key_of(it))?)))
    {
        outbox.send(host, Kind::Visit, &[store.term(entity)], &[rule]);
        outbox.send(here, Kind::Leave, &[store.term(entity)], &[rule]);
        if host == here || !sent.insert((host, entity)) {
            continue;
        }
        let linked =
            triples_of(store, entity).map(|it| it[2]).filter(|&it| sketched.insert((host, it)));
        let incoming = backward
            .iter()
            .filter_map(|&it| Some([*store.subjects(it, entity).first()?, it, entity]));

        for triple in triples_of(store, entity)
            .chain(linked.flat_map(|it| sketcher.sketch(it)))
            .chain(incoming)
        {
            outbox.send_triple(host, store, triple);
        }
    }
    Ok(outbox.seal())
}
