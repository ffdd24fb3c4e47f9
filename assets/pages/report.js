// The report's page. Text from wallpapers only ever reaches it as text nodes.
//
// All that is shown follows from `view`. Input changes that through go(), which draws it and puts it in the URL.

/**
 * @typedef {{a: number, b: number}} Pair
 * @typedef {{time: number, picture?: string, golden?: string, heat_map?: string, offset_ms?: number}} Pictures
 * @typedef {{reasons: string[], mad: number, p99: number, max: number, psnr: number | null, sharpness: Pair,
 *     luma_p99: Pair, width: Pair, height: Pair, worst_tile: {mad: number, x: number, y: number}}} Measures
 * @typedef {Pictures & Partial<Measures>} Frame
 * @typedef {{label: string, change: string, effect?: string}} Culprit
 * @typedef {{name: string, status: string, title?: string, reason?: string, thumbnail?: string, output?: string,
 *     frames?: Frame[], worst_frame?: number, gaps?: string[], notes?: string[], gaps_accepted?: boolean,
 *     culprit?: Culprit, culprits?: Culprit[], differs?: {what: string, golden: string, now: string}[],
 *     cpu_ms?: {golden?: number | null, now: number}, approval?: {action: string}}} Scene
 * @typedef {{x: number, y: number}} Point
 * @typedef {object} View
 * @property {string[]} statuses Those that are shown.
 * @property {string} search
 * @property {string} order
 * @property {string} scene The selected one's name.
 * @property {number | null} time Null for the worst.
 * @property {string} mode
 * @property {Point | null} spot The middle of the zoom, if it is not the worst tile.
 */

const ROW_HEIGHT = 62;
const TILE = 32;
const ZOOM_SIDE = 56; // pixels of the picture
const ZOOM_STEP = 16;
const SLIDER_STEP = 5; // percent
const MOST_NAMED = 3; // scenes, in saying what a command does
const FINE = ['identical', 'close', 'skipped'];
const ORDERS = ['worst', 'name', 'slower'];
/** @type {Record<string, string>} */
const MODE_KEYS = { s: 'slider', b: 'blink', h: 'heat', g: 'golden', n: 'now' };
/** @type {Record<string, string>} */
const SUBJECTS = {
    files: "Wallpaper's files", options: 'Options', assets: 'Assets', fonts: 'System fonts', version: 'werender',
    player: "Player's command", program: "Player's program", driver: 'Renderer', cpu: 'CPU',
};

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(Math.min(value, high), low);

/**
 * @type {{run: string, sides?: {a: string, b: string}, passed_over?: Record<string, string>,
 *     counts: Record<string, number>, scenes: Scene[]}}
 */
const report = JSON.parse(byId('data').textContent || '');
const sides = report.sides || { a: 'Golden', b: 'Now' };
const needingLook = report.scenes.filter((scene) => !FINE.includes(scene.status)).length;
const allStatuses = Object.keys(report.counts).filter((status) => report.counts[status] > 0);
const usualStatuses = allStatuses.filter((status) => !needingLook || !FINE.includes(status));

/** @type {View} */
let view;
/** @type {Scene[]} Those that the search finds, whatever their status. */
let matches = [];
/** @type {Scene[]} */
let shown = [];
/** @type {Set<Scene>} */
const ticked = new Set();

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
function make(tag, attributes, ...children) {
    const element = document.createElement(tag);
    Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
    element.append(...children);
    return element;
}

/**
 * @param {string} id
 * @param {string | undefined} text The element is hidden without any.
 */
function say(id, text) {
    if (byId(id).textContent !== (text || '')) byId(id).textContent = text || '';
    byId(id).hidden = !text;
}

// The view, and its URL.

/** @returns {View} */
function readUrl() {
    const url = new URLSearchParams(window.location.hash.slice(1));
    /** @type {(key: string, choices: string[]) => string} */
    const choice = (key, choices) => choices.find((value) => value === url.get(key)) || choices[0];
    const scene = report.scenes.find(({ name }) => name === url.get('scene'));
    const statuses = url.get('show')?.split(',') || [...usualStatuses, scene?.status];
    const [x, y] = (url.get('zoom') || '').split(',').map(Number);
    return {
        statuses: allStatuses.filter((status) => statuses.includes(status)),
        search: url.get('search') || '',
        order: choice('order', ORDERS),
        scene: scene?.name || '',
        time: url.has('time') ? Number(url.get('time')) : null,
        mode: choice('view', Object.values(MODE_KEYS)),
        spot: Number.isFinite(x + y) ? { x, y } : null,
    };
}

