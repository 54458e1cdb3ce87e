//! Databases and object stores. `.ci/servers` starts the real ones, and sets their variables.

use super::{ROWS, column, extract, refusal, rows, run};
use crate::servers::{curl, site};
use crate::support::Scratch;
use serde_json::json;
use std::process::Command;

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set; see .ci/servers"))
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// `bytes` is the database's type for them, and `two` its way to write 0 and 255.
fn people(bytes: &str, two: &str) -> String {
    let others: String = (3..=7).map(|id| format!(", ({id}, 'x', 0, 0, NULL, NULL)")).collect();
    format!(
        "DROP TABLE IF EXISTS people;
        CREATE TABLE people (id INTEGER, name TEXT, age INTEGER, height DOUBLE PRECISION, born DATE, photo {bytes});
        INSERT INTO people VALUES (1, 'Zoë ''Z''', 36, 1.5, '1815-12-10', {two}), (2, NULL, NULL, NULL, NULL, NULL){others};"
    )
}

fn check_people(folder: &Scratch, source: &str) {
    let steps = |query: &str| {
        format!(r#"{{ {source}, name = "db", query = "{query}", page_size = 2 }}, {ROWS}"#)
    };
    run(&mut extract(
        folder,
        &steps("SELECT id AS document, name, age, height, born, photo FROM people ORDER BY id;"),
    ));
    let first = json!({
        "source": "db", "document": "1", "name": "Zoë 'Z'", "age": 36, "height": 1.5, "born": "1815-12-10", "photo": "AP8=",
    });
    assert_eq!(
        (&rows(folder)[0], &rows(folder)[1]["age"], rows(folder).len()),
        (&first, &json!(null), 7)
    );
    let template = r#"{ use = "template", triples = "<urn:a> <urn:born> {born} ." }"#;
    let query = "SELECT born FROM people WHERE id = 1";
    run(&mut extract(folder, &format!(r#"{{ {source}, query = "{query}" }}, {template}, {ROWS}"#)));
    assert!(rows(folder)[0]["object"].as_str().unwrap().ends_with("#date>"));
    assert!(refusal(&mut extract(folder, &steps("SELECT nmae FROM people"))).contains("nmae"));
    assert!(
        refusal(&mut extract(folder, &steps("SELECT id, id FROM people")))
            .contains("two columns are called `id`")
    );
    refusal(&mut extract(folder, &steps("DELETE FROM people RETURNING id")));
    run(&mut extract(folder, &steps("SELECT id FROM people")));
    assert_eq!(rows(folder).len(), 7);
}

fn check_wrong_password(folder: &Scratch, kind: &str, address: &str) {
    let mut command = extract(
        folder,
        &format!(r#"{{ use = "{kind}", url_env = "DB", query = "SELECT 1" }}, {ROWS}"#),
    );
    let message =
        refusal(command.env("DB", address.replace(":secret@", ":WRONG@")).arg("--log=trace"));
    assert!(message.contains("password") && !message.contains("WRONG"), "{message}");
}

#[test]
#[ignore = "needs Python"]
fn sqlite_gives_typed_rows_and_rejects_a_cell_of_another_type() {
    let folder = Scratch::new();
    let execute = |sql: &str| {
        let script = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
        succeed(Command::new("python").args(["-c", script, &folder.path("a.db"), sql]));
    };
    execute(&people("BLOB", "x'00ff'"));
    check_people(&folder, r#"use = "sqlite", path = "a.db""#);
    execute("UPDATE people SET age = 'old' WHERE id = 4");
    let steps = format!(
        r#"{{ use = "sqlite", path = "a.db", query = "SELECT id AS document, age FROM people" }}, {ROWS}"#
    );
    assert_eq!(run(&mut extract(&folder, &steps)), ["4: its `age` is not integer"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_gives_typed_rows() {
    let (folder, address) = (Scratch::new(), variable("RDFQ_POSTGRES"));
    succeed(Command::new("psql").args([&address, "-c", &people("BYTEA", r"'\x00ff'")]));
    check_people(&folder, r#"use = "postgres", url_env = "RDFQ_POSTGRES""#);
    check_wrong_password(&folder, "postgres", &address);

    let steps = format!(
        r#"{{ use = "postgres", url_env = "DB", retries = 0, query = "SELECT bool_or(ssl) AS ssl FROM pg_stat_ssl" }}, {ROWS}"#
    );
    let mut over_tls = extract(&folder, &steps);
    assert!(
        refusal(over_tls.env("DB", format!("{address}?sslmode=require"))).contains("certificate")
    );
    run(over_tls.env("SSL_CERT_FILE", variable("RDFQ_AUTHORITY")));
    assert_eq!(column(&folder, "ssl"), ["true"]);
}

#[test]
#[ignore = "needs MariaDB"]
fn mysql_gives_typed_rows() {
    let (folder, address) = (Scratch::new(), variable("RDFQ_MYSQL"));
    let port = address.rsplit([':', '/']).nth(1).unwrap();
    let options = [
        "-h127.0.0.1",
        "-P",
        port,
        "-urdfq",
        "-psecret",
        "--default-character-set=utf8mb4",
        "rdfq",
    ];
    succeed(Command::new("mariadb").args(options).args(["-e", &people("BLOB", "x'00ff'")]));
    check_people(&folder, r#"use = "mysql", url_env = "RDFQ_MYSQL""#);
    check_wrong_password(&folder, "mysql", &address);
}

#[test]
#[ignore = "needs OpenSearch"]
fn a_search_is_read_page_by_page() {
    let (folder, address) = (Scratch::new(), variable("RDFQ_OPENSEARCH"));
    let document = |n: u32| {
        format!("{}\n{}\n", json!({"index": {"_id": n}}), json!({"text": "é", "by": {"age": n}}))
    };
    let (bulk, body) =
        (format!("{address}/notes/_bulk?refresh=true"), (10..35).map(document).collect::<String>());
    assert!(
        curl(&[&bulk, "-H", "Content-Type: application/x-ndjson", "--data-binary", &body])
            .contains(r#""errors":false"#)
    );
    let steps = |index| {
        format!(
            r#"{{ use = "elasticsearch", url = "{address}", index = "{index}", fields = ["text", "by.age"],
            query = '{{"range": {{"by.age": {{"gte": 12}}}}}}', page_size = 4 }}, {ROWS}"#
        )
    };
    run(&mut extract(&folder, &steps("notes")));
    assert_eq!(column(&folder, "by.age"), (12..35).map(|n| n.to_string()).collect::<Vec<_>>());
    assert_eq!(column(&folder, "document"), column(&folder, "by.age"));
    assert!(refusal(&mut extract(&folder, &steps("nots"))).contains("no such index [nots]"));
}

#[test]
#[ignore = "needs SeaweedFS"]
fn a_bucket_is_listed_page_by_page() {
    let (folder, address) = (Scratch::new(), variable("RDFQ_S3"));
    let bucket = format!("notes-{}", std::process::id());
    let put = |key: &str, text| {
        let signed = [
            "--aws-sigv4",
            "aws:amz:us-east-1:s3",
            "--user",
            "rdfq:secret",
            "-H",
            "x-amz-content-sha256: UNSIGNED-PAYLOAD",
        ];
        curl(
            &[
                &signed[..],
                &[
                    "-XPUT",
                    "-HContent-Type: text/plain",
                    "--data-binary",
                    text,
                    &format!("{address}/{bucket}{key}"),
                ],
            ]
            .concat(),
        );
    };
    put("", "");
    for key in [
        "/in/a%20b%2B%C3%A9.txt",
        "/in/c.txt",
        "/in/d/e.txt",
        "/in/f.txt",
        "/in/g.txt",
        "/out/h.txt",
    ] {
        put(key, "Ada");
    }
    let steps = format!(
        r#"{{ use = "s3", endpoint = "{address}", bucket = "{bucket}", prefix = "in/", page_size = 2 }}, {ROWS}"#
    );
    let mut command = extract(&folder, &steps);
    command.env("AWS_ACCESS_KEY_ID", "rdfq").env_remove("AWS_SESSION_TOKEN");
    assert_eq!(run(command.env("AWS_SECRET_ACCESS_KEY", "secret")), [""; 0]);
    assert_eq!(column(&folder, "document")[0], format!("s3://{bucket}/in/a b+é.txt"));
    assert_eq!(column(&folder, "text"), ["Ada"; 5]);
    let message = refusal(command.env("AWS_SECRET_ACCESS_KEY", "WRONG"));
    assert!(message.contains("403") && !message.contains("X-Amz"), "{message}");
}

#[test]
fn hdfs_is_walked_by_a_stand_in_for_its_rest_api() {
    let address = site(|path, _| {
        let listing = |names: &[&str], remaining: u32| {
            let status = |name: &&str| json!({"pathSuffix": name, "type": if *name == "old" { "DIRECTORY" } else { "FILE" }});
            let page = json!({"FileStatuses": {"FileStatus": names.iter().map(status).collect::<Vec<_>>()}});
            let body = json!({"DirectoryListing": {"partialListing": page, "remainingEntries": remaining}});
            ("200 OK".into(), body.to_string().into())
        };
        match path.strip_prefix("/webhdfs/v1/").unwrap_or(path) {
            "in?op=LISTSTATUS_BATCH&user.name=ada" => listing(&["_SUCCESS", "a b?.txt"], 1),
            "in?op=LISTSTATUS_BATCH&user.name=ada&startAfter=a+b%3F.txt" => listing(&["old"], 0),
            "in/old?op=LISTSTATUS_BATCH&user.name=ada" => listing(&["gone.txt"], 0),
            "in/a%20b%3F.txt?op=OPEN&user.name=ada" => {
                ("307 Elsewhere\r\nLocation: /datanode".into(), vec![])
            }
            "/datanode" => ("200 OK".into(), "Ada".into()),
            _ => (
                "404 Not Found".into(),
                r#"{"RemoteException": {"exception": "FileNotFoundException"}}"#.into(),
            ),
        }
    });
    let folder = Scratch::new();
    let steps =
        format!(r#"{{ use = "hdfs", url = "{address}", path = "/in/", user = "ada" }}, {ROWS}"#);
    let rejects = run(&mut extract(&folder, &steps));
    assert_eq!(
        rejects,
        ["hdfs:///in/old/gone.txt: the server answered 404 Not Found: FileNotFoundException"]
    );
    assert_eq!(
        [column(&folder, "document"), column(&folder, "text")],
        [["hdfs:///in/a b?.txt"], ["Ada"]]
    );
}
