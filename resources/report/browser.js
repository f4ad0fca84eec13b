// The error browser. Sentences and labels enter the page only as text, or inside pictures that are parsed as XML.
const byId = (id) => document.getElementById(id);
const ORDERS = {
  f1: (a, b) => a.counts.f - b.counts.f || b.differences.length - a.differences.length,
  marks: (a, b) => b.differences.length - a.differences.length,
  gap: (a, b) => Math.abs(b.counts.f - b.rival.f) - Math.abs(a.counts.f - a.rival.f),
  corpus: () => 0,
};
const TUPLES = { tops: "top", labels: "label", properties: "property", anchors: "anchor", edges: "edge", attributes: "attribute" };
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" }; // Unicode does not decompose these
const view = {
  sets: [],
  all: [],
  listed: [],
  current: null,
  shown: null, // the id of the last sentence that was shown
  chosen: null, // the id of the one that the reader picked, which comes back whenever the search allows
  badges: [], // by difference
  pinned: -1,
  loads: 0,
  isInAddress: false,
};

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

// Loading

function unpack(holder) {
  const bytes = () => Uint8Array.from(atob(holder.packed), (character) => character.charCodeAt(0));
  holder.unpacked ??= new Response(new Response(bytes()).body.pipeThrough(new DecompressionStream("gzip"))).json();
  return holder.unpacked;
}

function offer(select, items, wanted) {
  select.replaceChildren(...items.map((item) => new Option(item.name, item.name)));
  select.selectedIndex = Math.max(items.findIndex((item) => item.name === wanted), 0);
  return items[select.selectedIndex];
}

async function load(setName = byId("set").value, variantName = byId("variant").value) {
  const turn = ++view.loads;
  byId("browser").ariaBusy = "true";
  const set = offer(byId("set"), view.sets, setName);
  const variant = offer(byId("variant"), set.variants, variantName);
  const rival = set.variants.length === 2 ? set.variants.find((each) => each !== variant) : null;
  const [sentences, answers, rivals] = await Promise.all([set, variant, rival ?? variant].map(unpack));
  if (turn !== view.loads) return;
  view.all = answers.map((answer, at) => ({ ...answer, gold: sentences[at], rival: { ...rivals[at].counts, name: rival?.name } }));
  const gap = byId("order").querySelector("[value=gap]");
  gap.hidden = gap.disabled = !rival;
  if (!byId("order").value || (gap.selected && !rival)) byId("order").value = "f1";
  byId("predicted-title").textContent = `Predicted by ${variant.name}`;
  list();
  byId("browser").ariaBusy = "false";
}

// The address

async function readAddress() {
  const { state } = address();
  if (!state.has("framework")) return view.loads ? writeAddress() : load();
  byId("search").value = state.get("search") ?? "";
  byId("order").value = state.get("order") ?? "f1";
  view.chosen = view.shown = state.get("sentence");
  view.isInAddress = true;
  await load(state.get("framework"), state.get("variant"));
  if (view.chosen !== null && view.current?.gold.id !== view.chosen) byId("position").append(". The link's sentence is not among them.");
  goToAnchor(); // the page has grown
}

// Browsers refuse to change the address as fast as a held key repeats, so this waits for a pause.
function writeAddress(anchor) {
  if (!view.isInAddress) return;
  if (anchor) view.anchor = anchor;
  clearTimeout(view.timer);
  view.timer = setTimeout(() => {
    const state = new URLSearchParams({ framework: byId("set").value, variant: byId("variant").value });
    if (byId("order").value !== "f1") state.set("order", byId("order").value);
    if (byId("search").value) state.set("search", byId("search").value);
    if (view.current) state.set("sentence", view.current.gold.id);
    history.replaceState(null, "", `#${view.anchor ?? address().anchor}?${state}`);
    view.anchor = null;
  }, 60);
}

// What the reader does in the browser goes into the address, which then leads here.
function recorded(action) {
  return async (event) => {
    view.isInAddress = true;
    await action(event);
    writeAddress(byId("browser").closest("section").id);
  };
}

// The list of sentences

