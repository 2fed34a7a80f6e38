"""A homework's variants as quizzes: what is refused, and what the teacher is warned of."""

from tracer.basics.errors import TracerError
from tracer.coursework.online.forms import QuizForm, form_on
from tracer.coursework.outputs import Batch
from tracer.coursework.platforms import roster
from tracer.coursework.questions.question import points_phrase
from tracer.coursework.variants.fairness import doubtful_decisions


def forms_of(batch: Batch, *, takes_fractions: bool) -> list[QuizForm]:
    if list(batch.stems) != [person.name for person in roster.numbered(len(batch.stems))]:
        raise TracerError(
            "A quiz or a practice page hands out its own variants, so it has no use for a roster. "
            f"Give --variants {len(batch.stems)} instead."
        )
    forms = [form_on(paper, takes_fractions=takes_fractions) for paper in batch.papers]
    open_papers = (paper for paper in batch.papers if not paper.terms.has_tie_rule)
    ties = (a for paper in open_papers for fault, a in doubtful_decisions(paper) if fault == "ties")
    if tie := next(ties, None):
        batch.warn(
            f"No rule settles the tie at {tie}, and later answers can follow only one side of it. "
            "Variants would avoid ties."
        )
    return forms


def marked_forms(batch: Batch, platform: str) -> list[QuizForm]:
    forms = forms_of(batch, takes_fractions=False)
    if not all(form.points for form in forms):
        raise TracerError(
            f"{platform} would have nothing to mark. Ask for some figures, and give them points."
        )
    if by_hand := [str(part.number) for part in forms[0].parts if part.is_by_hand]:
        which = f"question {by_hand[0]}" if len(by_hand) == 1 else f"questions {', '.join(by_hand)}"
        batch.warn(
            f"{platform} can't mark drawings or prose, so students are told to do {which} on "
            f"paper. The quiz itself is worth {points_phrase(forms[0].points)}."
        )
    return forms
