# From a study's datasets to what people read. None of these jobs imports JAX.

from arithmoscope.report.caption import Caption
from arithmoscope.report.sources import METHODS, TEMPLATES

BRIEF = Cost(0.03, 300)


def figures_of(*studies):
    names = [f"{study}/{name}" for study in studies for name in STUDIES[study].figures]
    return [f"{RESULTS}/figures/{name}.{suffix}" for name in names for suffix in ("json", "png", "pdf")]


def tables_of(*studies):
    names = [f"{study}/{name}" for study in studies for name in STUDIES[study].tables]
    return [f"{RESULTS}/tables/{name}.{suffix}" for name in names for suffix in ("json", "csv", "md", "tex")]


def claims_of(*studies):
    return [f"{RESULTS}/tables/{study}/claims.{suffix}" for study in studies for suffix in ("json", "csv")]


def products_of(*studies):
    datasets = [path for study in studies for path in datasets_of(study)]
    return [*datasets, *claims_of(*studies), *figures_of(*studies), *tables_of(*studies)]


def reading_cost(wildcards):
    networks = len(STUDIES[wildcards.study].members)
    return Cost(0.08 + 0.0005 * networks, 600 + networks)


def in_snakemake_report(path, kind):
    """Mark an output for `snakemake --report`, with the title and the caption that its job recorded."""
    record = f"{path.rpartition('.')[0]}.json"
    return report(
        path,
        caption="caption.rst",
        category="{study}",
        subcategory=f"{kind}s",
        labels=lambda wildcards: {kind: Caption(record.format_map(dict(wildcards.items()))).title},
    )


def figure_entry(wildcards):
    return catalogue_entry(wildcards, "figures", wildcards.figure)


