# From a study's datasets to what people read.

from arithmoscope.report.caption import Caption


def caption(wildcards, output=None):
    return Caption(f"{RESULTS}/{wildcards.name}.json")


def in_snakemake_report(suffix, kind):
    """Mark an output for `snakemake --report`, with the title and the caption that its job recorded."""
    return report(
        f"{RESULTS}/{{name}}{suffix}",
        caption="caption.rst",
        category=lambda wildcards: wildcards.name.split("/")[1],
        subcategory=f"{kind}s",
        labels=lambda wildcards: {kind: caption(wildcards).title},
    )


# One figure, from the datasets that its `draw` names as parameters.
use rule job as figure with:
    output:
        f"{RESULTS}/{{name}}.json",
        in_snakemake_report(".png", "figure"),
        f"{RESULTS}/{{name}}.pdf",
    wildcard_constraints:
        name=f"figures/{STUDY}/{listed('figures')}",
    group:
        job_group
    params:
        caption=caption,


# One table, from the datasets that its `tabulate` names as parameters.
use rule job as table with:
    output:
        f"{RESULTS}/{{name}}.json",
        in_snakemake_report(".csv", "table"),
        multiext(f"{RESULTS}/{{name}}", ".md", ".tex"),
    wildcard_constraints:
        name=f"tables/{STUDY}/{listed('tables')}",
    group:
        job_group
    params:
        caption=caption,


# One study's claims, from the datasets that their functions name as parameters.
use rule job as judge with:
    output:
        f"{RESULTS}/{{name}}.json",
        in_snakemake_report(".csv", "claim"),
    wildcard_constraints:
        name=f"tables/{STUDY}/claims",
    group:
        job_group
    params:
        caption=caption,


# Both papers' claims in one table.
use rule job as scoreboard with:
    output:
        multiext(f"{RESULTS}/{{name}}", ".json", ".csv"),
    wildcard_constraints:
        name="tables/claims",
    localrule: True


# One reading for each claim of the two papers.
use rule job as verdicts with:
    output:
        multiext(f"{RESULTS}/{{name}}", ".json", ".csv"),
    wildcard_constraints:
        name="tables/verdicts",
    localrule: True


# A sweep's main dataset and figure, under its own name.
use rule job as name_sweep with:
    output:
        f"{RESULTS}/datasets/{{name}}.nc",
        multiext(f"{RESULTS}/figures/{{name}}", ".png", ".pdf"),
    wildcard_constraints:
        name=f"sweeps/{any_of(SETTINGS.sweeps)}",
    localrule: True


# The first phased painter, or else the first joint one, as ONNX graphs that are checked against JAX.
use rule job as export with:
    output:
        multiext(f"{RESULTS}/{{name}}/", "export.json", "encode.onnx", "decode.onnx"),
    wildcard_constraints:
        name="export",


# The claims, figures and tables, as a folder that opens offline.
use rule job as html_report with:
    output:
        multiext(f"{RESULTS}/{{name}}", ".json", ".html"),
    wildcard_constraints:
        name=f"report/(?:(?:{STUDY}|experiments|sweeps)/)?index",
    localrule: True


# The same as Markdown pages, in the folder `publish_to`.
use rule job as publish_results with:
    output:
        f"{RESULTS}/{{name}}.json",
    wildcard_constraints:
        name="published",
    localrule: True
