//! The repairer on small graphs whose errors are known.

use rdfq_core::patch::Quad;
use rdfq_core::{Control, Error, Fix, Graph, Term, Triple};
use rdfq_dc::{Check, Rules};
use rdfq_repair::{Repair, Repairer, Repairs};
use rdfq_shacl::Shapes;
use std::time::Duration;

const ZIP_RULE: &str = "DENY a.zip = b.zip AND a.city != b.city";
const CITIES: [&str; 4] = ["Birmingham", "Montgomery", "Huntsville", "Tuscaloosa"];

fn turtle(text: &str) -> Graph {
    Graph::from_turtle(&format!(
        "PREFIX : <urn:x:> PREFIX sh: <http://www.w3.org/ns/shacl#> {text}"
    ))
    .unwrap()
}

fn term(name: &str) -> Term {
    Term::iri(&format!("urn:x:{name}"))
}

/// Forty shops in four cities, and `more`.
fn shops(more: &str) -> Graph {
    let shop =
        |n: usize| format!(":shop{n} :zip {} ; :city \"{}\" ; :staff {n} . ", n % 4, CITIES[n % 4]);
    turtle(&((0..40).map(shop).collect::<String>() + more))
}

fn ruled(rules: &str, graph: &Graph) -> Repairer {
    Repairer::new().with_rules(Rules::parse("rules", rules, graph).unwrap())
}

fn changes(result: &Repairs) -> Vec<String> {
    let text = |term: Option<&Term>| term.map_or("-", Term::text).replace("urn:x:", "");
    let change = |it: &Repair| {
        [Some(it.entity()), Some(it.property()), it.old_value(), it.new_value()].map(text).join(" ")
    };
    let mut changes: Vec<_> = result.repairs().iter().map(change).collect();
    changes.sort();
    changes
}

