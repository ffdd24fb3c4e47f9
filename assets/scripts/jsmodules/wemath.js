export const deg2rad = Math.PI / 180;
export const rad2deg = 180 / Math.PI;

/** @param {number} from @param {number} to @param {number} t @returns {number} */
export function mix(from, to, t) {
    return from + (to - from) * t;
}

/** @param {number} low @param {number} high @param {number} x @returns {number} */
export function smoothStep(low, high, x) {
    return new Vec2(x).smoothStep(low, high).x;
}
