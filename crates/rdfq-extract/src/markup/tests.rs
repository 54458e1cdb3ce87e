use super::Markup;
use rdfq_core::pipeline::{Collector, Pipeline, Schema, Table, Type};

/// The triples, sorted and with each made node as `_`, and then the rejects.
fn read(html: &str) -> Vec<String> {
    let mut table = Table::new(Schema::new().with("document", Type::Text).with("text", Type::Text));
    table.push(["http://e.org/a/page".into(), html.into()]).unwrap();
    let (rows, rejects) = (Collector::new(), Collector::new());
    let pipeline =
        Pipeline::new().with_source("page", table).with_stage("markup", Markup::new(), ["page"]);
    pipeline
        .with_sink("rows", rows.clone(), ["markup"])
        .with_sink("bad", rejects.clone(), ["rejects"])
        .run()
        .unwrap();
    let node = regex::Regex::new(
        "<urn:rdfq:extracted:node/[0-9a-f]+>|http://schema.org/|http://www.w3.org/[^#]*#",
    )
    .unwrap();
    let short = |text: String| {
        node.replace_all(
            &text,
            |it: &regex::Captures<'_>| if it[0].starts_with('<') { "_" } else { "" },
        )
        .into_owned()
    };
    let mut lines =
        Vec::from_iter(rows.table().rows().map(|it| short(it.triple().unwrap().to_string())));
    lines.sort();
    lines.extend(rejects.table().rows().map(|it| it.text("reason").unwrap().to_owned()));
    lines
}

#[test]
fn the_three_syntaxes_give_the_same_triples() {
    let expected = [
        r#"<http://e.org/a/b> <author> _"#,
        r#"<http://e.org/a/b> <name> "A & B""#,
        r#"<http://e.org/a/b> <type> <Book>"#,
        r#"_ <type> <Person>"#,
        r#"_ <url> <http://e.org/ada>"#,
    ];
    for html in [
        r#"<script type="Application/LD+JSON">//<![CDATA[
           {"@context": "https://schema.org", "@id": "b", "@type": "Book", "name": "A & B", "author": {"@type": "Person", "url": "/ada"}} //]]></script>"#,
        r#"<p id=n itemprop=name> A &amp;
           B</p><div itemscope itemid=b itemtype="http://schema.org/Book" itemref=n>
           <p itemprop=author itemscope itemtype="http://schema.org/Person"><a itemprop=url href="/ada">Ada</a></p></div>"#,
        r#"<div vocab="http://schema.org/" resource=b typeof=Book><b property=name>A &amp; B</b>
           <p property=author typeof=Person><a property=url rel=nofollow href="/ada">Ada</a></p></div>"#,
    ] {
        assert_eq!(read(html), expected, "{html}");
    }
}

#[test]
fn rdfa_has_prefixes_languages_datatypes_and_hanging_links() {
    let html = r#"<html lang=nb prefix="x: urn:x:" xmlns:y="urn:x:"><meta property=og:title content=Hei><meta property=twitter:card content=no>
        <link rel=stylesheet href=a.css><div about="[x:a]" rel=x:knows><p about="x:b"><time property=y:on datetime=2020-01-31></time></div>"#;
    let expected = [
        r#"<http://e.org/a/page> <http://ogp.me/ns#title> "Hei"@nb"#,
        "<urn:x:a> <urn:x:knows> <urn:x:b>",
        r#"<urn:x:b> <urn:x:on> "2020-01-31"^^<date>"#,
    ];
    assert_eq!(read(html), expected);
}

#[test]
fn a_bad_script_is_rejected_and_the_rest_of_the_page_is_kept() {
    let script = |json| format!(r#"<script type="application/ld+json">{json}</script>"#);
    let html = [r#"{"@context": 1,"#, r#"{"@context": "urn:other"}"#, r#"[{"a": 1}]"#]
        .map(script)
        .concat();
    let lines = read(
        &(html
            + r#"<p id=a itemscope itemprop=x itemtype="http://schema.org/Thing" itemref=b><p id=b itemscope itemprop=y itemref=a>"#),
    );
    assert_eq!(lines[..3], ["_ <type> <Thing>", "_ <x> _", "_ <y> _"]);
    for (line, cause) in
        lines[3..].iter().zip(["script 1:1:16", "script 2", "script 3: it has no `@context`"])
    {
        assert!(line.contains(cause), "{line}");
    }
    assert_eq!(lines.len(), 6);
    assert_eq!(read(&"<div>".repeat(600)), ["the page is nested deeper than 512 elements"]);
}
