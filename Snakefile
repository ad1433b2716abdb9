"""Train small networks to do arithmetic, and measure how they do it. See docs/architecture.md."""

from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.pipeline.rules import Run

if Path("config.yaml").exists():

    configfile: "config.yaml"


try:
    RUN = Run(config, find_stale=workflow.is_main_process)
except UserError as error:
    raise WorkflowError(str(error)) from None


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
