"""A figure and its player as one HTML file, which needs no server and no network."""

import html
import json
from string import Template

from .. import player, runtime
from ..drawing.plot import Figure
from ..drawing.theme import palette


def page(figure: Figure, question: str, verdict: str) -> str:
    def variables(theme: str) -> str:
        return "".join(f"--st-{name}-color: {color}; " for name, color in palette(theme).items())

    data = {**player.payload(figure, verdict), "take": 0, "live": False}
    return Template(runtime.asset("standalone.html")).substitute(
        question=html.escape(question),
        verdict=html.escape(verdict),
        light=variables("light"),
        dark=variables("dark"),
        css=runtime.asset("player.css"),
        player=runtime.asset("player.html"),
        vega=runtime.vega_bundle().replace("</script", "<\\/script"),
        script=player.script(),
        data=json.dumps(data).replace("<", "\\u003c"),  # so that no name can close the script
    )
