"""Shadertoy as people save it: tabs as files, the lines of VS Code's extension, Cube A, and stand-ins."""

import json
import random
from pathlib import Path
from typing import Any

import support
from support import Argument, Picture, nacre, render

RED, GREEN, BLUE, BLACK = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 255)
BUFFER_IDS = {"Buffer A": "4dXGR8", "Buffer B": "XsXGR8", "Buffer C": "4sXGR8", "Buffer D": "XdfGR8"}
LONDON = "8de3a3924cb95bd0e95a443fff0326c869f9d4979cd1d5b6e94e2a01f5be53e9.jpg"
FOREST = "94284d43be78f00eb6b298e6d78656a1b34e2b91b34940d02f1ca8b22310e8a0"
AXES = ["1, 0, 0", "-1, 0, 0", "0, 1, 0", "0, -1, 0", "0, 0, 1", "0, 0, -1"]


def toy(colour: str, *lines: str) -> str:
    head = "".join(line + "\n" for line in lines)
    return f"{head}void mainImage(out vec4 c, vec2 p) {{ vec2 uv = p / iResolution.xy; c = vec4({colour}); }}\n"


def cube_tab(body: str, *lines: str) -> str:
    return "".join(line + "\n" for line in lines) + f"void mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) {{ {body} }}"


SHOW = "texture(iChannel0, uv)"
SHOW_AXES = f"texture(iChannel0, vec3[]({', '.join(f'vec3({axis})' for axis in AXES)})[int(p.x) % 6])"


def exported(*tabs: dict[str, Any]) -> str:
    return json.dumps({"Shader": {"renderpass": [{"inputs": [], "outputs": [], **tab} for tab in tabs]}})


def reading(kind: str, path: str, colour: str = SHOW) -> str:
    return exported(dict(type="image", code=toy(colour), inputs=[dict(channel=0, type=kind, filepath=path)]))


class Case(support.TestCase):
    def tabs(self, files: dict[str, str], name: str = "toy") -> Path:
        for file, code in files.items():
            self.write(f"{name}/{file}", code)
        return self.folder / name

    def solid(self, name: str, colour: tuple[int, ...]) -> Path:
        """A PNG file, whatever its name says."""
        return self.write(name, Picture(4, 4, bytes(colour) * 16).save(self.folder / "solid.png").read_bytes())

    def inputs(self, effect: Path) -> dict[str, Any]:
        return {entry["name"]: entry for entry in json.loads(nacre("info", "--json", effect).stdout)["inputs"]}

    def assert_fails(self, words: str, effect: Path, *options: Argument) -> str:
        return self.assert_refused(1, words, "render", effect, "-s", "8x8", "-o", self.folder / "out.png", *options)


