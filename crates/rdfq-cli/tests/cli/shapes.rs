//! `rdfq shapes`

use crate::support::Scratch;
use serde_json::Value as Json;

#[test]
fn the_shapes_of_one_table_check_the_next() {
    let folder = Scratch::new();
    let rows: String = (0..40).map(|n| format!("item {n},{}\n", n + 1)).collect();
    folder.file("jan.csv", format!("name,price\n{rows}"));
    folder.file("feb.csv", format!("name,price\n{rows}item 40,\n"));
    let run = |line: &str| folder.rdfq(line).assert();
    let json = |done: assert_cmd::assert::Assert| -> Json {
        serde_json::from_slice(&done.get_output().stdout).unwrap()
    };
    run("shapes jan.csv -o shapes.ttl").success();
    let report = json(run("validate feb.csv --shapes shapes.ttl --format json").code(1));
    assert_eq!(report["results"][0]["entity"], 41);
    assert_eq!(report["results"][0]["path"], "price");
    let best = json(run("shapes jan.csv --top 2 --format json").success());
    assert_eq!(best["shapes"].as_array().unwrap().len(), 2);
    run("shapes jan.csv --depth 2 --closed --weights 1,0,2").success();
    for senseless in ["--tolerance 2", "--depth 0", "--weights 1,2", "--weights 0,0,0"] {
        run(&format!("shapes jan.csv {senseless}")).code(2);
    }
}