function hashOfView() {
    const url = new URLSearchParams();
    if (view.statuses.join() !== usualStatuses.join()) url.set('show', view.statuses.join());
    if (view.search) url.set('search', view.search);
    if (view.order !== ORDERS[0]) url.set('order', view.order);
    if (view.scene) url.set('scene', view.scene);
    if (view.time !== null) url.set('time', String(view.time));
    if (view.mode !== 'slider') url.set('view', view.mode);
    if (view.spot) url.set('zoom', `${view.spot.x},${view.spot.y}`);
    return `#${url}`;
}

/**
 * @param {Partial<View>} change
 * @param {boolean} [isMinor] Back does not stop at it.
 */
function go(change, isMinor = false) {
    const before = hashOfView();
    Object.assign(view, change);
    if ('statuses' in change || 'search' in change || 'order' in change) filter();
    draw();
    if (hashOfView() === before) return;
    try {
        window.history[isMinor ? 'replaceState' : 'pushState'](null, '', hashOfView());
    } catch {
        // Browsers refuse a page that does this too often, as when a key is held. The next change catches up.
    }
}

function followUrl() {
    view = readUrl();
    inputById('search').value = view.search;
    inputById('order').value = view.order;
    filter();
    draw();
}

// The list. Only the rows in sight exist, so its length costs nothing.

/** @param {Scene} scene */
const slowdown = ({ cpu_ms: ms }) => (ms?.golden ? ms.now / ms.golden : 0);

/** @param {string} text */
const fold = (text) => text.normalize('NFC').toLowerCase();

function filter() {
    const words = fold(view.search).split(/\s+/);
    matches = report.scenes.filter((scene) => {
        const text = fold([scene.name, scene.title, scene.reason].join('\n'));
        return words.every((word) => text.includes(word));
    });
    shown = matches.filter((scene) => view.statuses.includes(scene.status));
    if (view.order === 'name') shown.sort((a, b) => a.name.localeCompare(b.name));
    if (view.order === 'slower') shown.sort((a, b) => slowdown(b) - slowdown(a));
    if (selectedIndex() < 0) Object.assign(view, { scene: shown[0]?.name || '', time: null, spot: null });
    byId('rows').style.height = `${shown.length * ROW_HEIGHT}px`;
}

const selectedIndex = () => shown.findIndex((scene) => scene.name === view.scene);

/** @returns {Scene} */
const selected = () => shown[selectedIndex()] || { name: 'No scene matches', status: '' };

/** @param {number} index */
function select(index) {
    const scene = shown[clamp(index, 0, shown.length - 1)];
    if (scene && scene.name !== view.scene) go({ scene: scene.name, time: null, spot: null });
}

/** @param {Scene} scene */
function describeTime({ cpu_ms: ms }) {
    if (!ms?.now) return '';
    if (!ms.golden) return `${ms.now} ms`;
    return `${ms.now} ms (${ms.now >= ms.golden ? '+' : ''}${Math.round(100 * (ms.now / ms.golden - 1))}%)`;
}

/** @param {Scene} scene */
function makeTick(scene) {
    const box = /** @type {HTMLInputElement} */ (make('input', { type: 'checkbox', 'aria-label': `Tick ${scene.name}` }));
    box.checked = ticked.has(scene);
    box.disabled = !scene.approval;
    box.addEventListener('change', () => toggleTick(scene));
    const label = make('label', { class: 'tick' }, box);
    label.addEventListener('click', (event) => event.stopPropagation());
    return label;
}

/**
 * @param {Scene} scene
 * @param {number} index
 */