class Folders(Case):
    def test_any_wiring_gives_what_the_export_gives(self) -> None:
        for seed in range(4):
            dice = random.Random(seed)
            titles = dice.sample(sorted(BUFFER_IDS), dice.randint(2, 4))
            common = "vec4 turned(vec4 v) { return fract(v.yzwx + 0.13); }"
            files, tabs = {"COMMON.txt": common}, [dict[str, Any](type="common", code=common)]
            for number, title in enumerate([*titles, "Image"]):
                reads = [dice.choice(titles), dice.choice(titles)]
                colour = f"0.4 * turned(texture(iChannel0, uv * 1.3)) + uv.x / {number + 3}."
                colour += " + 0.5 * texture(iChannel1, uv.yx)"
                name = dice.choice([title, title.lower(), title.replace(" ", ""), title.replace(" ", "_")])
                lines = [f'#iChannel{channel} "{read}"' for channel, read in enumerate(reads)]
                files[name + dice.choice([".glsl", ".FRAG", ".fs", ""])] = toy(colour, *lines).replace("\n", "\r\n")
                inputs = [dict(channel=index, type="buffer", id=BUFFER_IDS[read]) for index, read in enumerate(reads)]
                kind = "image" if title == "Image" else "buffer"
                tabs.append(dict(type=kind, code=toy(colour), inputs=inputs, outputs=[dict(id=BUFFER_IDS.get(title))]))
            with self.subTest(seed):
                expected = render(self.write("toy.json", exported(*tabs)), "-t", 0.1)
                self.assertGreater(len(set(expected.data)), 8)
                self.assertEqual(render(self.tabs(files, f"toy {seed}"), "-t", 0.1), expected)

    def test_the_image_tab_alone_finds_the_others(self) -> None:
        files = {"Common.glsl": "#define TINT 0, 1, 0, 1", "Buffer A.glsl": toy("TINT")}
        folder = self.tabs(files | {"Image.glsl": toy(SHOW, '#iChannel0 "Buffer A"')})
        self.assertEqual(render(folder / "Image.glsl").pixel(0, 0), GREEN)
        self.assertEqual(render(".", cwd=folder).pixel(0, 0), GREEN)
        self.assertEqual(render(self.write("toy/Image.glsl", toy("TINT"))).pixel(0, 0), GREEN)
        self.assert_fails('#iChannel0 "Buffer A"', self.write("toy/Image.glsl", toy(SHOW)))

    def test_a_tab_may_include_common_itself(self) -> None:
        image = toy("tint()", "#define BLUE 1", '#include "Common.glsl"')
        folder = self.tabs({"Common.glsl": "vec4 tint() { return vec4(0, 0, BLUE, 1); }", "Image.glsl": image})
        self.assertEqual(render(folder).pixel(0, 0), BLUE)

    def test_the_cache_sees_a_new_tab(self) -> None:
        folder = self.tabs({"Image.glsl": toy("TINT", "#ifndef TINT", "#define TINT 1, 0, 0, 1", "#endif")})
        self.assertEqual(render(folder).pixel(0, 0), RED)
        self.write("toy/Common.glsl", "#define TINT 0, 0, 1, 1")
        self.assertEqual(render(folder).pixel(0, 0), BLUE)

    def test_open_channels_take_files(self) -> None:
        image = toy(f"{SHOW} + texture(iChannel1, uv)", '#iChannel1 "Buffer A"')
        folder = self.tabs({"Image.glsl": image, "Buffer A.glsl": toy(SHOW)})
        given = ["-i", f"iChannel0={self.solid('a.png', RED)}", "-i", f"bufferA.iChannel0={self.solid('b.png', BLUE)}"]
        self.assertEqual(render(folder, *given).pixel(0, 0), (255, 0, 255, 255))

    def test_missing_wiring_shows_the_line_to_add(self) -> None:
        folder = self.tabs({"Image.glsl": toy("texture(iChannel2, uv)"), "BufferB.glsl": toy("1")})
        for options in [], ["--stand-ins"]:
            said = self.assert_fails(f'#iChannel2 "Buffer B" to {folder}/Image.glsl', folder, *options)
            self.assertNotIn("--stand-ins", said)

    def test_faults_are_named(self) -> None:
        for number, (files, words) in enumerate([
            ({"notes.txt": ""}, "has no Shadertoy tab such as Image.glsl"),
            ({"Image.glsl": toy("1"), "image.frag": toy("1")}, "both Image.glsl and image.frag are the Image tab"),
            ({"Image": toy(SHOW, '#iChannel0 "Buffer C"')}, "Image:1: there is no file for Buffer C"),
            ({"Image": toy(SHOW, '#iChannel0 "Bufer A"')}, 'did you mean "Buffer A"?'),
            ({"Image": toy(SHOW, '#iChannel0 "self"', '#iChannel0 "Bayer"')}, 'Image:2: another line gives iChannel0'),
            ({"Image": toy(SHOW, "#iChannel0 self")}, "needs a text in quotes"),
            ({"Image": toy(SHOW, '#iChannel0::WrapMode "Clmap"')}, "did you mean 'Clamp'?"),
            ({"Image": toy(SHOW, '#iChannel10 "self"')}, "the channels are #iChannel0 to #iChannel9"),
            ({"Image": toy(SHOW, '#iChannel0 "file://duck.png"')}, "Image:1 names duck.png, which is not there"),
            ({"Image": toy(SHOW, '#iChannel0 "https://example.invalid/a.png"')}, "save its file beside the shader"),
            ({"Image": toy(SHOW, '#iChannel0 "file://../outside.png"')}, "outside the effect's folder"),
            ({"Image": toy(SHOW, '#iChannel0 "Buffer A"'), "Buffer A": "\n" + toy("nothing")}, "Buffer A:2: 'nothing'"),
        ]):
            self.solid("outside.png", RED)
            with self.subTest(words):
                self.assert_fails(words, self.tabs(files, str(number)))


