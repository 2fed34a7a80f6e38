"""What a browser would make of some HTML, without one."""

import re
from html.parser import HTMLParser

# MathJax's delimiters, which it finds only within one run of text.
_MATHS = re.compile(r"\\\((.*?)\\\)|\\\[(.*?)\\\]|\$\$(.*?)\$\$", re.DOTALL)


class Rendered(HTMLParser):
    """`runs` are the texts between tags. In `rows`, a cell with an <input> is an underscore."""

    def __init__(self, markup):
        super().__init__()
        self.runs, self.tags, self.rows, self._is_in_cell = [], set(), [], False
        self.feed(markup)
        self.close()

    @property
    def text(self):
        return "".join(self.runs)

    @property
    def maths(self):
        return ["".join(found) for run in self.runs for found in _MATHS.findall(run)]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")
            self._is_in_cell = True
        elif tag == "input":
            self.handle_data("_")

    def handle_endtag(self, tag):
        self._is_in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.runs.append(data)
        if self._is_in_cell:
            self.rows[-1][-1] += data


def text_of(markup):
    return Rendered(markup).text
