"""The page in a browser. Every test ends with no console error and no request beyond the lab's folder."""

import re

import numpy as np
import pytest
from browsers import fits_the_screen
from lab_page import number
from lab_reference import Reference
from playwright.sync_api import expect
from scipy import ndimage

from arithmoscope.lab import directions
from arithmoscope.painting.data import task
from arithmoscope.painting.interpret.footprints import slot_energy
from arithmoscope.painting.interpret.grids import layer_outputs
from arithmoscope.painting.interpret.interventions import (
    random_units,
    zero_operator_slot,
    zero_random_rows,
    zero_rows,
)
from arithmoscope.painting.interpret.steering import operator_direction
from arithmoscope.painting.models import inference

pytestmark = pytest.mark.xdist_group("small_painter")

SEVEN = [(0.1, 0.1), (0.3, 0.1), (0.5, 0.1), (0.35, 0.4), (0.2, 0.7)]  # small, and off the centre
PLUS = [(0.2, 0.5), (0.8, 0.5)], [(0.5, 0.2), (0.5, 0.8)]
ONE = [(0.55, 0.1), (0.45, 0.9)]


@pytest.fixture
def python():
    return Reference(1)


def shared_link(lab):
    lab.page.click("#share")
    expect(lab.page.locator("#share")).to_have_text("Copied")
    return lab.page.evaluate("window.copied")


def drawn_images(lab):
    """The exact pixels behind the thumbnails, from the strokes in the page's link."""
    fit = """async (link) => {
        const { decodeStrokes, fitted } = await import(new URL('strokes.js', link));
        const state = new URLSearchParams(new URL(link).hash.slice(1));
        const image = (pad, side) => [...fitted(decodeStrokes(state.get(pad).slice(1)), side)];
        return [image('a', 20), image('op', 22), image('b', 20)];
    }"""
    return np.reshape(lab.page.evaluate(fit, shared_link(lab)), (3, 28, 28)).astype(np.uint8)


def test_a_drawn_sum_is_fitted_read_and_painted_as_in_python(lab, python):
    before = lab.ink("#painting")
    for pad, strokes in {"a": [SEVEN], "op": PLUS, "b": [ONE]}.items():
        lab.draw(pad, *strokes)
    images, model = drawn_images(lab), python.model
    assert lab.ink("#pad-a .seen canvas") == pytest.approx(images[0] / 255, abs=0.004)
    assert ndimage.center_of_mass(images[0]) == pytest.approx((14, 14), abs=0.1)
    assert images[0].max(axis=1).sum() / 255 == pytest.approx(20, abs=0.5)
    assert np.corrcoef(images[1].ravel(), python.data.clean_glyphs[task.PLUS].ravel())[0, 1] > 0.7

    embeddings = inference.embed(model, images)
    t = inference.trunk_vectors(model, embeddings.reshape(1, -1))
    symbols = [task.SYMBOLS[symbol] for symbol in inference.predict(model.heads.symbol, embeddings)[:, 0]]
    assert lab.page.locator(".reading b").all_inner_texts() == symbols
    assert lab.ink("#painting") == pytest.approx(inference.paint(model, t)[0], abs=0.004)
    assert abs(lab.ink("#painting") - before).max() > 0.1
    assert number(lab.page.inner_text("#verdict b")) == inference.read(model, t, python.data.targets)[0]


def test_the_page_follows_a_stroke_before_the_pen_is_lifted(lab):
    seen = [lab.activity()]
    lab.page.mouse.move(*lab.on_slate("a", SEVEN)[0])
    lab.page.mouse.down()
    for point in lab.on_slate("a", SEVEN)[2::2]:
        lab.page.mouse.move(*point)
        lab.settle()
        seen.append(lab.activity())
    lab.page.mouse.up()
    assert (abs(np.diff(seen, axis=0)).max(axis=1) > 0.01).all()


def test_the_grid_shows_each_units_activity(lab, python):
    assert lab.activity() == pytest.approx(np.minimum(abs(python.intact[-1]) / python.peaks, 1), abs=0.001)


def test_silencing_an_operators_units_or_as_many_at_random(lab, python):
    op, units = python.busiest, python.tags.units(python.busiest)
    lab.choose("operator", target=op)
    python.check(lab, python.silenced(units), measure=python.aim(op))
    assert lab.page.locator("#units .edited").count() == len(units)
    lab.choose("random", draw=3)
    drawn = random_units(python.model, len(units), np.random.default_rng(3))
    python.check(lab, python.silenced(units), python.silenced(drawn), measure=python.aim(op))