function makeRow(scene, index) {
    const thumbnail = make('span', { class: 'thumbnail' });
    const picture = scene.thumbnail || scene.frames?.[0]?.golden || scene.frames?.[0]?.picture;
    if (picture) thumbnail.style.backgroundImage = `url("${encodeURI(picture)}")`;
    const words = make('div', {},
        make('b', {}, scene.name, ' ', make('small', {}, scene.title || '')),
        make('span', { class: 'status', 'data-status': scene.status }, scene.status, ' ', make('small', {}, describeTime(scene))),
        make('small', {}, scene.culprit?.label || scene.reason || ''));
    const row = make('div', { class: 'row', role: 'option', 'aria-selected': String(scene.name === view.scene) }, thumbnail, words);
    if (!byId('ticked').hidden) row.prepend(makeTick(scene));
    row.style.top = `${index * ROW_HEIGHT}px`;
    row.addEventListener('click', () => select(index));
    return row;
}

function drawRows() {
    const list = byId('list');
    const first = Math.floor(list.scrollTop / ROW_HEIGHT);
    const inSight = shown.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 1);
    byId('rows').replaceChildren(...inSight.map((scene, offset) => makeRow(scene, first + offset)));
}

function drawList() {
    const list = byId('list');
    const top = Math.max(selectedIndex(), 0) * ROW_HEIGHT;
    list.scrollTop = clamp(list.scrollTop, top + ROW_HEIGHT - list.clientHeight, top);
    drawRows();
    byId('filters').querySelectorAll('button').forEach((button) =>
        button.setAttribute('aria-pressed', String(view.statuses.includes(button.value))));
    const hidden = view.search.trim() ? matches.length - shown.length : 0;
    say('hidden-matches', hidden ? `The filter hides ${hidden} ${hidden === 1 ? 'match' : 'matches'}.` : '');
    byId('show-hidden').hidden = !hidden;
}

// Approving. A command always names its scenes, so it can reach no other.

/** @param {string} word */
function quote(word) {
    if (/^[\w./-]+$/.test(word)) return word;
    // Controls and direction marks are spelt out, so that they do not reach the terminal.
    const spellOut = (/** @type {string} */ mark) => `'$'${encodeURIComponent(mark).split('%').join('\\x')}''`;
    return `'${word.split("'").join("'\\''").replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, spellOut)}'`;
}

/** @param {Scene[]} scenes */
function approveCommand(scenes) {
    // A report that was made elsewhere and downloaded is where the browser found it.
    const here = decodeURIComponent(window.location.pathname).replace(/\/[^/]*$/, '');
    const folder = window.location.protocol === 'file:' ? here : byId('data').dataset.folder || '';
    const names = scenes.map((scene) => scene.name);
    const ending = names.some((name) => name.startsWith('-')) ? ['--'] : [];
    return ['werender', 'approve', '--run', report.run, folder, ...ending, ...names].map(quote).join(' ');
}

/** @param {Scene[]} scenes */
function describeApproval(scenes) {
    /** @param {string} action */
    const withAction = (action) => scenes.filter((scene) => scene.approval?.action === action);
    /** @type {[string, Scene[]][]} */
    const effects = [
        ['store the pictures of', withAction('store')],
        ['accept the gaps of', withAction('store').filter((scene) => scene.gaps_accepted === false)],
        ['move the golden of', withAction('rename')],
        ['silence the failure of', withAction('excuse')],
        ['remove the golden of', withAction('remove')],
    ];
    const phrases = effects.filter(([, some]) => some.length).map(([effect, some]) => {
        const more = some.length > MOST_NAMED ? ` and ${some.length - MOST_NAMED} more` : '';
        return `${effect} ${some.slice(0, MOST_NAMED).map((scene) => scene.name).join(', ')}${more}`;
    });
    return phrases.length ? `It will ${phrases.join('; ')}.` : '';
}

const approvable = () => shown.filter((scene) => scene.approval);

// A scene that has gone out of sight keeps its tick, but is left out of the command meanwhile.
const tickedInSight = () => shown.filter((scene) => ticked.has(scene));

function drawTicked() {
    const scenes = tickedInSight();
    const hidden = ticked.size - scenes.length;
    const all = inputById('tick-all');
    all.disabled = !approvable().length;
    all.checked = scenes.length > 0 && scenes.length === approvable().length;
    all.indeterminate = scenes.length > 0 && !all.checked;
    byId('copy-all').hidden = !scenes.length;
    byId('untick').hidden = !ticked.size;
    const leftOut = hidden ? ` Ticked, but hidden and so left out: ${hidden}.` : '';
    say('ticked-effects', `${describeApproval(scenes)}${leftOut}`.trim());
    say('ticked-command', scenes.length ? approveCommand(scenes) : '');
}

