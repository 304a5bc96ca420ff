"""Compares Nacre with llvmpipe on real shaders, and runs piglit's fragment tests."""

import argparse
import collections
import fnmatch
import functools
import os
import random
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import cuda_support
import library
import support
from conformance import piglit, sets
from reference import Mesa
from reference.dialects import Unsupported, read_source, shadertoy_tabs
from reference.scene import Scene

SIZE = (256, 144)
CUDA_SIZE, CUDA_SIZE_FOR_FOLDERS = (46, 26), (16, 8)  # collected shaders are often far heavier
AGREEMENT = 0.98
Item = TypeVar("Item")


@dataclass(frozen=True)
class Outcome:
    state: str  # "passes", "differs", "hash", "fails" or "skipped"
    detail: str = ""


Outcomes = Iterator[tuple[str, Outcome]]


def with_tame_hashes(scene: Scene) -> Scene:
    """Takes the large factor out of fract(sin(x) * 43758.5453), which then no longer magnifies the last bit."""
    source = re.sub(r"\b\d{5}\.\d*", "0.437", read_source(scene.path, scene))
    if scene.path.with_suffix(".vert").exists():
        sets.write(f"tamed/{scene.name}.vert", scene.path.with_suffix(".vert").read_bytes())
    return replace(scene, path=sets.write(f"tamed/{scene.path.name}", source))


def compare(scene: Scene, options: argparse.Namespace, excuse: str | None) -> Outcome:
    # Paper reads random numbers from between this picture's texels, and magnifies how llvmpipe rounds the blend.
    scene = replace(scene, samplers={"u_noiseTexture": ("nearest", "clamp")})
    ours = scene.render("--backend", options.backend)
    try:
        theirs = Mesa(options.mesa, options.precise).render(scene)
    except Unsupported as reason:
        return Outcome("skipped", f"llvmpipe: {reason}")
    if (share := ours.agreement(theirs)) >= AGREEMENT:
        return Outcome("passes")
    both = support.Picture(ours.width, 2 * ours.height, ours.data + theirs.data)
    both.save(sets.write(f"differences/{scene.path.parent.name}-{scene.name}.png", b""))
    if excuse == "hash" and compare(with_tame_hashes(scene), options, None).state != "passes":
        return Outcome("fails", "it differs without its sine hash too")
    return Outcome("differs", f"{share:.1%} of pixels agree")


def has_sine_hash(scene: Scene) -> bool:
    """Looks for a statement that takes the fraction of a sine, at once or after a large factor."""
    code = scene.path.read_text(errors="replace")
    if scene.path.suffix == ".json":
        code = "\n".join(tab["code"] for tab in shadertoy_tabs(code))
    code = re.sub(r"//.*|/\*(?s:.*?)\*/", "", code)
    signs = (r"\b(sin|cos|tan)\s*\(", r"\b(fract|mod)\s*\(", r"(?<![\w.])(\d{3}|[\d.]+e\+?[2-9])|fract\s*\(\s*sin")
    statements = re.split(r"[;{}]|\n\s*#", code)
    return "43758." in code or any(all(re.search(sign, statement) for sign in signs) for statement in statements)


def compare_collected(scene: Scene, options: argparse.Namespace) -> Outcome:
    """There is no list of exceptions for these, so a shader with a sine hash only has to render."""
    if not has_sine_hash(scene):
        return compare(scene, options, None)
    scene.render("--backend", options.backend)
    return Outcome("hash")


@functools.cache
def tunings() -> list[str]:
    """The compiler names its optional passes when it is asked for an unknown one."""
    refusal = support.nacre("bench", "noise", "-s", "1x1", "--tuning", "no-?", check=False).stderr
    passes = re.findall(r"choose from (.*)", refusal)[0].split(", ")
    return [*(f"no-{name}" for name in passes), *(f"pieces={count}" for count in (1, 2, 4, 8, 16, 32))]


def same_bytes(scene: Scene) -> Outcome:
    draw = functools.partial(support.render, scene.path, *scene.options(), size=scene.size)
    plain = draw()
    changed = [name for name in tunings() if draw("--tuning", name) != plain]
    return Outcome("fails", f"other bytes with {', '.join(changed)}") if changed else Outcome("passes")


def same_on_cuda(scene: Scene) -> Outcome:
    """The driver's double interprets the kernels, so the picture is small. It refuses any inexact instruction."""
    draw = functools.partial(cuda_support.float_frames, scene.path, *scene.options(), size=scene.size)
    with tempfile.TemporaryDirectory() as folder:
        on_cuda = draw("--backend", "cuda", env=os.environ | cuda_support.DOUBLE | {"CUDA_DOUBLE_KEEP": folder})
        for kernel in Path(folder).iterdir():
            cuda_support.assemble(kernel)
    return Outcome("passes") if on_cuda == draw() else Outcome("fails", "other bytes on CUDA")


