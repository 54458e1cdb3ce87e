//! Errors planted in real graphs should head the audit's new findings. They are placed by plain
//! counts, with no help from rdfq's discovery.

use crate::support::{corpus, json};
use fastrand::Rng;
use rdfq::internal::{Names, local_name};
use rdfq::{Graph, Term, TermKind, Triple};
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

const SHARE: f64 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    SwappedDates,
    BrokenDependency,
    Typo,
    DoubledValue,
    WrongType,
}

/// By entity and property, the number and the kind of the error there.
type Planted = BTreeMap<[String; 2], (usize, Kind)>;

#[derive(Default)]
struct Column {
    values: Vec<Term>,
    counts: BTreeMap<Term, usize>,
    subjects: BTreeSet<Term>,
    literals: usize,
}

struct Planter {
    graph: Graph,
    columns: BTreeMap<Term, Column>,
    /// The earlier and the later of two dates.
    dates: [Term; 2],
    /// A key, and what it determines.
    dependency: Option<[Term; 2]>,
    random: Rng,
}

impl Planter {
    fn new(graph: Graph, dates: [&str; 2], dependency: Option<[&str; 2]>) -> Self {
        let mut columns = BTreeMap::<_, Column>::new();
        for triple in graph.triples() {
            let column = columns.entry(triple.property().clone()).or_default();
            column.values.push(triple.object().clone());
            *column.counts.entry(triple.object().clone()).or_default() += 1;
            column.subjects.insert(triple.subject().clone());
            column.literals += usize::from(triple.object().kind() == TermKind::Literal);
        }
        let names = Names::new(&graph);
        let find = |pair: [&str; 2]| pair.map(|name| names.find_property(name).unwrap());
        let (dates, dependency) = (find(dates), dependency.map(find));
        Self { graph, columns, dates, dependency, random: Rng::with_seed(0) }
    }

    fn only(&self, entity: &Term, property: &Term) -> Option<Term> {
        let mut values = self.graph.objects(entity, property);
        values.next().filter(|_| values.next().is_none())
    }

    /// The triples to remove and to add, if `triple` lends itself to this kind of error.
    fn spoil(&mut self, kind: Kind, triple: &Triple) -> Option<[Vec<Triple>; 2]> {
        let (entity, property, value) = (triple.subject(), triple.property(), triple.object());
        let column = &self.columns[property];
        let total = column.values.len();
        let fact = |property: &Term, value| Triple::new(entity.clone(), property.clone(), value);
        let replaced = |new| Some([vec![triple.clone()], vec![fact(property, new)]]);
        let another = Some(self.random.choice(&column.values)?.clone()).filter(|it| it != value);
        match kind {
            Kind::SwappedDates => {
                let other = &self.dates[1 - self.dates.iter().position(|it| it == property)?];
                let theirs = self.only(entity, other).filter(|it| it.text() != value.text())?;
                let removed = vec![triple.clone(), fact(other, theirs.clone())];
                Some([removed, vec![fact(property, theirs), fact(other, value.clone())]])
            }
            Kind::BrokenDependency => {
                let [key, _] = self.dependency.as_ref().filter(|it| it[1] == *property)?;
                let is_shared = self.columns[key].counts[&self.only(entity, key)?] >= 3;
                replaced(another.filter(|_| is_shared)?)
            }
            Kind::Typo => {
                let mut letters: Vec<_> = value.text().chars().collect();
                let is_text = value.language().is_some() || *value == Term::string(value.text());
                let places = (1..letters.len())
                    .filter(|&at| letters[at - 1..=at].iter().all(char::is_ascii_lowercase));
                let at = self.random.choice(places.collect::<Vec<_>>())?;
                match self.random.u8(..3) {
                    0 => letters.swap(at - 1, at),
                    1 => _ = letters.remove(at),
                    _ => letters[at] = self.random.lowercase(),
                }
                let text = String::from_iter(letters);
                let typo =
                    value.language().map_or(Term::string(&text), |it| Term::tagged(&text, it));
                replaced((is_text && column.counts[value] >= 10 && typo != *value).then_some(typo)?)
            }
            Kind::DoubledValue => {
                let is_single = total >= 200 && 100 * column.subjects.len() >= 99 * total;
                Some([vec![], vec![fact(property, another.filter(|_| is_single)?)]])
            }
            Kind::WrongType => replaced(match column.literals {
                _ if total < 200 => return None,
                0 => Term::string(local_name(value.text())),
                all if all == total => entity.clone(),
                _ => return None,
            }),
        }
    }

