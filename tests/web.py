"""Exported pages, in Chromium."""

import gzip
import re

import hosts
import scenes
import support
from dialects import isf
from random_shaders import random_shader
from reference.scene import picture
from scenes import FIXTURES
from support import Argument
from web_case import RUNNING, SIZE, SWATCH, PageTest, WebTest, browser, index_of, start_browser


def setUpModule() -> None:
    start_browser()


class Page(PageTest):
    def test_draws_what_render_draws(self) -> None:
        size = (300, 300)
        with_options: list[list[Argument]] = [
            ["warp", "--tween", "rate=4:duration=3:ease=bounce.out"],
            ["portal", "--set", "twinkle=1"],
            ["grade", "-i", picture("smooth", size), "-i", support.ROOT / "tests/fuzz/seeds/table.cube"],
            [FIXTURES / "blended.shader", "--set", "_Cut=0.25", "--background", "#2060c0"],
            ["fade", "-i", picture("smooth", size), "-i", picture("smooth", (100, 300)), "--fit", "contain"],
        ]
        for effect, *options in [*scenes.of_one_pass(size), *scenes.WITH_BUFFERS, *with_options]:
            with self.subTest(effect):
                self.open(effect, *options, "--bare", time=1.2)
                self.assert_shows(effect, *options, "-t", 1.2)

    def test_the_clock_is_the_same_after_a_year_and_in_a_loop(self) -> None:
        year, tween = 31536000.5, ("--tween", "colors=navy,teal,white:duration=3")
        for effect in "gradient", "fire":
            with self.subTest(effect):
                self.open(effect, "--bare", time=year)
                self.assert_shows(effect, "-t", year)
                self.open(effect, "--loop", "-d", 4, "--bare", time=41)
                self.assert_shows(effect, "--loop", "-d", 4, "--frames", "30:31")
        self.open("gradient", *tween, "--bare", time=0.7)
        self.assert_shows("gradient", *tween, "-t", 0.7)

    def test_draws_what_is_hard_to_translate(self) -> None:
        for effect, *options in scenes.hard_to_translate(SIZE):
            with self.subTest(effect):
                self.open(effect, *options, "--bare", time=0)
                self.assert_shows(effect, *options)

    def test_minified_random_shaders_keep_every_bit(self) -> None:
        given: list[Argument] = ["-i", picture("smooth", (16, 16)), "--fit", "none"]
        browser.emulate((32, 16))
        for seed in support.seeds("0:3"):
            with self.subTest(seed):
                shader = self.write("a.frag", random_shader(seed, exact=True))
                self.open(shader, *given, "--bare", time=0)
                self.assert_shows(shader, *given, size=(32, 16), share=1)

    def test_applies_a_lut(self) -> None:
        entries = (f"{b / 2} {r / 2} {(g / 2) ** 2}" for b in range(3) for g in range(3) for r in range(3))
        lut = self.write("a.cube", "\n".join(["LUT_3D_SIZE 3", *entries]))
        options: list[Argument] = ["-i", picture("smooth", SIZE), "-i", f"lut={lut}"]
        self.open("grade", *options, "--bare", time=0)
        self.assert_shows("grade", *options)

    def test_fills_in_each_hosts_uniforms(self) -> None:
        for name, (_, source, _) in hosts.SAMPLES.items():
            with self.subTest(name):
                self.open(shader := self.write("a.frag", source), "--bare", time=hosts.SAMPLE_TIME)
                self.assert_shows(shader, "-t", hosts.SAMPLE_TIME)

    def test_an_ease_in_steps_keeps_its_steps(self) -> None:
        self.open("warp", "--tween", "rate=48:duration=48:ease=steps(47)", "--bare", time=0)
        rate = index_of("warp", "rate")
        for second in (5, 20, 46):
            for share in (0.1, 0.9):
                [value] = browser.evaluate(f"nacre.timeline.value({rate}, {second + share})")
                self.assertAlmostEqual(value, 1 + second)

    def test_an_event_lasts_one_frame(self) -> None:
        count = "void main() { gl_FragColor = vec4(IMG_THIS_PIXEL(sum).r + (hit ? .2 : 0.), 0, 0, 1); }"
        header = dict(INPUTS=[{"NAME": "hit", "TYPE": "event"}], PASSES=[{"TARGET": "sum", "PERSISTENT": True}])
        self.open(self.write("a.fs", isf(count, **header)), "--set", "hit=true", "--bare", time=0.5)
        browser.settle()
        self.assert_near(browser.screenshot().pixel(9, 9), (51, 0, 0, 255))

    def test_a_click_toggles_and_the_pointer_changes_the_rate_without_a_jump(self) -> None:
        self.open("warp", "--bare", time=2)
        browser.move(100, 50)
        self.assert_shows("warp", "-t", 2)
        self.assertAlmostEqual(browser.evaluate("nacre.timeline.clock(3)"), 3.5)
        browser.click(100, 50)
        self.assert_shows("warp", "-t", 2, "--set", "complex=true", share=0.9)  # seven warps magnify rounding

    def test_a_tap_plays_presets_in_turn(self) -> None:
        self.open("shatter", "--bare", time=0)
        for opacity in (0, 1):
            browser.touch((50, 50))
            self.assertEqual(max(browser.screenshot().pixel(96, 54)[:3]) > 0, opacity)

    def test_a_click_brings_back_what_an_exported_preset_hid(self) -> None:
        self.open(SWATCH, "--bare", "--preset", "hide", time=2)
        browser.click(50, 50)
        self.assert_shows(SWATCH)

    def test_the_pointer_leaves_an_exported_value_alone(self) -> None:
        self.open("warp", "--bare", "--set", "rate=0.1", time=0)
        browser.move(100, 50)
        self.assertEqual(browser.evaluate(f"nacre.timeline.value({index_of('warp', 'rate')}, 0)"), [0.1])

    def test_the_manuals_iframe_is_a_background(self) -> None:
        support.nacre("export", SWATCH, "--bare", "--set", "tint=#ff000080", "-o", self.folder / "background.html")
        manual = (support.ROOT / "docs/web.md").read_text()
        [markup] = (block for block in re.findall(r"```html\n(.*?)```", manual, re.S) if "<iframe" in block)
        for frame in markup.replace("color-scheme: light", ""), markup:
            for scheme, preferred in ("normal", "dark"), ("dark", "light"), ("light dark", "dark"):
                with self.subTest(frame=frame, scheme=scheme, preferred=preferred):
                    preference = {"name": "prefers-color-scheme", "value": preferred}
                    browser.call("Emulation.setEmulatedMedia", features=[preference])
                    style = f"html {{ color-scheme: {scheme}; background: lime; }} body {{ background: blue; }}"
                    style += "body { margin: 0; overflow: hidden; }"
                    content = '<main style="height: 100vh"><a href="#">.</a></main>'
                    browser.visit(self.write("site.html", f"<!DOCTYPE html><style>{style}</style>{frame}{content}"))
                    browser.wait_for(f"frames[0].{RUNNING}")
                    browser.settle()
                    self.assert_near(browser.screenshot().pixel(99, 50), (128, 0, 127, 255))
        browser.move(48, 27)
        view = index_of(SWATCH, "view")
        self.assertEqual(browser.evaluate(f"frames[0].nacre.timeline.value({view}, 0)"), [0.25, 0.75])
        browser.press("Tab")
        self.assertEqual(browser.evaluate("document.activeElement.localName"), "a")

    def test_a_bare_page_is_small(self) -> None:
        support.nacre("export", "warp", "--bare", "-o", self.folder / "page.html")
        self.assertLess(len(gzip.compress((self.folder / "page.html").read_bytes())), 24000)

    def test_a_preset_starts_from_the_values_that_it_finds(self) -> None:
        self.open(FIXTURES / "controls.fs", time=0)
        browser.evaluate("nacre.timeline.set(0, [8], 0), nacre.timeline.play(1, 5)")
        self.assertAlmostEqual(browser.evaluate("nacre.timeline.value(0, 5.25)[0]"), 6)

    def test_follows_the_size_and_the_pixel_ratio(self) -> None:
        self.open("shatter", "--bare", time=1)
        browser.emulate((100, 80), ratio=2)
        browser.wait_for("document.querySelector('canvas').width === 200")
        self.assert_shows("shatter", "-t", 1, size=(200, 160))

    def test_stops_while_hidden(self) -> None:
        self.open("shatter", "--bare")
        browser.wait_for("nacre.frame.time > 0")
        other = browser.call("Target.createTarget", url="about:blank")["targetId"]
        browser.wait_for("document.hidden")
        stopped = browser.evaluate("nacre.frame.time")
        browser.evaluate("requestAnimationFrame(() => window.resumed = nacre.frame.time)")
        browser.evaluate("new Promise((done) => setTimeout(done))")
        browser.call("Target.closeTarget", targetId=other)
        browser.call("Page.bringToFront")
        browser.wait_for(f"nacre.frame.time > {stopped}")
        self.assertEqual(browser.evaluate("resumed"), stopped)

    def test_honours_reduced_motion(self) -> None:
        browser.emulate(SIZE, reduced_motion=True)
        self.open("shatter", "--bare", "-t", 1)
        self.assert_shows("shatter", "-t", 1)
        self.assertEqual(browser.evaluate("nacre.frame.time"), 1)

    def test_survives_a_lost_context(self) -> None:
        options: list[Argument] = ["-i", picture("smooth", SIZE)]
        self.open("shatter", *options, "--bare", time=1)
        gl = "document.querySelector('canvas').getContext('webgl2')"
        browser.evaluate(f"(window.loser = {gl}.getExtension('WEBGL_lose_context')).loseContext()")
        browser.wait_for(f"!{RUNNING}")
        browser.evaluate("loser.restoreContext()")
        browser.wait_for(RUNNING)
        self.assert_shows("shatter", *options, "-t", 1)

    def test_shows_a_poster_without_webgl(self) -> None:
        browser.call(
            "Page.addScriptToEvaluateOnNewDocument", source="HTMLCanvasElement.prototype.getContext = () => null"
        )
        self.open(FIXTURES / "labels.fs", "--set", "level=0.8", until="nacre.failure")
        self.assert_near(browser.screenshot().pixel(5, 5), (204, 0, 0, 255), 3)
        self.assertIn("no WebGL 2", browser.evaluate("document.body.innerText"))


