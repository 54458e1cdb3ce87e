//! `rdfq estimate`

use crate::support::{Scratch, corpus, corpus_text, items, outcome};
use rdfq::extract::Linker;
use serde_json::{Value as Json, json};
use std::collections::HashSet;

/// Three divisions of eight boxers each, of whom the corpus mentions a few.
fn boxing() -> Scratch {
    let mut graph = String::from("@prefix : <urn:x/> .\n");
    let mut texts = vec!["Kid Zero is a middleweight boxer from Leeds.".to_owned()];
    for (division, limit) in [("flyweight", 112), ("middleweight", 160), ("heavyweight", 240)] {
        for n in 0..8 {
            let (name, pounds) = (format!("Kid_{limit}x{n}"), limit - n);
            graph +=
                &format!(":{name} :division :{division} ; :home :Leeds ; :pounds {pounds} .\n");
            texts.extend((n < 3).then(|| format!("{name} is a {division} boxer.")));
        }
    }
    texts.push("Kid Solo sang. Kid Solo danced.".into());
    let line = |(id, text)| format!("{}\n", json!({"id": id, "text": text}));
    Scratch::with(&[
        ("kb.ttl", &graph),
        ("docs.jsonl", &texts.iter().enumerate().map(line).collect::<String>()),
    ])
}

fn estimate(folder: &Scratch, name: &str, options: &str) -> String {
    let command = format!("estimate --kb kb.ttl --corpus docs.jsonl --property pounds {options}");
    let (status, text, message) = outcome(folder.rdfq(command.trim_end()).args(["--name", name]));
    assert_eq!(status, 0, "{message}");
    text
}

#[test]
fn a_middleweight_weighs_what_middleweights_do() {
    let folder = boxing();
    for method in ["similarity", "classifier"] {
        let text = estimate(&folder, "Kid Zero", &format!("--membership {method}"));
        assert!(
            text.starts_with("Kid Zero: 156 (") && text.contains("likely from 153 to 160\n"),
            "{text}"
        );
        assert!(
            text.contains("8 entities with division middleweight") && !text.contains("Leeds"),
            "{text}"
        );
    }
    let triple = "<urn:y:entity/Kid_Zero> <urn:x/pounds> \"156\"^^<http://www.w3.org/2001/XMLSchema#integer> .\n";
    assert_eq!(estimate(&folder, "Kid Zero", "--format triples --namespace urn:y:"), triple);

    folder.file("names.csv", "name\nKid Zero\nNo One\n");
    let steps = r#"version = 1
        step = [
            { use = "table", path = "names.csv" },
            { use = "estimate", graph = "kb.ttl", corpus = "docs.jsonl", property = "pounds" },
            { use = "triples", base = "urn:y:" }, { use = "file", path = "out.nt" },
        ]"#;
    folder.file("p.toml", steps);
    assert!(
        outcome(&mut folder.rdfq("extract p.toml")).1.contains("No One: no document mentions it")
    );
    assert!(folder.read("out.nt").starts_with(triple));
}

#[test]
fn an_estimate_that_is_declined_has_its_reason() {
    let folder = boxing();
    for (name, options, reason) in [
        ("No One", "", "no document mentions it"),
        ("Kid Solo", "", "no entity of the graph is mentioned with it"),
        ("Kid Zero", "--min-confidence 0.99", "its best value scores"),
        ("Kid Zero", "--without-document 0", "no document mentions it"),
        (
            "Kid Zero",
            "--without-anchor urn:x/middleweight",
            "no community around its anchors agrees",
        ),
        ("Kid Zero", "--without-community division <urn:x/middleweight>", "no community around"),
    ] {
        let text = estimate(&folder, name, options);
        assert!(text.starts_with(&format!("{name}: no estimate, because {reason}")), "{text}");
    }
}

