"""The key: each question's answers and points, and then the trace's working of them."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from tracer.basics.addresses import Address
from tracer.basics.expressions import Numeral
from tracer.basics.kinds import Kind
from tracer.basics.sentences import (
    Sentence,
    _,
    capitalised,
    clauses,
    ngettext,
    pgettext,
)
from tracer.coursework.answers import LEAF, form_of, is_decision
from tracer.coursework.families import family_of
from tracer.coursework.marking.allowance import stated_rule
from tracer.coursework.model_answers import plainly, written
from tracer.coursework.papers.paper import Paper, story_for
from tracer.coursework.papers.sheet import heading, subtitle
from tracer.coursework.papers.wording import Wording, wording_of
from tracer.coursework.platforms.roster import shown_label
from tracer.coursework.questions.question import Question, points_phrase
from tracer.coursework.questions.registry import FIGURE
from tracer.document.blocks import Block, Document, Section, Step
from tracer.narration.common.data import data_step
from tracer.narration.narrator import Narrator, Part
from tracer.narration.story import Story
from tracer.narration.workings import ending_steps, step_name
from tracer.steps.families.worksheet import Worksheet

_BY_HAND = _("This question is marked by hand.")


def key_story(paper: Paper) -> Story:
    """The trace in enough detail to work every figure that is asked."""
    # A figure that is picked by its address may be one that only the full working shows.
    is_full = paper.answers.problem.settings.detail == "full" or any(
        question.kind is FIGURE for question in paper.questions
    )
    story = story_for(paper.answers, paper.terms, "full" if is_full else "steps")
    asks_gains = paper.asks_for(Kind.GAIN) or paper.asks_for(Kind.IMPURITY)
    if asks_gains and not all(story.tree_story(tree).shows_gains for tree in story.run.trees):
        return story_for(paper.answers, paper.terms, "full")
    return story


def key(paper: Paper, wording: Wording | None = None) -> Document:
    story = key_story(paper)
    rule = story.n.say(stated_rule(paper.follow_through) or ())
    marking = Step("marking", story.n.text(_("Marking")), (rule,))
    sections = [Section("", (data_step(story), marking))]
    wording = wording or wording_of(paper)
    for part, working in zip(wording.parts, _workings(story, paper), strict=True):
        answers = (block for q in part.questions for block in _answers(story.n, paper, q))
        # Whoever marks by hand needs the question as well.
        asked = (*part.text, story.n.say(_BY_HAND, tone="notice")) if part.is_marked_by_hand else ()
        opening = Step(f"answers{part.number}", (), (*asked, *answers, *part.solution))
        sections.append(Section(heading(part), (opening, *working)))
    return Document(
        wording.title,
        tuple(sections),
        subtitle(paper, pgettext("the worked answers", "Key")),
        is_compact=True,
        footer=shown_label(paper.student),
    )


def _workings(story: Story, paper: Paper) -> Iterator[list[Step]]:
    """Each part takes the steps up to its last one. A step that two share goes to the later."""
    needed = [
        {step_name(story, a) for q in part.questions for a in q.about} for part in paper.parts
    ]
    steps = [*story.start()]
    for number in range(1, paper.rounds + 1):
        steps += story.round(number)
    steps += ending_steps(story, set().union(*needed))
    owner = {name: index for index, names in enumerate(needed) for name in names}
    # Nothing follows from AdaBoost's last weights.
    unused = {Address(paper.rounds).named("weights")} - owner.keys()
    if paper.hands_out_trees:
        unused = {step.name for step in steps} - owner.keys()
    steps = [step for step in steps if step.name not in unused]
    taken = 0
    for index in range(len(needed)):
        own = [at + 1 for at, step in enumerate(steps) if owner.get(step.name) == index]
        end = max([taken, *own])
        yield steps[taken:end]
        taken = end


def _answers(n: Narrator, paper: Paper, question: Question) -> Iterator[Block]:
    labelling = partial(question.kind.label, paper.answers, question.place)
    for label, group in groupby(question.figures, labelling):
        entries = clauses(_entry(n, paper, address) for address in group)
        said = _("{label}: {answers}.", label=capitalised(label), answers=entries)
        yield n.answer(said, tone="notice")
    if (count := len(question.figures)) > 1:
        said = ngettext(
            "The {count} answer earns {share}.", "Each of the {count} answers earns {share}.", count
        )
        yield n.say(said.filled(share=points_phrase(question.points / count)), tone="aside")


def _entry(n: Narrator, paper: Paper, address: Address) -> Part:
    answers = paper.answers
    text, figure = written(answers, address, paper.terms), answers.figure_of(address)
    value, is_plain = answers.get(figure), text == plainly(answers, address, paper.terms)
    answer: Part = text
    if is_plain and form_of(figure, n.problem) == "number":
        answer = Numeral(text)
    elif is_plain and is_decision(figure) and value is not LEAF:
        answer = n.values.test(value)
    tag: Sentence | str | int = address.row or address.candidate
    if isinstance(answers.run, Worksheet):
        tag = family_of(n.problem).what_and_whose(answers, address)[1] or ""
    elif address.is_node:
        tag = ".".join(map(str, address.path or ())) or _("root")
    return _("({tag})\u00a0{answer}", tag=tag, answer=answer) if tag else answer
