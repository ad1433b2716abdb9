"""An inspection in words."""

import textwrap
from collections.abc import Iterator, Sequence

import xarray as xr

from arithmoscope.inspection.causal_parts import edit_rows, finding, single_cluster_rows
from arithmoscope.inspection.parts import (
    BASES,
    METRICS,
    cluster_harmonic,
    cluster_name,
    clusters,
    describe_cosets,
    describe_task,
    is_cyclic,
    metric_statistics,
    percent,
    ranked_harmonics,
    stages,
    verdict,
    warnings,
)
from arithmoscope.instruments.stages import LOGITS
from arithmoscope.report.tables import as_text

WIDTH = 100
NAMES = {
    "disc": ("disc", "discs"),
    "torus": ("torus", "tori"),
    "clock": ("Clock", "Clocks"),
    "circle": ("circle", "circles"),
    "mixed": ("mixed cluster", "mixed clusters"),
    "none": ("cluster without a form", "clusters without a form"),
    "other": ("other shape", "other shapes"),
}
KEY = (
    "The form is the closed form that a cluster's waves have: a disc (the Pizza) adds the circles of a and "
    "b, a torus keeps them apart, and a Clock is a circle in the answer. The torus's basis contains the "
    "disc's, so phase locking tells them apart: it is 1 on a disc, and near 0 on a torus. b/a is the "
    "amplitude of the waves in b over those in a. The “as” columns "
    "give the share of the variance that each basis explains. The shape is what the Betti numbers say, or "
    "“other” where the waves deny that. Where the two disagree, go by the form. Each edit of a "
    "layer stands beside a control, which moves each neuron as far in another direction. Losses are in "
    "brackets."
)
MOST_NAMED = 8


def summary(inspection: xr.Dataset) -> str:
    """What `arithmoscope inspect` prints. Warnings come first."""
    blocks = [textwrap.fill(f"WARNING: {warning}", WIDTH) for warning in warnings(inspection)]
    if verdict(inspection):
        blocks.append(textwrap.fill(finding(inspection), WIDTH))
    blocks.append("\n".join([inspection.attrs["source"], *align_columns(overview(inspection))]))
    if sentence := verdict_sentence(inspection):
        blocks.append(textwrap.fill(sentence, WIDTH))
    for stage in stages(inspection):
        lines = [headline(stage), *align_columns([*facts(stage)])]
        for table in tables(stage):
            lines += ["", *align_columns(table)]
        blocks.append("\n".join(lines))
    if has_shapes(inspection):
        blocks.append(textwrap.fill(KEY, WIDTH))
    return "\n\n".join(blocks)


def tables(stage: xr.Dataset) -> list[list[list[str]]]:
    """A stage's tables as text: its clusters, its edits, and the edits of each cluster."""
    return [
        as_text(rows) for rows in (cluster_rows(stage), edit_rows(stage), single_cluster_rows(stage)) if rows
    ]


def has_shapes(inspection: xr.Dataset) -> bool:
    return "manifold" in inspection and bool((inspection.manifold != "").any())


def verdict_sentence(inspection: xr.Dataset) -> str:
    first_layer = verdict(inspection)
    return "Verdict on the first layer: {form}. {because}".format(**first_layer) if first_layer else ""


def task_label(name: str, source: str) -> str:
    """A task's name, with how it was settled unless it was given."""
    return name if source == "given" else f"{name} ({source})"


def note_rows(notes: str) -> list[list[str]]:
    """A row for each note of how the model was read. Only the first has a label."""
    return [["read" if index == 0 else "", note] for index, note in enumerate(notes.splitlines())]


def overview(inspection: xr.Dataset) -> list[list[str]]:
    """The facts about the whole model, as rows of a label and its text."""
    task = describe_task(inspection)
    label = task_label(task["name"], task["source"])
    rows = [["task", label], ["modulus" if " mod " in label else "elements", str(task["order"])]]
    rows += note_rows(inspection.attrs.get("notes", ""))
    accuracy = percent(float(inspection.accuracy)) or "unknown: it needs the logits"
    if "train_accuracy" in inspection and inspection.train_accuracy.notnull():
        train = percent(float(inspection.train_accuracy)) or "nothing"
        test = percent(float(inspection.test_accuracy)) or "nothing"
        accuracy += f": {train} of the training pairs, and {test} of the rest"
    rows.append(["accuracy", accuracy])
    gradients = inspection.attrs.get("no_gradients", "it needs the weights")
    for name in METRICS:
        if statistics := metric_statistics(inspection[name]):
            rows.append([name.replace("_", " "), "{avg:.3f} ± {std:.3f}".format(**statistics)])
        elif name == "gradient_symmetricity":
            is_measured = inspection.zero_gradients > 0
            rows.append(
                [name.replace("_", " "), f"unknown: {'the gradients are zero' if is_measured else gradients}"]
            )
        elif is_cyclic(inspection):
            why = "it needs the logits" if inspection.accuracy.isnull() else "the right logit never varies"
            rows.append([name.replace("_", " "), f"unknown: {why}"])
    if "logit_similarity" in inspection:
        rows.append([f"key {inspection.attrs['harmonics']}", _list_key_harmonics(inspection)])
        for name in ("restricted_loss", "excluded_loss"):
            if inspection[name].notnull():
                rows.append([name.replace("_", " "), f"{float(inspection[name]):.3g}"])
        rows.append(["logits explained", f"{float(inspection.logits_explained):.1%}"])
    return rows


