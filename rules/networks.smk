# The painters' images and every network. Each job takes its result from the store, and makes it only if the
# store lacks it or the job is forced. No rule has a file of the store as an output.

from arithmoscope.pipeline.tickets import TICKETS, block_flag

TRAINING_RESOURCES = {
    **queue(SETTINGS.slurm, SETTINGS.gpu),
    "mem_mb": memory,
    "runtime": runtime,
    "gpu": (lambda wildcards: int(RULES.trains(wildcards.name))) if SETTINGS.gpu else 0,
}


# MNIST's splits, the glyphs and the target images.
use rule job as painting_data with:
    output:
        f"{RESULTS}/{{name}}.safetensors",
    wildcard_constraints:
        name="data/painting",
    priority: 4


# One painter, with all its parts trained at once.
use rule job as train_joint with:
    output:
        f"{RESULTS}/{{name}}.safetensors",
    wildcard_constraints:
        name=r"checkpoints/painting/[\w-]+/seed_\d+",
    priority: 3
    resources:
        **TRAINING_RESOURCES,


# One phase of one painter, from the images and the phase before.
use rule job as train_phase with:
    output:
        f"{RESULTS}/{{name}}.safetensors",
    wildcard_constraints:
        name=r"checkpoints/painting/[\w-]+/seed_\d+_phase_[123]",
    priority: 3
    resources:
        **TRAINING_RESOURCES,


# One seed of one modular network. If it is in a block, it only copies what that has trained.
use rule job as train_modular with:
    output:
        f"{RESULTS}/{{name}}.safetensors",
    wildcard_constraints:
        name=r"checkpoints/modular/(?!outside/)[\w-]+/seed_\d+",
    priority: 2
    group:
        None if RULES.in_blocks else job_group
    localrule: RULES.in_blocks
    resources:
        **TRAINING_RESOURCES,


rule train_block:
    """Several modular networks in one process: side by side for a GPU, or small ones in turn."""
    output:
        touch(f"{memo.SCRATCH}/{{name}}"),
    log:
        f"{RESULTS}/logs/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/{{name}}.tsv"
    wildcard_constraints:
        name=r"blocks/[\w-]+/seed_\d+",
    priority: 2
    conda:
        str(ENVIRONMENT)
    resources:
        **(TRAINING_RESOURCES | {"gpu": int(SETTINGS.gpu)}),
    params:
        orders=lambda wildcards, output: RULES.block_orders(wildcards.name),
    script:
        "../workflow/scripts/train_block.py"


rule collect:
    """One network's ticket, which says that its block has run."""
    input:
        lambda wildcards: ancient(block_flag(RULES.awaited.get(wildcards.network))),
    output:
        touch(f"{TICKETS}/{{network}}"),
    localrule: True


# A note that one of `modular.outside_models` can be read, and how. It holds no weights.
use rule job as check_outside_model with:
    output:
        f"{RESULTS}/{{name}}.safetensors",
    wildcard_constraints:
        name=r"checkpoints/modular/outside/[\w-]+",
    priority: 2
    group:
        job_group
