import * as THREE from "three";
import { EFFECT } from "./effect.js";
import { Timeline } from "./timeline.js";
import { USUAL_FPS, Words, decodePixels, shaderTexts } from "./words.js";

/** @typedef {import("./effect.js").Input} Input */

/**
 * @typedef {object} EffectOptions
 * @property {"surface" | "screen"} [space] Whether the picture lies on the mesh's uv (the default), or fills the
 *     viewport so that the mesh is a window on it.
 * @property {number[]} [size] The picture's size in pixels on a surface; default: the viewport's.
 */

const [PASS] = EFFECT.passes;

/** The names that play() takes. */
export const presets = EFFECT.presets.map((preset) => preset.name);

/** Each parameter's name, label, type, default and range. */
export const parameters = EFFECT.parameters;

/**
 * @param {Input} input
 * @returns {Promise<THREE.Texture | null>}
 */
async function loadTexture({ picture, shape }) {
    if (!picture) return null;
    if (picture.url) return new THREE.TextureLoader().loadAsync(picture.url);
    const { width, height } = picture;
    const pixels = decodePixels(picture.pixels ?? "");
    const face = (/** @type {number} */ index) =>
        new THREE.DataTexture(pixels.subarray(index * width * width * 4), width, width);
    const texture =
        shape === "2d"
            ? Object.assign(new THREE.DataTexture(pixels, width, height), { flipY: true })
            : shape === "3d"
              ? new THREE.Data3DTexture(pixels, width, width, height / width)
              : new THREE.CubeTexture([0, 1, 2, 3, 4, 5].map(face));
    texture.needsUpdate = true;
    return texture;
}

/**
 * A twin that shares the texture's image, and is read as the effect expects: with its sampler, and not as linear light.
 * @param {THREE.Texture} texture
 * @param {Input} input
 * @param {boolean} turned
 */
function twinOf(texture, { sampler, shape }, turned) {
    const wrap = {
        clamp: THREE.ClampToEdgeWrapping,
        repeat: THREE.RepeatWrapping,
        mirror: THREE.MirroredRepeatWrapping,
    }[sampler.wrap];
    return Object.assign(texture.clone(), {
        colorSpace: THREE.NoColorSpace,
        flipY: texture.flipY !== (turned && shape === "2d"),
        wrapS: wrap,
        wrapT: wrap,
        wrapR: wrap,
        magFilter: sampler.filter === "nearest" ? THREE.NearestFilter : THREE.LinearFilter,
        minFilter: { nearest: THREE.NearestFilter, linear: THREE.LinearFilter, mipmap: THREE.LinearMipmapLinearFilter }[
            sampler.filter
        ],
        generateMipmaps: sampler.filter === "mipmap",
    });
}

/**
 * A uniform's value as numbers: it may be a number, a bool, a label, an array, or one of Three's vectors or colours.
 * @param {import("./effect.js").Parameter} parameter
 * @param {any} value
 * @returns {number[]}
 */
function numbersOf({ choices, default: usual }, value) {
    const shown = value?.isColor ? value.clone().convertLinearToSRGB() : value;
    const list = [shown?.toArray?.() ?? choices?.find((choice) => choice.label === shown)?.value ?? shown].flat();
    return usual.map((number, index) => Number(list[index] ?? number));
}

/** The effect as a material. `uniforms` has an entry for each parameter and input, which can be set at any time. */
export class EffectMaterial extends THREE.ShaderMaterial {
    timeline = new Timeline();
    #words = new Words(this.timeline);
    /** @type {import("./words.js").Frame} */
    #frame = { time: 0, index: 0, fps: USUAL_FPS, size: [1, 1] };
    /** @type {string[]} What was last put into each parameter's uniform, to tell when its owner changes it. */
    #published = [];
    /** @type {(THREE.Texture | null)[]} */
    #embedded = [];
    /** @type {Map<number, {original: THREE.Texture, twin: THREE.Texture}>} By slot. */
    #twins = new Map();
    #options;

