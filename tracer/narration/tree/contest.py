"""The working of C4.5 at a node: each feature's cuts and offer, and which offers may win."""

from collections.abc import Iterator, Sequence

from tracer.basics.arithmetic import decimal_text
from tracer.basics.expressions import Call, Numeral, Words
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised, in_turn, listed, ngettext, pgettext
from tracer.document.blocks import Block, side_by_side
from tracer.narration.figures.printing import constant
from tracer.narration.figures.sums import summed
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.tree.c45 import cut_rules, has_numbers, has_one_table, has_plain_cuts
from tracer.narration.tree.gains import NodeScores
from tracer.narration.tree.missing import KnownRowsTable, as_weight, weight_spelling
from tracer.narration.words import quoted, signed
from tracer.scoring import c45
from tracer.scoring.c45 import Offer
from tracer.scoring.splits import Multiway, Split, Threshold
from tracer.steps import divided
from tracer.steps.nodes import PlacedNode

# With more classes, a table of cuts has no room for each side's.
_CLASSES_BY_SIDE = 3


class BranchTable(KnownRowsTable):
    """As far as the gain. What is made of the gains has a table of its own."""

    def columns(self) -> Iterator[Heading]:
        *first, _split_information, _ratio = super().columns()
        return iter(first)

    def notes(self) -> Iterator[Sentence | None]:
        yield _caption(self.n, _("Each candidate's branches, and its gain."))
        yield from super().notes()


def _caption(n: Narrator, said: Sentence) -> Sentence | None:
    """Every node has the same tables, so in brief only the first of a kind says what it is."""
    return said if not n.is_brief or n.is_for_slides or n.once(str(said)) else None


