import io

from matplotlib.figure import Figure

from arithmoscope.report.style import paper_style
from arithmoscope.studies.manifolds.figures.panels import display_name


def test_a_long_name_wraps_and_loses_no_letter():
    for name in ("my_very_long_gated_product_network_v2", "x" * 40, "a-name-with-hyphens-all-through"):
        lines = display_name(name).split("\n")
        assert ("".join(lines), max(map(len, lines)) <= 18) == (name, True)


def test_letters_that_the_font_lacks_get_one_warning(caplog):
    for name, warnings in (("modèle_φ", 0), ("模型", 1)):
        with paper_style():
            figure = Figure()
            figure.suptitle(name)
            figure.savefig(io.BytesIO())
        assert len(caplog.messages) == warnings
    assert "cannot draw 模 型" in caplog.text
