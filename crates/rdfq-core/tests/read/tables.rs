use crate::{assert_starts, lines, read, read_with, reasons, refusal, skipping};
use rdfq_core::internal::{local_name, table};
use rdfq_core::read::internal::rewrite_table;
use rdfq_core::read::{ColumnType, DateOrder, Format, Options, Reader};
use rdfq_core::{Graph, Term};

const CLEAN: &str = "id,name,price,born\n1,\"Lee, Ada\",1234.5,1990-03-25\n2,Zoë,7,1985-11-02\n";

fn cell(graph: &Graph, row: usize, column: &str) -> Option<Term> {
    let [row, column] = [table::row_iri("data", row), table::column_iri("data", column)];
    graph.objects(&Term::iri(&row), &Term::iri(&column)).next()
}

/// Each cell of a one-column table as `text:datatype`.
fn column(options: Options, cells: &str) -> Result<String, String> {
    let text = format!("x;other\n{};a\n", cells.replace('|', ";a\n"));
    let graph = read_with(options, "t.csv", text).map_err(|error| error.to_string())?;
    let terms = (1..).map_while(|row| cell(&graph, row, "x"));
    let shown =
        terms.map(|term| format!("{}:{}", term.text(), local_name(term.datatype().unwrap())));
    Ok(shown.collect::<Vec<_>>().join("|"))
}

#[test]
fn a_table_is_the_same_however_it_is_saved() {
    let utf_16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let german = "id;name;price;born\n1;Lee, Ada;1.234,5;25.03.1990\n2;Zoë;7;02.11.1985\n";
    let json = r#"{"id": 1, "name": "Lee, Ada", "price": 1234.5, "born": "1990-03-25"}
        {"born": "1985-11-02", "id": 2, "name": "Zoë", "price": 7, "extra": null}"#;
    let variants: [(&str, Vec<u8>); 12] = [
        ("t.CSV", format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into()),
        ("t.csv", CLEAN.replace('\n', "\r").into()),
        ("t.csv", utf_16),
        ("t.csv", CLEAN.replace('\n', "\n\n,,,\n").into()),
        ("t.csv", CLEAN.replace('\n', ",\n").into()),
        ("t.csv", format!("People, as exported\n\n{CLEAN}").into()),
        ("t.csv", format!("People,,,\n{CLEAN}").into()),
        ("t.csv", german.into()),
        ("t.csv", format!("sep=;\n{}", german.replace(';', " ; ")).into()),
        ("t.csv", "id|name|price|born\n1| \"Lee, Ada\" |1,234.5|3/25/1990\n2|Zoë|7|11/2/1985".into()),
        ("t.tsv", "id\tname\tprice\tborn\n1\tLee, Ada\t1234.5\t25 Mar 1990\n2\tZoë\t7\tNovember 2nd, 1985".into()),
        ("t.jsonl", json.into()),
    ];
    for (name, bytes) in variants {
        let graph = read(name, &bytes);
        assert_eq!(
            lines(&graph),
            lines(&read("t.csv", CLEAN)),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
        assert_eq!(reasons(&graph), [""; 0]);
    }
}

#[test]
fn cells_agree_with_the_csv_crate() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut text = |_| {
            let inside = (0..rng.usize(..5))
                .filter_map(|_| rng.choice(Vec::from_iter("a,;\" \n|é".chars())));
            format!("<{}>", inside.collect::<String>())
        };
        let rows: Vec<[String; 3]> = (0..6).map(|_| std::array::from_fn(&mut text)).collect();
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(["0", "1", "2"]).unwrap();
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let graph = read("t.csv", writer.into_inner().unwrap());
        for (row, cells) in (1..).zip(&rows) {
            let read =
                ["0", "1", "2"].map(|name| cell(&graph, row, name).unwrap().text().to_owned());
            assert_eq!(&read, cells);
        }
    }
}

#[test]
fn a_column_has_the_type_of_nearly_all_its_cells() {
    for (cells, expected) in [
        ("1|2|3|4|4x", "1:integer|2:integer|3:integer|4:integer|4x:string"),
        ("1|2.50|NA|?", "1:decimal|2.50:decimal|NA:string|?:string"),
        ("1e-5|2", "1e-5:double|2:double"),
        ("02139|10001", "02139:string|10001:string"),
        ("1,234|1,5", "1.234:decimal|1.5:decimal"),
        ("1,234|1,234,567", "1234:integer|1234567:integer"),
        ("TRUE|false", "true:boolean|false:boolean"),
        (
            "2021-04-03 7:05|13/4/2021 12:00 AM",
            "2021-04-03T07:05:00:dateTime|2021-04-13T00:00:00:dateTime",
        ),
        ("1.2.10|1.3.11", "1.2.10:string|1.3.11:string"),
    ] {
        assert_eq!(column(Options::new(), cells).unwrap(), expected);
    }
    let stated = Options::new().with_column_type("x", ColumnType::Integer);
    assert_eq!(column(stated, "007|x").unwrap(), "007:integer|x:string");
}

