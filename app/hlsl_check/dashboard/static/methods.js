// Search and arrow keys for the tables of methods. It needs filters.js.
"use strict";

const DIRECTIONS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const tables = [...document.querySelectorAll(".methods")];

// `Texture2D::` is that very type and `::Load` that very method. Other words match any part.
function matches(link, word) {
  const name = link.dataset.name.toLowerCase();
  if (word.endsWith("::")) return name.slice(0, name.lastIndexOf("::") + 2) === word;
  return word.startsWith("::") ? name.endsWith(word) : name.includes(word);
}

filters.q = (link, query) => query.toLowerCase().split(/\s+/).every((word) => matches(link, word));

// Each table is one stop for the Tab key, so that hundreds of links are not in the way.
function makeTabStop(table, stop) {
  for (const link of table.querySelectorAll("a")) link.tabIndex = link === stop ? 0 : -1;
}

function showItems(count) {
  for (const table of tables) {
    const shown = [...table.querySelectorAll("a:not([hidden])")];
    const columns = new Set([0, ...shown.map((link) => link.parentElement.cellIndex)]);
    for (const cell of table.querySelectorAll("th, td")) cell.hidden = !columns.has(cell.cellIndex);
    for (const row of table.tBodies[0].rows) row.hidden = !row.querySelector("a:not([hidden])");
    table.closest("section").hidden = !shown.length;
    makeTabStop(table, shown[0]);
  }
  const share = count < items.length ? `${count} of ` : "";
  document.getElementById("shown").textContent = `${share}${items.length} methods`;
}

// The nearest link in that direction, past any blank cells.
function neighbour(link, [down, right]) {
  const { rows } = link.closest("table");
  let [row, column] = [link.closest("tr").rowIndex, link.parentElement.cellIndex];
  for (;;) {
    const cell = rows[(row += down)]?.cells[(column += right)];
    const found = cell?.querySelector("a:not([hidden])");
    if (found || !cell) return found;
  }
}

// Where a row or a column ends, the arrows go on in reading order, so that they reach every link.
function move(link, direction) {
  const shown = [...link.closest("table").querySelectorAll("a:not([hidden])")];
  const next = shown[shown.indexOf(link) + direction[0] + direction[1]];
  (neighbour(link, direction) ?? next)?.focus();
}

for (const table of tables) {
  table.addEventListener("focusin", ({ target }) => makeTabStop(table, target));
  table.addEventListener("keydown", (event) => {
    if (!(event.key in DIRECTIONS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    move(event.target, DIRECTIONS[event.key]);
  });
}

restore();