/** @param {Scene} scene */
function toggleTick(scene) {
    if (scene.approval && !ticked.delete(scene)) ticked.add(scene);
    drawTicked();
}

/**
 * @param {Scene[]} scenes
 * @param {boolean} on
 */
function setTicks(scenes, on) {
    scenes.forEach((scene) => (on ? ticked.add(scene) : ticked.delete(scene)));
    drawTicked();
    drawRows();
}

/**
 * @param {string} id The button, which says when it is done.
 * @param {Scene[]} scenes
 */
function copyCommand(id, scenes) {
    if (!scenes.some((scene) => scene.approval)) return;
    const text = approveCommand(scenes);
    if (!navigator.clipboard) { // as on a page that is served without TLS
        window.prompt('The command:', text);
        return;
    }
    navigator.clipboard.writeText(text).then(() => {
        const mark = make('span', {}, ' ✓');
        byId(id).append(mark);
        setTimeout(() => mark.remove(), 1200);
    }, () => window.prompt('The command:', text));
}

// The selected scene.

function frameIndex() {
    const { frames = [], worst_frame: worst = 0 } = selected();
    const index = frames.findIndex((frame) => frame.time === view.time);
    return index < 0 ? worst : index;
}

/** @returns {Frame | undefined} */
const selectedFrame = () => selected().frames?.[frameIndex()];

/** @param {number} index */
function showFrame(index) {
    const frame = selected().frames?.[index];
    if (frame) go({ time: frame.time });
}

/**
 * @param {string} heading
 * @param {(string | number)[][]} rows The first holds the columns' names, and each starts with its own.
 * @param {string} [style] The cells' class.
 */
function makeTable(heading, rows, style = '') {
    return make('section', {}, make('h3', {}, heading), make('table', {}, ...rows.map((cells, row) =>
        make('tr', {}, ...cells.map((cell, column) =>
            make(row && column ? 'td' : 'th', { class: column ? style : 'label' }, String(cell)))))));
}

/**
 * @param {string} heading
 * @param {string[]} lines
 */
const makeList = (heading, lines) =>
    make('section', {}, make('h3', {}, heading), make('ul', {}, ...lines.map((line) => make('li', {}, line))));

function makeMeasures() {
    const { cpu_ms: ms } = selected();
    /** @type {Partial<Frame>} */
    const frame = selectedFrame() || {};
    const sections = [];
    const pairs = [];
    if (frame.reasons?.length) sections.push(makeList('Why it fails', frame.reasons));
    if (frame.heat_map) {
        const measures = /** @type {Measures} */ (frame);
        const rows = [[], ['MAD', measures.mad.toFixed(3)], ['Worst tile', measures.worst_tile.mad.toFixed(2)],
            ['p99, max', `${measures.p99}, ${measures.max}`], ['PSNR, dB', (measures.psnr || Infinity).toFixed(1)]];
        if (frame.offset_ms) rows.push(["Player's clock, ms", `${frame.offset_ms > 0 ? '+' : ''}${frame.offset_ms}`]);
        sections.push(makeTable('Difference', rows));
    }
    if (frame.sharpness) pairs.push(['Sharpness', frame.sharpness.a.toFixed(2), frame.sharpness.b.toFixed(2)]);
    if (frame.luma_p99) pairs.push(['Luma p99', frame.luma_p99.a, frame.luma_p99.b]);
    if (ms?.now) pairs.push(['CPU time, ms', ms.golden ?? '', ms.now]);
    if (pairs.length) sections.push(makeTable('Side by side', [['', sides.a, sides.b], ...pairs], 'figure'));
    return sections;
}

function drawFacts() {
    const { gaps, notes, gaps_accepted: accepted, differs, output } = selected();
    const facts = makeMeasures();
    if (differs?.length) {
        const rows = differs.map((item) => [SUBJECTS[item.what] || item.what, item.golden, item.now]);
        facts.push(makeTable('Not as for the golden', [['', sides.a, sides.b], ...rows], 'words'));
    }
    if (gaps?.length) facts.push(makeList(accepted ? 'Known gaps' : 'Left out', gaps));
    if (notes?.length) facts.push(makeList('Notes', notes));
    if (output) facts.push(make('section', {}, make('h3', {}, "The end of the player's output"), make('pre', {}, output)));
    byId('facts').replaceChildren(...facts);
}

