const PAGE = 20;
const CONTROLS = ["search", "kind", "type", "role", "change"];

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const facts = data.facts.map((values) => Object.fromEntries(data.fields.map((field, at) => [field, values[at]])));
const searchable = data.sentences.map(({ name, text }) => `${name} ${text}`.toLowerCase());
const batches = new Map();

let system = data.systems.length - 1;
let conditions = new URLSearchParams();
let found = [];

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function meets(fact, key, value) {
  if (key === "kind" && value === "errors") return fact.kind !== "right";
  if (key === "kind" && value === "unmatched") return fact.kind !== "right" && fact.kind !== "merged_or_split";
  if (key === "absent") return fact[`${value}_type`] === null;
  return Object.hasOwn(fact, key) ? fact[key] === value : [fact[`gold_${key}`], fact[`predicted_${key}`]].includes(value);
}

// The conditions must all hold of one event or argument, not merely somewhere in the sentence.
function matchingSentences() {
  const wanted = [...conditions].filter(([key]) => key !== "search");
  const words = (conditions.get("search") ?? "").toLowerCase().trim();
  const matches = facts.map(
    (fact) => fact.change === conditions.get("change") && wanted.every(([key, value]) => meets(fact, key, value)),
  );
  return [...data.sentences.keys()].filter(
    (at) => searchable[at].includes(words) && (!wanted.length || data.sentences[at].facts[system].some((n) => matches[n])),
  );
}

async function picture(of, at) {
  const packed = data.pictures[of][Math.floor(at / data.batch)];
  if (!batches.has(packed)) {
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    batches.set(packed, new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json());
    if (batches.size > 2 * PAGE) batches.delete(batches.keys().next().value);
  }
  const source = (await batches.get(packed))[at % data.batch];
  return new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
}

async function article(at) {
  const sentence = data.sentences[at];
  const own = sentence.facts[system].map((n) => facts[n]).filter((fact) => !fact.change && fact.kind !== "right");
  const badges = [...new Set(own.map((fact) => data.kinds[fact.kind]))];
  const shown = conditions.has("change") ? [0, system] : [system];
  const figures = shown.map(async (of) => {
    const caption = shown.length > 1 ? [element("figcaption", {}, data.systems[of])] : [];
    return element("figure", {}, ...caption, await picture(of, at));
  });
  const labels = badges.map((kind) => element("span", { className: "badge" }, kind));
  const header = element("header", {}, element("b", {}, sentence.name), ...labels);
  return element("article", { className: "card" }, header, ...(await Promise.all(figures)));
}

async function showPage(from) {
  const current = found;
  const list = byId("list");
  list.ariaBusy = "true";
  byId("more").disabled = true;
  const articles = await Promise.all(current.slice(from, from + PAGE).map(article));
  if (current !== found) return; // The filter changed meanwhile.
  if (from === 0) list.replaceChildren();
  list.append(...articles);
  Object.assign(byId("more"), { disabled: false, hidden: list.children.length >= found.length });
  list.ariaBusy = "false";
}

function refresh() {
  if (system === 0) conditions.delete("change");
  byId("change").hidden = system === 0;
  for (const block of document.querySelectorAll("[data-system]")) block.hidden = Number(block.dataset.system) !== system;
  for (const key of CONTROLS) byId(key).value = conditions.get(key) ?? "";
  const chips = [...conditions].filter(([key]) => !CONTROLS.includes(key));
  byId("chips").replaceChildren(
    ...chips.map(([key, value]) => element("button", { onclick: () => set(key, "") }, `${key.replace("_", " ")}: ${value} ×`)),
  );
  found = matchingSentences();
  const counts = [found, data.sentences].map((each) => each.length.toLocaleString("en"));
  byId("count").textContent = `${counts[0]} of ${counts[1]} sentences`;
  showPage(0);
}

function set(key, value) {
  if (value) conditions.set(key, value);
  else conditions.delete(key);
  history.replaceState(null, "", `#${conditions.toString() || "sentences"}`);
  refresh();
  if (byId("sentences").getBoundingClientRect().top < 0) byId("sentences").scrollIntoView();
}

// A filter lives in the address, so it can be shared, and Back returns to the table that was clicked.
function followAddress() {
  if (!location.hash.includes("=")) return;
  conditions = new URLSearchParams(location.hash.slice(1));
  refresh();
  byId("sentences").scrollIntoView();
}

function sortBy(header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentElement.children) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const body = header.closest("table").tBodies[0];
  const text = (row) => row.cells[header.cellIndex].textContent;
  body.append(...[...body.rows].sort((a, b) => sign * text(a).localeCompare(text(b), "en", { numeric: true })));
}

data.systems.forEach((name, at) => byId("system").add(new Option(name, at, false, at === system)));
document.querySelector("[data-several]").hidden = data.systems.length === 1;
for (const [kind, description] of Object.entries(data.kinds)) byId("kind").add(new Option(description, kind));
for (const facet of ["type", "role"]) {
  const labels = new Set(facts.flatMap((fact) => [fact[`gold_${facet}`], fact[`predicted_${facet}`]]));
  for (const label of [...labels].filter(Boolean).sort()) byId(facet).add(new Option(label, label));
}
for (const key of CONTROLS) byId(key).oninput = () => set(key, byId(key).value);
for (const header of document.querySelectorAll(".sortable thead th")) header.onclick = () => sortBy(header);
for (const link of document.querySelectorAll("table a")) {
  // Following a link to the present address fires no event.
  link.addEventListener("click", () => link.hash === location.hash && followAddress());
}
byId("system").oninput = () => {
  system = Number(byId("system").value);
  refresh();
};
byId("clear").onclick = () => {
  conditions = new URLSearchParams();
  set("search", "");
};
byId("more").onclick = () => showPage(byId("list").children.length);
addEventListener("hashchange", followAddress);
refresh();
followAddress();
