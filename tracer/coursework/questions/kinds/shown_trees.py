"""Questions that hand the student a tree, to use or to prune. A variant shows its own."""

from collections.abc import Iterator

from tracer.basics.addresses import Address
from tracer.basics.errors import TracerError
from tracer.basics.expressions import Symbol
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised, listed
from tracer.coursework.answers import Answers
from tracer.coursework.figure_names import node_name, tree_name
from tracer.coursework.questions.blanks import with_blanks
from tracer.coursework.questions.kinds.models import NEW_ROWS
from tracer.coursework.questions.question import FIRST_TREE, WHOLE_MODEL, Question, QuestionKind
from tracer.document.blocks import Block, TreeDiagram, TreeNode, side_by_side
from tracer.narration.documents import story_of
from tracer.narration.narrator import Heading, Narrator, Part
from tracer.narration.story import Story
from tracer.narration.tree.gains import NodeScores
from tracer.narration.words import rows_phrase
from tracer.narration.workings import printed
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import walk

_MOST_TREES = 6


def _drawn(n: Narrator, root: PlacedNode, *, with_rows: bool) -> TreeDiagram:
    """`with_rows`, each node has its count of each class, or else its rows."""
    story = story_of(n.run, n.settings).tree_story(root.tree)

    def rows_in(node: PlacedNode) -> Part:
        if not len(node.rows):
            return _("no rows")
        if story.is_for_classes:
            return NodeScores(n, node, story.subject).class_weights(node.record.summary)
        return rows_phrase(n.numbers(node.draws()))

    def drawn(node: PlacedNode) -> TreeNode:
        above, test = node.parent and node.parent.record.best, node.record.best
        label = story.value(node.record.value)
        if node.children and test:
            label = _("{test}?", test=n.values.test(test))
        detail = n.text(rows_in(node)) if with_rows and len(n.data) else ()
        branch = n.values.branch(above, node.branch) if above else ""
        children = tuple(map(drawn, node.children))
        return TreeNode(str(node.place), n.text(label), detail, branch, children)

    return TreeDiagram(drawn(root))


def _new_rows(answers: Answers, place: Address) -> list[Address]:
    if len(answers.run.trees) > _MOST_TREES:
        raise TracerError(
            f"classify would show {len(answers.run.trees)} trees, and has room for {_MOST_TREES}. "
            "Lower n_estimators."
        )
    return list(NEW_ROWS.figures(answers, place)) if answers.run.trees else []


def _start_and_says(answers: Answers) -> list[Address]:
    """What a prediction needs besides the trees."""
    starts = (Address(score=tree.place.score, kind=Kind.INIT) for tree in answers.run.trees)
    says = (tree.place.of(Kind.ALPHA) for tree in answers.run.trees)
    return [a for a in dict.fromkeys([*starts, *says]) if answers.get(a) is not None]


