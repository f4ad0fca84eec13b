// The error browser. Sentences and labels enter the page only as text, or inside pictures that are parsed as XML.
const byId = (id) => document.getElementById(id);
const ORDERS = {
  f1: (a, b) => a.counts.f - b.counts.f || b.differences.length - a.differences.length,
  marks: (a, b) => b.differences.length - a.differences.length,
  corpus: () => 0,
};
const TUPLES = { tops: "top", labels: "label", properties: "property", anchors: "anchor", edges: "edge", attributes: "attribute" };
const view = { all: [], listed: [], current: null, loads: 0 };

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function unpack(holder) {
  const bytes = () => Uint8Array.from(atob(holder.packed), (character) => character.charCodeAt(0));
  holder.unpacked ??= new Response(new Response(bytes()).body.pipeThrough(new DecompressionStream("gzip"))).json();
  return holder.unpacked;
}

function offer(select, items) {
  const kept = items.findIndex((item) => item.name === select.selectedOptions[0]?.textContent);
  select.replaceChildren(...items.map((item) => new Option(item.name)));
  select.selectedIndex = Math.max(kept, 0);
}

// With `keep`, the same sentence stays in view, so that variants can be compared on it.
async function load(sets, keep) {
  const set = sets[byId("set").selectedIndex];
  const turn = ++view.loads;
  offer(byId("variant"), set.variants);
  byId("browser").ariaBusy = "true";
  const variant = set.variants[byId("variant").selectedIndex];
  const [sentences, answers] = await Promise.all([unpack(set), unpack(variant)]);
  if (turn !== view.loads) return;
  view.all = answers.map((answer, index) => ({ ...answer, gold: sentences[index] }));
  byId("predicted-title").textContent = `Predicted by ${variant.name}`;
  list(keep);
  byId("browser").ariaBusy = "false";
}

function searchable({ gold, differences }) {
  const words = differences.flatMap(([, , ...places]) => places.map((place) => place?.[2]));
  return [gold.id, gold.text, ...words].join("\n").toLowerCase();
}

function list(keep) {
  const wanted = byId("search").value.trim().toLowerCase();
  view.listed = view.all.filter((item) => searchable(item).includes(wanted)).sort(ORDERS[byId("order").value]);
  const options = view.listed.map((item, index) => {
    const properties = { id: `sentence-${index}`, role: "option", onclick: () => show(index) };
    return element("div", properties, element("b", {}, item.counts.f.toFixed(3)), item.gold.text || item.gold.id);
  });
  byId("sentences").replaceChildren(...options);
  show(keep ? Math.max(view.listed.findIndex((item) => item.gold.id === view.current?.gold.id), 0) : 0);
}

function show(index) {
  const item = (view.current = view.listed[index]);
  const among = view.listed.length < view.all.length ? ` found among ${view.all.length}` : "";
  byId("position").textContent = item ? `${index + 1} of ${view.listed.length}${among}` : "No sentence matches.";
  byId("previous").disabled = index === 0;
  byId("next").disabled = index >= view.listed.length - 1;
  byId("detail").hidden = byId("sentences").hidden = !item;
  if (!item) return;
  select(byId("sentences"), index);
  const { g, s, c, f } = item.counts;
  byId("text").textContent = item.gold.text;
  byId("score").textContent = `${item.gold.id} · F1 ${f.toFixed(3)} · tuples: ${g} gold, ${s} predicted, ${c} matched`;
  byId("legend").replaceChildren(...Object.keys(MARKS).map((mark) => legendEntry(mark, item.differences)));
  byId("differences").tBodies[0].replaceChildren(...item.differences.map(differenceRow));
  byId("differences").hidden = !item.differences.length;
  drawPair(item);
}

function select(box, index) {
  [...box.children].forEach((option, at) => (option.ariaSelected = String(at === index)));
  const { id, offsetTop, offsetHeight } = box.children[index];
  box.setAttribute("aria-activedescendant", id);
  box.scrollTop = Math.min(offsetTop, Math.max(box.scrollTop, offsetTop + offsetHeight - box.clientHeight));
}

function step(by) {
  const index = view.listed.indexOf(view.current) + by;
  if (view.listed[index]) show(index);
}

function legendEntry(mark, differences) {
  const count = differences.filter(([its]) => its === mark).length;
  return element("li", {}, symbol(mark), element("b", {}, `${count} ${mark}`), `: ${MARKS[mark].means}`);
}

function differenceRow([mark, kind, gold, predicted]) {
  const cells = [gold, predicted].map((place) => element("td", { className: "prose" }, place?.[2] ?? ""));
  const pointer = { onmouseenter: () => point(gold?.[0], predicted?.[0]), onmouseleave: () => point() };
  return element("tr", pointer, element("th", {}, symbol(mark), `${mark} ${TUPLES[kind]}`), ...cells);
}

function drawPair(item) {
  const [gold, predicted] = [byId("gold"), byId("predicted")];
  draw(gold, item.gold);
  draw(predicted, item.as_gold ? item.gold : item);
  for (const [mark, kind, inGold, inPredicted] of item.differences) {
    if (inGold) markTuple(gold, mark, kind, inGold);
    if (inPredicted) markTuple(predicted, mark, kind, inPredicted);
  }
  markUnmapped(gold, Object.keys(item.partners), "missing");
  markUnmapped(predicted, Object.values(item.partners), "spurious");
  for (const pair of Object.entries(item.partners)) {
    for (const node of [partOf(gold, pair[0]), partOf(predicted, pair[1])].filter(Boolean)) {
      Object.assign(node, { onmouseenter: () => point(...pair), onmouseleave: () => point() });
    }
  }
}

function draw(frame, { svg, why_not }) {
  const picture = svg && new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  frame.replaceChildren(picture ?? element("p", { className: "absent" }, why_not));
}

function point(inGold, inPredicted) {
  document.querySelectorAll(".pointed").forEach((part) => part.classList.remove("pointed"));
  partOf(byId("gold"), inGold)?.classList.add("pointed");
  partOf(byId("predicted"), inPredicted)?.classList.add("pointed");
}

if (byId("browser")) {
  const sets = JSON.parse(byId("browser-contents").textContent);
  offer(byId("set"), sets);
  byId("set").onchange = () => load(sets, false);
  byId("variant").onchange = () => load(sets, true);
  byId("order").onchange = byId("search").oninput = () => list(false);
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("sentences").onkeydown = (event) => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    step(by);
  };
  byId("fit").checked = innerWidth > 700; // a phone would shrink the labels past reading
  byId("browser").hidden = false;
  load(sets, false);
}