class Contest:
    """What each feature offers a node, and which of the offers may win."""

    def __init__(self, scores: NodeScores) -> None:
        self.scores, self.n, self.node = scores, scores.n, scores.node

    def _name(self, offer: Offer) -> str:
        return self.n.data.features[offer.feature].name

    def first_feature(self, split: Split) -> Sentence | None:
        """What the working of a gain starts from, where it comes before any table."""
        n, scores, parts = self.n, self.scores, divided.assessment(self.node, split)
        branches = (
            _(
                "{branch} ({classes}) with {equation}",
                branch=n.values.branch(split, at),
                classes=scores.class_weights(child),
                equation=n.equals(scores.symbol, scores.impurity_format(child.impurity)),
            )
            for at, child in enumerate(parts.children)
            if child and child.weight
        )
        said = _("Take {test} first. Its branches are {branches}.")
        known = _("Together, these are the rows whose value is known: {classes}.")
        return in_turn(
            said.filled(test=quoted(n.values.test(split)), branches=listed(branches)),
            known.filled(classes=scores.class_weights(parts.known)) if parts.unknown else None,
        )

    def cuts(self) -> Iterator[Block]:
        n, node = self.n, self.node
        offers, note = shown_offers(n, node, [o for o in node.offers if o.cuts and o.split])
        is_first = has_one_table(n) and has_numbers(n) and n.is_example("cut rules", node.place)
        rules = cut_rules(n, is_abridged=True) if is_first else None
        if offers and (n.is_full or n.is_example("cuts", node.place)):
            for offer in n.examples(offers):
                yield from self._one_feature(offer, rules)
            if rest := offers[len(n.examples(offers)) :]:
                said = _("The same is done for {features}.")
                yield n.say(said.filled(features=listed(map(self._name, rest))))
        elif rules:
            yield n.say(rules)
        if offers:
            yield from (
                self._least_sides(offers) if has_one_table(n) else [self._cuts_table(offers, note)]
            )
        yield from self._threshold_remark(offers)

    def _least_sides(self, offers: Sequence[Offer]) -> Iterator[Block]:
        """Where a side needs more weight than a leaf does."""
        n, by_least = self.n, dict[float, list[str]]()
        for offer in offers:
            if offer.cuts and offer.cuts.least != n.problem.least_in_leaf:
                by_least.setdefault(offer.cuts.least, []).append(self._name(offer))
        for least, names in by_least.items():
            said = _("Each side of a cut needs a weight of {least} or more here.")
            if len(names) < len(offers):
                said = _("Each side of a cut of {features} needs a weight of {least} or more here.")
            yield n.answer(said.filled(least=as_weight(n, least), features=listed(names)))

    def _cuts_table(self, offers: Sequence[Offer], note: Sentence | None) -> Block:
        n, spell = self.n, self.scores.impurity_format
        cuts = [offer.cuts for offer in offers if offer.cuts]
        least = weight_spelling(n, [each.least for each in cuts])
        headings = [
            Heading(_("Feature"), list(map(self._name, offers))),
            answers(_("Least side"), [least(each.least) for each in cuts]),
            answers(_("Cuts allowed"), [len(each.gains) for each in cuts]),
            answers(_("Best cut"), [_between(each, each.best) for each in cuts]),
            answers(_("Threshold"), [self._threshold(offer) for offer in offers]),
            answers(self.scores.information, [spell(each.gains[each.best]) for each in cuts]),
            answers(self.scores.charge, [spell(offer.charge) for offer in offers]),
        ]
        caption = _("Each numeric feature's best cut, and its charge.")
        return n.table(headings, in_turn(_caption(n, caption), note))

    def _threshold_remark(self, offers: Sequence[Offer]) -> Iterator[Block]:
        for offer in offers:
            split, cuts = offer.split, offer.cuts
            assert isinstance(split, Threshold) and cuts
            if split == self.node.record.best and split.value != cuts.lower[cuts.best]:
                yield self.n.answer(
                    _(
                        "The best cut in {feature} lies between {lower} and {upper}, with its "
                        "middle at {middle}. The largest {feature} in the whole data table that "
                        "is not above {middle} is {threshold}, so that is the threshold.",
                        lower=_value(cuts.lower[cuts.best]),
                        upper=_value(cuts.upper[cuts.best]),
                        feature=self._name(offer),
                        threshold=self._threshold(offer),
                        middle=_value(cuts.midpoint),
                    )
                )

    def _one_feature(self, offer: Offer, rules: Sentence | None) -> Iterator[Block]:
        n, cuts, scores = self.n, offer.cuts, self.scores
        assert cuts
        count, spell = len(cuts.gains), scores.impurity_format
        others = (-cuts.gains).argsort(kind="stable")[: n.room.candidates].tolist()
        shown = sorted(list(dict.fromkeys([cuts.best, *others]))[: n.room.candidates])
        said = ngettext(
            "{feature} has {count} cut that leaves a weight of at least {least} on each side:",
            "{feature} has {count} cuts that leave a weight of at least {least} on each side:",
            count,
            feature=self._name(offer),
            least=as_weight(n, cuts.least),
        )
        showing = ngettext(
            "Showing {shown} of {count} cut, the best",
            "Showing {shown} of {count} cuts, the best",
            count,
        )
        headings = [
            Heading(
                _("Cut in {feature}", feature=self._name(offer)),
                [_between(cuts, index) for index in shown],
            ),
            *self._sides(offer.feature, cuts, shown),
            answers(scores.information, [spell(cuts.gains[index]) for index in shown]),
        ]
        table = n.table(headings, n.left_out(len(shown), showing), [shown.index(cuts.best)])
        working = Call("log", (Numeral(str(count)),), Numeral("2")) / scores.terms.total_weight
        charge = n.work(scores.charge[Words(self._name(offer))], working, spell(offer.charge))
        if rules:
            example = ngettext(
                "{feature} has {count} allowed cut, so its charge is:",
                "{feature} has {count} allowed cuts, so its charge is:",
                count,
                feature=self._name(offer),
            )
            tried = _(
                "{feature} is numeric, so its values are sorted, and a cut is tried between each "
                "neighbouring pair.",
                feature=self._name(offer),
            )
            yield side_by_side([n.say(in_turn(tried, rules, example)), *charge], table)
        else:
            yield from (n.say(said), *n.beside_in_brief(table, charge))

    def _sides(self, feature: int, cuts: c45.Cuts, shown: Sequence[int]) -> Iterator[Heading]:
        """What each cut's gain comes from."""
        n, scorer = self.n, self.node.scorer
        if len(n.class_names) > _CLASSES_BY_SIDE:
            yield Heading(_("Weight below"), [as_weight(n, cuts.below[at]) for at in shown])
            return
        splits = (Threshold(feature, float(cuts.lower[at])) for at in shown)
        parts = zip(*(scorer.divide(split, self.node.rows) for split in splits), strict=True)
        sides = pgettext("a cut", "below"), pgettext("a cut", "above")
        for side, own in zip(sides, parts, strict=True):
            weights = [scorer.summarise(rows).centre for rows in own]
            for code, name in enumerate(n.class_names):
                header = _("{side}: {name}", side=side, name=name)
                cells = [self.scores.class_weight(each[code]) for each in weights]
                yield Heading(header, cells, tiers=(side, name))

    def _threshold(self, offer: Offer) -> Part:
        assert isinstance(offer.split, Threshold)
        return Numeral(self.n.values.threshold(offer.split))

    def choice(self) -> Iterator[Block]:
        n, node, scores = self.n, self.node, self.scores
        candidates, spell = divided.candidates_among(node.offers), scores.impurity_format
        average = c45.average_gain(candidates)
        if average is not None and len(candidates) > 1:
            counted = [each for each in candidates if not each.has_many_values]
            gains = [each.gain for each in counted]
            if n.is_tight and not node.parent and len(counted) <= n.room.terms:
                features = listed(map(self._name, counted))
                yield n.answer(_("The average is taken over {features}:", features=features))
            working = summed(n, gains, spell) / len(gains)
            is_net = any(offer.cuts for offer in node.offers)
            name = Words(str(_("Average net gain") if is_net else capitalised(_("average gain"))))
            address = node.place.of(Kind.AVERAGE_GAIN)
            yield from n.work(
                name, working if len(gains) > 1 else None, spell(average), address=address
            )
        offers, note = shown_offers(n, node, [offer for offer in node.offers if offer.split])
        if offers and not has_one_table(n):
            yield self._table(offers, average, note)
        if remarks := in_turn(*self._remarks(candidates, average)):
            yield n.answer(remarks)

    def _table(self, offers: Sequence[Offer], average: float | None, note: Part) -> Block:
        n, node, scores, spell = self.n, self.node, self.scores, self.scores.impurity_format
        ratios = dict(zip(node.listing.features.tolist(), node.listing.gains, strict=True))
        is_charged = any(offer.charge for offer in offers)

        def spread(offer: Offer) -> Part:
            assert offer.split
            return spell(divided.assessment(node, offer.split).split_information)

        def standing(offer: Offer) -> Sentence:
            if offer.fault:
                return _("no: nothing is left")
            if average is None:
                return _("no: there is no average")
            return _("yes") if c45.reaches(offer, average) else _("no: below the average")

        gain = scores.information - self.scores.charge if is_charged else scores.information
        headings = [
            Heading(_("Split"), [n.values.test(offer.split) for offer in offers if offer.split]),
            answers(gain, [spell(offer.gain) for offer in offers]),
            answers(scores.split_information, ["–" if o.fault else spread(o) for o in offers]),
            answers(
                _("Gain ratio"),
                ["–" if o.fault else scores.gain_format(ratios[o.feature]) for o in offers],
            ),
            answers(_("May it win?"), map(standing, offers)),
        ]
        chosen = [
            at for at, o in enumerate(offers) if node.children and o.split == node.record.best
        ]
        caption = _("The choice: of the splits that may win, the largest gain ratio.")
        return n.table(headings, in_turn(_caption(n, caption), note), chosen)

    def _remarks(self, candidates: Sequence[Offer], average: float | None) -> Iterator[Sentence]:
        n, node, least = self.n, self.node, self.n.problem.least_in_leaf

        def names(offers: Sequence[Offer]) -> Part:
            if len(offers) <= n.room.candidates:
                return listed(map(self._name, offers))
            return ngettext("{count} feature", "{count} features", len(offers))

        spent = set(_parted_above(node)) if n.is_brief else ()
        if thin := [o for o in node.offers if o.fault == "branches" and o.feature not in spent]:
            yield ngettext(
                "{features} does not have two branches with a weight of {least} or more.",
                "{features} do not have two branches with a weight of {least} or more.",
                len(thin),
                least=least,
                features=names(thin),
            )
        if uncut := [offer for offer in node.offers if offer.fault == "no_cut"]:
            said = ngettext(
                "{features} has no cut that the rules allow.",
                "{features} have no cut that the rules allow.",
                len(uncut),
            )
            if has_plain_cuts(n):
                said = ngettext(
                    "{features} has no cut that leaves a weight of {least} on each side.",
                    "{features} have no cut that leaves a weight of {least} on each side.",
                    len(uncut),
                    least=least,
                )
            yield said.filled(features=names(uncut))
        if many := [offer for offer in candidates if offer.has_many_values]:
            yield _(
                "Too many categories to count in the average: {features}.", features=names(many)
            )
        if average is None:
            return
        winner = next((o for o in candidates if o.split == node.record.best), None)
        top = max(candidates, key=lambda offer: offer.ratio)
        if winner and top.ratio > winner.ratio + c45.EQUAL and not c45.reaches(top, average):
            said = _("{feature} has the largest ratio, but its gain is below the average.")
            if top.charge:
                said = _("{feature} has the largest ratio, but its net gain is below the average.")
            yield said.filled(feature=self._name(top))
        if near := [
            o for o in candidates if o.gain < average - c45.EQUAL and c45.reaches(o, average)
        ]:
            yield _(
                "Below the average by no more than {slight}, which is allowed: {features}.",
                slight=constant(c45.SLIGHT),
                features=names(near),
            )
        if winner and has_one_table(n) and not (node.parent or node.tied or n.givens):
            said = _("Of the candidates that compete, {feature} has the largest gain ratio.")
            if [o for o in candidates if c45.reaches(o, average)] == [winner]:
                said = _("Only {feature} reaches the average.")
            yield said.filled(feature=self._name(winner))


def shown_offers(
    n: Narrator, node: PlacedNode, offers: Sequence[Offer]
) -> tuple[list[Offer], Sentence | None]:
    """The winner and the best of the others, in the table's order."""
    ranked = sorted(offers, key=lambda o: (o.split != node.record.best, bool(o.fault), -o.ratio))
    shown = sorted(ranked[: n.room.candidates], key=lambda offer: offer.feature)
    showing = ngettext(
        "Showing {shown} of {count} feature, the best",
        "Showing {shown} of {count} features, the best",
        len(offers),
    )
    return shown, n.left_out(len(shown), showing)


def _parted_above(node: PlacedNode) -> Iterator[int]:
    """The features that have only one category left here."""
    while node.parent:
        node = node.parent
        if isinstance(split := node.record.best, Multiway):
            yield split.feature


def _value(value: float) -> str:
    return signed(decimal_text(float(f"{value:.12g}")))


def _between(cuts: c45.Cuts, index: int) -> Sentence:
    return _("{lower} to {upper}", lower=_value(cuts.lower[index]), upper=_value(cuts.upper[index]))
