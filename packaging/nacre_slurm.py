#!/usr/bin/env python3
"""Renders on a Slurm cluster: a job array of lossless parts, then a job that assembles them.

Takes the arguments of `nacre render`. If a part fails, run the same command again: only what is missing is redone.
The working folder must be on a file system that the nodes share."""

import argparse
import getpass
import hashlib
import json
import math
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# These choose how the output is encoded, so they go to the assembly and not to the parts.
ENCODING = ("--format", "--quality", "--codec", "--codec-option", "--background")
NUMBERING = re.compile(r"%0?\d*d")


def run(*command: str) -> str:
    """Lets a program that fails speak for itself, and ends with its status."""
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    except FileNotFoundError:
        sys.exit(f"nacre-slurm: {command[0]} is not installed")
    if done.returncode != 0:
        sys.exit(done.returncode)
    return done.stdout


@dataclass(frozen=True)
class Job:
    nacre: str
    options: argparse.Namespace
    drawing: list[str]
    encoding: list[str]
    plan: dict[str, Any]  # from `nacre render --dry-run`
    name: str

    @property
    def folder(self) -> Path:
        return Path(self.options.output).with_name(f"{self.name}.parts")

    @property
    def is_sequence(self) -> bool:
        """Its files are lossless parts already."""
        return bool(NUMBERING.search(self.options.output))

    @property
    def length(self) -> int:
        return int(math.ceil(self.plan["frames"] / self.options.parts))

    @property
    def parts(self) -> range:
        return range(math.ceil(self.plan["frames"] / self.length))

    def files(self, part: int) -> list[Path]:
        if not self.is_sequence:
            return [self.folder / f"{part}.mkv"]
        frames = range(part * self.length, min((part + 1) * self.length, self.plan["frames"]))
        return [Path(self.options.output % frame) for frame in frames]

    def part_script(self) -> str:
        render = [self.nacre, "render", *self.drawing]
        if self.is_sequence:
            command = shlex.join([*render, *self.encoding, "-o", self.options.output])
        else:
            depth = ["--depth", "16"] if self.options.output.lower().endswith(".mov") else []
            command = f"{shlex.join([*render, *depth, '-o', str(self.folder)])}/$SLURM_ARRAY_TASK_ID.mkv"
        first, total = f"SLURM_ARRAY_TASK_ID * {self.length}", self.plan["frames"]
        end = f"{first} + {self.length}"
        return f"exec {command} --frames $(({first})):$(({end} < {total} ? {end} : {total}))"

    def assembly_script(self) -> str:
        clips = [str(path) for part in self.parts for path in self.files(part)]
        join = [self.nacre, "join", *clips, "--overlap", "0", "--fps", self.plan["fps"], *self.encoding]
        tidy = shlex.join(["rm", "-r", "--", str(self.folder)])
        return tidy if self.is_sequence else f"{shlex.join([*join, '-o', self.options.output])} && {tidy}"


def job_name(nacre: str, arguments: list[str]) -> str:
    """Changes with the arguments and with the files that they name, so that a stale part is never taken."""
    paths = (Path(word) for argument in arguments for word in (argument, argument.partition("=")[2]))
    files = [(path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.is_file()]
    facts = repr((run(nacre, "--version"), Path.cwd(), arguments, files))
    return f"nacre-{hashlib.sha256(facts.encode()).hexdigest()[:12]}"


def parse_arguments() -> Job:
    usage = "nacre-slurm EFFECT -o OUT [--parts N] [--sbatch=OPTION]... [options of nacre render]"
    parser = argparse.ArgumentParser("nacre-slurm", usage, __doc__, allow_abbrev=False)
    parser.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="a video, or a sequence such as f%%04d.png"
    )
    parser.add_argument("--parts", type=int, default=16, metavar="N", help="default: %(default)s")
    parser.add_argument("--sbatch", action="append", default=[], metavar="OPTION", help="such as --sbatch=--time=60")
    for name in (*ENCODING, "--depth", "--frames"):
        parser.add_argument(name, dest=name, action="append", default=[], help=argparse.SUPPRESS)
    options, drawing = parser.parse_known_args()
    if options.parts < 1 or options.output == "-" or vars(options)["--frames"]:
        parser.error("it needs at least one part, a file to write, and the whole job without --frames")
    depth = [f"--depth={bits}" for bits in vars(options)["--depth"]]
    encoding = [f"{name}={value}" for name in ENCODING for value in vars(options)[name]]
    encoding += depth + ["--alpha"] * ("--alpha" in drawing)
    nacre = shutil.which("nacre", path=str(Path(sys.argv[0]).absolute().parent)) or shutil.which("nacre") or "nacre"

    plan = json.loads(run(nacre, "render", *drawing, *encoding, "-o", options.output, "--dry-run"))
    if plan["feedback"]:
        sys.exit("nacre-slurm: this effect has feedback, so each frame needs the one before: it cannot be split")
    if plan["frames"] is None:
        sys.exit("nacre-slurm: a video in a pipe cannot be split; save it to a file")
    name = job_name(nacre, [*drawing, *encoding, *plan["files"], f"{options.output} in {options.parts}"])
    return Job(nacre, options, drawing + depth, encoding, plan, name)


def queued(name: str) -> dict[str, str]:
    """The state of each job or task of that name that may still do its work."""
    states = "--states=PENDING,CONFIGURING,RUNNING,SUSPENDED"
    lines = run("squeue", "--noheader", "--array", "--user", getpass.getuser(), "--name", name, states, "-o", "%i %T")
    return dict(map(str.split, lines.splitlines()))


def submit(job: Job, name: str, script: str, *options: str) -> str:
    log = str(job.folder).replace("%", "%%") + "/%x-%j.log"
    command = ["sbatch", "--parsable", "--job-name", name, "--output", log, *options, *job.options.sbatch]
    return run(*command, "--wrap", script).strip().split(";")[0]


def main() -> None:
    job = parse_arguments()
    assembly = f"{job.name}-assembly"
    if "RUNNING" in (earlier := queued(assembly)).values():
        print(f"{job.options.output} is being assembled already")
        return
    if earlier:
        run("scancel", *earlier)
    job.folder.mkdir(exist_ok=True)
    # The queue is read first: a part that ends in between is then seen in both places, and never in neither.
    awaited = list(queued(job.name))
    under_way = {int(task.partition("_")[2]) for task in awaited}
    missing = [part for part in job.parts if part not in under_way and not all(map(Path.exists, job.files(part)))]
    if missing:
        awaited.append(submit(job, job.name, job.part_script(), f"--array={','.join(map(str, missing))}"))
    waits = [f"--dependency=afterok:{':'.join(awaited)}", "--kill-on-invalid-dep=yes"] if awaited else []
    number = submit(job, assembly, job.assembly_script(), *waits)
    print(f"Submitted {len(missing)} of {len(job.parts)} parts; {len(under_way)} were under way already.")
    print(f"Job {number} will finish {job.options.output}. Until then, the logs are in {job.folder}.")


main()
