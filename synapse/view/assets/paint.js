// Drawing one frame. Only what is in sight and big enough to see is visited.

const SMALLEST = 9; // pixels; a parent that is any narrower is drawn as one tile
const MOST_CURVES = 150; // on each side; every caller and callee still has its mark
const MOST_TAGS = 40;
const FADED = 0.5;

/** `focus` is {node} or {community}, or neither. Gives the {node, box} of each name that floats. */
function paint(pen, screen, world, focus) {
  pen.clearRect(0, 0, screen.w, screen.h);
  if (!files.length) return [];
  const { node: chosen, community } = focus;
  const callers = calling(chosen?.inward ?? []);
  const callees = calling(chosen?.outward ?? []);
  const lit = new Set([chosen, ...callers, ...callees]);
  const labels = [];
  const ratio = devicePixelRatio;
  const crisp = (position) => Math.round(position * ratio) / ratio;

  const tile = (box, colour, alpha = 1) => {
    const gap = Math.min(box.w, box.h) > 3.5 ? 1 : 0;
    const [x, y] = [crisp(box.x), crisp(box.y)];
    pen.globalAlpha = alpha;
    pen.fillStyle = colour;
    pen.fillRect(x, y, crisp(box.x + box.w) - x - gap, crisp(box.y + box.h) - y - gap);
  };

  const visit = (node, box, depth, inLit, trailEnd) => {
    if (!overlap(box, screen)) return;
    const isLit = inLit || lit.has(node);
    const strength = (rank) => (isLit || rank === community?.rank ? 1 : FADED);
    if (!isOpen(node, box)) {
      tile(box, colourOf(node.leading, node.peak), strength(node.leading));
      if (box.w > 34 && box.h > 15) labels.push(placeName(pen, node, box, trailEnd, strength(node.leading)));
    } else {
      const inside = interior(node, box);
      if (node.parent) tile(box, frameColour(node, depth));
      const heading = inside.y - box.y > HEADING - 3 ? placeName(pen, node, box, trailEnd, 1) : null;
      if (heading) labels.push(heading);
      const end = heading?.backing ? heading.box.x + heading.box.w : trailEnd;
      if (node.ownTile) {
        const own = within(inside, node.ownTile);
        tile(own, colourOf(node.community, node.heat), 0.7 * strength(node.community));
      }
      const passesOn = inLit || node === chosen;
      for (const child of node.children) visit(child, within(inside, child.tile), depth + 1, passesOn, end);
    }
    if (isOpen(node, box) ? node.runes.length : node.holdsRunes) labels.push({ box, isRune: true });
  };

  visit(root, world, 0, !chosen && !community, 0);
  for (const label of labels) (label.isRune ? paintRune : paintName)(pen, label);
  pen.globalAlpha = 1;
  const tags = chosen ? paintCalls(pen, screen, world, chosen, [[callees, "callee"], [callers, "caller"]]) : [];
  return [...labels.filter((label) => label.backing), ...tags];
}

function isOpen(node, box) {
  return node.children.length > 0 && Math.min(box.w, box.h) >= SMALLEST;
}

function frameColour(node, depth) {
  if (node.isFolder) return palette.folders[depth % 2];
  return node.isFile ? palette.file : palette.type;
}

/**
 * Where a name goes: at the top left of what is in sight of its box. Headings that have left the
 * screen line up along its top edge like a path, which so far reaches to `trailEnd`.
 */
function placeName(pen, node, box, trailEnd, alpha) {
  const size = node.children.length || box.h < 40 || box.w < 140 ? 11 : 13;
  const font = `${node.isFolder ? 700 : 400} ${size}px ${palette.font}`;
  let [x, y] = [Math.max(box.x, 0), Math.max(box.y, 0)];
  const isCovered = y < HEADING && x < trailEnd;
  const floats = isOpen(node, box) && (box.y < 0 || isCovered);
  if (floats) [x, y] = [Math.max(x, trailEnd), 0];
  else if (isCovered) y = HEADING;
  pen.font = font;
  const text = y + size < box.y + box.h ? shortened(pen, node.name, box.x + box.w - x - 7) : "";
  const backing = floats && text ? palette.surface : null;
  const w = backing ? pen.measureText(text).width + 9 : 0;
  return { node, text, font, size, alpha, backing, box: { x, y, w, h: HEADING } };
}

function paintName(pen, { text, font, size, alpha, backing, box }) {
  if (backing) {
    pen.globalAlpha = 1;
    pen.fillStyle = backing;
    pen.fillRect(box.x, box.y, box.w - 1, box.h);
  }
  pen.font = font;
  pen.fillStyle = palette.ink;
  pen.globalAlpha = alpha < 1 ? 0.6 : 0.95;
  pen.fillText(text, box.x + 4, box.y + size + 1.5);
}