rule figure:
    """One figure, from the datasets that its `draw` names as parameters."""
    input:
        datasets=lambda w: datasets_of(w.study, figure_entry(w).reads),
    output:
        f"{RESULTS}/figures/{{study}}/{{figure}}.json",
        in_snakemake_report(f"{RESULTS}/figures/{{study}}/{{figure}}.png", "figure"),
        f"{RESULTS}/figures/{{study}}/{{figure}}.pdf",
    log:
        f"{LOGS}/figures/{{study}}/{{figure}}.log",
    benchmark:
        f"{BENCHMARKS}/figures/{{study}}/{{figure}}.tsv"
    wildcard_constraints:
        study=ANY_STUDY,
        figure=names_of("figures"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **CPU_QUEUE,
        mem_mb=memory(reading_cost),
        runtime=runtime(reading_cost),
    params:
        module=lambda w: figure_entry(w).module,
        settings=lambda w: plain_settings(figure_entry(w).settings),
        code=lambda w: code_digest("draw_figure.py", figure_entry(w).module),
        caption=lambda w, output: Caption(output[0]),
        cost=reading_cost,
    script:
        "../workflow/scripts/draw_figure.py"


def table_entry(wildcards):
    return catalogue_entry(wildcards, "tables", wildcards.table)


rule table:
    """One table, from the datasets that its `tabulate` names as parameters."""
    input:
        datasets=lambda w: datasets_of(w.study, table_entry(w).reads),
    output:
        f"{RESULTS}/tables/{{study}}/{{table}}.json",
        in_snakemake_report(f"{RESULTS}/tables/{{study}}/{{table}}.csv", "table"),
        f"{RESULTS}/tables/{{study}}/{{table}}.md",
        f"{RESULTS}/tables/{{study}}/{{table}}.tex",
    log:
        f"{LOGS}/tables/{{study}}/{{table}}.log",
    benchmark:
        f"{BENCHMARKS}/tables/{{study}}/{{table}}.tsv"
    wildcard_constraints:
        study=ANY_STUDY,
        table=names_of("tables"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **CPU_QUEUE,
        mem_mb=memory(reading_cost),
        runtime=runtime(reading_cost),
    params:
        module=lambda w: table_entry(w).module,
        settings=lambda w: plain_settings(table_entry(w).settings),
        code=lambda w: code_digest("write_table.py", table_entry(w).module),
        caption=lambda w, output: Caption(output[0]),
        cost=reading_cost,
    script:
        "../workflow/scripts/write_table.py"


rule judge:
    """One study's claims, from the datasets that their functions name as parameters."""
    input:
        datasets=lambda w: datasets_of(w.study, STUDIES[w.study].claims_read),
    output:
        f"{RESULTS}/tables/{{study}}/claims.json",
        in_snakemake_report(f"{RESULTS}/tables/{{study}}/claims.csv", "claim"),
    log:
        f"{LOGS}/tables/{{study}}/claims.log",
    benchmark:
        f"{BENCHMARKS}/tables/{{study}}/claims.tsv"
    wildcard_constraints:
        study=ANY_STUDY,
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **CPU_QUEUE,
        mem_mb=memory(reading_cost),
        runtime=runtime(reading_cost),
    params:
        modules=lambda w: STUDIES[w.study].claim_modules,
        settings=lambda w: {"study": w.study, "verdicts": SETTINGS.scale != "smoke"},
        code=lambda w: code_digest("judge_claims.py", *STUDIES[w.study].claim_modules),
        caption=lambda w, output: Caption(output[0]),
        cost=reading_cost,
    script:
        "../workflow/scripts/judge_claims.py"


rule scoreboard:
    """Both papers' claims in one table."""
    input:
        claims=[f"{RESULTS}/tables/{study}/claims.json" for study in PAPERS],
    output:
        f"{RESULTS}/tables/claims.json",
        f"{RESULTS}/tables/claims.csv",
    log:
        f"{LOGS}/tables/claims.log",
    benchmark:
        f"{BENCHMARKS}/tables/claims.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **CPU_QUEUE,
        mem_mb=memory(BRIEF),
        runtime=runtime(BRIEF),
    params:
        settings={},
        code=code_digest("write_scoreboard.py"),
        cost=BRIEF,
    script:
        "../workflow/scripts/write_scoreboard.py"


@cache
def ready_studies():
    """The studies that this run was asked for, and those that are finished and current."""
    groups = {"all": PAPERS, "experiments": EXPERIMENTS, "sweeps": SWEEPS}
    asked = {name for target in workflow.dag_settings.targets for name in groups.get(target, [target])}
    return [
        name
        for name in STUDIES
        if name in asked or STALENESS.are_current(claims_of(name) + figures_of(name) + tables_of(name))
    ]


def read_studies():
    """The papers' own studies, and each other recipe that is ready. Rows by the paper's are the primary ones."""
    return [*PAPERS, *(name for name in ready_studies() if STUDIES[name].description["repeats"])]


rule verdicts:
    """One reading for each claim of the two papers."""
    input:
        claims=lambda w: [f"{RESULTS}/tables/{study}/claims.json" for study in read_studies()],
    output:
        f"{RESULTS}/tables/verdicts.json",
        f"{RESULTS}/tables/verdicts.csv",
    log:
        f"{LOGS}/tables/verdicts.log",
    benchmark:
        f"{BENCHMARKS}/tables/verdicts.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **CPU_QUEUE,
        mem_mb=memory(BRIEF),
        runtime=runtime(BRIEF),
    params:
        settings={},
        code=code_digest("write_verdicts.py"),
        cost=BRIEF,
    script:
        "../workflow/scripts/write_verdicts.py"


def report_studies(wildcards):
    """The main report has both papers, and whichever experiments are ready. The others have their own alone."""
    part = wildcards.folder.partition("/")[2]
    if not part:
        return [*dict.fromkeys([*PAPERS, *ready_studies()])]
    return {"experiments": EXPERIMENTS, "sweeps": SWEEPS}.get(part, [part])


def describe_studies(names):
    return [STUDIES[name].description for name in names]


def report_settings(wildcards):
    """With the sections of the config that its studies read, which the report shows."""
    names = report_studies(wildcards)
    sections = {STUDIES[name].family for name in names}
    sections |= {"sweeps" if name in SWEEPS else "experiments" for name in names if name not in PAPERS}
    shown = plain_settings({section: getattr(SETTINGS, section) for section in sorted(sections)})
    return {"scale": SETTINGS.scale, "studies": describe_studies(names), "sections": shown}


rule html_report:
    """The claims, figures and tables, as a folder that opens offline."""
    input:
        scoreboard=lambda w: f"{RESULTS}/tables/claims.csv" if w.folder == "report" else [],
        claims=lambda w: claims_of(*report_studies(w)),
        figures=lambda w: figures_of(*report_studies(w)),
        tables=lambda w: tables_of(*report_studies(w)),
        datasets=lambda w: [path for study in report_studies(w) for path in datasets_of(study)],
        templates=sorted(TEMPLATES.glob("report.*")),
        methods=METHODS,
    output:
        f"{RESULTS}/{{folder}}/index.json",
        f"{RESULTS}/{{folder}}/index.html",
    log:
        f"{LOGS}/{{folder}}/index.log",
    benchmark:
        f"{BENCHMARKS}/{{folder}}/index.tsv"
    wildcard_constraints:
        folder="|".join(["report", *(f"report/{name}" for name in (*STUDIES, "experiments", "sweeps"))]),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **CPU_QUEUE,
        mem_mb=memory(BRIEF),
        runtime=runtime(BRIEF),
    params:
        settings=report_settings,
        code=code_digest("write_report.py"),
        cost=BRIEF,
    script:
        "../workflow/scripts/write_report.py"


@cache
def publication():
    """`order` names every study there is, and `kept` those with networks that earlier code made."""
    ready = ready_studies()
    trainings = {name: STALENESS.jobs_of(map(Path, checkpoints_of(name))) for name in ready}
    kept = [name for name in ready if any(map(STALENESS.is_kept, trainings[name]))]
    return plain_settings(
        {"run": SETTINGS, "studies": describe_studies(ready), "order": [*STUDIES], "kept": kept}
    ) | {"checkpoints": {name: checkpoints_of(name) for name in ready}}


rule publish_results:
    """The same as Markdown pages. They lie outside the results, where nothing watches them, so it always runs."""
    input:
        claims=lambda w: claims_of(*ready_studies()),
        figures=lambda w: figures_of(*ready_studies()),
        tables=lambda w: tables_of(*ready_studies()),
    output:
        f"{RESULTS}/published.json",
    log:
        f"{LOGS}/published.log",
    benchmark:
        f"{BENCHMARKS}/published.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **CPU_QUEUE,
        mem_mb=memory(BRIEF),
        runtime=runtime(BRIEF),
    params:
        settings=lambda w: publication(),
        code=code_digest("publish_results.py"),
        always="asked to publish",
        cost=BRIEF,
    script:
        "../workflow/scripts/publish_results.py"