/** @param {Scene} scene */
function describeCulprits({ culprit, culprits = culprit ? [culprit] : [] }) {
    return culprits.map(({ label, change, effect }, index) => {
        const rest = effect ? `, with ${effect}` : '';
        if (change === 'lacking') return `The player seems to lack: ${label}${rest}`;
        return `${index ? 'Also' : 'First difference'}: ${label} (${change}${rest})`;
    }).join('\n');
}

// The buttons are kept while the scene is, so that one keeps the focus when it is pressed.
function drawTimes() {
    const { name, frames = [] } = selected();
    const times = byId('times');
    if (times.dataset.scene !== name) {
        times.dataset.scene = name;
        times.replaceChildren(...frames.map((frame, index) => {
            const button = make('button', {}, `${frame.time} s${frame.reasons?.length ? ' ✕' : ''}`);
            button.addEventListener('click', () => showFrame(index));
            return button;
        }));
    }
    times.hidden = frames.length === 1 && frames[0].time === 0;
    [...times.children].forEach((button, index) => button.setAttribute('aria-pressed', String(index === frameIndex())));
}

function drawScene() {
    const scene = selected();
    say('name', scene.name);
    say('title', scene.title);
    say('status', scene.status);
    say('reason', scene.reason);
    say('culprit', describeCulprits(scene));
    say('command', approveCommand([scene]));
    say('effects', describeApproval([scene]));
    byId('status').dataset.status = scene.status;
    byId('approval').hidden = !scene.approval;
    byId('controls').hidden = !scene.frames?.length;
    drawTimes();
    drawFacts();
}

// The pictures.

/** @type {Record<string, string>} */
const LEGENDS = {
    slider: `On the left: ${sides.a}. On the right: ${sides.b}. Click the picture to zoom there.`,
    heat: 'Difference in levels: blue 1, purple 4, red 16, yellow 64, white 255.',
};

// A blink is the browser's own animation, so its label is read from that, for as long as it goes on.
let labelling = 0;
function labelStage() {
    const { mode } = byId('stage').dataset;
    const showsGolden = mode === 'blink' ? getComputedStyle(byId('over')).opacity === '1' : mode === 'golden';
    const name = showsGolden ? sides.a : sides.b;
    say('showing', mode === 'slider' || mode === 'heat' ? '' : name);
    cancelAnimationFrame(labelling);
    if (mode === 'blink') labelling = requestAnimationFrame(labelStage);
}

function drawStage() {
    /** @type {Partial<Frame>} */
    const frame = selectedFrame() || { picture: selected().thumbnail };
    /** @type {Record<string, (string | undefined)[]>} From the bottom up. */
    const layers = {
        slider: [frame.picture, frame.golden], blink: [frame.picture, frame.golden],
        heat: [frame.heat_map], golden: [frame.golden], now: [frame.picture],
    };
    const mode = [view.mode, 'now', 'golden'].find((name) => layers[name].every(Boolean));
    byId('viewer').hidden = !mode;
    byId('stage').dataset.mode = mode;
    if (!mode) return;
    ['under', 'over'].forEach((id, level) => {
        const source = layers[mode][level];
        byId(id).hidden = !source;
        if (source && byId(id).getAttribute('src') !== source) byId(id).setAttribute('src', source);
    });
    byId('modes').querySelectorAll('button').forEach((button) => {
        button.disabled = !layers[button.value].every(Boolean);
        button.setAttribute('aria-pressed', String(button.value === mode));
    });
    byId('divider').hidden = byId('split').hidden = mode !== 'slider';
    say('legend', frame.picture ? LEGENDS[mode] : 'There is no new picture to set beside this one.');
    labelStage();
}

/** @returns {Point | null} Null if the frame is no pair of one size. */
function zoomMiddle() {
    const frame = selectedFrame();
    const tile = frame?.worst_tile;
    if (!tile || tile.x === null) return null;
    // A tile at the edge is cut short.
    const middleOf = (/** @type {number} */ start, side = Infinity) => start + Math.floor(Math.min(TILE, side - start) / 2);
    return view.spot || { x: middleOf(tile.x, frame.width?.a), y: middleOf(tile.y, frame.height?.a) };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLImageElement} image
 * @param {Point} middle
 */
