"""The Manifolds of Modular Addition."""

TRAIN_MODULAR = RUN.rule("checkpoints/modular/{network}", "safetensors")


rule modular:
    input:
        RUN.target("modular"),


rule train_modular:
    """One seed of one architecture."""
    input:
        TRAIN_MODULAR.input,
    output:
        TRAIN_MODULAR.output,
    log:
        TRAIN_MODULAR.log,
    benchmark:
        TRAIN_MODULAR.benchmark
    priority: 2
    threads: 1
    resources:
        **TRAIN_MODULAR.training_resources,
    params:
        order=TRAIN_MODULAR.order,
    script:
        SCRIPT
