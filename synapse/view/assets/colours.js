// The colours of the map, and the legend that explains them.

const HUES = [262, 165, 25, 85, 310, 215, 135, 355, 55, 285, 190, 110];
const COLOURED = HUES.length * 2; // each hue in two tones; smaller communities are grey
const HEAT_STEPS = 24;
const COLD = 0.01;

// Lightness, chroma and hue. One ink can be read on every tile of a theme.
const THEMES = {
  light: {
    tones: [[0.78, 0.115], [0.88, 0.07]],
    neutral: "#d3d6dc",
    ramp: [[0.91, 0.03, 95], [0.85, 0.15, 80], [0.66, 0.21, 28]],
    folders: ["#e4e5e6", "#efefee"],
    file: "#ffffff",
    type: "#eceef1",
  },
  dark: {
    tones: [[0.56, 0.125], [0.45, 0.075]],
    neutral: "#424b5c",
    ramp: [[0.43, 0.07, 290], [0.51, 0.16, 345], [0.63, 0.2, 400]],
    folders: ["#1c222e", "#12161e"],
    file: "#272e3c",
    type: "#181d27",
  },
};

// A project whose edits are all long past should look cold, so the scale reaches at least 1.
const hottest = Math.max(root.peak, 1);
const palette = { by: "community" };

function useTheme(name) {
  document.documentElement.dataset.theme = name;
  const style = getComputedStyle(document.body);
  const theme = THEMES[name];
  for (const key of ["ground", "surface", "ink", "muted", "caller", "callee"]) {
    palette[key] = style.getPropertyValue(`--${key}`);
  }
  Object.assign(palette, theme, {
    name,
    font: style.fontFamily,
    communities: theme.tones.flatMap((tone) => HUES.map((hue) => oklch([...tone, hue]))),
    heat: Array.from({ length: HEAT_STEPS + 1 }, (_, step) => along(theme.ramp, step / HEAT_STEPS)),
  });
}

function colourOf(community, heat) {
  return palette.by === "heat" ? heatColour(heat) : communityColour(community);
}

function communityColour(rank) {
  return palette.communities[rank] ?? palette.neutral;
}

/** By the square root, or a few hot symbols would leave all the rest looking alike. */
function heatColour(heat) {
  return heat >= COLD ? palette.heat[Math.round(Math.sqrt(heat / hottest) * HEAT_STEPS)] : palette.neutral;
}

function showLegend() {
  const key = (mark, text) => element("span", {}, mark, text);
  fill(byId("legend"), palette.by === "heat" ? heatLegend(key) : communityLegend(key));
  byId("has-runes").hidden = !atlas.runes.some(bearerOf);
}

function communityLegend(key) {
  const others = communities.length - COLOURED;
  return [
    ...communities.slice(0, COLOURED).map(communityLink),
    others > 0 && key(swatch(palette.neutral), `${numeral(others)} smaller`),
  ];
}

function communityLink({ label, rank }) {
  const name = element("span.clip", {}, label);
  return element("a", { href: link("community", label), title: label }, swatch(communityColour(rank)), name);
}

function heatLegend(key) {
  const commits = count(atlas.commits, "commit");
  const basis = {
    complete: `From ${commits}.`,
    depth: `From the last ${commits}.`,
    shallow: `From a shallow clone of ${commits}.`,
    "no-commits": "Nothing is committed yet.",
    "no-git": "There is no git history to read.",
    unreadable: "The history could not be read.",
  }[atlas.history];
  const ramp = swatch(`linear-gradient(to right, ${palette.heat})`, "ramp");
  return [
    key(swatch(palette.neutral), "cold"),
    root.peak >= COLD && element("span", {}, "0", ramp, numeral(hottest)),
    element("span", {}, `Each edit adds up to 1, which halves every ${atlas.half_life} days. ${basis}`),
  ];
}

function along(stops, share) {
  const position = share * (stops.length - 1);
  const index = Math.min(Math.floor(position), stops.length - 2);
  return oklch(stops[index].map((from, axis) => from + (stops[index + 1][axis] - from) * (position - index)));
}

function oklch(parts) {
  return `oklch(${parts.map((part) => part.toFixed(3)).join(" ")})`;
}
