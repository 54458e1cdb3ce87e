//! Queries, windows, the budget and the policies.

use rdfq_core::internal::xsd;
use rdfq_core::{BoxError, Endpoint, Term, Triple};
use rdfq_stream::internal::{Trend, Workload};
use rdfq_stream::{Answer, Engine, Event, Policy, Query, Run};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, SystemTime};

const LISTING: &str = "PREFIX : <urn:>
REGISTER STREAM <:Top> AS
SELECT ?user F(?m ,?f) as ?score
FROM NAMED WINDOW W ON S [RANGE 3s STEP 1s]
WHERE{ WINDOW W {?user :mentions ?m}
       SERVICE BKG {?user :followers ?f } }
ORDER BY DESC (?score)
LIMIT 2";

type Solutions = Result<Vec<BTreeMap<String, Term>>, BoxError>;

struct Service<F>(F);

impl<F: Fn(&str) -> Solutions + Send + Sync> Endpoint for Service<F> {
    fn select(&self, query: &str, _: Duration) -> Solutions {
        self.0(query)
    }
}

fn integer(number: u64) -> Term {
    Term::typed(&number.to_string(), xsd::INTEGER)
}

fn asked_for(query: &str) -> Vec<u64> {
    query.split(['<', '>']).filter_map(|iri| iri.strip_prefix("urn:u")?.parse().ok()).collect()
}

/// User `n` has `10 n` followers, and user 9 has two counts.
fn followers(query: &str) -> Solutions {
    let counts = asked_for(query)
        .into_iter()
        .flat_map(|user| [(user, 10 * user), (user, 1)].into_iter().take(1 + user as usize / 9));
    Ok(counts
        .map(|(user, count)| {
            [("user".into(), Term::iri(&format!("urn:u{user}"))), ("f".into(), integer(count))]
                .into()
        })
        .collect())
}

fn at(millis: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(millis)
}

fn mention(millis: u64, user: u64, count: u64) -> Event {
    let triple =
        Triple::new(Term::iri(&format!("urn:u{user}")), Term::iri("urn:mentions"), integer(count));
    Event::new(at(millis), [triple]).unwrap()
}

fn feed(run: &mut Run, events: impl IntoIterator<Item = Event>) -> Vec<Answer> {
    let mut answers = Vec::new();
    for event in events {
        run.push(event);
        answers.extend(std::iter::from_fn(|| run.next_answer()));
    }
    run.close();
    answers.into_iter().chain(std::iter::from_fn(|| run.next_answer())).collect()
}

fn start(engine: Engine, query: &str) -> Run {
    engine.start(&Query::parse("q", query).unwrap(), Service(followers)).unwrap()
}

fn users(answer: &Answer) -> String {
    answer.results().iter().map(|row| &row.get("user").unwrap().text()[5..]).collect()
}

#[test]
fn the_papers_listing_ranks_by_the_sum_of_scaled_inputs() {
    let events = [mention(100, 1, 9), mention(200, 2, 1), mention(900, 3, 5), mention(4500, 2, 1)];
    let answers = feed(&mut start(Engine::new(), LISTING), events);
    assert_eq!(Vec::from_iter(answers.iter().map(users)), ["31", "31", "31", "", "2"]);
    assert_eq!((answers[0].time(), answers[0].results()[0].score()), (at(1000), Some(1.5)));
}

#[test]
fn a_join_may_be_one_to_many_and_a_score_any_arithmetic() {
    let query = LISTING.replace(
        "F(?m ,?f) as ?score",
        "(-ABS(?m-?f) / 2 + IF(?f > 5 && !(?m = 2), ROUND(2.5), 0) AS ?score)",
    );
    let answers = feed(&mut start(Engine::new(), &query), [mention(1, 9, 80)]);
    assert_eq!(
        Vec::from_iter(answers[0].results().iter().map(|row| row.score().unwrap())),
        [-2.0, -39.5]
    );
}