#[test]
fn what_is_ambiguous_names_its_place_and_the_option_that_settles_it() {
    let date = column(Options::new(), "01/01/2021|03/04/2021").unwrap_err();
    assert!(
        date.starts_with("t.csv:3: in column x, `03/04/2021`")
            && date.contains("set the date order")
    );
    let month_first = Options::new().with_date_order(DateOrder::MonthFirst);
    assert_eq!(column(month_first, "03/04/2021").unwrap(), "2021-03-04:date");
    assert!(column(Options::new(), "1,234|5").unwrap_err().contains("set the decimal mark"));
    assert_eq!(column(Options::new().with_decimal_mark('.'), "1,234").unwrap(), "1234:integer");
    assert_starts(
        &refusal("t.csv", "a,b,a\n1,2,3"),
        "t.csv:1: columns 1 and 3 are both called `a`",
    );
    let numbered =
        read_with(Options::new().with_number_repeated_columns(true), "t.csv", "a,a\n1,2");
    assert_eq!(cell(&numbered.unwrap(), 1, "a_2").unwrap().text(), "2");
    assert_starts(&refusal("t.csv", b"a,b\n1,\xe9"), "t.csv:2:3: this is not UTF-8");
}

#[test]
fn a_broken_row_is_an_error_or_is_skipped_and_keeps_its_number() {
    for (broken, place) in [("2,\"y", "t.csv:3:3"), ("2,y,extra", "t.csv:3:5")] {
        let text = format!("a,b\n1,x\n{broken}\n3,\"z\"\n");
        assert_starts(&refusal("t.csv", &text), place);
        let graph = read_with(skipping(), "t.csv", &text).unwrap();
        assert_eq!((graph.len(), cell(&graph, 3, "b")), (4, Some(Term::string("z"))));
        assert_starts(&reasons(&graph)[0], &format!("skipped {place}"));
    }
    assert_starts(&reasons(&read("t.csv", "a,b\n1,x\n2\n3,z"))[0], "short-row t.csv:3:1");
}

#[test]
fn a_table_remembers_its_columns_and_its_cells_as_written() {
    let graph =
        read_with(Options::new().with_null("-"), "t.csv", "z;a\n1,5;-\n1.000,25;x\n").unwrap();
    let table = &graph.store().provenance().tables[0];
    let columns = table.columns.iter().map(|column| (&*column.name, column.column_type));
    assert_eq!(columns.collect::<Vec<_>>(), [("z", ColumnType::Decimal), ("a", ColumnType::Text)]);
    let value = cell(&graph, 2, "z").unwrap();
    assert_eq!((table.rows, graph.len(), value.text()), (2, 3, "1000.25"));
    assert_eq!(
        [table.columns[0].cell_text(2, &value), &table.columns[0].spelling(&value)],
        ["1.000,25"; 2]
    );
}

#[test]
fn several_tables_are_named_by_their_stems() {
    let both = |other: &str| {
        let reader =
            Reader::new(Options::new())?.read("a/jan.csv.gz", Format::Csv, CLEAN.as_bytes())?;
        reader.read(other, Format::Csv, CLEAN.as_bytes())?.finish()
    };
    assert!(
        both("feb.csv").unwrap().properties().any(|p| p.text() == table::column_iri("jan", "id"))
    );
    assert!(both("b/jan.csv").unwrap_err().to_string().contains("also a table called jan"));
}

#[test]
fn a_rewritten_table_differs_only_in_the_cells_changed() {
    let text = "\u{feff}Title\r\n\r\na; b ;c\r\n 1 ;\"x\";é\r\n\r\n2\r\n3;y;z";
    let changes = [(1, "b", "new"), (2, "c", "p;\"q"), (2, "b", "7"), (3, "a", "")];
    let expected = "\u{feff}Title\r\n\r\na; b ;c\r\n 1 ;\"new\";é\r\n\r\n2;7;\"p;\"\"q\"\r\n;y;z";
    let utf_16 = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    let rewrite = |bytes: &[u8], changes| {
        rewrite_table("t.csv", Format::Csv, bytes, &Options::new(), changes)
    };
    assert_eq!(String::from_utf8(rewrite(text.as_bytes(), &changes).unwrap()).unwrap(), expected);
    assert_eq!(rewrite(&utf_16(text), &changes).unwrap(), utf_16(expected));
    assert!(rewrite(text.as_bytes(), &[(4, "a", "")]).is_err());
}
