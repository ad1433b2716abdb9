"""The result of `numbers` in words and tables."""

import textwrap

import numpy as np
import xarray as xr

from arithmoscope.inspection.numbers.finding import can_add, sentences
from arithmoscope.inspection.parts import percent, warnings
from arithmoscope.inspection.summary import WIDTH, align_columns
from arithmoscope.report.tables import as_text

MOST_SITES = 9
KEY = (
    "A period is listed if it stands out from its neighbours, and its wave can be read on held-out "
    "decades better than after shuffling, but not in the untrained model. The helix's R² and the readouts "
    "are on held-out numbers, with the untrained model's in brackets. a, b and answer are the shares of "
    "the stream's variance that their remainders explain, and a star marks the blocks in which that of "
    "the answer rises."
)


def summary(result: xr.Dataset) -> str:
    """What `arithmoscope numbers` prints. Warnings come first."""
    blocks = [textwrap.fill(f"WARNING: {warning}", WIDTH) for warning in warnings(result)]
    blocks.append(textwrap.fill(" ".join(sentences(result)), WIDTH))
    blocks.append("\n".join([result.attrs["source"], *align_columns(overview(result))]))
    blocks += ["\n".join([title, *align_columns(table)]) for title, table in tables(result).items()]
    return "\n\n".join([*blocks, textwrap.fill(KEY, WIDTH)])


def overview(result: xr.Dataset) -> list[list[str]]:
    rows = [
        ["task", f"{result.attrs['task']}, on {result.attrs['range']}"],
        ["prompt", repr(result.attrs["prompt"])],
        [
            "numerals",
            "several tokens, which numbers share" if result.is_by_digit else "a last token for each number",
        ],
        ["accuracy", f"{percent(float(result.accuracy))} of {int(result.prompts):,} whole answers"],
        ["run in", result.attrs["precision"]],
    ]
    if can_add(result):
        rows.append(["a share by chance", f"{float(result.chance_share):.3f}"])
    return rows


def tables(result: xr.Dataset) -> dict[str, list[list[str]]]:
    shown = np.unique(np.linspace(0, result.sizes["site"] - 1, MOST_SITES).round().astype(int))
    found = {"How numbers are held": as_text([_site_row(result.isel(site=index)) for index in shown])}
    if can_add(result):
        blocks = (result.isel(block=index) for index in range(result.sizes["block"]))
        found["How the answer is made"] = as_text([*map(_block_row, blocks)])
    return found


def site_name(site: int) -> str:
    return f"block {site}" if site else "embedding"


def _site_row(site: xr.Dataset) -> dict[str, object]:
    helix = site.helix_r2.to_series()
    row: dict[str, object] = {
        "after": site_name(int(site.site)),
        "periods": " ".join(f"{period:g}" for period in site.period.values[site.is_held.values]) or None,
        "helix R²": f"{helix['helix']:.2f} ({helix['untrained']:.2f})",
        **{name: f"{helix[name]:.2f}" for name in ("shuffled", "magnitude", "components")},
    }
    for target in ("mod 10", "mod 7", "tens digit"):
        trained, _, untrained = site.readout.sel(target=target).values
        row[target] = f"{trained:.0%} ({untrained:.0%})"
    return row


def _block_row(block: xr.Dataset) -> dict[str, object]:
    beyond_luck = np.flatnonzero(block.neurons > block.shuffled_neurons)
    forms = [
        f"{int(block.order) / int(each.frequency):.3g}: {int(each.neurons)}, {each.form.item()}"
        for each in (block.isel(frequency=index) for index in beyond_luck)
    ]
    return {
        "block": f"{int(block.block)}{' *' if block.is_making else ''}",
        **{part: f"{share:.2f}" for part, share in block.share.to_series().items()},
        "patched": percent(float(block.patched)),
        "control": percent(float(block.patch_control)),
        "form": block.block_form.item(),
        "period: its tuned neurons, their form": "; ".join(forms) or None,
    }
