# Painting Arithmetic: from the images to each painter's checkpoints and datasets.
# studies/painting/population.py lists the painters, and studies/painting/catalogue.py the analyses.

from arithmoscope.studies.painting.population import exported_painter

EXPORTED = exported_painter(STUDIES["painting"])
EXPORT_COST = Cost(0.1, 1000)


def painter(wildcards):
    """The training of a joint painter, or of one phase."""
    phase = f"_phase_{wildcards.phase}" if wildcards.get("phase") else ""
    return STUDIES.training("painting", f"{wildcards.group}/seed_{wildcards.seed}{phase}")


def painter_cost(wildcards):
    return painter(wildcards).cost


def painter_files(*trainings):
    return [f"{RESULTS}/checkpoints/painting/{one.name}.safetensors" for one in trainings if one]


rule train_joint:
    """One painter, with all its parts trained at once."""
    input:
        images=f"{RESULTS}/data/painting.safetensors",
    output:
        f"{RESULTS}/checkpoints/painting/{{group}}/seed_{{seed}}.safetensors",
    log:
        f"{LOGS}/checkpoints/painting/{{group}}/seed_{{seed}}.log",
    benchmark:
        f"{BENCHMARKS}/checkpoints/painting/{{group}}/seed_{{seed}}.tsv"
    wildcard_constraints:
        group=r"[\w-]+",
        seed=r"\d+",
    priority: 3
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **TRAINING_QUEUE,
        mem_mb=memory(painter_cost),
        runtime=training_runtime(painter_cost),
        gpu=GPUS,
    params:
        settings=lambda w: plain_settings(painter(w).settings),
        code=code_digest("train_painter.py"),
        save_every=SETTINGS.save_every,
        cost=painter_cost,
    script:
        "../workflow/scripts/train_painter.py"


rule train_phase:
    """One phase of one painter. It starts from the phase before, which several painters may share."""
    input:
        images=f"{RESULTS}/data/painting.safetensors",
        start=lambda w: painter_files(painter(w).start),
    output:
        f"{RESULTS}/checkpoints/painting/{{group}}/seed_{{seed}}_phase_{{phase}}.safetensors",
    log:
        f"{LOGS}/checkpoints/painting/{{group}}/seed_{{seed}}_phase_{{phase}}.log",
    benchmark:
        f"{BENCHMARKS}/checkpoints/painting/{{group}}/seed_{{seed}}_phase_{{phase}}.tsv"
    wildcard_constraints:
        phase="[123]",
        group=r"[\w-]+",
        seed=r"\d+",
    priority: 3
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **TRAINING_QUEUE,
        mem_mb=memory(painter_cost),
        runtime=training_runtime(painter_cost),
        gpu=GPUS,
    params:
        settings=lambda w: plain_settings(painter(w).settings),
        code=code_digest("train_painter.py"),
        save_every=SETTINGS.save_every,
        cost=painter_cost,
    script:
        "../workflow/scripts/train_painter.py"


def painter_analysis(wildcards):
    return STUDIES.analysis("painting", f"{wildcards.group}/seed_{wildcards.seed}", wildcards.analysis)


def painter_analysis_cost(wildcards):
    return painter_analysis(wildcards).cost


rule analyse_painter:
    """One analysis of one painter: of its one checkpoint if it is joint, or else of its three phases."""
    input:
        images=f"{RESULTS}/data/painting.safetensors",
        checkpoints=lambda w: painter_files(*painter_analysis(w).member.trainings),
        earlier=lambda w: expand(
            f"{RESULTS}/datasets/painting/{w.group}/seed_{w.seed}/{{name}}.nc",
            name=painter_analysis(w).reads,
        ),
    output:
        f"{RESULTS}/datasets/painting/{{group}}/seed_{{seed}}/{{analysis}}.nc",
    log:
        f"{LOGS}/datasets/painting/{{group}}/seed_{{seed}}/{{analysis}}.log",
    benchmark:
        f"{BENCHMARKS}/datasets/painting/{{group}}/seed_{{seed}}/{{analysis}}.tsv"
    wildcard_constraints:
        group=r"[\w-]+",
        seed=r"\d+",
        analysis=names_of("analyses"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **CPU_QUEUE,
        mem_mb=memory(painter_analysis_cost),
        runtime=runtime(painter_analysis_cost),
    params:
        module=lambda w: painter_analysis(w).module,
        settings=lambda w: plain_settings(painter_analysis(w).settings),
        code=lambda w: code_digest("analyse_painter.py", painter_analysis(w).module),
        cost=painter_analysis_cost,
    script:
        "../workflow/scripts/analyse_painter.py"


def onnx_export(wildcards):
    """Where datasets were copied without the checkpoints, an export is not worth training for again."""
    if EXPORTED is None:
        return []
    needed = [f"{RESULTS}/data/painting.safetensors", *painter_files(EXPORTED.trainings[-1])]
    if not all(Path(path).exists() for path in needed) and STALENESS.are_current(datasets_of("painting")):
        return []
    return rules.export.output


if EXPORTED:

    rule export:
        """The first phased painter, or else the first joint one, as ONNX graphs that are checked against JAX."""
        input:
            painter=painter_files(EXPORTED.trainings[-1]),
            images=f"{RESULTS}/data/painting.safetensors",
        output:
            f"{RESULTS}/export/export.json",
            f"{RESULTS}/export/encode.onnx",
            f"{RESULTS}/export/decode.onnx",
        log:
            f"{LOGS}/export/export.log",
        benchmark:
            f"{BENCHMARKS}/export/export.tsv"
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **CPU_QUEUE,
            mem_mb=memory(EXPORT_COST),
            runtime=runtime(EXPORT_COST),
        params:
            settings={"network": EXPORTED.name},
            code=code_digest("export_painter.py"),
            cost=EXPORT_COST,
        script:
            "../workflow/scripts/export_painter.py"
