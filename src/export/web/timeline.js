import { EFFECT } from "./effect.js";

/** One parameter's value over time: straight lines between knots. */
class Track {
    /**
     * @param {import("./effect.js").Parameter} parameter
     * @param {{time: number, value: number[]}[]} knots
     */
    constructor(parameter, knots) {
        this.parameter = parameter;
        this.knots = knots;
    }

    /** @param {number} time */
    at(time) {
        const next = this.knots.findIndex((knot) => knot.time > time);
        if (next <= 0) return this.knots[next ? this.knots.length - 1 : 0].value;
        const [early, late] = [this.knots[next - 1], this.knots[next]];
        if (this.parameter.type === "bool" || this.parameter.type === "choice") return early.value;
        const share = (time - early.time) / (late.time - early.time);
        return early.value.map((number, index) => number + share * (late.value[index] - number));
    }

    /**
     * The integral of the first component, from the first knot.
     * @param {number} time
     */
    area(time) {
        let area = 0;
        let last = this.knots[0];
        for (const knot of [...this.knots.filter((knot) => knot.time <= time), { time, value: this.at(time) }]) {
            area += ((knot.time - last.time) * (knot.value[0] + last.value[0])) / 2;
            last = knot;
        }
        return area;
    }
}

/** The parameters' values and the clock. Every change happens at a time, and leaves the clock where it was. */
export class Timeline {
    tracks = EFFECT.parameters.map((parameter) => new Track(parameter, [{ time: 0, value: parameter.default }]));
    touched = EFFECT.parameters.map(() => false);
    clockOffset = EFFECT.clock;
    clicks = 0;

    constructor() {
        this.follow(EFFECT.curves, 0);
    }

    /**
     * @param {number} index
     * @param {number} time
     */
    value(index, time) {
        const { type, follows } = EFFECT.parameters[index];
        // A transition goes there and back.
        if (follows === "progress" && !this.touched[index])
            return [1 - Math.abs((Math.abs(time / EFFECT.duration) % 2) - 1)];
        const value = this.tracks[index].at(time);
        return type === "int" ? value.map(Math.round) : value;
    }

    /** @param {number} time */
    clock(time) {
        return this.clockOffset + (EFFECT.clockRate < 0 ? time : this.tracks[EFFECT.clockRate].area(time));
    }

    /**
     * @param {import("./effect.js").Curve[]} curves
     * @param {number} now
     * @param {number} start when the curves begin
     */
    follow(curves, now, start = now) {
        const clock = this.clock(now);
        for (const { parameter, knots } of curves) {
            const found = this.value(parameter, now);
            this.tracks[parameter].knots = knots.map(([time, keep, ...numbers]) => ({
                time: start + time,
                value: numbers.map((number, index) => number + keep * found[index]),
            }));
            this.touched[parameter] = true;
        }
        this.clockOffset += clock - this.clock(now);
    }

    /**
     * @param {number} parameter
     * @param {number[]} value which is brought within the parameter's range
     * @param {number} now
     */
    set(parameter, value, now) {
        const { minimum, maximum } = EFFECT.parameters[parameter];
        const numbers = value.map((number, index) =>
            Math.min(Math.max(number, minimum?.[index] ?? -Infinity), maximum?.[index] ?? Infinity),
        );
        this.follow([{ parameter, knots: [[0, 0, ...numbers]] }], now);
    }

    /**
     * @param {number} preset
     * @param {number} now
     * @param {boolean} instantly go straight to its end, because time stands still
     */
    play(preset, now, instantly = false) {
        const { curves } = EFFECT.presets[preset];
        const length = Math.max(0, ...curves.map(({ knots }) => knots[knots.length - 1][0]));
        this.follow(curves, now, instantly ? now - length - 1 : now);
    }

    /**
     * @param {number[]} pointer from the top left
     * @param {number[]} size
     * @param {number} now
     */
    point([x, y], [width, height], now) {
        const axes = [x, y, x / width, 1 - y / height];
        for (const control of EFFECT.controls) {
            if (control.kind !== "pointer") continue;
            const value = [...this.value(control.parameter, now)];
            for (let index = 0; index < control.count; index++)
                value[control.component + index] =
                    control.offset[index] + control.scale[index] * axes[control.axis + index];
            this.set(control.parameter, value, now);
        }
    }

    /**
     * @param {number} now
     * @param {boolean} instantly as for play()
     */
    click(now, instantly = false) {
        for (const control of EFFECT.controls) {
            if (control.kind === "toggle")
                this.set(control.parameter, [1 - this.value(control.parameter, now)[0]], now);
            if (control.kind === "play")
                this.play(control.presets[this.clicks % control.presets.length], now, instantly);
        }
        this.clicks++;
    }
}
