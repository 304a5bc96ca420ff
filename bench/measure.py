"""Times one scene on Nacre and on llvmpipe, and prints tables."""

import fnmatch
import functools
import json
import resource
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import support
from reference import Mesa, Timing
from reference.scene import Scene
from support import Argument


@dataclass(frozen=True)
class Comparison:
    name: str
    ours: Timing
    theirs: Timing

    @property
    def speed(self) -> float:
        return self.theirs.frame_ms / self.ours.frame_ms

    @property
    def start(self) -> float:
        return self.theirs.first_frame_ms / self.ours.first_frame_ms


def fastest(timings: Sequence[Timing]) -> Timing:
    """For each figure apart."""
    return Timing(min(each.first_frame_ms for each in timings), min(each.frame_ms for each in timings))


@dataclass(frozen=True)
class Bench:
    mesas: list[Mesa]
    threads: int
    only: str
    options: list[Argument]  # for every run of Nacre
    archive: Path | None = None  # of Shadertoy exports
    rounds: int = 1  # of each comparison with llvmpipe

    def chosen(self, scenes: Iterable[Scene]) -> list[Scene]:
        return [scene for scene in scenes if fnmatch.fnmatch(scene.name, self.only)]

    def nacre(self, scene: Scene, frames: int, *options: Argument, threads: int | None = None) -> Timing:
        options = (*scene.options(), *self.options, *options, "-s", "{}x{}".format(*scene.size), "--no-cache")
        options += ("--threads", threads or self.threads, "--frames", f"0:{frames}")
        report = json.loads(support.nacre("bench", scene.path, *options, "--json").stdout)
        return Timing(report["first_frame_ms"], report["frame_ms"])

    def llvmpipe(self, scene: Scene, frames: int) -> Timing:
        """The better of the installed versions."""
        return fastest([mesa.measure(scene, self.threads, frames) for mesa in self.mesas])

    def compare(self, scene: Scene, frames: int, *options: Argument) -> Comparison:
        """The two take turns, so that a busy spell of the machine does not fall on one of them alone."""
        rounds = [(self.nacre(scene, frames, *options), self.llvmpipe(scene, frames)) for _ in range(self.rounds)]
        ours, theirs = zip(*rounds)
        return Comparison(scene.name, fastest(ours), fastest(theirs))


def median_ms(work: Callable[[], object], runs: int) -> float:
    """The first run only warms the caches."""
    spent = []
    for _ in range(runs + 1):
        started = time.perf_counter()
        work()
        spent.append(1000 * (time.perf_counter() - started))
    return statistics.median(spent[1:])


def row(*cells: str | float) -> None:
    texts = [
        cell if isinstance(cell, str) else f"{cell:.{2 if cell < 10 else 1 if cell < 100 else 0}f}" for cell in cells
    ]
    print(f"| {texts[0]:<28} | {' | '.join(f'{text:>14}' for text in texts[1:])} |", flush=True)


def table(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    print(f"|{'-' * 30}|{('-' * 15 + ':|') * (len(columns) - 1)}")


def comparison_table(title: str) -> None:
    table(title, "Shader", "Nacre ms", "llvmpipe ms", "Ratio", "Nacre first", "llvmpipe first", "Ratio")


def comparison_row(result: Comparison) -> None:
    ours, theirs = result.ours, result.theirs
    frames = (ours.frame_ms, theirs.frame_ms, f"{result.speed:.2f}x")
    row(result.name, *frames, ours.first_frame_ms, theirs.first_frame_ms, f"{result.start:.2f}x")


def summary_row(results: list[Comparison]) -> None:
    if len(results) > 1:
        speed = statistics.geometric_mean(result.speed for result in results)
        start = statistics.median(result.start for result in results)
        row(f"geometric mean of {len(results)}", "", "", f"{speed:.2f}x", "", "median", f"{start:.2f}x")


def processor_ms(draw: Callable[[int], object], frames: int) -> float:
    """For one frame, over all threads: what a long run takes more than a short one. Other programs hardly change it."""

    def spent(count: int) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        draw(count)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    short = min(spent(2), spent(2))  # the first may have to compile
    return 1000 * (spent(2 + frames) - short) / frames


def nacre_processor_ms(bench: Bench, scene: Scene, frames: int, *options: Argument) -> float:
    words: list[Argument] = ["bench", scene.path, *scene.options(), *bench.options, *options]
    words += ["-s", "{}x{}".format(*scene.size), "--threads", bench.threads]
    return processor_ms(lambda count: support.nacre(*words, "--frames", f"0:{count}"), frames)


def preset_table(bench: Bench, title: str, scenes: Iterable[Scene], frames: int) -> None:
    """Each effect as its scene has it, beside llvmpipe, and with the slowest of its presets."""
    table(title, "Effect", "Frames/s", "Processor ms", "Slowest preset", "llvmpipe", "Ratio")
    for scene in bench.chosen(scenes):
        presets = json.loads(support.nacre("info", scene.path, "--json").stdout)["presets"]
        ours = nacre_processor_ms(bench, scene, frames)
        slowest = max(nacre_processor_ms(bench, scene, frames, "--preset", preset) for preset in presets)
        theirs = min(processor_ms(functools.partial(mesa.measure, scene, bench.threads), 6) for mesa in bench.mesas)
        row(scene.name, 1000 / bench.nacre(scene, frames).frame_ms, ours, slowest, theirs, f"{theirs / ours:.2f}x")
