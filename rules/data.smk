# The painters' images. A modular network needs no data beyond its task's table.

from arithmoscope.studies.sweeps.painter_cells import images_cost

IMAGES_COST = images_cost(SETTINGS.painting.data)


rule painting_data:
    """MNIST's splits, the glyphs and the target images. MNIST's files count by content, wherever they are."""
    input:
        mnist=STUDIES.painters.mnist,
    output:
        f"{RESULTS}/data/painting.safetensors",
    log:
        f"{LOGS}/data/painting.log",
    benchmark:
        f"{BENCHMARKS}/data/painting.tsv"
    priority: 4
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **CPU_QUEUE,
        mem_mb=memory(IMAGES_COST),
        runtime=runtime(IMAGES_COST),
    params:
        settings=plain_settings({"data": replace(SETTINGS.painting.data, mnist_folder=None)}),
        code=code_digest("prepare_images.py"),
        cost=IMAGES_COST,
    script:
        "../workflow/scripts/prepare_images.py"
