//! Duplicates are found, and what only looks like one is not.

use rdfq_match::{Graph, Matcher};

fn word(random: &mut fastrand::Rng) -> String {
    (0..7).map(|_| random.lowercase()).collect()
}

fn phrase(random: &mut fastrand::Rng, words: usize) -> String {
    Vec::from_iter((0..words).map(|_| word(random))).join(" ")
}

fn rows(header: &[&str], rows: Vec<Vec<String>>) -> Vec<Vec<usize>> {
    let found = Matcher::new().run(&Graph::from_rows(header, rows).unwrap()).unwrap();
    let numbers =
        |it: &rdfq_match::Cluster| Vec::from_iter(it.entities().iter().flat_map(|it| it.row()));
    let mut clusters: Vec<_> = found.clusters().iter().map(numbers).collect();
    clusters.sort();
    clusters
}

#[test]
fn blocking_loses_no_copy_that_comparing_every_pair_finds() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let mut table: Vec<_> =
            (0..300).map(|_| vec![phrase(&mut random, 2), phrase(&mut random, 2)]).collect();
        (0..30).for_each(|_| table.push(table[random.usize(..table.len())].clone()));
        let same = |at: usize| {
            Vec::from_iter((0..table.len()).filter(|&it| table[it] == table[at]).map(|it| it + 1))
        };
        let naive: Vec<_> = (0..table.len())
            .map(|at| (at, same(at)))
            .filter(|(at, it)| it.len() > 1 && it[0] == at + 1)
            .map(|it| it.1)
            .collect();
        assert_eq!(rows(&["name", "street"], table), naive);
    }
}

#[test]
fn a_slip_makes_a_duplicate_and_a_number_a_sibling() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut table: Vec<_> =
        (0..300).map(|_| vec![phrase(&mut random, 2), phrase(&mut random, 2)]).collect();
    let odd =
        [("Marlow Cider", "a"), ("Mralow Cider", "a"), ("Cola 330 ml", "b"), ("Cola 500 ml", "b")];
    table.extend(
        odd.map(|(name, maker)| vec![name.to_owned(), format!("Works of {}", maker.repeat(6))]),
    );
    assert_eq!(rows(&["name", "maker"], table), [[301, 302]]);
}

#[test]
fn visits_of_one_customer_are_no_duplicates() {
    let mut random = fastrand::Rng::with_seed(3);
    let customers: Vec<_> =
        (0..200).map(|_| [phrase(&mut random, 2), phrase(&mut random, 2)]).collect();
    let visit =
        |n: usize| [&customers[n / 2][..], &[format!("2020-0{}-1{}", 1 + n % 9, n % 10)]].concat();
    assert_eq!(rows(&["name", "street", "day"], (0..400).map(visit).collect()).len(), 0);
}

#[test]
fn two_lists_are_matched_one_to_one() {
    let mut random = fastrand::Rng::with_seed(4);
    let titles: Vec<_> = (0..100).map(|_| phrase(&mut random, 7)).collect();
    let first = titles.iter().map(|it| vec![it.clone(), "Proc.".to_owned()]);
    let second = titles
        .iter()
        .map(|it| vec![format!("{} ({})", &it[8..], word(&mut random)), "Proceedings".to_owned()]);
    assert_eq!(
        rows(&["title", "venue"], first.chain(second).collect()),
        Vec::from_iter((1..=100).map(|it| vec![it, it + 100]))
    );
}

#[test]
fn what_is_stated_of_two_entities_is_respected() {
    let mut random = fastrand::Rng::with_seed(5);
    let others = (0..60).map(|n| format!(":o{n} a :Lab ; :name '{}' .", phrase(&mut random, 2)));
    let others = String::from_iter(others);
    let sizes = |stated: &str| {
        let labs = ["x1", "x2", "x3"]
            .map(|it| format!(":{it} a :Lab ; :name 'Harbour Optics' ."))
            .concat();
        let turtle = format!(
            "PREFIX : <http://example.org/> PREFIX owl: <http://www.w3.org/2002/07/owl#> {others} {labs} {stated}"
        );
        let found = Matcher::new()
            .run(
                &Graph::from_turtle(&turtle.replace(
                    "Optics' .",
                    "Optics' ; :site <http://optics.example/> ; :mail 'post@optics.example' .",
                ))
                .unwrap(),
            )
            .unwrap();
        Vec::from_iter(found.clusters().iter().map(|it| it.entities().len()))
    };
    assert_eq!(sizes(""), [3]);
    assert_eq!(sizes(":x1 owl:differentFrom :x3 ."), [2]);
    assert_eq!(sizes(":x1 owl:sameAs :x2, :x3 . :x2 owl:sameAs :x3 ."), [0; 0]);
}
