// The repository switch closes as a menu does. Without this it is still a working <details>.
"use strict";

const repositorySwitch = document.querySelector(".switch");

addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && repositorySwitch.open) {
    repositorySwitch.open = false;
    repositorySwitch.querySelector("summary").focus();
  }
});

for (const type of ["pointerdown", "focusin"]) {
  addEventListener(type, ({ target }) => {
    if (!repositorySwitch.contains(target)) repositorySwitch.open = false;
  });
}
