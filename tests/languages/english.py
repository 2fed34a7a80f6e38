"""The words in ASCII letters that a file shows its reader."""

import io
import json
import re
import zipfile
import zlib
from base64 import b64decode
from functools import cache
from html.parser import HTMLParser
from xml.etree import ElementTree

from tracer.languages.templates import uses

# What every language writes alike: functions, the names that rpart prints, and files to open.
_EVERYWHERE = re.compile(
    r"\b(?:ln|log|lim|exp|sqrt|sign|median|min|max|CP|nsplit|rel error|xerror|xstd)(?![a-z])"
    r"|scikit-learn|XGBoost|\baddress\W+answer\b|\bedition: v\w+|\bstudent: [\w ]*|variant-\d+"
)
_ADDRESS = re.compile(r"\b[a-z]+\d*(?:[._][a-z\d_]+)+|\b(?:init|root|round\d+)\b")
_FOR_MACHINES = re.compile(r"\.png$|\.rels$|docProps|manifest")
_READ_ALOUD = ("aria-label", "title", "alt", "placeholder")
_TEX_MARKUP = re.compile(
    r"(?<!\\)%.*|\(current bounding box[^)]*\)"
    r"|\\(?:begin|end|\w*color|label|setcounter|value|thispagestyle|addlegendimage|tracerset\w+)\{[^{}]*\}"
    r"|\b(?:node|at|plus|minus|to)\b(?=\s*[\[({\d;-])|\\[a-zA-Z@]+|\dfill?\b"
)
_TEX_OPTIONS = re.compile(r"\[(?:[^][]|\[[^][]*\])*\]")


def english_in(name, content, allowed=()):
    """A file is read by its ending. One of a new kind counts as plain text, markup and all."""
    text = _ADDRESS.sub(" ", _EVERYWHERE.sub(" ", shown_by(name, content)))
    # Single letters are symbols.
    words = re.findall(r"(?<![^\W\d_])[A-Za-z]{2,}(?![À-ſ])", text)
    return set(words) - {word for text in allowed for word in re.findall("[A-Za-z]+", text)}


def shown_by(name, content):
    ending = name.rpartition(".")[2]
    if ending in ("zip", "xlsx"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            inner = (n for n in archive.namelist() if not _FOR_MACHINES.search(n))
            return "\n".join(shown_by(one, archive.read(one)) for one in inner)
    text = content.decode("utf-8-sig") if isinstance(content, bytes) else content
    if ending in ("html", "svg"):
        return _Markup(text).shown
    if ending == "xml":
        return "\n".join(_in_xml(ElementTree.fromstring(text)))
    if ending == "md":
        # A drawn tree spells its signs in ASCII.
        return _in_latex(re.sub(r"</?[a-z]+[^<>]*>|```\w*| in (?=\{)", " ", text))
    if ending == "tex":
        return _in_latex(text)
    return text


def _in_xml(root):
    """A workbook's cells, and a quiz's titles and its HTML, whose formulas are TeX."""
    for element in root.iter():
        tag, text = element.tag.rpartition("}")[2], element.text or ""
        if tag == "file" and element.get("name").endswith(".svg"):
            yield shown_by(".svg", b64decode(text))
        elif tag in ("t", "title"):
            yield text
        elif tag in ("text", "mattext") and not text.startswith("$course$"):
            yield _in_latex(re.sub(r"\{\d*:[A-Z]+:", " ", _Markup(text).shown))
        yield element.get("title", "")


def _in_script(contents):
    """A practice page unpacks its problems, and has its words, from JSON."""
    yield from (re.sub(r"\{\w+\}", "", words) for words in contents["words"].values())
    for packet in contents["problems"]:
        problem = json.loads(zlib.decompress(b64decode(packet)))
        yield _Markup(problem["markup"]).shown
        yield from re.findall(r'"([^"]*)"[],}]', json.dumps(problem["gaps"], ensure_ascii=False))


def _in_latex(source):
    """Definitions show nothing, and of options only those that hold words of a chart."""
    source = source.partition(r"\begin{document}")[2] or source
    source = re.sub(r"(?s)\\edef\\tracerrestore.*?\n\n", "", source)
    labels = re.findall(r"(?:label|labels|title)=\{(.*?)\}(?=,|\])", source)
    text = _TEX_MARKUP.sub(" ", "\n".join([_TEX_OPTIONS.sub(" ", source), *labels]))
    # What is left of the markup, such as a table's "lrr", is no word of ours.
    return re.sub("[A-Za-z]+", lambda word: word[0] * (word[0].lower() in _vocabulary()), text)


@cache
def _vocabulary():
    sentences = (re.sub(r"\{\w+\}", "", use.key.singular) for use in uses())
    return set(re.findall("[a-z]+", " ".join(sentences).lower()))


class _Markup(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.texts, self.is_code, self.is_json = [], False, False
        self.feed(source)
        self.shown = "\n".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.is_code, self.is_json = tag in ("script", "style"), ("id", "contents") in attributes
        self.texts += [value or "" for name, value in attributes if name in _READ_ALOUD]

    def handle_endtag(self, tag):
        self.is_code = self.is_json = False

    def handle_data(self, data):
        if self.is_json:
            self.texts += _in_script(json.loads(data))
        elif not self.is_code:
            self.texts.append(data)
