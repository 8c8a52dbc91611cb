/**
 * Puts a finding's note in a row of its own, under its line, if the diff shows that.
 * @param {HTMLTemplateElement} note
 */
function showAtLine(note) {
  const { findingPath = "", findingLine = "", finding = "" } = note.dataset;
  const line = `#code [data-path="${CSS.escape(findingPath)}"] td[data-line="${CSS.escape(findingLine)}"]`;
  const row = document.querySelector(line)?.closest("tr");
  if (!row || document.querySelector(`.line-finding[data-finding="${CSS.escape(finding)}"]`)) return;
  const below = Object.assign(document.createElement("tr"), { className: "line-finding" });
  below.dataset.finding = finding;
  const cell = below.insertCell();
  cell.colSpan = row.closest("table")?.querySelectorAll(":scope > colgroup > col").length ?? 1;
  cell.append(note.content.cloneNode(true));
  row.after(below);
}

/** Shows each finding in the diff too. The findings' places and the files arrive in any order, and may be drawn anew. */
export function showFindingsAtLines() {
  document.addEventListener("htmx:load", ({ target }) => {
    if (target instanceof Element && target.matches(".fillings")) document.querySelectorAll(".line-finding").forEach((row) => row.remove());
    for (const note of document.querySelectorAll("template")) {
      if (note.dataset.finding) showAtLine(note);
    }
  });
}