#[test]
fn a_misspelling_and_a_gap_are_mended_with_reasons() {
    let graph = shops(r#":typo :zip 0 ; :city "Birmxngham" . :gap :zip 1 ; :city "N/A" ."#);
    let result = ruled(ZIP_RULE, &graph).run(&graph).unwrap();
    assert_eq!(changes(&result), ["gap city N/A Montgomery", "typo city Birmxngham Birmingham"]);
    let finding = result.findings().iter().find(|it| it.entity() == Some(&term("typo"))).unwrap();
    assert_eq!(finding.group(), "Two entities with the same zip have the same city");
    assert_eq!(finding.fix(), Some(&Fix::SetValue(Term::string("Birmingham"))));
    let reasons = [
        r#"it has city "Birmxngham", but shop0, also with zip 0, has city "Birmingham""#,
        r#""Birmxngham" (1 time) is a near spelling of "Birmingham" (10 times)"#,
        r#"10 of the 10 others with zip 0 have "Birmingham""#,
        "the rule holds for 40 of 41",
    ];
    assert_eq!(finding.reasons(), reasons);
    assert_eq!(result.remaining().count(), 0);

    let mended = result.patch().apply(&graph).unwrap();
    assert!(ruled(ZIP_RULE, &mended).run(&mended).unwrap().findings().is_empty());
}

#[test]
fn one_of_two_dates_is_wrong_with_no_proposal() {
    let person = |n| format!(":p{n} :born {} ; :died {} . ", 1800 + 3 * n, 1870 + 3 * n);
    let graph =
        turtle(&((0..40).map(person).collect::<String>() + ":odd :born 1951 ; :died 1901 ."));
    let shapes = turtle(":S sh:targetSubjectsOf :born ; sh:path :born ; sh:lessThan :died .");
    let by_shape = Repairer::new().with_shapes(Shapes::from_graph(&shapes).unwrap());
    for repairer in [ruled("DENY a.born > a.died", &graph), by_shape] {
        let result = repairer.run(&graph).unwrap();
        let [finding] = result.findings() else { panic!("{:?}", result.findings()) };
        assert_eq!((finding.entity(), finding.fix()), (Some(&term("odd")), None));
        assert!(finding.score() > 0.9, "{}", finding.score());
        assert_eq!(result.remaining().map(|(_, count)| count).collect::<Vec<_>>(), [1]);
    }
}

#[test]
fn shapes_remove_a_surplus_value_and_mend_a_datatype() {
    let graph = shops(r#":two :zip 0 ; :city "Birmingham", "Huntsville" . :text :staff "77" ."#);
    let shapes = turtle(
        ":A sh:targetSubjectsOf :city ; sh:path :city ; sh:maxCount 1 .
         :B sh:targetSubjectsOf :staff ; sh:path :staff ;
            sh:datatype <http://www.w3.org/2001/XMLSchema#integer> .",
    );
    let result =
        Repairer::new().with_shapes(Shapes::from_graph(&shapes).unwrap()).run(&graph).unwrap();
    assert_eq!(changes(&result), ["text staff 77 77", "two city Huntsville -"]);
    assert_eq!(result.remaining().count(), 0);
}

#[test]
fn dual_citizens_keep_both_countries() {
    let person = |n| format!(":p{n} a :Person ; :home :town{0} ; :citizenOf :land{0} . ", n % 20);
    let dual = ":p0 :citizenOf :land1 . :p7 :citizenOf :land3 .";
    let graph = turtle(&((0..2000).map(person).collect::<String>() + dual));
    let shapes = rdfq_shacl::Discovery::new().run(&graph).unwrap();
    let result = Repairer::new().with_discovered_shapes(shapes).run(&graph).unwrap();
    assert_eq!((result.findings().len(), result.repairs().len()), (2, 0));
}

#[test]
fn the_caller_can_protect_confirm_correct_and_doubt() {
    let graph = shops(r#":typo :zip 0 ; :city "Birmxngham" ; :staff 4 ."#);
    let run = |repairer: Repairer| changes(&repairer.run(&graph).unwrap());
    let city = |text| Triple::new(term("typo"), term("city"), Term::string(text));
    let repairer = || ruled(ZIP_RULE, &graph).with_protected(term("zip"));
    assert!(run(repairer().with_protected(term("city"))).is_empty());
    assert!(run(repairer().with_confirmed([city("Birmxngham")])).is_empty());
    assert_eq!(run(repairer().with_confirmed([city("Hoover")])), ["typo city Birmxngham Hoover"]);

    let graph = shops(r#":moved :zip 0 ; :city "Huntsville" ."#);
    assert!(Repairer::new().run(&graph).unwrap().findings().is_empty());
    let result =
        Repairer::new().with_suspects([(term("moved"), term("city"))]).run(&graph).unwrap();
    assert_eq!(changes(&result), ["moved city Huntsville Birmingham"]);
}

#[test]
fn a_format_corrected_twice_is_corrected_throughout() {
    let graph =
        turtle(r#":a :size "12 oz" . :b :size "16.0 ounce" . :c :size "8 OZ." . :d :size "n/a" ."#);
    let size = |name, text| Triple::new(term(name), term("size"), Term::string(text));
    let repairer = Repairer::new().with_confirmed([size("a", "12"), size("b", "16")]);
    let result = repairer.with_confirmed_empty([(term("d"), term("size"))]).run(&graph).unwrap();
    assert_eq!(
        changes(&result),
        ["a size 12 oz 12", "b size 16.0 ounce 16", "c size 8 OZ. 8", "d size n/a -"]
    );
}

#[test]
fn text_among_links_and_a_typo_among_unique_names_are_mended() {
    let item = |n: usize| {
        let name = if n < 200 { "Untitled portrait".to_owned() } else { format!("Study {n}") };
        format!(":i{n} :name \"{name}\" ; :by :artist{} . ", n % 50)
    };
    let odd = r#":odd :name "Untitled protrait" ; :by "artist7" ."#;
    let graph = turtle(&((0..600).map(item).collect::<String>() + odd));
    let result = Repairer::new().run(&graph).unwrap();
    assert_eq!(
        changes(&result),
        ["odd by artist7 artist7", "odd name Untitled protrait Untitled portrait"]
    );
    assert!(result.repairs().iter().any(|it| it.new_value() == Some(&term("artist7"))));
}

#[test]
fn a_lone_exception_in_a_graph_is_doubted_by_its_witnesses_but_not_replaced() {
    let shop = |n: usize| format!(":s{n} :zip {} ; :city :c{} . ", n / 20, n / 40);
    let more = ":many :zip 0 ; :city :c9 . :x :zip 900 ; :city :c1 . :y :zip 900 ; :city :c2 .";
    let graph = turtle(&((0..1000).map(shop).collect::<String>() + more));
    let rules = rdfq_dc::Discovery::new().run(&graph).unwrap();
    let result = Repairer::new().with_rules(rules).run(&graph).unwrap();
    assert_eq!(changes(&result), [""; 0]);
    let [many, pair] = result.findings() else { panic!("{:?}", result.findings()) };
    assert_eq!(many.entity(), Some(&term("many")));
    assert!(many.score() > 2.0 * pair.score(), "{many:?} {pair:?}");
}

#[test]
fn only_entities_of_the_right_kind_are_filled() {
    let graph = shops(":new :zip 2 ; :staff 3 . :river :length 12 .");
    let result = Repairer::new().with_filled(term("city")).run(&graph).unwrap();
    assert_eq!(changes(&result), ["new city - Huntsville"]);
}

#[test]
fn a_reliable_source_outweighs_two_careless_ones() {
    let mut claims = String::new();
    for flight in 0..30 {
        for source in (0..5).filter(|&source| flight > 0 || source > 1) {
            let gate = match source {
                ..3 => flight,
                _ if flight == 0 => 99,
                _ => flight + 100 * source * (flight % 3).min(1),
            };
            claims +=
                &format!(":c{flight}_{source} :by :s{source} ; :flight {flight} ; :gate {gate} . ");
        }
    }
    let graph = turtle(&claims);
    let repairer =
        ruled("DENY a.flight = b.flight AND a.gate != b.gate", &graph).with_source(term("by"));
    let changes = changes(&repairer.run(&graph).unwrap());
    assert_eq!(changes[..2], ["c0_3 gate 99 0", "c0_4 gate 99 0"]);
}

fn random_graph(random: &mut fastrand::Rng) -> Graph {
    let mut text = ":all :p 0 ; :q 0 ; :r 0 . ".to_owned();
    for entity in 0..random.usize(10..40) {
        let usual = random.u8(..4);
        for property in ["p", "q", "r"] {
            for _ in 0..[1, 1, 1, 1, 1, 1, 0, 2][random.usize(..8)] {
                let value = if random.u8(..6) > 0 { usual } else { random.u8(..5) };
                text += &format!(":e{entity} :{property} {value} . ");
            }
        }
    }
    turtle(&text)
}

#[test]
fn repairs_never_add_violations_and_every_exception_is_reported() {
    let rules = "DENY a.p = b.p AND a.q != b.q\nDENY a.q > a.r\nDENY a.p < b.p AND a.r > b.r";
    let (random, mut repairs) = (&mut fastrand::Rng::with_seed(1), 0);
    for _ in 0..100 {
        let graph = random_graph(random);
        let rules = Rules::parse("rules", rules, &graph).unwrap();
        let repairer = Repairer::new().with_rules(rules.clone()).with_min_confidence(random.f64());
        let result = repairer.run(&graph).unwrap();
        let mut patch = result.patch().clone();
        for fill in result.repairs().iter().filter(|it| it.old_value().is_none()) {
            let triple = Triple::new(
                fill.entity().clone(),
                fill.property().clone(),
                fill.new_value().unwrap().clone(),
            );
            patch.remove(Quad::new(triple, None));
        }
        repairs += patch.removed().count();
        let [before, after] =
            [&graph, &patch.apply(&graph).unwrap()].map(|it| Check::new().run(it, &rules).unwrap());
        for (before, after) in before.rules().iter().zip(after.rules()) {
            assert!(after.count() <= before.count());
            for entity in before.exceptions() {
                assert!(result.findings().iter().any(|it| it.entity() == Some(&entity)));
            }
        }
        assert!(result.findings().iter().all(|it| (0.0..=1.0).contains(&it.score())));
    }
    assert!(repairs > 100);
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let graph = random_graph(&mut fastrand::Rng::with_seed(5));
    let [one, four] = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let result = pool.install(|| ruled("DENY a.p = b.p AND a.q != b.q", &graph).run(&graph));
        result.unwrap().findings().to_vec()
    });
    assert!(!one.is_empty() && one == four);
}

#[test]
fn a_run_heeds_its_control_and_refuses_senseless_options() {
    let graph = shops(r#":typo :zip 0 ; :city "Birmxngham" ."#);
    let run = |control| ruled(ZIP_RULE, &graph).with_control(control).run(&graph);
    let cut = run(Control::new().with_time_limit(Duration::ZERO)).unwrap();
    assert!(cut.incomplete().is_some() && cut.repairs().is_empty());
    let cancelled = Control::new();
    cancelled.cancel();
    assert!(matches!(run(cancelled), Err(Error::Cancelled)));
    for repairer in [
        Repairer::new().with_min_confidence(f64::NAN),
        Repairer::new().with_filled(term("citty")),
        Repairer::new().with_filled(term("city")).with_protected(term("city")),
    ] {
        assert!(matches!(repairer.run(&graph), Err(Error::InvalidOption { .. })));
    }
    assert!(Repairer::new().run(&turtle("")).unwrap().findings().is_empty());
}

#[test]
fn a_link_is_not_blamed_for_the_date_at_its_far_end() {
    let family = |n| {
        format!(
            ":m{n} :child :c{n} ; :wed :f{n} ; :died 1990 . :f{n} :child :c{n} . :c{n} :born 1950 . "
        )
    };
    let odd = ":m :child :c ; :wed :f0 ; :died 1990 . :c :born 2950 .";
    let graph = turtle(&((0..30).map(family).collect::<String>() + odd));
    let result = ruled("DENY a.child/born > a.died", &graph).run(&graph).unwrap();
    let [finding] = result.findings() else { panic!("{:?}", result.findings()) };
    assert_eq!((finding.property(), finding.fix()), (Some(&term("died")), None));
    assert_eq!(finding.reasons()[0], "child/born 2950 is above died 1990");
}
