//! Random edits to randomly styled files, against the patch applied to the graph.

use crate::styles::{self, NS};
use crate::{read, sources};
use fastrand::Rng;
use oxrdf::dataset::{CanonicalizationAlgorithm, Dataset};
use rdfq_core::internal::{rdf, xsd};
use rdfq_core::patch::{Patch, Quad};
use rdfq_core::{Graph, Term, TermKind, Triple};

const SYNTAXES: [&str; 6] = ["ttl", "trig", "nt", "nq", "rdf", "jsonld"];

/// Its text, and that of each entity in it.
fn random_file(extension: &str, rng: &mut Rng) -> (String, Vec<String>) {
    let mut serial = 1000;
    let entities =
        Vec::from_iter((0..4).map(|at| (format!("e{at}"), styles::facts(rng, &mut serial, 0))));
    let (start, parts, between, end) = styles::document(extension, &entities, rng);
    let line_end = ["\n", "\r\n"][rng.usize(..2)];
    let text = format!("{start}{}{end}", parts.join(between)).replace('\n', line_end);
    (text, parts.iter().map(|it| it.replace('\n', line_end)).collect())
}

fn quads(graph: &Graph) -> Vec<Quad> {
    let store = graph.store();
    let each =
        |ids| store.graphs_of(ids).into_iter().map(move |name| Quad::new(store.triple(ids), name));
    store.triples().flat_map(each).collect()
}

fn canonical(graph: &Graph) -> Dataset {
    let text = String::from_iter(quads(graph).iter().map(|quad| format!("{quad} .\n")));
    let mut dataset: Dataset =
        oxttl::NQuadsParser::new().for_slice(&text).map(Result::unwrap).collect();
    dataset.canonicalize(CanonicalizationAlgorithm::Unstable);
    dataset
}

fn random_value(rng: &mut Rng) -> Term {
    let text = format!("n{}{}", rng.u32(..), ["", "\"", "'\\\n<&>]]>", " ü\t"][rng.usize(..4)]);
    match rng.usize(..6) {
        0 => Term::tagged(&text, "en-gb"),
        1 => Term::typed(&rng.u16(..).to_string(), xsd::INTEGER),
        2 => Term::typed(&text, "urn:other:type"),
        3 => Term::iri(&format!("{}n{}", [NS, "urn:other:"][rng.usize(..2)], rng.u32(..))),
        _ => Term::string(&text),
    }
}

fn random_patch(graph: &Graph, has_cells: bool, rng: &mut Rng) -> Patch {
    let all = quads(graph);
    let is_cell = |node: &Term| graph.objects(node, &Term::iri(rdf::FIRST)).next().is_some();
    let is_free = |it: &&Quad| {
        has_cells || !(is_cell(it.triple().subject()) || is_cell(it.triple().object()))
    };
    let mut free = Vec::from_iter(all.iter().filter(is_free));
    rng.shuffle(&mut free);
    let (mut patch, fresh) =
        (Patch::new(), |rng: &mut Rng| Term::iri(&format!("{NS}n{}", rng.u32(..))));
    if rng.usize(..5) == 0 {
        let (old, new) = (Term::iri(&format!("{NS}e{}", rng.usize(..4))), fresh(rng));
        for quad in all.iter().filter(|it| it.triple().terms().contains(&&old)) {
            let [subject, property, value] =
                quad.triple().terms().map(|it| if *it == old { new.clone() } else { it.clone() });
            patch.remove(quad.clone());
            patch.add(Quad::new(Triple::new(subject, property, value), quad.graph().cloned()));
        }
        patch.declare_rename(old, new);
        return patch;
    }
    for quad in free.into_iter().take(rng.usize(1..5)) {
        let (mut terms, action) = (quad.triple().terms().map(Term::clone), rng.usize(..8));
        if action < 6 {
            patch.remove(quad.clone());
        }
        match action {
            0 | 1 => continue,
            2 => terms[0] = fresh(rng),
            3 => terms[1] = fresh(rng),
            7 => {
                (terms[1], terms[2]) =
                    (Term::iri(["urn:other:p", rdf::TYPE][rng.usize(..2)]), random_value(rng))
            }
            _ => terms[2] = random_value(rng),
        }
        let [subject, property, value] = terms;
        patch.add(Quad::new(Triple::new(subject, property, value), quad.graph().cloned()));
    }
    patch
}

/// What tells the text of a literal from all others in a file.
fn mark(value: &Term) -> Option<&str> {
    value.text().split_inclusive('x').next().filter(|_| value.kind() == TermKind::Literal)
}

macro_rules! for_each_syntax {
    ($($extension:ident)*) => {$(
        #[test]
        fn $extension() {
            random_edits_give_the_intended_graph_and_keep_all_else(stringify!($extension));
        }
    )*};
}

for_each_syntax!(ttl trig nt nq rdf jsonld);

