import { EFFECT } from "./effect.js";
import { Renderer } from "./renderer.js";
import { Timeline } from "./timeline.js";
import { USUAL_FPS, decodePixels } from "./words.js";

/** A press that moves farther than this, in CSS pixels, is a drag and not a click. */
const CLICK_REACH = 10;

/** @param {Blob} file */
export async function decodePicture(file) {
    const source = await createImageBitmap(file, { premultiplyAlpha: "none" });
    return { width: source.width, height: source.height, source };
}

/** @param {import("./effect.js").Input} input */
async function loadFeed({ picture, given, fit }) {
    if (!picture) return undefined;
    if (!picture.url) return { picture: { ...picture, source: decodePixels(picture.pixels ?? "") }, given, fit };
    return { picture: await decodePicture(new Blob([decodePixels(picture.url.split(",")[1])])), given, fit };
}

/** Runs the effect on the page's canvas. Sends "frame" after each that it draws, and "failure" when it cannot. */
export class Player extends EventTarget {
    timeline = new Timeline();
    /** @type {(import("./renderer.js").Feed | undefined)[]} */
    feeds = [];
    /** @type {import("./words.js").Frame} */
    frame = { time: EFFECT.time, index: 0, fps: USUAL_FPS, size: [0, 0] };
    /** @type {Renderer | undefined} */
    renderer;
    /** @type {number | undefined} When the last frame was drawn, if time has been running since. */
    lastDrawn;
    paused = false;
    onScreen = true;
    hasHistory = false;
    request = 0;
    failure = "";

    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        super();
        this.canvas = canvas;
        const calm = matchMedia("(prefers-reduced-motion: reduce)");
        calm.addEventListener("change", () => this.pause(calm.matches));
        const asked = parseFloat(new URLSearchParams(location.hash.slice(1)).get("t") ?? "");
        this.paused = calm.matches || Number.isFinite(asked);
        if (Number.isFinite(asked)) this.frame.time = asked;
        this.watchSurroundings();
        this.watchPointer();
        Promise.all(EFFECT.inputs.map(loadFeed)).then(
            (feeds) => {
                this.feeds = feeds;
                this.connect();
            },
            (reason) => this.fail(reason),
        );
    }

    connect() {
        const gl = this.canvas.getContext("webgl2", { antialias: false, depth: false, preserveDrawingBuffer: true });
        try {
            if (!gl) throw new Error("this browser has no WebGL 2");
            this.renderer = new Renderer(gl, this.timeline, this.feeds);
            this.hasHistory = false;
            this.refresh();
        } catch (reason) {
            if (!gl?.isContextLost()) this.fail(reason);
        }
    }

    /** Goes back to the poster. */
    disconnect() {
        this.renderer = this.lastDrawn = undefined;
        document.body.classList.remove("running");
    }

    /** @param {unknown} reason */
    fail(reason) {
        this.disconnect();
        this.failure = reason instanceof Error ? reason.message : String(reason);
        console.warn(`Showing a still picture: ${this.failure}`);
        this.dispatchEvent(new Event("failure"));
    }

    watchSurroundings() {
        this.canvas.addEventListener("webglcontextlost", (event) => {
            event.preventDefault();
            this.disconnect();
        });
        this.canvas.addEventListener("webglcontextrestored", () => this.connect());
        document.addEventListener("visibilitychange", () => this.pause(this.paused));
        new IntersectionObserver((entries) => {
            this.onScreen = entries[entries.length - 1].isIntersecting;
            this.pause(this.paused);
        }).observe(this.canvas);
        new ResizeObserver(() => this.refresh()).observe(this.canvas);
        const watchRatio = () => {
            this.refresh();
            matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchRatio, { once: true });
        };
        watchRatio();
    }

    watchPointer() {
        const { canvas, frame } = this;
        const move = (/** @type {PointerEvent} */ { offsetX, offsetY }) => {
            // Controls count CSS pixels, so that they feel the same on any screen.
            this.timeline.point([offsetX, offsetY], [canvas.clientWidth, canvas.clientHeight], frame.time);
            frame.pointer = [offsetX * devicePixelRatio, offsetY * devicePixelRatio];
            if (frame.drag?.down) frame.drag.at = frame.pointer;
            this.refresh();
            return frame.pointer;
        };
        canvas.addEventListener("pointermove", move);
        canvas.addEventListener("pointerdown", (event) => {
            if (event.button !== 0) return;
            const press = move(event);
            frame.drag = { at: press, press, down: true, fresh: true };
        });
        const release = (/** @type {PointerEvent} */ event) => {
            if (!frame.drag?.down) return;
            const { at, press } = frame.drag;
            frame.drag.down = false;
            if (
                event.type === "pointerup" &&
                Math.hypot(at[0] - press[0], at[1] - press[1]) < CLICK_REACH * devicePixelRatio
            )
                this.click();
            this.refresh();
        };
        addEventListener("pointerup", release);
        addEventListener("pointercancel", release);
    }

    click() {
        this.timeline.click(this.frame.time, this.paused);
        this.refresh();
    }

    /** @param {boolean} paused */
    pause(paused) {
        this.paused = paused;
        this.lastDrawn = undefined;
        this.refresh();
    }

    /** Asks for a frame, if anyone can see it. */
    refresh() {
        if (this.request || !this.renderer || document.hidden || !this.onScreen) return;
        this.request = requestAnimationFrame((stamp) => {
            this.request = 0;
            try {
                if (this.renderer) this.draw(this.renderer, stamp / 1000);
            } catch (reason) {
                this.fail(reason);
            }
        });
    }

    resize() {
        const size = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) =>
            Math.max(Math.round(side * devicePixelRatio), 1),
        );
        if (size[0] === this.canvas.width && size[1] === this.canvas.height) return;
        [this.canvas.width, this.canvas.height] = size;
        this.hasHistory = false;
    }

    /**
     * Live feedback takes one step for each frame. A still one has the history that `nacre render` gives it.
     * @param {Renderer} renderer
     * @param {number} elapsed
     */
    advance(renderer, elapsed) {
        const { frame } = this;
        const index = Math.floor(frame.time * USUAL_FPS + 1e-6);
        if (!EFFECT.feedback) {
            renderer.step(Object.assign(frame, { index }));
        } else if (!this.hasHistory && this.paused && !frame.index) {
            for (let past = 0; past <= Math.max(index, 0); past++)
                renderer.step(Object.assign(frame, { index: past, time: past / USUAL_FPS }));
        } else if (!this.hasHistory || elapsed) {
            renderer.step(
                Object.assign(frame, {
                    index: this.hasHistory ? frame.index + 1 : 0,
                    fps: elapsed ? 1 / elapsed : USUAL_FPS,
                }),
            );
        }
        this.hasHistory = true;
    }

    /**
     * @param {Renderer} renderer
     * @param {number} now in seconds
     */
    draw(renderer, now) {
        const elapsed = this.paused ? 0 : now - (this.lastDrawn ?? now);
        this.lastDrawn = now;
        this.frame.time += elapsed;
        this.resize();
        this.frame.size = [renderer.gl.drawingBufferWidth, renderer.gl.drawingBufferHeight];
        this.advance(renderer, elapsed);
        renderer.show(this.frame);
        if (this.frame.drag) this.frame.drag.fresh = false;
        document.body.classList.add("running");
        this.dispatchEvent(new Event("frame"));
        if (!this.paused) this.refresh();
    }
}

export const player = new Player(/** @type {HTMLCanvasElement} */ (document.querySelector("canvas")));
Object.assign(globalThis, { nacre: player });
