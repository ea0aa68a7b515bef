// The canvas: its camera, and what the pointer and the keys do to it.

const FLIGHT_MS = 380;
const DRAG_PIXELS = 4;
const PIXELS_A_LINE = 40_000; // the area of one line of code at the closest zoom

const canvas = byId("map");
const pen = canvas.getContext("2d");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const screen = { x: 0, y: 0, w: 0, h: 0 };

/** `world` is the root's box on the screen, and `goal` is where a flight will leave it.
 *  `labels` are the names that were last drawn over other nodes' tiles. */
const map = { world: screen, goal: screen, flight: null, frame: 0, focus: {}, framed: [root], labels: [] };

function startMap(onPick) {
  new ResizeObserver(measure).observe(canvas);
  measure();
  followPointers(onPick);
  canvas.addEventListener("dblclick", (event) => descend(nodeAt(pointOf(event))));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    moveTo(zoomed(map.world, Math.exp(-clamp(pixels, -300, 300) / 400), pointOf(event)));
  }, { passive: false });
  canvas.addEventListener("keydown", steer);
  byId("zoom-in").onclick = () => zoomBy(2);
  byId("zoom-out").onclick = () => zoomBy(0.5);
  byId("zoom-all").onclick = () => frame([root]);
}

/** Flies to where all of `nodes` are in sight. */
function frame(nodes) {
  flyTo(fitted(nodes));
  map.framed = nodes;
}

/** Where the map is, in shares of the screen, which may have another size when it is restored. */
function viewpoint() {
  const { x, y, w, h } = map.goal;
  return { x: x / screen.w, y: y / screen.h, w: w / screen.w, h: h / screen.h };
}

/** Outlines a node, or none. */
function outline(node) {
  const hover = byId("hover");
  hover.hidden = !node;
  if (!node) return;
  const box = boxOf(node, map.world);
  const { x, y, w, h } = boundsOf([box, around(centreOf(box), 4)]);
  Object.assign(hover.style, { left: `${x}px`, top: `${y}px`, width: `${w}px`, height: `${h}px` });
}

function redraw() {
  canvas.ariaBusy = true;
  map.frame ||= requestAnimationFrame(() => {
    map.frame = 0;
    if (map.flight) advance();
    map.labels = paint(pen, screen, map.world, map.focus);
    if (map.flight) redraw();
    else canvas.ariaBusy = false;
  });
}

function measure() {
  const { clientWidth: w, clientHeight: h } = canvas;
  if (!w || !h || (w === screen.w && h === screen.h)) return;
  Object.assign(screen, { w, h });
  canvas.width = Math.round(w * devicePixelRatio);
  canvas.height = Math.round(h * devicePixelRatio);
  pen.scale(canvas.width / w, canvas.height / h);
  arrange(root, w / h);
  moveTo(fitted(map.framed));
}

function moveTo(world) {
  map.world = map.goal = confined(world);
  map.flight = null;
  describe(null);
  redraw();
}

function flyTo(world) {
  const from = map.world;
  moveTo(world);
  if (stillness.matches) return;
  map.world = from;
  map.flight = { from, began: performance.now() };
}

/** The scale changes geometrically, which is what looks like an even speed. */
function advance() {
  const { from, began } = map.flight;
  const time = Math.min((performance.now() - began) / FLIGHT_MS, 1);
  const eased = time * time * (3 - 2 * time);
  const growth = map.goal.w / from.w;
  const share = Math.abs(growth - 1) < 0.01 ? eased : (growth ** eased - 1) / (growth - 1);
  const between = (key) => from[key] + (map.goal[key] - from[key]) * share;
  map.world = { x: between("x"), y: between("y"), w: between("w"), h: between("h") };
  if (time === 1) map.flight = null;
}

/** Headings do not scale with the rest, so the fit is found by a few rounds of correction. */
function fitted(nodes) {
  let world = screen;
  const bounds = () => boundsOf(nodes.map((node) => boxOf(node, world)));
  for (let round = 0; round < 8; round++) {
    const { w, h } = bounds();
    world = scaled(world, (0.9 * Math.min(screen.w / w, screen.h / h)) ** 0.8);
  }
  return aligned(world, centreOf(bounds()), centreOf(screen));
}

