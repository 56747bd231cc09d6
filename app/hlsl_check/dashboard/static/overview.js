// Search, filters and sorting for the grid. The form's fields are the address's parameters.
"use strict";

const FILLED_CELL = ".cell, .shape:not(:empty)";

const form = document.getElementById("filters");
const grid = document.getElementById("grid");
const clear = document.getElementById("clear");
const fields = [...form.elements];
const rows = [...grid.tBodies[0].rows];
const stepColumns = [...grid.querySelectorAll("[data-step]")];
const shapeColumns = [...grid.querySelectorAll("[data-shape]")];
const statuses = [...(form.elements.status?.options ?? [])].map((option) => option.value);

const simplified = (text) => text.toLowerCase().replace(/[#_]/g, "");

const filters = {
  q: ({ dataset: { name, category, ops, issue } }, query) => {
    const text = simplified(`${name} ${category} ${ops} ${issue}`);
    return simplified(query).split(/\s+/).every((word) => text.includes(word));
  },
  status: (row, status) => row.dataset.status === status,
  category: (row, category) => row.dataset.category === category,
  sm: (row, model) => row.dataset.sm === model,
  stage: (row, stage) => row.dataset.stages.split(" ").includes(stage),
  needs: (row, place) =>
    [...row.querySelectorAll(".cell")].some((cell, index) => {
      const { step, area } = stepColumns[index].dataset;
      return (place === step || place === area) && cell.matches(".missing, .partial, .wrong");
    }),
  shape: (row) => {
    const { shape, supports } = form.elements.shape.selectedOptions[0].dataset;
    const index = shapeColumns.findIndex((column) => column.dataset.shape === shape);
    const cell = row.querySelectorAll(".shape")[index];
    return supports.split(" ").some((support) => cell.classList.contains(support));
  },
};

const sortKeys = new Map([
  ["name", (row) => `${rows.indexOf(row)}`], // The page comes sorted by name.
  ["status", (row) => `${statuses.indexOf(row.dataset.status)}`],
  ["steps", (row) => row.querySelector(".steps")?.textContent ?? ""],
  ["category", (row) => row.dataset.category],
  ["sm", (row) => row.dataset.sm],
  ["issue", (row) => row.dataset.issue],
]);

// `sort` is a key, with a minus before it for descending order. Empty values come last.
function sorted(sort) {
  const key = sortKeys.get(sort.replace(/^-/, ""));
  if (!key) return rows;
  const sign = sort.startsWith("-") ? -1 : 1;
  const { compare } = new Intl.Collator("en", { numeric: true });
  return rows.toSorted((a, b) => !key(a) - !key(b) || sign * compare(key(a), key(b)));
}

function show() {
  const active = fields.filter((field) => field.name in filters && field.value);
  for (const row of rows) {
    row.hidden = !active.every((field) => filters[field.name](row, field.value));
  }
  const sort = form.elements.sort.value;
  const order = sorted(sort);
  if (order.some((row, index) => row !== grid.tBodies[0].rows[index])) {
    grid.tBodies[0].append(...order);
  }
  for (const button of grid.querySelectorAll("[data-sort]")) {
    const key = button.dataset.sort;
    const direction = sort === `-${key}` ? "descending" : "ascending";
    button.parentElement.ariaSort = (sort.replace(/^-/, "") || "name") === key ? direction : null;
  }
  const count = rows.filter((row) => !row.hidden).length;
  const share = active.length ? `${count} of ` : "";
  document.getElementById("shown").textContent = `${share}${rows.length} functions`;
  document.getElementById("nothing").hidden = count > 0;
  clear.hidden = !active.length;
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
  const address = new URL(location);
  for (const { name, value } of fields) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history[isTyping ? "replaceState" : "pushState"](null, "", address);
  show();
}

function restore() {
  fill(location.search);
  show();
}

function columnOf(cell) {
  const cells = [...cell.parentElement.querySelectorAll(".cell, .shape")];
  return [...stepColumns, ...shapeColumns][cells.indexOf(cell)];
}

form.addEventListener("input", ({ target }) => apply({ isTyping: target.name === "q" }));
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", restore);

clear.addEventListener("click", () => {
  fill({ sort: form.elements.sort.value });
  apply();
  form.elements.q.focus();
});

for (const link of document.querySelectorAll("[data-filter]")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    fill(link.dataset.filter);
    apply();
    // On a phone the list is below the screen, and a click would seem to do nothing.
    if (grid.tBodies[0].getBoundingClientRect().top > innerHeight) form.scrollIntoView();
    else form.scrollIntoView({ block: "nearest" });
  });
}

grid.addEventListener("click", ({ target }) => {
  if (target.matches("[data-sort]")) {
    const isAscending = target.parentElement.ariaSort === "ascending";
    form.elements.sort.value = `${isAscending ? "-" : ""}${target.dataset.sort}`;
    apply();
  } else if (target.matches(FILLED_CELL)) {
    const place = columnOf(target).dataset.step ?? "overloads";
    location = `${target.parentElement.querySelector("a").href}#${place}`;
  }
});

// Set on demand, as thousands of titles would weigh on the page.
grid.addEventListener("mouseover", ({ target }) => {
  if (target.matches(FILLED_CELL)) target.title = `${columnOf(target).title}: ${target.textContent}`;
});

addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    form.elements.q.focus();
  }
});

// Where the side panels stand above the grid, they start closed.
if (document.querySelector("aside")?.offsetTop < form.offsetTop) {
  for (const panel of document.querySelectorAll("aside details")) panel.open = false;
}
restore();
