# From finished datasets to what people read. None of these jobs imports JAX.

FIGURE = RUN.rule("figures/{study}/{name}", "json", "png", "pdf")
TABLE = RUN.rule("tables/{study}/{name}", "json", "csv", "md", "tex")
JUDGE = RUN.rule("tables/{study}/claims", "json", "csv")
SCOREBOARD = RUN.rule("tables/claims", "json", "csv")
REPORT = RUN.rule("{folder}/index", "json", "html")
PUBLISH = RUN.rule("published", "json")


wildcard_constraints:
    folder=r"report(/\w+)?",


ruleorder: judge > table


rule figure:
    """One figure."""
    input:
        FIGURE.input,
    output:
        FIGURE.reported("png", "figure"),
    log:
        FIGURE.log,
    benchmark:
        FIGURE.benchmark
    threads: 1
    resources:
        **FIGURE.resources,
    params:
        order=FIGURE.order,
        caption=FIGURE.caption,
    script:
        SCRIPT


rule table:
    """One table."""
    input:
        TABLE.input,
    output:
        TABLE.reported("csv", "table"),
    log:
        TABLE.log,
    benchmark:
        TABLE.benchmark
    threads: 1
    resources:
        **TABLE.resources,
    params:
        order=TABLE.order,
        caption=TABLE.caption,
    script:
        SCRIPT


rule judge:
    """One study's claims."""
    input:
        JUDGE.input,
    output:
        JUDGE.reported("csv", "claim"),
    log:
        JUDGE.log,
    benchmark:
        JUDGE.benchmark
    threads: 1
    resources:
        **JUDGE.resources,
    params:
        order=JUDGE.order,
        caption=JUDGE.caption,
    script:
        SCRIPT


rule scoreboard:
    """Both studies' claims."""
    input:
        SCOREBOARD.input,
    output:
        SCOREBOARD.output,
    log:
        SCOREBOARD.log,
    benchmark:
        SCOREBOARD.benchmark
    threads: 1
    resources:
        **SCOREBOARD.resources,
    params:
        order=SCOREBOARD.order,
    script:
        SCRIPT


rule html_report:
    """The scoreboard, figures and tables, as a folder that opens offline."""
    input:
        REPORT.input,
    output:
        REPORT.output,
    log:
        REPORT.log,
    benchmark:
        REPORT.benchmark
    localrule: True
    threads: 1
    resources:
        **REPORT.resources,
    params:
        order=REPORT.order,
    script:
        SCRIPT


rule publish_results:
    """The same as Markdown pages, to commit."""
    input:
        PUBLISH.input,
    output:
        PUBLISH.output,
    log:
        PUBLISH.log,
    benchmark:
        PUBLISH.benchmark
    localrule: True
    threads: 1
    resources:
        **PUBLISH.resources,
    params:
        order=PUBLISH.order,
    script:
        SCRIPT
