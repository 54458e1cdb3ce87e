//! Parquet and xlsx give what the same table gives as CSV.

use crate::lines;
use std::fs::{self, File};
use std::path::Path;

fn check(name: &str, number: &str, write: impl FnOnce(&Path)) {
    let folder = tempfile::tempdir().unwrap();
    let [path, csv] = [name, "t.csv"].map(|name| folder.path().join(name));
    fs::write(&csv, "name,price,born\nAda,1.5,1990-03-25\nZoë,,1985-11-02\n").unwrap();
    write(&path);
    let expected =
        lines(&rdfq_io::load(csv).unwrap()).into_iter().map(|it| it.replace("decimal", number));
    assert_eq!(lines(&rdfq_io::load(&path).unwrap()), Vec::from_iter(expected));
    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() - 30]).unwrap();
    assert!(rdfq_io::load(&path).unwrap_err().to_string().contains(name));
}

#[test]
#[cfg(feature = "parquet")]
fn parquet() {
    use parquet::data_type::{ByteArrayType, DoubleType, Int32Type};
    use parquet::file::writer::SerializedFileWriter;
    check("t.parquet", "double", |path| {
        let schema = "message t { required binary name (UTF8); optional double price; required int32 born (DATE); }";
        let schema = parquet::schema::parser::parse_message_type(schema).unwrap().into();
        let mut file =
            SerializedFileWriter::new(File::create(path).unwrap(), schema, Default::default())
                .unwrap();
        let mut group = file.next_row_group().unwrap();
        for position in 0..3 {
            let mut column = group.next_column().unwrap().unwrap();
            match position {
                0 => column.typed::<ByteArrayType>().write_batch(
                    &["Ada".into(), "Zoë".into()],
                    None,
                    None,
                ),
                1 => column.typed::<DoubleType>().write_batch(&[1.5], Some(&[1, 0]), None),
                _ => column.typed::<Int32Type>().write_batch(&[7388, 5784], None, None),
            }
            .unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
        file.close().unwrap();
    });
}

#[test]
#[cfg(feature = "xlsx")]
fn xlsx() {
    use std::io::Write;
    let text =
        |at: &str, text: &str| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let rows = [
        text("B1", "People"),
        text("B3", "name") + &text("C3", "price") + &text("D3", "born"),
        text("B4", "Ada")
            + r#"<c r="C4"><v>1.5000000000000002</v></c><c r="D4" s="1"><v>32957</v></c>"#,
        text("B5", "Zoë") + r#"<c r="D5" s="1"><v>31353</v></c>"#,
    ];
    let sheet = format!(
        "<worksheet><sheetData><row>{}</row></sheetData></worksheet>",
        rows.join("</row><row>")
    );
    let link = |kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(
            r#"<Relationships><Relationship Id="r1" Type="{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let book = r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
        <sheets><sheet name="One" sheetId="1" r:id="r1"/></sheets></workbook>"#;
    let styles =
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#;
    check("t.xlsx", "decimal", |path| {
        let mut archive = zip::ZipWriter::new(File::create(path).unwrap());
        for (name, xml) in [
            ("_rels/.rels", &*link("officeDocument", "xl/workbook.xml")),
            ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/sheet1.xml")),
            ("xl/workbook.xml", book),
            ("xl/styles.xml", styles),
            ("xl/worksheets/sheet1.xml", &sheet),
        ] {
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(xml.as_bytes()).unwrap();
        }
        archive.finish().unwrap();
    });
}