class _Classify(QuestionKind):
    wants_new_rows = True

    def needs_growing(self, answers: Answers) -> bool:
        return False

    def shown(self, answers: Answers, place: Address) -> Iterator[Address]:
        if not answers.problem.settings.trees:
            for tree in answers.run.trees:
                yield from answers.nodes(tree.place)
                yield tree.place.root.of(Kind.LEAVES_LEFT)
            yield from _start_and_says(answers)

    def asking(self, n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
        # Trees that the recipe gives are on the sheet already.
        if not n.settings.trees:
            yield from self._model(n, answers)
        yield from NEW_ROWS.asking(n, answers, question)

    def _model(self, n: Narrator, answers: Answers) -> Iterator[Block]:
        uses_shares = n.settings.voting == "probability" or n.settings.missing == "fractional"
        roots = [PlacedNode.root(n.problem, tree) for tree in n.run.trees]
        drawings = [_drawn(n, root, with_rows=uses_shares) for root in roots]
        if not n.run.is_ensemble:
            yield n.say(_("This is the finished tree."))
            yield from drawings
            return
        yield n.say(_("These are the trees of the finished model."))
        names = (n.say(capitalised(tree_name(n.problem, root.place))) for root in roots)
        yield side_by_side(*zip(names, drawings, strict=True))
        if figures := _start_and_says(answers):
            stated = (_stated(n, address, answers.get(address)) for address in figures)
            yield n.say(_("The model has {figures}.", figures=listed(stated)), tone="notice")


def _stated(n: Narrator, address: Address, value: object) -> Sentence:
    letter: Symbol = n.letters.alpha[address.round] if address.round else n.letters.model[0]
    said = _("{letter} = {value}", letter=letter, value=printed(n, address, value))
    if address.score:
        return _("{figure} for {name}", figure=said, name=n.class_name(address.score - 1))
    return said


CLASSIFY = _Classify("classify", _("Using the model"), 2, WHOLE_MODEL, _new_rows, room=1)


def _weighed_by(answers: Answers) -> dict[Kind, Sentence]:
    """The figures that decide each split's fate, with their headers."""
    settings = answers.problem.settings
    if settings.prune == "pre":
        raise TracerError(
            'prune shows a grown tree, and prune = "pre" stops before there is one. Ask pruning '
            "instead, or take another method."
        )
    if settings.prune:
        raised = {Kind.BRANCH_ERRORS: _("Branch raised")} if answers.problem.raises_branches else {}
        return {Kind.LEAF_ERRORS: _("As a leaf"), Kind.SUBTREE_ERRORS: _("As a subtree"), **raised}
    if settings.ccp_alpha is not None:
        return {Kind.FIRST_ALPHA: _("Pruning alpha")}
    if settings.min_split_loss > 0:
        return {Kind.GAIN: _("Gain")}
    raise TracerError(
        "The question prune needs a recipe that prunes. Above [homework], set prune or ccp_alpha, "
        "or for xgboost min_split_loss."
    )


def _grown(answers: Answers, tree: Address) -> PlacedNode:
    root = answers.grown(tree)
    assert root
    return root


def _prunings(answers: Answers, tree: Address) -> list[Address]:
    """From the bottom up and from left to right, as they are weighed."""
    kinds = _weighed_by(answers)

    def splits(node: PlacedNode) -> list[Address]:
        below = (place for child in node.children for place in splits(child))
        return [*below, node.place] if node.children else []

    figures = [node.of(kind) for node in splits(_grown(answers, tree)) for kind in kinds]
    return [*figures, tree.root.of(Kind.LEAVES_LEFT)] if figures else []


_PRUNING_TASKS = {
    Kind.LEAF_ERRORS: _(
        "Prune this tree. For each split, give its node's errors as a leaf, and as a subtree once "
        "all below it is pruned."
    ),
    Kind.BRANCH_ERRORS: _(
        "Prune this tree. Once all below a node is pruned, give its errors as a leaf, as a "
        "subtree, and with its heaviest branch raised."
    ),
    Kind.FIRST_ALPHA: _("Prune this tree. First give each split's pruning alpha, before any cut."),
    Kind.GAIN: _("Prune this tree. First give each split's gain."),
}


class _Prune(QuestionKind):
    def needs_growing(self, answers: Answers) -> bool:
        """Costs and gains are in the criterion's terms, but errors are not."""
        return not answers.problem.settings.prune

    def shown(self, answers: Answers, place: Address) -> Iterator[Address]:
        for at, node in walk(_grown(answers, place).record, place.root):
            yield at.of(Kind.SPLIT if node.children else Kind.VALUE)
            yield at.of(Kind.ROWS)

    def asking(self, n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
        kinds, count = _weighed_by(answers), question.place.root.of(Kind.LEAVES_LEFT)
        yield n.say([_PRUNING_TASKS[kind] for kind in kinds if kind in _PRUNING_TASKS][-1])
        figures = [address for address in question.figures if address != count]
        nodes = list(dict.fromkeys(address.node for address in figures))
        tests = [n.values.test(answers.get(node.of(Kind.SPLIT))) for node in nodes]
        names = Heading(_("Node"), [capitalised(node_name(node)) for node in nodes])
        table = n.table([names, Heading(_("Split"), tests)])
        yield _drawn(n, _grown(answers, question.place), with_rows=True)
        yield with_blanks(table, kinds.values(), [at.of(kind) for at in nodes for kind in kinds])
        if count in question.figures:
            yield n.say(_("How many leaves does the pruned tree have?"))

    def solution(self, story: Story, answers: Answers, question: Question) -> Iterator[Block]:
        root = answers.node(question.place.root)
        assert root
        yield story.n.say(_("Pruning leaves this tree:"))
        yield _drawn(story.n, root, with_rows=True)


PRUNE = _Prune("prune", _("Pruning"), 4, FIRST_TREE, _prunings, room=3)
