//! The laws of docs/audit.md, on random dirty data and on the corpus.

mod data;

use crate::support::{corpus, corpus_text};
use data::{File, load};
use fastrand::Rng;
use rdfq::check::Planner;
use rdfq::dc::Rules;
use rdfq::patch::Patch;
use rdfq::shacl::Shapes;
use rdfq::{
    Action, Audit, Baseline, Dismissals, Finding, Fix, Graph, Report, Safety, Term, TermKind,
    Triple,
};
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

fn each_case(test: impl Fn(&File, &mut Rng)) {
    for seed in 0..12 {
        eprintln!("seed {seed}");
        let random = &mut Rng::with_seed(seed);
        test(&File::dirty("shops", seed % 2 == 0, random), random);
    }
}

fn audit(graph: &Graph) -> Report {
    Audit::new().run(graph).unwrap()
}

fn text(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The audit of the next week, from the files that `report` writes.
fn next(report: &Report, graph: &Graph) -> Audit {
    let rules = Rules::parse_deferring_unknown("rules", &text(|it| report.write_rules(it)), graph);
    let shapes =
        Shapes::from_graph(&Graph::from_turtle(&text(|it| report.write_shapes(it))).unwrap());
    let baseline = Baseline::parse("report", &text(|it| report.write_json(it)));
    Audit::new()
        .with_rules(rules.unwrap())
        .with_shapes(shapes.unwrap())
        .with_baseline(baseline.unwrap())
}

fn stored(patch: &Patch) -> Patch {
    Patch::parse("patch", &text(|it| patch.write_rdf_patch(it))).unwrap()
}

/// Its id, kind, score and fix. The id stands for the place, whatever that is called.
fn gist(finding: &Finding) -> String {
    let fix = match finding.fix() {
        Some(Fix::SetValue(new)) if new.kind() == TermKind::Blank => "a blank node".to_owned(),
        other => format!("{other:?}"),
    };
    let property = finding.property().map(|it| it.column().unwrap_or(it.to_string()));
    format!(
        "{} {} {property:?} {} {fix} {:?}",
        finding.id(),
        finding.kind(),
        finding.score(),
        finding.safety()
    )
}

#[track_caller]
fn assert_same<'a>(
    one: impl Iterator<Item = &'a Finding>,
    other: impl Iterator<Item = &'a Finding>,
) {
    let [one, other] = [BTreeSet::from_iter(one.map(gist)), BTreeSet::from_iter(other.map(gist))];
    let differences: Vec<_> = one.symmetric_difference(&other).collect();
    assert!(
        differences.is_empty(),
        "{} differ: {:#?}",
        differences.len(),
        &differences[..differences.len().min(8)]
    );
}

fn again_is_the_same(report: &Report, graph: &Graph) {
    let again = next(report, graph).run(graph).unwrap();
    assert_same(report.findings(), again.findings());
    let changes = again.changes().unwrap();
    assert_eq!((changes.new_findings().len(), changes.fixed_ids().len()), (0, 0));
    assert!(report.patch().added().eq(again.patch().added()));
}

fn order_is_nothing(report: &Report, file: &File, random: &mut Rng) {
    assert_same(report.findings(), audit(&file.shuffled(random).graph()).findings());
}

fn subsets_do_no_harm(report: &Report, graph: &Graph, share: f64, random: &mut Rng) {
    let chosen: Vec<_> = report.findings().filter(|_| random.f64() < share).collect();
    let patch = stored(&Planner::new(graph).with_findings(chosen.iter().copied()).patch());
    let mended = patch.apply(graph).unwrap();
    let (mut renames, mut edited, mut invented) = (BTreeMap::new(), BTreeSet::new(), 0);
    for edit in chosen.iter().flat_map(|it| it.edits()) {
        match edit.action() {
            Action::Rename(old, new) => _ = renames.insert(old, new),
            Action::Remove(fact) | Action::Replace(fact, _) => _ = edited.insert(fact),
            _ => invented += 1,
        }
    }
    let renamed = |term: &Term| {
        let chain = std::iter::successors(Some(term), |it| renames.get(it).copied());
        chain.take(4).last().unwrap().clone()
    };
    let after = |fact: &Triple| {
        let [subject, property, object] = fact.terms().map(renamed);
        Triple::new(subject, property, object)
    };
    let is_meant = |fact: &Triple| {
        edited.contains(fact) || fact.terms().iter().any(|it| renames.contains_key(it))
    };
    for fact in patch.removed().map(|quad| quad.triple()) {
        assert!(is_meant(fact), "{fact} was not to change");
        assert!(edited.contains(fact) || mended.contains(&after(fact)), "{fact} was lost");
    }
    assert!(mended.len() <= graph.len() + invented);
    let [was_described, is_described] =
        [graph, &mended].map(|it| BTreeSet::from_iter(it.triples().map(|it| it.subject().clone())));
    let dangled: BTreeSet<_> = graph
        .triples()
        .filter(|it| !was_described.contains(it.object()))
        .map(|it| after(&it).object().clone())
        // An address that was written as a literal led nowhere before, too.
        .flat_map(|it| [it.datatype().map(|_| Term::iri(it.text().trim())), Some(it)])
        .flatten()
        .collect();
    for fact in mended.triples() {
        assert!(
            !fact.terms().iter().any(|it| renames.contains_key(it)),
            "{fact} keeps an old name"
        );
        let link = fact.object();
        assert!(
            link.kind() == TermKind::Literal
                || is_described.contains(link)
                || dangled.contains(link),
            "{fact} dangles"
        );
    }
}

