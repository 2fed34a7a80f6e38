"""Rules from their text. It is parsed, and never run as code.

rules  rule, rule, …
rule   parts joined by or, xor and and, which bind ever more tightly
part   not part | (rule) | x > 2 | 1 < x <= 2 | c = red | c in {red, blue} | column | true | false
"""

import re
from collections.abc import Sequence

from tracer.basics import limits
from tracer.basics.errors import TracerError, blaming, did_you_mean
from tracer.data.dataset import Variable
from tracer.data.table import quoted, tidy
from tracer.data.words import SIGN, index_of, leading_names, members_of, number_in, plain_sign
from tracer.scoring.rules import Compound, Constant, Predictions, Rule, Test
from tracer.scoring.splits import TESTS

_JOINS = {"or": r"or\b|\|\|?|∨", "xor": r"xor\b|⊕", "and": r"and\b|&&?|∧"}
_END = r"\s*(?:$|[,;)&|∧∨⊕])|\s+(?:and|or|xor)\b"
_NUMBER = r"[-−+]?[\d.][\d./]*(?:e[-+]?\d+)?"
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_FORMS = 'Write a learner as a column, or as a rule such as "x > 2" or "not colour = red".'


def read_rules(text: str, features: Sequence[Variable]) -> list[Rule]:
    with blaming(f"In the learner {quoted(text)},"):
        if len(text) > limits.RULE_CHARACTERS:
            raise TracerError(f"it is past the limit of {limits.RULE_CHARACTERS:,} characters.")
        return _Reader(tidy(text), features).rules()


class _Reader:
    """`rest` is the text that is still to be read."""

    def __init__(self, text: str, features: Sequence[Variable]) -> None:
        self.rest, self.features = text, features
        self.indices = {feature.name: index for index, feature in enumerate(features)}

    def rules(self) -> list[Rule]:
        rules = [self._joined(0, 0)]
        while self._take("[,;]"):
            rules.append(self._joined(0, 0))
        if self.rest:
            raise TracerError(f"{quoted(self.rest)} is left over. Join tests with and or or.")
        return rules

    def _take(self, pattern: str) -> re.Match[str] | None:
        if found := re.match(pattern, self.rest, re.IGNORECASE):
            self.rest = self.rest[found.end() :].lstrip()
        return found

    def _joined(self, level: int, depth: int) -> Rule:
        if level == len(_JOINS):
            return self._part(depth)
        word, parts = list(_JOINS)[level], [self._joined(level + 1, depth)]
        while self._take(_JOINS[word]):
            parts.append(self._joined(level + 1, depth))
        return Compound(word, tuple(parts)) if parts[1:] else parts[0]

    def _part(self, depth: int) -> Rule:
        """A column's own name beats any word of ours, but only in the same capitals."""
        if depth > limits.RULE_DEPTH:
            raise TracerError(f"brackets and nots are past the limit of {limits.RULE_DEPTH} deep.")
        name = self._name()
        if name is None or not self.rest.startswith(name):
            if self._take(r"not\b|[¬!~]"):
                return Compound("not", (self._part(depth + 1),))
            if constant := self._take(rf"(true|false)(?={_END})"):
                return Constant(constant[1].lower() == "true")
        if name is None and self._take(r"\("):
            inner = self._joined(0, depth + 1)
            if not self._take(r"\)"):
                raise TracerError("a bracket is not closed.")
            return inner
        bound = None if name else self._take(rf"({_NUMBER})\s*(<=|>=|[<>≤≥])")
        return self._tests(bound)

    def _name(self) -> str | None:
        for name in leading_names(self.rest, self.indices):
            after = self.rest[len(name) :]
            if SIGN.match(after) or re.match(_END, after, re.IGNORECASE):
                return name
        return None

    def _tests(self, bound: re.Match[str] | None) -> Rule:
        """`bound` is any number and sign that came before the column's name."""
        name = self._name()
        if name is None:
            word = SIGN.split(re.split(_END, self.rest, flags=re.IGNORECASE)[0])[0]
            if not word:
                raise TracerError(f"a column's name is missing. {_FORMS}")
            hint = did_you_mean(word, self.indices)
            raise TracerError(f"{quoted(word)} names no column of features. {hint} {_FORMS}")
        index, after = self.indices[name], self.rest[len(name) :]
        tests = [self._test(index, _MIRRORED[plain_sign(bound[2])], bound[1])] if bound else []
        sign = SIGN.match(after)
        self.rest = after[sign.end() if sign else 0 :].lstrip()
        if sign:
            tests.append(self._test(index, plain_sign(sign[1]), self._operand(index)))
        if len(tests) > 1:
            return Compound("and", tuple(tests))
        return tests[0] if tests else Predictions(index, name)

    def _operand(self, index: int) -> str:
        """A category may hold anything, so those that are known are tried first."""
        known = map(re.escape, leading_names(self.rest, self.features[index].categories or ()))
        forms = "|".join([*known, r"\{.*?\}", r"\[.*?\]", '".*?"', "'.*?'", ".*?"])
        found = self._take(rf"({forms})(?={_END})")
        return found[1] if found else ""

    def _test(self, index: int, sign: str, operand: str) -> Test:
        name, categories = self.features[index].name, self.features[index].categories
        if categories and sign in TESTS:
            raise TracerError(f'{name} holds categories, so write "{name} = {categories[0]}".')
        words = members_of(operand, categories or ()) if sign.endswith("in") else (operand,)
        values, texts = [], []
        for word in words or ("",):
            value = number_in(word) if categories is None else index_of(word, categories)
            if value is None and categories:
                hint = did_you_mean(word, categories)
                raise TracerError(f"{name} has no category {quoted(word)}. {hint}")
            if value is None:
                raise TracerError(f"{name} holds numbers, and {quoted(word)} is none.")
            values.append(value)
            texts.append(categories[int(value)] if categories else word.replace("-", "−"))
        written = f"{{{', '.join(texts)}}}" if sign.endswith("in") else texts[0]
        return Test(index, name, sign, tuple(values), written)
