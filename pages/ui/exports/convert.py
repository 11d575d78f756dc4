"""A script: reads a JSON list of SVG text and Vega-Lite charts, and writes them joined as SVG, PNG or PDF."""

import json
import re
import sys

import vl_convert

if __name__ == "__main__":
    svg = "".join(
        # Each chart numbers its clip paths from 1, so they need a prefix of their own.
        part
        if isinstance(part, str)
        else re.sub(r'(id="|url\(#)clip', rf"\1part{index}clip", vl_convert.vegalite_to_svg(part))
        for index, part in enumerate(json.load(sys.stdin.buffer))
    )
    kind = sys.argv[1]
    sys.stdout.buffer.write(
        svg.encode()
        if kind == "svg"
        else vl_convert.svg_to_png(svg, 2)
        if kind == "png"
        else vl_convert.svg_to_pdf(svg)
    )
