//! The audit in pieces finds what the audit in one does.
#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    reason = "it reads the corpus, and prints figures"
)]

use rayon::prelude::*;
use rdfq::cluster::{Cluster, Post, audit_on, deal, work};
use rdfq::{Audit, Error, Finding, Graph, Report, Term};
use std::collections::{BTreeMap, BTreeSet};

/// Its number of pieces.
struct InProcess(u32);

impl Cluster for InProcess {
    type Mail = Post;

    fn exchange(&self, order: &str, mails: &[&Post]) -> Result<Post, Error> {
        let task = |piece| {
            let letters = mails.iter().copied().flatten().filter(|it| it.0 == piece);
            work(order, piece, &Vec::from_iter(letters.map(|it| &it.1)))
        };
        Ok((0..self.0).into_par_iter().map(task).collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn collect(&self, order: &str, mails: &[&Post]) -> Result<Vec<Vec<u8>>, Error> {
        Ok(self.exchange(order, mails)?.into_iter().map(|it| it.1).collect())
    }
}

fn in_pieces(graph: &Graph, pieces: u32, sample: usize) -> Report {
    audit_on(&InProcess(pieces), &deal(graph, pieces), pieces, sample).unwrap()
}

/// By id, leaving out the kinds that `spread` says it does.
fn likely<'a>(report: &'a Report, spread: &Report) -> BTreeMap<&'a str, &'a Finding> {
    let notice = spread.incomplete().unwrap().to_string();
    let left_out = BTreeSet::from_iter(notice.split([' ', ',']));
    let found = report.findings().filter(|it| it.score() >= 0.5 && !left_out.contains(it.kind()));
    found.map(|it| (it.id(), it)).collect()
}

/// People in towns of twenty, with one fault of each sort. Badges repeat too often for a key.
fn people(seed: u64) -> Graph {
    let (mut random, mut text) = (
        fastrand::Rng::with_seed(seed),
        String::from(
            "PREFIX : <http://example.org/> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n",
        ),
    );
    for firm in 0..300 {
        text += &format!(
            ":firm{firm} a :Firm ; :founded \"{}-01-02\"^^xsd:date .\n",
            1800 + firm * 2 / 3
        );
    }
    for n in 0..4000 {
        let (town, firm) = (n / 20, random.usize(..300));
        let country =
            ["Chile", "Ghana", "Nepal", "Spain", "Tonga"][(town + usize::from(n == 77)) % 5];
        let hired = 1800 + firm * 2 / 3 + if n == 1500 { 0 } else { 3 + random.usize(..20) }
            - 2 * usize::from(n == 1500);
        let (space, twin) = (if n == 9 { " " } else { "" }, if n % 25 == 1 { n - 1 } else { n });
        text += &format!(
            ":p{n} a :Person ; :town :town{town} ; :country :{country} ; :firm :firm{firm} ; :badgeId \"B{twin:04}\" ;
                :hired \"{hired}-03-{:02}\"^^xsd:date ; :status \"{}{space}\" .\n",
            1 + n % 28, ["active", "retired"][random.usize(..2)],
        );
    }
    text += ":p20 :status 'active', 'retired' . :p30 :likes <http://example.org/J&uuml;lich> .
        <http://example.org/J&uuml;lich> :near :town1 . :p31 :likes <http://example.org/%zz> .";
    Graph::from_turtle(&text).unwrap()
}

#[test]
fn a_fault_is_found_wherever_its_witnesses_are() {
    for (seed, pieces) in [(1, 1), (2, 7), (3, 40)] {
        let graph = people(seed);
        let (whole, spread) =
            (Audit::new().run(&graph).unwrap(), in_pieces(&graph, pieces, 15_000));
        let found = likely(&spread, &spread);
        assert!(
            found.keys().eq(likely(&whole, &spread).keys()),
            "{pieces} pieces: {:?}",
            Vec::from_iter(found.values().map(|it| it.to_string()))
        );
        let entities =
            BTreeSet::from_iter(found.values().filter_map(|it| it.entity()).map(Term::text));
        for person in [9, 20, 30, 31, 1500] {
            assert!(entities.contains(&*format!("http://example.org/p{person}")), "{person}");
        }
        // In 40 pieces, hardly any two people of one town are at home together.
        let outvoted = |report: &Report| {
            let mut findings = report.findings().filter(|it| it.group().contains("same town"));
            (
                findings.next().map(|it| (it.id().to_owned(), it.headline().to_owned())).unwrap(),
                findings.count(),
            )
        };
        assert_eq!(outvoted(&spread), outvoted(&whole));
        let mended = |it: &Report| Vec::from_iter(it.safe_patch().apply(&graph).unwrap().triples());
        assert_eq!(mended(&spread), mended(&whole));
        let [json, expected] = [&spread, &whole].map(|it| serde_json::to_value(it).unwrap());
        assert_eq!((&json["counts"], &json["complete"]), (&expected["counts"], &false.into()));
    }
}

#[test]
fn a_key_that_holds_only_in_the_sample_is_dropped() {
    let report = in_pieces(&people(1), 4, 3000);
    assert!(report.rules().unwrap().iter().all(|it| !it.text().contains("the same badgeId")));
    assert!(report.findings().all(|it| !it.group().contains("the same badgeId")));
}

#[test]
fn a_damaged_letter_is_refused() {
    let (_, letter) = deal(&people(1), 1).pop().unwrap();
    let homes = vec![(0, letter[..letter.len() - 1].to_vec())];
    assert!(audit_on(&InProcess(1), &homes, 1, 10).unwrap_err().to_string().contains("damaged"));
}

#[test]
#[ignore = "needs the corpus"]
fn real_graphs_in_pieces_give_most_of_their_likely_findings() {
    let corpus = std::env::var("RDFQ_CORPUS").unwrap();
    for name in [
        "npg-smithsonian.nt",
        "nomisma.nt",
        "yago3-sample.nt",
        "fb13-people.nt",
        "dbpedia-sample.ttl",
    ] {
        let graph = rdfq::io::load(format!("{corpus}/graphs/{name}.gz")).unwrap();
        let (whole, spread) =
            (Audit::new().run(&graph).unwrap(), in_pieces(&graph, 8, graph.len() / 4));
        let [expected, found] = [&whole, &spread].map(|it| likely(it, &spread));
        // Of all, and of those by rules and shapes.
        let [all, learnt] = [false, true].map(|is_learnt| {
            let counts = |it: &Finding| !is_learnt || ["rule", "shape"].contains(&it.kind());
            let [expected, found] = [&expected, &found]
                .map(|it| BTreeSet::from_iter(it.iter().filter(|it| counts(it.1)).map(|it| it.0)));
            [(&expected & &found).len(), expected.len(), (&found - &expected).len()]
        });
        println!("{name}: found, of how many, and added: {all:?}; by rules and shapes {learnt:?}");
        assert!(10 * all[0] >= 9 * all[1] && 10 * all[2] <= all[1], "{name}");
        spread.patch().apply(&graph).unwrap();
    }
}
