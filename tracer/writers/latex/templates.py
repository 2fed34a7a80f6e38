"""A teacher's own LaTeX around a paper: their class, letterhead and fonts."""

import re
from pathlib import Path
from typing import NamedTuple

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.writers.latex import preamble
from tracer.writers.latex.fonts import fonts

BEGIN = r"\begin{document}"
_COMMENT = re.compile(r"(?<!\\)(%.*)")
_PLACE = re.compile(r"\{\{ *(paper|title|subtitle) *\}\}")
_UNICODE_FONTS = re.compile(r"fontspec|unicode-math|polyglossia|ctex|luatexja|\\setmainfont")
_UNICODE_ENGINE = re.compile(r"^% *!\s*TeX .*program *= *(lua|xe)latex", re.IGNORECASE | re.M)


class Template(NamedTuple):
    """A whole document, with {{paper}} in it. Its pictures and class may lie beside its file."""

    source: str
    path: Path

    @property
    def places(self) -> list[str]:
        return _PLACE.findall(self._live)

    @property
    def _live(self) -> str:
        return _COMMENT.sub("", self.source)

    def filled(self, body: str, **words: str) -> str:
        """Our packages come after the teacher's, and our definitions end with the paper."""
        ours = "\n".join([body, *words.values()])
        words["paper"] = "\n".join(
            [r"\par\begingroup", preamble.definitions(body, is_guest=True), body, r"\par\endgroup"]
        )
        engine, added = preamble.engine_comment(ours), [preamble.deferred_packages(body)]
        if _UNICODE_FONTS.search(self._live):
            engine, added = [preamble.NEEDS_LUALATEX], [*added, r"\tracinglostchars=3"]
        elif engine:
            added.append(fonts(ours))
        elif _UNICODE_ENGINE.search(self.source):
            engine = [preamble.NEEDS_LUALATEX]
        # Every other piece is a comment.
        pieces = _COMMENT.split(self.source)
        pieces[::2] = (
            _PLACE.sub(
                lambda place: words[place[1]], piece.replace(BEGIN, "\n".join([*added, BEGIN]))
            )
            for piece in pieces[::2]
        )
        return "\n".join([*engine, "".join(pieces)])


def read_template(path: files.FilePath) -> Template:
    template = Template(files.read_text(path), Path(path).absolute())
    before, begins, after = template._live.partition(BEGIN)
    if not begins or "paper" in _PLACE.findall(before) or _PLACE.findall(after).count("paper") != 1:
        raise TracerError(
            f"{files.name_of(path)} must be a whole LaTeX document, with {{{{paper}}}} once after "
            f"{BEGIN}, where the questions go."
        )
    return template