class ExtensionLines(Case):
    def test_self_is_the_frame_before(self) -> None:
        shader = self.write("a.glsl", toy(f"{SHOW} + 10. / 255.", '#iChannel0 "self"'))
        self.assertEqual(render(shader, "-t", 0.1).pixel(0, 0), (40, 40, 40, 255))

    def test_shaders_are_drawn_before_those_that_read_them(self) -> None:
        self.write("passes/BufferA.glsl", toy(SHOW, "#iChannel0 'file://BufferB.glsl'"))
        main = "void main() { gl_FragColor = texture2D(iChannel7, vec2(0)) * iChannelResolution[7].x / 4.; }"
        self.write("passes/BufferB.glsl", "#iChannel7 'file://../red.png'\n" + main)
        self.solid("red.png", RED)
        shader = self.write("a.glsl", toy(SHOW, '#iChannel0 "file://passes/BufferA.glsl"'))
        self.assertEqual(render(shader).pixel(0, 0), RED)

    def test_filter_and_wrap(self) -> None:
        picture = Picture(2, 1, bytes(RED + BLUE)).save(self.folder / "two.png")
        for lines, sampler in [
            ([], "linear,repeat"),
            (['::MagFilter "Nearest"', '::WrapMode "Mirror"'], "nearest,mirror"),
            (['::MinFilter "LinearMipMapLinear"', '::WrapMode "Clamp"'], "mipmap,clamp"),
        ]:
            colour = "texture(iChannel0, vec2(3. * uv.x - 1., 9. * uv.y))"
            wired = toy(colour, '#iChannel0 "file://two.png" // a comment', *("#iChannel0" + line for line in lines))
            given: list[Argument] = ["-i", picture, "--fit", "none", "--sampler", f"iChannel0={sampler}"]
            expected = render(self.write("b.glsl", toy(colour)), *given)
            self.assertEqual(render(self.write("a.glsl", wired)), expected, sampler)

    def test_the_sites_noise_has_names(self) -> None:
        for name, kind, path, colour in [
            ("rgba noise medium", "texture", "/presets/tex16.png", SHOW),
            ("Bayer", "texture", "/presets/tex15.png", SHOW),
            ("Grey Noise3D", "volume", "/media/a/27012b4eadd0.bin", "texture(iChannel0, uv.xyx)"),
        ]:
            named = render(self.write("a.glsl", toy(colour, f'#iChannel0 "{name}"')))
            self.assertGreater(len(set(named.data)), 8)
            self.assertEqual(named, render(self.write("a.json", reading(kind, path, colour))), name)

    def test_a_cube_map_of_six_files(self) -> None:
        for number, face in enumerate("ewudns"):
            self.solid(f"sky_{face}.png", (40 * number, 0, 0, 255))
        lines = '#iChannel0 "file://sky_{}.png"', '#iChannel0::Type "CubeMap"'
        shown = render(self.write("a.glsl", toy(SHOW_AXES, *lines)))
        self.assertEqual([shown.pixel(x, 0)[0] for x in range(6)], [0, 40, 80, 120, 160, 200])

    def test_a_sound_file_is_heard(self) -> None:
        support.run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "anoisesrc=d=1:seed=1", self.folder / "noise.wav")
        listener = self.write("b.glsl", toy(SHOW, '#iChannel0 "Music"'))
        given = render(listener, "--audio", self.folder / "noise.wav", "-t", 0.5)
        self.assertEqual(render(self.write("a.glsl", toy(SHOW, '#iChannel0 "file://noise.wav"')), "-t", 0.5), given)
        self.assertNotEqual(render(listener, "-t", 0.5), given)

    def test_uniforms_and_keys(self) -> None:
        lines = ["#iUniform float gain = 1 in { -1.0, 2.0 } step 0.5",
                 "#iUniform color3 tint = color3(0.0, 1.0, 0.0)", "#iKeyboard"]
        shader = self.write("a.glsl", toy("gain * tint, 1) + vec4(isKeyDown(Key_A) || isKeyReleased(Key_F1)", *lines))
        self.assertEqual(render(shader).pixel(0, 0), GREEN)
        self.assertEqual(render(shader, "--set", "tint=#00f").pixel(0, 0), BLUE)
        self.assert_refused(2, "gain", "render", shader, "--set", "gain=3", "-o", self.folder / "a.png")


