// Each mark has its own shape and sign, so that it reads without its colour.
const MARKS = {
  missing: { shape: "M-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0", sign: "M-3 0h6", means: "only in the gold graph" },
  spurious: { shape: "M-5-5h10v10h-10z", sign: "M-3 0h6M0-3v6", means: "only in the prediction" },
  wrong: { shape: "M0-7L7 0L0 7L-7 0z", sign: "M-2-2l4 4M2-2l-4 4", means: "in both, with another value" },
};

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

// Put one badge on the picture for one tuple.
function markTuple(picture, mark, kind, [name, row]) {
  const part = partOf(picture, name);
  if (!part) return;
  const spot = part.matches(".edge") || kind === "tops" ? markLine(picture, part, mark, kind) : markRow(part, mark, kind, row);
  picture.querySelector(".graph").append(badge(mark, ...spot));
}

// A word has its anchor in the first row, and a concept in the last.
function markRow(node, mark, kind, row) {
  const rows = [...node.querySelectorAll("text")];
  const isWord = node.matches(".word");
  const text = (kind === "anchors" ? rows.at(isWord ? 0 : -1) : rows[row + isWord]) ?? node;
  text.classList.add("marked", mark);
  const box = text.getBBox();
  return [box.x - 6, box.y + box.height / 2];
}

// The badge follows a label that lies on its line. An attribute's goes before it, as its edge may have one too.
// A label beside its line leaves no room, so the badge goes on the line.
function markLine(picture, part, mark, kind) {
  const line = kind === "tops" ? partOf(picture, `${part.dataset.part}-arrow`) : part;
  if (!line.matches(".marked")) line.classList.add("marked", mark);
  const label = kind === "tops" || part.querySelector("rect") ? part.querySelector("text") : null;
  if (!label) {
    const path = line.querySelector("path");
    const { x, y } = path.getPointAtLength(path.getTotalLength() - (kind === "attributes" ? 16 : 4));
    return [x, y];
  }
  const box = label.getBBox();
  return [kind === "attributes" ? box.x - 6 : box.x + box.width + 6, box.y + box.height / 2];
}

// A node that the scorer maps to none in the other graph is outlined as a whole.
function markUnmapped(picture, mapped, mark) {
  for (const node of picture.querySelectorAll('.node[data-part^="n"]')) {
    if (!mapped.includes(node.dataset.part)) node.classList.add("marked", mark);
  }
}