function magnify(canvas, image, middle) {
    const { width, height } = image;
    const left = clamp(middle.x - ZOOM_SIDE / 2, 0, width - ZOOM_SIDE);
    const top = clamp(middle.y - ZOOM_SIDE / 2, 0, height - ZOOM_SIDE);
    canvas.getContext('2d')?.drawImage(image, -left, -top);
    Object.assign(byId('marker').style, {
        left: `${100 * left / width}%`, width: `${Math.min(100 * ZOOM_SIDE / width, 100)}%`,
        top: `${100 * top / height}%`, height: `${Math.min(100 * ZOOM_SIDE / height, 100)}%`,
    });
}

function drawZoom() {
    const frame = selectedFrame();
    const middle = zoomMiddle();
    byId('zoom').hidden = byId('marker').hidden = !middle;
    if (!frame || !middle) return;
    const { spot } = view;
    say('zoom-place', `${spot ? 'Around' : 'The worst tile, around'} ${middle.x},${middle.y}`);
    Object.entries({ golden: frame.golden, now: frame.picture, heat: frame.heat_map }).forEach(([name, source]) => {
        const canvas = /** @type {HTMLCanvasElement} */ (byId(`zoom-${name}`));
        canvas.width = canvas.height = ZOOM_SIDE;
        if (!source) return;
        const image = new Image();
        image.addEventListener('load', () => {
            if (frame === selectedFrame() && spot === view.spot) magnify(canvas, image, middle);
        });
        image.src = source;
    });
}

/**
 * @param {number} x
 * @param {number} y
 */
function zoomTo(x, y) {
    const { naturalWidth, naturalHeight } = /** @type {HTMLImageElement} */ (byId('under'));
    go({ spot: { x: Math.round(clamp(x, 0, naturalWidth)), y: Math.round(clamp(y, 0, naturalHeight)) } }, true);
}

/**
 * @param {number} across
 * @param {number} down
 */
function moveZoom(across, down) {
    const middle = zoomMiddle();
    if (middle) zoomTo(middle.x + across * ZOOM_STEP, middle.y + down * ZOOM_STEP);
}

/** @param {number} percent */
function setSplit(percent) {
    inputById('split').value = String(clamp(percent, 0, 100));
    byId('stage').style.setProperty('--split', `${inputById('split').value}%`);
}

/** @param {number} steps */
const moveSplit = (steps) => setSplit(inputById('split').valueAsNumber + steps * SLIDER_STEP);

function draw() {
    drawTicked();
    drawList();
    drawScene();
    drawStage();
    drawZoom();
}

// Input.

const nextScene = () => select(selectedIndex() + 1);
const previousScene = () => select(selectedIndex() - 1);

/** @typedef {Record<string, (() => unknown) | null>} Keys Null leaves a key to the browser. */

/** @type {Keys} */
const PAGE_KEYS = {
    j: nextScene, k: previousScene, ArrowDown: nextScene, ArrowUp: previousScene,
    Home: () => select(0), End: () => select(Infinity),
    ArrowLeft: () => showFrame(frameIndex() - 1), ArrowRight: () => showFrame(frameIndex() + 1),
    '[': () => moveSplit(-1), ']': () => moveSplit(1),
    z: () => go({ spot: null }, true),
    x: () => setTicks([selected()].filter((scene) => scene.approval), !ticked.has(selected())),
    c: () => copyCommand('copy', [selected()]),
    '/': () => byId('search').focus(),
    ...Object.fromEntries(Object.entries(MODE_KEYS).map(([key, mode]) => [key, () => go({ mode })])),
};

/** @type {Keys} */
const SHIFTED_KEYS = {
    ArrowLeft: () => moveZoom(-1, 0), ArrowRight: () => moveZoom(1, 0),
    ArrowUp: () => moveZoom(0, -1), ArrowDown: () => moveZoom(0, 1),
};

