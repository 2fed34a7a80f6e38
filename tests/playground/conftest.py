import pytest

from web.building import build


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "playground"
    build(folder)
    return folder
