from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture
def rng():
    return np.random.default_rng(20020116)


@pytest.fixture(scope="session")
def real_data():
    """Real exports, which are under other people's terms and so live outside the project."""
    if not REAL_DATA.is_dir():
        pytest.skip("the real data is not beside this checkout")
    return REAL_DATA


@pytest.fixture(scope="session")
def bank_months(real_data):
    return sorted((real_data / "technion_bank_1999").glob("*.txt.gz"))


@pytest.fixture
def write(tmp_path):
    """Write lines, text or bytes to a new file, and return its path."""

    def to_file(content, name="calls.csv", encoding="utf-8"):
        if not isinstance(content, str | bytes):
            content = "\n".join(content) + "\n"
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return to_file
