# From checkpoints to datasets, in either study. Each study's catalogue.py lists the analyses.

SCRIPT = "../workflow/scripts/run_job.py"
ANALYSE = RUN.rule("datasets/{study}/{network}/{name}", "nc")
DERIVE = RUN.rule("datasets/{study}/{name}", "nc")


wildcard_constraints:
    study=r"\w+",
    name=r"\w+",
    network=r"[\w-]+/[\w-]+",


rule analyse:
    """One analysis of one network."""
    input:
        ANALYSE.input,
    output:
        ANALYSE.output,
    log:
        ANALYSE.log,
    benchmark:
        ANALYSE.benchmark
    priority: 1
    threads: 1
    resources:
        **ANALYSE.resources,
    params:
        order=ANALYSE.order,
    script:
        SCRIPT


rule gather:
    """One analysis of every network, or a summary of such datasets."""
    input:
        DERIVE.input,
    output:
        DERIVE.output,
    log:
        DERIVE.log,
    benchmark:
        DERIVE.benchmark
    threads: 1
    resources:
        **DERIVE.resources,
    params:
        order=DERIVE.order,
    script:
        SCRIPT
