// Mat3, a 2D transform, and Mat4. Both are column-major, and act on column vectors. Angles are degrees.

class Matrix {
    /** @param {number} order @param {Matrix | ArrayLike<number> | string} [source] */
    constructor(order, source) {
        const entries = source instanceof Matrix ? source.m : typeof source === 'string' ? splitNumbers(source) : source;
        /** @type {number[]} */
        this.m = Array.from({ length: order * order }, (_, i) => entries?.[i] ?? (i % (order + 1) ? 0 : 1));
    }
    /** @returns {number} */
    get order() { return Math.sqrt(this.m.length); }

    /** A new matrix of the same kind. @param {(column: number, row: number, own: number) => number} entry @returns {this} */
    each(entry) {
        const n = this.order;
        return new /** @type {any} */ (this.constructor)(this.m.map((own, i) => entry(Math.floor(i / n), i % n, own)));
    }
    /** @param {number} column @param {number} row @returns {number} */
    at(column, row) { return this.m[column * this.order + row]; }
    /** @param {number[]} components @returns {number[]} */
    apply(components) {
        return components.map((_, row) => components.reduce((sum, component, k) => sum + this.at(k, row) * component, 0));
    }
    /** A point or a direction of the space that it transforms. @param {number[]} components @returns {any} */
    vector(components) { return new (this.order === 3 ? Vec2 : Vec3)(...components); }
    /** @param {Operand} v @returns {number[]} */
    componentsOf(v) { return this.vector([/** @type {number} */ (v)]).toArray(); }
    /** @param {number} index @returns {any} */
    column(index) { return this.vector(this.m.slice(index * this.order, (index + 1) * this.order - 1)); }

    /** Reads it; or writes it in place. @param {Operand} [v] @returns {any} */
    translation(v) {
        if (v === undefined)
            return this.column(this.order - 1);
        this.m.splice(-this.order, this.order - 1, ...this.componentsOf(v));
        return this;
    }
    /** @param {Matrix} other @returns {this} */
    add(other) { return this.each((column, row, own) => own + other.at(column, row)); }
    /** @param {Matrix} other @returns {this} */
    subtract(other) { return this.each((column, row, own) => own - other.at(column, row)); }
    /** @param {any} other a matrix, a vector or a number @returns {any} */
    multiply(other) {
        const n = this.order;
        if (other instanceof Matrix) {
            const columns = Array.from({ length: n }, (_, column) => this.apply(other.m.slice(column * n, column * n + n)));
            return this.each((column, row) => columns[column][row]);
        }
        if (typeof other === 'number')
            return this.each((_column, _row, own) => own * other);
        const components = other.toArray();
        return components.length === n ? new (n === 3 ? Vec3 : Vec4)(...this.apply(components)) : this.transformPoint(other);
    }
    /** @param {Operand} v @returns {this} */
    translate(v) { return this.multiply(this.each((column, row) => +(column === row)).translation(v)); }
    /** @param {Operand} v @returns {this} */
    scale(v) {
        const factors = this.componentsOf(v);
        return this.each((column, _, own) => own * (factors[column] ?? 1));
    }
    /** @param {number} angle @param {Operand} [axis] @returns {this} */
    rotate(angle, axis = new Vec3(0, 0, 1)) {
        const u = new Vec3(this.order === 3 ? '0 0 1' : axis).normalize().toArray(), n = this.order - 1;
        const cos = Math.cos(angle * DEGREE), sin = Math.sin(angle * DEGREE);
        return this.multiply(this.each((column, row) => {
            if (column === n || row === n)
                return +(column === row);
            const skew = column === row ? cos : ((row - column + 3) % 3 === 1 ? sin : -sin) * u[3 - column - row];
            return u[column] * u[row] * (1 - cos) + skew;
        }));
    }
    /** @returns {any} */
    right() { return this.column(0); }
    /** @returns {any} */
    up() { return this.column(1); }
    /** @param {Operand} v @returns {any} */
    transformPoint(v) {
        const result = this.apply([...this.componentsOf(v), 1]), w = result.pop() || 1;
        return this.vector(result.map(component => component / w));
    }
    /** @param {Operand} v @returns {any} */
    transformDirection(v) { return this.vector(this.apply([...this.componentsOf(v), 0]).slice(0, -1)); }
    /** @returns {this} */
    transpose() { return this.each((column, row) => this.at(row, column)); }
    /** The determinant of these columns and rows. @param {number[]} columns @param {number[]} rows @returns {number} */
    minor(columns, rows) {
        return rows.length === 0 ? 1 : columns.reduce((sum, column, i) =>
            sum + (i % 2 ? -1 : 1) * this.at(column, rows[0]) * this.minor(columns.filter(c => c !== column), rows.slice(1)), 0);
    }
    /** @param {number} [index] @returns {number[]} */
    allBut(index) { return [0, 1, 2, 3].filter(i => i < this.order && i !== index); }
    /** @returns {number} */
    determinant() { return this.minor(this.allBut(), this.allBut()); }
    /** @returns {this} the identity, if there is none */
    inverse() {
        const determinant = this.determinant();
        return this.each((column, row) => (determinant === 0 ? +(column === row)
            : ((column + row) % 2 ? -1 : 1) * this.minor(this.allBut(row), this.allBut(column)) / determinant));
    }
    /** @returns {any} the length of each axis; the first is negative if it mirrors */
    axisLengths() {
        return this.vector(this.allBut(this.order - 1).map(i => this.column(i).length() * (i === 0 && this.determinant() < 0 ? -1 : 1)));
    }
    /** @returns {this} */
    withoutScale() { return this.scale(this.axisLengths().each((/** @type {number} */ own) => (own ? 1 / own : 0))); }
    /** @returns {this} */
    copy() { return this.each((_column, _row, own) => own); }
    /** @param {Matrix} other @returns {boolean} */
    equals(other) { return this.m.every((own, i) => Math.abs(own - other.m[i]) < 0.00001); }
    /** @returns {string} */
    toString() { return this.m.join(' '); }

