"""Draws a shader with llvmpipe: PYTHONPATH=tests python3 -m reference SHADER -o out.png"""

import argparse
import sys
from pathlib import Path

from reference import Mesa
from reference.dialects import Unsupported
from reference.scene import Scene

parser = argparse.ArgumentParser(prog="reference", description=__doc__)
parser.add_argument("shader", type=Path)
parser.add_argument("-o", "--output", type=Path, required=True)
parser.add_argument("-s", "--size", default="1280x720")
parser.add_argument("-t", "--time", type=float, default=0)
parser.add_argument("-i", "--input", action="append", default=[], metavar="NAME=FILE")
parser.add_argument("--set", action="append", default=[], metavar="NAME=NUMBER[,NUMBER...]")
arguments = parser.parse_args()

width, height = map(int, arguments.size.split("x"))
values = {name: [*map(float, text.split(","))] for name, text in (pair.split("=") for pair in arguments.set)}
images = {name: Path(file) for name, file in (pair.split("=", 1) for pair in arguments.input)}
try:
    Mesa().render(Scene(arguments.shader, (width, height), arguments.time, values, images)).save(arguments.output)
except Unsupported as reason:
    sys.exit(str(reason))
