// The atlas as a tree of nodes: folders, then files, then symbols.

const atlas = JSON.parse(byId("atlas").textContent);
const folders = new Map();
const root = folderAt("");
const symbols = atlas.places.map(symbolOf);
const symbolsById = new Map(symbols.map((node) => [node.id, node]));
const files = symbols.filter((node) => node.isFile);
const communities = atlas.communities.map((label, rank) => ({ label, rank, members: [] }));

for (const [position, node] of symbols.entries()) {
  const parent = node.isFile ? folderAt(folderOf(node.title)) : symbols[atlas.places[position][4]];
  adopt(parent, node);
  communities[node.community]?.members.push(node);
}
for (const [kind, edges] of Object.entries(atlas.edges)) {
  for (const [source, target, confidence] of edges) {
    symbols[source].outward.push({ kind, node: symbols[target], confidence });
    symbols[target].inward.push({ kind, node: symbols[source], confidence });
  }
}
for (const rune of atlas.runes) bearerOf(rune)?.runes.push(rune);
root.children.forEach(joinLoneFolders);
total(root);

/** An orphan's id may since have been taken by another symbol. */
function bearerOf(rune) {
  return rune.status === "orphaned" ? undefined : symbolsById.get(rune.symbol);
}

/** The confidence of a call that was inferred from how a value without a type is used. */
const INFERRED = 0.5;

/** The symbols at the other end of the calls among `edges`. */
function calling(edges) {
  return edges.filter((edge) => edge.kind === "CALLS").map((edge) => edge.node);
}

/** From the root down to `node`. */
function lineageOf(node) {
  return node ? [...lineageOf(node.parent), node] : [];
}

function addressOf(node) {
  if (node === root) return "#";
  return node.isFolder ? link("folder", node.title) : link("symbol", node.id);
}

function placeOf(node) {
  return node.isFolder || node.isFile ? node.title : `${node.file.title}:${node.start}`;
}

function symbolOf(place) {
  const [id, name, title, kind, parent, start, end, own, signature, doc, tags, community, heat, edits, unbound, standing] = place;
  const isFile = parent === null;
  return {
    id, name, title, start, end, own, signature, doc, tags, community, heat, edits, unbound, standing, isFile,
    kind: isFile ? "file" : kind,
    children: [], inward: [], outward: [], runes: [],
  };
}

function folderAt(path) {
  if (!folders.has(path)) {
    const name = path ? path.slice(path.lastIndexOf("/") + 1) : atlas.project;
    folders.set(path, {
      name, title: path || name, kind: "folder", isFolder: true, own: 0, heat: 0, community: null,
      children: [], inward: [], outward: [], runes: [],
    });
    if (path) adopt(folderAt(folderOf(path)), folders.get(path));
  }
  return folders.get(path);
}

function folderOf(path) {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

function adopt(parent, child) {
  child.parent = parent;
  parent.children.push(child);
}

/** `src/main/java` takes one heading, not three. The outer paths lead to the joined folder. */
function joinLoneFolders(node) {
  const paths = [node.title];
  while (node.children.length === 1 && node.children[0].isFolder) {
    const [{ name, title, children }] = node.children;
    Object.assign(node, { name: `${node.name}/${name}`, title, children: [] });
    for (const child of children) adopt(node, child);
    paths.push(title);
  }
  if (!node.isFolder) return;
  for (const path of paths) folders.set(path, node);
  node.children.forEach(joinLoneFolders);
}

/** Sums up each subtree: `peak` is its greatest heat, and `leading` its largest part's community. */
function total(node) {
  node.file = node.isFile ? node : node.parent?.file;
  node.children.forEach(total);
  node.children.sort((a, b) => b.weight - a.weight);
  const sum = (field) => node.children.reduce((sofar, child) => sofar + child[field], 0);
  node.lines = node.own + sum("lines");
  node.weight = Math.max(node.own + sum("weight"), 1); // symbols that share a line still show
  node.peak = node.children.reduce((most, child) => Math.max(most, child.peak), node.heat);
  node.leading = node.children[0]?.leading ?? node.community;
  node.holdsRunes = node.runes.length > 0 || node.children.some((child) => child.holdsRunes);
}