function paintRune(pen, { box }) {
  const size = clamp(Math.min(box.w, box.h) / 2, 5, 11);
  const right = box.x + box.w - 0.5;
  pen.globalAlpha = 1;
  pen.fillStyle = palette.ink;
  pen.beginPath();
  pen.moveTo(right - size, box.y + 0.5);
  pen.lineTo(right, box.y + 0.5);
  pen.lineTo(right, box.y + size);
  pen.fill();
}

function paintCalls(pen, screen, world, chosen, sides) {
  const box = boxOf(chosen, world);
  const hub = centreOf(box);
  const ends = sides.flatMap(([nodes, role]) => nodes
    .filter((node) => node !== chosen)
    .map((node, index) => ({ node, role, index, box: boxOf(node, world) })));
  pen.lineWidth = ends.length > 40 ? 1 : 1.5;
  pen.globalAlpha = ends.length > 40 ? 0.45 : 0.85;
  const inferred = (edges) => new Set(calling(edges.filter((edge) => edge.confidence === INFERRED)));
  const dashed = { caller: inferred(chosen.inward), callee: inferred(chosen.outward) };
  for (const end of ends.filter(({ index }) => index < MOST_CURVES)) {
    pen.setLineDash(dashed[end.role].has(end.node) ? [5, 4] : []);
    paintCurve(pen, world, hub, end);
  }
  pen.setLineDash([]);
  pen.globalAlpha = 1;
  for (const end of ends) paintMark(pen, end);
  for (const [colour, width] of [[palette.ground, 5], [palette.ink, 2]]) {
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.strokeRect(box.x - 1, box.y - 1, box.w + 2, box.h + 2);
  }
  const taken = ends.length > MOST_TAGS ? [box] : [box, ...ends.map((end) => around(centreOf(end.box), 5))];
  const tagged = [{ node: chosen, role: "ink", box }, ...ends.slice(0, MOST_TAGS)];
  return tagged.map((each) => !each.node.isFolder && paintTag(pen, screen, each, taken)).filter(Boolean);
}

/** Calls in and calls out bend opposite ways, so that a mutual pair shows as two. */
function paintCurve(pen, world, hub, { box, role }) {
  const end = centreOf(box);
  const bend = role === "caller" ? 0.16 : -0.16;
  pen.strokeStyle = palette[role];
  pen.beginPath();
  pen.moveTo(hub.x, hub.y);
  pen.quadraticCurveTo(
    clamp((hub.x + end.x) / 2 + (end.y - hub.y) * bend, world.x, world.x + world.w),
    clamp((hub.y + end.y) / 2 - (end.x - hub.x) * bend, world.y, world.y + world.h),
    end.x, end.y,
  );
  pen.stroke();
}

/** Shape tells callers from callees as well as colour does. */
function paintMark(pen, { box, role }) {
  const { x, y } = centreOf(box);
  pen.beginPath();
  if (role === "caller") {
    pen.arc(x, y, 4.5, 0, 2 * Math.PI);
  } else {
    for (const [dx, dy] of [[0, -6], [6, 0], [0, 6], [-6, 0]]) pen.lineTo(x + dx, y + dy);
    pen.closePath();
  }
  pen.fillStyle = palette[role];
  pen.strokeStyle = palette.ground;
  pen.lineWidth = 1.5;
  pen.fill();
  pen.stroke();
}

/** A name beside a mark, on the first side that has room. A big tile bears its own name. */
function paintTag(pen, screen, { node, role, box }, taken) {
  pen.font = `700 11px ${palette.font}`;
  const text = shortened(pen, node.isFile ? node.name : node.title, 240);
  const [w, h] = [pen.measureText(text).width + 12, 18];
  if (box.w > w && box.h > 40) return null;
  const near = role === "ink" ? box : around(centreOf(box), 4);
  const { x, y } = centreOf(near);
  const spot = [
    { x: x - w / 2, y: near.y - h - 5, w, h },
    { x: near.x + near.w + 5, y: y - h / 2, w, h },
    { x: near.x - w - 5, y: y - h / 2, w, h },
    { x: x - w / 2, y: near.y + near.h + 5, w, h },
  ].find((each) => holds(screen, each) && holds(screen, { x: each.x + w, y: each.y + h })
    && (role === "ink" || !taken.some((other) => overlap(each, other))));
  if (!spot) return null;
  taken.push(spot);
  pen.fillStyle = palette[role];
  pen.beginPath();
  pen.roundRect(spot.x, spot.y, w, h, 5);
  pen.fill();
  pen.fillStyle = palette.ground;
  pen.fillText(text, spot.x + 6, spot.y + 13);
  return { node, box: spot };
}

function around({ x, y }, radius) {
  return { x: x - radius, y: y - radius, w: 2 * radius, h: 2 * radius };
}

/** As much of `text` as fits, or nothing where too little would be left to mean anything. */
function shortened(pen, text, room) {
  const width = pen.measureText(text).width;
  if (width <= room) return text;
  const letters = [...text];
  for (let kept = Math.floor((letters.length * room) / width); kept >= 5; kept--) {
    const cut = `${letters.slice(0, kept).join("")}…`;
    if (pen.measureText(cut).width <= room) return cut;
  }
  return "";
}
