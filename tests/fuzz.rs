//! Mutated input for each parser that rdfq has of its own. `RDFQ_FUZZ_SECONDS` makes each run that long.
#![allow(clippy::disallowed_methods, reason = "it reads its own setting")]

use fastrand::Rng;
use oxrdf::dataset::{CanonicalizationAlgorithm, Dataset};
use rdfq::patch::Patch;
use rdfq::read::{ColumnType, Format, Options, Reader, Sources};
use rdfq::{Graph, Term};
use std::time::Instant;

const ROUNDS: u64 = 1500;
const PIECES: [&str; 40] = [
    "\"",
    "'",
    "\"\"\"",
    "<",
    ">",
    "\\",
    "\\u00e9",
    "\\\"",
    ".",
    ",",
    ";",
    ":",
    "#",
    "@",
    "^^",
    "_:",
    "[",
    "]",
    "(",
    ")",
    "{",
    "}",
    " ",
    "\n",
    "\r\n",
    "\t",
    "é",
    "\u{1f600}",
    "\0",
    "-",
    "+",
    "1",
    "1e",
    "99999999999999999999",
    "a",
    "%",
    "=",
    "*",
    "/",
    "?",
];

fn mutated(seed: &str, rng: &mut Rng) -> String {
    let mut text = seed.to_owned();
    for _ in 0..rng.usize(1..4) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let longest = [1, 3, 30][rng.usize(..3)];
        let end = text.floor_char_boundary(start + rng.usize(..=longest));
        let from = seed.floor_char_boundary(rng.usize(..seed.len()));
        let own = &seed[from..seed.floor_char_boundary(from + rng.usize(..20))];
        text.replace_range(
            start..end,
            ["", own, PIECES[rng.usize(..PIECES.len())]][rng.usize(..3)],
        );
    }
    text
}

fn fuzz(seed: &str, check: impl Fn(&str) -> bool + std::panic::RefUnwindSafe) {
    assert!(check(seed), "the seed itself is refused");
    let (seconds, start) =
        (std::env::var("RDFQ_FUZZ_SECONDS").map_or(0, |it| it.parse().unwrap()), Instant::now());
    let (mut rounds, mut accepted) = (0, 0);
    while rounds < ROUNDS || start.elapsed().as_secs() < seconds {
        let text = mutated(seed, &mut Rng::with_seed(rounds));
        accepted += u64::from(
            std::panic::catch_unwind(|| check(&text))
                .unwrap_or_else(|_| panic!("round {rounds}: {text:?}")),
        );
        rounds += 1;
    }
    #[allow(clippy::disallowed_macros, reason = "a long run says how much it did")]
    {
        println!("{rounds} inputs, of which {accepted} were accepted");
    }
}

fn read(format: Format, options: Options, text: &str) -> Option<Graph> {
    Reader::new(options.with_base("http://e/"))
        .unwrap()
        .read("f", format, text.as_bytes())
        .ok()?
        .finish()
        .ok()
}

fn canonical(quads: impl IntoIterator<Item = oxrdf::Quad>) -> Dataset {
    let mut dataset = Dataset::from_iter(quads);
    dataset.canonicalize(CanonicalizationAlgorithm::Unstable);
    dataset
}

/// Whatever oxttl reads, we read alike, and find again. We read more, such as invalid IRIs.
fn agrees(format: Format, text: &str, theirs: Option<Vec<oxrdf::Quad>>) -> bool {
    let skipping = read(format, Options::new().with_skip_invalid(true), text);
    if let Some(graph) = &skipping {
        let (bytes, places) =
            (text.to_owned(), graph.triples().map(|it| it.terms().map(|it| Some(it.clone()))));
        let sources = Sources::new(Options::new().with_base("http://e/"), move |_| {
            Ok(Some(std::io::Cursor::new(bytes.clone())))
        });
        let found = sources.locate(graph, &Vec::from_iter(places)).unwrap();
        assert!(theirs.is_none() || found.iter().all(Option::is_some));
    }
    let Some(theirs) = theirs else { return false };
    let mut lines = Vec::new();
    Patch::new().write_applied(&read(format, Options::new(), text).unwrap(), &mut lines).unwrap();
    assert_eq!(
        canonical(oxttl::NQuadsParser::new().lenient().for_slice(&lines).map(Result::unwrap)),
        canonical(theirs)
    );
    true
}

#[test]
fn turtle_and_trig() {
    let seed = "@prefix : <http://e/n#> .\nBASE <http://b/x/>\n:a a :C ; :p \"t\\n\"@en, 'u'^^:d, \"\"\"v\"w\"\"\" ; # c\n  :q 1, -2.5, 3e1, true, <../r>, :x\\.y .\n:g { [ :p ( :b _:n ) ] :q [] . }\n";
    fuzz(seed, |text| {
        let theirs = oxttl::TriGParser::new().with_base_iri("http://e/").unwrap().for_slice(text);
        let is_late = |rest: &str| {
            !rest.starts_with(char::is_alphanumeric) || !rest.contains(char::is_whitespace)
        };
        let is_misread = text.split("\\.").skip(1).any(is_late);
        agrees(Format::TriG, text, theirs.collect::<Result<_, _>>().ok().filter(|_| !is_misread))
    });
}

