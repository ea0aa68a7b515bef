// Where nodes lie. A box is {x, y, w, h}.
//
// A node's tiles are fixed shares of it, so zooming rearranges nothing. Its frame and heading are
// measured in pixels, and open gradually as it grows.

const HEADING = 17;
const FRAME = 2;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const centreOf = (box) => ({ x: box.x + box.w / 2, y: box.y + box.h / 2 });
const holds = (box, { x, y }) => x >= box.x && x < box.x + box.w && y >= box.y && y < box.y + box.h;
const overlap = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;

/** Gives every node its `tile`, and each parent the `ownTile` of the lines that are its alone. */
function arrange(node, aspect) {
  if (!node.children.length) return;
  const parts = node.children.map((child) => ({ child, weight: child.weight }));
  if (node.own) parts.push({ weight: node.own });
  parts.sort((a, b) => b.weight - a.weight);
  for (const [index, box] of squarify(parts.map((part) => part.weight), aspect).entries()) {
    const tile = { x: box.x / aspect, y: box.y, w: box.w / aspect, h: box.h };
    const { child } = parts[index];
    if (child) {
      child.tile = tile;
      arrange(child, box.w / box.h);
    } else {
      node.ownTile = tile;
    }
  }
}

/** What is left of a parent's box for its tiles. */
function interior(node, box) {
  if (!node.parent) return box;
  const frame = clamp((Math.min(box.w, box.h) - 8) / 24, 0, node.isFolder ? FRAME + 1 : FRAME);
  const openness = clamp(Math.min((box.h - 34) / 6, (box.w - 48) / 6), 0, 1);
  const top = Math.max(frame, HEADING * openness);
  return { x: box.x + frame, y: box.y + top, w: box.w - 2 * frame, h: box.h - top - frame };
}

function within(box, tile) {
  return { x: box.x + tile.x * box.w, y: box.y + tile.y * box.h, w: tile.w * box.w, h: tile.h * box.h };
}

/** The box of `node` when the root's is `world`. */
function boxOf(node, world) {
  return node.parent ? within(interior(node.parent, boxOf(node.parent, world)), node.tile) : world;
}

function boundsOf(boxes) {
  return boxes.reduce((a, b) => {
    const x = Math.min(a.x, b.x);
    const y = Math.min(a.y, b.y);
    return { x, y, w: Math.max(a.x + a.w, b.x + b.w) - x, h: Math.max(a.y + a.h, b.y + b.h) - y };
  });
}

/** Boxes for falling weights in a space of `aspect` by 1. A row grows while that makes it squarer. */
function squarify(weights, aspect) {
  const scale = aspect / weights.reduce((a, b) => a + b);
  const areas = weights.map((weight) => weight * scale);
  const free = { x: 0, y: 0, w: aspect, h: 1 };
  const boxes = [];
  while (boxes.length < areas.length) {
    const first = boxes.length;
    const upright = free.w >= free.h;
    const side = upright ? free.h : free.w;
    const worst = (area, last) => {
      const square = (area / side) ** 2;
      return Math.max(areas[first] / square, square / areas[last]);
    };
    let area = areas[first];
    let end = first + 1;
    while (end < areas.length && worst(area + areas[end], end) <= worst(area, end - 1)) area += areas[end++];
    const depth = area / side;
    let along = 0;
    for (const each of areas.slice(first, end)) {
      const length = each / depth;
      boxes.push(upright
        ? { x: free.x, y: free.y + along, w: depth, h: length }
        : { x: free.x + along, y: free.y, w: length, h: depth });
      along += length;
    }
    free[upright ? "x" : "y"] += depth;
    free[upright ? "w" : "h"] -= depth;
  }
  return boxes;
}
