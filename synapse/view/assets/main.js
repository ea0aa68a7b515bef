// Ties the parts together. The URL's fragment holds what is chosen, so links and Back work.

const darkness = matchMedia("(prefers-color-scheme: dark)");
const colourButtons = [...byId("colouring").children];

// For each entry of the browser's history: its open lists, and how the map and the panel were left.
const stops = new Map();
let stop = null;

const fragment = (hash = location.hash) => new URLSearchParams(hash.slice(1));

function focusOf(parameters) {
  const [id, path, label, runeId] = ["symbol", "folder", "community", "rune"].map((key) => parameters.get(key));
  const node = id ? symbolsById.get(id) : path && folders.get(path);
  const community = communities.find((each) => each.label === label);
  const rune = atlas.runes.find((each) => String(each.id) === runeId);
  if (node) return { node };
  if (rune) return { rune };
  return community ? { community } : { missing: id ?? path ?? label ?? runeId };
}

/** What should be in sight: a symbol with its file, its callers and its callees. */
function sightOf({ node, community }) {
  if (community) return community.members;
  if (!node) return [root];
  return [node.file ?? node, ...calling(node.inward), ...calling(node.outward)];
}

function show() {
  const { node, community } = map.focus;
  document.title = [node?.title ?? community?.label, atlas.project, "Synapse"].filter(Boolean).join(" · ");
  for (const button of colourButtons) button.ariaPressed = button.value === palette.by;
  showLegend();
  showPanel(map.focus, stop.openLists);
  redraw();
}

/** Shows the current entry of the history, as it was left if it has been seen before. */
function follow({ moves }) {
  if (stop) Object.assign(stop, { view: viewpoint(), framed: map.framed, scroll: byId("panel").scrollTop });
  if (!stops.has(history.state)) {
    history.replaceState(Math.random(), "");
    stops.set(history.state, { openLists: new Map() });
  }
  const isAnother = stop !== stops.get(history.state);
  stop = stops.get(history.state);
  palette.by = fragment().get("colour") === "heat" ? "heat" : "community";
  map.focus = focusOf(fragment());
  show();
  byId("panel").scrollTop = stop.scroll ?? 0;
  if (isAnother && stop.view) {
    flyTo(within(screen, stop.view));
    map.framed = stop.framed;
  } else if (moves) {
    frame(sightOf(map.focus));
  }
}

function go(address, { moves = true, colour = palette.by } = {}) {
  const parts = address.slice(1).split("&").filter((part) => part && !part.startsWith("colour="));
  const hash = [...parts, ...(colour === "heat" ? ["colour=heat"] : [])].join("&");
  if (hash !== location.hash.slice(1)) history.pushState(null, "", `#${hash}`);
  follow({ moves });
}

function switchTheme(isDark) {
  useTheme(isDark ? "dark" : "light");
  show();
}

addEventListener("popstate", () => follow({ moves: true }));
addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(address);
});
addEventListener("keydown", (event) => {
  if (event.target === searchBox) return;
  if (event.key === "/" || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  } else if (event.key === "Escape") {
    go("#", { moves: false });
  }
});
darkness.addEventListener("change", () => switchTheme(darkness.matches));
byId("theme").onclick = () => switchTheme(palette.name === "light");
for (const button of colourButtons) {
  button.onclick = () => go(location.hash, { moves: false, colour: button.value });
}

byId("project").textContent = atlas.project;
byId("empty").hidden = files.length > 0;
byId("keys").hidden = !files.length;
useTheme(darkness.matches ? "dark" : "light");
follow({ moves: false });
map.framed = sightOf(map.focus);
startMap((node) => go(addressOf(node), { moves: false }));
startSearch();
