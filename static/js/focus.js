/**
 * Tells a control from the others in its region, on a page drawn before or after it.
 * @param {Element} control
 */
const signature = (control) =>
  [control.tagName, control.getAttribute("name"), control.getAttribute("href"), control.textContent?.trim()].join("\n");

/**
 * Lists an element and all that it is in, nearest first.
 * @param {Element} element
 * @returns {Element[]}
 */
const lineage = (element) => [element, ...(element.parentElement ? lineage(element.parentElement) : [])];

/**
 * Finds what stands for a control that was replaced: its like, or else the part that held it. It is never
 * another control, since the next key press would then do something that was not chosen.
 * @param {Element[]} lost the control's lineage
 */
function successor(lost) {
  const [control] = lost;
  const place = lost.map((element) => (element.isConnected ? element : document.getElementById(element.id))).find(Boolean);
  if (!place || (control.id && place.id === control.id)) return place;
  const likes = [...place.querySelectorAll(control.tagName)].filter((other) => signature(other) === signature(control));
  if (likes.length === 1) return likes[0];
  // A live region has no box of its own.
  const part = place.matches(".live") ? (place.firstElementChild ?? place.parentElement) : place;
  if (part?.matches("details")) return part.querySelector("summary");
  if (part && !part.hasAttribute("tabindex")) part.setAttribute("tabindex", "-1");
  return part;
}

/** Gives the focus back when the part of the page that had it is drawn anew. */
export function keepFocus() {
  /** @type {Element[]} */
  let held = [];
  document.addEventListener("focusin", ({ target }) => (held = target instanceof Element ? lineage(target) : []));
  document.addEventListener("pointerdown", () => (held = []));
  new MutationObserver(() => {
    if (held.length === 0 || held[0].isConnected || document.activeElement !== document.body) return;
    const next = successor(held);
    held = [];
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