/// A fix uncovers a finding if it changed the fact, or another of its entity or with its value.
/// In real data it may also tip what is learned of its property, or lift a faint doubt into view.
fn safe_fixes_converge(report: &Report, graph: &Graph, is_real_data: bool) {
    let (mut graph, mut latest) = (graph.clone(), report.clone());
    for _ in 0..3 {
        let patch = stored(&latest.safe_patch());
        if patch.is_empty() {
            return;
        }
        let facts = || patch.added().map(|quad| quad.triple());
        let touched: BTreeSet<_> = facts().flat_map(|it| it.terms()).cloned().collect();
        let mended = patch.apply(&graph).unwrap();
        let before = std::mem::replace(&mut graph, mended);
        latest = next(&latest, &graph).run(&graph).unwrap();
        let is_uncovered = |it: &&Finding| {
            it.entity()
                .into_iter()
                .chain(it.property().filter(|_| is_real_data))
                .chain(it.value())
                .chain(it.witnesses())
                .any(|it| touched.contains(it))
        };
        let doubts = LazyCell::new(|| Audit::new().with_min_score(0.0).run(&before).unwrap());
        let was_doubted = |new: &&Finding| {
            let place = (new.entity(), new.property(), new.value());
            doubts.findings().any(|it| (it.entity(), it.property(), it.value()) == place)
        };
        let new = latest.changes().unwrap().new_findings().iter();
        let added = new.filter(|it| !(is_uncovered(it) || is_real_data && was_doubted(it)));
        assert_eq!(Vec::from_iter(added.map(|it| format!("{:.2} {it}", it.score()))), [""; 0]);
    }
    assert!(latest.findings().all(|it| it.safety() != Some(Safety::Safe)));
}

#[test]
fn auditing_again_with_what_was_written_gives_the_same() {
    each_case(|file, random| {
        let graph = load(&[file, &File::dirty("other", random.bool(), random)]);
        let report = audit(&graph);
        assert!(report.findings().any(|it| it.kind() == "rule"));
        again_is_the_same(&report, &graph);
    });
}

#[test]
fn order_and_labels_change_nothing() {
    each_case(|file, random| {
        order_is_nothing(&audit(&file.graph()), file, random);
        let other = File::dirty("other", random.bool(), random);
        assert_same(
            audit(&load(&[file, &other])).findings(),
            audit(&load(&[&other, file])).findings(),
        );
    });
}

#[test]
fn unrelated_data_changes_nothing() {
    each_case(|file, random| {
        let alone = audit(&file.graph());
        for is_table in [true, false] {
            let beside = audit(&load(&[&File::dirty("other", is_table, random), file]));
            let is_own = |it: &&Finding| it.source() == Some(&file.name);
            assert_same(alone.findings(), beside.findings().filter(is_own));
        }
    });
}

#[test]
fn a_dismissed_finding_stays_gone() {
    each_case(|file, random| {
        let report = audit(&file.graph());
        let dismissed: Vec<_> = report.findings().filter(|_| random.bool()).collect();
        let list: String = dismissed.iter().map(|it| format!("{} meant\n", it.id())).collect();
        let graph = file.shuffled(random).graph();
        let weekly =
            next(&report, &graph).with_dismissals(Dismissals::parse("list", &list).unwrap());
        let later = weekly.run(&graph).unwrap();
        let changes = later.changes().unwrap();
        assert_eq!((changes.new_findings().len(), changes.fixed_ids().len()), (0, 0));
        assert!(later.findings().all(|it| !list.contains(&format!("{} ", it.id()))));
        let rejected: Vec<_> = dismissed.iter().flat_map(|it| it.edits()).collect();
        let is_rename = |it: &&rdfq::Edit| matches!(it.action(), Action::Rename(..));
        assert!(
            later
                .findings()
                .flat_map(Finding::edits)
                .filter(is_rename)
                .all(|it| !rejected.contains(&it))
        );
    });
}

