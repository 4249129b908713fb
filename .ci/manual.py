"""Follows the manual's local steps in an unpacked archive, and checks its other commands against --help.

Arguments: the archive's folder, PostgreSQL's psql, and the port on loopback of a server whose superuser is app.
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

# Each section is followed in an empty folder. The tutorial comes first, since it creates the tables.
FOLLOWED = [("docs/getting-started.md", "On a laptop"), ("README.md", "Quick start")]
BLOCK = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```")

home, psql, port = Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3]


def script(blocks):
    """One shell script for a section, so that its variables last. The output of block N goes to N.out."""
    lines = ["set -euo pipefail"]
    for number, (language, text) in enumerate(blocks):
        if language == "sh":
            text = text.replace("//localhost/", f"//127.0.0.1:{port}/")
            if set(re.findall(r"://([^/\s]*)", text)) - {f"127.0.0.1:{port}"}:
                sys.exit(f"This block names another server than the test's, so it is not run:\n{text}")
            lines.append(f"{{\n{text}}} > {number}.out")
        elif language == "sql":
            lines.append(f"'{psql}' -Xq -v ON_ERROR_STOP=1 -h 127.0.0.1 -p {port} -U app shop <<'END'\n{text}END")
        elif language == "yaml":
            lines.append(f"cat > sinkwell.yaml <<'END'\n{text}END")
    return "\n".join(lines)


def follow(page, heading):
    section = re.search(rf"(?ms)^## {heading}\n(.*?)(?=^## |\Z)", (home / page).read_text(encoding="utf-8"))
    blocks = BLOCK.findall(section[1]) if section else []
    if not any(language == "text" for language, _ in blocks):
        sys.exit(f'{page} has no section "{heading}" with output to expect')
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "sinkwell").symlink_to(home / "sinkwell")
        # The caller's settings could point the commands at a real warehouse.
        environment = {key: value for key, value in os.environ.items() if not key.startswith("SINKWELL_")}
        run = subprocess.run(["bash", "-xc", script(blocks)], cwd=work, env=environment, stdin=subprocess.DEVNULL)
        printed = ""
        for number, (language, text) in enumerate(blocks):
            if (output := work / f"{number}.out").exists():
                printed = output.read_text(encoding="utf-8")
                print(printed, flush=True)
            elif language == "text" and run.returncode == 0:
                for line in text.splitlines():
                    if line and line not in printed.splitlines():
                        yield f"{page}: the commands did not print: {line}"
        if run.returncode != 0:
            yield f'{page}: a command of "{heading}" ended with status {run.returncode}'


@cache
def usage(command):
    """The subcommands and the options of a command, given as its words after `sinkwell`."""
    text = subprocess.run([home / "sinkwell", *command, "--help"], capture_output=True, text=True, check=True).stdout
    listed = re.search(r"(?m)^Commands:\n((?: .*\n)+)", text)
    subcommands = re.findall(r"(?m)^  ([a-z][\w-]*)", listed[1]) if listed else []
    return subcommands, re.findall(r"(?m)^ {2,6}(?:-\w, )?(--[\w-]+)", text)


def commands(text):
    """What follows `sinkwell` in the page's shell blocks and inline code, as words, without quoted text."""
    code = [line for language, block in BLOCK.findall(text) if language == "sh" for line in block.splitlines()]
    for line in code + re.findall(r"`([^`]+)`", BLOCK.sub("", text)):
        line = re.sub(r"'[^']*'|\"[^\"]*\"", "TEXT", line).partition(" #")[0]
        for rest in re.findall(r"(?:^|[\s(])(?:\./)?sinkwell\s+([^|;&>)]+)", line):
            yield rest.split()


def mistakes(words):
    command = ()
    while words and words[0][0].islower() and usage(command)[0]:
        if words[0] not in usage(command)[0]:
            return [f"no command {words[0]}"]
        command, words = (*command, words[0]), words[1:]
    options = [word.partition("=")[0] for word in words if word.startswith("--")]
    return [f"no option {option}" for option in options if option not in usage(command)[1]]


def check_commands():
    return [
        f"{page.relative_to(home)}: {mistake} in: sinkwell {' '.join(words)}"
        for page in [*home.glob("*.md"), *home.glob("docs/**/*.md")]
        for words in commands(page.read_text(encoding="utf-8"))
        for mistake in mistakes(words)
    ]


with ThreadPoolExecutor() as pool:
    checked = pool.submit(check_commands)
    problems = [problem for section in FOLLOWED for problem in follow(*section)] + checked.result()
if problems:
    sys.exit("\n".join(problems))
print("The manual's commands hold.")
