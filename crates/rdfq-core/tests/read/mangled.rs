use crate::syntaxes::{TERSE, sample};
use crate::{lines, read_with, skipping};
use rdfq_core::Graph;
use rdfq_core::read::internal::rewrite_table;
use rdfq_core::read::{Format, Options};

const PIECES: &[&str] = &[
    "\"", "'", "\"\"\"", "<", ">", "<<(", ")>>", "<<", "{|", "~", "\\", "\\u", "\\uD83D", ".", ";",
    ",", "[", "]", "(", ")", "{", "}", "@", "^^", "_:", ":", "#", "\n", "\r", " ", "\t", "é", "\0",
    "\u{feff}", "&", "/", "e", "-",
];

fn mangle(rng: &mut fastrand::Rng, original: &[u8]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..=bytes.len());
        let span = at..bytes.len().min(at + rng.usize(..4));
        match rng.usize(..10) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, rng.u8(..)),
            2 | 3 => drop(bytes.drain(span)),
            _ => drop(bytes.splice(span, PIECES[rng.usize(..PIECES.len())].bytes())),
        }
    }
    bytes
}

/// Handing thousands of tiny loads to other threads would take most of the time.
fn on_one_thread(work: fn()) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(work);
}

#[test]
fn no_parser_panics_hangs_or_skips_silently() {
    on_one_thread(read_mangled);
}

#[test]
fn whatever_oxttl_accepts_is_read_as_it_reads_it() {
    on_one_thread(compare_with_oxttl);
}

fn read_mangled() {
    let table = "Title\n\nid;when;price;note\n1;25/03/2021 7:05 pm;1.234,5;\"a;\"\"b\"\"\n\"\n2;3 Apr 2021;7e2;é\n";
    let mut samples = vec![
        ("ttl", TERSE.into()),
        ("csv", table.into()),
        ("tsv", table.replace(';', "\t").into()),
        ("jsonl", "{\"a\": [1, {\"b\": \"\\u00e9\"}], \"c\": null}\n{\"a\": true}\n".into()),
    ];
    samples.extend(["nt", "nq", "trig", "rdf", "jsonld"].map(|name| (name, sample(name, 1, 12))));
    let mut rng = fastrand::Rng::with_seed(1);
    for (extension, original) in samples {
        let name = format!("g.{extension}");
        for _ in 0..2500 {
            let bytes = mangle(&mut rng, &original);
            let shown = String::from_utf8_lossy(&bytes);
            let skipped = read_with(skipping(), &name, &bytes);
            match read_with(Options::new(), &name, &bytes) {
                Ok(graph) => assert_eq!(lines(&graph), lines(&skipped.unwrap()), "{shown}"),
                Err(error) => {
                    let reports =
                        |graph: Graph| graph.load_findings().iter().any(|f| f.kind() == "skipped");
                    assert!(error.to_string().starts_with(&name), "{error}");
                    assert!(skipped.map_or(true, reports), "{error} went unreported in {shown}");
                }
            }
            if extension == "csv" {
                let copy = rewrite_table(&name, Format::Csv, &bytes, &Options::new(), &[]);
                assert!(copy.map_or(true, |copy| copy == bytes));
            }
        }
    }
}

fn compare_with_oxttl() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut compared = 0;
    for extension in ["nt", "nq", "ttl", "trig"] {
        let original = sample(extension, 2, 8);
        for _ in 0..4000 {
            let bytes = mangle(&mut rng, &original);
            let format = oxrdfio::RdfFormat::from_extension(extension).unwrap();
            let twin =
                Graph::from_statements(oxrdfio::RdfParser::from_format(format).for_slice(&bytes));
            let Ok(twin) = twin else { continue };
            let shown = String::from_utf8_lossy(&bytes);
            let ours = read_with(Options::new(), &format!("g.{extension}"), &bytes);
            let ours = ours.unwrap_or_else(|error| panic!("{error}\n{shown}"));
            // The twin gives an anonymous node a random label.
            if lines(&twin)
                .iter()
                .all(|line| line.split(' ').all(|w| !w.starts_with("_:") || w.len() < 20))
            {
                assert_eq!(lines(&ours), lines(&twin), "{shown}");
                compared += 1;
            }
        }
    }
    assert!(compared > 1000, "{compared}");
}
