//! Random data, written in each syntax with random habits.

use fastrand::Rng;

pub const NS: &str = "http://example.org/";
const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";

pub enum Value {
    Text(String),
    Tagged(String),
    Number(u32),
    Link(String),
    Nested(Facts),
    List(Vec<String>),
}

pub type Facts = Vec<(String, Vec<Value>)>;

/// No two texts or numbers are the same.
pub fn facts(rng: &mut Rng, serial: &mut u32, depth: usize) -> Facts {
    let mut names = ["p", "q", "r", "s"];
    rng.shuffle(&mut names);
    let mut value = |rng: &mut Rng| {
        *serial += 1;
        match rng.usize(..if depth < 2 { 12 } else { 9 }) {
            0..=2 => Value::Text(format!(
                "v{serial}x{}",
                ["", " é", " a\"b'", "\n#<&>,;"][rng.usize(..4)]
            )),
            3..=4 => Value::Tagged(format!("v{serial}x")),
            5..=6 => Value::Number(*serial),
            7..=8 => Value::Link(format!("e{}", rng.usize(..6))),
            9 => Value::List(vec![format!("e{}", rng.usize(..6)), "last".into()]),
            _ => Value::Nested(facts(rng, serial, depth + 1)),
        }
    };
    let count = rng.usize(1..4);
    names[..count]
        .iter()
        .map(|&name| (name.into(), (0..rng.usize(1..3)).map(|_| value(rng)).collect()))
        .collect()
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap()
}

/// The start of a file, the text of each entity, what stands between two, and the end.
pub fn document(
    extension: &str,
    entities: &[(String, Facts)],
    rng: &mut Rng,
) -> (String, Vec<String>, &'static str, &'static str) {
    let mut each = |write: fn(&str, &Facts, &mut Rng) -> String| {
        Vec::from_iter(entities.iter().map(|(name, facts)| write(name, facts, rng)))
    };
    let prefixes = format!("# data\n@base <{NS}> .\nPREFIX ex: <{NS}>\n@prefix xsd: <{XSD}> .\n\n");
    match extension {
        "ttl" => (prefixes, each(turtle), "\n\n# next\n", "\n"),
        "trig" => (
            prefixes,
            each(|name, facts, rng| {
                format!(
                    "{} {{ {}\n}}",
                    pick(rng, &["", "ex:g", "GRAPH <h>"]),
                    turtle(name, facts, rng)
                )
            }),
            "\n",
            "",
        ),
        "nt" => (
            String::new(),
            each(|name, facts, rng| lines(&format!("<{NS}{name}>"), facts, "", rng)),
            "",
            "",
        ),
        "nq" => (
            String::new(),
            each(|name, facts, rng| {
                lines(&format!("<{NS}{name}>"), facts, pick(rng, &["", " <urn:g>"]), rng)
            }),
            "# next\n",
            "",
        ),
        "rdf" => {
            let start = format!(
                "<?xml version=\"1.0\"?>\n<!DOCTYPE rdf:RDF [<!ENTITY ex \"{NS}\">]>\n<rdf:RDF xmlns:rdf=\"{RDF}\" xmlns:ex=\"{NS}\" xml:base=\"{NS}\">\n"
            );
            (
                start,
                each(|name, facts, rng| xml_node(Some(name), facts, "  ", rng)),
                "\n  <!-- next -->\n",
                "\n</rdf:RDF>\n",
            )
        }
        _ => {
            let context = format!(
                r#"{{"@base": "{NS}", "ex": "{NS}", "id": "@id", "p": "ex:p", "q": {{"@id": "ex:q", "@type": "@id"}}, "rs": {{"@id": "ex:r", "@container": "@language"}}}}"#
            );
            (
                format!("{{\n  \"@context\": {context},\n  \"@graph\": [\n    "),
                each(|name, facts, rng| json_node(Some(name), facts, rng)),
                ",\n    ",
                "\n  ]\n}\n",
            )
        }
    }
}

fn turtle_name(name: &str, rng: &mut Rng) -> String {
    [format!("ex:{name}"), format!("<{name}>"), format!("<{NS}{name}>")][rng.usize(..3)].clone()
}

fn turtle(name: &str, facts: &Facts, rng: &mut Rng) -> String {
    format!(
        "{} {}{}",
        turtle_name(name, rng),
        turtle_facts(facts, rng),
        pick(rng, &[" .", ".", " ;\n.", " . # end"])
    )
}

fn turtle_facts(facts: &Facts, rng: &mut Rng) -> String {
    let between = pick(rng, &[" ; ", ";\n\t", " ;\n    ", " ; # a, b; c\n  ", "\n  ; "]);
    let entries = facts.iter().map(|(property, values)| {
        let values = Vec::from_iter(values.iter().map(|value| match value {
            Value::Text(text) if rng.bool() => format!("\"\"\"{text}\"\"\""),
            Value::Text(text) => quoted(text),
            Value::Tagged(text) => format!("'{text}'@en-GB"),
            Value::Number(number) if rng.bool() => format!("\"{number}\"^^xsd:integer"),
            Value::Number(number) => number.to_string(),
            Value::Link(name) => turtle_name(name, rng),
            Value::Nested(facts) => {
                format!("[ {}{} ]", turtle_facts(facts, rng), pick(rng, &["", " ;"]))
            }
            Value::List(names) => format!("( ex:{} )", names.join(" ex:")),
        }));
        format!(
            "{} {}",
            turtle_name(property, rng),
            values.join(pick(rng, &[", ", ",", " ,\n      ", ", # why\n  "]))
        )
    });
    Vec::from_iter(entries).join(between)
}