def _list_key_harmonics(inspection: xr.Dataset) -> str:
    key = [
        f"{entry.harmonic.item()} ({float(entry.logit_similarity):.2f})"
        for entry in ranked_harmonics(inspection)
        if entry.is_key
    ]
    if not key:
        return "none"
    listed = ", ".join(key[:MOST_NAMED])
    if len(key) > MOST_NAMED:
        listed += f" and {len(key) - MOST_NAMED} more"
    return f"{listed}, by similarity to the logits"


def headline(stage: xr.Dataset) -> str:
    """A stage's clusters in one line, such as `Layer 1: 3 discs at frequencies 3, 15, 17`."""
    parts = []
    stage_clusters = clusters(stage)
    singular, plural = (
        ("frequency", "frequencies") if is_cyclic(stage) else ("representation", "representations")
    )
    for name, (noun, plural_noun) in NAMES.items():
        harmonics = [cluster_harmonic(cluster) for cluster in stage_clusters if cluster_name(cluster) == name]
        if len(harmonics) == 1:
            parts.append(f"1 {noun} at {singular} {harmonics[0]}")
        elif harmonics:
            parts.append(f"{len(harmonics)} {plural_noun} at {plural} {', '.join(harmonics)}")
    return f"{stage.stage.item().capitalize()}: {'; '.join(parts) or 'no cluster'}"


def cluster_rows(stage: xr.Dataset) -> list[dict[str, object]]:
    """The table of a stage's clusters, a row for each."""
    rows: list[dict[str, object]] = []
    for cluster in clusters(stage):
        row = {
            "frequency" if is_cyclic(stage) else "harmonic": cluster_harmonic(cluster),
            "neurons": int(cluster.neurons),
            "PCs 1-4": " ".join(f"{share:.0%}" for share in cluster.variance_ratio.values[:4]),
        }
        if "form" in cluster and cluster.manifold.item():
            row |= {"form": cluster_name(cluster), "locking": f"{float(cluster.phase_locking):.2f}"}
            if "amplitude_ratio" in cluster:
                row["b/a"] = f"{float(cluster.amplitude_ratio):.2f}"
        if cluster.manifold.item():
            row |= {f"as {basis}": f"{float(cluster.explained.sel(basis=basis)):.1%}" for basis in BASES}
            row |= {
                "shape": cluster.manifold.item(),
                "Betti": str(tuple(cluster.betti.values.astype(int).tolist())),
            }
        rows.append(row)
    return rows


def facts(stage: xr.Dataset) -> Iterator[tuple[str, str]]:
    """The facts about one stage, each as a label and its text."""
    if stage.stage == LOGITS:
        yield "measured on", "what each cluster of the last layer adds to the logits"
        yield "note", "a network that answers rightly has circles here, so they do not decide the verdict"
        return
    if origin := stage.origin.item():
        yield "from", origin
    live, dead, strays = (int(stage[f"{kind}_neurons"]) for kind in ("live", "dead", "stray"))
    in_no_cluster = f", of which {strays} in no cluster" if stage.frequency.size else ""
    yield "neurons", f"{live} live{in_no_cluster}; {dead} dead"
    if "function_of" in stage and stage.dimensions.notnull():
        shares = ", ".join(f"{share:.0%} {part}" for part, share in stage.function_of.to_series().items())
        yield "variance due to", f"{shares}; it spreads over about {float(stage.dimensions):.0f} dimensions"
    if not is_cyclic(stage) and stage.purity.notnull():
        yield "purity", f"{float(stage.purity):.0%} of the neurons' power is in one representation each"
    if stage.simple_r2.notnull():
        simple = float(stage.simple_r2)
        second = float(stage.second_order_r2)
        yield "simple-neuron fit", f"median R² {simple:.3f}, or {second:.3f} with second-order terms"
    if stage.stage == "layer 1":
        yield from _first_layer_facts(stage)


def _first_layer_facts(stage: xr.Dataset) -> Iterator[tuple[str, str]]:
    if "torus_distance" in stage and stage.neurons.count():
        by_maximum, by_mass = stage.torus_distance.sel(estimator=["maximum", "centre_of_mass"]).values
        distances = f"{by_maximum:.2f} by maximum, {by_mass:.2f} by centre of mass"
        yield "phase alignment", f"distance {distances} (0 is aligned, 1 uniform)"
    if cosets := describe_cosets(stage):
        medians = "median {concentration:.3f}, or {shuffled:.3f} when shuffled".format(**cosets)
        yield "coset concentration", f"{medians} (0 is constant on cosets)"
        orders = cosets["subgroup_orders"]
        total = sum(orders.values())
        commonest = [f"{order} ({count / total:.0%})" for order, count in [*orders.items()][:4]]
        yield "subgroups' orders", ", ".join(commonest)


def align_columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
