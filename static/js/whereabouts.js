// Marks, in each list of links to parts of the page, the part that is being read.
// A classic script, since a browser loads no module from a report's folder.
(() => {
  "use strict";

  /** A part counts as reached when its top is within this share of the window. */
  const REACHED = 0.3;

  /** @param {Element} list */
  function mark(list) {
    const links = [...list.querySelectorAll("a")];
    const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
    const reached = links.filter((link) => {
      const top = document.getElementById(link.hash.slice(1))?.getBoundingClientRect().top;
      return top !== undefined && top < innerHeight * (atEnd ? 1 - REACHED : REACHED);
    });
    const current = reached.at(-1) ?? links[0];
    if (!current || current.hasAttribute("aria-current")) return;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    current.setAttribute("aria-current", "location");
    const [inner, outer] = [current.getBoundingClientRect(), list.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 2;
    if (inner.left < outer.left || inner.right > outer.right) list.scrollLeft += inner.left - outer.left;
  }

  const markAll = () => document.querySelectorAll("[data-whereabouts]").forEach(mark);
  addEventListener("scroll", markAll, { passive: true });
  document.addEventListener("htmx:load", markAll);
  markAll();
})();
