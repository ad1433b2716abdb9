"""What a PDF that Matplotlib wrote says of its page, its fonts and the sizes of its text."""

import re
import zlib
from typing import NamedTuple


class Facts(NamedTuple):
    inches: float
    fonts: set
    smallest: float


def pdf_facts(path):
    content = path.read_bytes()
    streams = re.findall(rb">>\nstream\n(x.*?)\nendstream", content, re.DOTALL)
    sizes = [
        float(size)
        for stream in streams
        for size in re.findall(rb"/F\d+ ([\d.]+) Tf", zlib.decompress(stream))
    ]
    kinds = {"TrueType": b"/FontFile2", "Type 3": b"/Type3", "Type 1": b"/Type1"}
    width = float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", content)[1]) / 72
    return Facts(round(width, 3), {name for name, mark in kinds.items() if mark in content}, min(sizes))