class CubeTab(Case):
    def test_a_direction_reads_what_was_drawn_for_it(self) -> None:
        ray = "normalize(vec3(sin(p.x * 7.), cos(p.y * 5.), sin(p.x + 3. * p.y)))"
        files = {"Cube A.glsl": cube_tab("c = vec4(d * 0.5 + 0.5 + o, 1);")}
        folder = self.tabs(files | {"Image.glsl": toy(f"texture(iChannel0, {ray})", '#iChannel0 "Cube A"')})
        expected = render(self.write("a.glsl", toy(f"{ray} * 0.5 + 0.5, 1")), size=(16, 16))
        self.assertEqual(render(folder, size=(16, 16)).agreement(expected, 1), 1)

    def test_it_lasts_and_counts_pixels_on_each_face(self) -> None:
        """OpenGL's face +Z has s along x, and t against y."""
        body = "if (iFrame == 1) discard; c = vec4(p / iResolution.xy, texture(iChannel0, d).z + 0.2, 1);"
        channel = [dict(channel=0, type="cubemap", id="4dX3Rr")]
        image = toy("texture(iChannel0, vec3(0.5, 0.5, 1)) * iChannelResolution[0].y / 1024.")
        tabs = dict(type="image", code=image, inputs=channel), dict(type="cubemap", code=cube_tab(body), inputs=channel)
        shader = self.write("a.json", exported(*tabs))
        self.assert_near(render(shader, "-t", 0.07).pixel(0, 0), (191, 64, 102, 255))
        self.assert_refused(1, "cannot be exported", "export", shader, "-o", self.folder / "a.html")


