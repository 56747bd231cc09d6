// Search, filters and sorting for the grid. It needs filters.js.
"use strict";

const FILLED_CELL = ".cell, .shape:not(:empty)";

const grid = document.getElementById("grid");
const clear = document.getElementById("clear");
const stepColumns = [...grid.querySelectorAll("[data-step]")];
const shapeColumns = [...grid.querySelectorAll("[data-shape]")];
const statuses = [...(form.elements.status?.options ?? [])].map((option) => option.value);

const simplified = (text) => text.toLowerCase().replaceAll("_", "");

// A number is a whole opcode or a whole issue. After `#`, it is the start of an issue.
function matches({ name, category, ops, opcodes, issue }, word) {
  if (word.startsWith("#")) return `#${issue}`.startsWith(word);
  const numbers = [...opcodes.split(" "), issue];
  return numbers.includes(word) || simplified(`${name} ${category} ${ops}`).includes(word);
}

filters.q = (row, query) =>
  simplified(query).split(/\s+/).every((word) => matches(row.dataset, word));

const needsArea = filters.needs;
filters.needs = (row, place) => {
  const index = stepColumns.findIndex((column) => column.dataset.step === place);
  if (index < 0) return needsArea(row, place);
  return !row.querySelectorAll(".cell")[index].matches(".done, .not-needed, .waived");
};

const shapeOptions = new Map([...(form.elements.shape ?? [])].map((each) => [each.value, each]));
filters.shape = (row, value) => {
  const { shape, supports } = shapeOptions.get(value).dataset;
  const index = shapeColumns.findIndex((column) => column.dataset.shape === shape);
  const cell = row.querySelectorAll(".shape")[index];
  return supports.split(" ").some((support) => cell.classList.contains(support));
};

const sortKeys = new Map([
  ["name", (row) => `${items.indexOf(row)}`], // The page comes sorted by name.
  ["status", (row) => `${statuses.indexOf(row.dataset.status)}`],
  ["steps", (row) => row.querySelector(".steps")?.textContent ?? ""],
  ["category", (row) => row.dataset.category],
  ["sm", (row) => row.dataset.sm],
  ["issue", (row) => row.dataset.issue],
]);

// `sort` is a key, with a minus before it for descending order. Empty values come last.
function sorted(sort) {
  const key = sortKeys.get(sort.replace(/^-/, ""));
  if (!key) return items;
  const sign = sort.startsWith("-") ? -1 : 1;
  return items.toSorted((a, b) => !key(a) - !key(b) || sign * compare(key(a), key(b)));
}

function showItems(count) {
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
  const isFiltered = chosen().some(([name]) => name !== "sort");
  const share = isFiltered ? `${count} of ` : "";
  document.getElementById("shown").textContent = `${share}${items.length} functions`;
  document.getElementById("nothing").hidden = count > 0;
  const toMethods = document.querySelector("#nothing a");
  const address = new URL(toMethods.href);
  address.searchParams.set("q", form.elements.q.value);
  toMethods.href = address;
  clear.hidden = !isFiltered;
}

function columnOf(cell) {
  const cells = [...cell.parentElement.querySelectorAll(".cell, .shape")];
  return [...stepColumns, ...shapeColumns][cells.indexOf(cell)];
}

clear.addEventListener("click", () => {
  fill({ sort: form.elements.sort.value });
  apply();
  form.elements.q.focus();
});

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

// Where the side panels stand above the grid, they start closed.
if (document.querySelector("aside")?.offsetTop < form.offsetTop) {
  for (const panel of document.querySelectorAll("aside details")) panel.open = false;
}
restore();
