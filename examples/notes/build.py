"""Make notes.pdf and slides.pdf afresh from ada.toml: python examples/notes/build.py"""

import subprocess
import sys
from pathlib import Path

COMMANDS = [
    [sys.executable, "-m", "tracer", "pieces", "ada.toml", "-o", "ada.tex"],
    ["pdflatex", "-interaction=batchmode", "-halt-on-error", "notes.tex"],
    ["pdflatex", "-interaction=batchmode", "-halt-on-error", "slides.tex"],
]

for command in COMMANDS:
    subprocess.run(command, cwd=Path(__file__).parent, check=True)
