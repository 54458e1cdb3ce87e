use super::*;
use crate::Check;
use crate::random::random_graph;
use std::collections::BTreeSet;

const RULES: &str = "
    DENY a.p0 = b.p0 AND a.p1 != b.p1
    DENY a.p1 = b.p1
    DENY a.p0 = b.p1 AND a.p2 = b.p2
    DENY a.p1 < b.p1 AND a.p2 > b.p2
    DENY a.p0 = b.p0 AND a.p1 <= b.p2 AND b.p1 PRESENT
    DENY a.p0/p1 = b.p1 AND a.p2 ABSENT
    DENY a.^p2/p0 != a.p1
    DENY a.p2 MATCHES \"1\"
    WITHIN p2 DENY a.p0 ABSENT";

#[test]
fn any_series_of_changes_gives_what_a_check_from_scratch_does() {
    let (mut random, mut compared) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..60 {
        let [first, others] = [0; 2].map(|_| random_graph(&mut random, 20, 3));
        // A graph in which an ordered property has only text is refused.
        let Ok(rules) = Rules::parse("rules.dc", RULES, &first) else { continue };
        let pool = Vec::from_iter(first.triples().chain(others.triples()));
        let (mut graph, mut watch) = (Overlay::new(&first), Watch::new(&first, &rules));
        let (mut news, mut blamed) = (watch.start(&graph), BTreeSet::new());
        for _ in 0..20 {
            for (rule, entity, evidence) in news {
                _ = if evidence.is_some() {
                    blamed.insert((rule, entity))
                } else {
                    blamed.remove(&(rule, entity))
                };
            }
            let now = graph.to_graph();
            let Ok(report) = Check::new().run(&now, &rules) else { break };
            let afresh = Watch::new(&now, &rules).start(&Overlay::new(&now));
            assert_eq!(blamed, afresh.into_iter().map(|it| (it.0, it.1)).collect());
            for (at, ((rule, tally), checked)) in watch.tallies().zip(report.rules()).enumerate() {
                // A check takes a rule that can compare nothing to have tested nothing.
                if checked.support() == 0 && report.incomplete().is_some() {
                    continue;
                }
                assert_eq!(
                    (tally.support, tally.violations),
                    (checked.support(), checked.count()),
                    "{}",
                    rule.text()
                );
                let is_blamed = |it: Term| blamed.contains(&(at, it));
                assert!(checked.pairs().all(|(a, b)| is_blamed(a) || is_blamed(b)));
                let involved = checked.entities();
                assert!(blamed.iter().all(|it| it.0 != at || involved.contains(&it.1)));
                assert!(rule.is_about_pairs() || tally.exceptions == checked.exceptions().len());
                compared += tally.violations;
            }
            let mut toggled = |_| {
                let ids = pool[random.usize(..pool.len())].terms().map(|it| graph.intern(it));
                graph.set(ids, !graph.has(ids));
                ids
            };
            let changed = Vec::from_iter((0..4).map(&mut toggled));
            news = watch.follow(&graph, &changed);
        }
    }
    assert!(compared > 10_000, "{compared}");
}

#[test]
fn the_exceptions_of_a_dependency_and_a_key_are_as_few_as_can_be() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..50 {
        let rows = Vec::from_iter((0..30).map(|_| [4, 3].map(|it| random.u8(..it).to_string())));
        let graph = Graph::from_rows(&["x", "y"], rows).unwrap();
        let text = "DENY a.x = b.x AND a.y != b.y\nDENY a.x = b.x AND a.y = b.y";
        let rules = Rules::parse("rules.dc", text, &graph).unwrap();
        let mut watch = Watch::new(&graph, &rules);
        watch.start(&Overlay::new(&graph));
        for ((_, tally), checked) in
            watch.tallies().zip(Check::new().run(&graph, &rules).unwrap().rules())
        {
            assert_eq!(tally.exceptions, checked.exceptions().len());
        }
    }
}
