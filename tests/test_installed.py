"""The package as it is shipped: a wheel, run from outside the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path


def test_the_wheel_runs_the_main_job_without_pandas_or_matplotlib(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "node")
    for shipped in (
        "py.typed",
        "writers/html/assets/blocks.css",
        "languages/de.po",
        "languages/zh.po",
    ):
        assert (tmp_path / "node" / "tracer" / shipped).exists()

    command = [sys.executable, "-X", "importtime", "-m", "tracer", "boost", "co2"]
    environment = os.environ | {"PYTHONUTF8": "1"}
    done = subprocess.run(
        command, cwd=tmp_path / "node", env=environment, capture_output=True, encoding="utf-8"
    )
    assert "/ 6 = 161.67" in done.stdout
    imported = {
        line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()
    }
    assert "numpy" in imported
    assert not imported & {"pandas", "matplotlib", "sklearn", "xgboost"}