class Refusals(support.TestCase):
    def test_what_cannot_be_exported_is_named(self) -> None:
        page = self.write("page.html", "older")
        self.assert_refused(2, "NAME.html", "export", "warp", "-o", self.folder / "warp.png")
        self.assert_refused(1, "one pass", "export", FIXTURES / "trail.fs", "-o", self.folder / "trail.js")
        self.assert_refused(1, "'picture'", "export", FIXTURES / "turned.hlsl", "-o", page)
        self.assertEqual(page.read_text(), "older")
        shader = self.write("shader.js", "void main() { gl_FragColor = vec4(1); }")
        self.assert_refused(2, "would replace", "export", shader, "-o", shader)

    def test_a_feature_that_webgl_lacks_is_named(self) -> None:
        for words, code in [
            ("a.frag:3: the shader uses bitCount(), which WebGL 2 lacks", "c = vec4(bitCount(n));"),
            ("a.frag:3: the shader uses packUnorm4x8()", "c = vec4(packUnorm4x8(gl_FragCoord));"),
            ("an array of arrays", "vec4 a[2][2]; a[n][n].r = 1; c = a[1][1];"),
            ("an array of samplers", "c = texture(pictures[n], vec2(0));"),
        ]:
            head = "#version 450\nuniform int n; uniform sampler2D pictures[2]; out vec4 c;\n"
            shader = self.write("a.frag", f"{head}void main() {{ {code} }}")
            self.assert_refused(1, words, "export", shader, "-o", self.folder / "material.js")


class Video(WebTest):
    def test_videos_play_in_their_own_colour(self) -> None:
        for name in "a.mp4", "a.webm":
            support.nacre("render", support.ROOT / "tests/shaders/solid.frag", "-s", "161x91", "-o", self.folder / name)
            browser.visit(self.write(f"{name}.html", f'<video src="{name}" autoplay muted></video>'), "")
            browser.wait_for("document.querySelector('video')?.currentTime > 0.2")
            self.assert_near(browser.screenshot().pixel(50, 50), (0, 189, 242, 255), 6)
