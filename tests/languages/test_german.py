"""The German catalogue: its cases, and the words that students type."""

import pytest

import tracer
from tracer.basics.addresses import read_address
from tracer.basics.sentences import FORM, PLACE, _, listed
from tracer.coursework.marking.reading.replies import readings_of
from tracer.languages import catalogues, speaking
from tracer.scoring.criteria import CRITERIA


def test_every_form_that_is_asked_for_is_one_that_a_term_has():
    """A misspelt form would silently give a term without its article."""
    texts = [text for each in catalogues.shipped("de").file.translations.values() for text in each]
    asked = {form.lower() for text in texts for _name, form in PLACE.findall(text)}
    assert asked - {"", "*", "label"} == {form for text in texts for form in FORM.findall(text)}


@pytest.mark.parametrize("criterion", CRITERIA.values())
def test_a_criterions_terms_have_the_forms_that_its_sentences_ask_for(criterion):
    with speaking("de"):
        for term, forms in (
            (criterion.noun, "nom acc dat gen"),
            (criterion.gain_noun, "nom acc dat best max"),
        ):
            assert all(term.parts(form) != term.parts() for form in forms.split())


def test_a_case_reaches_every_term_of_a_sentence():
    error = _("the {impurity} of {node}", impurity=_("mean squared error"), node=_("the root"))
    figures = [_("{figure} in {round}", figure=error, round=_("round {number}", number=2))]
    with speaking("de"):
        assert str(error) == "mittlerer quadratischer Fehler der Wurzel"
        assert str(_("Give {figures}.", figures=listed([*figures, _("the say (alpha)")]))) == (
            "Bestimmen Sie den mittleren quadratischen Fehler der Wurzel in Runde 2 "
            "und das Stimmgewicht (Alpha)."
        )


@pytest.mark.parametrize(
    ("address", "typed", "meant"),
    [
        ("root", "Größe ist höchstens 2,5", "Größe <= 2.5"),
        ("root", "Split nach Größe kleiner gleich 2.5", "Größe <= 2.5"),
        ("root", "Größe kleiner 2.5", "Größe < 2.5"),
        ("root", "Größe größer als 2.5", "Größe > 2.5"),
        ("root", "Größe <= 2.5 (fehlend: nein)", "Größe <= 2.5 (missing: no)"),
        ("root", "Farbe ist nicht rot", "Farbe != rot"),
        ("root", "Farbe ungleich rot", "Farbe != rot"),
        ("root", "Farbe nicht in {rot, blau}", "Farbe = grün"),
        ("root", "Klasse ja", "ja"),
        ("root.rows", "Zeilen 1 bis 3 und 4", "1 2 3 4"),
        ("root.rows", "keine", "none"),
        ("root.gain", "5 Prozent", None),
    ],
)
def test_an_answer_in_german(address, typed, meant):
    table = {
        "Größe": [1, 2, 3, 4],
        "Farbe": ["rot", "grün", "blau", "rot"],
        "Joggen": ["ja", "ja", "nein", "nein"],
    }
    problem, place = tracer.tree(table, features=["Größe", "Farbe"])._problem, read_address(address)
    expected = readings_of(problem, place, meant) if meant else []
    assert bool(expected) == bool(meant)
    with speaking("de"):
        assert readings_of(problem, place, typed) == expected
