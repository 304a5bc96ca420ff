import { EFFECT } from "./effect.js";

/** @typedef {import("./effect.js").Parameter} Parameter */
/** @typedef {{elements: HTMLElement[], show: (value: number[]) => void}} Field */
/** @typedef {(first: number, numbers: number[]) => void} Change gives some of a parameter's components new values */

/** A parameter with more numbers than this is edited as text. */
const MOST_SLIDERS = 4;

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
    const made = document.createElement(tag);
    Object.assign(made, properties).append(...children);
    return made;
}

/**
 * As `--set` reads it.
 * @param {Parameter} parameter
 * @param {number[]} value
 */
export function valueText({ type, choices }, value) {
    if (type === "choice") return choices?.find((choice) => choice.value === value[0])?.label ?? String(value);
    return value
        .map((number) => (type === "bool" ? number !== 0 : type === "int" ? number : Number(number.toPrecision(7))))
        .join();
}

/**
 * @param {Parameter} parameter
 * @param {number} component
 * @param {Change} change
 * @param {string} ariaLabel
 * @returns {Field}
 */
function numberField({ type, minimum, maximum, default: usual }, component, change, ariaLabel) {
    const reach = type === "color" ? 1 : Math.max(2 * Math.abs(usual[component]), type === "int" ? 10 : 1);
    const low = minimum?.[component] ?? (usual[component] < 0 ? -reach : 0);
    const high = maximum?.[component] ?? Math.max(reach, low + reach);
    const step = type === "int" ? "1" : "any";
    const slider = element("input", { type: "range", min: String(low), max: String(high), step, ariaLabel });
    const box = element("input", { type: "number", step, ariaLabel });
    for (const input of [slider, box])
        input.addEventListener(
            "input",
            () => Number.isFinite(input.valueAsNumber) && change(component, [input.valueAsNumber]),
        );
    return {
        elements: [slider, box],
        show(value) {
            slider.valueAsNumber = value[component];
            slider.style.setProperty("--filled", `${(100 * (value[component] - low)) / (high - low)}%`);
            if (document.activeElement !== box)
                box.value = String(type === "int" ? value[component] : Number(value[component].toPrecision(4)));
        },
    };
}

/**
 * @param {Change} change
 * @param {string} ariaLabel
 * @returns {Field}
 */
function colorField(change, ariaLabel) {
    const picker = element("input", { type: "color", ariaLabel });
    picker.addEventListener("input", () =>
        change(
            0,
            [1, 3, 5].map((at) => parseInt(picker.value.slice(at, at + 2), 16) / 255),
        ),
    );
    const digits = (/** @type {number} */ channel) =>
        Math.round(255 * Math.min(Math.max(channel, 0), 1))
            .toString(16)
            .padStart(2, "0");
    return { elements: [picker], show: (value) => (picker.value = `#${value.slice(0, 3).map(digits).join("")}`) };
}

/**
 * @param {number} component
 * @param {Change} change
 * @param {string} ariaLabel
 * @returns {Field}
 */
function switchField(component, change, ariaLabel) {
    const box = element("input", { type: "checkbox", role: "switch", ariaLabel });
    box.addEventListener("input", () => change(component, [Number(box.checked)]));
    return { elements: [box], show: (value) => (box.checked = value[component] !== 0) };
}

/**
 * @param {Parameter} parameter
 * @param {Change} change
 * @param {string} ariaLabel
 * @returns {Field}
 */
function choiceField({ choices = [] }, change, ariaLabel) {
    const menu = element(
        "select",
        { ariaLabel },
        ...choices.map(({ label, value }) => new Option(label, String(value))),
    );
    menu.addEventListener("input", () => change(0, [Number(menu.value)]));
    return { elements: [menu], show: (value) => (menu.value = String(value[0])) };
}

/**
 * @param {Parameter} parameter
 * @param {Change} change
 * @param {string} ariaLabel
 * @returns {Field}
 */
function listField(parameter, change, ariaLabel) {
    const box = element("input", { type: "text", ariaLabel });
    box.addEventListener("change", () => {
        const numbers = box.value.split(",").map(parseFloat);
        const valid = numbers.length === parameter.default.length && numbers.every(Number.isFinite);
        box.setCustomValidity(valid ? "" : `Give ${parameter.default.length} numbers with commas between them.`);
        if (box.reportValidity()) change(0, numbers);
    });
    return { elements: [box], show: (value) => (box.value = value.join()) };
}

/**
 * The fields of a parameter, each with the caption of its row.
 * @param {number} index
 * @param {Change} change
 * @returns {[string, Field][]}
 */
export function fieldsFor(index, change) {
    const parameter = EFFECT.parameters[index];
    const label = parameter.label || parameter.name;
    const count = parameter.default.length;
    if (parameter.type === "choice") return [[label, choiceField(parameter, change, label)]];
    if (count > MOST_SLIDERS) return [[label, listField(parameter, change, label)]];
    if (parameter.type === "color") {
        const rows = /** @type {[string, Field][]} */ ([[label, colorField(change, label)]]);
        return count < 4 ? rows : [...rows, [`${label} alpha`, numberField(parameter, 3, change, `${label} alpha`)]];
    }
    return parameter.default.map((_, component) => {
        const caption = count > 1 ? `${label} ${"xyzw"[component]}` : label;
        const isSwitch = parameter.type === "bool";
        return [
            caption,
            isSwitch ? switchField(component, change, caption) : numberField(parameter, component, change, caption),
        ];
    });
}
