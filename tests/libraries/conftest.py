from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def node_modules():
    """The npm packages that package.json pins."""
    folder = Path(__file__).with_name("node_modules")
    if not folder.is_dir():
        pytest.skip("the npm libraries are not installed: run scripts/get-libraries, with Node")
    return folder
