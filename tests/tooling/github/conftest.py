import pytest

from tests.tooling.github.stand_in import running_github


@pytest.fixture
def github(tmp_path):
    with running_github(tmp_path / "github") as server:
        yield server
