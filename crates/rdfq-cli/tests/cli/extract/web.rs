//! Pages and feeds.

use super::{ROWS, column, extract, refusal, run};
use crate::servers::site;
use crate::support::{Scratch, corpus, outcome};
use std::time::Duration;

fn answer(status: &str, body: impl AsRef<[u8]>) -> (String, Vec<u8>) {
    (status.into(), body.as_ref().into())
}

#[test]
fn a_site_is_read_as_it_asks_and_within_limits() {
    let address = site(|path, asked| match (path, asked) {
        ("/robots.txt", _) => answer("200 OK", "User-agent: rdfq\nDisallow: /private\n"),
        ("/busy", 0) => answer("429 Busy\r\nRetry-After: 1", ""),
        ("/busy", _) => answer("200 OK\r\nContent-Type: text/html; charset=latin1", b"Z\xfcrich"),
        ("/away", _) => answer("503 Away\r\nRetry-After: Fri, 01 Jan 2100 00:00:00 GMT", ""),
        ("/down", _) => answer("500 Down", ""),
        ("/moved", _) => answer("302 Moved\r\nLocation: /private/page", ""),
        ("/loop", _) => answer("302 Moved\r\nLocation: /loop", ""),
        ("/large", _) => answer("200 OK", [b'x'; 2000]),
        ("/pdf", _) => answer("200 OK\r\nContent-Type: application/pdf", "%PDF"),
        ("/slow", _) => {
            std::thread::sleep(Duration::from_secs(5));
            answer("200 OK", "late")
        }
        _ => answer("404 Not Found", ""),
    });
    let paths =
        ["busy", "away", "down", "private", "moved", "loop", "large", "pdf", "gone", "slow"];
    let (folder, pages) = (Scratch::new(), paths.map(|path| format!("{address}/{path}")));
    let steps = format!(
        r#"{{ use = "pages", url = {pages:?}, retries = 1, max_size = 1000, timeout = 2 }}, {ROWS}"#
    );
    let mut command = extract(&folder, &steps);
    let rejects = run(command.arg("--log=warn"));
    let reasons = [
        "503 Service Unavailable, and asks for a wait of",
        "500 Internal Server Error (2 tries)",
        "robots.txt forbids it",
        "robots.txt forbids it",
        "redirects more than 5 times",
        "over the limit of 1,000 bytes",
        "application/pdf, not HTML",
        "404 Not Found",
        "took too long",
    ];
    assert_eq!(rejects.len(), reasons.len(), "{rejects:#?}");
    assert!(
        rejects.iter().zip(reasons).all(|(reject, reason)| reject.contains(reason)),
        "{rejects:#?}"
    );
    assert_eq!(column(&folder, "text"), ["Zürich"]);
}

