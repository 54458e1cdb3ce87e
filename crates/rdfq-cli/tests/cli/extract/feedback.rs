//! From the audit back to the pipeline.

use super::{ROWS, column, extract, refusal, run};
use crate::support::{Scratch, outcome};

const SHAPES: &str = "PREFIX sh: <http://www.w3.org/ns/shacl#>
    <urn:Towns> sh:targetSubjectsOf <urn:size> ; sh:property [ sh:path <urn:size> ; sh:maxInclusive 9000 ] .";

#[test]
fn the_extractor_that_makes_the_errors_is_named_and_can_be_dropped() {
    let table = |first: usize, size: fn(usize) -> usize| {
        String::from_iter((first..first + 20).map(|it| format!("t{it},{}\n", size(it))))
    };
    let (good, bad) =
        (table(0, |it| 100 + it), table(20, |it| if it % 2 == 0 { 99_000 + it } else { it }));
    let folder = Scratch::with(&[
        ("good.csv", &format!("id,size\n{good}")),
        ("bad.csv", &format!("id,size\n{bad}")),
        ("shapes.ttl", SHAPES),
    ]);
    let start = r#"{ use = "table", name = "good", path = "good.csv" }, { use = "table", name = "bad", path = "bad.csv" },
        { use = "template", from = ["good", "bad"], triples = "<urn:{id}> <urn:size> {size}" }"#;
    run(&mut extract(
        &folder,
        &format!(
            r#"{start}, {{ use = "file", path = "a.nt" }}, {{ use = "file", name = "l", path = "l.jsonl", format = "lineage" }}"#
        ),
    ));
    let (_, report, message) = outcome(
        &mut folder
            .rdfq("audit a.nt --shapes shapes.ttl --lineage l.jsonl --feedback f.jsonl --out out"),
    );
    assert!(
        report.contains("`template` on `bad`, for size: about") && !report.contains("`good`"),
        "{report}{message}"
    );
    assert!(folder.read("out/report.html").contains("`template` on `bad`, for size"));

    let feedback = rdfq::extract::Feedback::parse("f", &folder.read("f.jsonl")).unwrap();
    let [good, bad, all] =
        [Some("good"), Some("bad"), None].map(|it| feedback.precision(it, None, None).unwrap());
    assert!(
        good == 1.0 && (0.5..0.7).contains(&bad) && (all - (good + bad) / 2.0).abs() < 1e-9,
        "{bad}"
    );
    let again = |options| {
        run(&mut extract(
            &folder,
            &format!(
                r#"{start}, {{ use = "recalibrate", feedback = "f.jsonl"{options} }}, {ROWS}"#
            ),
        ))
    };
    assert!(again("").is_empty());
    assert!((column(&folder, "confidence")[39].parse::<f64>().unwrap() - bad).abs() < 1e-9);
    assert!(again(", min_precision = 0.8")[0].contains("its extractor has a precision of"));
    assert_eq!(column(&folder, "source"), ["good"; 20]);
}

#[test]
fn of_two_triples_that_conflict_the_less_sure_is_rejected() {
    let shapes = "PREFIX sh: <http://www.w3.org/ns/shacl#> PREFIX r: <urn:x:relation/>
        <urn:S> sh:targetSubjectsOf r:wasBornIn ; sh:property [ sh:path r:wasBornIn ; sh:maxCount 1 ], [ sh:path r:age ; sh:minCount 1 ] .";
    let text = "Mira Holt left. She was born in Rome.\n\nMira Holt was born in Oslo. Bo was born in Bern. Ely is the capital of Peru. Lima is the capital of Peru.";
    let folder = Scratch::with(&[
        ("a.txt", text),
        ("shapes.ttl", shapes),
        ("rules.dc", "VERSION 2\nDENY a.isCapitalOf = b.isCapitalOf\n"),
        ("known.ttl", "<urn:x:entity/Lima> <urn:x:relation/isCapitalOf> <urn:x:entity/Peru> ."),
    ]);
    let steps = |options| {
        format!(
            r#"{{ use = "files", paths = "a.txt" }}, {{ use = "sentences" }}, {{ use = "open-triples" }},
        {{ use = "triples", base = "urn:x:" }}, {{ use = "vet"{options} }}, {ROWS}"#
        )
    };
    let rejects = run(&mut extract(
        &folder,
        &steps(r#", shapes = "shapes.ttl", rules = "rules.dc", graph = "known.ttl""#),
    ));
    assert!(
        matches!(&rejects[..], [born, capital] if born.contains("Rome") && capital.contains("Ely")),
        "{rejects:?}"
    );
    let objects = column(&folder, "object");
    assert!(
        ["Oslo", "Bern", "Peru"].iter().all(|it| objects.contains(&format!("<urn:x:entity/{it}>")))
    );
    let alone = run(&mut extract(&folder, &steps(r#", rules = "rules.dc""#)));
    assert!(
        matches!(&alone[..], [one, other] if one.contains("Ely") && other.contains("Lima")),
        "{alone:?}"
    );
    assert!(refusal(&mut extract(&folder, &steps(""))).contains("it needs `shapes` or `rules`"));
}
