//! Shapes mined from published graphs.

use crate::turtle;
use rayon::prelude::*;
use rdfq_core::internal::{rdf, rdfs};
use rdfq_core::read::{Format, Options, Reader};
use rdfq_core::{Graph, Term, Triple, Verdict};
use rdfq_shacl::{Discovered, Discovery, Shapes, ValidationResult, Validator};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::Read;
use std::path::PathBuf;

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var("RDFQ_CORPUS").unwrap()).join(name)
}

pub fn load(name: &str) -> Graph {
    let (file, plain) = (std::fs::File::open(path(name)).unwrap(), name.trim_end_matches(".gz"));
    let bytes: Box<dyn Read + Send> = if plain == name {
        Box::new(file)
    } else {
        Box::new(flate2::read::MultiGzDecoder::new(file))
    };
    let reader = Reader::new(Options::new()).unwrap();
    reader.read(plain, Format::of_file(plain).unwrap(), bytes).unwrap().finish().unwrap()
}

fn graphs() -> impl Iterator<Item = (String, Graph)> {
    let files = std::fs::read_dir(path("graphs")).unwrap().map(|entry| entry.unwrap());
    let names = files.filter(|file| file.path().is_file()).map(|file| file.file_name());
    let names: BTreeSet<_> = names.map(|name| name.into_string().unwrap()).collect();
    assert!(names.len() > 15);
    names.into_iter().map(|name| (name.clone(), load(&format!("graphs/{name}"))))
}

fn exact(graph: &Graph) -> Discovered {
    Discovery::new().with_tolerance(0.0).with_closed(true).run(graph).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn exact_shapes_are_well_formed_and_accept_their_source() {
    let meta = load("w3c-shacl/tests/core/complex/shacl-shacl-data-shapes.ttl");
    let meta = Validator::new(&Shapes::from_graph(&meta).unwrap());
    for (name, graph) in graphs() {
        let written = Graph::from_turtle(&turtle(&exact(&graph))).unwrap();
        let shapes = Shapes::from_graph(&written).unwrap();
        for report in [meta.run(&written).unwrap(), Validator::new(&shapes).run(&graph).unwrap()] {
            assert_eq!(
                report.verdict(),
                Verdict::Conforms,
                "{name}: {:?}",
                report.results().first()
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn no_constraint_fails_more_than_the_tolerance() {
    for name in ["aifb.ttl", "codex-s.nt", "dbpedia-sample.ttl", "nobel-laureates.ttl"] {
        let graph = load(&format!("graphs/{name}.gz"));
        let options = Discovery::new().with_tolerance(0.05).with_depth(2).with_closed(true);
        let found = options.run(&graph).unwrap();
        assert!(crate::discovery::exceptions_by_the_validator(&found, &graph, 0.05) > 0, "{name}");
    }
}

/// Python reads the terms as written: rdflib would otherwise respell some literals.
const PYSHACL: &str = "import logging, sys, pyshacl, rdflib
logging.disable(); rdflib.NORMALIZE_LITERALS = False
data, shapes = (rdflib.Graph().parse(f, format='turtle') for f in sys.argv[1:])
conforms, _, text = pyshacl.validate(data, shacl_graph=shapes)
sys.exit(0 if conforms else text[:1500])";

#[test]
#[ignore = "needs the corpus and pySHACL"]
fn pyshacl_agrees_that_small_graphs_conform() {
    let complaint = |(name, graph): (String, Graph)| {
        let folder = tempfile::tempdir().unwrap();
        let files = ["data.ttl", "shapes.ttl"].map(|name| folder.path().join(name));
        let line = |t: Triple| format!("{} {} {} .\n", t.subject(), t.property(), t.object());
        std::fs::write(&files[0], graph.triples().map(line).collect::<String>()).unwrap();
        std::fs::write(&files[1], turtle(&exact(&graph))).unwrap();
        let mut python = std::process::Command::new("python");
        let done = python.args(["-W", "ignore", "-c", PYSHACL]).args(&files).output().unwrap();
        let output = String::from_utf8_lossy(&done.stderr);
        (!done.status.success()).then(|| format!("{name}: {output}"))
    };
    let small: Vec<_> = graphs().filter(|(_, graph)| graph.len() < 50_000).collect();
    let failures: Vec<_> = small.into_par_iter().filter_map(complaint).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs the corpus"]
fn shapes_from_half_of_the_entities_accept_the_other_half() {
    let mut shares = Vec::new();
    for name in ["aifb.ttl", "nobel-laureates.ttl", "nomisma.nt", "npg-smithsonian.nt"] {
        let graph = load(&format!("graphs/{name}.gz"));
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for triple in graph.triples().filter(|triple| triple.property().text() == rdf::TYPE) {
            classes.entry(triple.object().clone()).or_default().push(triple.subject().clone());
        }
        let large = classes.into_values().filter(|instances| instances.len() >= 200);
        let mut random = fastrand::Rng::with_seed(1);
        let entities: BTreeSet<_> = large.flatten().collect();
        let unseen: HashSet<Term> = entities.into_iter().filter(|_| random.bool()).collect();
        let is_seen =
            |t: &Triple| !unseen.contains(t.subject()) || t.property().text() == rdfs::SUB_CLASS_OF;
        let found = exact(&graph.triples().filter(is_seen).collect());
        let report = Validator::new(found.shapes()).run(&graph).unwrap();
        let results = || report.results().iter().filter(|it| unseen.contains(it.entity()));
        let rejected: HashSet<_> = results().map(ValidationResult::entity).collect();
        let share = 1.0 - rejected.len() as f64 / unseen.len() as f64;
        let constraints = found.constraints().len();
        println!("{name}: {constraints} constraints accept {share:.4} of {}", unseen.len());
        let mut causes = BTreeMap::<_, usize>::new();
        results().for_each(|result| *causes.entry(result.constraint()).or_default() += 1);
        shares.extend((share < 0.98).then(|| format!("{name}: {share}: {causes:#?}")));
    }
    assert!(shares.is_empty(), "{}", shares.join("\n"));
}

#[test]
#[ignore = "needs the corpus"]
fn default_shapes_find_the_people_with_two_genders() {
    let graph = load("graphs/fb13-people.nt.gz");
    let found = Discovery::new().run(&graph).unwrap();
    let report = Validator::new(found.shapes()).run(&graph).unwrap();
    let of = |end| report.results().iter().filter(|it| it.constraint().ends_with(end)).count();
    assert_eq!(of("gender has at most one value"), 53);
    assert_eq!(of("nationality has at most one value"), 0);
}
