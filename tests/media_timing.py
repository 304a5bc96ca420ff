"""Numbered frames and clicks, in many containers, codecs and patterns of time, each come back once and in step: from
files and pipes, and from any starting point. NACRE_SEEDS=100:200 tries other films."""

import array
import itertools
import random
import unittest
from dataclasses import dataclass
from pathlib import Path

import support
from footage import SAMPLE_RATE, MediaCase, Reading, click_track, clicks, ffmpeg, read_media
from support import Argument

WIDTH, HEIGHT, BLOCK, BITS = 64, 48, 16, 8

X264 = "-c:v libx264 -preset veryfast -crf 26"
VIDEO = {
    "h264": [f"{X264} -bf 0", f"{X264} -bf 3", f"{X264} -bf 3 -b_strategy 0 -x264-params open-gop=1",
             f"{X264} -bf 0 -intra-refresh 1", f"{X264} -bf 2 -flags +ildct"],
    "hevc": ["-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none"],
    "mpeg2": ["-c:v mpeg2video -q:v 4", "-c:v mpeg2video -q:v 4 -bf 2"],
    "mpeg4": ["-c:v mpeg4 -q:v 4", "-c:v mpeg4 -q:v 4 -bf 2"],
    "vp9": ["-c:v libvpx-vp9 -deadline realtime -cpu-used 8"],
    "vp8": ["-c:v libvpx -deadline realtime"],
    "theora": ["-c:v libtheora -q:v 6"],
    "mjpeg": ["-c:v mjpeg -q:v 4 -pix_fmt yuvj420p"],
    "ffv1": ["-c:v ffv1"],
}


@dataclass(frozen=True)
class Container:
    extension: str
    videos: str
    sounds: str
    patterns: str
    options: str = ""
    pipes: bool = True


ANY_TIME = "plain variable offset late-sound long-sound"
CONTAINERS = [
    Container("mp4", "h264 hevc mpeg4 vp9", "aac libmp3lame ac3 alac", f"{ANY_TIME} trimmed", "-movflags faststart"),
    Container("mp4", "h264", "aac", "plain variable long-sound", "-movflags frag_keyframe+delay_moov"),
    Container("mov", "h264 mjpeg mpeg2", "pcm_s16le aac", f"{ANY_TIME} trimmed", pipes=False),
    Container("mkv", "h264 hevc mpeg2 mpeg4 ffv1", "flac pcm_s16le libopus libvorbis aac", f"{ANY_TIME} joined"),
    Container("webm", "vp8 vp9", "libopus libvorbis", ANY_TIME),
    Container("ts", "h264 hevc mpeg2", "aac mp2 ac3", f"{ANY_TIME} wrapping joined joined-later"),
    Container("mpg", "mpeg2 h264", "mp2", "plain offset wrapping joined long-sound"),
    Container("avi", "h264 mpeg4 mjpeg", "pcm_s16le", "plain long-sound"),
    Container("flv", "h264", "aac", f"{ANY_TIME} joined"),
    Container("nut", "h264 ffv1 mpeg4", "pcm_s16le mp2", ANY_TIME),
    Container("ogv", "theora", "libvorbis flac", "plain long-sound"),
]


def frame_bytes(number: int) -> bytes:
    """Grey: the number's bits in two rows of blocks, over a pattern that moves, so that each frame needs others."""
    blocks = [bytes([235 if number >> bit & 1 else 16]) * BLOCK for bit in range(BITS)]
    rows = b"".join(blocks[:4]), b"".join(blocks[4:])
    stripes = bytes((x + number) * 37 % 200 for x in range(WIDTH + BLOCK))
    return rows[0] * BLOCK + rows[1] * BLOCK + b"".join(stripes[y : y + WIDTH] for y in range(BLOCK))