    /// Spoils triples drawn evenly, one at most for an entity, each in the least used way that fits
    /// it. Gives the spoilt graph and its errors.
    fn plant(mut self) -> (BTreeSet<Triple>, Planted) {
        use Kind::*;
        let mut drawn: Vec<_> = self.graph.triples().collect();
        let mut triples: BTreeSet<_> = drawn.iter().cloned().collect();
        self.random.shuffle(&mut drawn);
        let mut used =
            [SwappedDates, BrokenDependency, Typo, DoubledValue, WrongType].map(|it| (0, it));
        let (mut entities, mut cells) = (BTreeSet::new(), BTreeMap::new());
        for triple in &drawn {
            if entities.len() as f64 >= SHARE * drawn.len() as f64 {
                break;
            }
            if entities.contains(triple.subject()) {
                continue;
            }
            used.sort_unstable();
            let spoilt = used.iter_mut().find_map(|it| Some((self.spoil(it.1, triple)?, it)));
            let Some(([removed, added], (times, kind))) = spoilt else { continue };
            *times += 1;
            removed.iter().for_each(|it| _ = triples.remove(it));
            for it in added {
                let cell = [it.subject().to_string(), it.property().text().to_owned()];
                cells.insert(cell, (entities.len(), *kind));
                triples.insert(it);
            }
            entities.insert(triple.subject());
        }
        (triples, cells)
    }
}

fn audit(triples: impl Iterator<Item = Triple>, file: &Path) -> Vec<Json> {
    let mut text = String::new();
    for it in triples {
        writeln!(text, "{} {} {} .", it.subject(), it.property(), it.object()).unwrap();
    }
    std::fs::write(file, text).unwrap();
    serde_json::from_value(json("audit", file, &[])["findings"].take()).unwrap()
}

fn check(name: &str, dates: [&str; 2], dependency: Option<[&str; 2]>) {
    let graph = rdfq::io::load(corpus(&format!("graphs/{name}"))).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("graph.nt");
    let place = |finding: &Json| {
        ["entity", "property", "value"].map(|key| finding[key].as_str().unwrap_or("").to_owned())
    };
    let known: BTreeSet<_> = audit(graph.triples(), &file).iter().map(place).collect();
    let (triples, cells) = Planter::new(graph, dates, dependency).plant();
    let errors: BTreeSet<_> = cells.values().collect();
    let after = audit(triples.into_iter(), &file);
    let new = after.iter().map(place).filter(|it| !known.contains(it)).take(errors.len());
    // A second finding of one error is no second hit.
    let hits: BTreeSet<_> =
        new.filter_map(|[entity, property, _]| cells.get(&[entity, property])).collect();
    let mut by_kind = BTreeMap::<_, [usize; 2]>::new();
    for error in &errors {
        let [found, all] = by_kind.entry(error.1).or_default();
        (*found, *all) = (*found + usize::from(hits.contains(error)), *all + 1);
    }
    let share = hits.len() as f64 / errors.len() as f64;
    println!("{name}: {share:.3} of {}; found and planted: {by_kind:?}", errors.len());
    assert!(share >= 0.8);
}

#[test]
#[ignore = "needs the corpus"]
fn errors_planted_in_nomisma_come_first() {
    check("nomisma.nt", ["hasStartDate", "hasEndDate"], None);
}

#[test]
#[ignore = "needs the corpus"]
fn errors_planted_in_dbpedia_come_first() {
    check("dbpedia-sample.ttl", ["birthDate", "deathDate"], Some(["album", "artist"]));
}

#[test]
#[ignore = "needs the corpus"]
fn errors_planted_in_the_portrait_gallery_come_first() {
    let dates = ["P82a_begin_of_the_begin", "P82b_end_of_the_end"];
    check("npg-smithsonian.nt", dates, Some(["rdfs:label", dates[0]]));
}
