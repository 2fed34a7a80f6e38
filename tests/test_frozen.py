from dataclasses import FrozenInstanceError, field, replace

import pytest

from tracer.basics.frozen import Frozen


class Base(Frozen):
    name: str
    seen: dict = field(default_factory=dict, kw_only=True)


class Extended(Base):
    size: int = 1


def test_fields_are_filled_as_a_dataclass_fills_them():
    first, second = Extended("a", 2), Extended(name="b")
    assert vars(replace(first, name="c")) == {"name": "c", "seen": {}, "size": 2}
    assert second.size == 1
    assert first.seen is not second.seen


@pytest.mark.parametrize(
    ("values", "named"), [((), {}), (("a",), {"colour": 1}), (("a", 2, {}), {})]
)
def test_missing_and_unknown_fields_are_refused(values, named):
    with pytest.raises((TypeError, ValueError)):
        Extended(*values, **named)


def test_a_field_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        Extended("a").size = 2
