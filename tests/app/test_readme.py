import re
from pathlib import Path

import pytest

from rootunroot.teaching.simulate import call_log


def test_the_readmes_python_runs(tmp_path, monkeypatch):
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    monkeypatch.chdir(tmp_path)
    call_log().to_csv("calls.csv", index=False)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", readme, re.DOTALL)), names)
    assert names["density"] == pytest.approx([0.184, 0.271, 0.224], abs=0.02)
    assert names["per_hour_at_ten"] > 0
