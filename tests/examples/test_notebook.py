from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]


def test_the_notebook_runs_and_shows_its_traces_and_pictures():
    notebook = nbformat.read(ROOT / "examples" / "lectures.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": ROOT}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}) for output in outputs]
    printed = "".join(output.get("text", "") for output in outputs)

    pages = [data["text/html"] for data in shown if "<math" in data.get("text/html", "")]
    assert len(pages) == 3
    assert all("<svg" in page for page in pages)
    assert sum("image/png" in data for data in shown) == 8
    assert "Test R² = 0.458" in printed
    assert "Test R² = 0.495" in printed
    distances = dict(line.split() for line in printed.splitlines()[:3])
    assert float(distances["forest"]) == float(distances["bagging"]) < float(distances["tree"])
