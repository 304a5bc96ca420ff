"""Times Nacre beside Mesa's llvmpipe, on the same shader sources and with as many threads."""

import argparse
import ctypes
import fnmatch
import functools
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import large_shaders
import library
import limits
import support
from bench import filters, formats, jobs, liked, media
from bench.measure import Bench, comparison_row, comparison_table, median_ms, preset_table, row, summary_row, table
from conformance import sets
from reference import Mesa
from reference.dialects import Unsupported
from reference.scene import Scene, picture
from support import Argument

FULL_HD = (1920, 1080)
HD = (1280, 720)
WORST = 8
MEASURED = ("time", "--format", "%e %M")  # GNU time's peak includes the helper programs


def shader_scenes() -> list[Scene]:
    images, samplers = {"iChannel0": picture("fractal", FULL_HD)}, {"iChannel0": ("linear", "clamp")}
    paths = sorted(Path(__file__).with_name("shaders").glob("*.frag"))
    return [Scene(path, FULL_HD, 1, images=images, samplers=samplers) for path in paths]


def effect_scene(name: str, size: tuple[int, int] = FULL_HD) -> Scene:
    images = {"image": picture("fractal", size)} if name == "shatter" else {}
    return Scene(support.ROOT / "effects" / f"{name}.fs", size, 1, images=images)


def shaders(bench: Bench) -> None:
    comparison_table("bench/shaders at 1920x1080")
    results = []
    for scene in bench.chosen(shader_scenes()):
        results.append(bench.compare(scene, 8))
        comparison_row(results[-1])
    summary_row(results)


