"""What the lab tells a reader, and what it does with their keys, their Back button and a lost file."""

import re

import numpy as np
import pytest
from lab_page import LabPage, number
from lab_reference import Reference
from playwright.sync_api import expect
from small_painter import small_data

from arithmoscope.lab.assets import legible_first
from arithmoscope.painting.data import task
from arithmoscope.painting.interpret.interventions import random_units

pytestmark = pytest.mark.xdist_group("small_painter")


def call(lab, module, function, *arguments):
    script = "async ([module, name, given]) => (await import(new URL(module, location.href)))[name](...given)"
    return lab.page.evaluate(script, [module, function, arguments])


def test_a_scrawl_is_offered_after_every_real_digit():
    data = small_data()
    threes, other = data.test_images[data.test_labels == 3], data.test_images[data.test_labels == 1][0].T
    assert (legible_first(np.concatenate([other[None], threes]))[-1] == other).all()


def test_the_words_give_the_numbers_on_screen_and_set_them_against_every_random_subset(lab):
    python = Reference(1)
    op, intact = python.busiest, python.answers(python.intact)[0]
    lab.choose("operator", target=op)
    story = lab.story()
    before, after = lab.scores()
    subsets = (
        random_units(python.model, len(python.tags.units(op)), np.random.default_rng(seed))
        for seed in range(1, 21)
    )
    aims = np.array([python.aim(op)(intact, python.answers(python.silenced(units))[0]) for units in subsets])
    beaten, low, high = re.search(r"beats (\d+) of 20 .*\((.*) to (.*)\)", story).groups()
    assert (aims < after[-1] - 0.06).sum() <= int(beaten) <= (aims < after[-1] + 0.06).sum()
    assert (number(low), number(high)) == pytest.approx((aims.min(), aims.max()), abs=0.06)
    assert story.count(" loses ") >= (np.subtract(before, after)[:4] > 5.1).sum()


def test_the_words_name_whoever_suffers_and_credit_a_tag_only_beyond_chance(lab):
    assert (
        call(lab, "story.js", "losses", [90] * 4, [53, 89, 40, 92])
        == "× loses 50 points and + loses 37; − and ÷ lose under 5."
    )
    assert call(lab, "story.js", "losses", [90] * 4, [89] * 4).startswith("no operator")
    assert call(lab, "story.js", "againstChance", 9, [1, 8], 2).endswith("picks better than chance.")
    assert "no better" in call(lab, "story.js", "againstChance", 7, [1, 8], 2)


def test_the_edit_that_is_on_reaches_the_big_painting_and_the_grid(lab):
    python = Reference(1)
    tagged = python.tags.units(python.busiest)
    drawn = random_units(python.model, len(tagged), np.random.default_rng(1))
    lab.choose("random", target=python.busiest)
    for edit, units in ((2, drawn), (1, tagged), (0, [])):
        lab.choose("random", edit=edit)
        assert lab.struck_out() == sorted(units)
        assert (lab.ink("#edited-painting") == lab.ink(f"#results tr:nth-child({edit + 1}) canvas")).all()
        assert (lab.ink("#edited-painting") == lab.ink("#painting")).all() == (edit == 0)


def test_every_panel_has_an_off_switch(lab):
    panels = lab.page.locator("[name=panel]").evaluate_all("(all) => all.map((radio) => radio.value)")
    assert len(panels) == 10
    for panel in panels:
        lab.page.click(f"label:has(#panel-{panel})")
        lab.choose(panel, edit=0)
        assert (len(lab.scores()), lab.struck_out()) == (1, [])


@pytest.mark.parametrize(
    ("answer", "symbols", "goal", "right", "words"),
    [
        (13, [7, 12, 6], {"from": task.TIMES, "to": task.PLUS}, True, "steered: 7 + 6 is 13"),
        (42, [7, 12, 6], {"from": task.TIMES, "to": task.PLUS}, False, "not steered"),
        (4, [2, 12, 2], {"from": task.TIMES, "to": task.PLUS}, None, "same answer"),
        (1, [7, 11, 6], {"from": task.TIMES, "to": task.PLUS}, None, "for sums with ×"),
        (13, [7, 12, 6], None, False, "but 7 × 6 is 42"),
        (7, [7, 1, 6], None, None, "takes your operator for the digit 1"),
        (7, [7, 10, 12], None, None, "takes one of your digits for ×"),
        (7, [7, 13, 0], None, None, "divided by 0"),
    ],
)
def test_an_answer_is_judged_against_what_was_meant(lab, answer, symbols, goal, right, words):
    verdict = call(lab, "answer.js", "judge", answer, symbols, goal)
    assert (verdict["right"], words in verdict["remark"]) == (right, True)


def test_a_steer_is_judged_against_its_target_and_the_intact_network_is_not(lab):
    lab.choose("steering")
    assert "7 + 6 is 13" in lab.page.inner_text("#edited-verdict")
    assert "7 × 6 is 42" in lab.page.inner_text("#verdict")
    a, op, b = Reference(1).sample.expressions.T
    wanted = (a + b)[(op == task.TIMES) & (a + b != a * b)]
    assert f"{100 * np.bincount(wanted).max() / len(wanted):.0f}% by always painting" in lab.story()