    /** @this {any} @returns {any} */
    static identity() { return new this(); }
    /** @this {any} @param {Operand} v @returns {any} */
    static fromTranslation(v) { return new this().translate(v); }
    /** @this {any} @param {Operand} v @returns {any} */
    static fromScale(v) { return new this().scale(v); }
    /** @this {any} @param {number} angle @param {Operand} [axis] @returns {any} */
    static fromRotation(angle, axis) { return new this().rotate(angle, axis); }
    /** @this {any} @param {Operand[]} axes @returns {any} */
    static fromBasis(...axes) {
        /** @type {Matrix} */
        const identity = new this();
        const columns = axes.slice(0, identity.order - 1).map(axis => identity.componentsOf(axis));
        return identity.each((column, row, own) => columns[column]?.[row] ?? own);
    }
}

class Mat3 extends Matrix {
    /** @param {Matrix | ArrayLike<number> | string} [source] */
    constructor(source) { super(3, source); }
    /** @returns {Vec3} */
    forward() { return new Vec3(...this.m.slice(6)); }
    /** @returns {number} */
    angle() { return this.withoutScale().right().angle(); }
    /** @returns {{translation: Vec2, rotation: number, scale: Vec2}} */
    decompose() { return { translation: this.translation(), rotation: this.angle(), scale: this.axisLengths() }; }
    /** @param {Operand} translation @param {number} rotation @param {Operand} scale @returns {Mat3} */
    static compose(translation, rotation, scale) { return new Mat3().translate(translation).rotate(rotation).scale(scale); }
    /** @param {Mat4} matrix @returns {Mat3} its upper left part */
    static fromMat4(matrix) { return new Mat3().each((column, row) => matrix.at(column, row)); }
}

class Mat4 extends Matrix {
    /** @param {Matrix | ArrayLike<number> | string} [source] */
    constructor(source) { super(4, source); }
    /** @returns {Vec3} */
    forward() { return this.column(2); }
    /** @returns {Vec3} the angles of Rz · Ry · Rx, which is a layer's order */
    extractEuler() {
        const m = this.withoutScale().m, flat = Math.hypot(m[0], m[1]), y = Math.atan2(-m[2], flat);
        return (flat > 1e-6 ? new Vec3(Math.atan2(m[6], m[10]), y, Math.atan2(m[1], m[0])) : new Vec3(Math.atan2(-m[9], m[5]), y, 0)).divide(DEGREE);
    }
    /** @returns {Mat3} */
    normalMatrix() { return Mat3.fromMat4(this).inverse().transpose(); }
    /** @returns {{translation: Vec3, rotation: Vec3, scale: Vec3}} */
    decompose() { return { translation: this.translation(), rotation: this.extractEuler(), scale: this.axisLengths() }; }
    /** @param {Operand} x @param {number} [y] @param {number} [z] @returns {Mat4} */
    static fromEuler(x, y, z) {
        const angles = new Vec3(x, y, z);
        return new Mat4().rotate(angles.z).rotate(angles.y, new Vec3(0, 1, 0)).rotate(angles.x, new Vec3(1, 0, 0));
    }
    /** @param {Operand} translation @param {Operand} rotation @param {Operand} scale @returns {Mat4} */
    static compose(translation, rotation, scale) { return Mat4.fromEuler(rotation).scale(scale).translation(translation); }
    /** @param {Vec3} eye @param {Vec3} center @param {Vec3} up @returns {Mat4} the view from there */
    static lookAt(eye, center, up) {
        const back = new Vec3(eye).subtract(center).normalize(), right = new Vec3(up).cross(back).normalize();
        return Mat4.fromBasis(right, back.cross(right), back).translation(eye).inverse();
    }
}

Object.assign(globalThis, { Mat3, Mat4 });
