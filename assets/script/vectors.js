// Vec2, Vec3 and Vec4. Angles are degrees.

const DEGREE = Math.PI / 180;

/** @typedef {number | {x: number, y: number, z?: number, w?: number}} Operand */
/** @typedef {(own: number, a: number, b: number) => number} Combine */

/** @type {(operand: any, axis: string, absent: number) => number} */
const componentOf = (operand, axis, absent) => (typeof operand === 'object' ? (operand[axis] ?? absent) : operand);

/** @type {(text: string) => number[]} */
const splitNumbers = text => text.trim().split(/[\s,]+/).map(part => parseFloat(part) || 0);

/** @type {(low: number, high: number, x: number) => number} */
function smoothStep(low, high, x) {
    const t = Math.min(Math.max((x - low) / (high - low), 0), 1);
    return t * t * (3 - 2 * t);
}

class Vector {
    x = 0;
    y = 0;

    /**
     * A new vector, made component by component. One that an operand lacks counts as `absent`.
     * @abstract @param {Combine} combine @param {Operand} [a] @param {Operand} [b] @param {number} [absent] @returns {any}
     */
    each(combine, a = 0, b = 0, absent = 0) {
        return new Vec2(combine(this.x, componentOf(a, 'x', absent), componentOf(b, 'x', absent)),
            combine(this.y, componentOf(a, 'y', absent), componentOf(b, 'y', absent)));
    }
    /** @returns {number[]} */
    toArray() { return [this.x, this.y]; }
    /** @returns {number} */
    sum() { return this.x + this.y; }

    /** @param {Operand} v @returns {this} */
    add(v) { return this.each((own, a) => own + a, v); }
    /** @param {Operand} v @returns {this} */
    subtract(v) { return this.each((own, a) => own - a, v); }
    /** @param {Operand} v @returns {this} */
    multiply(v) { return this.each((own, a) => own * a, v, 0, 1); }
    /** @param {Operand} v @returns {this} */
    divide(v) { return this.each((own, a) => own / a, v, 0, 1); }
    /** @param {Operand} v @returns {number} */
    dot(v) { return this.each((own, a) => own * a, v).sum(); }
    /** @returns {number} */
    lengthSqr() { return this.dot(this); }
    /** @returns {number} */
    length() { return Math.sqrt(this.lengthSqr()); }
    /** @param {Operand} v @returns {number} */
    distance(v) { return this.subtract(v).length(); }
    /** @param {Operand} v @returns {number} */
    distanceSqr(v) { return this.subtract(v).lengthSqr(); }
    /** @returns {this} */
    normalize() { return this.divide(this.length() || 1); }
    /** @returns {this} */
    negate() { return this.each(own => -own); }
    /** @returns {this} */
    copy() { return this.each(own => own); }
    /** @param {Operand} v @returns {boolean} */
    equals(v) { return this.subtract(v).toArray().every(difference => Math.abs(difference) < 0.00001); }
    /** @returns {boolean} */
    isFinite() { return this.toArray().every(Number.isFinite); }
    /** @param {Operand} normal @returns {this} */
    reflect(normal) { return this.each((own, n, k) => own - k * n, normal, 2 * this.dot(normal)); }
    /** @param {Vector} onto @returns {this} */
    project(onto) { return this.each((_, a, k) => a * k, onto, this.dot(onto) / (onto.lengthSqr() || 1)); }
    /** @param {Operand} v @param {Operand} t @returns {this} */
    mix(v, t) { return this.each((own, a, k) => own + (a - own) * k, v, t); }
    /** @param {Operand} v @returns {this} */
    min(v) { return this.each((own, a) => Math.min(own, a), v, 0, Infinity); }
    /** @param {Operand} v @returns {this} */
    max(v) { return this.each((own, a) => Math.max(own, a), v, 0, -Infinity); }
    /** @param {Operand} low @param {Operand} high @returns {this} */
    clamp(low, high) { return this.max(low).min(high); }
    /** @returns {this} */
    abs() { return this.each(own => Math.abs(own)); }
    /** @returns {this} */
    sign() { return this.each(own => Math.sign(own)); }
    /** @returns {this} */
    round() { return this.each(own => Math.round(own)); }
    /** @returns {this} */
    floor() { return this.each(own => Math.floor(own)); }
    /** @returns {this} */
    ceil() { return this.each(own => Math.ceil(own)); }
    /** @returns {this} */
    fract() { return this.mod(1); }
    /** @param {Operand} v @returns {this} */
    mod(v) { return this.each((own, a) => own - a * Math.floor(own / a), v); }
    /** @param {Operand} edge @returns {this} */
    step(edge) { return this.each((own, a) => (own < a ? 0 : 1), edge); }
    /** @param {Operand} low @param {Operand} high @returns {this} */
    smoothStep(low, high) { return this.each((own, a, b) => smoothStep(a, b, own), low, high); }
    /** @returns {string} */
    toString() { return this.toArray().join(' '); }
    /** @returns {string} */
    toConfigString() { return this.toString(); }
}

