//! `rdfq rules`, against the thesis, FastADC's results and experts' rules.

use crate::support::{SAMPLE, Scratch, corpus, corpus_text, error, items, json, texts};
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};

/// For each column that a rule compares with itself, the results that satisfy the predicate.
type Denial = BTreeMap<String, BTreeSet<char>>;

fn results(operator: &str) -> BTreeSet<char> {
    if operator == "!=" { "<>".chars().collect() } else { operator.chars().collect() }
}

fn denial(rule: &Json) -> Option<Denial> {
    let predicate = |predicate: &Json| {
        let column = predicate["left"]["property"]
            .as_str()
            .filter(|&left| predicate["right"]["property"] == left)?;
        Some((column.rsplit('/').next()?.to_owned(), results(predicate["op"].as_str()?)))
    };
    items(rule, "predicates").iter().map(predicate).collect()
}

fn denials(document: &Json) -> Vec<Denial> {
    items(document, "rules").iter().filter_map(denial).collect()
}

fn written(predicates: &[(&str, &str)]) -> Denial {
    predicates.iter().map(|&(column, operator)| (column.to_owned(), results(operator))).collect()
}

fn implies(stronger: &Denial, weaker: &Denial) -> bool {
    [false, true].into_iter().any(|is_mirrored| {
        let seen = |result| match result {
            '<' if is_mirrored => '>',
            '>' if is_mirrored => '<',
            same => same,
        };
        stronger.iter().all(|(column, allowed)| {
            weaker
                .get(column)
                .is_some_and(|own| own.iter().all(|&result| allowed.contains(&seen(result))))
        })
    })
}

#[test]
fn the_thesis_example_gives_a_rule_that_implies_its_tax_rule() {
    let scratch = Scratch::new();
    let data = scratch.file(
        "incomes.ttl",
        "PREFIX : <http://example.org/>
         :s1 a :Student ; :studentOf :u1 ; :inCity :c1 ; :income 5000 ; :state :CA ; :rate 2.1 .
         :s2 a :Employee ; :employeeOf :f1 ; :inCity :c2 ; :income 60000 ; :state :PA ; :rate 8 .
         :s3 a :Employee ; :employeeOf :f2 ; :inCity :c3 ; :income 80000 ; :state :CA ; :rate 7.5 .
         :s4 a :Student ; :studentOf :u2 ; :inCity :c2 ; :income 10000 ; :state :PA ; :rate 4.0 .
         :u1 a :University ; :inCity :c1 ; :state :CA .",
    );
    let wanted = written(&[("state", "="), ("income", "<"), ("rate", ">")]);
    for kinds in ["same", "same,cross,single,constant"] {
        let document = json("rules", &data, &["--all", "--predicates", kinds]);
        let is_general = |rule: &&Json| items(&rule["context"], "properties").len() == 3;
        assert!(
            items(&document, "rules")
                .iter()
                .filter(is_general)
                .filter_map(denial)
                .any(|rule| implies(&rule, &wanted))
        );
    }
}

#[test]
fn the_sample_gives_its_dependency_on_any_number_of_threads() {
    let document = json("rules", SAMPLE, &["--threads", "1"]);
    assert_eq!(
        texts(&document, "rules")[0],
        "Two entities with the same region have the same continent"
    );
    assert_eq!(document["rules"][0]["exceptions"], 2);
    assert_eq!(document, json("rules", SAMPLE, &["--threads", "3"]));
}

#[test]
fn classes_paths_and_references_give_rules() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut turtle = "PREFIX : <http://example.org/>\n".to_owned();
    for n in 0..600 {
        let (shelf, town, team) = (random.u32(..30), random.u32(..60), n / 6 * 6);
        let (class, room) =
            if n % 2 == 0 { ("Book", shelf / 3) } else { ("Box", random.u32(..10)) };
        turtle += &format!(":item{n} a :{class} ; :shelf 'S{shelf}' ; :room 'R{room}' .\n");
        turtle += &format!(
            ":firm{n} :seat :town{town} ; :taxedIn :land{0} . :town{town} :land :land{0} .\n",
            town % 7
        );
        let pay = team * 10 + if n == team { 99 } else { random.u32(..90) };
        turtle += &format!(":post{n} :id 'P{n}' ; :reportsTo 'P{team}' ; :pay {pay} .\n");
    }
    let scratch = Scratch::new();
    let document = json("rules", scratch.file("data.ttl", turtle), &[]);
    for wanted in [
        "Where type is Book, two entities with the same shelf have the same room",
        "taxedIn is always the same as seat/land",
        "There are no two entities a and b where a's reportsTo is the same as b's id and a's pay is above b's pay",
    ] {
        assert!(
            texts(&document, "rules").contains(&wanted),
            "{wanted} in {:#?}",
            texts(&document, "rules")
        );
    }
}

