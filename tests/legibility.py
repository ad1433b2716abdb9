"""Whether a figure's texts overlap or are cut off."""

import warnings
from itertools import combinations

from matplotlib.axis import Axis
from matplotlib.text import Text

from arithmoscope.report.export.files import draw_for_print
from arithmoscope.report.export.style import print_style
from arithmoscope.report.sheet import Sheet

TOUCHING = 0.03  # inches, by which two texts' boxes may meet, since letters do not fill them
COLUMN, PAGE = 3.25, 6.75


def printed(draw, width):
    """The sheet that `draw(sheet)` leaves in the style of print, and its clashes."""
    with print_style(None):
        draw_for_print(draw, sheet := Sheet(width))
        return sheet, clashes(sheet.figure)


def clashes(figure):
    """The texts that are cut off, and the pairs of them that overlap."""
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        figure.draw_without_rendering()
    found = [("no room for the panels",) for warning in raised if "collapsed" in str(warning.message)][:1]
    slack = TOUCHING * figure.dpi / 2
    boxes = [(text.get_text(), text.get_window_extent().padded(-slack)) for text in shown_texts(figure)]
    page = figure.bbox.padded(slack)
    found += [(text,) for text, box in boxes if not (page.contains(*box.p0) and page.contains(*box.p1))]
    return found + [(a, b) for (a, first), (b, second) in combinations(boxes, 2) if first.overlaps(second)]


def shown_texts(figure):
    """A slanted text's box says little of where its letters are, nor does that of one in three dimensions."""
    hidden = set()
    for axis in figure.findobj(Axis):
        low, high = sorted(axis.get_view_interval())
        drawn = axis.axes.axison and axis.get_visible() and axis.axes.name != "3d"
        within = [tick for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
        shown = [axis.label, *(label for tick in within for label in (tick.label1, tick.label2))]
        hidden |= set(axis.findobj(Text)).difference(shown if drawn else ())
    texts = [text for text in dict.fromkeys(figure.findobj(Text)) if text not in hidden]
    return [t for t in texts if t.get_visible() and t.get_text().strip() and not t.get_rotation() % 90]
