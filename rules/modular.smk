# The Manifolds of Modular Addition: from settings to each network's checkpoint and datasets.
# studies/manifolds/population.py lists the networks, and studies/manifolds/catalogue.py the analyses.

from arithmoscope.studies.sweeps.modular_cells import block_cost

COLLECT_COST = Cost(0.01, 300, 0)
TRAINED_GROUP = r"(?!outside/|zhong/)[\w-]+"


def network(wildcards):
    """One seed's training. A block is described by its first."""
    if wildcards.get("seed") is None:
        return block_networks(wildcards)[0]
    return STUDIES.training("modular", f"{wildcards.group}/seed_{wildcards.seed}")


def own_source(wildcards):
    """The Python file of a user's own architecture. The paper's architectures have none."""
    return network(wildcards).files


def task_table(wildcards):
    """The file of a user's own table of answers. A formula or a named group has none."""
    return network(wildcards).table or []


def network_settings(wildcards):
    return plain_settings(network(wildcards).settings)


def network_code(wildcards):
    """The same whether a network trains alone or in a block, so that changing over retrains nothing."""
    return code_digest("train_modular.py", "train_block.py", *own_source(wildcards))


def network_cost(wildcards):
    return network(wildcards).cost


def block_networks(wildcards):
    return STUDIES.block(wildcards.group, range(int(wildcards.first), int(wildcards.last) + 1))


def block_checkpoints(wildcards):
    folder = f"{RESULTS}/checkpoints/modular"
    return {one.settings["seed"]: f"{folder}/{one.name}.safetensors" for one in block_networks(wildcards)}


def whole_block_cost(wildcards):
    return block_cost(network_cost(wildcards), len(block_checkpoints(wildcards)))


def block_unless_trained(wildcards):
    """A block runs again when it gains a seed. The seeds that it has trained must not follow it then."""
    results, one = STALENESS.results, network(wildcards)
    tables = [one.table] if one.table else []
    identity = results.identity(network_code(wildcards), network_settings(wildcards), tables)
    if is_trained(results.root, results.root / f"checkpoints/modular/{one.name}.safetensors", identity):
        return []
    return f"{RESULTS}/{FINISHED}/blocks/{wildcards.group}/seeds_{one.block[0]}-{one.block[-1]}.json"


if STUDIES.networks.block_size == 1:

    rule train_modular:
        """One seed of one architecture."""
        input:
            source=own_source,
            table=task_table,
        output:
            f"{RESULTS}/checkpoints/modular/{{group}}/seed_{{seed}}.safetensors",
        log:
            f"{LOGS}/checkpoints/modular/{{group}}/seed_{{seed}}.log",
        benchmark:
            f"{BENCHMARKS}/checkpoints/modular/{{group}}/seed_{{seed}}.tsv"
        wildcard_constraints:
            group=TRAINED_GROUP,
            seed=r"\d+",
        priority: 2
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **TRAINING_QUEUE,
            mem_mb=memory(network_cost),
            runtime=training_runtime(network_cost),
            gpu=GPUS,
        params:
            settings=network_settings,
            code=network_code,
            save_every=SETTINGS.save_every,
            cost=network_cost,
        script:
            "../workflow/scripts/train_modular.py"

else:

    rule train_block:
        """Several seeds of one architecture at once, as suits a GPU. It leaves them under .finished/."""
        input:
            source=own_source,
            table=task_table,
        output:
            f"{RESULTS}/{FINISHED}/blocks/{{group}}/seeds_{{first}}-{{last}}.json",
        log:
            f"{LOGS}/{FINISHED}/blocks/{{group}}/seeds_{{first}}-{{last}}.log",
        benchmark:
            f"{BENCHMARKS}/{FINISHED}/blocks/{{group}}/seeds_{{first}}-{{last}}.tsv"
        wildcard_constraints:
            group=r"[\w-]+",
        priority: 2
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **TRAINING_QUEUE,
            mem_mb=memory(whole_block_cost),
            runtime=training_runtime(whole_block_cost),
            gpu=GPUS,
        params:
            settings=network_settings,
            code=network_code,
            checkpoints=block_checkpoints,
            always="seeds to train",
            save_every=SETTINGS.save_every,
            cost=whole_block_cost,
        script:
            "../workflow/scripts/train_block.py"

    rule collect:
        """One seed's checkpoint, from its block."""
        input:
            block=block_unless_trained,
            source=own_source,
            table=task_table,
        output:
            f"{RESULTS}/checkpoints/modular/{{group}}/seed_{{seed}}.safetensors",
        log:
            f"{LOGS}/checkpoints/modular/{{group}}/seed_{{seed}}.log",
        benchmark:
            f"{BENCHMARKS}/checkpoints/modular/{{group}}/seed_{{seed}}.tsv"
        wildcard_constraints:
            group=TRAINED_GROUP,
            seed=r"\d+",
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **CPU_QUEUE,
            mem_mb=memory(COLLECT_COST),
            runtime=runtime(COLLECT_COST),
        params:
            settings=network_settings,
            code=network_code,
            cost=COLLECT_COST,
        script:
            "../workflow/scripts/collect_network.py"