fn random_edits_give_the_intended_graph_and_keep_all_else(extension: &str) {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (name, (text, parts)) = (format!("a.{extension}"), random_file(extension, rng));
        let graph = read(&[(&name, &text)]);
        let patch = random_patch(&graph, !["rdf", "jsonld"].contains(&extension), rng);
        let story = format!("seed {seed}\n{text}\n{}", Vec::from_iter(patch.rows()).join("\n"));
        let files = sources(&[(&name, &text)])
            .rewrite(&graph, &patch)
            .unwrap_or_else(|it| panic!("{story}\n{it}"));
        let new = files[0].new_text();
        assert!(
            canonical(&read(&[(&name, new)])) == canonical(&patch.apply(&graph).unwrap()),
            "{story}\n{new}"
        );
        assert!(
            !text.contains('\r')
                || !new.replace("\r\n", "").contains('\n')
                || new.contains("\"\"\""),
            "{story}\n{new:?}"
        );

        let changed = Vec::from_iter(patch.removed().chain(patch.added()).map(Quad::triple));
        let is_nested = changed.iter().any(|it| it.subject().kind() == TermKind::Blank);
        for (at, part) in parts.iter().enumerate() {
            let mentions = |it: &&Triple| {
                it.subject().text().strip_prefix(NS).is_some_and(|name| part.contains(name))
            };
            let is_touched = is_nested
                || changed.iter().any(mentions)
                || changed.iter().any(|it| it.subject().text().ends_with(&format!("e{at}")));
            let is_renamed =
                patch.added().any(|it| it.triple().object().text().starts_with(&format!("{NS}n")));
            assert!(is_touched || is_renamed || new.contains(part), "{story}\n{new}");
        }
        // Brackets that lose their link are written out a triple at a time.
        if changed.iter().all(|it| it.terms().iter().all(|it| it.kind() != TermKind::Blank)) {
            for kept in graph.triples().filter(|it| !changed.contains(&it)) {
                let Some(at) =
                    mark(kept.object()).filter(|it| it.ends_with('x')).and_then(|it| text.find(it))
                else {
                    continue;
                };
                let written = text[at - 1..]
                    .split(['\r', '\n', ',', ';', '.', ' ', '}', ']'])
                    .next()
                    .unwrap();
                assert!(new.contains(written), "{written} in {story}\n{new}");
            }
        }
    }
}

#[test]
fn every_literal_and_entity_is_found_where_it_stands() {
    for (extension, seed) in SYNTAXES.into_iter().flat_map(|it| (0..40).map(move |seed| (it, seed)))
    {
        let (name, text) =
            (format!("a.{extension}"), random_file(extension, &mut Rng::with_seed(seed)).0);
        // The other file takes the first labels for blank nodes.
        let files = [("0.ttl", "[] <urn:p> [] ."), (&*name, &*text)];
        let graph = read(&files);
        let literals = graph.triples().filter(|it| mark(it.object()).is_some());
        let mut places = Vec::from_iter(literals.map(|it| it.terms().map(|it| Some(it.clone()))));
        places.push([Some(Term::iri(&format!("{NS}e1"))), Some(Term::iri("urn:missing")), None]);
        for (place, location) in places.iter().zip(sources(&files).locate(&graph, &places).unwrap())
        {
            let location = location.unwrap_or_else(|| panic!("{place:?} in\n{text}"));
            let line = text.lines().nth(location.line() as usize - 1).unwrap();
            let rest = String::from_iter(line.chars().skip(location.column() as usize - 1));
            let rest = rest.trim_start_matches("<![CDATA[").trim_start_matches(['"', '\'', '<']);
            let rest =
                ["&ex;", "ex:", NS].iter().fold(rest, |rest, start| rest.trim_start_matches(start));
            assert!(
                rest.starts_with(place[2].as_ref().and_then(mark).unwrap_or("e1")),
                "{place:?} at {location} in\n{text}"
            );
        }
    }
}

#[test]
fn random_edits_to_tables_change_only_their_cells() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let rows = Vec::from_iter((0..6).map(|row| {
            [format!("k{row}"), ["a", "b, c", "é"][rng.usize(..3)].into(), rng.u8(..).to_string()]
        }));
        let line_end = ["\n", "\r\n"][rng.usize(..2)];
        let (name, head, lines): (_, _, Vec<_>) = match seed % 2 {
            0 => (
                "t.csv",
                "key,o.text,n\n",
                rows.iter()
                    .map(|[key, text, n]| {
                        format!("{key},\"{text}\",{}{n}", [" ", ""][rng.usize(..2)])
                    })
                    .collect(),
            ),
            _ => (
                "t.jsonl",
                "",
                rows.iter()
                    .map(|[key, text, n]| {
                        format!(r#"{{"key": "{key}","o": {{"text":"{text}"}}, "n": {n}}}"#)
                    })
                    .collect(),
            ),
        };
        let text = head.to_owned() + &lines.join(line_end);
        let graph = read(&[(name, &text)]);
        let mut cells =
            Vec::from_iter(graph.triples().filter(|it| it.property().column().unwrap() != "key"));
        rng.shuffle(&mut cells);
        let mut patch = Patch::new();
        for cell in &cells[..3] {
            patch.remove(Quad::new(cell.clone(), None));
            let new = match cell.object().datatype() {
                Some(xsd::INTEGER) => Term::typed("777", xsd::INTEGER),
                _ => Term::string("say \"x\",\nthen"),
            };
            if rng.usize(..3) > 0 {
                patch.add(Quad::new(
                    Triple::new(cell.subject().clone(), cell.property().clone(), new),
                    None,
                ));
            }
        }
        let files = sources(&[(name, &text)]).rewrite(&graph, &patch).unwrap();
        let new = files[0].new_text();
        assert_eq!(quads(&read(&[(name, new)])), quads(&patch.apply(&graph).unwrap()), "{new}");
        for (row, line) in (1..).zip(&lines) {
            assert!(
                cells[..3].iter().any(|it| it.subject().row() == Some(row)) || new.contains(line),
                "{new}"
            );
        }
        let place = cells[0].terms().map(|it| Some(it.clone()));
        let at = sources(&[(name, &text)]).locate(&graph, &[place]).unwrap().remove(0).unwrap();
        let rest = String::from_iter(
            text.lines()
                .nth(at.line() as usize - 1)
                .unwrap()
                .chars()
                .skip(at.column() as usize - 1),
        );
        assert!(
            rest.trim_start_matches('"').starts_with(cells[0].object().text()),
            "{at} in {text}"
        );
    }
}