def run_piglit(path: Path, backend: str) -> Outcome:
    if reason := piglit.out_of_scope(path):
        return Outcome("skipped", reason)
    failure = piglit.run(path, backend)
    return Outcome("differs", failure) if failure else Outcome("passes")


def run_all(items: dict[str, Item], check: Callable[[Item], Outcome], options: argparse.Namespace) -> Outcomes:
    def attempt(name: str) -> Outcome:
        try:
            return check(items[name])
        except support.CommandFailed as failure:
            return Outcome("fails", failure.message)

    names = [name for name in items if fnmatch.fnmatch(name, options.only)]
    if options.sample and options.sample < len(names):
        names = sorted(random.Random(options.seed).sample(names, options.sample))
    with ThreadPoolExecutor(options.jobs) as pool:
        yield from zip(names, pool.map(attempt, names))


def run_set(name: str, options: argparse.Namespace) -> Outcomes:
    if name == "piglit":
        paths = {piglit.name_of(path): path for path in piglit.paths()}
        return run_all(paths, lambda path: run_piglit(path, options.backend), options)
    size = (CUDA_SIZE if name in sets.SETS else CUDA_SIZE_FOR_FOLDERS) if options.cuda else SIZE
    scenes = sets.SETS[name](size) if name in sets.SETS else sets.in_folder(Path(name), size)
    named = {scene.name: scene for scene in scenes}
    if options.tunings or options.cuda:
        return run_all(named, same_on_cuda if options.cuda else same_bytes, options)
    if name not in sets.SETS:
        return run_all(named, lambda scene: compare_collected(scene, options), options)
    return run_all(named, lambda scene: compare(scene, options, exceptions(name).get(scene.name)), options)


def exceptions(wanted: str) -> dict[str, str]:
    lines = Path(__file__).with_name("exceptions.tsv").read_text().splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {name: kind for group, name, kind, _ in rows if group == wanted}


def tally(name: str, outcomes: Outcomes) -> collections.Counter[str]:
    """Counts the outcomes, and prints each that the list of exceptions does not explain."""
    known, counts = exceptions(name), collections.Counter[str]()
    for shader, outcome in outcomes:
        state = outcome.state
        if state == "differs":
            state = known.get(shader, "fails")
        if state == "fails" or (state == "skipped" and name != "piglit"):
            detail = " | ".join(outcome.detail.strip().splitlines())
            print(f"{name}: {shader} {outcome.state}: {detail[:200]}", flush=True)
        counts[state] += 1
    return counts


def main() -> int:
    every = [*sets.SETS, "piglit"]
    parser = argparse.ArgumentParser(prog="./dev sets", description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"{', '.join(every)} or a folder of shaders")
    parser.add_argument("--only", default="*", metavar="PATTERN", help="shaders whose names match")
    parser.add_argument("--sample", type=int, metavar="N", help="N shaders of each set, drawn at random")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--backend", choices=library.BACKENDS, default="cpu")
    parser.add_argument("--mesa", type=Path, metavar="PREFIX", help="another Mesa than the system's")
    parser.add_argument("--precise", action="store_true", help="have llvmpipe blend texels in floats")
    parser.add_argument("--tunings", action="store_true", help="require the same bytes whatever the compiler's tuning")
    parser.add_argument("--cuda", action="store_true", help="require the same bytes from CUDA's kernels, interpreted")
    options = parser.parse_args()
    compares_bytes = options.tunings or options.cuda

    names = options.sets or ([*sets.SETS] if compares_bytes else every)
    totals = {name: tally(name, run_set(name, options)) for name in names}
    columns = {"passes": "Pass", "hash": "Sine hash", "undefined": "Undefined", "other": "Other cause"}
    columns |= {"fails": "Unexplained", "skipped": "Skipped"}
    print(f"\n| Set | Shaders | {' | '.join(columns.values())} |\n|---|{'--:|' * (len(columns) + 1)}")
    for name, counts in totals.items():
        print(f"| {name} | {counts.total()} | {' | '.join(str(counts[state]) for state in columns)} |")
    if not compares_bytes:
        print(f"\nPictures that differ, Nacre's above llvmpipe's: {sets.FOLDER / 'differences'}")
    return int(any(counts["fails"] or not counts for counts in totals.values()))


sys.exit(main())
