// The keys of every page. A classic script, since a browser loads no module from a report's folder.
(() => {
  "use strict";

  /**
   * Moves the focus to the next or previous change, file or difference.
   * @param {1 | -1} direction
   */
  function step(direction) {
    const stops = [...document.querySelectorAll("[data-stop]")].filter((stop) => stop.checkVisibility());
    if (direction < 0) stops.reverse();
    const current = stops.findIndex((stop) => stop.contains(document.activeElement));
    const next = current >= 0 ? stops[current + 1] : stops.find((stop) => stop.getBoundingClientRect().top * direction > 0);
    const handle = next?.matches("[tabindex]") ? next : next?.querySelector("summary, a");
    if (!(handle instanceof HTMLElement)) return;
    handle.focus({ preventScroll: true });
    next?.scrollIntoView({ block: next.matches("li") ? "nearest" : "start" });
  }

  /** Moves the focus to a line of the file that is being read, where Enter raises a finding. */
  function enterFile() {
    const files = [...document.querySelectorAll(".file")];
    const file = document.activeElement?.closest(".file") ?? files.find((each) => each.getBoundingClientRect().bottom > innerHeight / 5);
    const lines = [...(file?.querySelectorAll("button.line") ?? [])].filter((line) => line.checkVisibility());
    const line = lines.find((each) => each.parentElement?.matches(".added")) ?? lines[0];
    if (line instanceof HTMLElement) line.focus();
  }

  const writeVerdict = () => document.getElementById("verdict-body")?.focus();
  const showHelp = () => document.querySelector("dialog")?.showModal();

  /** @type {Record<string, () => void>} */
  const shortcuts = { j: () => step(1), k: () => step(-1), f: enterFile, v: writeVerdict, c: writeVerdict, "?": showHelp };

  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("input:not([type=checkbox], [type=range]), textarea, select");
    const key = event.key.toLowerCase();
    if (typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(shortcuts, key)) return;
    event.preventDefault();
    shortcuts[key]();
  });
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("[data-show-shortcuts]")) showHelp();
  });
})();
