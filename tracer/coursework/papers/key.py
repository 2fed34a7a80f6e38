"""The key: each question's answers and points, and then the trace's working of them."""

from collections.abc import Iterator
from itertools import groupby

from tracer.basics import addresses
from tracer.basics.expressions import Numeral
from tracer.coursework.answers import form_of, in_tree
from tracer.coursework.figure_names import described, where, written
from tracer.coursework.papers.paper import FIGURE, Paper, Question, points_phrase
from tracer.coursework.papers.sheet import title_of
from tracer.coursework.papers.working import ending_steps, step_name, story_for
from tracer.coursework.questions.asking import heading
from tracer.document.blocks import Block, Document, Section, Step
from tracer.narration.common.data import data_step
from tracer.narration.narrator import Narrator, Part, joined
from tracer.narration.story import Story
from tracer.narration.words import capital


def key(paper: Paper) -> Document:
    # A figure that is picked by its address may be one that only the full working shows.
    is_full = paper.answers.problem.settings.detail == "full" or any(
        question.kind == FIGURE for question in paper.questions
    )
    story = story_for(paper.answers, paper.terms, "full" if is_full else "steps")
    sections = [Section("", (data_step(story.n, len(story.n.data)),))]
    for number, working in enumerate(_workings(story, paper), start=1):
        answers = Step(f"answers{number}", (), tuple(_answers(story.n, paper, number)))
        sections.append(Section(heading(paper, number), (answers, *working)))
    subtitle = " · ".join(filter(None, ["Key", paper.student, points_phrase(paper.points)]))
    return Document(title_of(paper, story), tuple(sections), subtitle)


def _workings(story: Story, paper: Paper) -> Iterator[list[Step]]:
    """Each question takes the steps up to its last one. A step that two share goes to the later."""
    needed = [{step_name(story, address) for address in q.figures} for q in paper.questions]
    steps = [*story.start()]
    for number in range(1, paper.rounds + 1):
        steps += story.round(number)
    steps += ending_steps(story, set().union(*needed))
    owner = {name: index for index, names in enumerate(needed) for name in names}
    # Nothing follows from AdaBoost's last weights.
    unused = {f"{addresses.in_round(paper.rounds)}weights"} - owner.keys()
    steps = [step for step in steps if step.name not in unused]
    taken = 0
    for index in range(len(needed)):
        own = [at + 1 for at, step in enumerate(steps) if owner.get(step.name) == index]
        end = max([taken, *own])
        yield steps[taken:end]
        taken = end


def _answers(n: Narrator, paper: Paper, number: int) -> Iterator[Block]:
    question = paper.questions[number - 1]
    for label, group in groupby(question.figures, lambda a: _label(n, paper, question, a)):
        entries = (_entry(n, paper, address) for address in group)
        yield n.answer(f"{label}: ", joined(entries, "; "), ".", tone="notice")
    if len(question.figures) > 1:
        share = points_phrase(question.points / len(question.figures))
        yield n.say(f"Each of the {len(question.figures)} answers earns {share}.", tone="aside")


def _label(n: Narrator, paper: Paper, question: Question, address: str) -> str:
    """What a run of answers has in common."""
    if question.kind == "tree":
        return "Nodes"
    if "candidate" in address and question.kind == "split":
        return f"The {n.problem.criterion.gain_noun} of each candidate"
    words = described(paper.answers, address).replace(where(n.problem, question.prefix), "", 1)
    row = addresses.number_in(address, "row")
    return capital(words.replace(f" for row {row}", ", by row"))


def _entry(n: Narrator, paper: Paper, address: str) -> Part:
    answers = paper.answers
    text, figure = written(answers, address, paper.terms), answers.figure_of(address)
    answer: Part = Numeral(text) if form_of(figure, n.problem) == "number" else text
    node, place = answers.node(figure), in_tree(address)
    if node and node.children and node.record.best and figure == f"{node.address}.split":
        answer = n.values.test(node.record.best)
    if place and not place[2]:
        return f"({'.'.join(map(str, place[1])) or 'root'})\u00a0", answer
    number = addresses.number_in(address, "row") or addresses.number_in(address, "candidate")
    return (f"({number})\u00a0", answer) if number else answer
