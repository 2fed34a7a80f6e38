"""Moodle XML as Moodle imports, shows and marks it. It shares no code with the writer."""

import base64
import html
import re
from dataclasses import dataclass
from xml.etree import ElementTree

from tests.support.rendered import text_of

# A bare } ends a gap, wherever it stands.
_GAP = re.compile(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)
_KEY = re.compile(r"(-?(?:\d+\.?\d*|\.\d+))(?::(\d+\.?\d*))?")
_LEADING_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE)


@dataclass
class Option:
    share: float
    text: str
    feedback: str


@dataclass
class Gap:
    weight: int
    kind: str
    options: list

    @property
    def choices(self):
        """As the drop-down list shows them. They reach the page unescaped."""
        return [text_of(option.text) for option in self.options]

    @property
    def key(self):
        """What Moodle shows as the right answer."""
        best = next(option for option in self.options if option.share == 1)
        return best.text.partition(":")[0] if self.kind == "NUMERICAL" else text_of(best.text)

    def marked(self, typed):
        """The share and the feedback of the first option that fits."""
        fitting = (option for option in self.options if self._fits(option, typed))
        option = next(fitting, Option(0, "", ""))
        return option.share, text_of(option.feedback)

    def _fits(self, option, typed):
        if self.kind == "MULTICHOICE":
            return text_of(option.text) == typed
        if self.kind == "SHORTANSWER":
            parts = (part.replace(r"\*", "*") for part in re.split(r"(?<!\\)\*", option.text))
            return re.fullmatch(".*".join(map(re.escape, parts)), typed.strip(), re.IGNORECASE)
        # In English a comma parts thousands, and whatever follows the number is dropped.
        number = _LEADING_NUMBER.match(typed.strip().replace(",", ""))
        if not number or option.text == "*":
            return number
        value, tolerance = (float(part or 0) for part in _KEY.fullmatch(option.text).groups())
        return abs(float(number[0]) - value) <= tolerance + 1e-14 * max(abs(value), tolerance)


@dataclass
class Cloze:
    """In `text`, each gap has become an <input>."""

    category: list
    name: str
    text: str
    gaps: list
    feedback: str
    files: dict

    @property
    def total(self):
        return sum(gap.weight for gap in self.gaps)

    def score(self, answers):
        marked = zip(self.gaps, answers, strict=True)
        return sum(gap.weight * gap.marked(typed)[0] for gap, typed in marked) / self.total


def import_quiz(content):
    """Fails on whatever would stop an import, or would pass it and show students an answer."""
    quiz, category, clozes = ElementTree.fromstring(content), None, []
    assert quiz.tag == "quiz"
    for question in quiz:
        if question.get("type") == "category":
            path = re.split(r"(?<!/)/(?!/)", question.findtext("category/text"))
            category = [html.unescape(name.replace("//", "/")).strip() for name in path]
        else:
            assert question.get("type") == "cloze"
            clozes.append(_cloze(category, question))
    return clozes


def _cloze(category, question):
    source, feedback = (question.findtext(f"{tag}/text") for tag in _WITH_FILES)
    gaps = [_gap(*found.groups()) for found in _GAP.finditer(source)]
    text = _GAP.sub("<input>", source)
    assert gaps and not re.search(r"\{[^{}]*:(NUMERICAL|MULTICHOICE|SHORTANSWER)", text)
    assert not re.search(r"\{#\d+\}", text), "This is how Moodle itself marks a gap's place."
    files = {tag: _files(question.find(tag)) for tag in _WITH_FILES}
    return Cloze(category, question.findtext("name/text"), text, gaps, feedback, files)


_WITH_FILES = ("questiontext", "generalfeedback")


def _files(element):
    assert element.get("format") == "html"
    files = {file.get("name"): base64.b64decode(file.text) for file in element.iter("file")}
    assert all((f.get("path"), f.get("encoding")) == ("/", "base64") for f in element.iter("file"))
    sources = re.findall(r'<img src="([^"]*)"', element.findtext("text"))
    assert sorted(sources) == sorted(f"@@PLUGINFILE@@/{name}" for name in files)
    return files


def _gap(weight, kind, body):
    assert kind in ("NUMERICAL", "MULTICHOICE", "SHORTANSWER")
    options = [_option(source) for source in re.split(r"(?<!\\)~", body)]
    assert any(option.share == 1 for option in options)
    assert kind != "MULTICHOICE" or len(options) > 1
    assert kind != "NUMERICAL" or all(o.text == "*" or _KEY.fullmatch(o.text) for o in options)
    return Gap(int(weight or 1), kind, options)


def _option(source):
    share = re.match(r"=|%(-?[\d.]+)%|", source)
    # Any bare # starts the feedback, even that of a numeric entity.
    answer, *feedback = re.split(r"(?<!\\)#", source[share.end() :], maxsplit=1)
    assert answer and not answer.endswith(("&", "&amp;", "\\"))
    worth = 1 if share[0] == "=" else float(share[1] or 0) / 100
    return Option(worth, _decoded(answer).strip(), _decoded("".join(feedback)))


def _decoded(source):
    """Entities are decoded once. \\~ keeps its backslash."""
    once = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), source)
    return once.replace(r"\}", "}").replace(r"\#", "#")
