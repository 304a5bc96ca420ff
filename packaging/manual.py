#!/usr/bin/env python3
"""Prints the man page, made from the command's own help so that the two cannot disagree. Usage: manual.py NACRE"""

import re
import subprocess
import sys
from pathlib import Path


def ask(*arguments: str) -> str:
    return subprocess.run([sys.argv[1], *arguments], capture_output=True, text=True, check=True).stdout


def escape(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("`", "")


def groups(text: str) -> dict[str, str]:
    """Each heading of a command's help, and the indented lines below it."""
    return dict(re.findall(r"^(\w[\w ]*)\n((?: .*\n)+)", text, re.M))


def options(lines: str) -> dict[str, str]:
    entries = re.findall(r"^ {2,6}((?:-\w, )?--[\w-]+(?: [A-Z\[]\S*)?)\s+(.*(?:\n {8,}.*)*)", lines, re.M)
    return {name: " ".join(meaning.split()) for name, meaning in entries}


def page() -> str:
    commands = re.findall(r"^  (\w+) +(.*?)  +(\w.*)", ask("--help"), re.M)
    parts: dict[str, list[str]] = {"SYNOPSIS": [], "COMMANDS": [], "OPTIONS": [], "EXAMPLES": []}
    headings: dict[str, dict[tuple[str, str], list[str]]] = {}
    for command, operands, summary in commands:
        parts["SYNOPSIS"] += [f".B nacre {command}", escape(operands), ".br"]
        parts["COMMANDS"] += [".TP", f".B {command}", escape(f"{summary}.")]
        for heading, lines in groups(ask(command, "--help")).items():
            if heading == "Examples":
                parts["EXAMPLES"] += [escape(line.strip()) for line in lines.splitlines()]
            for option in options(lines).items():
                headings.setdefault(heading, {}).setdefault(option, []).append(command)
    for heading, entries in headings.items():
        parts["OPTIONS"].append(f".SS {heading}")
        for (name, meaning), users in entries.items():
            parts["OPTIONS"] += [".TP", f"\\fB{escape(name)}\\fR ({', '.join(users)})", escape(meaning)]
    template = Path(__file__).with_name("nacre.1.in").read_text()
    return re.sub(r"@(\w+)@", lambda match: "\n".join(parts[match[1]]), template)


print(page(), end="")