def test_silencing_the_purest_first(lab, python):
    op, units = python.busiest, python.tags.units(python.busiest)
    lab.choose("purity", target=op, purest=len(units) - 2)
    python.check(lab, python.silenced(units[:-2]), measure=python.aim(op))


def test_blinding_a_slot(lab, python):
    def tens_right(_, answers):
        wanted, given = (task.slot_labels(r)[:, 1] for r in (python.sample.results, answers))
        return 100 * (wanted == given)[wanted > 0].mean()

    lab.choose("slot", slot=1, painters=20)
    painters = np.argsort(-slot_energy(python.footprints())[:, 1])[:20]
    python.check(lab, python.silenced(painters), measure=tens_right)


def test_silencing_by_hand(lab, python):
    *units, woken = np.argsort(-python.intact.mean(axis=0))[:5]
    lab.choose("units")
    for unit in (*units, woken, woken):
        lab.unit(unit).click()
    lab.settle()
    python.check(lab, python.silenced(units))
    lab.page.click("#wake")
    lab.settle()
    assert lab.scores()[1] == lab.scores()[0]


def test_erasing_directions(lab, python):
    lab.choose("direction", target=task.DIVIDE)
    erased = python.erased(directions.operator_directions(python.grid)[[task.DIVIDE]])
    python.check(lab, erased, measure=python.aim(task.DIVIDE))
    lab.choose("rank", k=12)
    bases = directions.operator_basis(python.grid), directions.random_basis(python.grid.shape[1])
    python.check(lab, *(python.erased(basis[:12]) for basis in bases))


def test_steering(lab, python):
    def flipped(_, answers):
        a, op, b = python.sample.expressions.T
        wanted = task.result(a, task.DIVIDE, np.maximum(b, 1))
        return 100 * (answers == wanted)[(op == task.PLUS) & (b > 0) & (wanted != a + b)].mean()

    lab.choose("steering", **{"from": task.PLUS, "to": task.DIVIDE})
    strength = int(lab.page.get_attribute("#control-lambda", "max")) - 0.25
    lab.choose("steering", **{"lambda": strength})
    push = strength * operator_direction(python.grid, task.PLUS, task.DIVIDE)
    python.check(lab, python.intact + push, measure=flipped)
    assert lab.scores()[1][-1] > lab.scores()[0][-1]


def check_weights(lab, python):
    op, units, model = python.busiest, python.tags.units(python.busiest), python.model
    lab.choose("weights", target=op, draw=2)
    edited = zero_rows(model, units), zero_operator_slot(model, units), zero_random_rows(model, len(units), 2)
    python.check(lab, *map(python.of, edited), measure=python.aim(op))


def check_portrait(lab, python):
    unit = layer_outputs(python.model, python.fused)[0].std(axis=0).argmax()
    lab.unit(unit).click()
    lab.settle()
    python.check(lab, python.silenced([unit]))
    footprint, colours = python.footprints()[unit], lab.colours("#footprint canvas")
    shown = np.where(footprint > 0, (colours[..., 0] - 19) / 236, (32 - colours[..., 2]) / 201)
    assert shown == pytest.approx(footprint / abs(footprint).max(), abs=0.01)
    shares = [int(share) for share in re.findall(r"(\d+)%", lab.page.inner_text("#portrait p"))]
    assert shares == pytest.approx(100 * slot_energy(footprint), abs=0.6)
    digits = np.flatnonzero(python.known.symbols < task.DIGITS)
    second = np.hsplit(np.asarray(python.model.trunk.layers[0].weight)[[unit]], 3)[2]
    best = python.known.images[digits[python.known.scores(second)[0, digits].argmax()]]
    assert lab.ink("#prototype canvas")[:, 56:] == pytest.approx(best / 255, abs=0.004)


def test_row_slot_and_random(lab, python):
    check_weights(lab, python)


def test_a_clicked_units_footprint_and_prototype(lab, python):
    check_portrait(lab, python)


