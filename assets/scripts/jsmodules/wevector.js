/** @param {number} angle degrees @returns {Vec2} */
export function angleVector2(angle) {
    return new Vec2(1, 0).rotate(angle);
}

/** @param {Vec2} direction @returns {number} degrees */
export function vectorAngle2(direction) {
    return new Vec2(direction).angle();
}
