"use strict";

// A formula that is wider than its box says so, can be scrolled by keyboard, and shows its changed term.
const widths = new ResizeObserver((entries) => {
  // Everything is measured before anything is changed, so that the page is laid out once.
  const boxes = entries.map(({ target }) => [target, target.scrollWidth > target.clientWidth + 1]);
  for (const [box, scrolls] of boxes) if (scrolls) showChange(box);
  requestAnimationFrame(() => {
    for (const [box, scrolls] of boxes) {
      box.parentNode.classList.toggle("scrolls", scrolls);
      if (scrolls) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
  });
});

function showChange(box) {
  const change = box.querySelector(".changed") ?? box.querySelector(".beside");
  if (!change) return;
  const term = change.getBoundingClientRect();
  const frame = box.getBoundingClientRect();
  if (term.left < frame.left || term.right > frame.right - 24) {
    box.scrollLeft += term.left - frame.left - Math.max(frame.width - term.width, 0) / 2;
  }
}

function copyButton(block, name) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.title = `Copy: ${name}`;
  button.setAttribute("aria-live", "polite");
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(block.textContent);
      button.textContent = "Copied";
    } catch {
      // A page that is served without https has no clipboard.
      getSelection().selectAllChildren(block);
      button.textContent = "Selected: copy it now";
    }
  });
  return button;
}

function markFilter() {
  const links = [...document.querySelectorAll(".filter a")];
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) link.setAttribute("aria-current", link === current);
}

document.addEventListener("toggle", ({ target }) => {
  if (target.querySelector("button")) return;
  for (const term of target.querySelectorAll("dt")) term.append(copyButton(term.nextSibling, term.textContent));
}, true);
for (const block of document.querySelectorAll(".paste")) block.after(copyButton(block, "declaration"));
addEventListener("hashchange", markFilter);
markFilter();
document.fonts.load('1em "Page Math"').finally(() => {
  for (const box of document.querySelectorAll(".maths")) widths.observe(box);
});
