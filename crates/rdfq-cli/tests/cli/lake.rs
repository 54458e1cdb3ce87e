//! `rdfq lake`

use crate::support::{Scratch, items, outcome, rdfq};
use serde_json::Value as Json;

const COMPANY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/data/company");

fn company() -> Scratch {
    let folder = Scratch::new();
    for file in ["company.lake", "employees.csv", "departments.csv", "activities.csv"] {
        folder.file(file, std::fs::read(format!("{COMPANY}/{file}")).unwrap());
    }
    folder
}

/// Each violation as its constraint, its file and its entity.
fn violations(folder: &Scratch, arguments: &str) -> Vec<String> {
    let (_, report, message) =
        outcome(&mut folder.rdfq(&format!("lake check {arguments} --format json")));
    let report: Json = serde_json::from_str(&report).expect(&message);
    let lines = items(&report, "constraints").iter().flat_map(|constraint| {
        let line = |row: &Json| format!("{} {} {}", constraint["text"], row["file"], row["entity"]);
        items(constraint, "rows").iter().map(move |row| line(row).replace(['"', '\\'], ""))
    });
    lines.collect()
}

#[test]
fn the_company_has_the_papers_constraints_and_violations() {
    let (_, logic, _) = outcome(&mut company().rdfq("lake translate company.lake"));
    for derived in [
        "∀t1 ∈ D_Dept, t2 ∈ D_Dept, distinct: ¬(t1.DeptCode = t2.DeptCode)",
        "∀t1 ∈ D_Emp: ¬(NotNull(t1.Level) ∧ NotNull(t1.CV))",
        "∀t1 ∈ D_Dept with NotNull(t1.MgrNo): ∃t2 ∈ D_Emp: t1.MgrNo = t2.EmpNo ∧ NotNull(t2.Level)",
        "∀t1 ∈ D_Dept: ∃t2 ∈ D_Emp: t1.DeptCode = t2.DeptCode",
        "∀t1 ∈ D_Act: ∃t2 ∈ D_Emp: t1.ResNo = t2.EmpNo ∧ NotNull(t2.PID)",
    ] {
        assert!(logic.lines().any(|line| line.trim() == derived), "{derived} in {logic}");
    }
    let expected = [
        "disjoint(Managers, Researchers) employees.csv 4",
        "card(Activities, Within, 1, n) activities.csv 5",
        "domain(Level, Managers) is integer employees.csv 3",
        "subset(Direct.Managers, Managers) departments.csv 2",
    ];
    assert_eq!(violations(&company(), "company.lake"), expected);
    rdfq().args(["lake", "check", &format!("{COMPANY}/company.lake")]).assert().code(1);
}

#[test]
fn a_mistake_is_reported_with_its_line_and_the_nearest_name() {
    let folder = company();
    let schema = folder.read("company.lake");
    for (right, wrong, expected) in [
        (
            "subset(Managers,",
            "subset(Manager,",
            ":22:8: there is no entity Manager; the nearest is Managers",
        ),
        (
            "unique(PID,",
            "unique(PDI,",
            ":20:8: there is no attribute of Projects called PDI; the nearest is PID",
        ),
        (
            "= MgrNo",
            "= MgrNr",
            ":36:24: there is no column in departments.csv called MgrNr; the nearest is MgrNo",
        ),
        (
            "FROM D_Act\n",
            "FROM D_Acts\n",
            ":35:39: there is no data set D_Acts; the nearest is D_Act",
        ),
        (
            "Salary integer",
            "Salary intger",
            ":7:39: there is no domain intger; the nearest is integer",
        ),
        ("(EmpNo, CV)", "(CV)", ":32:5: this must also map EmpNo"),
        ("VERSION 1", "VERSION 2", ":1:1: version 2 needs a later rdfq"),
    ] {
        folder.file("bad.lake", schema.replace(right, wrong));
        let (status, _, message) = outcome(&mut folder.rdfq("lake check bad.lake"));
        assert!(status == 2 && message.contains(&format!("bad.lake{expected}")), "{message}");
    }
}

#[test]
fn a_draft_accepts_its_lake_and_catches_a_dangling_key() {
    let folder = company();
    folder
        .rdfq("lake init employees.csv departments.csv activities.csv -o draft.lake")
        .assert()
        .success();
    let draft = folder.read("draft.lake");
    assert!(
        draft.contains("unique(EmpNo, employees)") && draft.contains("FROM \"employees.csv\""),
        "{draft}"
    );
    assert_eq!(violations(&folder, "draft.lake"), [""; 0]);
    folder.file("activities.csv", folder.read("activities.csv") + "E99,Audit,5\n");
    assert_eq!(
        violations(&folder, "draft.lake"),
        ["subset(activities_ResNo.target, employees) activities.csv 6"]
    );
}

#[test]
fn violations_go_to_the_repairer_as_rules() {
    let folder = company();
    let more = "E20,Abe,1,D01,,abe.pdf,P1,Atlas,900000\nE21,Moe,1,D01,,moe.pdf,P1,Altas,900000\n";
    folder.file("employees.csv", folder.read("employees.csv") + more);
    folder
        .rdfq("lake translate company.lake --format dc --dataset D_Emp -o emp.dc")
        .assert()
        .success();
    let (_, repairs, _) = outcome(&mut folder.rdfq("repair employees.csv --rules emp.dc"));
    assert!(repairs.contains(r#""Altas" → "Atlas""#), "{repairs}");
}

#[test]
fn nested_json_and_a_graph_are_checked_against_an_ontology() {
    let ontology = "PREFIX : <http://e.org/> PREFIX owl: <http://www.w3.org/2002/07/owl#>
        PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
        :Book owl:hasKey (:isbn) ; rdfs:subClassOf [ owl:onProperty :shelf ; owl:minCardinality 1 ] .
        :isbn rdfs:domain :Book . :pages rdfs:domain :Book ; rdfs:range xsd:integer .
        :shelf rdfs:domain :Book ; rdfs:range :Shelf . :Book owl:disjointWith :Film .";
    let schema = r#"DATASET books FROM "books.ttl" CLASS Book
        DATASET shelves FROM "rooms.json" UNNEST shelves
        DATASET stock FROM "rooms.json" UNNEST shelves.books
        MAP Book (isbn, pages) FROM books
        MAP Shelf (id = shelves.code) FROM shelves
        MAP shelf (subject = shelves.books, object = shelves.code) FROM stock"#;
    let folder = Scratch::with(&[
        ("o.ttl", ontology),
        ("s.lake", schema),
        (
            "books.ttl",
            "PREFIX : <urn:> :a a :Book; :isbn '11'; :pages 9, 90 . :b a :Book; :isbn '22' .",
        ),
        (
            "rooms.json",
            r#"[{"room": 1, "shelves": [{"code": "S1", "books": [11, 33]}, {"code": "S2"}]}]"#,
        ),
    ]);
    let expected = [
        "unique(isbn, Book) books.ttl <urn:a>",
        "card(Book AS subject, shelf, 1, n) books.ttl <urn:b>",
        "subset(shelf.subject, Book) rooms.json 2",
    ];
    assert_eq!(violations(&folder, "s.lake --ontology o.ttl"), expected);
    let (_, report, _) = outcome(&mut folder.rdfq("lake check s.lake --ontology o.ttl"));
    assert!(
        report.contains("cannot be checked:\n    disjoint(Book, Film): Film is not mapped"),
        "{report}"
    );
}
