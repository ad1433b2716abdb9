# The Manifolds of Modular Addition.

TRAIN_MODULAR = RUN.rule("checkpoints/modular/{network}", "safetensors", trains=True)
TRAIN_BLOCK = RUN.rule(".finished/blocks/{network}", "json", trains=True)
COLLECT = RUN.rule("checkpoints/modular/{network}", "safetensors")


if not RUN.plan.parts:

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
            **TRAIN_MODULAR.resources,
        params:
            order=TRAIN_MODULAR.order,
        script:
            SCRIPT

else:

    rule train_block:
        """Several seeds of one architecture at once."""
        input:
            TRAIN_BLOCK.input,
        output:
            TRAIN_BLOCK.output,
        log:
            TRAIN_BLOCK.log,
        benchmark:
            TRAIN_BLOCK.benchmark
        priority: 2
        threads: 1
        resources:
            **TRAIN_BLOCK.resources,
        params:
            order=TRAIN_BLOCK.order,
        script:
            SCRIPT

    rule collect:
        """One seed's checkpoint, from its block."""
        input:
            COLLECT.input,
        output:
            COLLECT.output,
        log:
            COLLECT.log,
        benchmark:
            COLLECT.benchmark
        localrule: True
        threads: 1
        resources:
            **COLLECT.resources,
        params:
            order=COLLECT.order,
        script:
            SCRIPT