#[test]
fn a_feed_keeps_its_key_secret_and_cannot_lead_to_another_private_host() {
    let other = site(|_, _| answer("200 OK", "private")).replace("127.0.0.1", "localhost");
    let address = site(move |path, asked| match (path, asked) {
        ("/feed?key=SECRET", 0) => answer("503 Busy\r\nRetry-After: 1", ""),
        ("/feed?key=SECRET", 1) => answer(
            "200 OK",
            format!(
                "<rss version='2.0'><channel><item><link>{other}/a</link></item></channel></rss>"
            ),
        ),
        _ => answer("403 Forbidden", path),
    });
    let folder = Scratch::new();
    for expected in ["leads to a private address", "403 Forbidden"] {
        let mut command = extract(
            &folder,
            &format!(r#"{{ use = "feeds", url_env = "FEED", follow = true }}, {ROWS}"#),
        );
        let (_, summary, log) =
            outcome(command.env("FEED", format!("{address}/feed?key=SECRET")).arg("--log=trace"));
        assert!(
            summary.contains(expected) && log.contains(r#""message":"rejected""#),
            "{summary}{log}"
        );
        assert_eq!(log.contains(r#""seconds":1.0"#), expected.contains("private"), "{log}");
        assert!(!format!("{summary}{log}").contains("SECRET"));
    }
    let with_password = address.replace("//", "//me:SECRET@");
    let message = refusal(&mut extract(
        &folder,
        &format!(r#"{{ use = "feeds", url = "{with_password}" }}, {ROWS}"#),
    ));
    assert!(message.contains("`url_env`") && !message.contains("SECRET"), "{message}");
}

#[test]
#[ignore = "needs the corpus"]
fn real_feeds_give_a_clean_text_for_each_entry() {
    let folder = Scratch::new();
    for feed in std::fs::read_dir(corpus("text/feeds")).unwrap().map(|entry| entry.unwrap().path())
    {
        let xml = String::from_utf8_lossy(&std::fs::read(&feed).unwrap()).into_owned();
        let steps =
            format!(r#"{{ use = "feeds", url = {feed:?} }}, {{ use = "article" }}, {ROWS}"#);
        assert_eq!(run(&mut extract(&folder, &steps)), [""; 0], "{feed:?}");
        let texts = [column(&folder, "title"), column(&folder, "text")].concat();
        assert_eq!(
            texts.len(),
            2 * (xml.matches("</item>").count() + xml.matches("</entry>").count())
        );
        let faults = ["\u{fffd}", "Ã", "</", "&amp;", "&#", "CDATA"];
        assert!(
            texts.iter().all(|it| it != "null" && !faults.iter().any(|fault| it.contains(fault))),
            "{texts:#?}"
        );
    }
}

#[cfg(feature = "models")]
#[test]
#[ignore = "needs Oxigraph and a model"]
fn the_pipeline_of_the_thesis_takes_a_feed_to_a_store() {
    use crate::servers::{curl, free_address, oxigraph};

    let address = site(|path, _| {
        match path {
        "/feed.xml" => answer(
            "200 OK",
            "<feed xmlns='http://www.w3.org/2005/Atom'><entry><id>1</id><link href='/ada'/></entry></feed>",
        ),
        "/ada" => answer(
            "200 OK",
            "<title>Ada</title><nav><a href='/'>Paris is in France.</a></nav>
            <article><p>Dr. Ada Lovelace was born in London. She never worked for Siemens.</article>",
        ),
        _ => answer("404 Not Found", ""),
    }
    });
    let (folder, store) = (Scratch::new(), free_address());
    let _server = oxigraph(&folder, &store);
    let steps = format!(
        r#"{{ use = "feeds", url = "{address}/feed.xml", follow = true }},
        {{ use = "article" }}, {{ use = "sentences" }}, {{ use = "entities" }},
        {{ use = "open-triples", from = "sentences" }},
        {{ use = "triples", from = ["entities", "open-triples"], base = "urn:x:", graph = "urn:news" }},
        {{ use = "store", url = "http://{store}/store" }}"#
    );
    let stored = [0, 1].map(|_| {
        assert_eq!(run(&mut extract(&folder, &steps)), [""; 0]);
        curl(&[
            "-H",
            "Accept: application/n-triples",
            &format!("http://{store}/store?graph=urn:news"),
        ])
    });
    for expected in [
        format!("<{address}/ada> <http://schema.org/mentions> <urn:x:entity/London>"),
        "<urn:x:entity/Ada_Lovelace> <urn:x:relation/wasBornIn> <urn:x:entity/London>".into(),
        "<urn:x:entity/Ada_Lovelace> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://schema.org/Person>".into(),
        "<urn:x:entity/Siemens> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://schema.org/Organization>".into(),
    ] {
        assert!(stored[0].contains(&expected), "{}", stored[0]);
    }
    assert!(stored[0] == stored[1] && !stored[0].contains("Paris"), "{}", stored[1]);
}

#[test]
fn no_tag_is_left_in_a_feeds_text() {
    let items = [
        "One&lt;br&gt;two",
        "&lt;img src=a.png&gt;Three",
        "&amp;lt;p&amp;gt;Four&amp;lt;/p&amp;gt;",
        "1 &lt; 2",
    ];
    let items = items
        .map(|it| {
            format!("<item><title>A &lt;b&gt;title</title><description>{it}</description></item>")
        })
        .concat();
    let folder = Scratch::with(&[(
        "a.xml",
        &format!("<rss version='2.0'><channel>{items}</channel></rss>"),
    )]);
    run(&mut extract(
        &folder,
        &format!(r#"{{ use = "feeds", url = "a.xml" }}, {{ use = "article" }}, {ROWS}"#),
    ));
    assert_eq!(column(&folder, "text"), ["One two", "Three", "Four", "1 < 2"]);
    assert_eq!(column(&folder, "title"), ["A title"; 4]);
}
