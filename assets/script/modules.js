// ES modules, for a JavaScriptCore that has no loader: `import` and `export` are rewritten, and every line keeps its
// number.

const NAME = String.raw`[\p{ID_Start}$_][\p{ID_Continue}$]*`;
const QUOTED = String.raw`"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'`;
const COMMENT = /\/\/.*|\/\*[^]*?\*\//y, STRING = new RegExp(QUOTED, 'y');
const PATTERN = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y, TEMPLATE_PART = /[`}](?:[^`\\$]|\\[^]|\$(?!\{))*(?:`|\$\{)/y;

/** The source with its comments and literals blanked. @param {string} source @returns {string} */
function codeOf(source) {
    /** @type {boolean[]} for each open brace, whether it is a template's */
    const braces = [];
    const notable = /["'`/{}]/g;
    let code = '', recent = '';
    for (let found; (found = notable.exec(source));) {
        const at = found.index, letter = found[0], plain = source.slice(code.length, at);
        /** @type {(pattern: RegExp) => string | undefined} */
        const match = pattern => ((pattern.lastIndex = at), pattern.exec(source)?.[0]);
        recent = (recent + plain).trimEnd().slice(-8);
        const comment = letter === '/' ? match(COMMENT) : undefined;
        const expectsValue = /(^|[(,=:[!&|?{};+\-*%<>~^]|\b(return|typeof|case|in|of))$/.test(recent);
        const literal = comment ?? (letter === '/' ? expectsValue && match(PATTERN)
            : letter === '`' || (letter === '}' && braces.pop()) ? match(TEMPLATE_PART) : match(STRING));
        const opens = literal ? !comment && literal.endsWith('${') : letter === '{';
        if (opens)
            braces.push(letter !== '{');
        code += plain + (literal ? literal.replace(/[^\n]/g, ' ') : letter);
        recent += comment ? '' : opens ? '{' : literal ? '"' : letter;
        notable.lastIndex = code.length;
    }
    return code + source.slice(code.length);
}

/** The names in `a, b as c`, each as [from, to]. @param {string} list @returns {string[][]} */
const renamesOf = list => list.split(',').map(item => item.trim().split(/\s+as\s+/)).filter(([name]) => name).map(([from, to]) => [from, to ?? from]);

/** The names that a `let`, `const` or `var` declares, given the code after that word. @param {string} code @returns {string[]} */
function declaredIn(code) {
    const names = [];
    let depth = 0, naming = true, last = ',';
    for (const [token] of code.matchAll(new RegExp(`${NAME}(?:\\s*:)?|[^\\s]|\\n`, 'gu'))) {
        if (depth === 0 && (token === ';' || (token === '\n' && last !== ',')))
            break;
        depth += /^[([{]$/.test(token) ? 1 : /^[)\]}]$/.test(token) ? -1 : 0;
        naming = (naming && token !== '=') || (token === ',' && depth === 0);
        if (naming && new RegExp(`^${NAME}$`, 'u').test(token))
            names.push(token);
        last = token === '\n' ? last : token;
    }
    return names;
}

/** @typedef {{length: number, replacement?: string, prologue?: string, exports?: string[][], spread?: string}} Statement */

/** @param {string} code from the keyword on @param {string} source the same, unblanked @returns {Statement | null} */
function readStatement(code, source) {
    const clause = /^(import|export)\s*(?:(\*(?:\s*as\s+\S+)?|[^;(=]*?\{[^{}]*\}|[^\s;{(.]+(?:\s*,\s*\*\s*as\s+\S+)?)\s*from\b)/.exec(code);
    const head = clause?.[0] ?? 'import';
    const path = clause || code.startsWith('import') ? new RegExp(`^\\s*(${QUOTED})`).exec(source.slice(head.length)) : null;
    if (path) {
        const length = head.length + path[0].length, module = `__import(${path[1]})`, names = clause?.[2] ?? '';
        const whole = /\*\s*as\s+(\S+)/.exec(names)?.[1], first = /^[^\s,{*]+/.exec(names)?.[0];
        const parts = [...renamesOf(/\{([^]*)\}/.exec(names)?.[1] ?? '').map(([from, to]) => [`${module}.${from}`, to]),
            ...(whole ? [[module, whole]] : []), ...(first ? [[`${module}.default`, first]] : [])];
        return code.startsWith('import') ? { length, prologue: `${module};${parts.map(([from, to]) => `const ${to}=${from};`).join('')}` }
            : { length, exports: parts, spread: names === '*' ? module : '' };
    }
    const named = new RegExp(`^(export\\s+(default\\s+)?)(?:async\\s+)?(?:function\\b\\s*\\*?|class\\b)\\s*(?!extends\\b)(${NAME})`, 'u').exec(code);
    if (named)
        return { length: named[1].length, exports: [[named[3], named[2] ? 'default' : named[3]]] };
    const variables = /^export\s+(?:let|const|var)\b/.exec(code), list = /^export\s*\{([^{}]*)\}/.exec(code), value = /^export\s+default\b/.exec(code);
    if (variables)
        return { length: 'export'.length, exports: declaredIn(code.slice(variables[0].length)).map(name => [name, name]) };
    if (list)
        return { length: list[0].length, exports: renamesOf(list[1]) };
    return value && { length: value[0].length, replacement: 'const __default=', exports: [['__default', 'default']] };
}

/** A function of the importer, which returns the exports. @param {string} source @returns {string} */
function asFunction(source) {
    const code = codeOf(source);
    let body = '', done = 0, prologue = '', members = '';
    for (const { index = 0 } of code.matchAll(/(?<![\p{ID_Continue}$.])(?:import|export)(?![\p{ID_Continue}$])/gu)) {
        const statement = index >= done && readStatement(code.slice(index), source.slice(index));
        if (!statement)
            continue;
        const removed = source.slice(index, index + statement.length);
        body += `${source.slice(done, index)};${statement.replacement ?? ''}${removed.replace(/[^\n]/g, '')} `;
        done = index + statement.length;
        prologue += statement.prologue ?? '';
        members += (statement.spread ? `...${statement.spread},` : '') +
            (statement.exports ?? []).map(([from, to]) => `get ${to}(){return ${from}},`).join('');
    }
    return `(function(__import){'use strict';${prologue}${body}${source.slice(done)}\n;return{${members}}})`;
}

/** @type {Map<string, {name: string, run: (importer: typeof importModule) => any}>} by source, since layers often share one */
const compiled = new Map();
/** @type {Map<string, any>} */
const modules = new Map();

/** @param {string} source @returns {string} what stack traces call it */
const nameOfSource = source => compiled.get(source)?.name ?? `script${compiled.size}`;

/** @param {string} source @param {string} name @returns {any} its exports */
function runModule(source, name) {
    let module = compiled.get(source);
    if (!module)
        compiled.set(source, module = { name, run: host.evaluate(asFunction(source), name) });
    return module.run.call(undefined, importModule);
}

/** @param {string} name @returns {any} */
function importModule(name) {
    const path = `scripts/jsmodules/${name.replace(/^\.\/|\.js$/g, '')}.js`;
    if (!modules.has(path)) {
        const source = host.moduleSource(path);
        if (source === undefined)
            throw new Error(`cannot import ${name}: there is no ${path}`);
        const exports = {}; // there already, for a module that imports this one in turn
        modules.set(path, exports);
        Object.defineProperties(exports, Object.getOwnPropertyDescriptors(runModule(source, path)));
    }
    return modules.get(path);
}
