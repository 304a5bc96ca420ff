"""Whole runs with video in and out, beside ffmpeg with the same encoder settings."""

import functools
import os
import resource
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import support
from bench.measure import Bench, row, table
from conformance import sets
from footage import COPY
from reference import Mesa
from reference.dialects import make_job
from reference.scene import FPS, Scene, scratch
from support import Argument

SECONDS = 3
FFMPEG = ("ffmpeg", "-nostdin", "-v", "error", "-y")
# What Nacre's defaults for an MP4 come to.
ENCODING = "-c:v libx264 -preset veryfast -crf 18 -pix_fmt yuv420p -c:a aac -aac_coder fast -b:a 192k".split()
SOURCES = {"bars": "testsrc2=s={}:r=30,noise=alls=4:allf=t", "fractal": "mandelbrot=s={}:r=30:maxiter=100"}


@dataclass(frozen=True)
class Cost:
    wall: float
    processor: float


def cost(*works: Callable[[], object], runs: int = 2) -> list[Cost]:
    """The best run of each, taken in turns so that they meet the same machine."""

    def once(work: Callable[[], object]) -> Cost:
        started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        work()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Cost(time.perf_counter() - started, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)

    rounds = [[once(work) for work in works] for _ in range(runs)]
    return [Cost(min(run.wall for run in each), min(run.processor for run in each)) for each in zip(*rounds)]


def file(name: str) -> Path:
    return Path(scratch().name, name)


def command(*words: Argument) -> Callable[[], object]:
    return functools.partial(support.run, *words)


@functools.cache
def clip(kind: str, size: str, seconds: int = SECONDS) -> Path:
    path = file(f"{kind}-{size}-{seconds}.mp4")
    sources = ("-f", "lavfi", "-i", SOURCES[kind].format(size), "-f", "lavfi", "-i", "sine=r=48000")
    tags = ("-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709")
    support.run(*FFMPEG, *sources, "-t", seconds, "-ac", 2, *ENCODING, *tags, path)
    return path


def codecs_alone(clips: list[Path], job: list[Argument], *sound: str) -> Callable[[], object]:
    """ffmpeg decodes the clips and encodes the frames that the job draws, since the encoder's time depends on them."""
    support.nacre(*job, "-o", file("drawn.y4m"))
    words: list[Argument] = [word for source in (*clips, file("drawn.y4m")) for word in ("-i", str(source))]
    words += ["-map", f"{len(clips)}:v", *sound, *ENCODING, file("codecs.mp4")]
    for index in range(len(clips)):
        words += ["-map", f"{index}:v", "-f", "null", "-"]
    return command(*FFMPEG, *words)


def overhead(bench: Bench) -> None:
    columns = ("Whole run s", "Shading s", "ffmpeg s", "Whole / both", "Cores busy")
    table(f"Processor time of {SECONDS} s of H.264 with sound, through an effect to an MP4", "Effect", *columns)
    for effect, kind, size in (COPY, "bars", "1280x720"), (Path("shatter"), "fractal", "1920x1080"):
        source, still = clip(kind, size), file("still.png")
        support.run(*FFMPEG, "-i", source, "-frames:v", 1, still)
        options: list[Argument] = [effect, "--threads", bench.threads, *bench.options]
        job: list[Argument] = ["render", *options, "-i", source]
        transcode = command(*FFMPEG, "-i", source, *ENCODING, file("codecs.mp4"))
        whole, codecs, shading, start = cost(
            command(support.NACRE, *job, "-o", file("ours.mp4")),
            transcode if effect == COPY else codecs_alone([source], job, "-map", "0:a"),
            command(support.NACRE, "bench", *options, "-i", still, "--frames", f"0:{SECONDS * FPS + 2}"),
            command(support.NACRE, "bench", *options, "-i", still, "--frames", "0:2"),
        )
        shade = shading.processor - start.processor
        ratio = f"{whole.processor / (shade + codecs.processor):.2f}"
        row(f"{effect.stem} at {size}", whole.processor, shade, codecs.processor, ratio, whole.processor / whole.wall)


def llvmpipe_pipeline(mesa: Mesa, scene: Scene, clips: list[Path], threads: int) -> None:
    """Two ffmpegs decode into llvmpipe, which draws into a third."""
    pipes = [file(name) for name in ("from.pipe", "to.pipe", "out.pipe")]
    for pipe in pipes:
        pipe.unlink(missing_ok=True)
        os.mkfifo(pipe)
    raw = ["-f", "rawvideo", "-pix_fmt", "rgba"]
    commands = [[*FFMPEG, "-i", str(source), *raw, str(pipe)] for source, pipe in zip(clips, pipes)]
    drawn = [*raw, "-s", "{}x{}".format(*scene.size), "-r", str(FPS), "-i", str(pipes[2])]
    commands.append([*FFMPEG, *drawn, *ENCODING, str(file("theirs.mp4"))])
    processes = [subprocess.Popen(words) for words in commands]
    textures = make_job(scene).textures
    textures |= {name: textures[name] | {"stream": str(pipe)} for name, pipe in zip(("from", "to"), pipes)}
    count = SECONDS * FPS
    frames = [{"uniforms": {"progress": [index / count]}, "keep": True} for index in range(count)]
    mesa.run(scene, [0], threads, textures=textures, frames=frames, output=str(pipes[2]))
    if any(process.wait() for process in processes):
        raise RuntimeError("ffmpeg failed")


def join(bench: Bench) -> None:
    table(f"`crosswarp` for {SECONDS} s between two 1280x720 clips, to an MP4", "Run", "Seconds", "Run / Nacre")
    known = next(scene for scene in sets.transitions((1280, 720)) if scene.name == "crosswarp")
    scene = Scene(known.path, known.size, images=known.images)
    clips = [clip("bars", "1280x720"), clip("fractal", "1280x720")]
    job: list[Argument] = ["join", *clips, "--transition", scene.path, "--overlap", SECONDS, "--mute"]
    job += ["--threads", bench.threads, *bench.options]
    ours, codecs, *theirs = cost(
        command(support.NACRE, *job, "-o", file("ours.mp4")),
        codecs_alone(clips, job),
        *(functools.partial(llvmpipe_pipeline, mesa, scene, clips, bench.threads) for mesa in bench.mesas),
    )
    rows = {"Nacre": ours.wall, "real time": SECONDS, "llvmpipe between ffmpegs": min(run.wall for run in theirs)}
    for name, seconds in (rows | {"the codecs alone": codecs.wall}).items():
        row(name, seconds, f"{seconds / ours.wall:.2f}x")


def peak_megabytes(*arguments: Argument) -> float:
    """Read while it runs: the figure that wait() gives would count this interpreter, which it was forked from."""
    process = subprocess.Popen([str(word) for word in (support.NACRE, *arguments, "--quiet")])
    peak = 0
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
        peak = max([peak, *(int(line.split()[1]) for line in status if line.startswith("VmHWM"))])
        time.sleep(0.02)
    if process.returncode:
        raise RuntimeError("nacre failed")
    return peak / 1024


def memory(_: Bench) -> None:
    table("Peak memory of `shatter` on a 480x270 video with sound", "Output", "10 s, MB", "100 s, MB", "100 s / 10 s")
    for extension in "mp4", "gif":
        job = ("render", "shatter", "-i", clip("bars", "480x270", 100), "-o", file(f"memory.{extension}"))
        short, long = (peak_megabytes(*job, "-d", seconds) for seconds in (10, 100))
        row(extension, short, long, f"{long / short:.2f}")
