#!/usr/bin/env python3
"""Writes files into a C table of src/base/embedded.h. Usage: embed.py SYMBOL OUTPUT FILE..."""

import sys
from pathlib import Path


def table(symbol: str, files: list[Path]) -> str:
    lines = ['#include "base/embedded.h"']
    rows = []
    for index, file in enumerate(files):
        content = file.read_bytes()
        lines.append(f"static const unsigned char file{index}[] = {{{','.join(map(str, content + bytes(1)))}}};")
        rows.append(f'{{"{file.name}", (const char *)file{index}, {len(content)}, "{file.stem}"}},')
    return "\n".join([*lines, f"const embedded_file {symbol}[] = {{", *rows, "{0}};", ""])


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(table(sys.argv[1], [Path(name) for name in sys.argv[3:]]), encoding="utf-8")
