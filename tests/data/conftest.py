import pytest


@pytest.fixture(scope="session")
def file(tmp_path_factory):
    """Writes text or bytes to a file, over the last one of that name, and gives its path."""
    folder = tmp_path_factory.mktemp("tables")

    def write(content, name="t.csv"):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