#[test]
fn senseless_options_are_refused() {
    assert!(
        error(&["rules", SAMPLE, "--tolerance", "1.5"])
            .contains("1.5 is not a share between 0 and 1")
    );
    assert!(error(&["rules", SAMPLE, "--tolerance", "NaN"]).contains("not a share"));
    assert!(error(&["rules", SAMPLE, "--top", "0"]).contains("at least 1"));
    assert!(error(&["rules", SAMPLE, "--pair-tolerance", "0.1"]).contains("--all"));
}

fn assert_same_as_fastadc(table: &str, tolerance: &str, expected: &str) {
    let mut lines = table.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let (header, rows) = (lines.next().unwrap(), lines.collect::<Vec<_>>());
    let peer_type = |at: usize| {
        if rows.iter().all(|row| row[at].parse::<f64>().is_ok()) { "double" } else { "text" }
    };
    let types: Vec<_> = header
        .iter()
        .enumerate()
        .map(|(at, column)| format!("--type={column}={}", peer_type(at)))
        .collect();
    let options = ["--all", "--predicates", "same", "--pair-tolerance", tolerance]
        .into_iter()
        .chain(types.iter().map(String::as_str));
    let scratch = Scratch::new();
    let ours =
        denials(&json("rules", scratch.file("table.csv", table), &options.collect::<Vec<_>>()));
    let predicate = |text: &str| {
        let words: Vec<_> = text.split_whitespace().collect();
        (words[0][2..].to_owned(), results(words[1]))
    };
    let rule = |line: &str| {
        line.trim_matches(['¬', '{', '}']).split('∧').map(predicate).collect::<Denial>()
    };
    let theirs: Vec<_> = expected.lines().filter(|line| line.starts_with('¬')).map(rule).collect();
    assert!(!theirs.is_empty());
    for (one, other, whose) in [(&ours, &theirs, "ours"), (&theirs, &ours, "theirs")] {
        let unmatched: Vec<_> = one
            .iter()
            .filter(|rule| !other.iter().any(|candidate| implies(candidate, rule)))
            .collect();
        assert!(
            unmatched.is_empty(),
            "{} of {whose} at {tolerance}, such as {:?}",
            unmatched.len(),
            unmatched[0]
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn complete_rules_are_those_of_fastadc() {
    let mut compared = 0;
    for table in
        ["airport_1000", "airport_10000", "airport_30000", "hospital_1000", "hospital_9999"]
    {
        for tolerance in ["0.0", "0.01"] {
            let expected =
                format!("tables/discovery/expected/{table}.adc.e{tolerance}.nocross.txt");
            if corpus(&expected).exists() {
                assert_same_as_fastadc(
                    &corpus_text(&format!("tables/discovery/{table}.csv")),
                    tolerance,
                    &corpus_text(&expected),
                );
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 9);
}

#[test]
#[ignore = "needs the corpus and Desbordante"]
fn complete_rules_on_tax_are_those_of_a_fresh_run_of_fastadc() {
    let table: String = corpus_text("tables/discovery/taxs_10000.csv")
        .split_inclusive('\n')
        .filter(|line| !line.contains("NaN"))
        .collect();
    let scratch = Scratch::new();
    let peer = "import desbordante, sys
search = desbordante.dc.algorithms.FastADC()
search.load_data(table=(sys.argv[1], ',', True))
search.execute(evidence_threshold=0.0, allow_cross_columns=False)
print(*search.get_dcs(), sep='\\n')";
    let output = std::process::Command::new("python")
        .args(["-X", "utf8", "-c", peer, &scratch.file("tax.csv", &table)])
        .output()
        .unwrap();
    assert_same_as_fastadc(&table, "0", std::str::from_utf8(&output.stdout).unwrap());
}

#[test]
#[ignore = "needs the corpus"]
fn incdc_equals_fastdc_on_real_graphs() {
    for (graph, support) in
        [("codex-s.nt", "100"), ("nobel-laureates.ttl", "200"), ("hito.ttl", "100")]
    {
        let run = |algorithm| {
            json(
                "rules",
                corpus(&format!("graphs/{graph}")),
                &[
                    "--all",
                    "--predicates",
                    "same",
                    "--min-support",
                    support,
                    "--algorithm",
                    algorithm,
                ],
            )
        };
        let inherited = run("incdc");
        assert!(!items(&inherited, "rules").is_empty());
        assert!(inherited == run("fastdc"), "{graph}");
    }
}

/// The rules of the tax table after `alter` has had its columns.
fn rules_of_tax(options: &[&str], alter: impl Fn(&mut Vec<&str>, &mut fastrand::Rng)) -> Json {
    let text = corpus_text("tables/discovery/tax_50000.csv");
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let mut columns: Vec<Vec<&str>> =
        (0..rows[0].len()).map(|at| rows[1..].iter().map(|row| row[at]).collect()).collect();
    let mut random = fastrand::Rng::with_seed(2);
    columns.iter_mut().for_each(|column| alter(column, &mut random));
    let line =
        |row: usize| columns.iter().map(|column| column[row]).collect::<Vec<_>>().join(",") + "\n";
    let scratch = Scratch::new();
    json(
        "rules",
        scratch.file(
            "tax.csv",
            rows[0].join(",") + "\n" + &(0..rows.len() - 1).map(line).collect::<String>(),
        ),
        options,
    )
}

fn determines(rules: &[Denial], given: &[&str], then: &str) -> bool {
    let mut known: Vec<&str> = given.to_vec();
    let follows = |known: &[&str], column: &str| {
        let claim: Vec<_> =
            known.iter().map(|&known| (known, "=")).chain([(column, "!=")]).collect();
        !known.contains(&column) && rules.iter().any(|rule| implies(rule, &written(&claim)))
    };
    while let Some(next) =
        rules.iter().flat_map(|rule| rule.keys()).find(|column| follows(&known, column))
    {
        known.push(next);
    }
    known.contains(&then)
}

fn assert_implies_the_experts(document: &Json) {
    let rules = items(document, "rules");
    assert!(rules.len() <= 100);
    let top: Vec<_> = rules.iter().take(30).filter_map(denial).collect();
    let column = |predicate: &str| {
        let name = predicate.split_once("t0.").unwrap().1.split_once('(').unwrap().0;
        let snake: String = name
            .chars()
            .flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase()))
            .collect();
        snake[1..].to_owned()
    };
    let experts = corpus_text("tables/discovery/expert-rules/tax.txt");
    let dependencies: Vec<_> = experts.lines().filter(|line| line.contains("<>")).collect();
    assert_eq!(dependencies.len(), 16);
    for line in dependencies {
        let (then, given): (Vec<_>, Vec<_>) =
            line.split('^').partition(|predicate| predicate.contains("<>"));
        let given: Vec<_> = given.into_iter().map(column).collect();
        assert!(
            determines(
                &top,
                &given.iter().map(String::as_str).collect::<Vec<_>>(),
                &column(then[0])
            ),
            "{line} by {:#?}",
            texts(document, "rules")
        );
    }
    assert!(
        top.iter()
            .any(|rule| implies(rule, &written(&[("state", "="), ("salary", "<"), ("rate", ">")])))
    );
}

#[test]
#[ignore = "needs the corpus"]
fn the_top_rules_of_tax_imply_the_experts_even_with_errors() {
    assert_implies_the_experts(&rules_of_tax(&[], |_, _| {}));
    assert_implies_the_experts(&rules_of_tax(&[], |column, random| {
        for _ in 0..column.len() / 100 {
            let at = random.usize(..column.len());
            let others = std::iter::repeat_with(|| column[random.usize(..column.len())]);
            column[at] = others.into_iter().find(|&other| other != column[at]).unwrap();
        }
    }));
}

#[test]
#[ignore = "needs the corpus"]
fn shuffled_columns_give_no_rule_about_two_properties() {
    let document = rules_of_tax(&[], |column, random| random.shuffle(column));
    assert!(
        items(&document, "rules")
            .iter()
            .all(|rule| items(&rule["context"], "properties").len() == 1),
        "{document}"
    );
}

#[test]
#[ignore = "needs the corpus"]
fn a_relaxed_view_of_tax_with_gaps_still_has_its_dependencies() {
    let with_gaps = |column: &mut Vec<&str>, random: &mut fastrand::Rng| {
        column.iter_mut().filter(|_| random.u8(..10) == 0).for_each(|cell| *cell = "")
    };
    assert!(determines(
        &denials(&rules_of_tax(&["--views", "relax"], with_gaps)),
        &["zip"],
        "state"
    ));
}

#[test]
#[ignore = "needs the corpus"]
fn dbpedia_has_album_determine_artist_and_orders_only_like_things() {
    let document = json("rules", corpus("graphs/dbpedia-sample.ttl"), &[]);
    assert!(
        texts(&document, "rules")
            .contains(&"Two entities with the same album have the same artist")
    );
    let orders: Vec<_> =
        texts(&document, "rules").into_iter().filter(|text| text.contains(" is never ")).collect();
    assert!(!orders.is_empty());
    assert!(
        orders
            .iter()
            .all(|text| ["area", "population"].iter().any(|kind| text.matches(kind).count() == 2)),
        "{orders:?}"
    );
}