#[test]
fn any_subset_of_the_fixes_mends_just_those_faults() {
    each_case(|file, random| {
        let graph = file.graph();
        let report = audit(&graph);
        assert!(!report.patch().is_empty());
        [0.1, 0.5, 1.0]
            .into_iter()
            .for_each(|share| subsets_do_no_harm(&report, &graph, share, random));
    });
}

#[test]
fn the_safe_fixes_converge() {
    each_case(|file, _| safe_fixes_converge(&audit(&file.graph()), &file.graph(), false));
}

/// What is said of each entity, with no trace of a row's number or a blank node's label.
fn contents(graph: &Graph) -> Vec<Vec<String>> {
    let mut facts = BTreeMap::<_, Vec<_>>::new();
    for fact in graph.triples() {
        let [subject, property, object] = fact.terms();
        match object.kind() {
            TermKind::Blank => {
                facts.entry(object.clone()).or_default().push(format!("{subject} {property}"))
            }
            _ => facts.entry(subject.clone()).or_default().push(format!("{property} {object}")),
        }
    }
    facts.values_mut().for_each(|facts| facts.sort());
    let mut contents: Vec<_> = facts.into_values().collect();
    contents.sort();
    contents
}

#[test]
fn a_patch_makes_the_intended_change_in_changed_data_or_is_refused() {
    let refusals = AtomicUsize::new(0);
    each_case(|file, random| {
        let graph = file.graph();
        let patch = stored(&audit(&graph).patch());
        let intended = contents(&patch.apply(&graph).unwrap());
        assert_eq!(contents(&patch.apply(&file.shuffled(random).graph()).unwrap()), intended);
        for _ in 0..60 {
            let mut changed = file.shuffled(random);
            let lost = changed.lines.split_off(changed.lines.len() * 49 / 50);
            let Ok(mended) = patch.apply(&changed.graph()) else {
                refusals.fetch_add(1, Ordering::Relaxed);
                continue;
            };
            // With the lost lines put back, it must be the intended graph.
            let mut whole = File::of_graph(&mended);
            if file.header.is_none() {
                whole.lines.extend(lost);
                assert_eq!(contents(&whole.graph()), intended);
            } else {
                assert!(contents(&mended).iter().all(|row| intended.binary_search(row).is_ok()));
            }
        }
    });
    assert!(refusals.into_inner() > 0);
}

fn entries(folder: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        std::fs::read_dir(corpus(folder)).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Checks laws 1, 2, 5 and 6 on each, and names all that fail.
fn assert_lawful(
    sets: Vec<PathBuf>,
    read: impl Fn(&Path) -> (Graph, File) + std::panic::RefUnwindSafe,
) {
    let is_lawful = |path: &&PathBuf| {
        eprintln!("{}", path.display());
        let ((graph, file), random) = (read(path), &mut Rng::with_seed(1));
        let report = audit(&graph);
        again_is_the_same(&report, &graph);
        subsets_do_no_harm(&report, &graph, 0.5, random);
        safe_fixes_converge(&report, &graph, true);
        // What the reader said of the files is not in the copy.
        let report = if graph.load_findings().is_empty() { report } else { audit(&file.graph()) };
        order_is_nothing(&report, &file, random);
    };
    let failed = sets.iter().filter(|path| std::panic::catch_unwind(|| is_lawful(path)).is_err());
    assert_eq!(Vec::from_iter(failed), [""; 0].map(Path::new));
}

#[test]
#[ignore = "needs the corpus"]
fn every_graph_obeys_them() {
    let mut sets: Vec<_> = entries("graphs").into_iter().filter(|it| it.is_file()).collect();
    sets.extend(["qudt", "edam", "nomisma"].map(|name| corpus(&format!("hindsight/{name}/old"))));
    sets.extend(entries("judged"));
    assert!(sets.len() >= 25);
    assert_lawful(sets, |path| {
        let files = if path.is_dir() { entries(path.to_str().unwrap()) } else { vec![path.into()] };
        let files = files.into_iter().filter(|it| !it.ends_with("verdicts.csv.gz"));
        let graph = rdfq::io::Loader::new().load(files).unwrap();
        (graph.clone(), File::of_graph(&graph))
    });
}

#[test]
#[ignore = "needs the corpus"]
fn every_dirty_table_obeys_them() {
    let folders = [entries("tables/repair"), entries("tables/data-gov")].concat();
    let mut sets: Vec<_> =
        folders.into_iter().filter(|it| it.is_dir()).map(|it| it.join("dirty.csv")).collect();
    sets.push(corpus("hindsight/breweries/old/breweries.csv"));
    assert!(sets.len() >= 50);
    assert_lawful(sets, |path| {
        let file = File::of_table(&corpus_text(path.to_str().unwrap()));
        (file.graph(), file)
    });
}
