"use strict";

// The contents follow the reader.
function markCurrentSection() {
  const links = [...document.querySelectorAll("nav a")];
  const sections = [...document.querySelectorAll("main > section")];
  const current = sections.findLastIndex((section) => section.getBoundingClientRect().top < innerHeight / 3);
  const link = links[Math.max(current, 0)];
  if (link.ariaCurrent) return;
  links.forEach((each) => (each.ariaCurrent = each === link ? "true" : null));
  link.parentElement.scrollLeft = link.offsetLeft - (innerWidth - link.offsetWidth) / 2;
}
addEventListener("scroll", markCurrentSection, { passive: true });
markCurrentSection();

// An address is "#anchor", and may go on with "?" and the state of the error browser.
function address() {
  const [anchor, ...rest] = location.hash.slice(1).split("?");
  return { anchor, state: new URLSearchParams(rest.join("?")) };
}

function goToAnchor() {
  const { anchor } = address();
  const target = [...document.querySelectorAll("main [id]")].find(({ id }) => encodeURI(id) === anchor || id === anchor);
  if (target?.matches("details")) target.open = true;
  target?.scrollIntoView();
}
addEventListener("hashchange", goToAnchor);
goToAnchor();

// Paper has nothing to click on.
addEventListener("beforeprint", () => {
  const shut = document.querySelectorAll("details:not([open])");
  shut.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => shut.forEach((details) => (details.open = false)), { once: true });
});

