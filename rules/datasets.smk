# From each network's checkpoint to its datasets, and from those to the datasets of a whole study.
# The studies' catalogues list the analyses, and each one's parameters say what it reads.

TOGETHER = PLAN.studies["modular"].together
TRAINED = r"datasets/modular/(?!outside/|zhong/)[\w-]+/seed_\d+"


# The cheap analyses of one of the paper's modular networks, in one job.
use rule job as measure_modular with:
    output:
        [f"{RESULTS}/{{name}}/{analysis}.nc" for analysis in TOGETHER],
    wildcard_constraints:
        name=TRAINED,
    priority: 1
    group:
        job_group


# Any other analysis of one modular network.
use rule job as analyse_modular with:
    output:
        f"{RESULTS}/{{name}}.nc",
    wildcard_constraints:
        name=rf"{TRAINED}/(?!{any_of(TOGETHER)}\b){listed('analyses')}",
    priority: 1
    group:
        job_group


# One analysis of one of `modular.outside_models`, or of a checkpoint in `modular.zhong_folder`.
use rule job as analyse_outside with:
    output:
        f"{RESULTS}/{{name}}.nc",
    wildcard_constraints:
        name=rf"datasets/modular/(?:outside|zhong)/[\w-]+/{listed('analyses')}",
    priority: 1
    group:
        job_group


# One analysis of one painter: of its one checkpoint if it is joint, or else of its three phases.
use rule job as analyse_painter with:
    output:
        f"{RESULTS}/{{name}}.nc",
    wildcard_constraints:
        name=rf"datasets/painting/[\w-]+/seed_\d+/{listed('analyses')}",
    priority: 1
    group:
        job_group


# One analysis of every network that the catalogue runs it on, joined along `network`.
use rule job as gather_networks with:
    output:
        f"{RESULTS}/{{name}}.nc",
    wildcard_constraints:
        name=f"datasets/{STUDY}/{listed('analyses')}",
    group:
        job_group


# A dataset across networks, from gathered datasets or from settings alone.
use rule job as summarise with:
    output:
        f"{RESULTS}/{{name}}.nc",
    wildcard_constraints:
        name=f"datasets/{STUDY}/{listed('summaries')}",
    group:
        job_group