#[test]
fn windows_hold_what_a_scan_of_all_events_finds() {
    let query = "SELECT ?user (SUM(?m) AS ?sum) FROM NAMED WINDOW W ON S [RANGE PT2.5S STEP 1s]
        { WINDOW W { ?user <urn:mentions> ?m, 1 FILTER(?m != 3) } SERVICE B { ?user <urn:followers> ?f } }
        GROUP BY ?user ?f HAVING(?f < 40)";
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let events: Vec<_> = (0..60)
            .map(|n| (n * 100 + random.u64(..15) * 100, random.u64(1..5), random.u64(..5)))
            .collect();
        let mut run = start(Engine::new().with_lateness(Duration::from_millis(1500)), query);
        let answers =
            feed(&mut run, events.iter().map(|&(time, user, count)| mention(time, user, count)));
        assert!(answers.len() >= 6 && answers.iter().all(|answer| answer.late() == 0));
        for answer in answers {
            let is_inside = |time| at(time) <= answer.time() && at(time + 2500) > answer.time();
            let inside: BTreeSet<_> =
                events.iter().filter(|it| is_inside(it.0)).map(|it| (it.1, it.2)).collect();
            let sum = |user| {
                integer(inside.iter().filter(|it| it.0 == user && it.1 != 3).map(|it| it.1).sum())
            };
            let expected: Vec<_> =
                (1..4).filter(|&user| inside.contains(&(user, 1))).map(sum).collect();
            assert_eq!(
                Vec::from_iter(answer.results().iter().map(|row| row.get("sum").unwrap().clone())),
                expected
            );
        }
    }
}

#[test]
fn a_late_event_is_counted_and_used_while_a_window_covers_it() {
    let events = [mention(4500, 1, 1), mention(5500, 1, 1), mention(4900, 2, 9), mention(10, 3, 9)];
    let answers = feed(&mut start(Engine::new(), LISTING), events);
    assert_eq!(
        Vec::from_iter(answers.iter().map(|it| (users(it), it.late()))),
        [("1".into(), 0), ("21".into(), 2)]
    );
}

#[test]
fn a_silent_stream_moves_on_with_the_clock() {
    let now = Arc::new(AtomicU64::new(0));
    let clock = now.clone();
    let mut run = start(Engine::new().with_clock(move || at(clock.load(Relaxed))), LISTING);
    run.push(mention(400, 1, 1));
    for (millis, is_due) in [(0, false), (500, false), (700, true)] {
        now.store(millis, Relaxed);
        run.tick();
        assert_eq!(run.next_answer().is_some(), is_due);
    }
}

#[test]
fn the_budget_is_never_exceeded_and_can_be_saved() {
    for (carry, cache, expected) in [(0, 9, [1, 2, 2]), (5, 9, [1, 3, 2]), (0, 1, [1, 2, 2])] {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let noted = requests.clone();
        let service = Service(move |query: &str| {
            noted.lock().unwrap().push(asked_for(query).len());
            followers(query)
        });
        let engine = Engine::new()
            .with_policy(Policy::Lru)
            .with_budget(2)
            .with_carry(carry)
            .with_cache(cache);
        let mut run = engine.start(&Query::parse("q", LISTING).unwrap(), service).unwrap();
        let events = (1..=5).map(|user| mention(1500 - 1000 * u64::from(user == 1), user, 1));
        let answers = feed(&mut run, events.chain([mention(2500, 1, 1)]));
        assert_eq!(*requests.lock().unwrap(), expected);
        assert_eq!(answers[2].unknown(), if cache == 1 { 2 } else { 0 });
    }
}

