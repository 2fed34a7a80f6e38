"""The catalogues that come with Tracer."""

import pytest

from tracer.languages import SHIPPED, catalogues
from tracer.languages.templates import merged


@pytest.mark.parametrize("code", SHIPPED[1:])
def test_a_shipped_catalogue_has_every_sentence(code):
    file = catalogues.shipped(code).file
    lacking = [e.msgid for e in merged(file, code) if not e.translated() or e.obsolete]
    assert lacking == [], "Run python -m tracer.languages, and translate what it lists."
