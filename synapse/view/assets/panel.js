// The details beside the map: of a symbol, a file, a folder, a community or the whole project.

const FIRST_ROWS = 8;
const MORE_ROWS = 200;

let openLists = new Map();

// For each kind of edge but calls: the heading over those that come in, and over those that go out.
const RELATIONS = {
  EXTENDS: ["Extended by", "Extends"],
  IMPLEMENTS: ["Implemented by", "Implements"],
  OVERRIDES: ["Overridden by", "Overrides"],
  ROUTES_TO: ["Routes", "Handlers"],
  REQUESTS: ["Requested by", "Requests"],
  INVOKES_COMMAND: ["Invoked by", "Invokes"],
  REFERENCES: ["Referenced by", "References"],
  IMPORTS: ["Imported by", "Imports"],
  LINKS_TO: ["Linked from", "Links to"],
};

/** `unfolded` has how many rows to show of the lists that have been opened, by title. */
function showPanel({ node, community, rune, missing }, unfolded) {
  openLists = unfolded;
  const panel = byId("panel");
  const hadFocus = panel.contains(document.activeElement);
  const notices = [missing && `${missing} is not on this map.`, ...atlas.gaps].filter(Boolean);
  if (community) fill(panel, communityDetails(community));
  else if (rune) fill(panel, [trail([root]), element("h1", {}, "A rune"), runeCard(rune, true)]);
  else if (node) fill(panel, node.isFolder ? folderDetails(node) : symbolDetails(node));
  else fill(panel, [notices.map((text) => element("p.notice", {}, text)), ...overview()]);
  if (hadFocus) panel.focus();
}

/** A link to a node, which shows where it is while it is pointed at. */
function nodeRow(node, aside = node.kind, { terse = false } = {}) {
  const isPath = node.isFile || node.isFolder;
  const [show, hide] = [() => outline(node), () => outline(null)];
  return element(
    "a.row",
    { href: addressOf(node), onpointerenter: show, onfocus: show, onpointerleave: hide, onblur: hide },
    swatch(node.isFolder ? colourOf(node.leading, node.peak) : colourOf(node.community, node.heat)),
    element("span.name.clip", { title: node.title }, terse || isPath ? node.name : node.title),
    element("span.muted", {}, aside),
    !terse && element("span.detail.muted.clip", { title: placeOf(node) }, placeOf(node)),
  );
}

function overview() {
  const figure = (number, noun) => element("p", {}, element("b", {}, numeral(number)), noun + (number === 1 ? "" : "s"));
  const hot = atlas.hottest.map((position) => symbols[position]);
  const urgency = (rune) => ["orphaned", "stale", "current"].indexOf(rune.status);
  const runes = [...atlas.runes].sort((a, b) => urgency(a) - urgency(b));
  const lists = [
    section("Communities", communities, communityRow),
    section("Hottest", hot, (node) => nodeRow(node, heatText(node.heat))),
  ];
  return [
    element("h1", {}, atlas.project),
    element("div.figures", {}, figure(files.length, "file"), figure(symbols.length, "symbol"), figure(root.lines, "line")),
    files.length && element("p.muted", {}, "Click a tile for its callers, callees and runes. Scroll or double-click to zoom, and drag to move."),
    ...(palette.by === "heat" ? lists.reverse() : lists),
    section("Runes", runes, (rune) => runeCard(rune, true), {
      none: files.length && ["None yet. ", element("code", {}, "synapse rune add"), " leaves one."],
    }),
    contents(root),
  ];
}

function folderDetails(node) {
  return [...heading(node), element("div.chips", {}, chip("folder"), chip(count(node.lines, "line"))), contents(node)];
}

function symbolDetails(node) {
  const community = communities[node.community];
  const related = (edges, kind) => edges.filter((edge) => edge.kind === kind);
  const calls = (title, edges, mark, doubt) => section(title, related(edges, "CALLS"), edgeRow, {
    mark,
    doubt,
    none: ["function", "method"].includes(node.kind) && "None known.",
  });
  const unbound = node.unbound && `${count(node.unbound, "unbound call")} of this name may also lead here.`;
  return [
    ...heading(node),
    element("p", {}, element("code.place", {}, placeOf(node))),
    element(
      "div.chips", {},
      [node.kind, count(node.end - node.start + 1, "line"), ...node.tags].map(chip),
      (node.heat || node.edits) && chip([swatch(heatColour(node.heat)), `${heatText(node.heat)}, ${count(node.edits, "edit")}`]),
      community && communityLink(community),
      element("button", { onclick: () => frame([node]) }, "Zoom to it"),
    ),
    node.signature && element("pre", {}, node.signature),
    node.doc && element("p.prose", {}, node.doc),
    section("Runes", node.runes, (rune) => runeCard(rune, false)),
    calls("Callers", node.inward, "caller", unbound),
    calls("Callees", node.outward, "callee"),
    contents(node),
    ...Object.entries(RELATIONS).flatMap(([kind, [inward, outward]]) => [
      section(outward, related(node.outward, kind), edgeRow),
      section(inward, related(node.inward, kind), edgeRow),
    ]),
  ];
}

