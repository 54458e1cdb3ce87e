//! A database as DATA.

use crate::support::{Scratch, corpus, outcome};

fn python(at: &Scratch, script: &str) {
    let script = format!("import gzip, sqlite3\n{script}");
    assert_cmd::Command::new("python")
        .current_dir(at.path(""))
        .args(["-c", &script])
        .assert()
        .success();
}

#[test]
#[ignore = "needs the corpus, and Python"]
fn errors_that_show_only_across_a_foreign_key_are_found_and_mended() {
    let at = Scratch::new();
    std::fs::copy(corpus("databases/chinook.sqlite"), at.path("packed")).unwrap();
    // Each is a usual price, on the only line for its track.
    python(&at, "open('c.sqlite', 'wb').write(gzip.open('packed').read())
db = sqlite3.connect('c.sqlite')
lone = db.execute('SELECT MIN(InvoiceLineId) FROM InvoiceLine WHERE UnitPrice < 1 GROUP BY TrackId HAVING COUNT(*) = 1').fetchall()
db.executemany('UPDATE InvoiceLine SET UnitPrice = 1.99 WHERE InvoiceLineId = ?', lone[::250])
db.commit()");
    let (status, text, messages) = outcome(&mut at.rdfq("audit c.sqlite --out out"));
    assert!(
        status == 0 && text.contains("InvoiceLine.UnitPrice is the Track.UnitPrice of the row"),
        "{text}{messages}"
    );
    python(&at, "db = sqlite3.connect('c.sqlite')
odd = lambda: db.execute('SELECT COUNT(*) FROM InvoiceLine l JOIN Track t USING (TrackId) WHERE l.UnitPrice != t.UnitPrice').fetchone()[0]
before, tracks = odd(), db.execute('SELECT TrackId, UnitPrice FROM Track').fetchall()
db.executescript(open('out/repairs.sql').read())
assert before >= 5 and odd() == 0 and tracks == db.execute('SELECT TrackId, UnitPrice FROM Track').fetchall()");
    assert!(outcome(&mut at.rdfq("fix c.sqlite")).2.contains("never written to"));
}