def number_in(answer: bytes) -> int:
    middles = ((BLOCK * (bit // 4) + BLOCK // 2) * WIDTH + BLOCK * (bit % 4) + BLOCK // 2 for bit in range(BITS))
    return sum((answer[1 + 4 * middle] > 127) << bit for bit, middle in enumerate(middles))


@dataclass
class Film:
    """A file, and what it should give."""

    path: Path
    rate: int
    numbers: list[int]  # of the picture that shows at each multiple of 1 / rate
    clicks: list[float]
    sound_end: float


class Maker:
    """Chooses everything about a film from a seed."""

    def __init__(self, seed: int) -> None:
        self.chance = chance = random.Random(seed)
        self.container = CONTAINERS[seed % len(CONTAINERS)]
        patterns = self.container.patterns.split()
        self.pattern = patterns[(seed + seed // len(CONTAINERS)) % len(patterns)]
        video = chance.choice(self.container.videos.split())
        self.rate = chance.choice([24, 25, 30] if video == "mpeg2" else [5, 10, 25])
        self.video = f"{chance.choice(VIDEO[video])} -g {chance.choice([5, 12, 40])}"
        sound = chance.choice(self.container.sounds.split())
        self.sound = f"-c:a {sound} -ar {48000 if sound == 'libopus' else chance.choice([32000, 44100, 48000])}"

    def __str__(self) -> str:
        return f"{self.container.extension}, {self.pattern}, {self.rate} fps, {self.video} {self.sound}"

    def slack(self) -> float:
        """How far off a click may be. Sound that overlaps at a joint by under 15 ms is played on, and FFmpeg 5.1 writes
        Opus 7 ms early."""
        return 0.017 if self.pattern.startswith("joined") else 0.008 if "opus" in self.sound else 0.004

    def part(self, path: Path, numbers: range, offset: float) -> Film:
        chance, rate = self.chance, self.rate
        places = [len(numbers) - 1, *chance.sample(range(30, len(numbers)), 2)]
        pauses = {place: chance.randint(1, 3 * rate) for place in places if self.pattern == "variable"}
        shown = [number for index, number in enumerate(numbers) for _ in range(1 + pauses.get(index + 1, 0))]
        repeats = itertools.groupby(range(len(shown)), shown.__getitem__)
        dropped = "".join(f"+between(n,{run[1]},{run[-1]})" for _, group in repeats if len(run := list(group)) > 1)
        late = 0.75 * (self.pattern == "late-sound")
        end = len(shown) / rate + 1.5 * (self.pattern == "long-sound")
        times = [tenths / 10 for tenths in range(chance.randint(9, 12), int(10 * end) - 1, 7)]
        beats = f"0.9*sin(2*PI*2000*t)*gte(t,{times[0] - late})*lt(t,{times[-1] - late + 0.1})"
        beats += f"*lt(mod(t-{times[0] - late},0.7),0.004)"
        ffmpeg("-f", "rawvideo", "-pix_fmt", "gray", "-s", f"{WIDTH}x{HEIGHT}", "-r", rate, "-i", "-",
               "-itsoffset", late, "-f", "lavfi", "-i", f"aevalsrc='{beats}':s=48000:d={end - late}",
               "-vf", f"select='not(0{dropped})'", "-fps_mode", "passthrough", "-pix_fmt", "yuv420p", "-threads", 1,
               *f"{self.video} {self.sound} {self.container.options}".split(), "-output_ts_offset", offset, path,
               input=b"".join(map(frame_bytes, shown)))
        return Film(path, rate, shown, times, end)

    def film(self, folder: Path) -> Film:
        path, other = (folder / f"{name}.{self.container.extension}" for name in "ab")
        count = self.chance.randint(70, 125)
        offset = {"offset": self.chance.randint(1, 5000), "wrapping": 2**33 // 90000 - 2}.get(self.pattern, 0)
        film = self.part(path, range(count), offset)
        if self.pattern.startswith("joined"):
            second = self.part(other, range(count, 2 * count), 600 * (self.pattern == "joined-later"))
            path.write_bytes(path.read_bytes() + other.read_bytes())
            times = film.clicks + [time + film.sound_end for time in second.clicks]
            return Film(path, self.rate, film.numbers + second.numbers, times, 2 * film.sound_end)
        if self.pattern == "trimmed":
            # Copying keeps the packets from the key frame before, and an edit list hides them.
            ffmpeg("-ss", 2, "-i", path, "-c", "copy", *self.container.options.split(), other)
            times = [time - 2 for time in film.clicks if time >= 2]
            return Film(other, self.rate, film.numbers[2 * self.rate :], times, film.sound_end - 2)
        return film


class Films(MediaCase):
    def whole_run(self, film: Film, piped: bool) -> Reading:
        """Up to a second past the end: each picture, then its sound."""
        step = SAMPLE_RATE // film.rate
        frames = range(round((film.sound_end + 1) * film.rate))
        requests: list[tuple[Argument, ...]] = []
        for index in frames:
            requests += [("picture", index / film.rate), ("sound", index * step, step)]
        return read_media(film.path, *requests, piped=piped)

    def check_whole_run(self, film: Film, whole: Reading, slack: float) -> None:
        pictures = whole.answers[::2]
        held = [film.numbers[-1]] * (len(pictures) - len(film.numbers))
        self.assertEqual([number_in(picture) for picture in pictures], film.numbers + held)
        padding = 0.1 if film.sound_end > len(film.numbers) / film.rate + 1 else 0.001
        self.assertAlmostEqual(whole.info["duration"], film.sound_end, delta=padding)
        ended = [index / film.rate > whole.info["duration"] - 0.45 / film.rate for index in range(len(pictures))]
        self.assertEqual([bool(picture[0]) for picture in pictures], ended)
        heard = clicks(array.array("f", b"".join(whole.answers[1::2]))[::2])
        self.assertEqual(len(heard), len(film.clicks), heard)
        for time, expected in zip(heard, film.clicks):
            self.assertAlmostEqual(time, expected, delta=slack)

    def check_parts(self, film: Film, whole: Reading, chance: random.Random) -> None:
        pictures, sound = whole.answers[::2], b"".join(whole.answers[1::2])
        starts = [len(film.numbers) - 1, 0, len(film.numbers) - 2, *chance.choices(range(len(pictures) - 1), k=8)]
        frames = [start + step for start in starts for step in (0, 1)]
        firsts = chance.choices(range(len(sound) // 8 - 9000), k=4)
        requests = [("picture", index / film.rate) for index in frames]
        parts = read_media(film.path, *requests, *(("sound", first, 9000) for first in firsts))
        self.assertEqual([index for index, answer in zip(frames, parts.answers) if answer != pictures[index]], [])
        for first, answer in zip(firsts, parts.answers[len(frames) :]):
            self.assertTrue(answer == sound[8 * first : 8 * (first + 9000)], f"the sound from sample {first}")

    def test_every_frame_and_click_comes_back(self) -> None:
        for seed in support.seeds("0:33"):
            maker = Maker(seed)
            with self.subTest(f"{seed}: {maker}"):
                film = maker.film(self.folder)
                whole = self.whole_run(film, piped=False)
                self.check_whole_run(film, whole, maker.slack())
                self.check_parts(film, whole, maker.chance)
                if maker.container.pipes:
                    piped = self.whole_run(film, piped=True).answers
                    self.assertEqual([place for place, part in enumerate(piped) if part != whole.answers[place]], [])


class Sound(MediaCase):
    def samples(self, path: Path, first: int = 4800, count: int = 4800) -> "array.array[float]":
        return array.array("f", read_media(path, ("sound", first, count)).answers[0])

    def test_far_into_a_long_file(self) -> None:
        """Packets are skipped to get there. Noise makes the codecs use their generators of it."""
        codecs = {"a.m4a": "-c:a aac -aac_coder fast", "a.mka": "-c:a ac3", "a.mp3": "", "a.wav": ""}
        codecs |= {"a.opus": "-frame_duration 10 -compression_level 0"}
        for name, options in codecs.items():
            with self.subTest(name):
                file = self.make(name, "anoisesrc=r=44100:d=125:a=0.3", options=options)
                seconds = [("sound", second * SAMPLE_RATE, SAMPLE_RATE) for second in range(126)]
                whole = read_media(file, *seconds)
                self.assertAlmostEqual(whole.info["duration"], 125, delta=0.04)
                for second in 124, 125, 112:
                    self.assertTrue(read_media(file, seconds[second]).answers[0] == whole.answers[second], second)

    def test_chained_ogg(self) -> None:
        for name in "a.ogg", "a.opus":
            with self.subTest(name):
                links = (self.make(name, click_track(1, 2), options=f"-serial_offset {link}") for link in (1, 2, 3))
                parts = [link.read_bytes() for link in links]
                chain = self.write(name, b"".join(parts))
                self.assertAlmostEqual(read_media(chain).info["duration"], 6, delta=0.03)
                heard = clicks(self.samples(chain, 0, 7 * SAMPLE_RATE)[::2])
                self.assert_near(tuple(round(1000 * time) for time in heard), (1000, 3000, 5000), 30)

    def test_each_channel_goes_to_its_side(self) -> None:
        # L and R are the sides that hear a channel. Matroska does not name the channels of plain samples.
        layouts = {("a.wav", "5.1"): "L R LR - L R", ("a.wav", "FL+FR+TFL+TFR+TBC"): "L R L R LR"}
        layouts |= {("a.mka", "10c"): "L R L R L R L R L R", ("a.mka", "3c"): "L R LR", ("a.wav", "mono"): "LR"}
        for (name, layout), expected in layouts.items():
            with self.subTest(layout):
                count = len(expected.split())
                levels = "|".join(f"0.5*eq(floor(t*10),{channel})" for channel in range(count))
                source = f"aevalsrc='{levels}':d={count / 10}" + ("" if name == "a.mka" else f":c={layout}")
                file = self.make(name, source, options="-c:a pcm_s16le")
                mixed = self.samples(file, 0, 4800 * count)
                middles = [mixed[9600 * channel + 4800 :] for channel in range(count)]
                sides = ["L" * (left > 0.02) + "R" * (right > 0.02) or "-" for left, right, *_ in middles]
                self.assertEqual(" ".join(sides), expected)
                self.assertEqual("LFE" in read_media(file, ("sound", 0, 1)).left_out, "-" in expected)

    def test_the_track_that_is_heard(self) -> None:
        cases = [([0.1, 0.2], 0, 0.1), ([0.1, 0.2], 1, 0.2), ([0.0, 0.0, 0.3], 0, 0.3), ([0.0, 0.0], 1, 0.0)]
        for levels, default, expected in cases:
            maps = "".join(f"-map {track} " for track in range(len(levels)))
            options = f"{maps} -disposition 0 -disposition:{default} default -c flac"
            file = self.make("a.mka", *(f"aevalsrc={level}:d=1" for level in levels), options=options)
            self.assertAlmostEqual(self.samples(file)[0], expected, delta=0.001)


if __name__ == "__main__":
    unittest.main()