class StandIns(Case):
    def test_the_error_offers_them_and_the_closing_message_names_them(self) -> None:
        colour = "iChannelResolution[0] / 2048., 1) + 0. * (" + SHOW
        shader = self.write("a.json", reading("texture", f"/media/a/{LONDON}", colour))
        self.assert_fails("--stand-ins", shader)
        said = nacre("render", shader, "--stand-ins", "-o", self.folder / "a.png").stderr
        self.assertIn("a generated picture of 512x512 stood in for iChannel0 (Shadertoy's London)", said)
        self.assertIn("1280x720", said)
        self.assertEqual(render(shader, "--stand-ins").pixel(0, 0), (64, 64, 0, 255))

    def test_music_does_not_take_the_place_of_a_picture(self) -> None:
        music = ("--audio", self.folder / "noise.wav")
        support.run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "anoisesrc=d=1:seed=1", music[1])
        for shader in (
            self.write("known.json", reading("texture", f"/media/a/{LONDON}")),
            self.write("unknown.json", reading("texture", "/media/a/unknown")),
            self.write("missing.glsl", toy(SHOW, '#iChannel0 "file://missing.png"')),
            self.write("cube.glsl", toy(SHOW_AXES)),
        ):
            with self.subTest(shader=shader.name):
                self.assert_fails("needs an image", shader, *music)
                self.assertEqual(render(shader, "--stand-ins", *music), render(shader, "--stand-ins"))

    def test_only_a_video_moves(self) -> None:
        for kind, colour in ("video", SHOW), ("texture", SHOW), ("cubemap", SHOW_AXES):
            shader = self.write("a.json", reading(kind, "/media/a/unknown", colour))
            first, later = (render(shader, "--stand-ins", "-t", time) for time in (0, 1))
            self.assertGreater(len(set(first.data)), 8)
            self.assertEqual(first != later, kind == "video")
            self.assertEqual(render(shader, "--stand-ins", "-d", 1.1).data[30 * 256 : 31 * 256], later.data)

    def test_the_font_has_the_sites_layout(self) -> None:
        def glyph(letter: str) -> Picture:
            cell = f"vec2({ord(letter) % 16}, {15 - ord(letter) // 16})"
            shader = self.write("a.glsl", toy(f"textureLod(iChannel0, (uv + {cell}) / 16., 0.)", '#iChannel0 "Font 1"'))
            return render(shader, "--stand-ins", "--alpha", size=(64, 64))

        def ink(letter: str) -> list[bool]:
            picture = glyph(letter)
            for red, alpha in zip(picture.data[::4], picture.data[3::4]):
                self.assertTrue(red > 200 if alpha < 125 else red < 55 if alpha > 130 else True)
            return [picture.pixel(x, y)[0] > 127 for x, y in ((32, 16), (22, 40), (42, 40), (32, 47))]

        self.assertEqual(ink("T"), [True, False, False, True])
        self.assertEqual(ink("H"), [False, True, True, False])
        self.assertEqual(ink("L"), [False, True, False, True])

    def test_a_given_or_saved_picture_comes_first(self) -> None:
        shader = self.write("toy/a.json", reading("texture", f"/media/a/{LONDON}"))
        self.assertEqual(render(shader, "--stand-ins", "-i", self.solid("mine.png", BLUE)).pixel(0, 0), BLUE)
        self.solid(f"site/media/a/{LONDON}", GREEN)
        self.assertEqual(render(shader, "--stand-ins", "-I", self.folder / "site").pixel(0, 0), GREEN)
        self.solid(f"toy/{LONDON}", RED)
        self.assertEqual(render(shader).pixel(0, 0), RED)

    def test_a_saved_cube_map_is_found(self) -> None:
        for number in range(6):
            self.solid(FOREST + f"_{number}.png".removeprefix("_0"), (0, 40 * number, 0, 255))
        shown = render(self.write("a.json", reading("cubemap", f"/media/a/{FOREST}.png", SHOW_AXES)))
        self.assertEqual([shown.pixel(x, 0)[1] for x in range(6)], [0, 40, 80, 120, 160, 200])


class Misspelt(support.TestCase):
    def suggestion(self, source: str, name: str = "a.frag") -> str:
        said = self.assert_refused(1, f"{name}:", "info", self.write(name, source)).splitlines()[0]
        return said.partition("; did you mean '")[2].removesuffix("'?")

    def test_the_nearest_name_in_scope(self) -> None:
        head = """#define RADIUS 0.5
            struct Ray { vec3 origin, heading; };
            float circle(vec2 centre) { float hidden = 1.; return length(centre) - hidden; }
            void mainImage(out vec4 colour, vec2 pixel) {
                Ray ray; float amount = 1., filter = 2.;
                for (int turn = 0; turn < 2; turn++) amount += 1.;
                { float inner = 1.; }
                colour = vec4(%s);
                float later = 1.;
            }"""
        for written, meant in [
            ("amuont", "amount"), ("pixl.x", "pixel"), ("itime", "iTime"), ("iResolutoin.x", "iResolution"),
            ("RADIOUS", "RADIUS"), ("circel(pixel)", "circle"), ("smoothStep(0., 1.,\n.5)", "smoothstep"),
            ("ray.orign.x", "origin"), ("filtre", "filter"),
            ("hiden", ""), ("centr.x", ""), ("iner", ""), ("tunr", ""), ("latr", ""), ("circle(1.)", ""), ("zzz", ""),
        ]:
            with self.subTest(written):
                self.assertEqual(self.suggestion(head % written), meant)

    def test_in_hlsl(self) -> None:
        source = "float4 main(float2 where : TEXCOORD0) : SV_Target { return %s; }"
        self.assertEqual(self.suggestion(source % "wehre.x", "a.hlsl"), "where")
        self.assertEqual(self.suggestion(source % "saturat(where.x)", "a.hlsl"), "saturate")