#[test]
fn a_linked_corpus_is_used_as_it_is() {
    let (folder, text) = (boxing(), "Kid Zero, no middleweight, is one of the big men.");
    let mentions = [json!({"start": 41, "end": 48, "entity": "urn:x/heavyweight"})];
    folder.file("docs.jsonl", json!({"text": text, "mentions": mentions}).to_string());
    assert!(estimate(&folder, "Kid Zero", "").starts_with("Kid Zero: 236 ("));
}

#[cfg(feature = "models")]
#[test]
#[ignore = "needs a model"]
fn sentence_bert_sees_a_likeness_that_words_do_not() {
    let folder = boxing();
    let reworded = folder
        .read("docs.jsonl")
        .replace("Zero is a middleweight boxer", "Zero punches at middleweight");
    folder.file("docs.jsonl", reworded);
    let membership = |options: &str| {
        let json: Json = serde_json::from_str(&estimate(
            &folder,
            "Kid Zero",
            &format!("--format json {options}"),
        ))
        .unwrap();
        json["estimates"][0]["communities"][0]["membership"].as_f64().unwrap()
    };
    assert!(
        membership(&format!("--embedder {}", rdfq::io::models::NeuralEmbedder::DEFAULT))
            > membership("") + 0.05
    );
}

/// The precision at the highest thresholds that give a recall of 0.4, 0.8 and 0.85, on the names that
/// nothing was tuned on. As in the thesis, only a name that gets no answer counts against recall.
fn precisions(title: &str, documents: &str, options: &[&str]) -> [f64; 3] {
    let (names, answers) =
        (corpus_text("text/long-tail/names.txt"), corpus_text("text/long-tail/answers.tsv"));
    let names: Vec<_> = names.lines().skip(1).step_by(2).collect();
    let folder = Scratch::with(&[("names.txt", &names.join("\n")), ("docs.jsonl", documents)]);
    let mut command =
        folder.rdfq("estimate --corpus docs.jsonl --names names.txt --property nationality");
    command
        .args(["--min-confidence=0", "--format=json", "--kb"])
        .arg(corpus("graphs/fb13-people.nt"));
    let json: Json = serde_json::from_str(&outcome(command.args(options)).1).unwrap();
    let scored = |it: &Json| {
        let (name, best) = (it["name"].as_str()?, &it["values"][0]);
        let line = format!("{name}\t{}", best["value"].as_str()?.trim_matches(['<', '>']));
        Some((best["score"].as_f64()?, answers.lines().any(|answer| answer == line)))
    };
    let mut scored: Vec<_> = items(&json, "estimates").iter().filter_map(scored).collect();
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    let measures = |given: usize| {
        let right = scored[..given].iter().filter(|it| it.1).count();
        (right as f64 / given as f64, right as f64 / (right + names.len() - given) as f64)
    };
    let at =
        |wanted| (1..=scored.len()).map(measures).find(|it| it.1 >= wanted).map_or(0.0, |it| it.0);
    let table = [0.1, 0.3, 0.4, 0.5, 0.7, 0.9]
        .map(|it| measures(scored.partition_point(|one| one.0 >= it)));
    println!(
        "{title}: {:.2?} at recall 0.4, 0.8 and 0.85; by threshold {table:.2?}",
        [0.4, 0.8, 0.85].map(at)
    );
    [0.4, 0.8, 0.85].map(at)
}

