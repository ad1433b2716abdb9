# Train small networks to do arithmetic, and measure how they do it. See docs/architecture.md.

from arithmoscope.errors import UserError
from arithmoscope.pipeline.rules import Run

try:
    RUN = Run(config, workflow)
except UserError as error:
    raise SystemExit(f"Error: {error}") from None


onsuccess:
    RUN.succeeded()


rule all:
    default_target: True
    input:
        RUN.target("all"),


# The studies, the experiments, `networks` and `publish`: docs/settings.md lists them.
for target in [name for name in RUN.plan.targets if name != "all"]:

    rule:
        name:
            target
        input:
            RUN.target(target),


include: "rules/common.smk"
include: "rules/modular.smk"
include: "rules/painting.smk"
include: "rules/report.smk"