/** @type {Record<string, Keys>} While the control with this id has the focus. */
const CONTROL_KEYS = {
    search: {
        ArrowDown: nextScene, ArrowUp: previousScene,
        Escape: () => byId('search').blur(), Enter: () => byId('search').blur(),
    },
    split: {
        ...PAGE_KEYS, Home: () => setSplit(0), End: () => setSplit(100),
        ArrowLeft: () => moveSplit(-1), ArrowDown: () => moveSplit(-1),
        ArrowRight: () => moveSplit(1), ArrowUp: () => moveSplit(1),
    },
    order: { ...PAGE_KEYS, Home: null, End: null, ArrowLeft: null, ArrowRight: null, ArrowUp: null, ArrowDown: null },
};

/** @param {KeyboardEvent} event */
function onKey(event) {
    const isTypedWithAltGr = event.getModifierState('AltGraph'); // as [ and ] are on many keyboards
    if (event.isComposing || event.metaKey || ((event.ctrlKey || event.altKey) && !isTypedWithAltGr)) return;
    const { id } = /** @type {HTMLElement} */ (event.target);
    const shifted = event.shiftKey && id !== 'search' ? SHIFTED_KEYS[event.key] : null;
    const action = shifted || (CONTROL_KEYS[id] || PAGE_KEYS)[event.key];
    if (!action) return;
    event.preventDefault();
    action();
}

/** @param {MouseEvent} event Gives the place in the picture, from 0 to 1. */
function placeOf(event) {
    const box = byId('stage').getBoundingClientRect();
    return { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
}

function listenToStage() {
    byId('split').addEventListener('input', () => moveSplit(0));
    byId('modes').querySelectorAll('button').forEach((button) => button.addEventListener('click', () => go({ mode: button.value })));
    byId('stage').addEventListener('mousemove', (event) => setSplit(100 * placeOf(event).x));
    byId('stage').addEventListener('click', (event) => {
        const { naturalWidth, naturalHeight } = /** @type {HTMLImageElement} */ (byId('under'));
        if (zoomMiddle()) zoomTo(placeOf(event).x * naturalWidth, placeOf(event).y * naturalHeight);
    });
}

function listenToList() {
    // Back undoes a search at one go, and not letter by letter.
    byId('search').addEventListener('input', () => {
        const search = inputById('search').value;
        go({ search }, Boolean(search && view.search));
    });
    byId('order').addEventListener('change', () => go({ order: inputById('order').value }));
    byId('show-hidden').addEventListener('click', () => go({
        statuses: allStatuses.filter((status) => view.statuses.includes(status) || matches.some((scene) => scene.status === status)),
    }));
    byId('list').addEventListener('scroll', drawRows);
    new ResizeObserver(drawRows).observe(byId('list'));
    byId('tick-all').addEventListener('change', () => setTicks(approvable(), inputById('tick-all').checked));
    byId('untick').addEventListener('click', () => setTicks([...ticked], false));
    byId('copy-all').addEventListener('click', () => copyCommand('copy-all', tickedInSight()));
    byId('copy').addEventListener('click', () => copyCommand('copy', [selected()]));
}

/** @param {string} status */
function makeFilter(status) {
    const button = make('button', { value: status, 'data-status': status }, `${report.counts[status]} ${status}`);
    button.addEventListener('click', () => go({
        statuses: allStatuses.filter((other) => view.statuses.includes(other) !== (other === status)),
    }));
    return button;
}

function drawFixedParts() {
    const total = report.scenes.length;
    document.title = needingLook ? `${needingLook} of ${total} scenes need a look` : `Nothing needs a look in ${total} scenes`;
    say('headline', document.title);
    byId('filters').append(...allStatuses.map(makeFilter));
    byId('ticked').hidden = !report.scenes.some((scene) => scene.approval);
    document.querySelectorAll('[data-side]').forEach((element) => {
        element.textContent = element.getAttribute('data-side') === 'a' ? sides.a : sides.b;
    });
    const passedOver = Object.entries(report.passed_over || {}).map(([path, why]) => `${path}: ${why}`);
    if (!passedOver.length) return;
    byId('detail').append(make('details', { id: 'passed-over' },
        make('summary', {}, `Paths that the search passed over: ${passedOver.length}`),
        make('ul', {}, ...passedOver.map((line) => make('li', {}, line)))));
}

drawFixedParts();
listenToList();
listenToStage();
document.addEventListener('keydown', onKey);
window.addEventListener('popstate', followUrl);
setSplit(50);
followUrl();
