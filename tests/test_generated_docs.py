import json

import jsonschema
import pytest

from docs.generate import FOLDER, pages
from tracer.scoring.criteria import CRITERIA
from tracer.scoring.losses import LOSSES
from tracer.settings.declared import DECLARATIONS


@pytest.mark.parametrize("name", pages())
def test_the_page_is_current(name):
    assert (FOLDER / name).read_text(encoding="utf-8") == pages()[name], "python -m docs.generate"


def test_the_schema_is_a_schema():
    jsonschema.Draft202012Validator.check_schema(json.loads(pages()["trace.schema.json"]))


def test_the_settings_page_names_everything():
    page = pages()["settings.md"]
    assert all(f"| `{name}` |" in page for name in DECLARATIONS)
    assert all(name in page for name in (*CRITERIA, *LOSSES))
    assert "`0.1`; adaboost: `1`; xgboost: `0.3`" in page
