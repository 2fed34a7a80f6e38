"""The packages that tests/package.json pins."""

import os
import shutil
from pathlib import Path

import pytest


def npm_package(name):
    """Its folder, looked for as Node does: in node_modules, here or in any folder above."""
    places = (folder / "node_modules" / name for folder in Path(__file__).resolve().parents)
    return next((place for place in places if place.is_dir()), None)


def needs_npm(name):
    """In CI the test runs regardless, and fails for want of the package."""
    is_installed = shutil.which("node") and npm_package(name)
    return pytest.mark.skipif(
        not is_installed and not os.environ.get("CI"),
        reason=f"needs Node.js and {name} (npm install --prefix tests)",
    )
