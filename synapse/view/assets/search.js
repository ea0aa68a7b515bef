// The search box: every word must occur in a name, a path or a rune.

const MOST_MATCHES = 50;

const searchBox = byId("search");
let searchable = null;

function startSearch() {
  const results = byId("results");
  let active = 0;

  const open = (isOpen) => {
    byId("found").hidden = !isOpen;
    searchBox.ariaExpanded = isOpen;
    if (!isOpen) searchBox.removeAttribute("aria-activedescendant");
  };
  const activate = (index) => {
    const rows = [...results.children];
    if (!rows.length) return;
    active = (index + rows.length) % rows.length;
    for (const [place, row] of rows.entries()) row.ariaSelected = place === active;
    searchBox.setAttribute("aria-activedescendant", rows[active].id);
    rows[active].scrollIntoView({ block: "nearest" });
  };
  const update = () => {
    const matches = find(searchBox.value);
    const rows = matches.slice(0, MOST_MATCHES).map((node, index) =>
      Object.assign(nodeRow(node), { id: `match-${index}`, role: "option", tabIndex: -1 }));
    const cut = rows.length < matches.length ? `The best ${rows.length} of ` : "";
    fill(results, rows);
    byId("tally").textContent = rows.length ? cut + count(matches.length, "match", "matches") : "Nothing matches";
    open(searchBox.value.trim() !== "");
    activate(0);
  };

  searchBox.addEventListener("input", update);
  searchBox.addEventListener("focus", update);
  searchBox.addEventListener("blur", () => open(false));
  searchBox.addEventListener("keydown", (event) => {
    const action = {
      ArrowDown: () => activate(active + 1),
      ArrowUp: () => activate(active - 1),
      Enter: () => results.children[active]?.click(),
      Escape: () => searchBox.blur(),
    }[event.key];
    if (!action || event.isComposing) return;
    event.preventDefault();
    action();
  });
  byId("found").addEventListener("mousedown", (event) => event.preventDefault()); // or blur hides the row
  results.addEventListener("click", () => byId("panel").focus());
}

/** Whole names first, then beginnings, then parts; among equals, the most used. */
function find(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return [];
  searchable ??= [...symbols, ...new Set(folders.values())].filter((node) => node !== root).map((node) => ({
    node,
    name: node.name.toLowerCase(),
    title: node.title.toLowerCase(),
    all: [node.title, node.id, node.file?.title, ...node.runes.map((rune) => rune.text)].join("\n").toLowerCase(),
  }));
  const distance = ({ node, name, title }, word) => [
    (name === word || title === word) && query.includes(node.name),
    name === word || title === word,
    name.startsWith(word),
    name.includes(word),
    title.includes(word),
    true,
  ].indexOf(true);
  return searchable
    .filter(({ all }) => words.every((word) => all.includes(word)))
    .map((entry) => ({ node: entry.node, rank: words.reduce((sum, word) => sum + distance(entry, word), 0) }))
    .sort((a, b) => a.rank - b.rank || b.node.inward.length - a.node.inward.length)
    .map(({ node }) => node);
}
