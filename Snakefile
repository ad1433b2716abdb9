# Train small networks to do arithmetic, and measure how they do it.
# This file has the targets, and rules/ has the kinds of job. See docs/architecture.md.


include: "rules/common.smk"
include: "rules/networks.smk"
include: "rules/datasets.smk"
include: "rules/report.smk"


rule all:
    """Both papers' studies, their scoreboard and the report."""
    default_target: True
    input:
        files_of(targets.products, "all"),
        files_of(targets.onnx_graphs),
        f"{RESULTS}/tables/claims.csv",
        f"{RESULTS}/tables/verdicts.csv",
        f"{RESULTS}/report/index.html",


rule modular:
    """The Manifolds of Modular Addition."""
    input:
        files_of(targets.products, "modular"),
        f"{RESULTS}/report/modular/index.html",


rule painting:
    """Painting Arithmetic."""
    input:
        files_of(targets.products, "painting"),
        files_of(targets.onnx_graphs),
        f"{RESULTS}/report/painting/index.html",


rule networks:
    """Only the two studies' checkpoints."""
    input:
        files_of(targets.checkpoints, "all"),


rule publish:
    """The finished studies as Markdown pages, in the folder `publish_to`."""
    input:
        f"{RESULTS}/published.json",


# What the default run leaves out: the experiments, the other recipes and a user's sweeps, together and singly.
for target in ("experiments", *EXPERIMENTS, *OTHER_RECIPES, "sweeps", *PLAN.sweeps):

    rule:
        name:
            target
        input:
            files_of(targets.products, target),
            f"{RESULTS}/report/{target}/index.html",