fn lines(subject: &str, facts: &Facts, graph: &str, rng: &mut Rng) -> String {
    let mut text = String::new();
    for (property, value) in
        facts.iter().flat_map(|(property, values)| values.iter().map(move |it| (property, it)))
    {
        let value = match value {
            Value::Text(text) => quoted(text).replace('é', pick(rng, &["é", "\\u00E9"])),
            Value::Tagged(text) => format!("\"{text}\"@en-GB"),
            Value::Number(number) => format!("\"{number}\"^^<{XSD}integer>"),
            Value::Link(name) => format!("<{NS}{name}>"),
            Value::List(names) => format!("<{NS}{}>", names[0]),
            Value::Nested(facts) => {
                let label = format!("_:n{}", rng.u32(..));
                text += &lines(&label, facts, graph, rng);
                label
            }
        };
        let space = pick(rng, &[" ", "\t", "  "]);
        text += &format!(
            "{subject}{space}<{NS}{property}>{space}{value}{graph} .{}\n",
            pick(rng, &["", " # note"])
        );
    }
    text
}

fn xml_node(name: Option<&str>, facts: &Facts, indent: &str, rng: &mut Rng) -> String {
    let tag = pick(rng, &["rdf:Description", "ex:Thing"]);
    let about = name
        .map_or(String::new(), |it| format!(" rdf:about='{}{it}'", pick(rng, &["", "&ex;", NS])));
    let attribute = if rng.bool() { format!(" ex:t=\"t{}\"", rng.u32(..)) } else { String::new() };
    let language = pick(rng, &["", "", " xml:lang=\"de\""]);
    format!(
        "{indent}<{tag}{about}{attribute}{language}>\n{}{indent}</{tag}>",
        xml_facts(facts, &format!("{indent}  "), rng)
    )
}

fn xml_facts(facts: &Facts, indent: &str, rng: &mut Rng) -> String {
    let all =
        facts.iter().flat_map(|(property, values)| values.iter().map(move |it| (property, it)));
    let deeper = format!("{indent}  ");
    String::from_iter(all.map(|(name, value)| {
        let (attributes, content) = match value {
            Value::Text(text) if rng.bool() => (String::new(), format!("<![CDATA[{text}]]>")),
            Value::Text(text) => (
                String::new(),
                text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;"),
            ),
            Value::Tagged(text) => (" xml:lang=\"en-GB\"".into(), text.clone()),
            Value::Number(number) => {
                (format!(" rdf:datatype=\"{XSD}integer\""), number.to_string())
            }
            Value::Link(to) if rng.bool() => {
                return format!("{indent}<ex:{name} rdf:resource=\"&ex;{to}\" />\n");
            }
            Value::Link(to) => (String::new(), format!("<ex:Thing rdf:about=\"{to}\"/>")),
            Value::Nested(facts) if rng.bool() => (
                " rdf:parseType=\"Resource\"".into(),
                format!("\n{}{indent}", xml_facts(facts, &deeper, rng)),
            ),
            Value::Nested(facts) => {
                (String::new(), format!("\n{}\n{indent}", xml_node(None, facts, &deeper, rng)))
            }
            Value::List(names) => {
                let members =
                    names.iter().map(|it| format!("<rdf:Description rdf:about=\"{it}\"/>"));
                (" rdf:parseType=\"Collection\"".into(), members.collect())
            }
        };
        format!("{indent}<ex:{name}{attributes}>{content}</ex:{name}>\n")
    }))
}

fn json_node(name: Option<&str>, facts: &Facts, rng: &mut Rng) -> String {
    let mut members = Vec::from_iter(name.map(|it| {
        format!("\"{}\": \"{}{it}\"", pick(rng, &["id", "@id"]), pick(rng, &["", "ex:", NS]))
    }));
    members.extend(rng.bool().then(|| "\"@type\": \"ex:Thing\"".to_owned()));
    for (property, values) in facts {
        if let (true, [Value::Tagged(text)]) = (property == "r", &values[..]) {
            members.push(format!("\"rs\": {{\"en-GB\": {}}}", quoted(text)));
            continue;
        }
        let key = if property.as_str() <= "q" && rng.bool() {
            property.clone()
        } else {
            format!("ex:{property}")
        };
        let values = Vec::from_iter(values.iter().map(|value| match value {
            Value::Text(text) if key == "q" || rng.bool() => {
                format!("{{\"@value\": {}}}", quoted(text))
            }
            Value::Text(text) => quoted(text),
            Value::Tagged(text) => format!("{{\"@language\": \"en-GB\", \"@value\": \"{text}\"}}"),
            Value::Number(number) => number.to_string(),
            Value::Link(to) if key == "q" => quoted(to),
            Value::Link(to) => format!("{{\"@id\": \"ex:{to}\"}}"),
            Value::Nested(facts) => json_node(None, facts, rng),
            Value::List(names) => format!(
                "{{\"@list\": [{{\"@id\": \"{}\"}}, {{\"@id\": \"{}\"}}]}}",
                names[0], names[1]
            ),
        }));
        members.push(match &values[..] {
            [only] if rng.bool() => format!("\"{key}\": {only}"),
            _ => format!("\"{key}\": [{}]", values.join(pick(rng, &[",", ",\n        "]))),
        });
    }
    rng.shuffle(&mut members);
    format!("{{{}}}", members.join(pick(rng, &[", ", ",\n      "])))
}
