// Keeps the form's fields, the address's parameters and the totals alike. The page's own script
// adds to `filters`, defines `showItems`, and then calls `restore`.
"use strict";

// The totals count only what passes these, and a click on one keeps them.
const SCOPE = ["q", "up-to-sm", "stage"];

const form = document.getElementById("filters");
const fields = [...form.elements];
// The functions or the methods. Their `dataset` has `Row.facets`.
const items = [...document.querySelectorAll("[data-name]")];

const { compare } = new Intl.Collator("en", { numeric: true });

// Any other name is that of a facet, which must have the value. The first three are as `Selection`.
const filters = {
  status: ({ dataset: { status } }, wanted) =>
    wanted === "unfinished" ? status !== "complete" : status === wanted,
  "up-to-sm": ({ dataset: { sm } }, newest) => compare(sm, newest) <= 0,
  stage: ({ dataset: { stages } }, stage) => !stages || stages.split(" ").includes(stage),
  owes: ({ dataset }, area) => area in dataset,
  needs: ({ dataset }, area) => area in dataset && dataset[area] !== "complete",
  sort: () => true,
};

function passing(candidates, query) {
  for (const [name, value] of new URLSearchParams(query)) {
    const test = filters[name] ?? ((item) => item.dataset[name] === value);
    candidates = candidates.filter((item) => test(item, value));
  }
  return candidates;
}

// The fields that are set, as pairs of name and value.
const chosen = () => fields.filter((each) => each.value).map((each) => [each.name, each.value]);

// What the fields are after a click on a total.
function queryBehind(link) {
  const kept = chosen().filter(([name]) => name === "sort" || SCOPE.includes(name));
  return new URLSearchParams([...kept, ...new URLSearchParams(link.dataset.filter)]);
}

function addressWith(query) {
  const address = new URL(location);
  for (const { name } of fields) address.searchParams.delete(name);
  for (const pair of query) address.searchParams.set(...pair);
  return address;
}

// A total counts what passes the scope, the link or the row around it, and its own `data-count`.
function recount() {
  const inScope = passing(items, chosen().filter(([name]) => SCOPE.includes(name)));
  const around = (element) => {
    const { filter, within } = element.closest("[data-filter], [data-within]")?.dataset ?? {};
    return passing(inScope, filter ?? within);
  };
  for (const total of document.querySelectorAll("[data-count]")) {
    const count = passing(around(total), total.dataset.count).length;
    total.textContent = total.dataset[count === 1 ? "one" : "many"] ?? count;
  }
  for (const bar of document.querySelectorAll(".bar")) {
    const counted = around(bar);
    let start = 0;
    for (const segment of bar.children) {
      const share = passing(counted, { [bar.dataset.facet]: segment.classList[0] });
      const width = (100 * share.length) / (counted.length || 1);
      segment.setAttribute("x", `${start}%`);
      segment.setAttribute("width", `${width}%`);
      start += width;
    }
  }
  for (const link of document.querySelectorAll("[data-filter]")) {
    link.search = addressWith(queryBehind(link)).search;
  }
  const word = inScope.length < items.length ? "matching" : "";
  document.getElementById("matching")?.replaceChildren(word);
}

function show() {
  const shown = new Set(passing(items, chosen()));
  for (const item of items) item.hidden = !shown.has(item);
  showItems(shown.size);
  recount();
  keepStateInHeader();
}

// The server wrote these links for the address as it was when the page was loaded.
function keepStateInHeader() {
  for (const link of document.querySelectorAll(".switch a")) {
    const parameters = new URLSearchParams(location.search);
    parameters.set("repo", new URL(link.href).searchParams.get("repo"));
    link.search = parameters;
  }
  const signIn = document.querySelector("a.account");
  if (signIn) signIn.search = new URLSearchParams({ next: location.search });
}

function fill(query) {
  const parameters = new URLSearchParams(query);
  for (const field of fields) {
    field.value = parameters.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  }
}

// Typing replaces the entry in the browser's history, and every other change adds one.
function apply({ isTyping = false } = {}) {
  history[isTyping ? "replaceState" : "pushState"](history.state, "", addressWith(chosen()));
  show();
}

function restore() {
  fill(location.search);
  show();
}

form.addEventListener("input", ({ target }) => apply({ isTyping: target.name === "q" }));
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", restore);

for (const link of document.querySelectorAll("[data-filter]")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    fill(queryBehind(link));
    apply();
    // On a phone the list is below the screen, and a click would seem to do nothing.
    const first = document.querySelector("[data-name]:not([hidden])") ?? form;
    if (first.getBoundingClientRect().top > 0.8 * innerHeight) form.scrollIntoView();
    else form.scrollIntoView({ block: "nearest" });
  });
}

addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    form.elements.q.focus();
  }
});
