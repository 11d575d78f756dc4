"""Access to reference_values.json, whose values were computed independently of this code."""

import json
from pathlib import Path

import numpy as np

ENTRIES = json.loads(Path(__file__).with_name("reference_values.json").read_text(encoding="utf-8"))["entries"]


class Reference:
    """An entry's inputs as attributes, and a check of its outputs at the entry's own tolerance."""

    def __init__(self, name):
        self.entry = ENTRIES[name]
        self.expected = self.entry["expected"]
        for key, value in self.entry["inputs"].items():
            setattr(self, key, np.array(value) if isinstance(value, list) else value)

    def close(self, got, want, name=""):
        tolerance = {key: self.entry[key] for key in ("rtol", "atol")}
        np.testing.assert_allclose(np.asarray(got, float), np.asarray(want, float), err_msg=name, **tolerance)

    def check(self, **outputs):
        for name, got in outputs.items():
            self.close(got, self.expected[name], name)
