"""A report of made-up rows, written by the real writer and read from disk in a browser."""

import threading
from dataclasses import asdict

import pytest
from browsers import fits_the_screen
from checkout import broken_links
from PIL import Image
from playwright.sync_api import expect

from arithmoscope.claims.lines import read_claims
from arithmoscope.claims.scoreboard import Row
from arithmoscope.lab.server import address_of, server_of
from arithmoscope.report.page import write_report
from arithmoscope.report.sources import METHODS
from arithmoscope.report.tables import without_empty_columns
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.records import write_record
from arithmoscope.studies.manifolds.tables.table_1 import TESTS

pytestmark = pytest.mark.xdist_group("report")

STUDIES = {"modular": ("M", 20, "figure_01_clock_and_pizza"), "painting": ("P", 29, "painted_answers")}
SAYS = {"M2": "They form a disc", "P13": "Zeroing the rows tagged × is specific to ×"}
VERDICTS = {"M2": "differs", "M3": "provisional: differs", "P3": "differs", "P6": "not run"}
WIDE = [
    [
        "part",
        "comparison",
        "paper",
        *[test + part for test in TESTS for part in ("MMD", "MMD²", "p")],
        "networks",
        "capped",
    ],
    [
        "centre of mass, as published",
        "Attention 0.0 vs MLP-Concat",
        "0.0968",
        *["0.1388", "0.009131", "0.000999"] * 4,
        "20",
        "0",
    ],
]


