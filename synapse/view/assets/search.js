// The search box: every word must occur in a name, a path, a tag or a rune. Or it is `file:line`.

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
    const rows = matches.slice(0, MOST_MATCHES).map(({ node, rune }, index) =>
      Object.assign(node ? nodeRow(node) : runeRow(rune), { id: `match-${index}`, role: "option", tabIndex: -1 }));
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

/** Each match is a {node}, or a {rune} that is on no symbol of the map. */
function find(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return [];
  const placed = atPlace(query.trim());
  if (placed.length) return placed.map((node) => ({ node }));
  const hasAll = (text) => words.every((word) => text.includes(word));
  const loose = atlas.runes.filter((rune) => !bearerOf(rune) && hasAll(wordsOf(rune).toLowerCase()));
  return [...byWords(query, words, hasAll), ...loose.map((rune) => ({ rune }))];
}

/** Code first. Then whole names, beginnings and parts; among equals, the most used. */
function byWords(query, words, hasAll) {
  searchable ??= [...symbols, ...new Set(folders.values())].filter((node) => node !== root).map((node) => ({
    node,
    name: node.name.toLowerCase(),
    title: node.title.toLowerCase(),
    all: [node.title, node.id, node.file?.title, hashed(node.tags ?? []), ...node.runes.map(wordsOf)].join("\n").toLowerCase(),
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
    .filter(({ all }) => hasAll(all))
    .map((entry) => ({
      node: entry.node,
      standing: entry.node.isFile && words.includes(entry.name) ? 0 : entry.node.standing ?? 0,
      rank: words.reduce((sum, word) => sum + distance(entry, word), 0),
    }))
    .sort((a, b) => a.standing - b.standing || a.rank - b.rank || b.node.inward.length - a.node.inward.length);
}

/** The innermost symbol at `file:line` or `file:line:column`, in each file whose path ends so. */
function atPlace(query) {
  const [, path, line] = query.replaceAll("\\", "/").match(/^(?:\.\/)?(.+?):(\d+)(?::\d+)?:?$/) ?? [];
  const isMeant = ({ title }) => `/${title}`.endsWith(`/${path}`) || path.endsWith(`/${title}`);
  const inside = (node) => [node, ...node.children.flatMap(inside)];
  const innermost = (file) => inside(file)
    .filter(({ start, end }) => start <= line && line <= end)
    .reduce((best, node) => (node.end - node.start <= best.end - best.start ? node : best), file);
  return path ? files.filter(isMeant).map(innermost) : [];
}

function wordsOf(rune) {
  return [rune.text, rune.symbol, rune.status, hashed(rune.tags)].join("\n");
}

function hashed(tags) {
  return tags.map((tag) => `#${tag}`).join(" ");
}
