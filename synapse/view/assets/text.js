// Making elements and phrases. Strings only ever become text nodes, never markup.

const byId = (id) => document.getElementById(id);

/** `element("a.row", {href}, ...children)`. Children that are false, null or "" are left out. */
function element(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  fill(made, children);
  return made;
}

function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children.flat()) if (child) parent.append(child);
}

function swatch(background, shape = "swatch") {
  const made = element(`i.${shape}`);
  made.style.background = background;
  return made;
}

const numeral = (number) => number.toLocaleString("en");
const count = (number, one, many = `${one}s`) => `${numeral(number)} ${number === 1 ? one : many}`;
const heatText = (heat) => `heat ${heat > 0 && heat < 0.01 ? "<0.01" : Number(heat.toFixed(2))}`;
const link = (key, value) => `#${new URLSearchParams({ [key]: value })}`.replace(/%2F|%3A/g, decodeURIComponent);
