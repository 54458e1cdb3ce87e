//! `rdfq stream`

use crate::servers::{Process, free_address, oxigraph};
use crate::support::{Scratch, outcome};
use serde_json::Value as Json;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

const QUERY: &str = "PREFIX : <urn:> SELECT ?user FROM NAMED WINDOW W ON S [RANGE 10m STEP 1m]
    WHERE { WINDOW W { ?user :mentions ?m } SERVICE B { ?user :followers ?f } } ORDER BY DESC(?f) LIMIT 1";

fn event(minute: usize) -> String {
    let triples = r#"<urn:ada> <urn:mentions> \"1\" .\n<urn:bo> <urn:mentions> \"1\" ."#;
    format!(r#"{{"time": "2030-01-01T09:0{minute}:30Z", "triples": "{triples}"}}"#)
}

fn set_followers(address: &str, ada: u32, bo: u32) {
    let body = format!(
        "CLEAR ALL ; INSERT DATA {{ <urn:ada> <urn:followers> {ada} . <urn:bo> <urn:followers> {bo} }}"
    );
    let mut server = TcpStream::connect(address).unwrap();
    let head = format!(
        "Host: {address}\r\nContent-Type: application/sparql-update\r\nContent-Length: {}",
        body.len()
    );
    write!(server, "POST /update HTTP/1.1\r\n{head}\r\n\r\n{body}").unwrap();
    assert!(BufReader::new(server).lines().next().unwrap().unwrap().contains("204"));
}

#[test]
#[ignore = "needs Oxigraph"]
fn answers_follow_a_server_that_changes_stops_and_starts() {
    let (folder, address) = (Scratch::with(&[("q.rq", QUERY)]), free_address());
    let server = oxigraph(&folder, &address);
    set_followers(&address, 20, 10);
    let mut rdfq = Command::new(env!("CARGO_BIN_EXE_rdfq"));
    rdfq.args([
        "stream",
        &folder.path("q.rq"),
        "-",
        "--budget=2",
        "--format=json",
        "--patience=29",
        "--quiet",
    ]);
    let rdfq = rdfq
        .arg(format!("--endpoint=http://{address}/query"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut rdfq = Process(rdfq.spawn().unwrap());
    let (mut events, mut lines) =
        (rdfq.0.stdin.take().unwrap(), BufReader::new(rdfq.0.stdout.take().unwrap()).lines());
    writeln!(events, "{}", event(0)).unwrap();
    let mut step = |minute| {
        writeln!(events, "{}", event(minute)).unwrap();
        let answer: Json = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        let top = &answer["results"][0];
        format!(
            "{} {} {} {}",
            top["bindings"]["user"],
            top["score"],
            top["age"],
            answer["failure"].is_string()
        )
    };
    assert_eq!(step(1), r#""<urn:ada>" 20.0 0.0 false"#);
    set_followers(&address, 20, 30);
    assert_eq!(step(2), r#""<urn:bo>" 30.0 0.0 false"#);
    drop(server);
    assert_eq!(step(3), r#""<urn:bo>" 30.0 60.0 true"#);
    assert_eq!(step(4), r#""<urn:bo>" 30.0 120.0 true"#);
    let _server = oxigraph(&folder, &address);
    set_followers(&address, 50, 30);
    assert_eq!(step(5), r#""<urn:ada>" 50.0 0.0 false"#);
}

#[test]
fn a_broken_event_is_located() {
    let folder = Scratch::with(&[("q.rq", QUERY), ("e.jsonl", "\u{feff}\r\n{\"time\": 5}\r\n")]);
    let (status, _, message) = outcome(
        &mut folder.rdfq(&format!("stream q.rq e.jsonl --endpoint http://{}", free_address())),
    );
    assert!(
        status == 2 && message.starts_with("error: e.jsonl:2: event: invalid type"),
        "{message}"
    );
}

#[test]
fn a_window_needs_no_service() {
    let query = "SELECT (COUNT(*) AS ?n) FROM NAMED WINDOW W ON S [RANGE 1m STEP 1m] { WINDOW W { ?s ?p ?o } }";
    let folder = Scratch::with(&[("alone.rq", query), ("q.rq", QUERY), ("e.jsonl", &event(0))]);
    let (status, text, _) = outcome(&mut folder.rdfq("stream alone.rq e.jsonl"));
    assert!(status == 0 && text.contains("?n 2"), "{text}");
    assert!(outcome(&mut folder.rdfq("stream q.rq e.jsonl")).2.contains("--endpoint"));
}

#[test]
fn a_service_that_is_down_is_no_success() {
    let folder = Scratch::with(&[("q.rq", QUERY), ("e.jsonl", &event(0))]);
    let arguments =
        format!("stream q.rq e.jsonl --patience 1 --endpoint http://{}", free_address());
    let (status, text, _) = outcome(&mut folder.rdfq(&arguments));
    assert!(status == 3 && !text.contains("refreshed"), "{status} {text}");
}
