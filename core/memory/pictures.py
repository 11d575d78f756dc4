"""Pictures as patterns: square grids, flattened, with +1 for ink and −1 for paper."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..beliefs.simplex import Array

SIDE = 24


@lru_cache(maxsize=256)
def letter(character: str) -> Array:
    """A character in Pillow's built-in font, drawn large and bold, centred, and reduced to the grid."""
    large = 4 * SIDE
    font = ImageFont.load_default(large)
    left, top, right, bottom = font.getbbox(character, stroke_width=3)
    canvas = Image.new("L", (large, large))
    corner = (large - left - right) / 2, (large - top - bottom) / 2
    ImageDraw.Draw(canvas).text(corner, character, fill=255, font=font, stroke_width=3)
    return np.where(np.asarray(canvas.reduce(4)) > 127, 1.0, -1.0).ravel()


def can_draw(character: str) -> bool:
    """Whether the font has this character. All that it lacks come out as the same box."""
    return character.isprintable() and not np.array_equal(letter(character), letter("\U0010fffd"))


def damage(picture: Array, noise: float, mask: float, flips: tuple[int, ...], seed: int) -> Array:
    """Invert a share `noise` of the entries, blank the last share `mask` to 0, then toggle the entries in `flips`.

    For one seed, more noise only adds to the entries inverted, so the picture decays smoothly under a slider.
    """
    size = len(picture)
    cue = np.where(np.random.default_rng(seed).permutation(size) < round(noise * size), -picture, picture)
    cue[size - round(mask * size) :] = 0
    clicked = list(flips)
    cue[clicked] = np.where(cue[clicked] == 0, 1, -cue[clicked])
    return cue
