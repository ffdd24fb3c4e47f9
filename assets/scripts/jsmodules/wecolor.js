/** @param {Vec3} colour @returns {Vec3} */
export function rgb2hsv({ x: red, y: green, z: blue }) {
    const value = Math.max(red, green, blue), range = value - Math.min(red, green, blue);
    const sixths = range === 0 ? 0
        : value === red ? (green - blue) / range : value === green ? 2 + (blue - red) / range : 4 + (red - green) / range;
    return new Vec3((sixths / 6 + 1) % 1, value === 0 ? 0 : range / value, value);
}

/** @param {Vec3} colour whose hue wraps @returns {Vec3} */
export function hsv2rgb({ x: hue, y: saturation, z: value }) {
    const pure = new Vec3(0, 2 / 3, 1 / 3).add(hue).fract().multiply(6).subtract(3).abs().subtract(1).clamp(0, 1);
    return new Vec3(1).mix(pure, saturation).multiply(value);
}

/** @param {Vec3} colour @returns {Vec3} */
export function normalizeColor(colour) {
    return new Vec3(colour).divide(255);
}

/** @param {Vec3} colour @returns {Vec3} */
export function expandColor(colour) {
    return new Vec3(colour).multiply(255);
}
