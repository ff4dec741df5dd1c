// The address holds the state, so links and the back button work: "#DR-007" is an open record, which
// the style sheet shows, and "#list?q=…&status=…" is the list with its filters.
const main = document.querySelector("main");
const form = document.querySelector("form");
const count = form.querySelector("output");
const rows = [...document.querySelectorAll(".row")];
const texts = new Map();
const fold = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wanted = () => fold(form.q.value).split(/[\s"“”]+/).filter(Boolean);
const openRecord = () => document.querySelector("article:target");
let list = "#list";

function textOf(row) {
  if (!texts.has(row)) {
    const parts = document.getElementById(row.hash.slice(1)).querySelectorAll("h2, p, li, dd, .document");
    texts.set(row, fold([...parts].map(part => part.textContent).join("\n")));
  }
  return texts.get(row);
}

function filter() {
  const words = wanted();
  const [status, when, by] = [form.status.value, form.when.value, form.by.value];
  for (const row of rows) {
    row.hidden = !(
      (!status || row.dataset.status.split(" ").includes(status)) &&
      (!by || row.dataset.by === by) &&
      row.dataset.day.startsWith(when) &&
      words.every(word => textOf(row).includes(word))
    );
  }
  for (const month of document.querySelectorAll(".month")) {
    month.hidden = !month.querySelector(".row:not([hidden])");
  }
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
  const shown = rows.filter(row => !row.hidden).length;
  list = query ? `#list?${query}` : "#list";
  count.value = shown ? `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")}.` : "No decision matches.";
  count.parentElement.hidden = !query;
}

function markOpenRecord() {
  const record = openRecord();
  document.title = record ? `${record.id} · ${record.querySelector("h2").textContent}` : "Decision log";
  document.querySelector(".row[aria-current]")?.removeAttribute("aria-current");
  document.querySelector(".pane:target .close")?.setAttribute("href", list);
  if (!record) return;
  rows.find(row => row.hash === `#${record.id}`).setAttribute("aria-current", "true");
  const found = [];
  const walker = document.createTreeWalker(record, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const text = fold(node.data);
    if (text.length !== node.length) continue; // Folding moved its letters, so a mark would be misplaced.
    for (const word of wanted()) {
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
        found.push(new StaticRange({startContainer: node, startOffset: at, endContainer: node, endOffset: at + word.length}));
      }
    }
  }
  CSS.highlights?.set("found", new Highlight(...found));
}

function follow() {
  if (!document.getElementById(location.hash.slice(1))) {
    const before = list;
    const left = document.querySelector(".row[aria-current]");
    const asked = new URLSearchParams(location.hash.split("?")[1]);
    for (const field of form.querySelectorAll("[name]")) field.value = asked.get(field.name) ?? "";
    filter();
    if (list !== before) main.scrollTop = 0;
    else left?.focus({preventScroll: true});
  }
  markOpenRecord();
}

form.hidden = false;
form.addEventListener("submit", event => event.preventDefault());
form.addEventListener("input", () => {
  filter();
  main.scrollTop = 0;
  if (!openRecord()) history.replaceState(null, "", list);
  markOpenRecord();
});
addEventListener("keydown", event => {
  if (event.key === "Escape" && document.querySelector(".pane:target")) location.hash = list;
});
addEventListener("hashchange", follow);
addEventListener("load", follow);