/// With `RDFQ_THOROUGH` set and the feature `models`, Sentence-BERT is measured too.
#[test]
#[ignore = "needs the corpus"]
fn nationalities_are_estimated_for_names_that_the_graph_lacks() {
    let documents = corpus_text("text/long-tail/documents.jsonl");
    let [strict, _, wide] = precisions("lexical", &documents, &[]);
    precisions("classifier", &documents, &["--membership=classifier"]);
    precisions("unjudged", &documents, &["--membership=unjudged"]);
    if std::env::var("RDFQ_THOROUGH").is_ok() {
        precisions(
            "Sentence-BERT",
            &documents,
            &["--embedder=sentence-transformers/all-MiniLM-L6-v2"],
        );
    }
    let graph = rdfq::io::load(corpus("graphs/fb13-people.nt")).unwrap();
    let nationalities = graph.triples().filter(|it| it.property().text().ends_with("nationality"));
    let (countries, linker) =
        (nationalities.map(|it| it.object().clone()).collect::<HashSet<_>>(), Linker::new(&graph));
    let masked = documents.lines().map(|line| {
        let mut text =
            serde_json::from_str::<Json>(line).unwrap()["text"].as_str().unwrap().to_owned();
        let named = linker
            .find(&text)
            .into_iter()
            .rev()
            .filter(|it| countries.contains(it.entity().unwrap()));
        named.for_each(|country| text.replace_range(country.span(), "?"));
        format!("{}\n", json!({"text": text}))
    });
    let answers = corpus_text("text/long-tail/answers.tsv");
    let nearest = |name: &str| {
        let text = documents.lines().find(|it| it.contains(name))?;
        let (at, mentions) = (text.find(name)?, linker.find(text).into_iter());
        let named = mentions.filter(|it| countries.contains(it.entity().unwrap()));
        let country = named.min_by_key(|it| it.span().start.abs_diff(at))?;
        Some(
            answers.lines().any(|it| it == format!("{name}\t{}", country.entity().unwrap().text())),
        )
    };
    let guesses = Vec::from_iter(
        corpus_text("text/long-tail/names.txt").lines().skip(1).step_by(2).map(nearest),
    );
    let [right, wrong, none] = [Some(true), Some(false), None]
        .map(|it| guesses.iter().filter(|guess| **guess == it).count() as f64);
    println!(
        "the nearest country: precision {:.2} at recall {:.2}",
        right / (right + wrong),
        right / (right + none)
    );
    let [masked, ..] = precisions("countries masked", &masked.collect::<String>(), &[]);
    assert!(strict >= 0.92 && wide >= 0.87 && masked >= 0.9);
}

#[test]
fn a_stated_value_comes_before_the_communities() {
    let person = |(n, country): (usize, &str)| {
        format!(
            "<urn:x/p{n}> <urn:x/nationality> <urn:x/{country}> ; <urn:x/weight> {} .\n",
            60 + n
        )
    };
    let countries =
        ["Norway", "United_Kingdom", "United_States", "France"].into_iter().cycle().take(40);
    let graph = String::from_iter(countries.enumerate().map(person))
        + "<urn:x/France> <urn:x/demonym> 'Gallic' .";
    let taught = (2..40).step_by(4).map(|n| format!("P{n} is a Yankee cook."));
    let more = [
        "Jo Lund is not Norwegian.",
        "Bo Ek is a Yankee judge. Bo Ek weighs 71.",
        "Al Roy is a Gallic poet.",
    ];
    let more = String::from_iter(
        taught.chain(more.map(String::from)).map(|it| format!("{}\n", json!({"text": it}))),
    );
    let folder = Scratch::with(&[
        ("kb.ttl", &graph),
        ("docs.jsonl", &(include_str!("../cases/demonyms.jsonl").to_owned() + &more)),
    ]);
    let first = |property: &str, name: &str| {
        let mut command = folder.rdfq("estimate --kb kb.ttl --corpus docs.jsonl --property");
        outcome(command.args([property, "--name", name])).1
    };
    for (property, name, expected) in [
        ("nationality", "Mira Holt", "Norway"),
        ("nationality", "Tom Reed", "United_Kingdom"),
        ("nationality", "Bo Ek", "United_States"),
        ("nationality", "Al Roy", "France"),
        ("nationality", "Jo Lund", "no estimate"),
        ("weight", "Bo Ek", "71"),
    ] {
        let text = first(property, name);
        assert!(text.starts_with(&format!("{name}: {expected}")), "{text}");
    }
    assert!(first("nationality", "Mira Holt").contains("stated as \"Norwegian\""));
}