/** Keeps what is under `point` there. */
function zoomed(world, factor, point) {
  const node = nodeAt(point, world);
  const before = boxOf(node, world);
  const next = scaled(world, factor);
  const spot = { x: (point.x - before.x) / before.w, y: (point.y - before.y) / before.h, w: 0, h: 0 };
  return aligned(next, within(boxOf(node, next), spot), point);
}

function zoomBy(factor) {
  flyTo(zoomed(map.goal, factor, centreOf(screen)));
}

/** One step towards `node`: to the outermost thing around it that is still small on the screen. */
function descend(node) {
  const isSmall = ({ w, h }) => w < screen.w * 0.6 && h < screen.h * 0.6;
  frame([lineageOf(node).find((each) => isSmall(boxOf(each, map.world))) ?? node]);
}

function scaled(world, factor) {
  const closest = Math.max(Math.sqrt((root.weight * PIXELS_A_LINE) / (screen.w * screen.h)), 4);
  const zoom = clamp((world.w * factor) / screen.w, 1, closest);
  return { ...world, w: screen.w * zoom, h: screen.h * zoom };
}

function aligned(world, from, to) {
  return { ...world, x: world.x + to.x - from.x, y: world.y + to.y - from.y };
}

function confined({ x, y, w, h }) {
  return { x: clamp(x, screen.w - w, 0), y: clamp(y, screen.h - h, 0), w, h };
}

/** The innermost node that is drawn at a point. */
function nodeAt(point, world = map.world, node = root, box = world) {
  if (!isOpen(node, box)) return node;
  const inside = interior(node, box);
  const child = node.children.find((each) => holds(within(inside, each.tile), point));
  return child ? nodeAt(point, world, child, within(inside, child.tile)) : node;
}

/** What is drawn uppermost at a point: a label, the mark of a caller or callee, or a tile. */
function targetAt(point) {
  const label = map.labels.findLast(({ box }) => holds(box, point));
  if (label) return label.node;
  const { inward = [], outward = [] } = map.focus.node ?? {};
  const isHit = (node) => holds(around(centreOf(boxOf(node, map.world)), 5), point);
  return calling([...inward, ...outward]).findLast(isHit) ?? nodeAt(point);
}

function pointOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/** One pointer drags or picks, and two pinch. */
function followPointers(onPick) {
  const held = new Map();
  let travelled = 0;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    if (!held.size) travelled = 0;
    held.set(event.pointerId, pointOf(event));
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [held.get(event.pointerId), pointOf(event)];
    if (!from) return describe(targetAt(to), to);
    const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
    const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    held.set(event.pointerId, to);
    travelled += apart(from, to);
    if (other) moveTo(zoomed(map.world, (apart(to, other) + 1) / (apart(from, other) + 1), other));
    else if (travelled > DRAG_PIXELS) moveTo(aligned(map.world, from, to));
  });
  canvas.addEventListener("lostpointercapture", (event) => held.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => describe(null));
  canvas.addEventListener("click", (event) => {
    if (travelled <= DRAG_PIXELS && event.detail < 2) onPick(targetAt(pointOf(event)));
  });
}

function steer(event) {
  const pan = (x, y) => () => flyTo(aligned(map.goal, { x, y }, { x: 0, y: 0 }));
  const action = {
    ArrowLeft: pan(-160, 0),
    ArrowRight: pan(160, 0),
    ArrowUp: pan(0, -160),
    ArrowDown: pan(0, 160),
    "+": () => zoomBy(2),
    "=": () => zoomBy(2),
    "-": () => zoomBy(0.5),
    0: () => frame([root]),
  }[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

/** The tooltip, beside the pointer. */
function describe(node, point) {
  const tip = byId("tip");
  tip.hidden = !node || node === root;
  outline(tip.hidden ? null : node);
  if (tip.hidden) return;
  const shade = palette.by === "heat" ? node.heat && heatText(node.heat) : communities[node.community]?.label;
  const facts = [node.kind, count(node.lines, "line"), shade].filter(Boolean);
  fill(tip, [
    element("b.clip", {}, node.isFile || node.isFolder ? node.name : node.title),
    element("span.muted.clip", {}, placeOf(node)),
    element("span.muted.clip", {}, facts.join(" · ")),
  ]);
  const beside = (at, size, room) => `${Math.max(at + 16 + size > room ? at - 12 - size : at + 16, 0)}px`;
  tip.style.left = beside(point.x, tip.offsetWidth, screen.w);
  tip.style.top = beside(point.y, tip.offsetHeight, screen.h);
}