/// oxttl cuts the name there if it is the last of the name, or the name the last of the text.
#[test]
fn an_escaped_dot_belongs_to_its_name() {
    let turtle = |end| Graph::from_turtle(&format!("@prefix : <urn:n:> . :a :q :x\\.{end}"));
    assert!(turtle("").is_err());
    for (end, name) in [(" .", "urn:n:x."), ("y.", "urn:n:x.y")] {
        assert_eq!(turtle(end).unwrap().triples().next().unwrap().object().text(), name);
    }
}

#[test]
fn n_triples_and_n_quads() {
    let seed = "<urn:a> <urn:p> \"t\\u00e9\\\"\"@en-GB <urn:g> . # c\n_:b <urn:p> \"1\"^^<urn:d> .\n<urn:a> <urn:q> _:b _:g .\n";
    fuzz(seed, |text| {
        agrees(
            Format::NQuads,
            text,
            oxttl::NQuadsParser::new().for_slice(text).collect::<Result<_, _>>().ok(),
        )
    });
}

#[test]
fn tables() {
    fuzz("k,1.5,\"b, \"\"c\"\"\"\nl,2020-03-14,\"d\ne\"\r\nm,,f\n", |rows| {
        let text = format!("x,y,z\n{rows}");
        drop(read(Format::Csv, Options::new(), &text));
        let as_text = ["x", "y", "z"]
            .into_iter()
            .fold(Options::new(), |it, name| it.with_column_type(name, ColumnType::Text));
        let Some(graph) = read(Format::Csv, as_text.with_delimiter(',').with_header_line(1), &text)
        else {
            return false;
        };
        // The oracle knows no backslashes, and no spaces round a quoted cell.
        if !["\\", " \"", "\t\""].iter().any(|it| text.contains(it)) {
            let records = csv::ReaderBuilder::new()
                .flexible(true)
                .from_reader(text.as_bytes())
                .into_records();
            let cell = |it: &str| it.trim().replace("\r\n", "\n").replace('\r', "\n");
            let mut theirs = Vec::from_iter(
                records
                    .flat_map(|it| Vec::from_iter(it.unwrap().iter().map(cell)))
                    .filter(|it| !it.is_empty()),
            );
            let mut ours = Vec::from_iter(graph.triples().map(|it| it.object().text().to_owned()));
            [&mut theirs, &mut ours].into_iter().for_each(|it| it.sort());
            assert_eq!(ours, theirs);
        }
        true
    });
}

#[test]
fn json_lines() {
    fuzz("{\"a\": [1, NaN, \"é\\\"\"], \"b\": {\"c\": -Infinity}}\n{\"a\": null}\n", |text| {
        read(Format::JsonLines, Options::new(), text).is_some()
    });
}

#[test]
fn patches() {
    fuzz(
        "H rdfq-version \"2\" .\nH rdfq-node \"_:b 00000000000000ff 1/2\" .\nTX .\nD _:b <urn:p> \"x. y\"@en <urn:g> .\nA <urn:a> <urn:p> 1.5 . # c\nTC .\n",
        |text| {
            let Ok(patch) = Patch::parse("p", text) else { return false };
            patch.write_rdf_patch(std::io::sink()).is_ok()
        },
    );
}

#[test]
fn rule_files() {
    let graph = Graph::from_turtle(
        "@prefix e: <urn:e:> . e:a e:p 1 ; e:q 2 ; e:r e:b . e:b e:p 3 ; e:s 'x' .",
    )
    .unwrap();
    let seed = "PREFIX e: <urn:e:>\nRULE one\nWITHIN e:r\nDENY a.e:p = b.e:p AND a.e:r/e:p < 2.5\nDENY a.p + 2 * a.q != 7 AND a.s = \"x\"\n";
    let graph = std::panic::AssertUnwindSafe(graph);
    fuzz(seed, |text| {
        rdfq::dc::Rules::parse("r", text, &graph)
            .is_ok_and(|rules| rdfq::dc::Check::new().run(&graph, &rules).is_ok())
    });
}

#[test]
fn lake_schemas() {
    fuzz(include_str!("../examples/data/company/company.lake"), |text| {
        rdfq::lake::Schema::parse("l", text).is_ok()
    });
}

#[test]
fn templates() {
    let seed = "PREFIX e: <urn:e:>\n<urn:p/{id}> a e:C ; e:n \"{a} {b}\"@en ; e:d \"{c}\"^^xsd:date ; e:h <{home}>, [ e:x 1.5, true ] .";
    fuzz(seed, |text| rdfq::extract::Template::parse(text).is_ok());
}

#[test]
fn dismissals() {
    fuzz(&format!("VERSION 1\n# c\n8c1f0e6a52d7b934-2 {}\n", Term::string("why")), |text| {
        rdfq::Dismissals::parse("d", text).is_ok()
    });
}
