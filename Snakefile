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


rule networks:
    input:
        RUN.target("networks"),


include: "rules/common.smk"
include: "rules/modular.smk"
include: "rules/painting.smk"
include: "rules/report.smk"