def test_a_link_brings_back_the_sum_and_the_edit(lab):
    lab.draw("op", *PLUS)
    lab.page.select_option("#pad-b select", "3")
    lab.page.click("#pad-b button[title^=Other]")
    lab.choose("steering", **{"from": task.MINUS, "to": task.TIMES, "lambda": 2.5})
    link = shared_link(lab)
    expect(lab.page).to_have_url(link)
    text, painting = lab.page.inner_text("main"), lab.ink("#results tr:nth-child(2) canvas")
    lab.page.goto("about:blank")
    lab.open(link.partition("#")[2])
    assert lab.page.inner_text("main") == text
    assert (lab.ink("#results tr:nth-child(2) canvas") == painting).all()


@pytest.mark.parametrize(
    "state",
    [
        "panel=none&a=s99.1&op=s3.0&b=d%25!.A",
        "panel=steering&from=1&to=1&lambda=NaN",
        "panel=units&silenced=-1.999.x.3.3",
        "panel=unit&unit=1e9",
        "panel=weights&target=7&draw=0",
    ],
)
def test_a_mangled_link_still_gives_numbers(lab, state):
    lab.open(state)
    assert all(0 <= accuracy <= 100 for row in lab.scores() for accuracy in row[:4])


def test_the_keyboard_alone_works_every_kind_of_control(lab, python):
    page = lab.page
    page.focus("#share")
    for key in ["Tab", "Tab", "4", "/"]:
        page.keyboard.press(key)
    assert [page.input_value(f"#pad-{pad} select") for pad in ("a", "op")] == ["4", "13"]
    for key in [*["Tab"] * 4, "ArrowDown", "Tab", "Tab", "ArrowRight", "Tab", "ArrowRight"]:
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("panel=random&edit=2&target=3&draw=2&"))
    for key in ["Tab", "ArrowDown", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("panel=unit&edit=1&unit=9&"))


def too_small_to_touch(page, selector):
    small = "(all) => all.filter((e) => Math.min(e.offsetWidth, e.offsetHeight) < 44).map((e) => e.outerHTML)"
    assert page.locator(selector).count() > 20
    return page.locator(selector).evaluate_all(small)


def test_a_two_layer_painter_on_a_phone(phone):
    python, page = Reference(2), phone.page
    check_weights(phone, python)
    assert fits_the_screen(page)
    assert (
        too_small_to_touch(page, ":is(button, select, label:has([type=radio]), [type=range]):not(#units *)")
        == []
    )
    phone.story()
    gaps = "(all) => all.map((text) => text.parentElement.offsetWidth - text.offsetWidth)"
    assert min(page.locator("#results td span").evaluate_all(gaps)) > 4
    check_portrait(phone, python)
    assert fits_the_screen(page)
    assert too_small_to_touch(page, "#units button") == []

    if page.context.browser.browser_type.name != "chromium":  # the only one that can be sent a drag
        return
    touch = page.context.new_cdp_session(page)
    points = [[{"x": x, "y": y}] for x, y in phone.on_slate("a", SEVEN)]
    kinds = ["touchStart", *["touchMove"] * (len(SEVEN) - 1), "touchEnd"]
    for kind, at in zip(kinds, [*points, []], strict=True):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": at})
    expect(page).to_have_url(re.compile(r"&a=d[\w-]{6,10}&"))


def test_the_painter_can_be_switched_under_the_same_sum_and_back(phone):
    page = phone.page
    phone.open("panel=units&silenced=3")
    assert page.locator("#painters label").all_inner_texts() == ["depth_2", "depth_1"]
    page.click("label:has(#painter-1)")
    phone.settle()
    assert "depth_1/seed_0" in page.inner_text("#credit")
    assert (phone.written(), phone.struck_out()) == ("7×6", [])
    page.go_back()
    expect(page.locator("#credit")).to_contain_text("depth_2/seed_0")
    assert phone.struck_out() == [3]
    phone.open("painter=1")
    check_weights(phone, Reference(1))


def test_a_lab_of_one_painter_has_no_switch(lab):
    expect(lab.page.locator("#painters")).to_be_hidden()


@pytest.mark.parametrize("control", ["#pad-b .slate", "#wake", "#units button:last-child"])
def test_on_a_phone_both_paintings_are_in_sight_of_what_is_touched(phone, control):
    phone.open("panel=units")
    phone.page.focus(control)
    uncovered = """(e) => {
        const { left, right, top, bottom } = e.getBoundingClientRect();
        const shows = (y) => e.contains(document.elementFromPoint((left + right) / 2, y));
        return shows(top + 2) && shows(bottom - 2);
    }"""
    for selector in (control, "#painting", "#edited-painting"):
        assert phone.page.locator(selector).evaluate(uncovered), selector
