"""Follows the tutorials, with the distribution or the wheel installed."""

import os
import re
import subprocess
import sys
import tarfile
import venv


def pattern(expected):
    """Spacing is free, and ... stands for anything."""
    words = (".*" if word == "..." else re.escape(word) for word in expected.split())
    return re.compile(r"\s*".join(words), re.DOTALL)


def follow(tutorial, folder, variables):
    folder.mkdir()
    commands = 0
    for language, block in re.findall(r"```(\w+)\n(.*?)```", tutorial, re.DOTALL):
        if file := re.match(r"(?://|#) (?:Add to )?(\S+)\n", block):
            with (folder / file[1]).open("a") as text:
                text.write(block)
        elif language == "console":
            for command, expected in re.findall(
                r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE
            ):
                result = subprocess.run(
                    command,
                    shell=True,
                    cwd=folder,
                    env=variables,
                    capture_output=True,
                    text=True,
                    check=False,
                )
                shown = f"{command}\n{result.stdout}{result.stderr}"
                fails = command.startswith("thaw") and re.search("FAILED|is out", expected)
                assert result.returncode == (1 if fails else 0), shown
                assert pattern(expected).search(result.stdout), shown
                commands += 1
    assert commands == tutorial.count("\n$ ")


def test_the_tutorial_in_c(root, environment, tmp_path):
    with tarfile.open(root / "thaw.tar.gz") as archive:
        archive.extractall(tmp_path / "opt", filter="data")
    (tmp_path / "bin").mkdir()
    for tool in ("cmake", "ninja"):
        (tmp_path / "bin" / tool).symlink_to(environment / "bin" / tool)
    path = f"{tmp_path}/opt/thaw/bin:{tmp_path}/bin:{os.environ['PATH']}"
    variables = {**os.environ, "PATH": path, "CMAKE_GENERATOR": "Ninja"}
    follow((root / "docs/tutorial.md").read_text(), tmp_path / "tutorial", variables)


def test_the_tutorial_in_python(root, tmp_path):
    venv.create(tmp_path / "venv", symlinks=True, system_site_packages=True)
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python", "install"]
    subprocess.run([*pip, "--no-index", "--no-cache-dir", *root.glob("wheel/*.whl")], check=True)
    variables = {**os.environ, "PATH": f"{tmp_path}/venv/bin:{os.environ['PATH']}"}
    follow((root / "docs/python-tutorial.md").read_text(), tmp_path / "tutorial", variables)
