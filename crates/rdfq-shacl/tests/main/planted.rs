//! Generated graphs with known faults and known constraints.

use crate::discovery::texts;
use crate::graph;
use rdfq_shacl::{Discovery, Validator};
use std::collections::BTreeSet;

const FAULTS: [&str; 8] =
    ["missing", "extra", "datatype", "class", "pattern", "range", "list", "order"];

fn employee(n: usize, fault: &str, random: &mut fastrand::Rng) -> String {
    let mut pick = |options: &[&str]| (*random.choice(options).unwrap()).to_owned();
    let status =
        pick(if fault == "list" { &["actve", "gone"] } else { &["active", "leave", "retired"] });
    let wild_age = pick(&["-3", "180", "999"]);
    let mut letters = |count| (0..count).map(|_| random.uppercase()).collect::<String>();
    let code = if fault == "pattern" { letters(4).to_lowercase() } else { letters(3) };
    let mut word = || (0..random.u8(3..11)).map(|_| random.lowercase()).collect::<String>();
    let name = match fault {
        "missing" => String::new(),
        "extra" => format!(":name '{}', '{} {}' ;", word(), word(), word()),
        _ => format!(":name '{} {}' ;", word(), word()),
    };
    let age = if fault == "range" { wild_age } else { random.u8(18..70).to_string() };
    let salary = (10.0 + random.f64() + random.f64()).exp().round();
    let salary = if fault == "datatype" { format!("'{salary}'") } else { salary.to_string() };
    let employer =
        format!(":{}{}", if fault == "class" { "town" } else { "firm" }, random.u8(..50));
    let (start, day) = (random.u32(1990..2020), random.u8(1..29));
    let mut years = [start, start + random.u32(1..6)];
    if fault == "order" {
        years.reverse();
    }
    let [start, end] = years.map(|year| format!("'{year}-03-{day:02}'^^xsd:date"));
    let skills: String =
        (0..random.u8(..4)).map(|_| format!(":skill :s{} ;", random.u8(..))).collect();
    format!(
        ":e{n} a :Employee ; {name} {skills} :code '{code}-{:04}' ; :status '{status}' ; :age {age} ;
           :salary {salary} ; :employer {employer} ; :start {start} ; :end {end} .\n",
        random.u32(..10_000)
    )
}

#[test]
fn eight_kinds_of_fault_are_caught_and_little_else() {
    for (seed, size) in [(1, 2000), (2, 10_000)] {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut faults: Vec<_> = (0..size).map(|n| *FAULTS.get(n % 200).unwrap_or(&"")).collect();
        random.shuffle(&mut faults);
        let mut data: String =
            (0..50).map(|n| format!(":firm{n} a :Firm . :town{n} a :Town .")).collect();
        data.extend(faults.iter().enumerate().map(|(n, fault)| employee(n, fault, &mut random)));
        let data = graph(&data);
        let report =
            Validator::new(Discovery::new().run(&data).unwrap().shapes()).run(&data).unwrap();
        let flagged: BTreeSet<_> = report.results().iter().map(|it| it.entity().text()).collect();
        let mut planted = 0;
        for kind in FAULTS {
            let is_flagged = |n: &usize| flagged.contains(&*format!("http://example.org/e{n}"));
            let caught = (0..size).filter(|&n| faults[n] == kind).filter(is_flagged).count();
            println!("{kind}: {caught} of {}", size / 200);
            assert!(100 * caught >= 95 * size / 200, "{kind}");
            planted += caught;
        }
        println!("{planted} of the {} flagged are planted", flagged.len());
        assert!(100 * planted >= 95 * flagged.len());
    }
}

fn assert_found(options: &Discovery, data: &str, expected: &[&str]) {
    let found = options.run(&graph(data)).unwrap();
    for text in expected {
        assert!(texts(&found).contains(text), "{text} is not in {:#?}", texts(&found));
    }
}

#[test]
fn an_optional_short_text_is_described() {
    let person = |n: usize| match n % 4 {
        0 => format!(":p{n} a :Person ."),
        _ => format!(":p{n} a :Person ; :givenName '{}{n}'@en .", "a".repeat(n % 11)),
    };
    let expected = [
        "For each Person, givenName is text with a language tag",
        "For each Person, givenName has at most one value",
        "For each Person, givenName has at least 1 character",
        "For each Person, givenName has at most 50 characters",
        "For each Person, givenName is in the language \"en\"",
    ];
    assert_found(&Discovery::new(), &(0..400).map(person).collect::<String>(), &expected);
}

#[test]
fn a_constant_is_found_two_steps_away() {
    let country = |n| {
        format!(
            ":c{n} a :Country ; :landArea [ :unit :km2 ] ; :coast [ :unit :km ] ; :capital :t{n} . :t{n} a :Town ."
        )
    };
    let expected = [
        "For each Country, landArea/unit has the value km2",
        "For each Town, some entity has it as capital",
        "For each value of capital, at most one entity has it as capital",
        "For each entity with capital, it is an instance of Country",
    ];
    assert_found(
        &Discovery::new().with_depth(2),
        &(0..100).map(country).collect::<String>(),
        &expected,
    );
}

#[test]
fn implications_and_alternatives_are_found_and_chance_is_not() {
    let mut random = fastrand::Rng::with_seed(3);
    let paper = |n: usize| {
        let (category, volume) = match random.u8(..4) {
            0 => ("Poster", "posters".into()),
            _ => {
                (random.choice(["Research", "In use"]).unwrap(), format!("main{}", random.u8(..3)))
            }
        };
        let (link, track) = (random.choice(["doi", "url"]).unwrap(), random.u8(..3));
        format!(
            ":p{n} a :Paper ; :category '{category}' ; :isPartOf :{volume} ; :{link} {n} ; :track :t{track} ."
        )
    };
    let data: String = (0..400).map(paper).collect();
    let implication =
        "For each Paper, if category has the value \"Poster\", then isPartOf has the value posters";
    assert_found(&Discovery::new(), &data, &[implication]);
    let found = Discovery::new().run(&graph(&data)).unwrap();
    let joined: Vec<_> = texts(&found)
        .into_iter()
        .filter(|it| it.contains("if ") || it.contains("value or "))
        .collect();
    assert_eq!(joined.len(), 3, "{joined:#?}");
    assert!(
        joined
            .iter()
            .any(|text| text.contains("doi has a value") && text.contains("url has a value"))
    );

    let with_slip = data + ":slip a :Paper ; :category 'Poster' ; :isPartOf :main0 ; :doi 0 .";
    assert_found(&Discovery::new().with_tolerance(0.02), &with_slip, &[implication]);
}

#[test]
fn values_at_another_precision_are_no_faults() {
    let person = |n| {
        format!(
            ":p{n} a :Person ; :born '{}'^^xsd:gYear ; :died '{}'^^xsd:gYear ; :in :town{n} .",
            1400 + n,
            1450 + n
        )
    };
    let mut data: String = (0..400).map(person).collect();
    data += ":q a :Person ; :born '1519-01-12'^^xsd:date ; :died '1519'^^xsd:gYear ; :in :town1, :shire .
        :town1 :within :shire .";
    let data = graph(&data);
    let found = Discovery::new().run(&data).unwrap();
    assert!(
        texts(&found)
            .contains(&"For each Person, born is a valid xsd:gYear or is a valid xsd:date")
    );
    assert_eq!(crate::lines(&Validator::new(found.shapes()).run(&data).unwrap()), [""; 0]);
}
