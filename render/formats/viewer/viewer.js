"use strict";
// Users' text reaches the page only through `textContent`, and a picture only as an image.
const $ = (id) => document.getElementById(id);
const { tabs: ownTabs, words } = JSON.parse($("data").textContent);
const stage = $("stage");
const NOTHING = { parts: [], lines: [], size: [1, 1] };
const LARGEST_SCALE = 8, MOST_HITS = 50;
const FRAMING = ["transform", "viewBox", "preserveAspectRatio", "x", "y", "width", "height"];
let tabs = [], tab = NOTHING, isDark = matchMedia("(prefers-color-scheme: dark)").matches;
// The point of the picture that is in the middle, and how large it is shown. Null shows all.
let view = null;

function element(name, text, onclick) {
  return Object.assign(document.createElement(name), { textContent: text, onclick });
}

function figure(name, attributes) {
  const made = document.createElementNS(stage.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return made;
}

// Zooming and panning

function fitting(x, y, width, height) {
  const room = stage.getBoundingClientRect();
  const scale = Math.min(room.width / width, room.height / height, 1.5) || 1;
  return { x: x + width / 2, y: y + height / 2, scale };
}

const whole = () => fitting(0, 0, ...tab.size);
const current = () => view ?? whole();

function look(at) {
  const within = (value, most) => Math.max(0, Math.min(value, most));
  view = at && { x: within(at.x, tab.size[0]), y: within(at.y, tab.size[1]), scale: at.scale };
  const { x, y, scale } = current(), room = stage.getBoundingClientRect();
  const [width, height] = [room.width / scale, room.height / scale];
  stage.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
}

function pan(right, down) {
  const { x, y, scale } = current();
  look({ x: x + right / scale, y: y + down / scale, scale });
}

function pointAt({ clientX, clientY }) {
  return new DOMPoint(clientX, clientY).matrixTransform(stage.getScreenCTM().inverse());
}

function zoom(factor, fixed = current()) {
  const { x, y, scale } = current();
  const next = Math.max(whole().scale / 2, Math.min(scale * factor, LARGEST_SCALE));
  const share = scale / next;
  look({ x: fixed.x + (x - fixed.x) * share, y: fixed.y + (y - fixed.y) * share, scale: next });
}

const pointers = new Map();
let travelled = 0;
stage.onpointerdown = (event) => {
  stage.setPointerCapture(event.pointerId);
  travelled = pointers.size ? Infinity : 0;
  pointers.set(event.pointerId, event);
};
stage.onpointermove = (event) => {
  const before = pointers.get(event.pointerId);
  if (!before) return;
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  const other = [...pointers.values()].find((each) => each !== before);
  travelled += apart(event, before);
  if (other) zoom(apart(event, other) / (apart(before, other) || 1), pointAt(other));
  else pan(before.clientX - event.clientX, before.clientY - event.clientY);
  pointers.set(event.pointerId, event);
};
stage.onpointercancel = (event) => pointers.delete(event.pointerId);
stage.onpointerup = (event) => {
  if (pointers.delete(event.pointerId) && travelled < 8) select(partAt(pointAt(event)));
};
stage.addEventListener("wheel", (event) => {
  event.preventDefault();
  // A pinch on a touchpad comes in small steps with the control key, and some wheels count lines.
  const step = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
  zoom(2 ** (-Math.max(-120, Math.min(step, 120)) / 300), pointAt(event));
}, { passive: false });
new ResizeObserver(() => look(view)).observe($("panel").parentNode);

// Selecting and searching

// Another engine's picture has no parts, so its texts serve. Only frames and bare rectangles are
// put on the stage, for the browser to work out where each text ends up.
function textsIn(svg) {
  const texts = new Map();
  function framesOf(node) {
    const given = (name) => node.getAttribute(name);
    if (node.localName === "text") {
      const size = given("font-size"), width = given("textLength");
      const frame = figure("rect", { x: given("x"), y: given("y") - size, width, height: 1.3 * size });
      texts.set(frame, node.textContent.trim());
      return [frame];
    }
    if (!["svg", "g"].includes(node.localName)) return [];
    const frame = figure(node.localName, Object.fromEntries(FRAMING.filter(given).map((name) => [name, given(name)])));
    for (const child of node.children) frame.append(...framesOf(child));
    return [frame];
  }
  $("marks").replaceChildren(...framesOf(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement));
  const toStage = stage.getScreenCTM().inverse();
  return [...texts].map(([frame, text], id) => {
    const { x, y, width, height } = frame.getBBox(), matrix = toStage.multiply(frame.getScreenCTM());
    const corners = [x, x + width].flatMap((a) => [y, y + height].map((b) => new DOMPoint(a, b).matrixTransform(matrix)));
    return { id, text, box: boxAround(corners.map(({ x, y }) => [x, y])), members: [], quotes: [] };
  });
}

// Not before they are needed, since nothing can be measured while a host hides the page.
function parts() {
  if (tab.svg && !tab.parts.length) Object.assign(tab, { parts: textsIn(tab.svg), isWrapped: true });
  return tab.parts;
}

function boxAround(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return [x, y, Math.max(...xs) - x, Math.max(...ys) - y];
}

function partAt({ x, y }) {
  const holds = ({ box: [left, top, w, h] }) => left <= x && x <= left + w && top <= y && y <= top + h;
  return parts().filter(holds).sort((a, b) => a.box[2] * a.box[3] - b.box[2] * b.box[3])[0];
}

function tell(content, marked, lines, near = []) {
  const frame = ({ box: [x, y, width, height] }, more) => figure("rect", { x, y, width, height, ...more });
  $("marks").replaceChildren(
    ...lines.map(({ points }) => figure("polyline", { points: points.join(" ") })),
    ...marked.map((part) => frame(part)),
    ...near.map((part) => frame(part, { class: "near" })),
  );
  // The button that was pressed is about to go, and the keyboard must not lose its place.
  const hadFocus = $("panel").contains(document.activeElement);
  $("about").replaceChildren(...content);
  $("panel").hidden = !content.length;
  if (hadFocus) (content.length ? $("close") : stage).focus();
  look(view);
}

const quotesOf = ({ quotes }) => quotes.map(([quote, source]) => element("blockquote", `“${quote}” ${source}`));
const partOf = (id) => tab.parts.find((part) => part.id === id);

function memberRow(member) {
  const [, name, rest] = member.match(/^([^(:]*)(.*)$/s), row = element("code", rest);
  row.prepend(element("b", name));
  return row;
}

function select(part) {
  if (!part) return tell([], [], []);
  const lines = tab.lines.filter(({ ends }) => ends.includes(part.id));
  const across = ({ ends }) => partOf(ends.find((id) => id !== part.id)) ?? part;
  const listed = lines.filter(({ text }) => text);
  tell([
    element("h2", part.text),
    ...part.members.map(memberRow),
    ...quotesOf(part),
    ...listed.flatMap((line) => [element("button", line.text, () => visit(across(line))), ...quotesOf(line)]),
  ], [part], lines, lines.map(across));
}

function visit(part) {
  select(part);
  centre(...part.box);
}

function visitLine(line) {
  const ends = line.ends.map(partOf).filter(Boolean);
  const rows = ends.map((part) => element("button", part.text, () => visit(part)));
  tell([element("h2", line.text), ...quotesOf(line), ...rows], [], [line], ends);
  centre(...boxAround(line.points));
}

function centre(x, y, width, height) {
  const around = fitting(x - 40, y - 40, width + 80, height + 80);
  look({ ...around, scale: Math.min(around.scale, Math.max(current().scale, 0.9)) });
}

// An engine draws each line of a label as a text of its own. These are the ones that a match runs through.
function spanned(texts, wanted) {
  const all = texts.join(""), found = new Set(), ends = [];
  for (const text of texts) ends.push((ends.at(-1) ?? 0) + text.length);
  for (let at = all.indexOf(wanted); at >= 0; at = all.indexOf(wanted, at + wanted.length)) {
    const [first, last] = [at, at + wanted.length - 1].map((place) => ends.findIndex((end) => place < end));
    for (const part of tab.parts.slice(first, last + 1)) found.add(part);
  }
  return [...found];
}

function search() {
  const plain = (text) => text.normalize("NFKD").replace(/[\p{M}\s]/gu, "").toLowerCase();
  const wanted = plain($("search").value);
  if (!wanted) return select();
  const has = (text) => plain(text).includes(wanted);
  const named = parts().filter(({ text }) => has(text)).sort((a, b) => a.text.length - b.text.length);
  if (tab.isWrapped && (!named.length || /\S\s+\S/.test($("search").value))) {
    named.push(...spanned(tab.parts.map(({ text }) => plain(text)), wanted).filter(({ text }) => !has(text)));
  }
  const members = tab.parts.flatMap((part) => part.members.filter(has).map((m) => [part, `${part.text}: ${m}`]));
  // A line's text names its ends, which are listed already.
  const lines = tab.lines.filter(({ text, ends }) => has(text) && !named.some(({ id }) => ends.includes(id)));
  const hits = [
    ...named.map((part) => [part.text, () => visit(part)]),
    ...members.map(([part, text]) => [text, () => visit(part)]),
    ...lines.map((line) => [line.text, () => visitLine(line)]),
  ];
  const rows = hits.slice(0, MOST_HITS).map((hit) => element("button", ...hit));
  if (hits.length > MOST_HITS) rows.push(element("p", `… ${hits.length - MOST_HITS}`));
  tell(hits.length ? rows : [element("p", words.none)], [...named, ...members.map(([part]) => part)], lines);
}

// Tabs, the theme and the controls

function setDark(on) {
  document.documentElement.classList.toggle("dark", (isDark = on));
  stage.classList.toggle("dark", Boolean(tab.dark));
  stage.classList.toggle("inverted", isDark !== Boolean(tab.dark));
}

function openTab(index) {
  tab = tabs[index] ?? NOTHING;
  for (const [place, button] of [...$("tabs").children].entries()) {
    button.ariaSelected = String(place === index);
    button.tabIndex = place === index ? 0 : -1;
  }
  document.title = tab.title || words.diagram;
  const href = tab.svg ? `data:image/svg+xml,${encodeURIComponent(tab.svg)}` : "";
  $("picture").replaceWith(figure("image", { id: "picture", href, width: tab.size[0], height: tab.size[1] }));
  $("search").hidden = !tab.svg;
  view = null;
  setDark(isDark);
  search();
  if (tab.error) tell([element("p", tab.error)], [], []);
  document.dispatchEvent(new Event("tab"));
}

function showTabs(all, first = 0) {
  tabs = all;
  $("tabs").replaceChildren(...tabs.map(({ title }, index) => Object.assign(
    element("button", title || `${words.diagram} ${index + 1}`, () => openTab(index)), { role: "tab" },
  )));
  isDark ||= Boolean(tabs[first]?.dark);
  openTab(first);
}

for (const control of document.querySelectorAll("[data-word]")) {
  control.ariaLabel = control.title = control.placeholder = words[control.dataset.word];
}
$("in").onclick = () => zoom(1.5);
$("out").onclick = () => zoom(1 / 1.5);
$("fit").onclick = () => look(null);
$("theme").onclick = () => setDark(!isDark);
$("close").onclick = () => select();
$("search").oninput = search;
$("search").onkeydown = ({ key }) => {
  if (key === "Enter") $("about").querySelector("button")?.click();
};
$("tabs").onkeydown = ({ key }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!step) return;
  const index = (tabs.indexOf(tab) + step + tabs.length) % tabs.length;
  openTab(index);
  $("tabs").children[index].focus();
};
const KEYS = {
  "+": $("in").onclick, "=": $("in").onclick, "-": $("out").onclick, 0: $("fit").onclick,
  ArrowLeft: () => pan(-80, 0), ArrowRight: () => pan(80, 0), ArrowUp: () => pan(0, -80), ArrowDown: () => pan(0, 80),
  "/": () => $("search").focus(),
};
document.onkeydown = (event) => {
  if (event.key === "Escape") return select();
  const isTheirs = event.target.closest(event.key.startsWith("Arrow") ? "header, aside" : "input, select");
  if (isTheirs || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  KEYS[event.key]();
};
showTabs(ownTabs);
