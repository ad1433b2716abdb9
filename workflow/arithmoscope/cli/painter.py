"""Commands that use a trained painter."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer


def paint(
    expression: Annotated[
        list[str], typer.Argument(help='Such as "7*6", or A.png x B.jpg. Any part may be a picture.')
    ],
    out: Annotated[Path, typer.Option(help="The picture to write.")] = Path("answer.png"),
    checkpoint: Annotated[
        Path | None,
        typer.Option(help="A painter. By default, this folder's joint one, or else the shipped one."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Picks the handwriting of test digits.")] = 0,
) -> None:
    """Paint the answer to one expression, and print what the painter read and painted."""
    from arithmoscope.cli.chosen_painter import JOINT, PHASED, choose_painter
    from arithmoscope.painting import request

    parts = request.parse_expression(expression)
    painter = choose_painter(checkpoint, (JOINT, PHASED))
    answer = request.answer(painter.model, painter.data, parts, seed)
    request.save_picture(answer, out, parts)
    print(f"{request.describe_answer(answer, parts)}\nWrote {out}.\n{painter.whose}")


def lab(
    checkpoint: Annotated[
        list[Path] | None,
        typer.Option(
            help="A painter; repeat it to offer several. By default, this folder's joint and phased ones, "
            "or else the shipped ones."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The folder to build. By default, lab/ in the first painter's results."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    serve: Annotated[bool, typer.Option(help="Serve the folder on loopback once it is built.")] = True,
    samples: Annotated[
        int, typer.Option(min=40, max=10_000, help="Held-out sums that each edit is scored on.")
    ] = 800,
    runtime: Annotated[
        Path | None, typer.Option(help="onnxruntime-web's npm tarball, if this machine cannot fetch it.")
    ] = None,
) -> None:
    """Build the browser lab, where a reader edits a painter and watches its answers change, and serve it."""
    from arithmoscope.cli.chosen_painter import JOINT, PHASED, choose_painters, settings_here
    from arithmoscope.lab.assets import assets_of
    from arithmoscope.lab.build import Exhibit, build
    from arithmoscope.lab.names import full_name, labels_of
    from arithmoscope.lab.runtime import runtime_files
    from arithmoscope.lab.server import address_of, server_of

    painters = choose_painters(checkpoint or [], (JOINT, PHASED))
    folder = out or (painters[0].root or Path()) / "lab"
    labels = labels_of([painter.path for painter in painters])
    print(painters[0].whose)
    if len(painters) > 1:
        print(f"The page can switch to: {', '.join(labels[1:])}.")
    print("Building the lab…", flush=True)
    files = runtime_files(runtime)
    analysis = settings_here().painting.analysis
    exhibits = []
    for label, painter in zip(labels, painters, strict=True):
        name = full_name(painter.path, painter.is_shipped)
        assets = assets_of(painter.model, painter.data, analysis, name, samples)
        exhibits.append(Exhibit(label, painter.model, painter.data, assets))
    build(folder, exhibits, files)
    print(f"Built {folder}, which any static host can serve.")
    if serve:
        with server_of(folder, port) as server, contextlib.suppress(KeyboardInterrupt):
            print(f"Open {address_of(server)} in a browser. Ctrl-C stops the server.", flush=True)
            server.serve_forever()
