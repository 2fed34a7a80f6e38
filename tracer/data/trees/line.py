"""One line of a written tree, with those below it."""

from dataclasses import dataclass, field

from tracer.basics.errors import TracerError


@dataclass
class Line:
    """`number` counts from 1. `branch` leads here from the line above, and `text` is the node."""

    number: int
    branch: str
    text: str
    below: list["Line"] = field(default_factory=list)

    def walk(self) -> list["Line"]:
        lines = [self]
        for line in lines:
            lines += line.below
        return lines

    def fault(self, reason: object) -> TracerError:
        return TracerError(f"Line {self.number} of the trees: {reason}")