/** The components that a constructor's only argument stands for. @param {any} value @returns {number[]} */
function spread(value) {
    if (typeof value === 'string')
        return splitNumbers(value);
    return value && typeof value === 'object' ? [value.x, value.y, value.z, value.w] : [value, value, value, value];
}

class Vec2 extends Vector {
    /** @param {Operand | string} [x] @param {number} [y] */
    constructor(x, y) {
        super();
        if (typeof x !== 'number' || y === undefined)
            [x, y] = spread(x);
        this.x = x ?? 0;
        this.y = y ?? 0;
    }
    /** @returns {Vec2} */
    perpendicular() { return new Vec2(this.y, -this.x); }
    /** @returns {number} */
    angle() { return Math.atan2(this.y, this.x) / DEGREE; }
    /** @param {Vec2} v @returns {number} */
    angleBetween(v) { return Math.atan2(this.x * v.y - this.y * v.x, this.dot(v)) / DEGREE; }
    /** @param {number} angle @returns {Vec2} */
    rotate(angle) {
        const cos = Math.cos(angle * DEGREE), sin = Math.sin(angle * DEGREE);
        return new Vec2(this.x * cos - this.y * sin, this.x * sin + this.y * cos);
    }
}

class Vec3 extends Vector {
    /** @param {Operand | string} [x] @param {number} [y] @param {number} [z] */
    constructor(x, y, z) {
        super();
        if (y === undefined)
            [x, y, z] = spread(x);
        else if (x instanceof Vector)
            [x, y, z] = [x.x, x.y, y];
        this.x = /** @type {number} */ (x ?? 0);
        this.y = y ?? 0;
        this.z = z ?? 0;
    }
    /** @param {Combine} combine @param {Operand} [a] @param {Operand} [b] @param {number} [absent] @returns {any} */
    each(combine, a = 0, b = 0, absent = 0) {
        return new Vec3(combine(this.x, componentOf(a, 'x', absent), componentOf(b, 'x', absent)),
            combine(this.y, componentOf(a, 'y', absent), componentOf(b, 'y', absent)),
            combine(this.z, componentOf(a, 'z', absent), componentOf(b, 'z', absent)));
    }
    /** @returns {number[]} */
    toArray() { return [this.x, this.y, this.z]; }
    /** @returns {number} */
    sum() { return this.x + this.y + this.z; }
    /** @param {Vec3} v @returns {Vec3} */
    cross(v) { return new Vec3(this.y * v.z - this.z * v.y, this.z * v.x - this.x * v.z, this.x * v.y - this.y * v.x); }
    /** @param {Vec3} normal @param {number} ratio @returns {Vec3} */
    refract(normal, ratio) {
        const along = this.dot(normal), k = 1 - ratio * ratio * (1 - along * along);
        return k < 0 ? new Vec3() : this.multiply(ratio).subtract(normal.multiply(ratio * along + Math.sqrt(k)));
    }
    /** @param {Vec3} v @returns {number} */
    angleBetween(v) { return Math.atan2(this.cross(v).length(), this.dot(v)) / DEGREE; }
    /** @returns {Vec3} the radius, the angle from +y, and that about y from +x towards +z */
    toSpherical() {
        return new Vec3(this.length(), Math.atan2(Math.hypot(this.x, this.z), this.y) / DEGREE, Math.atan2(this.z, this.x) / DEGREE);
    }
    /** @param {number} radius @param {number} theta @param {number} phi @returns {Vec3} */
    static fromSpherical(radius, theta, phi) {
        const flat = radius * Math.sin(theta * DEGREE);
        return new Vec3(flat * Math.cos(phi * DEGREE), radius * Math.cos(theta * DEGREE), flat * Math.sin(phi * DEGREE));
    }
}

class Vec4 extends Vector {
    /** @param {Operand | string} [x] @param {number} [y] @param {number} [z] @param {number} [w] */
    constructor(x, y, z, w) {
        super();
        if (y === undefined)
            [x, y, z, w = 0] = spread(x);
        else if (x instanceof Vec3)
            [x, y, z, w] = [x.x, x.y, x.z, y];
        this.x = /** @type {number} */ (x ?? 0);
        this.y = y ?? 0;
        this.z = z ?? 0;
        this.w = w ?? this.z;
    }
    /** @param {Combine} combine @param {Operand} [a] @param {Operand} [b] @param {number} [absent] @returns {any} */
    each(combine, a = 0, b = 0, absent = 0) {
        return new Vec4(...this.toArray().map(
            (own, i) => combine(own, componentOf(a, 'xyzw'[i], absent), componentOf(b, 'xyzw'[i], absent))));
    }
    /** @returns {number[]} */
    toArray() { return [this.x, this.y, this.z, this.w]; }
    /** @returns {number} */
    sum() { return this.x + this.y + this.z + this.w; }
}

Object.assign(globalThis, { Vec2, Vec3, Vec4 });