function communityDetails({ label, members }) {
  const used = [...members].sort((a, b) => b.inward.length - a.inward.length);
  return [
    trail([root]),
    element("h1", {}, label),
    element("p.muted", {}, "A community: symbols that use one another more than they use the rest."),
    section("Symbols, most used first", used, (node) => nodeRow(node)),
    section("Files", [...new Set(used.map((node) => node.file))], (node) => nodeRow(node)),
  ];
}

function heading(node) {
  return [trail(lineageOf(node.parent)), element("h1", {}, node.isFile || node.isFolder ? node.name : node.title)];
}

function trail(nodes) {
  const links = nodes.map((node) => element("a", { href: addressOf(node) }, node.name));
  return element("nav", { ariaLabel: "Enclosed by" }, links);
}

function contents(node) {
  return section("Contains", node.children, (child) => nodeRow(child, count(child.lines, "line"), { terse: true }));
}

/**
 * A titled list that shows its first rows, and more on request. `none` stands for an empty one, and
 * `doubt` says what it may lack.
 */
function section(title, items, rowOf, { mark, none, doubt } = {}) {
  if (!items.length && !none && !doubt) return null;
  const more = element("button.more");
  const head = element("h2", {}, mark && element(`i.mark.${mark}`), title, element("span", {}, numeral(items.length)));
  const remark = [!items.length && none, doubt].filter(Boolean).flatMap((part) => [part, " "].flat()).slice(0, -1);
  const made = element("section", { ariaLabel: title }, head, remark.length && element("p.muted", {}, remark), more);
  let shown = 0;
  const reveal = (number) => {
    const rows = items.slice(shown, shown + number).map(rowOf);
    shown += rows.length;
    more.before(...rows);
    more.textContent = `${numeral(items.length - shown)} more`;
    if (shown === items.length) more.remove();
    return rows;
  };
  more.onclick = () => {
    reveal(MORE_ROWS)[0].focus({ preventScroll: true });
    openLists.set(title, shown);
  };
  reveal(openLists.get(title) ?? (items.length > FIRST_ROWS + 1 ? FIRST_ROWS : items.length));
  return made;
}

function chip(content) {
  return element("span", {}, content);
}

function edgeRow({ node, confidence }) {
  if (confidence === INFERRED) return nodeRow(node, "inferred");
  return nodeRow(node, confidence < 1 ? `confidence ${confidence}` : node.kind);
}

function communityRow({ label, rank, members }) {
  return element(
    "a.row", { href: link("community", label) },
    swatch(communityColour(rank)),
    element("span.name.clip", { title: label }, label),
    element("span.muted", {}, count(members.length, "symbol")),
  );
}

function runeRow(rune) {
  return element(
    "a.row", { href: link("rune", rune.id) },
    element("i.mark.rune"),
    element("span.name.clip", { title: rune.text }, rune.text),
    element("span.muted", {}, `${rune.status} rune`),
    element("span.detail.muted.clip", {}, rune.symbol),
  );
}

function runeCard(rune, namesSymbol) {
  const bearer = bearerOf(rune);
  const isLink = namesSymbol && bearer;
  const facts = [rune.author, rune.updated.slice(0, 10), ...rune.tags.map((tag) => `#${tag}`)].filter(Boolean);
  return element(
    `${isLink ? "a" : "div"}.note.${rune.status}`, isLink ? { href: addressOf(bearer) } : {},
    namesSymbol && element("p.clip", { title: rune.symbol }, element("b", {}, bearer?.title ?? rune.symbol)),
    element("p.prose", {}, rune.text),
    element("p.muted", {}, element("b.status", {}, rune.status), facts.map((fact) => ` · ${fact}`)),
  );
}
