"""Set up .venv and run something in it. Needs only Python 3.11 or newer.

python3 dev.py run [FILE...]   the dashboard
python3 dev.py check           every check, browser tests included
python3 dev.py quick           the tests that are not marked slow, in under a minute
python3 dev.py bench [NAME]    the benchmarks
python3 dev.py lock            rewrite the pinned requirements from pyproject.toml
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PROGRAMS_OF = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox-esr": ("firefox-esr", "firefox"),
    "libreoffice-calc": ("soffice",),
    "nginx-light": ("nginx",),
}


def call(program: str, *arguments: str, cwd: Path | None = ROOT) -> None:
    found = shutil.which(program, path=PROGRAMS) or program
    if status := subprocess.run([found, *arguments], cwd=cwd, check=False).returncode:
        sys.exit(status)


def install(requirements: str) -> None:
    wanted = (ROOT / requirements).read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    installed = ENVIRONMENT / f"installed-{requirements}"
    if installed.exists() and installed.read_bytes() == wanted:
        return
    print(f"Installing {requirements} into .venv", flush=True)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True)
    call("python", "-m", "pip", "install", "--quiet", "-r", requirements, "-e", ".")
    installed.write_bytes(wanted)


def install_programs(*packages: str) -> bool:
    """Debian's packages, where this account may install them. Returns whether they are there."""
    missing = [name for name in packages if not any(map(shutil.which, PROGRAMS_OF[name]))]
    if missing and Path("/etc/debian_version").exists() and os.geteuid() == 0 and not _is_ubuntu():
        call("apt-get", "update", "-qq")
        call("apt-get", "install", "-qq", "--yes", "--no-install-recommends", *missing)
        return True
    return not missing


def install_browser() -> None:
    if not install_programs("chromium"):
        call("playwright", "install", "chromium")


def _is_ubuntu() -> bool:
    """Ubuntu's chromium package is only a pointer to a snap."""
    return "ubuntu" in Path("/etc/os-release").read_text().lower()


def run(*arguments: str) -> None:
    install("requirements.txt")
    call("rootunroot", "serve", *arguments, cwd=None)


def check(*arguments: str) -> None:
    install("requirements-dev.txt")
    install_browser()
    install_programs("firefox-esr", "libreoffice-calc", "nginx-light")  # Or their tests skip.
    call("ruff", "check", ".")
    call("ruff", "format", "--check", ".")
    call("mypy")
    call("lint-imports")
    call("pytest", "-q", *arguments)


def quick(*arguments: str) -> None:
    install("requirements-dev.txt")
    call("pytest", "-q", "-n", "auto", "-m", "not slow", *arguments)


def bench(*arguments: str) -> None:
    install("requirements-dev.txt")
    install_browser()
    call("python", "-m", "benchmarks", *arguments)


def lock(*arguments: str) -> None:
    install("requirements-dev.txt")
    common = ["pip", "compile", "pyproject.toml", "--quiet", "--universal", "--no-annotate"]
    common += ["--python-version=3.11", "--custom-compile-command=python3 dev.py lock", *arguments]
    call("uv", *common, "--output-file=requirements.txt")
    call(
        "uv", *common, "--extra=dev", "-c", "requirements.txt", "--output-file=requirements-dev.txt"
    )


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (run, check, quick, bench, lock)}
    if sys.version_info < (3, 11) or len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    try:
        tasks[sys.argv[1]](*sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)