def describe_loss(bench: Bench, scene: Scene) -> str:
    """llvmpipe drops the work that follows from an undefined value, and then draws another picture."""
    small = replace(scene, size=(HD[0] // 5, HD[1] // 5))
    share = min(small.render().agreement(replace(mesa, precise=True).render(small)) for mesa in bench.mesas)
    return f"{scene.name} ({share:.0%} of pixels agree)"


def real_set(bench: Bench, name: str, scenes: list[Scene], count: int | None, every_row: bool) -> None:
    """Takes shaders in the order given until `count` have run on both."""
    results, losses, left_out = [], [], []
    for scene in bench.chosen(scenes):
        try:
            results.append(bench.compare(scene, 5))
        except (Unsupported, support.CommandFailed):
            left_out.append(scene.name)
            continue
        if results[-1].speed < 1:
            losses.append(describe_loss(bench, scene))
        if len(results) == count:
            break
    results.sort(key=lambda result: result.speed)
    comparison_table(f"{name} at 1280x720" + ("" if every_row else f": the {WORST} worst"))
    for result in results if every_row else results[:WORST]:
        comparison_row(result)
    summary_row(results)
    print(f"\nSlower than llvmpipe: {', '.join(losses) or 'none'}. Not run by both: {', '.join(left_out) or 'none'}.")


def effects(bench: Bench) -> None:
    """Each seed bends space in its own way, and so crosses more or fewer cells, whichever hash it has."""

    def over_seeds(scene: Scene, kind: str) -> float:
        timings = (bench.nacre(scene, 6, "--set", f"hash={kind}", "--set", f"seed={seed}") for seed in range(8))
        return statistics.mean(timing.frame_ms for timing in timings)

    columns = ("Frames/s", "With sine hash", "Over 8 seeds", "With sine hash", "llvmpipe", "Ratio")
    table("Built-in effects at 1920x1080", "Effect", *columns)
    for scene in bench.chosen(map(effect_scene, ("shatter", "warp", "portal", "noise"))):
        result, sine = bench.compare(scene, 8), bench.nacre(scene, 8, "--set", "hash=sine")
        means = (over_seeds(scene, kind) for kind in ("integer", "sine"))
        spent = (result.ours.frame_ms, sine.frame_ms, *means, result.theirs.frame_ms)
        row(scene.name, *(1000 / milliseconds for milliseconds in spent), f"{result.speed:.2f}x")


def generators(bench: Bench) -> None:
    names = ("gradient", "clouds", "fire", "aurora", "caustics", "rays")
    preset_table(bench, "Generators at 1920x1080", map(effect_scene, names), 8)


def start(_: Bench) -> None:
    table("A whole run to a 256x256 PNG, with a warm cache", "Effect", "Nacre ms", "ffmpeg ms", "Nacre / ffmpeg")
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "a.png")
        source = ("-f", "lavfi", "-i", "testsrc=s=256x256", "-frames:v", "1")
        ours = median_ms(lambda: support.nacre("render", "portal", "-s", "256x256", "-o", output), 11)
        theirs = median_ms(lambda: support.run("ffmpeg", "-v", "error", "-y", *source, output), 11)
    row("portal", ours, theirs, f"{ours / theirs:.2f}")


def noise(_: Bench) -> None:
    table("One octave of `noise` into 512x512 RGBA floats, through the C API on one thread", "Kind", "Mpoints/s")
    pixels = ctypes.create_string_buffer(512 * 512 * 16)
    target = library.Image(ctypes.addressof(pixels), 512, 512, 0, library.RGBA32F)
    for kind in ("value", "gradient", "simplex", "cellular"):
        with library.load("noise", threads=1) as renderer:
            renderer.set_text("kind", kind)
            renderer.set_text("octaves", "1")
            row(kind, 512 * 512 / 1000 / median_ms(functools.partial(renderer.render, target), 101))


def scaling(bench: Bench) -> None:
    table("Scaling", "Effect", "2 threads / 1", "ns/pixel 1080p", "ns/pixel 4320p", "4320p / 1080p")
    for scene in bench.chosen(map(effect_scene, ("warp", "portal"))):
        one, two = (bench.nacre(scene, 8, threads=threads).frame_ms for threads in (1, 2))
        small = two * 1e6 / (1920 * 1080)
        large = bench.nacre(replace(scene, size=(7680, 4320)), 4, threads=2).frame_ms * 1e6 / (7680 * 4320)
        row(scene.name, f"{one / two:.2f}x", small, large, f"{large / small:.2f}")


def cold_run(*arguments: Argument) -> tuple[float, float, int]:
    """Seconds, peak megabytes and exit status."""
    done = support.run(*MEASURED, support.NACRE, *arguments, "--no-cache", check=False)
    seconds, kilobytes = map(float, done.stderr.split()[-2:])
    return seconds, kilobytes / 1024, done.returncode


def growth(bench: Bench) -> None:
    table("A cold run to one frame, as the job grows", "Job", "Seconds", "Peak MB", "Size / first", "Time / first")
    series = [[(shape, count, (8, 8)) for count in counts] for shape, counts in large_shaders.SHAPES.items()]
    series.append([(large_shaders.boxes, 10, size) for size in (FULL_HD, (6072, 3416))])
    with tempfile.TemporaryDirectory() as folder:
        path, output = Path(folder, "long.frag"), Path(folder, "out.rgba")
        for runs in series:
            figures = []
            for shape, count, (width, height) in runs if fnmatch.fnmatch(runs[0][0].__name__, bench.only) else ():
                path.write_text(shape(count))
                inputs = ("-i", str(picture("fractal", (64, 64)))) if shape is large_shaders.texture_reads else ()
                seconds, megabytes, status = cold_run("render", path, "-s", f"{width}x{height}", *inputs, "-o", output)
                figures.append((count * width * height, seconds))
                ratios = [now / first for now, first in zip(figures[-1], figures[0])]
                row(f"{shape.__name__} {count}, {width}x{height}", "failed" if status else seconds, megabytes, *ratios)


def at_limits(_: Bench) -> None:
    table("A job at each limit, and one past it", "Limit", "Drawn in, s", "Peak MB", "Refused in, s")
    for limit in limits.LIMITS:
        with tempfile.TemporaryDirectory() as folder:
            seconds, megabytes, failed = cold_run(*limit.command(limit.within, Path(folder)))
            refusal = cold_run(*limit.command(limit.beyond, Path(folder)))
        row(limit.job.__name__, "FAILED" if failed else seconds, megabytes, refusal[0] if refusal[2] else "ACCEPTED")


def python(bench: Bench) -> None:
    environment = os.environ | {"PYTHONPATH": f"{support.ROOT / 'tests'}:{support.BUILD / 'python'}"}
    sys.stdout.flush()
    subprocess.run(["/usr/bin/python3", "-m", "bench.python", str(bench.threads)], env=environment, check=True)


PARTS: dict[str, Callable[[Bench], None]] = {
    "liked": liked.liked,
    "shaders": shaders,
    "effects": effects,
    "generators": generators,
    "filters": filters.filters,
    "start": start,
    "noise": noise,
    "scaling": scaling,
    "growth": growth,
    "limits": at_limits,
    "formats": formats.formats,
    "overhead": media.overhead,
    "join": media.join,
    "memory": media.memory,
    "jobs": jobs.jobs,
    "python": python,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join([*PARTS, *sets.SETS])} or a folder")
    parser.add_argument("--only", default="*", metavar="PATTERN", help="shaders whose names match")
    parser.add_argument("--sample", type=int, metavar="N", help="N shaders of each set, drawn at random")
    parser.add_argument("--seed", type=int, help="for --sample; default: a fresh draw")
    parser.add_argument("--all", action="store_true", help="list every shader of a set, not only the worst")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=1, metavar="N", help="compare N times, and keep the fastest")
    parser.add_argument("--archive", type=Path, metavar="FOLDER", help="of Shadertoy exports, for `liked`")
    parser.add_argument("--isa", help="passed to Nacre")
    parser.add_argument("--tuning", help="passed to Nacre")
    parser.add_argument("--mesa", type=Path, default=support.BUILD / "mesalib", help="a second Mesa (%(default)s)")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    mesas = [Mesa(), *([Mesa(arguments.mesa)] if arguments.mesa.exists() else [])]
    passed = {"--isa": arguments.isa, "--tuning": arguments.tuning}
    options: list[Argument] = [f"{name}={value}" for name, value in passed.items() if value]
    bench = Bench(mesas, arguments.threads, arguments.only, options, arguments.archive, arguments.rounds)
    print(f"{bench.threads} threads; the faster of: {', '.join(mesa.version() for mesa in mesas)}.")
    print("Frames are medians. First frames include compiling, with both caches off.")
    for part in arguments.parts or [*PARTS, *sets.SETS]:
        if part in PARTS:
            PARTS[part](bench)
            continue
        scenes = sets.SETS[part](HD) if part in sets.SETS else sets.in_folder(Path(part), HD)
        random.Random(arguments.seed).shuffle(scenes)
        real_set(bench, part, scenes, arguments.sample, arguments.all)


main()
