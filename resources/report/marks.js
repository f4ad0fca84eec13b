// Each mark has its own shape and sign, so that it reads without its colour.
const MARKS = {
  missing: { shape: "M-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0", sign: "M-3 0h6", means: "only in the gold graph" },
  spurious: { shape: "M-5-5h10v10h-10z", sign: "M-3 0h6M0-3v6", means: "only in the prediction" },
  wrong: { shape: "M0-7L7 0L0 7L-7 0z", sign: "M-2-2l4 4M2-2l-4 4", means: "in both, with another value" },
};
const BADGE = 14; // the side of the square that holds any of the shapes
const SPIRAL = Array.from({ length: 600 }, (_, step) => [Math.cos, Math.sin].map((turn) => 2.5 * Math.sqrt(step) * turn(2.4 * step)));

function svgElement(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.append(...children);
  return element;
}

function badge(mark, x = 0, y = 0) {
  const paths = [MARKS[mark].shape, MARKS[mark].sign].map((d) => svgElement("path", { d }));
  return svgElement("g", { class: `badge ${mark}`, transform: `translate(${x} ${y})` }, ...paths);
}

function symbol(mark) {
  return svgElement("svg", { class: "symbol", viewBox: "-7 -7 14 14", "aria-hidden": true }, badge(mark));
}

function partOf(picture, name) {
  return picture.querySelector(`[data-part="${name}"]`);
}

// The boxes that a picture's badges keep clear of: all its text, and each badge that has been placed.
function obstacles(picture) {
  return [...picture.querySelectorAll("text")].map((text) => text.getBBox());
}

// Put one badge on the picture for one tuple, and return it.
function markTuple(picture, taken, mark, kind, [name, row]) {
  const part = partOf(picture, name);
  if (!part) return null;
  const spots = part.matches(".edge") || kind === "tops" ? markLine(picture, part, mark, kind) : markRow(part, mark, kind, row);
  return picture.querySelector(".graph").appendChild(badge(mark, ...claim(spots, taken)));
}

// Take the first spot that is free, or else the nearest free one around the first.
function claim(spots, taken) {
  const [x, y] = spots[0];
  const boxAt = ([x, y]) => ({ x: x - BADGE / 2, y: y - BADGE / 2, width: BADGE, height: BADGE });
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  const isFree = (spot) => !taken.some(overlap.bind(null, boxAt(spot)));
  const spot = spots.find(isFree) ?? SPIRAL.map(([dx, dy]) => [x + dx, y + dy]).find(isFree) ?? spots[0];
  taken.push(boxAt(spot));
  return spot;
}

function beside({ x, y, width, height }) {
  const gap = BADGE / 2 + 0.5;
  return { before: [x - gap, y + height / 2], after: [x + width + gap, y + height / 2] };
}

// A word has its anchor in the first row, and a concept in the last.
function markRow(node, mark, kind, row) {
  const rows = [...node.querySelectorAll("text")];
  const isWord = node.matches(".word");
  const text = (kind === "anchors" ? rows.at(isWord ? 0 : -1) : rows[row + isWord]) ?? node;
  text.classList.add("marked", mark);
  return Object.values(beside(text.getBBox()));
}

// The badge goes beside a label that lies on its line, or else on the line, as near to the label as it can.
function markLine(picture, part, mark, kind) {
  const line = kind === "tops" ? partOf(picture, `${part.dataset.part}-arrow`) : part;
  if (!line.matches(".marked")) line.classList.add("marked", mark);
  const path = line.querySelector("path");
  const length = path.getTotalLength();
  const along = Array.from({ length: 25 }, (_, step) => path.getPointAtLength(length * (1 - step / 24))).map(({ x, y }) => [x, y]);
  const label = part.querySelector("text");
  if (!label) return along;
  const { before, after } = beside(label.getBBox());
  const distance = ([x, y]) => Math.hypot(x - (before[0] + after[0]) / 2, y - after[1]);
  along.sort((a, b) => distance(a) - distance(b));
  return kind === "tops" || part.querySelector("rect") ? [after, before, ...along] : along;
}

// A node that the scorer maps to none in the other graph is outlined as a whole.
function markUnmapped(picture, mapped, mark) {
  for (const node of picture.querySelectorAll('.node[data-part^="n"]')) {
    if (!mapped.includes(node.dataset.part)) node.classList.add("marked", mark);
  }
}
