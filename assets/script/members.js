// The bridge from members of script objects to fields of the scene's JSON.

const OWNER = Symbol('owner');

/** What a script sees: `absent` gives both the type and the default. @typedef {{absent: any, unit?: number}} Shape */
/** @typedef {Record<string, Shape>} Shapes */

/** One JSON object of the scene. */
class Owner {
    /** @type {Map<number, Owner>} */
    static known = new Map();

    /** @param {number} handle */
    constructor(handle) {
        this.handle = handle;
        /** @type {Map<string, number>} */
        this.fields = new Map();
        /** @type {Map<string | number, Owner>} */
        this.children = new Map();
        /** @type {any} the script object that stands for it */
        this.face = null;
        /** @type {any} */
        this.copy = undefined;
    }
    /** @param {number} handle @returns {Owner} */
    static of(handle) {
        const owner = Owner.known.get(handle) ?? new Owner(handle);
        if (handle >= 0)
            Owner.known.set(handle, owner);
        return owner;
    }
    /** @param {string | number} key @param {1} [create] @returns {Owner} */
    child(key, create) {
        const child = this.children.get(key) ?? Owner.of(host.child(this.handle, key, create));
        if (child.handle >= 0)
            this.children.set(key, child);
        return child;
    }
    /** @returns {Owner[]} the objects of an array */
    items() {
        const list = this.saved();
        return Array.isArray(list) ? list.map((_, i) => this.child(i)).filter(item => item.handle >= 0) : [];
    }
    /** @returns {any} the JSON as the file has it, without live values, which have an empty key */
    saved() {
        return (this.copy ??= JSON.parse(host.json(this.handle), (_, value) => {
            if (value?.[''] === undefined)
                return value;
            delete value[''];
            return Object.keys(value).every(key => key === 'value') ? value.value : value;
        }) ?? {});
    }
    /** @param {string} key @returns {number} */
    field(key) {
        let field = this.fields.get(key);
        if (field === undefined)
            this.fields.set(key, field = host.field(this.handle, key));
        return field;
    }
    /** @param {string} key @param {Shape} shape @returns {any} */
    read(key, { absent, unit = 1 }) {
        const field = this.field(key);
        if (typeof absent === 'boolean')
            return host.getBool(field, +absent);
        if (typeof absent === 'string')
            return host.getText(field) || absent;
        if (!host.getNumbers(field))
            return typeof absent === 'number' ? absent : absent.copy();
        return typeof absent === 'number' ? numbers[0]
            : new absent.constructor(numbers[0] / unit, numbers[1] / unit, numbers[2] / unit, numbers[3] / unit);
    }
    /** A value of another type changes nothing. @param {string} key @param {Shape} shape @param {any} value */
    write(key, { absent, unit = 1 }, value) {
        if (value === undefined || value === null)
            return;
        if (typeof absent === 'boolean')
            return void (typeof value === 'boolean' && host.setBool(this.field(key), +value));
        if (typeof absent === 'string')
            return host.setText(this.field(key), String(value));
        const count = typeof absent === 'number' ? 1 : absent instanceof Vec2 ? 2 : absent instanceof Vec3 ? 3 : 4;
        const components = typeof value === 'number' || count === 1 ? [value, value, value, value] : [value.x, value.y, value.z, value.w];
        for (let i = 0; i < count; i++) {
            if (typeof components[i] !== 'number')
                return;
            numbers[i] = components[i] * unit;
        }
        host.setNumbers(this.field(key), count);
    }
    /** Undoes all that scripts have written within it. */
    reset() {
        this.fields.forEach(field => host.clear(field));
        this.children.forEach(child => child.reset());
    }
}

/** For a field that no table lists. @param {any} value saved, or given by a script @returns {Shape | undefined} */
function shapeOf(value) {
    while (value?.value !== undefined)
        value = value.value;
    const count = typeof value === 'string' && /^\s*([-+.\deE]+[\s,]*)+$/.test(value.slice(0, 24)) ? splitNumbers(value).length
        : value instanceof Vector ? value.toArray().length : Array.isArray(value) ? value.length : +(typeof value === 'number');
    if (count > 0)
        return { absent: [0, new Vec2(), new Vec3(), new Vec4()][Math.min(count, 4) - 1] };
    return typeof value === 'boolean' ? { absent: false } : typeof value === 'string' ? { absent: '' } : undefined;
}

/** @param {Record<string, any>} defaults @returns {Shapes} */
const shapesOf = defaults => Object.fromEntries(Object.entries(defaults).map(([key, absent]) => [key, { absent }]));

/** A script object whose members are those of a JSON object. */
class Face {
    /** @type {Shapes} */
    static shapes = {};

    /** @param {Owner} owner */
    constructor(owner) {
        this[OWNER] = owner;
        owner.face = this;
    }
    /** Adds to the members that it inherits. @param {Shapes} shapes */
    static define(shapes) {
        this.shapes = { ...this.shapes, ...shapes };
        for (const [key, shape] of Object.entries(shapes))
            Object.defineProperty(this.prototype, key, {
                get() { return this[OWNER].read(key, shape); },
                set(value) { this[OWNER].write(key, shape, value); },
            });
    }
    /** @param {string} [name] @returns {Timeline | null} */
    getAnimation(name) { return findTimeline(timeline => timeline.owner === this[OWNER], name); }
}

/** Its members are whichever constants it has, or is given. @param {Owner} constants @returns {any} */
function materialOf(constants) {
    if (constants.face)
        return constants.face;
    /** @type {Map<string | symbol, Shape | undefined>} */
    const shapes = new Map(Object.entries(constants.saved()).map(([key, value]) => [key, shapeOf(value)]));
    return (constants.face = new Proxy(new Face(constants), {
        get(face, key) {
            const shape = shapes.get(key);
            return shape ? constants.read(String(key), shape) : Reflect.get(face, key);
        },
        set(face, key, value) {
            const shape = shapes.get(key) ?? (typeof value === 'string' ? undefined : shapeOf(value));
            shapes.set(key, shape);
            return shape ? (constants.write(String(key), shape, value), true) : Reflect.set(face, key, value);
        },
    }));
}
