"""A review from start to end, and each way in which one has gone wrong."""

import json
import os
import re
import shutil
import time

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect
from samples import COUNTRIES, MARKUP, PREFIXES, people, towns

XSD = "http://www.w3.org/2001/XMLSchema#"


def rows(page):
    return page.locator("#list > li")


def search(page, text):
    page.get_by_role("searchbox").clear()
    page.keyboard.type(text)


def saved(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def answer(page, text):
    page.locator("#answer").clear()
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def test_keys_decide_and_the_pages_commands_use_what_is_saved(page, report, rdfq, tmp_path):
    page.goto(report({"c.ttl": COUNTRIES}))
    expect(rows(page)).to_have_count(5)
    page.keyboard.press("Tab")
    expect(page.get_by_role("searchbox")).to_be_focused()
    for query, key, text in [
        ("portugal", "a", None),
        ("ghana", "n", "As meant"),
        ("norway", "v", "1946"),
    ]:
        search(page, query)
        page.keyboard.press("Enter")
        page.keyboard.press(key)
        if text:
            answer(page, text)
    expect(page.locator("#status")).to_contain_text("2 accepted, 0 rejected, 1 no error")
    saved(page, "Save patch", tmp_path)
    saved(page, "Save dismissals", tmp_path)
    rdfq(*page.locator("#fix-command").inner_text().split()[1:])
    pairs = zip(COUNTRIES.splitlines(), (tmp_path / "c.ttl").read_text().splitlines(), strict=True)
    changed = [new for old, new in pairs if old != new]
    assert len(changed) == 2 and "Eurpoe" not in "".join(changed)
    left = rdfq(*page.locator("#audit-command").inner_text().split()[1:], "--format", "csv")
    assert "Ghana" not in left and "Portugal" not in left and "Kenya" in left


def test_decisions_outlast_a_reload_can_be_undone_and_travel_in_a_file(
    page, chromium, report, tmp_path
):
    address = report({"t.csv": towns()})
    page.goto(address)
    expect(rows(page).first).to_be_visible()
    for key in "j" + "ar" * 5 + "au":
        page.keyboard.press(key)
    page.reload()
    expect(page.locator("#status")).to_contain_text("5 accepted, 5 rejected")
    file = saved(page, "Save decisions", tmp_path)
    other = chromium.new_page()
    other.goto(address)
    expect(other.locator("#status")).to_contain_text("0 accepted")
    other.locator("#load-file").set_input_files(file)
    expect(other.locator("#status")).to_contain_text("5 accepted, 5 rejected")
    other.locator("#load-file").set_input_files(tmp_path / "out/report.json")
    expect(other.locator("#loaded")).to_contain_text("was not loaded")


def test_a_typed_value_must_be_of_its_sort(page, report):
    page.goto(report({"p.ttl": f'{PREFIXES}:a :born " 1815-12-10"^^<{XSD}date> .'}))
    rows(page).get_by_role("button", name="Type a value").click()
    answer(page, "10 December")
    assert "such as 2020-03-14" in page.locator("#answer").evaluate("it => it.validationMessage")
    answer(page, "1815-12-11")
    expect(rows(page).locator(".change")).to_contain_text("1815-12-11")


def test_a_browser_that_keeps_nothing_says_so(page, report):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    page.goto(report({"c.ttl": COUNTRIES}))
    page.get_by_role("button", name="Accept Portugal").click()
    expect(page.locator("#unsaved")).to_be_visible()


def test_only_what_is_listed_is_decided_in_bulk_also_after_going_back(page, report):
    page.goto(report({"t.csv": towns()}))
    search(page, "jefferson")
    expect(rows(page)).to_have_count(3)
    page.goto("about:blank")
    page.go_back()
    page.get_by_role("button", name="Accept 3 matching").click()
    expect(page.locator("#status")).to_contain_text("3 accepted")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Reject 3 matching").click()
    expect(page.locator("#status")).to_contain_text("0 accepted, 3 rejected")


def test_a_rename_is_one_decision_that_shows_all_it_changes(page, report):
    page.goto(report({"p.ttl": people()}))
    search(page, "nmae")
    expect(rows(page).first).to_contain_text("One decision for 3 findings")
    rows(page).first.get_by_role("button", name="Details").click()
    expect(rows(page).first.locator(".details li")).to_have_count(3)
    rows(page).first.get_by_role("button", name="Accept").click()
    rows(page).last.get_by_role("button", name="Reject").click()
    expect(page.locator("#status")).to_contain_text("0 accepted, 3 rejected")
    expect(page.get_by_role("button", name="Save patch")).to_be_disabled()


def test_search_sees_through_encoding_and_accents_and_takes_a_row_exactly(page, report):
    page.goto(report({"p.ttl": people(), "t.csv": towns()}))
    for query, found in [("Röntgen", 3), ("Rontgen", 3), ("row 28", 1)]:
        search(page, query)
        expect(rows(page)).to_have_count(found)
    search(page, "")
    page.locator("#causes button", has_text="nmae").click()
    search(page, "rontgen")
    expect(page.locator("#chosen")).to_contain_text("3 more matches")
    page.get_by_role("button", name="Show all causes").click()
    expect(rows(page)).to_have_count(3)


def test_a_fix_shows_the_characters_that_differ(page, report):
    page.goto(report({"p.ttl": people(), "t.csv": towns()}))
    search(page, "title")
    expect(rows(page).locator("del")).to_have_text("␣")
    search(page, "row 28")
    expect(rows(page).locator("del")).to_have_text("x")
    expect(rows(page).locator("ins")).to_have_text("f")


def test_a_finding_opens_to_its_row_its_line_its_witnesses_and_a_plot(page, report):
    page.goto(report({"t.csv": towns()}))
    for query, shown in [
        ("row 28", ["pre", "th:has-text('disagrees')", "td bdi:text-is('k28')"]),
        ("row 99", [".plot .old"]),
    ]:
        search(page, query)
        page.keyboard.press("Enter")
        page.keyboard.press("o")
        for selector in shown:
            expect(page.locator(f".details {selector}").first).to_be_visible()


def test_duplicates_stand_side_by_side(page, report):
    table = os.path.dirname(__file__) + "/../cases/duprows.csv"
    page.goto(report({"d.csv": open(table).read()}))
    rows(page).first.get_by_role("button", name="Details").click()
    expect(page.locator(".details thead th")).to_have_count(3)


def test_a_rule_leads_to_all_its_findings_and_a_group_is_dismissed_whole(
    page, report, rdfq, tmp_path
):
    page.goto(report({"t.csv": towns()}))
    rule = page.locator("#rule-rows tr", has_text="same zip have the same county")
    expect(rule.locator("td").nth(2)).to_have_text("13")
    rule.get_by_role("button").click()
    expect(rows(page)).to_have_count(13)
    cause = page.locator("#causes button").first
    cause.click()
    page.get_by_role("button", name=re.compile("No error: .* matching")).click()
    answer(page, "Historic spellings")
    assert len(saved(page, "Save dismissals", tmp_path).read_text().splitlines()) == 2
    left = json.loads(rdfq("audit", "t.csv", "--dismissed", "dismissed.txt", "--format", "json"))
    assert cause.locator("span").first.inner_text() not in [it["text"] for it in left["groups"]]


def test_a_tables_overview_has_its_incomplete_and_empty_columns(page, report):
    page.goto(report({"t.csv": towns()}))
    expect(page.locator("#completeness .bar")).to_have_text(["spare0%", "note10%"])


def test_the_weekly_page_shows_what_is_fixed_and_what_is_new(page, report, tmp_path):
    report({"c.ttl": COUNTRIES})
    shutil.copy(tmp_path / "out/report.json", tmp_path / "last.json")
    changed = COUNTRIES.replace("Eurpoe", "Europe") + '<urn:a> <urn:name> "Ada " .\n'
    page.goto(report({"c.ttl": changed}, "--baseline", "last.json"))
    expect(page.locator("#fixed")).to_contain_text("1 fixed, 1 new")
    expect(page.locator("#fixed li")).to_contain_text("Portugal")
    page.get_by_role("combobox").select_option("new")
    expect(rows(page)).to_have_count(1)


def test_an_audit_that_was_cut_short_says_so(page, report):
    page.goto(report({"t.csv": towns()}, "--time-limit", "0.000001"))
    expect(page.locator("#incomplete")).to_contain_text("time limit")


def test_named_graphs_lineage_and_right_to_left_text(page, report, rdfq, tmp_path):
    name = "http://xmlns.com/foaf/0.1/name"
    lineage = {"version": 1, "subject": "<urn:a>", "predicate": f"<{name}>", "object": '"שלום "'}
    lineage |= {
        "source": "news",
        "document": "d1",
        "sentence": MARKUP,
        "stage": "s",
        "confidence": 0.9,
    }
    (tmp_path / "lineage.jsonl").write_text(json.dumps(lineage) + "\n")
    files = {
        "a.nq": f'<urn:a> <{name}> "שלום " <urn:g> .\n',
        "b.ttl": f'{PREFIXES}:b foaf:name "B " .',
    }
    page.goto(report(files, "--lineage", "lineage.jsonl"))
    row = rows(page).filter(has_text="a.nq:1")
    row.get_by_role("button", name="Details").click()
    expect(row).to_contain_text("in the graph <urn:g>")
    expect(row).to_contain_text("window.ran")
    old, new = (it.bounding_box()["x"] for it in row.locator(".change > bdi").all())
    assert old < new
    page.get_by_role("button", name="Accept 2 matching").click()
    saved(page, "Save patch", tmp_path)
    rdfq(*page.locator("#fix-command").inner_text().split()[1:])
    assert (tmp_path / "a.nq").read_text() == f'<urn:a> <{name}> "שלום" <urn:g> .\n'
    assert '"B" .' in (tmp_path / "b.ttl").read_text()


def test_markup_stays_text_in_every_field(page, report):
    hostile = COUNTRIES.replace(':capital "Accra"', f':capital "{MARKUP} " ; :note "{MARKUP}"')
    page.goto(report({"<img src=x>'.ttl": hostile}))
    for row in rows(page).all():
        row.get_by_role("button", name="Details").click()
    rows(page).first.get_by_role("button", name="No error").click()
    answer(page, MARKUP)
    page.reload()
    expect(rows(page).first).to_contain_text(f"No error: {MARKUP}")
    expect(page.locator("#fix-command")).to_contain_text("'<img src=x>'\\''.ttl'")
    expect(page.locator("img")).to_have_count(0)
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_the_screen_and_axe_finds_nothing_serious(page, report, width, scheme):
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(color_scheme=scheme)
    page.goto(report({"c.ttl": COUNTRIES, "t.csv": towns(), "p.ttl": people()}))
    expect(rows(page).first).to_be_visible()
    for key in "joaoro":
        page.keyboard.press(key)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert rows(page).first.locator(".change").first.bounding_box()["width"] > 300
    page.add_script_tag(path=os.environ["RDFQ_AXE"])
    violations = page.evaluate("axe.run()")["violations"]
    grave = [it for it in violations if it["impact"] in ("serious", "critical")]
    assert not [(it["id"], it["nodes"][0]["html"]) for it in grave]


def test_a_report_with_much_data_is_packed_and_says_what_it_leaves_out(page, report, tmp_path):
    facts = "".join(f':e{n} foaf:name "Name {n} " .\n' for n in range(15_000))
    page.goto(report({"many.ttl": PREFIXES + facts}))
    expect(page.locator("#status")).to_contain_text("15,000 findings")
    assert (tmp_path / "out/report.html").stat().st_size < 15_000 * 300
    last = json.loads((tmp_path / "out/report.json").read_text())["findings"][-1]
    search(page, last["id"])
    rows(page).first.get_by_role("button", name="Details").click()
    expect(page.locator(".details")).to_contain_text("left out")


def test_the_main_path_in_firefox(report, rdfq, tmp_path):
    prefs = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    address = report({"t.csv": towns()})
    firefox = Marionette(
        bin=shutil.which("firefox-esr"), headless=True, prefs=prefs, gecko_log=str(tmp_path / "log")
    )
    firefox.start_session()

    def find(id):
        return firefox.find_element(By.ID, id)

    def wait_for(text):
        Wait(firefox, timeout=20).until(lambda _: text in find("status").text)

    try:
        firefox.navigate(address)
        wait_for("0 accepted")
        find("search").send_keys("jefferson")
        firefox.navigate("about:blank")
        firefox.go_back()
        wait_for("3 of ")
        find("accept-all").click()
        firefox.refresh()
        wait_for("3 accepted")
        firefox.find_element(By.CSS_SELECTOR, "#list button").send_keys("or")
        wait_for("2 accepted, 1 rejected")
        assert "disagrees" in firefox.find_element(By.CSS_SELECTOR, ".details").text
        find("save").click()
        patch, deadline = tmp_path / "accepted.rdfp", time.monotonic() + 20
        while not (patch.exists() and patch.stat().st_size) and time.monotonic() < deadline:
            time.sleep(0.1)
    finally:
        firefox.quit(in_app=False)
        firefox.cleanup()
    rdfq("fix", "t.csv", "--patch", patch)
    assert (tmp_path / "t.csv").read_text().count("Jefferson") == 99