def modular_analysis(wildcards):
    return STUDIES.analysis("modular", f"{wildcards.group}/seed_{wildcards.seed}", wildcards.analysis)


def measured_training(wildcards):
    """A stopped network has no training of its own: it lies in the checkpoint of the run that went on."""
    return modular_analysis(wildcards).member.trainings[-1]


def modular_analysis_settings(wildcards):
    analysis = modular_analysis(wildcards)
    return plain_settings(
        {**analysis.settings, "stopped": analysis.member.name != measured_training(wildcards).name}
    )


def modular_analysis_cost(wildcards):
    return modular_analysis(wildcards).cost


rule analyse_modular:
    """One analysis of one network. `earlier` has the analyses that its function names as parameters."""
    input:
        checkpoint=lambda w: f"{RESULTS}/checkpoints/modular/{measured_training(w).name}.safetensors",
        source=lambda w: measured_training(w).files,
        earlier=lambda w: expand(
            f"{RESULTS}/datasets/modular/{w.group}/seed_{w.seed}/{{name}}.nc", name=modular_analysis(w).reads
        ),
    output:
        f"{RESULTS}/datasets/modular/{{group}}/seed_{{seed}}/{{analysis}}.nc",
    log:
        f"{LOGS}/datasets/modular/{{group}}/seed_{{seed}}/{{analysis}}.log",
    benchmark:
        f"{BENCHMARKS}/datasets/modular/{{group}}/seed_{{seed}}/{{analysis}}.tsv"
    wildcard_constraints:
        group=TRAINED_GROUP,
        seed=r"\d+",
        analysis=names_of("analyses"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **CPU_QUEUE,
        mem_mb=memory(modular_analysis_cost),
        runtime=runtime(modular_analysis_cost),
    params:
        module=lambda w: modular_analysis(w).module,
        settings=modular_analysis_settings,
        code=lambda w: code_digest(
            "analyse_modular.py", modular_analysis(w).module, *measured_training(w).files
        ),
        cost=modular_analysis_cost,
    script:
        "../workflow/scripts/analyse_modular.py"


def outside_model(wildcards):
    return STUDIES.training("modular", f"outside/{wildcards.name}")


def outside_model_cost(wildcards):
    return outside_model(wildcards).cost


rule check_outside_model:
    """A note that one of `modular.outside_models` can be read, and how. It holds no weights."""
    input:
        model=lambda w: outside_model(w).files,
    output:
        f"{RESULTS}/checkpoints/modular/outside/{{name}}.safetensors",
    log:
        f"{LOGS}/checkpoints/modular/outside/{{name}}.log",
    benchmark:
        f"{BENCHMARKS}/checkpoints/modular/outside/{{name}}.tsv"
    wildcard_constraints:
        name=r"[\w-]+",
    priority: 2
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **CPU_QUEUE,
        mem_mb=memory(outside_model_cost),
        runtime=runtime(outside_model_cost),
    params:
        settings=lambda w: plain_settings(outside_model(w).settings),
        code=code_digest("check_outside_model.py"),
        cost=outside_model_cost,
    script:
        "../workflow/scripts/check_outside_model.py"


def outside_analysis(wildcards):
    return STUDIES.analysis("modular", f"{wildcards.origin}/{wildcards.name}", wildcards.analysis)


def outside_note(wildcards):
    """Zhong et al.'s checkpoints are read in one way, and need none."""
    if wildcards.origin == "zhong":
        return []
    return f"{RESULTS}/checkpoints/modular/outside/{wildcards.name}.safetensors"


def outside_analysis_cost(wildcards):
    return outside_analysis(wildcards).cost


rule analyse_outside:
    """One analysis of one of `modular.outside_models`, or of a checkpoint in `modular.zhong_folder`."""
    input:
        model=lambda w: outside_analysis(w).member.files,
        note=outside_note,
        earlier=lambda w: expand(
            f"{RESULTS}/datasets/modular/{w.origin}/{w.name}/{{name}}.nc", name=outside_analysis(w).reads
        ),
    output:
        f"{RESULTS}/datasets/modular/{{origin}}/{{name}}/{{analysis}}.nc",
    log:
        f"{LOGS}/datasets/modular/{{origin}}/{{name}}/{{analysis}}.log",
    benchmark:
        f"{BENCHMARKS}/datasets/modular/{{origin}}/{{name}}/{{analysis}}.tsv"
    wildcard_constraints:
        origin="outside|zhong",
        name=r"[\w-]+",
        analysis=names_of("analyses"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **CPU_QUEUE,
        mem_mb=memory(outside_analysis_cost),
        runtime=runtime(outside_analysis_cost),
    params:
        module=lambda w: outside_analysis(w).module,
        settings=lambda w: plain_settings(outside_analysis(w).settings),
        code=lambda w: code_digest("analyse_outside.py", outside_analysis(w).module),
        cost=outside_analysis_cost,
    script:
        "../workflow/scripts/analyse_outside.py"
