//! Servers that are busy, refuse, or want a password.

use rdfq_io::Loader;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::atomic::{AtomicBool, Ordering};

/// `answer` gets the target and the headers of each request, and gives the status and the body.
pub fn serve(answer: impl Fn(&str, &str) -> (u16, String) + Send + 'static) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for client in listener.incoming().map(Result::unwrap) {
            let request = BufReader::new(&client).lines().map(Result::unwrap);
            let head = Vec::from_iter(request.take_while(|line| !line.is_empty()));
            let (status, body) = answer(head[0].split(' ').nth(1).unwrap(), &head[1..].join("\n"));
            let headers = "Connection: close\r\nContent-Type: text/plain\r\nRetry-After: 0";
            let _ = write!(&client, "HTTP/1.1 {status} X\r\n{headers}\r\n\r\n{body}");
        }
    });
    address
}

#[test]
fn a_dump_loads_from_a_busy_server_with_either_sort_of_authorization() {
    let is_busy = AtomicBool::new(true);
    let server = serve(move |_, headers| {
        match ["Basic YWRhOmEvYg==", "Bearer t"].iter().any(|it| headers.contains(it)) {
            _ if is_busy.fetch_not(Ordering::Relaxed) => (429, "slow down".into()),
            true => (200, "<urn:a> <urn:p> 1 .".into()),
            false => (401, "who are you?".into()),
        }
    });
    assert_eq!(rdfq_io::load(format!("HTTP://ada:a%2Fb@{server}/dump.ttl")).unwrap().len(), 1);
    assert_eq!(
        Loader::new()
            .with_authorization("Bearer t")
            .load([format!("http://{server}/dump.ttl")])
            .unwrap()
            .len(),
        1
    );
    let refusal = rdfq_io::load(format!("http://{server}/dump.ttl")).unwrap_err().to_string();
    assert!(refusal.ends_with("401 Unauthorized: who are you?"), "{refusal}");
}

#[test]
fn a_servers_words_are_given_without_the_secrets_that_it_echoes() {
    let server = serve(|target, _| (403, format!("\u{1b}[2Jno access to {target}")));
    let refusal =
        rdfq_io::load(format!("http://{server}/sparql?key=SECRET")).unwrap_err().to_string();
    assert!(
        refusal.contains("no access to /sparql")
            && !refusal.contains("SECRET")
            && !refusal.contains('\u{1b}'),
        "{refusal}"
    );
}
