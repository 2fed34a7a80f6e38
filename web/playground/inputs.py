"""What a student has entered, which is also what a link carries."""

import re

from msgspec import Struct

from tracer.data.bundled import BUNDLED
from tracer.registry import Algorithm, algorithm_named

USUAL_NAME = "table.csv"


class Inputs(Struct, frozen=True):
    """The table is the uploaded `file`, or else the `text`, or else the bundled one called `name`.

    Each setting is the text of its flag. A flag that is repeated has a line for each time.
    """

    algorithm: str
    name: str = ""
    text: str = ""
    file: bytes = b""
    target: str = ""
    settings: dict[str, str] = {}

    @property
    def declared(self) -> Algorithm:
        return algorithm_named(self.algorithm)

    @property
    def typed(self) -> dict[str, str]:
        """Once a file is edited as text, its encoding is spent."""
        filled = {name: text.strip("\n ") for name, text in self.settings.items() if text.strip()}
        return {name: text for name, text in filled.items() if self.file or name != "encoding"}

    @property
    def is_bundled(self) -> bool:
        return self.name in BUNDLED and not self.text.strip() and not self.file

    @property
    def has_table(self) -> bool:
        return bool(self.name or self.text.strip() or self.file)

    @property
    def stand_in(self) -> str | None:
        """The setting that takes the table's place, if one is filled in."""
        return next((name for name in self.declared.instead_of_table if name in self.typed), None)

    @property
    def file_name(self) -> str:
        """Anyone can write a link, so its name must pass for neither a path nor a flag."""
        return re.sub(r"[^\w. ()+-]", "_", self.name[-100:]).lstrip(".- ") or USUAL_NAME
