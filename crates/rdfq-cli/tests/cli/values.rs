//! Disguised missing values and stray formats, from the file to its mended copy.

use crate::judgement::{case, likely};
use crate::support::{Scratch, corpus, items, json, outcome, texts};

fn groups(path: impl AsRef<std::path::Path>) -> Vec<String> {
    texts(&json("audit", path, &["--min-score=0.5"]), "groups")
        .into_iter()
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_sentinel_is_one_group_and_no_statistic_counts_it() {
    assert_eq!(groups(case("sentinel.csv")), ["-200 stands for a missing value"]);
    let missing = |name: &str| {
        let profile = json("profile", case(name), &[]);
        Vec::from_iter(items(&profile, "columns").iter().map(|it| it["missing"].clone()))
    };
    assert_eq!(missing("sentinel.csv"), [0, 93]);
    assert_eq!(missing("na-among-numbers.csv"), [0, 1, 0]);
    assert_eq!(
        items(
            &json(
                "audit",
                case("sentinel.csv"),
                &["--without=disguised-missing", "--min-score=0.5"]
            ),
            "findings"
        )
        .len(),
        0
    );
}

#[test]
fn a_day_before_its_month_is_one_group_with_fixes() {
    assert_eq!(
        groups(case("dates.ttl")),
        ["Values typed xsd:date have their day before their month"]
    );
    assert!(
        likely(&case("dates.ttl"))
            .iter()
            .all(|it| it["fix"]["value"].as_str().unwrap().contains("-12-31"))
    );
}

#[test]
fn stray_dates_are_written_as_the_rest_of_their_column_is() {
    let american = (1..=28).map(|day| format!("{day},3/{day}/2020\n")).collect::<String>();
    let scratch = Scratch::with(&[
        ("iso.csv", &std::fs::read_to_string(case("dates.csv")).unwrap()),
        ("us.csv", &format!("id,day\n{american}29,2020-04-05\n")),
    ]);
    for (name, strays, line) in [("iso.csv", 10, "70,2022-03-12\n"), ("us.csv", 1, "29,4/5/2020\n")]
    {
        assert_eq!(likely(&scratch.path(name)).len(), strays);
        assert_eq!(outcome(&mut scratch.rdfq(&format!("audit {name} --out {name}.out"))).0, 0);
        let applied = outcome(
            &mut scratch
                .rdfq(&format!("apply {name} --patch {name}.out/repairs.rdfp -o new-{name}")),
        );
        assert_eq!(applied.0, 0, "{}", applied.2);
        assert!(scratch.read(&format!("new-{name}")).contains(line));
        assert_eq!(likely(&scratch.path(&format!("new-{name}"))).len(), 0);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_tables_give_their_sentinel_and_their_sum() {
    let air = corpus("tables/untouched/air-quality.csv");
    assert_eq!(groups(&air), ["-200 stands for a missing value"]);
    assert!(texts(&json("rules", &air, &[]), "rules").iter().all(|it| !it.contains("-200")));
    let rules = json("rules", corpus("tables/untouched/bikeshare.csv"), &[]);
    assert_eq!(texts(&rules, "rules")[0], "count is always casual + registered");
}