#[test]
fn an_answer_does_not_wait_for_a_service_that_hangs() {
    let (release, gate) = mpsc::channel::<()>();
    let gate = Mutex::new(gate);
    let service = Service(move |query: &str| {
        let _ = gate.lock().unwrap().recv();
        followers(query)
    });
    let engine = Engine::new().with_patience(Duration::from_millis(1));
    let query = Query::parse("q", &LISTING.replace("3s", "9000s")).unwrap();
    let mut run = engine.start(&query, service).unwrap();
    let hung = feed(&mut run, [mention(500, 1, 1), mention(1500, 1, 1)]);
    assert!(hung.iter().all(|answer| answer.failure().is_some() && answer.unknown() == 1));
    assert_eq!(Vec::from_iter(hung.iter().map(Answer::refreshes)), [1, 0]);
    release.send(()).unwrap();
    let mut later = (2..8000).flat_map(|second| {
        std::thread::sleep(Duration::from_millis(1));
        feed(&mut run, [mention(second * 1000 + 500, 1, 1)])
    });
    let first = later.find(|answer| answer.unknown() == 0).unwrap();
    assert_eq!(first.time() - first.results()[0].age(), at(1000));
}

#[test]
fn text_from_the_stream_cannot_change_the_query() {
    let service = Service(|query: &str| Err(format!("asked {query}").into()));
    let mut run = Engine::new().start(&Query::parse("q", LISTING).unwrap(), service).unwrap();
    let users = [Term::iri("urn:a) } { ?s ?p ?o"), Term::blank("b")];
    let triples = users.map(|it| Triple::new(it, Term::iri("urn:mentions"), integer(1)));
    let answers = feed(&mut run, [Event::new(at(0), triples).unwrap()]);
    assert_eq!((answers[0].refreshes(), answers[0].failure()), (0, None));
}