    /** @param {EffectOptions & THREE.ShaderMaterialParameters} options The rest go to Three.js. */
    constructor({ space = "surface", size, ...others } = {}) {
        const texts = shaderTexts(PASS, { NACRE_ON_SCREEN: space === "screen", NACRE_OPAQUE: EFFECT.opaque });
        super({ name: EFFECT.name, glslVersion: THREE.GLSL3, transparent: !EFFECT.opaque, ...others });
        this.vertexShader = texts.vertex;
        this.fragmentShader = texts.fragment;
        this.#options = { space, size };
        for (const { name } of [...EFFECT.parameters, ...EFFECT.inputs]) this.uniforms[name] = { value: null };
        for (const { name } of PASS.images)
            this.uniforms[name.replace(/\[.*/, "")] = { value: name.includes("[") ? [] : null };
        this.uniforms.nacre_words = { value: this.#words.integers };
        this.uniforms.nacre_area = { value: new THREE.Vector4() };
        this.#publish();
        /** Settles when the pictures that came with the effect can be drawn. */
        this.ready = Promise.all(EFFECT.inputs.map(loadTexture)).then((textures) => void (this.#embedded = textures));
    }

    /** Takes in the uniforms that have been set. */
    #collect() {
        EFFECT.parameters.forEach((parameter, index) => {
            const numbers = numbersOf(parameter, this.uniforms[parameter.name].value);
            if (numbers.join() !== this.#published[index]) this.timeline.set(index, numbers, this.#frame.time);
            this.#published[index] = numbers.join();
        });
    }

    /** Puts the values that have moved into their uniforms. */
    #publish() {
        EFFECT.parameters.forEach(({ name, type }, index) => {
            const numbers = this.timeline.value(index, this.#frame.time);
            if (numbers.join() === this.#published[index]) return;
            const values = numbers.map((number) => (type === "bool" ? number !== 0 : number));
            this.uniforms[name].value = values.length === 1 ? values[0] : values;
            this.#published[index] = numbers.join();
        });
    }

    /** @param {(now: number) => void} change */
    #apply(change) {
        this.#collect();
        change(this.#frame.time);
        this.#publish();
    }

    /**
     * Moves the clock and the tweens to a time.
     * @param {number} seconds
     */
    update(seconds) {
        this.#apply(() => Object.assign(this.#frame, { time: seconds, index: Math.floor(seconds * USUAL_FPS + 1e-6) }));
    }

    /**
     * Plays a preset, from the time of the last update().
     * @param {string} name
     */
    play(name) {
        if (!presets.includes(name)) throw new Error(`unknown preset '${name}'; there are: ${presets.join(", ")}`);
        this.#apply((now) => this.timeline.play(presets.indexOf(name), now));
    }

    /**
     * Works the effect's pointer controls.
     * @param {number} x in pixels from the left of an area
     * @param {number} y from its top
     * @param {number} width of that area
     * @param {number} height
     */
    point(x, y, width, height) {
        this.#frame.pointer = [(x / width) * this.#frame.size[0], (y / height) * this.#frame.size[1]];
        this.#apply((now) => this.timeline.point([x, y], [width, height], now));
    }

    /** Works the effect's click controls. */
    click() {
        this.#apply((now) => this.timeline.click(now));
    }

    /** @param {number} slot */
    #source(slot) {
        const { input: index = -1, flip = false } = PASS.slots[slot] ?? {};
        const input = EFFECT.inputs[index];
        /** @type {THREE.Texture<any> | null} */
        const original = input && (this.uniforms[input.name].value ?? this.#embedded[index]);
        if (!original?.image) return undefined;
        let pair = this.#twins.get(slot);
        if (pair?.original !== original && !original.isRenderTargetTexture) {
            pair?.twin.dispose();
            this.#twins.set(slot, (pair = { original, twin: twinOf(original, input, PASS.y_down !== flip) }));
        }
        const texture =
            pair?.original === original ? Object.assign(pair.twin, { version: original.version }) : original;
        const image = original.image[0]?.image ?? original.image[0] ?? original.image;
        const size = [image.videoWidth || image.width, image.videoHeight || image.height, image.depth ?? 1];
        return { texture, size, given: input.given || original !== this.#embedded[index] };
    }

    /** @param {THREE.WebGLRenderer} renderer */
    onBeforeRender(renderer) {
        const { space, size } = this.#options;
        const area = renderer.getCurrentViewport(this.uniforms.nacre_area.value);
        if (size && space === "surface") area.set(0, 0, size[0], size[1]);
        this.#frame.size = [area.z, area.w];
        const sources = PASS.slots.map((_, slot) => this.#source(slot));
        for (const { name, slot } of PASS.images) {
            const [uniform, element] = name.split("[");
            if (element) this.uniforms[uniform].value[parseInt(element)] = sources[slot]?.texture;
            else this.uniforms[uniform].value = sources[slot]?.texture ?? null;
        }
        this.#collect();
        this.#words.setParameters(this.#frame.time);
        this.#words.setBuiltins(PASS, this.#frame, this.#frame.size, sources);
        this.uniformsNeedUpdate = true;
    }

    /**
     * A material with the same values and pictures, and a timeline of its own.
     * @returns {this}
     */
    clone() {
        const copy = /** @type {this} */ (new EffectMaterial(this.#options));
        THREE.Material.prototype.copy.call(copy, this);
        for (const { name } of [...EFFECT.parameters, ...EFFECT.inputs]) {
            const { value } = this.uniforms[name];
            copy.uniforms[name].value = Array.isArray(value) ? [...value] : value;
        }
        return copy;
    }

    dispose() {
        for (const { twin } of this.#twins.values()) twin.dispose();
        this.#twins.clear();
        super.dispose();
    }
}

/** @param {EffectOptions & THREE.ShaderMaterialParameters} [options] */
export default function createMaterial(options) {
    return new EffectMaterial(options);
}
