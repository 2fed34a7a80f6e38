import shutil
import subprocess

import pytest

from tests.support.documents import document_of, lesson
from tests.support.tex import compile_and_check, needs_tex
from tracer.basics.errors import TracerError
from tracer.document.blocks import Paragraph
from tracer.writers import pdf
from tracer.writers.latex import write_latex


def article(body):
    return rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"


@needs_tex
def test_a_pdf_is_made_without_leaving_files_behind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert pdf.compile_pdf(write_latex(lesson())).startswith(b"%PDF")
    assert list(tmp_path.iterdir()) == []


@needs_tex
def test_shell_escape_is_off():
    assert "escape 0" in compile_and_check(article(r"escape \the\pdfshellescape"))


def test_without_tex_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(pdf, "find_engine", lambda program: None)
    with pytest.raises(TracerError, match=r"needs pdflatex.*texlive-latex-recommended"):
        pdf.compile_pdf(write_latex(lesson()))


def test_another_script_names_the_character_and_the_engine(monkeypatch):
    monkeypatch.setattr(pdf, "find_engine", lambda program: None)
    with pytest.raises(TracerError, match=r'"晴" \(U\+6674 .*needs lualatex'):
        pdf.compile_pdf(write_latex(document_of(Paragraph(("晴れ",)))))


@needs_tex
def test_lualatex_sets_what_pdflatex_cannot():
    finder = shutil.which("kpsewhich")
    if not finder or subprocess.run([finder, "luaotfload.sty"], capture_output=True).returncode:
        pytest.skip("needs LuaLaTeX's font loader (Debian: texlive-luatex)")
    assert "Привет" in compile_and_check(write_latex(document_of(Paragraph(("Привет",)))))


@needs_tex
@pytest.mark.parametrize(
    ("body", "message"),
    [(r"\nonsense", "Undefined control sequence"), (r"\input{absent.sty}", "absent.sty, which")],
)
def test_a_failure_says_what_went_wrong(body, message):
    with pytest.raises(TracerError, match=message):
        pdf.compile_pdf(article(body))


@needs_tex
def test_a_run_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(pdf, "TIMEOUT_SECONDS", 1)
    with pytest.raises(TracerError, match="didn't finish"):
        pdf.compile_pdf(article(r"\loop\iftrue\repeat"))


@needs_tex
@pytest.mark.parametrize("body", [r"\hbox to 1pt{wide}", r"\vbox to 1pt{\hbox{tall}}"])
def test_the_check_notices_an_overfull_box(body):
    with pytest.raises(AssertionError, match="Overfull"):
        compile_and_check(article(body))