#[test]
fn mistakes_are_located() {
    for (right, wrong, expected) in [
        (
            "?m ,",
            "?mm ,",
            "q:3:16: ?mm is not in the WINDOW or the SERVICE; the nearest that is, is ?m",
        ),
        ("PREFIX : <urn:>", "", "q:5:24: the prefix : is not declared"),
        ("3s", "3", "q:4:33: expected a duration"),
        ("{?user :followers", "{?other :followers", "a variable in both"),
        ("F(", "LOG(", "q:3:14: expected ABS, CEIL"),
    ] {
        let message = Query::parse("q", &LISTING.replace(right, wrong)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(
        Event::from_json(r#"{"time": "noon", "triples": ""}"#)
            .unwrap_err()
            .to_string()
            .contains("xsd:dateTime")
    );
}

#[test]
fn mangled_queries_never_panic() {
    let whole: Vec<char> = LISTING
        .replace("ORDER", "GROUP BY ?user ?m HAVING(MAX(?m) < 'é'@en) ORDER")
        .chars()
        .collect();
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..4000 {
        let (mut text, at) = (whole.clone(), random.usize(..whole.len() - 3));
        text.splice(
            at..at + random.usize(..3),
            random.choice("{}()<'?é#-.,0 F".chars().collect::<Vec<_>>()),
        );
        if let Ok(query) = Query::parse("q", &String::from_iter(text)) {
            accepted += feed(
                &mut Engine::new().start(&query, Service(followers)).unwrap(),
                [mention(1, 1, 1)],
            )
            .len();
        }
    }
    assert!((1..4000).contains(&accepted));
}

#[test]
fn with_no_limit_on_the_budget_every_policy_equals_the_oracle() {
    let workload = Workload::new(Trend::Mixed, 0.7, 1).unwrap();
    for policy in Policy::all() {
        let is_selective = !matches!(policy, Policy::Rnd | Policy::Lru);
        let engine = Engine::new()
            .with_policy(policy)
            .with_budget(usize::MAX)
            .with_all_proposed(is_selective);
        let losses = workload.evaluate(&engine).unwrap();
        assert_eq!((losses.jaccard(), losses.ndcg()), (0.0, 0.0), "{policy}");
    }
}

#[test]
fn the_top_k_policy_loses_far_less_than_the_baselines() {
    let workloads = [Trend::Rising, Trend::Falling, Trend::Mixed]
        .map(|trend| Workload::new(trend, 0.7, 2).unwrap());
    let loss = |policy| -> f64 {
        let runs = workloads.iter().flat_map(|workload| [1, 4, 7].map(|budget| (workload, budget)));
        runs.map(|(it, budget)| {
            it.evaluate(&Engine::new().with_policy(policy).with_budget(budget)).unwrap().ndcg()
        })
        .sum()
    };
    let best =
        [Policy::Rnd, Policy::Lru, Policy::Wbm].map(loss).into_iter().fold(f64::MAX, f64::min);
    assert!(loss(Policy::TopK) <= 0.7 * best, "{} against {best}", loss(Policy::TopK));
}

#[test]
fn an_event_with_an_invalid_iri_is_refused() {
    for triples in ["<urn:a b> <urn:p> <urn:o> .", r#"<urn:a b> <urn:p> \"\\n\" ."#] {
        let line = format!(r#"{{"time": "2030-01-01T00:00:00Z", "triples": "{triples}"}}"#);
        assert!(Event::from_json(&line).unwrap_err().to_string().contains("not a valid IRI"));
    }
}

#[test]
#[cfg(feature = "sparql")]
fn any_select_or_construct_is_answered() {
    let [window, service] =
        ["WINDOW :w { ?user :mentions ?m }", "SERVICE B { ?user :followers ?f }"];
    let query = |head: &str, body: &str, tail: &str| {
        let body = body.replace("@W", window).replace("@S", service);
        format!(
            "PREFIX : <urn:>\n{head} FROM NAMED WINDOW :w ON :s [RANGE 3s STEP 1s]\n{{ {body} }} {tail}"
        )
    };
    for (head, body, tail, expected) in [
        (
            "SELECT ?user (COUNT(*) AS ?n)",
            "@W @S",
            "GROUP BY ?user ORDER BY DESC(?n)",
            "u9 4 =4|u1 2 =2|u2 1 =1",
        ),
        ("SELECT (SUM(?m) AS ?n)", "@W", "", "11"),
        ("REGISTER RSTREAM :out AS SELECT DISTINCT ?m", "@W @S", "", "1|2|5"),
        ("SELECT ?f (COUNT(DISTINCT ?m) AS ?n)", "@S @W", "GROUP BY ?f", "1 2|10 2|20 1|90 2"),
        (
            "SELECT ?x",
            "@W @S BIND(STRLEN(STR(?f)) + ?m AS ?x)",
            "ORDER BY DESC(?x) ?f LIMIT 1",
            "7 =7",
        ),
        ("SELECT DISTINCT ?user ?f", "@W OPTIONAL { @S FILTER(?f > 15) }", "", "u1|u2 20|u9 90"),
        ("CONSTRUCT { ?user :is :big }", "@W @S FILTER(?f > 50)", "", "u9 is big"),
    ] {
        let events =
            [(1, 1), (1, 2), (2, 5), (9, 1), (9, 2)].map(|(user, count)| mention(500, user, count));
        let answers = feed(&mut start(Engine::new(), &query(head, body, tail)), events);
        let row = |row: &rdfq_stream::Solution| {
            let values = row.bindings().map(|it| it.1.text().replace("urn:", ""));
            Vec::from_iter(values.chain(row.score().map(|it| format!("={it}")))).join(" ")
        };
        assert_eq!(
            Vec::from_iter(answers[0].results().iter().map(row)).join("|"),
            expected,
            "{head}"
        );
    }
    for (head, body, cause) in [
        ("SELECT DISTINCT ?usr", "@W", "q:2:17: ?usr is not in the WINDOW"),
        ("SELECT DISTINCT ?user", "@W FILTER(STRLEN(?n))", "?n is not in the WINDOW"),
        ("SELECT ?user", "{ @W } UNION { @S }", "one SERVICE, joined"),
        ("REGISTER ISTREAM :out AS SELECT ?user", "@W", "RSTREAM"),
        ("SELECT ?user", "@W BIND(1 ?x)", "line 3"),
    ] {
        let message = Query::parse("q", &query(head, body, "")).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
