import { EFFECT } from "./effect.js";
import { element, fieldsFor, valueText } from "./fields.js";
import { decodePicture, player } from "./page.js";
import { Timeline } from "./timeline.js";

const MESSAGE_MILLISECONDS = 4000;
const fileNames = EFFECT.inputs.map((input) => input.fileName);
const flatInputs = [...EFFECT.inputs.keys()].filter((index) => EFFECT.inputs[index].shape === "2d");
let messageTimer = 0;

/** @param {string} id */
function part(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} text
 * @param {boolean} lasting
 */
function say(text, lasting = false) {
    part("message").textContent = text;
    clearTimeout(messageTimer);
    if (!lasting) messageTimer = window.setTimeout(() => part("message").replaceChildren(), MESSAGE_MILLISECONDS);
}

/**
 * @param {string} caption
 * @param {string} title
 * @param {HTMLElement[]} elements
 */
function addRow(caption, title, elements) {
    part("fields").append(element("label", { title }, element("span", {}, caption), ...elements));
}

/** @param {number} index */
function addParameter(index) {
    const now = () => player.timeline.value(index, player.frame.time);
    const rows = fieldsFor(index, (first, numbers) => {
        const value = now().map((number, component) => numbers[component - first] ?? number);
        player.timeline.set(index, value, player.frame.time);
        player.refresh();
    });
    for (const [caption, field] of rows) addRow(caption, EFFECT.parameters[index].name, field.elements);
    let shown = "";
    const show = () => {
        const value = now();
        if (value.join() !== shown) rows.forEach(([, field]) => field.show(value));
        shown = value.join();
    };
    player.addEventListener("frame", show);
    show();
}

/**
 * @param {number} index
 * @param {File} file
 */
async function givePicture(index, file) {
    const { fit, given, sampler } = EFFECT.inputs[index];
    try {
        const picture = await decodePicture(file);
        const gl = player.renderer?.gl;
        const limit = gl?.getParameter(gl.MAX_TEXTURE_SIZE) ?? Infinity;
        if (Math.max(picture.width, picture.height) > limit) return say(`${file.name} is over ${limit} pixels a side.`);
        player.feeds[index] = { picture, given: true, fit: given ? fit : sampler.wrap === "clamp" ? "cover" : "none" };
        fileNames[index] = file.name;
        player.refresh();
    } catch {
        say(`${file.name} is not a picture that this browser can read.`);
    }
}

/** @param {number} index */
function addInput(index) {
    const chooser = element("input", { type: "file", accept: "image/*", hidden: true });
    const button = element("button", { onclick: () => chooser.click() });
    chooser.addEventListener("change", () => chooser.files?.length && givePicture(index, chooser.files[0]));
    addRow(EFFECT.inputs[index].name, "", [button, chooser]);
    const show = () => {
        const caption = fileNames[index] ?? "Choose or drop a picture";
        if (button.textContent !== caption) button.textContent = caption;
    };
    player.addEventListener("frame", show);
    show();
}

function watchDrops() {
    addEventListener("dragover", (event) => {
        event.preventDefault();
        document.body.classList.add("dropping");
    });
    addEventListener("dragleave", () => document.body.classList.remove("dropping"));
    addEventListener("drop", (event) => {
        event.preventDefault();
        document.body.classList.remove("dropping");
        const files = [...(event.dataTransfer?.files ?? [])];
        files.slice(0, flatInputs.length).forEach((file, place) => givePicture(flatInputs[place], file));
    });
}

/** @param {string} word */
function quoted(word) {
    return /^[\w.,:=+/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command that draws what is on the screen. With a steady rate, it reaches the same clock at another time. */
function commandLine() {
    const { timeline, frame } = player;
    const words = ["nacre", "render", EFFECT.name.replace(/^-/, "./-"), ...EFFECT.arguments];
    fileNames.forEach((name, index) => name && words.push("-i", `${EFFECT.inputs[index].name}=${name}`));
    EFFECT.parameters.forEach((parameter, index) => {
        const text = valueText(parameter, timeline.value(index, frame.time));
        const changed = text !== valueText(parameter, parameter.default) || parameter.follows === "progress";
        if (changed) words.push("--set", `${parameter.name}=${text}`);
    });
    const rate = EFFECT.clockRate < 0 ? 1 : timeline.value(EFFECT.clockRate, frame.time)[0];
    const time = rate ? Math.max(timeline.clock(frame.time) / rate, 0) : 0;
    words.push("-t", String(Number(time.toFixed(4))), "-s", frame.size.join("x"), "-o", "picture.png");
    return words.map(quoted).join(" ");
}

async function copyCommand() {
    const command = commandLine();
    part("command").textContent = command;
    try {
        await navigator.clipboard.writeText(command);
        say("Copied.");
    } catch {
        getSelection()?.selectAllChildren(part("command"));
    }
}

function restart() {
    Object.assign(player.timeline, new Timeline());
    Object.assign(player.frame, { time: EFFECT.time, index: 0 });
    player.hasHistory = false;
    player.refresh();
}

function addButtons() {
    EFFECT.presets.forEach(({ name }, index) => {
        const onclick = () => {
            player.timeline.play(index, player.frame.time, player.paused);
            player.refresh();
        };
        part("presets").append(element("button", { onclick }, name));
    });
    part("pause").addEventListener("click", () => player.pause(!player.paused));
    part("restart").addEventListener("click", restart);
    part("copy").addEventListener("click", copyCommand);
    player.addEventListener("frame", () => {
        const caption = player.paused ? "Play" : "Pause";
        if (part("pause").textContent !== caption) part("pause").textContent = caption;
    });
}

function watchKeys() {
    Object.assign(player.canvas, { tabIndex: 0, role: "img", ariaLabel: EFFECT.description || EFFECT.name });
    player.canvas.addEventListener("keydown", ({ key }) => {
        if (key === " ") player.pause(!player.paused);
        if (key === "Enter") player.click();
    });
}

part("name").textContent = EFFECT.name;
part("description").textContent = EFFECT.description;
part("panel").toggleAttribute("open", matchMedia("(min-width: 640px)").matches);
part("panel").hidden = false;
flatInputs.forEach(addInput);
EFFECT.parameters.forEach(({ follows }, index) => follows !== "builtin" && addParameter(index));
addButtons();
watchKeys();
if (flatInputs.length) watchDrops();
player.addEventListener("failure", () => {
    part("panel").hidden = true;
    say(`This is a still picture, because ${player.failure}`, true);
});
