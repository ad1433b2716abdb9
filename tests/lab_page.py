"""Using the lab's page as a reader does, and reading what it shows."""

import re

import numpy as np

SUMS = 150
SLATE_RED, CHALK_RED = 19, 246
PIXELS = "(c) => [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data]"
KEY_CLOCK = """window.keyTime = 0;
    Object.defineProperty(KeyboardEvent.prototype, "timeStamp", { get: () => window.keyTime });"""


class LabPage:
    def __init__(self, page, address):
        self.page, self.address, self.errors, self.requests = page, address, [], []
        page.set_default_timeout(120_000)
        page.add_init_script(
            "(navigator.clipboard ?? {}).writeText = async (text) => { window.copied = text; }"
        )
        page.add_init_script(KEY_CLOCK)
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.context.on("request", lambda request: self.requests.append(request.url))

    def assert_clean(self):
        assert self.errors == []
        assert f"{self.address}runtime/ort.wasm" in self.requests  # so the worker's requests are seen too
        assert [url for url in self.requests if not url.startswith(self.address)] == []

    def open(self, state):
        if self.page.url.startswith(self.address):
            changed = """(state) => new Promise((done) => {
                addEventListener('hashchange', () => done(), { once: true });
                history.replaceState(null, '', '#_');
                location.hash = state;
            })"""
            self.page.evaluate(changed, state)
        else:
            self.page.goto(f"{self.address}#{state}")
        self.settle()

    def settle(self):
        self.page.wait_for_selector("main[aria-busy=false], #notice:has-text('stopped')")
        assert self.page.is_hidden("#notice"), self.page.inner_text("#notice")

    def story(self):
        """What the page says of its numbers, once it has scored every random subset."""
        self.page.wait_for_function("!document.getElementById('story').textContent.endsWith('…')")
        return self.page.inner_text("#story")

    def struck_out(self):
        return self.units_matching(".edited")

    def units_matching(self, selector):
        matches = "(cells, selector) => cells.map((cell) => cell.matches(selector))"
        return np.flatnonzero(self.page.locator("#units button").evaluate_all(matches, selector)).tolist()

    def written(self):
        """The sum on the slates, with _ for one that holds no sample."""
        symbols = "(lists) => lists.map((list) => (list.value ? list.selectedOptions[0].text : '_')).join('')"
        return self.page.locator("#pads select").evaluate_all(symbols)

    def type(self, keys):
        """Type at an even pace, whatever the machine's load. ⌫ is Backspace, and … a pause."""
        for key in keys:
            self.page.evaluate("(wait) => (window.keyTime += wait)", 5000 if key == "…" else 200)
            if key != "…":
                self.page.keyboard.press("Backspace" if key == "⌫" else key)
        self.settle()

    def choose(self, panel, **controls):
        """Click a panel's name, then set its radio buttons and sliders."""
        self.page.click(f"label:has(#panel-{panel})")
        for name, value in controls.items():
            if self.page.locator(f"#control-{name}").count():
                self.page.fill(f"#control-{name}", str(value))
            else:
                self.page.click(f"label:has(#{name}-{value})")
        self.settle()

    def unit(self, number):
        return self.page.locator("#units button").nth(int(number))

    def on_slate(self, pad, stroke):
        """The places on the screen of a stroke whose points run from 0 to 1."""
        slate = self.page.locator(f"#pad-{pad} .slate")
        slate.scroll_into_view_if_needed()
        box = slate.bounding_box()
        return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in stroke]

    def draw(self, pad, *strokes):
        for stroke in strokes:
            first, *rest = self.on_slate(pad, stroke)
            self.page.mouse.move(*first)
            self.page.mouse.down()
            for point in rest:
                self.page.mouse.move(*point)
            self.page.mouse.up()
        self.settle()

    def scores(self):
        """Each row's accuracy on the four operators, then the panel's own measure if it has one."""
        rows = self.page.locator("#results tbody tr").all()
        return [[number(text) for text in row.locator("td > :first-child").all_inner_texts()] for row in rows]

    def colours(self, selector):
        return np.reshape(self.page.locator(selector).evaluate(PIXELS), (28, -1, 4))

    def ink(self, selector):
        """A canvas's picture, from 0 to 1."""
        return (self.colours(selector)[..., 0] - SLATE_RED) / (CHALK_RED - SLATE_RED)

    def activity(self):
        read = "(cells) => cells.map((cell) => Number(cell.style.getPropertyValue('--activity')))"
        return np.array(self.page.locator("#units button").evaluate_all(read))


def number(text):
    return float(re.search(r"-?\d+(\.\d+)?", text.replace("−", "-"))[0])
