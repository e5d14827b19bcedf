"""What the README and the docs show is run."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

import rootunroot as ru
from rootunroot.analysis.settings.all import AllSettings
from rootunroot.analysis.settings.file import settings_text
from rootunroot.cli import main
from rootunroot.teaching.simulate import call_log

ROOT = Path(__file__).parents[2]
WITH_EXAMPLES = [
    f"docs/{page.name}" for page in sorted(ROOT.glob("docs/*.md")) if "```pycon" in page.read_text()
]

pytestmark = pytest.mark.slow


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?) *```", (ROOT / page).read_text(), re.DOTALL)
    assert found
    return list(map(textwrap.dedent, found))


@pytest.fixture(autouse=True)
def beside_a_log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    call_log().to_csv("calls.csv", index=False)


def test_the_readmes_python():
    names = {}
    exec("\n".join(blocks("README.md", "python")), names)
    assert names["density"] == pytest.approx([0.184, 0.271, 0.224], abs=0.02)
    assert names["per_hour_at_ten"] > 0


@pytest.mark.parametrize("page", WITH_EXAMPLES)
def test_the_examples_print_what_they_show(page):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, page, 0)
    assert doctest.DocTestRunner().run(test).failed == 0


@pytest.mark.parametrize("page", ["README.md", "docs/review.md"])
def test_the_commands_on_a_log(page):
    Path("rootunroot-settings.json").write_text(settings_text(AllSettings()))
    lines = [line for line in "".join(blocks(page, "sh")).splitlines() if " calls.csv" in line]
    assert lines
    for line in lines:
        result = CliRunner().invoke(main, shlex.split(line, comments=True)[1:])
        assert result.exit_code == 0, result.output


def test_each_member_in_the_reference_exists():
    results = [ru.estimate(range(99)), ru.read_arrivals("calls.csv"), ru.smooth(range(9), range(9))]
    text = "\n".join((ROOT / "docs" / page).read_text() for page in ("usage.md", "smoothing.md"))
    tables = re.findall(r"\| member .*?\n\n", text, re.DOTALL)
    for result, table in zip(results, tables, strict=True):
        names = re.findall(r"`(\w+)", "".join(re.findall(r"^\| (.*?) \|", table, re.MULTILINE)))
        assert len(names) > 5
        assert [name for name in names if not hasattr(result, name)] == []


def test_each_link_leads_to_a_page_and_the_readme_lists_them_all():
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if page.name not in readme] == []


def test_a_smoother_takes_one_file_and_one_line():
    for folder in ("rootunroot", "components", "assets"):
        shutil.copytree(ROOT / folder, folder)
    page = "docs/architecture.md"
    Path("rootunroot/core/smoothers/quarters.py").write_text(blocks(page, "python")[0])
    line = re.search(r'`("quarters": .*?)`', (ROOT / page).read_text())[1]
    catalogue = Path("rootunroot/core/catalogue.py")
    catalogue.write_text(catalogue.read_text().replace("}", f"    {line}\n}}"))
    program = """
import rootunroot as ru
from components.pages.explore import fit
from rootunroot.cli import main
print(ru.Quarters, fit.SMOOTHER_LABELS["quarters"])
main(["estimate", "calls.csv", "--smoother", "quarters"])
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "Running mean over a quarter" in printed
    assert "quarters, 3.9 degrees of freedom" in printed  # 288 bins, in windows of 73
