"""LEGACY"""

from importlib import import_module
from typing import Any

ScikitLearnConventions: Any = import_module("tracer.libraries").ScikitLearnConventions
