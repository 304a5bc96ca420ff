// Prints, as JSON, the shaders that Three.js and Paper keep inside JavaScript modules. Usage: extract.mjs NODE_MODULES
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";
import { pathToFileURL } from "node:url";

/** @param {string} path */
const load = (path) => import(pathToFileURL(join(argv[2], path)).href);

/**
 * The exports of every module in a folder.
 * @param {string} folder
 * @returns {Promise<{file: string, name: string, value: any}[]>}
 */
async function exportsOf(folder) {
    const found = [];
    for (const file of readdirSync(join(argv[2], folder)).filter((name) => name.endsWith(".js"))) {
        for (const [name, value] of Object.entries(await load(join(folder, file)))) {
            found.push({ file: file.slice(0, -".js".length), name, value });
        }
    }
    return found;
}

/** @param {Record<string, {value: any}>} uniforms */
function defaults(uniforms) {
    const given = Object.entries(uniforms).filter(([, { value }]) => value !== null);
    return Object.fromEntries(given.map(([name, { value }]) => [name, [value.toArray?.() ?? value].flat().map(Number)]));
}

const three = (await exportsOf("three/examples/jsm/shaders")).map(({ file, name, value }) => ({
    name: file.startsWith(name) ? file : name,
    fragment: value.fragmentShader,
    vertex: value.vertexShader,
    defines: value.defines ?? {},
    values: defaults(value.uniforms),
}));
const paper = (await exportsOf("@paper-design/shaders/dist/shaders"))
    .filter(({ name }) => name.endsWith("FragmentShader"))
    .map(({ file, value }) => ({ name: file, fragment: value }));

console.log(
    JSON.stringify({
        three,
        chunks: (await load("three/build/three.module.js")).ShaderChunk,
        paper,
        paperVertex: (await load("@paper-design/shaders/dist/vertex-shader.js")).vertexShaderSource,
    }),
);
