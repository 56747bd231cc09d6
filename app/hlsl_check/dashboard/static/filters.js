// Keeps the form's fields and the address's parameters alike. The page's own script defines
// `show`, which applies the fields, and then calls `restore`.
"use strict";

const form = document.getElementById("filters");
const fields = [...form.elements];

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

form.addEventListener("input", ({ target }) => apply({ isTyping: target.name === "q" }));
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", restore);

for (const link of document.querySelectorAll("[data-filter]")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    fill(link.dataset.filter);
    apply();
    // On a phone the list is below the screen, and a click would seem to do nothing.
    const list = document.querySelector("#grid tbody, .groups");
    if (list.getBoundingClientRect().top > innerHeight) form.scrollIntoView();
    else form.scrollIntoView({ block: "nearest" });
  });
}

addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    form.elements.q.focus();
  }
});
