import pytest

from tests.languages.made_up import whole_catalogue


@pytest.fixture(scope="session")
def language(tmp_path_factory):
    """The path of the made-up language's catalogue."""
    return str(whole_catalogue(tmp_path_factory.mktemp("language") / "made-up.po"))