def test_no_old_number_stands_under_a_new_label(lab):
    lab.choose("unit", unit=1)
    row = lab.page.evaluate("""() => {
        const slider = document.getElementById("control-unit");
        slider.value = 29;
        slider.dispatchEvent(new Event("input"));
        return [document.querySelector("#results tr:nth-child(2)").textContent, story.textContent];
    }""")
    assert row == ["Without unit 29…………", "Scoring…"]


def test_back_undoes_a_step_and_picked_units_outlast_a_reload_from_another_panel(lab):
    lab.choose("units")
    lab.unit(3).click()
    lab.choose("rank")
    lab.page.reload()
    lab.choose("units")
    assert lab.struck_out() == [3]
    lab.page.go_back()
    expect(lab.page.locator("#panel-rank")).to_be_checked()


def test_a_sum_can_be_typed_anywhere_and_a_drawing_says_how_to_start_afresh(lab):
    lab.page.focus("#pad-b select")
    lab.page.keyboard.type("3-8")
    assert [lab.page.input_value(f"#pad-{pad} select") for pad in ("a", "op", "b")] == ["3", "11", "8"]
    expect(lab.page.locator("#pad-a .hint")).to_be_hidden()
    lab.draw("a", [(0.5, 0.1), (0.5, 0.9)])
    expect(lab.page.locator("#pad-a .hint")).to_be_visible()


@pytest.mark.parametrize(
    ("keys", "written", "note"),
    [
        ("3X4", "3×4", ""),
        ("3 + 4 =", "3+4", ""),
        ("3+4-", "3−4", ""),
        ("+-/", "7÷6", ""),
        ("1…2", "2×6", ""),
        ("3+4…5", "5+4", ""),
        ("3+45-1", "5−1", ""),
        ("12+3", "_×6", "“12+3” does not fit"),
        ("3^4", "_×6", "“3^4” does not fit"),
        ("1+2+3", "___", "“1+2+3” does not fit"),
        ("3+12", "2__", "2 begins a new sum"),
        ("12⌫4", "4×6", ""),
        ("3⌫", "_×6", ""),
        ("3+4…⌫", "3+_", ""),
        ("3+4⌫5", "3+5", ""),
        ("3+4⌫⌫", "3__", ""),
    ],
)
def test_typing_gives_the_sum_that_was_meant_or_none_and_says_why(lab, keys, written, note):
    lab.page.focus("#shuffle")
    lab.type(keys)
    said = lab.page.inner_text("#typing-note")
    assert lab.written() == written
    assert note in said if note else said == ""
    assert ("A slate is blank" in lab.page.inner_text("#verdict")) == ("_" in written)


def test_a_typed_digit_goes_to_the_second_slate_once_that_is_wiped_or_picked(lab):
    lab.page.click("#pad-b button[title^=Wipe]")
    lab.type("4")
    assert lab.written() == "7×4"
    lab.page.select_option("#pad-b select", "2")
    lab.type("9")
    assert lab.written() == "7×9"


def test_a_space_in_a_sum_does_not_scroll(lab):
    lab.page.focus("#shuffle")
    lab.type("3")
    lab.page.evaluate("addEventListener('keydown', (key) => (window.scrolls = !key.defaultPrevented))")
    lab.type(" ")
    assert lab.page.evaluate("window.scrolls") is False


def test_picked_units_are_shown_with_the_edit_off(lab):
    lab.open("panel=units&silenced=3.5&edit=0")
    assert lab.units_matching("[aria-pressed=true]") == [3, 5]
    assert lab.struck_out() == []
    picked, other = (lab.unit(unit).evaluate("(cell) => getComputedStyle(cell).boxShadow") for unit in (3, 4))
    assert picked != other


@pytest.mark.parametrize(
    ("known", "words"),
    [
        ([7, 12, 6], "It read 7 × 6 rightly, so the mistake is the painter's own."),
        ([7, 12, None], "It read 7 × 6. If that is what you drew, the mistake is the painter's own."),
        ([None, 12, 5], "It misread the 5 as 6."),
    ],
)
def test_a_mistake_is_laid_on_the_reading_or_on_the_painter(lab, known, words):
    assert call(lab, "answer.js", "blame", known, [7, 12, 6]) == words


def test_only_a_mistake_of_the_intact_painter_is_explained(lab):
    seen = set()
    for digit in range(task.DIGITS):
        lab.open(f"panel=operator&a=s{digit}.0&op=s{task.DIGITS + digit % 4}.0&b=s2.0")
        seen.add((lab.page.inner_text("#verdict span")[0], bool(lab.page.inner_text("#blame"))))
    assert seen - {("✓", False)} == {("✗", True)}


@pytest.mark.parametrize(
    ("file", "fault", "words"),
    [
        ("runtime/ort.wasm", lambda route: route.abort(), "ort.wasm did not arrive"),
        ("runtime/ort.wasm", lambda route: route.fulfill(body="<html>"), "ort.wasm is damaged"),
        ("trunk.onnx", lambda route: route.fulfill(body="cut short"), "trunk.onnx is damaged"),
        ("lab.json", lambda route: route.fulfill(status=404), "does not have lab.json"),
    ],
)
def test_a_failed_download_is_told_in_our_own_words(browser, one_layer, file, fault, words):
    with browser.new_context() as context:
        context.route(f"**/{file}", fault)
        page = LabPage(context.new_page(), one_layer.address).page
        page.goto(one_layer.address)
        expect(page.locator("#notice")).to_contain_text(words, timeout=60_000)
