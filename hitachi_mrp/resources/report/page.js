"use strict";

// The contents follow the reader.
function markCurrentSection() {
  const links = [...document.querySelectorAll("nav a")];
  const sections = [...document.querySelectorAll("main > section")];
  const current = sections.findLastIndex((section) => section.getBoundingClientRect().top < innerHeight / 3);
  links.forEach((link, index) => (link.ariaCurrent = index === Math.max(current, 0) ? "true" : null));
}
addEventListener("scroll", markCurrentSection, { passive: true });
markCurrentSection();

// Paper has nothing to click on.
addEventListener("beforeprint", () => {
  const shut = document.querySelectorAll("details:not([open])");
  shut.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => shut.forEach((details) => (details.open = false)), { once: true });
});

