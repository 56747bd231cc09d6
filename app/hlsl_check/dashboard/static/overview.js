// Search, filters and sorting for the grid. It needs filters.js.
"use strict";

const FILLED_CELL = ".cell, .shape:not(:empty)";

const grid = document.getElementById("grid");
const clear = document.getElementById("clear");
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
  const toMethods = document.querySelector("#nothing a");
  const address = new URL(toMethods.href);
  address.searchParams.set("q", form.elements.q.value);
  toMethods.href = address;
  clear.hidden = !active.length;
  keepStateInHeader();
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
