// Runs inside a page, after axe-core. See inspector_test.go.
const checker = /** @type {typeof import("axe-core")} */ (Reflect.get(window, "axe"));

/**
 * The rules whose answer depends on the colours, and on the width. In light, all rules run.
 * @type {Record<string, string[] | undefined>}
 */
const RULES = { dark: ["color-contrast"], phone: ["scrollable-region-focusable"] };

async function partsLoaded() {
  while (document.querySelector(".htmx-request:not(#poll), [hx-trigger=load]:not(.bad, [hidden])")) {
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

/** Lists what makes the page, or a box in it that does not scroll, wider than it should be. */
function overflows() {
  const { scrollWidth, clientWidth } = document.documentElement;
  const spilling = [...document.querySelectorAll(".card, .row, .card-head")].filter(
    (box) => box.checkVisibility() && box.scrollWidth > box.clientWidth + 1 && getComputedStyle(box).overflowX === "visible",
  );
  return [
    ...(scrollWidth > clientWidth ? [`the page is ${scrollWidth} px wide, in a window of ${clientWidth}`] : []),
    ...spilling.map((box) => `content spills out of ${box.outerHTML.slice(0, 160)}`),
  ];
}

/**
 * Gives a line for each problem. Only axe-core's minor ones are let through.
 * @param {string} view light, dark or phone
 */
async function inspectPage(view) {
  await partsLoaded();
  const { violations } = await checker.run({ preload: false, resultTypes: ["violations"], selectors: false, runOnly: RULES[view] });
  const lines = violations
    .filter(({ impact }) => impact !== "minor")
    .map(({ impact, id, nodes }) => `${impact} ${id} in ${nodes.length}, such as ${nodes[0].html.slice(0, 160)}\n${nodes[0].failureSummary}`);
  return [...lines, ...overflows()].join("\n");
}

Object.assign(window, { inspectPage });
