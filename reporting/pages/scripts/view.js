// A selection worked out: which runs and results are shown, and on what scale.

const runNamed = (name) => runs.find((run) => run.name === name);
const valueIn = (result, run) => result.byRun.get(run)?.value ?? NaN;

/** Above 1 is better, whichever way the result points. */
const advantage = (value, other, direction) => (direction < 0 ? other / value : value / other);

function makeView(selection) {
  const hidden = selection.getAll("hide");
  const shownRuns = runs.filter((run) => !hidden.includes(run.name));
  const chosen = runNamed(selection.get("baseline")) ?? runs[prepared.baseline];
  const view = {
    has: (name) => selection.has(name),
    runs: shownRuns,
    highlighted: selection.getAll("highlight").map(runNamed),
    baseline: shownRuns.includes(chosen) ? chosen : (shownRuns[0] ?? chosen),
    prices: all("input.price").map((input) => input.valueAsNumber),
    per: selection.get("per"),
  };
  const tests = filtersOf(selection, view.runs);
  view.results = results.filter((result) => tests.every((passes) => passes(result)));
  view.isWhole = view.runs.length === runs.length && view.results.length === results.length;
  return view;
}

function filtersOf(selection, shownRuns) {
  const suites = selection.getAll("suite");
  const [faster, slower] = ["faster", "than"].map((name) => runNamed(selection.get(name)));
  const [included, excluded] = ["include", "exclude"].map((name) => matching(selection.get(name) ?? ""));
  const filters = {
    "hide-noisy": (result) => !result.isNoisy,
    "hide-incomplete": (result) => shownRuns.every((run) => run.isRepeat || hasValue(result, run)),
    "hide-little-change": (result) => !hasLittleChange(result, shownRuns),
    suite: (result) => result.suites.some((suite) => suites.includes(suite)),
    include: (result) => included?.has(result) ?? true,
    exclude: (result) => !excluded?.has(result),
    faster: (result) => !faster || !slower || isAhead(result, faster, slower),
  };
  return Object.keys(filters).filter((name) => selection.has(name)).map((name) => filters[name]);
}

const hasValue = (result, run) => result.byRun.has(run) && !result.byRun.get(run).failed;

function hasLittleChange(result, shownRuns) {
  const entries = shownRuns.flatMap((run) => result.byRun.get(run) ?? []);
  const values = entries.map(({ value }) => value);
  if (!result.isBar || values.length < 2 || !values.every((value) => value > 0)) return false;
  return Math.max(...values) / Math.min(...values) < prepared.littleChange;
}

/** Every way in which the page names a result, in lower case. */
function namesOf(result) {
  const read = (place, selector) => place.querySelector(selector).textContent;
  result.names ??= [`${read(result.figure, "h4")} ${result.description}`, read(result.tableRow, "a")].join("\n").toLowerCase();
  return result.names;
}

/** The results that match one of the comma-separated terms; null without terms. */
function matching(text) {
  const terms = text.toLowerCase().split(",").map((term) => term.trim()).filter(Boolean);
  const holding = (parts) => results.filter((result) => parts.every((part) => namesOf(result).includes(part)));
  // A term that no result holds as a phrase is taken word by word.
  const found = terms.map((term) => (holding([term]).length ? holding([term]) : holding(term.split(/\s+/))));
  return terms.length ? new Set(found.flat()) : null;
}

function isAhead(result, run, other) {
  if (!result.isBar || !result.direction) return false;
  return advantage(valueIn(result, run), valueIn(result, other), result.direction) > 1;
}
