"""A course's own symbols, in every format."""

import pytest

import tracer
from tests.support.tex import compile_and_check, needs_tex

COURSE = r"weight=w^{(t)}_i,learner=\mathcal{H}_t,error=\varepsilon^{(t)}"


@pytest.mark.parametrize(
    ("weight", "old", "new"),
    [
        ("w^{(t)}_i", "Old w⁽²⁾", "w₄⁽³⁾ ="),
        ("D_t(i)", "Old D₂", "D₃(4) ="),
        ("w_{m,i}", "Old w₂", "w₃,₄ ="),
        ("w_{im}", "Old w₂", "w₄,₃ ="),
        ("D", "Old D ", "D₄ ="),
    ],
)
def test_a_weight_belongs_to_the_round_that_uses_it(weight, old, new):
    trace = tracer.adaboost("loan", notation=f"weight={weight}")
    assert old in trace.piece("round2.weights").to_text()
    assert new in trace.piece("round2.row4.weight.working").to_text()


def test_the_round_takes_its_letter_from_a_symbol_that_places_it():
    text = tracer.boost("co2", notation="model=F^{(t)}(x),residual=r_{it}").to_text()
    assert "F⁽ᵗ⁾(x) = F⁽ᵗ⁻¹⁾(x) + ν hₜ(x)" in text and "rᵢₜ = " in text


def test_a_word_names_the_impurity_everywhere():
    for detail in ("brief", "full"):
        text = tracer.tree("weather", preset="id3", notation="impurity=Ent").to_text(detail=detail)
        assert "Ent = " in text and "H" not in text.replace("_", " ").split()


def test_it_is_parsed_and_so_shows_in_every_format():
    trace = tracer.adaboost("loan", n_estimators=1, notation=COURSE)
    for written in (trace.to_latex(), trace.to_markdown()):
        assert r"w_i^{(t)}" in written and r"\mathcal{H}_1" in written.replace(" ", "")
    assert "<msubsup><mi>w</mi>" in trace.to_html() and "ℋ" in trace.to_html()


@needs_tex
def test_it_compiles_with_pdflatex():
    source = tracer.adaboost("loan", n_estimators=1, notation=COURSE).to_latex()
    assert "lualatex" not in source.splitlines()[0] and "(t)" in compile_and_check(source)


@pytest.mark.parametrize(
    ("notation", "reason"),
    [
        ("weight=w_t", "i for the row"),
        ("weight=w_i_t", "i for the row"),
        ("weight=w_i^{t+1}", "i for the row"),
        ("alpha=a_i", "not i"),
        ("rate=v_t", "Only these"),
        ("weight=D_t(i),round=b", "b and t"),
        (r"loss=\input{x}", "a letter or a short word"),
        (r"loss=\mathcal{l}", "a letter or a short word"),
    ],
)
def test_what_cannot_be_placed_is_refused(notation, reason):
    with pytest.raises(tracer.TracerError, match=reason):
        tracer.adaboost("loan", notation=notation)
