/**
 * Turns the new side's line numbers into buttons. A file has one tab stop, and the arrow keys move it.
 * @param {Element} within
 */
function offerLines(within) {
  for (const cell of within.querySelectorAll("[data-path] td[data-line]:not(:has(button))")) {
    const button = document.createElement("button");
    button.type = "button";
    button.className = "line";
    button.tabIndex = -1;
    button.textContent = cell.getAttribute("data-line");
    button.ariaLabel = `Add a finding at line ${button.textContent}`;
    cell.replaceChildren(button);
  }
  for (const file of within.querySelectorAll("[data-path]:not(:has(.line[tabindex='0']))")) {
    file.querySelector(".line")?.setAttribute("tabindex", "0");
  }
}

/** @param {Element} line */
const linesBeside = (line) => [...(line.closest("[data-path]")?.querySelectorAll("button.line") ?? [])];

/** @param {KeyboardEvent} event */
function moveBetweenLines(event) {
  const line = event.target;
  const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!direction || !(line instanceof HTMLElement) || !line.matches(".line")) return;
  event.preventDefault();
  event.stopPropagation();
  const lines = linesBeside(line).filter((other) => other.checkVisibility());
  const next = lines[lines.indexOf(line) + direction];
  if (next instanceof HTMLElement) next.focus();
}

/** @param {FocusEvent} event */
function moveTabStop({ target: line }) {
  if (!(line instanceof HTMLElement) || !line.matches(".line")) return;
  line.closest("[data-path]")?.querySelector(".line[tabindex='0']")?.setAttribute("tabindex", "-1");
  line.tabIndex = 0;
}

function clearMarks() {
  for (const cell of document.querySelectorAll(".picked")) cell.classList.remove("picked");
}

/** Opens the form for a new finding over the diff, at the line that is clicked. Shift extends that to a range. */
export function pickLines() {
  const panel = document.getElementById("new-finding");
  const code = document.getElementById("code");
  if (!(panel instanceof HTMLDetailsElement) || !code) return;
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (panel.querySelector(`[name=${name}]`));
  /** @type {HTMLElement | null} */
  let start = null;

  code.addEventListener("htmx:load", () => offerLines(code));
  offerLines(code);
  code.addEventListener("keydown", moveBetweenLines);
  code.addEventListener("focusin", moveTabStop);
  code.addEventListener("click", ({ target: line, shiftKey }) => {
    if (!(line instanceof HTMLElement) || !line.matches(".line")) return;
    const lines = linesBeside(line);
    if (!shiftKey || !start || !lines.includes(start)) start = line;
    const [first, last] = [Number(start.textContent), Number(line.textContent)].sort((a, b) => a - b);
    clearMarks();
    for (const other of lines) {
      const number = Number(other.textContent);
      if (number >= first && number <= last) other.parentElement?.classList.add("picked");
    }
    field("path").value = line.closest("[data-path]")?.getAttribute("data-path") ?? "";
    field("lines").value = first === last ? `${first}` : `${first}-${last}`;
    field("symbol").value = "";
    panel.classList.add("docked");
    panel.open = true;
    field("title").focus({ preventScroll: true });
  });

  panel.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") panel.open = false;
  });
  panel.addEventListener("toggle", () => {
    if (panel.open || !panel.matches(".docked")) return;
    start?.focus({ preventScroll: true });
    panel.classList.remove("docked");
    clearMarks();
  });
}
