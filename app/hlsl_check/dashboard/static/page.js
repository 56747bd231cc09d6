// What every page has: Copy buttons, and groups that stay as they were when Back returns to them.
"use strict";

async function copy(element) {
  try {
    await navigator.clipboard.writeText(element.textContent);
    return true;
  } catch {
    // A server on plain HTTP has no clipboard API. If this fails too, the text is left selected.
    getSelection().selectAllChildren(element);
    return document.execCommand("copy");
  }
}

function copyButton(element, name) {
  const button = Object.assign(document.createElement("button"), { className: "plain copy" });
  const outcome = Object.assign(document.createElement("span"), { role: "status" });
  button.title = button.ariaLabel = name;
  button.append(element.matches("pre") ? "Copy" : "");
  button.addEventListener("click", async () => {
    button.after(outcome);
    outcome.textContent = (await copy(element)) ? "Copied" : "Selected";
  });
  button.addEventListener("blur", () => outcome.remove());
  return button;
}

for (const snippet of document.querySelectorAll("pre")) {
  const tools = Object.assign(document.createElement("div"), { className: "tools" });
  tools.append(copyButton(snippet, "Copy"));
  snippet.before(tools);
}
for (const place of document.querySelectorAll(".source")) {
  place.after(copyButton(place, `Copy ${place.textContent}`));
}

const groups = [...document.querySelectorAll("main details")];

function rememberGroups() {
  const open = groups.map((group) => group.open);
  // Browsers limit how often a page may write its history.
  if (`${open}` !== `${history.state?.open}`) history.replaceState({ open }, "");
}

// With another number of groups, the page has changed since.
if (history.state?.open.length === groups.length) {
  for (const [index, group] of groups.entries()) group.open = history.state.open[index];
}
addEventListener("toggle", rememberGroups, { capture: true });
addEventListener("popstate", rememberGroups);
