# Painting Arithmetic.

PAINTING_DATA = RUN.rule("data/painting", "safetensors")
TRAIN_PAINTER = RUN.rule("checkpoints/painting/{network}", "safetensors", trains=True)
EXPORT = RUN.rule("export/export", "json")


rule painting_data:
    """MNIST's splits, the glyphs and the target images."""
    input:
        PAINTING_DATA.input,
    output:
        PAINTING_DATA.output,
    log:
        PAINTING_DATA.log,
    benchmark:
        PAINTING_DATA.benchmark
    priority: 4
    threads: 1
    resources:
        **PAINTING_DATA.resources,
    params:
        order=PAINTING_DATA.order,
    script:
        SCRIPT


rule train_painter:
    """One seed of one painter, jointly or for one phase."""
    input:
        TRAIN_PAINTER.input,
    output:
        TRAIN_PAINTER.output,
    log:
        TRAIN_PAINTER.log,
    benchmark:
        TRAIN_PAINTER.benchmark
    priority: 3
    threads: 1
    resources:
        **TRAIN_PAINTER.resources,
    params:
        order=TRAIN_PAINTER.order,
    script:
        SCRIPT


rule export:
    """One painter as ONNX graphs, checked against JAX."""
    input:
        EXPORT.input,
    output:
        EXPORT.output,
        RUN.path("export/encode.onnx"),
        RUN.path("export/decode.onnx"),
    log:
        EXPORT.log,
    benchmark:
        EXPORT.benchmark
    threads: 1
    resources:
        **EXPORT.resources,
    params:
        order=EXPORT.order,
    script:
        SCRIPT