def row(name, study, figure):
    verdict = VERDICTS.get(name, "holds")
    words = {"claim": "", "says": SAYS.get(name, "It is so"), "test": "Spec of ROW: ≥ 17", "paper": "33.8"}
    numbers = {"measured": None if verdict == "not run" else 20.0, "networks": 5, "recipe": "paper"}
    identity = {"id": f"{name}.one", "twin": name, "study": study, "evidence": figure, "verdict": verdict}
    counts_as = "too few networks" if verdict.startswith("provisional") else verdict
    return asdict(Row(**words, **numbers, **identity, primary=True, counts_as=counts_as, criterion="≥ 17"))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    root = tmp_path_factory.mktemp("results")
    for study, (letter, count, figure) in STUDIES.items():
        rows = [row(f"{letter}{number + 1}", study, figure) for number in range(count)]
        words = {"title": "A title", "caption": "A caption.", "datasets": []}
        write_record(root / f"claims/{study}/claims.json", Provenance(), rows=rows)
        write_record(root / f"figures/{study}/{figure}.json", Provenance(), **words)
        write_record(root / f"tables/{study}/wide.json", Provenance(), **words, cells=WIDE)
        write_record(root / f"tables/{study}/none.json", Provenance(), **words, cells=[], empty=True)
        for suffix in ("png", "pdf"):
            Image.new("RGB", (900, 400)).save(root / f"figures/{study}/{figure}.{suffix}")
        for name in (
            f"claims/{study}/claims.csv",
            *(f"tables/{study}/wide.{s}" for s in ("csv", "md", "tex")),
        ):
            (root / name).write_text("| × | ÷ |", encoding="utf-8")
    findings = [row(f"E9.{number}", "warning", "") for number in range(30)]
    write_record(root / "claims/warning/claims.json", Provenance(), rows=findings)
    (root / "claims/warning/claims.csv").touch()
    inputs = {kind: [*root.glob(f"{kind}/*/*")] for kind in ("claims", "figures", "tables", "datasets")}
    inputs |= {"scoreboard": [root / "claims/modular/claims.csv"], "methods": METHODS}
    studies = [{"name": name, "title": name, "question": "", "repeats": ""} for name in STUDIES]
    studies += [{"name": "warning", "title": "What warns of grokking?", "question": "Which?", "repeats": ""}]
    settings = {"scale": "standard", "studies": studies, "sections": {"modular": {"modulus": 59}}}
    published = [row("M3", "modular", "") | {"counts_as": "holds", "measured": 30.0, "predicted": (25, 35)}]
    write_record(root / "published.json", Provenance(), rows=read_claims(published))
    provenance = Provenance(settings=settings, libraries={"jax": "0.1"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("arithmoscope.report.parts.PUBLISHED_VERDICTS", root / "published.json")
        write_report(root / "report/index.html", inputs, provenance)
    return root / "report/index.html"


@pytest.fixture
def page(browser, report):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(report.as_uri())
        yield page
        assert errors == []


def shown(page):
    return page.locator(".claim:visible").evaluate_all("(all) => all.map((claim) => claim.id)")


def test_the_first_screen_says_what_held_and_how_surely(page):
    for card in page.locator("#overview article").all():
        for part in (".about a", "li:last-child .verdict", ".counts", ".sure"):
            expect(card.locator(part)).to_be_in_viewport(ratio=1)
        expect(card.locator(".sure")).to_contain_text("5 networks of each kind")
        expect(card.locator(".sure")).to_contain_text("by the authors' recipes")
    expect(page.locator(".sure").first).to_contain_text("For 1 of the claims this run has too few networks")
    expect(page.locator("#M3 > summary")).to_contain_text("Published: 30, and 25 to 35 for one network.")
    assert (len(shown(page)), page.locator(".claim .rows:visible").count()) == (48, 0)


def test_what_is_said_of_the_published_run_has_lines_of_its_own(page):
    lines = page.locator("#M3 > summary").inner_text().splitlines()
    assert {"as published", "Published: 30, and 25 to 35 for one network."} <= {*lines}


def test_a_filter_finds_a_reading_or_a_rows_verdict_and_can_be_cleared(page):
    page.select_option("[name=reading]", "any row differs")
    assert shown(page) == ["M2", "M3", "P3"]
    page.select_option("[name=reading]", "differs")
    assert shown(page) == ["M2", "P3"]
    page.click("[name=clear]")
    assert len(shown(page)) == 48
    page.locator(".counts a", has_text="differs").last.click()
    assert shown(page) == ["P3"]


@pytest.mark.parametrize(
    ("words", "claims"),
    [
        ("P1", ["P1"]),
        ("disk", ["M2"]),
        ("Multiplication", ["P13"]),
        ("p6", ["P6"]),
        ("M2 p1", ["M2", "P1"]),
        ("*", ["P13"]),
        ("13", ["M13", "P13"]),
        ("13 knock-out", ["M13", "P13"]),
        ("13 addition", ["M13"]),
    ],
)
def test_search(page, words, claims):
    page.fill("[name=find]", words)
    assert shown(page) == claims


@pytest.mark.parametrize(
    ("link", "by_its_own_link"),
    [
        ("a:text('method and control')", False),
        ("a:text('method and control')", True),
        ("a:text-is('figure')", False),
        ("img", False),
    ],
)
def test_the_filter_and_the_place_outlast_a_visit_elsewhere(page, link, by_its_own_link):
    page.fill("[name=find]", "painting")
    page.click("#P13 > summary b >> nth=0")
    page.locator(f"#P13 {link}").scroll_into_view_if_needed()
    before, address = shown(page), page.url
    page.click(f"#P13 {link}")
    expect(page).not_to_have_url(address)
    page.click("#back") if by_its_own_link else page.go_back()
    for _ in range(2):
        expect(page.locator("[name=find]")).to_have_value("painting")
        expect(page.locator(f"#P13 {link}")).to_be_in_viewport()
        assert shown(page) == before != []
        page.reload()


def test_an_address_lands_on_its_claim_and_a_figure_links_back(page, report):
    for name in ("P13", "P6", "P6.one"):  # the last two lie in what was not run
        page.goto(f"{report.as_uri()}#{name}")
        expect(page.locator(f"[id='{name}']")).to_be_in_viewport()
    page.fill("[name=find]", "M2")
    page.click("#painting-painted_answers summary")
    page.reload()
    expect(page.locator("#painting-painted_answers summary")).to_be_in_viewport()
    page.click("#painting-painted_answers a:text-is('P13')")
    expect(page.locator("#P13 .rows")).to_be_in_viewport()


def is_uncovered(locator):
    """Whether an element's corner is on the screen, with nothing drawn over it."""
    return locator.evaluate(
        """(element) => {
          const { left, top } = element.getBoundingClientRect();
          return element.contains(document.elementFromPoint(left + 2, top + 2));
        }"""
    )


def scroll_to(page, selector):
    page.locator(selector).evaluate("(element) => element.scrollIntoView()")


def test_a_search_finds_an_experiment_and_leads_to_it(page):
    page.fill("[name=find]", "grokking")
    assert shown(page) == []
    page.click(".answer a")
    expect(page.locator("#warning h2")).to_be_in_viewport()
    page.select_option("[name=reading]", "differs")
    expect(page.locator(".answer")).to_be_hidden()


@pytest.mark.parametrize("width", [1280, 820, 390])
def test_matches_are_in_view_however_far_the_list_was_scrolled(page, width):
    page.set_viewport_size({"width": width, "height": 600})
    scroll_to(page, "#P20")
    page.locator("[name=find]").evaluate("(field) => field.focus({ preventScroll: true })")
    page.keyboard.insert_text("painting")
    assert is_uncovered(page.locator("#P1 > summary"))
    scroll_to(page, "#P20")
    page.select_option("[name=reading]", "differs")
    assert is_uncovered(page.locator("#P3 > summary"))


def test_the_focus_follows_a_link_within_the_page(page):
    page.press("#overview a[href='#P13']", "Enter")
    expect(page.locator("#P13 > summary")).to_be_focused()
    assert is_uncovered(page.locator("#P13 > summary"))
    page.press("nav a[href='#scoreboard']", "Enter")
    page.keyboard.press("Tab")
    expect(page.locator("#scoreboard a").first).to_be_focused()


@pytest.mark.parametrize("place", ["P15", "E9.10.one"])
def test_a_copied_address_keeps_its_place(page, place):
    page.click("#overview a[href='#M9']")
    page.click("#M10 > summary b >> nth=0")
    scroll_to(page, f"[id='{place}']")
    page.wait_for_url(f"**near={place}")
    copy = page.context.new_page()
    copy.goto(page.url)
    assert copy.evaluate("scrollY") == pytest.approx(page.evaluate("scrollY"), abs=2)
    assert copy.locator(".claim[open]").evaluate_all("(all) => all.map((claim) => claim.id)") == ["M9", "M10"]


def test_column_heads_stay_in_view(page):
    scroll_to(page, "#P15")
    assert is_uncovered(page.locator(".columns").last)
    scroll_to(page, "[id='E9.15.one']")
    assert is_uncovered(page.locator("#warning th").first)


def test_a_term_explains_itself_and_the_settings_are_a_click_away(page):
    page.click("#P13 > summary .term:text-is('Spec')")
    expect(page.locator(":popover-open")).to_contain_text("Specificity")
    page.keyboard.press("Escape")
    page.click("nav >> text=Settings")
    assert all(words in page.inner_text("#origin") for words in ("Commit", "jax 0.1", "modulus: 59"))


def test_it_follows_dark_mode_and_fits_a_phone(page):
    brightness = "() => Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    light = page.evaluate(brightness)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(brightness) < 50 < light
    page.set_viewport_size({"width": 320, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    assert fits_the_screen(page)


def test_a_wide_table_fits_a_desktop_and_an_empty_one_offers_nothing(page):
    page.click("#modular-wide summary")
    assert page.locator("#modular-wide .scroll").evaluate("(box) => box.scrollWidth <= box.clientWidth")
    assert page.locator("#modular-none").count() == 1
    assert page.locator("#modular-none a").count() == 0
    assert without_empty_columns([["a", "b", "c"], ["1", "–", "–"], ["2", "–", "3"]]) == [
        ["a", "c"],
        ["1", "–"],
        ["2", "3"],
    ]


def test_every_link_of_every_page_leads_somewhere(report):
    pages = [*report.parent.rglob("*.html")]
    assert len(pages) == 1 + len(METHODS)
    assert {page.name: broken_links(page, report.parent) for page in pages} == {
        page.name: set() for page in pages
    }


def test_a_markdown_table_keeps_its_operators_on_a_server_that_names_no_encoding(page, report):
    with server_of(report.parent, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"{address_of(server)}files/modular/tables/wide.md")
        server.shutdown()
    assert page.inner_text("body").strip() == "| × | ÷ |"