function plain(text) {
  return text
    .replace(/['"`´‘’‚‛“”„‟«»‹›′″ʼ]+/g, "'")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[‐-―]/g, "-")
    .replace(/[ßæœøłđı]/g, (letter) => PLAIN_LETTERS[letter]);
}

// Each word of the search must begin a word. Scripts that are written without spaces match anywhere.
function patterns(search) {
  return plain(search).split(/\s+/).filter(Boolean).map((written) => {
    const word = written.replace(/^\p{P}+|\p{P}+$/gu, "") || written;
    const start = /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d]/u.test(word) ? "(?<![\\p{L}\\d])" : "";
    return new RegExp(start + word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "u");
  });
}

function searchable(item) {
  const words = () => item.differences.flatMap(([, , ...places]) => places.map((place) => place?.[2]));
  return (item.searchable ??= plain([item.gold.id, item.gold.text, ...words()].join("\n")));
}

function list() {
  const wanted = patterns(byId("search").value);
  view.listed = view.all.filter((item) => wanted.every((word) => word.test(searchable(item)))).sort(ORDERS[byId("order").value]);
  const options = view.listed.map((item, index) => {
    const properties = { id: `sentence-${index}`, role: "option", onclick: recorded(() => choose(index)) };
    return element("div", properties, element("b", {}, (item.exact ? "" : "≥") + item.counts.f.toFixed(3)), item.gold.text || item.gold.id);
  });
  byId("sentences").replaceChildren(...options);
  const places = [view.chosen, view.shown].map((id) => view.listed.findIndex((item) => item.gold.id === id));
  show(places.find((index) => index >= 0) ?? 0);
}

function choose(index) {
  if (!view.listed[index]) return;
  view.chosen = view.listed[index].gold.id;
  show(index);
}

function step(by) {
  choose(view.listed.indexOf(view.current) + by);
}

function forget() {
  view.chosen = view.shown = null;
}

function select(box, index) {
  [...box.children].forEach((option, at) => (option.ariaSelected = String(at === index)));
  const { id, offsetTop, offsetHeight } = box.children[index];
  box.setAttribute("aria-activedescendant", id);
  box.scrollTop = Math.min(offsetTop, Math.max(box.scrollTop, offsetTop + offsetHeight - box.clientHeight));
}

// One sentence

function show(index) {
  const item = (view.current = view.listed[index]);
  const among = view.listed.length < view.all.length ? ` found among ${view.all.length}` : "";
  byId("position").textContent = item ? `${index + 1} of ${view.listed.length}${among}` : "No sentence matches.";
  byId("previous").disabled = index === 0;
  byId("next").disabled = index >= view.listed.length - 1;
  byId("detail").hidden = byId("sentences").hidden = !item;
  if (!item) return;
  view.shown = item.gold.id;
  select(byId("sentences"), index);
  byId("text").textContent = item.gold.text;
  byId("score").textContent = scoreLine(item);
  byId("legend").replaceChildren(...Object.keys(MARKS).map((mark) => legendEntry(mark, item.differences)));
  byId("differences").tBodies[0].replaceChildren(...item.differences.map(differenceRow));
  byId("differences").hidden = byId("hint").hidden = !item.differences.length;
  drawPair(item);
  pin(-1);
}

function scoreLine({ gold, counts: { g, s, c, f }, exact, rival }) {
  const bound = exact ? "" : ", a lower bound, as the scorer met its limit";
  const other = rival.name === undefined ? [] : [`${rival.name} has ${rival.f.toFixed(3)}`];
  return [gold.id, `F1 ${f.toFixed(3)}${bound}`, `tuples: ${g} gold, ${s} predicted, ${c} matched`, ...other].join(" · ");
}

function legendEntry(mark, differences) {
  const count = differences.filter(([its]) => its === mark).length;
  return element("li", {}, symbol(mark), element("b", {}, `${count} ${mark}`), `: ${MARKS[mark].means}`);
}

function differenceRow([mark, kind, gold, predicted], index) {
  const cells = [gold, predicted].map((place) => element("td", { className: "prose" }, place?.[2] ?? ""));
  const button = element("button", { type: "button" }, symbol(mark), `${mark} ${TUPLES[kind]}`);
  const onclick = () => pin(view.pinned === index ? -1 : index);
  return element("tr", { onclick, ...pointing(gold?.[0], predicted?.[0]) }, element("th", {}, button), ...cells);
}

function drawPair(item) {
  const frames = [byId("gold"), byId("predicted")];
  const [gold, predicted] = frames;
  draw(gold, item.gold);
  draw(predicted, item.as_gold ? item.gold : item);
  const taken = frames.map(obstacles);
  view.badges = item.differences.map(([mark, kind, ...places]) =>
    places.map((place, side) => place && markTuple(frames[side], taken[side], mark, kind, place)).filter(Boolean),
  );
  markUnmapped(gold, Object.keys(item.partners), "missing");
  markUnmapped(predicted, Object.values(item.partners), "spurious");
  for (const pair of Object.entries(item.partners)) {
    for (const node of [partOf(gold, pair[0]), partOf(predicted, pair[1])].filter(Boolean)) Object.assign(node, pointing(...pair));
  }
}

function draw(frame, { svg, why_not }) {
  const picture = svg && new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  if (picture) Object.assign(picture, { role: "img", ariaLabel: `The ${frame.id} graph. The table below lists its differences.` });
  frame.replaceChildren(picture || element("p", { className: "absent" }, why_not));
}

// Pointing and pinning

function point(inGold, inPredicted) {
  document.querySelectorAll(".pointed").forEach((part) => part.classList.remove("pointed"));
  partOf(byId("gold"), inGold)?.classList.add("pointed");
  partOf(byId("predicted"), inPredicted)?.classList.add("pointed");
}

function pointing(...parts) {
  return { onmouseenter: () => view.pinned < 0 && point(...parts), onmouseleave: () => view.pinned < 0 && point() };
}

// An index of -1 takes the pin away.
function pin(index) {
  const buttons = [...byId("differences").querySelectorAll("button")];
  const [, , gold, predicted] = view.current.differences[index] ?? [];
  const before = buttons[view.pinned];
  view.pinned = index;
  buttons.forEach((button, at) => (button.ariaPressed = String(at === index)));
  document.querySelectorAll(".ring").forEach((ring) => ring.remove());
  point(gold?.[0], predicted?.[0]);
  byId("detail").classList.toggle("pinned", index >= 0);
  if (index < 0) return before === document.activeElement && before.scrollIntoView({ block: "nearest" });
  byId("detail").classList.toggle("abreast", byId("gold").offsetLeft !== byId("predicted").offsetLeft);
  for (const badge of view.badges[index]) {
    badge.parentNode.querySelector(":scope > g").before(svgElement("circle", { class: "ring", r: 22, transform: badge.getAttribute("transform") }));
    centre(badge, badge.closest(".picture"));
  }
  if (view.badges[index].length === 1) showCounterpart(view.badges[index][0]);
  centre(buttons[index], byId("rows"));
  buttons[index].focus({ preventScroll: true });
  byId("pictures").scrollIntoView();
}

// A difference that is in one picture only: the other shows the partner of the mapped node that is nearest to it.
function showCounterpart(badge) {
  const frames = [byId("gold"), byId("predicted")];
  const here = frames.indexOf(badge.closest(".picture"));
  const pairs = Object.entries(view.current.partners).map((pair) => pair.map((name, side) => partOf(frames[side], name)));
  const distance = (pair) => Math.hypot(...offset(pair[here], badge));
  const [nearest] = pairs.filter((pair) => pair.every(Boolean)).sort((a, b) => distance(a) - distance(b));
  if (nearest) centre(nearest[1 - here], frames[1 - here]);
}

// From the middle of one element to that of another.
function offset(to, from) {
  const [a, b] = [to, from].map((each) => each.getBoundingClientRect());
  return [a.x + a.width / 2 - b.x - b.width / 2, a.y + a.height / 2 - b.y - b.height / 2];
}

function centre(part, frame) {
  frame.scrollBy(...offset(part, frame));
}

function onArrows(move) {
  return (event) => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    move(by);
  };
}

if (byId("browser")) {
  view.sets = JSON.parse(byId("browser-contents").textContent);
  byId("set").onchange = recorded(() => (forget(), load()));
  byId("variant").onchange = recorded(() => ((view.chosen = view.shown), load()));
  byId("order").onchange = recorded(() => (forget(), list()));
  byId("search").oninput = recorded(list);
  byId("previous").onclick = recorded(() => step(-1));
  byId("next").onclick = recorded(() => step(1));
  byId("sentences").onkeydown = onArrows(recorded(step));
  byId("differences").onkeydown = onArrows((by) => view.current.differences[view.pinned + by] && pin(view.pinned + by));
  addEventListener("keydown", ({ key }) => key === "Escape" && view.pinned >= 0 && view.current && pin(-1));
  addEventListener("hashchange", () => ((view.anchor = null), readAddress()));
  byId("fit").checked = innerWidth > 700; // a phone would shrink the labels past reading
  byId("browser").hidden = false;
  readAddress();
}
