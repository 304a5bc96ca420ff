/* What the library and the helper `nacre-front` say to each other. The reply describes an effect in terms that belong
 * to no dialect. Both sides come from one build, so neither message has a version.
 *
 * A key marked `?` may be absent. An index counts from 0 in the list that it names.
 *
 * REQUEST. Its bytes are the effect's source, which need not be text.
 *
 *   name           the file as the user spelt it, or a built-in's file name; labels messages and anchors includes
 *   directory      the absolute working directory, against which `name` and `include_dirs` are resolved
 *   builtin?       true: the source has no folder
 *   folder?        true: `name` is a folder, and ends with a slash; there are no bytes
 *   dialect?       default: told from the source
 *   include_dirs?  [path]
 *   defines?       ["NAME" or "NAME=VALUE"]
 *
 * REPLY. Its bytes hold SPIR-V and generated pixels, at offsets that are multiples of 4.
 *
 *   dialect, description   text for people
 *   opaque         true: the output's alpha is forced to 1, unless the caller asks to keep it
 *   header?        the NACRE key of an ISF header, as written and unchecked: presets, controls and the clock
 *   word_count     the length of the block of words (see `program` in render/backend.h), which all passes share
 *   files          [{path, hash?}]: every file looked for besides the source, by absolute path. `hash` is
 *                  XXH3_64bits() of its content, as 16 lower-case hexadecimal digits; without one, it was absent.
 *                  A path that ends with a slash is a folder's, whose content is what folder_list() gives.
 *
 *   parameters     [{
 *     name, label
 *     type         "float", "int", "bool", "color", "choice" or "colors" (a NACRE_TYPE_COLOR_LIST). Floats and colours
 *                  are stored as floats, the rest as integers; an unsigned one has 0 as its minimum and may exceed
 *                  INT32_MAX.
 *     word         where its first component goes; the rest follow
 *     default      [number], one for each component
 *     minimum?, maximum?   the same
 *     choices?     [{label, value}]
 *     follows?     "progress": unless it is set or tweened, it runs from 0 to 1 over the output
 *                  "date": the time in seconds is added to its last component
 *                  "builtin": unless it is set or tweened, the builtin that names it fills its words
 *                  "event": it is true for one frame when its value becomes true
 *     lacks_default   true: neither the source nor its host gives it a value, so the user is told unless it is set
 *     hidden       true: it is a host's own uniform, such as u_time. These come last.
 *     advice?      what to add when telling so
 *   }]
 *
 *   inputs         [{
 *     name
 *     shape        "2d", "cube" or "3d"
 *     sampler      {filter: "nearest", "linear" or "mipmap"; wrap: "clamp", "repeat" or "mirror"}
 *     fallback?    {offset, width, height}: RGBA8 pixels, top row first, for when it is not given. An input without
 *                  one is required.
 *     file?        the absolute path of a picture that the effect names for it, already confined to its folders
 *     faces?       the same for a cube map, as six pictures: +X, -X, +Y, -Y, +Z, -Z
 *     stand_in?    {kind, name?, width, height, colour}: what is known of the picture that it is meant for. `kind` is
 *                  "texture" (it tiles), "scene", "font", "video", or "none" where nothing may stand in. `colour` is
 *                  about its mean, as 0xRRGGBB, or 0. The size of a cube map is that of a face.
 *     keyboard     true: its fallback has a column for each key code, and rows from the bottom for the keys that are
 *                  down, just pressed, toggled and, if there is a fourth, just released
 *     named        true: the source says what it reads, as a Shadertoy export does of its channels
 *     hint?        what to add to the message when it is not given
 *     sound?       {layout, width}: it is fed from the sound, at the frame's time, with the value in R, G and B.
 *                  "spectrum" and "wave" have a row for each channel; "both" is mono, with the spectrum in the bottom
 *                  row and the wave in the top one. A wave's silence is 0.5. "amplitudes" is mono, and has Bonzomatic's
 *                  spectrum in R of both rows.
 *   }]
 *
 *   buffers        [{
 *     name
 *     format       "rgba8" or "rgba32f"
 *     persistent   A pass reads what an earlier pass of this frame last drew into the buffer. Where none has, it reads
 *                  what the frame before left if this is true, and else zeros. Before the first frame all is zero.
 *     cube?        true: it holds six square faces one after another, in the order of y
 *     width?, height?   a SIZE; default: the frame's. The result is truncated, and is at least 1.
 *   }]
 *
 *   passes         [{   in the order of drawing; passes may share modules
 *     target?      the index of a buffer. The last pass, and no other, has none: it draws the output.
 *     y_down
 *     vertex?, fragment   {offset, size} of a SPIR-V module, in bytes
 *     slots        [null, or {input: index, flip?}, or {buffer: index, sampler, cube?}]. `flip`: the program wants the
 *                  picture upside down. A slot with both reads the input if the caller gave it, and else the buffer.
 *                  `cube`: it reads the buffer's faces as a cube map.
 *     builtins     [{meaning, word, type, components, slot?, values?, parameter?}]: the words to fill for this pass.
 *                  `type` is "float" or "int". A meaning has up to four components, padded with zeros; the first
 *                  `components` of them are stored.
 *   }]
 *
 * MEANINGS. Pointer positions count from the bottom left, or from the top left in a pass that is y_down.
 *
 *   time           the effect's clock, in seconds
 *   clock          the same in three parts: whole multiples of 4096 s, whole seconds, and the fraction. In a loop that
 *                  the effect closes, it stands at the loop's start.
 *   loop           how far the clock goes in such a loop, and the share of that which has passed; else zeros
 *   time_delta     seconds from one frame to the next
 *   time_elapsed   the same, but 0 in frame 0
 *   frame          the frame's index since time 0
 *   frame_count    that index plus 1
 *   frame_rate
 *   resolution     width and height of the pass's target, and 1
 *   pixel_size     1 divided by that width, and by that height
 *   aspect         that width divided by that height, and 1
 *   pointer        x and y in pixels
 *   pointer_unit   x and y from 0 to 1. Until there is a pointer, both leave their `parameter` at its default.
 *   drag           x and y of the pointer when its button was last down, then x and y of the last press. The third is
 *                  negated once the button is up, and the fourth after the frame of the press.
 *   background     the colour that the output will be laid over, with straight alpha; zeros where there is none
 *   image_size     width, height and depth (1 unless it is a volume) of one layer of the image in `slot`
 *   image_aspect   its width divided by its height
 *   image_given    1 if the caller gave the input in `slot`, 0 if it is the fallback
 *   image_time     the frame's time if the input in `slot` is a video or sound, and else 0
 *   constant       `values`, of any length; a back end may specialise on these words
 *
 * SIZE is a number, or a list of an operation and its operands:
 *
 *   ["width"], ["height"]   the frame's
 *   ["parameter", index]    its first component
 *   [one of "floor" "ceil" "round" "trunc" "abs" "sign" "sqrt" "exp" "log" "log2" "log10" "sin" "cos" "tan", SIZE]
 *   [one of "+" "-" "*" "/" "%" "min" "max" "pow" "hypot" "<" "<=" ">" ">=" "==" "!=", SIZE, SIZE]
 *   ["if", SIZE, SIZE, SIZE]   the second where the first is not 0, and else the third */
#ifndef NACRE_EFFECT_DESCRIPTION_H
#define NACRE_EFFECT_DESCRIPTION_H

#define FRONT_PROGRAM "nacre-front"

#endif
