// Shows, hides and redraws the results, without making a control wait for all of them.

// These change which results are shown or what is added, and leave each result's graph as it is.
const LEAVE_GRAPHS = /^(hide-.*|suite|include|exclude|faster|than|highlight|notable|condense|wins|.*-means)$/;
const SLICE_MILLISECONDS = 12;
const PAUSE_MILLISECONDS = 30;

const nearScreen = new Set();
let pending = [];
let nextSlice;

function continueDrawing(delay = 0) {
  clearTimeout(nextSlice);
  nextSlice = setTimeout(drawPending, delay);
}

/** Graphs near the screen are drawn at once and the rest in slices, so that no control waits. */
function drawPending(milliseconds = SLICE_MILLISECONDS) {
  const end = performance.now() + milliseconds;
  while (pending.length && performance.now() < end) pending.pop()();
  document.querySelector("main").ariaBusy = String(pending.length > 0);
  if (pending.length) continueDrawing();
}

/** What a result's graph depends on, as text. */
function graphSettings(selection) {
  const matters = ([name]) =>
    name.startsWith("price-") ? selection.get("per") === "dollar" : !LEAVE_GRAPHS.test(name);
  return new URLSearchParams([...selection].filter(matters)).toString();
}

function showResults(view, settings) {
  const condensed = condensedGraphs(view);
  const shown = new Set(view.results);
  const replaced = new Map(condensed.flatMap(({ id, members }) => members.map((result) => [result, id])));
  for (const old of all(".test .graph:not(.result)")) old.remove();
  for (const result of results) {
    result.tableRow.hidden = !shown.has(result);
    result.figure.hidden = !shown.has(result) || replaced.has(result);
    if (result.notableItem) result.notableItem.hidden = !shown.has(result);
  }
  // A link to a condensed result leads to the graph that holds it.
  const targets = new Map([...replaced].map(([{ figure }, id]) => [`#${figure.id}`, `#${id}`]));
  for (const link of all(":is(#answer, #notable, #table) a")) {
    link.dataset.own ??= link.getAttribute("href");
    link.setAttribute("href", targets.get(link.dataset.own) ?? link.dataset.own);
  }
  for (const chart of all("[data-results]")) {
    chart.hidden = !chart.dataset.results.split(" ").some((position) => shown.has(results[position]));
  }
  const tests = new Set(view.results.map(({ figure }) => figure.parentElement));
  for (const test of all(".test")) {
    test.hidden = document.querySelector(`.links [href="#${test.id}"]`).parentElement.hidden = !tests.has(test);
  }
  const redraw = (result) => () => {
    redrawResult(result, view);
    result.settings = settings;
  };
  const stale = view.results.filter((result) => (result.settings ?? "") !== settings);
  const { near = [], far = [] } = Object.groupBy(stale, ({ figure }) => (nearScreen.has(figure) ? "near" : "far"));
  near.forEach((result) => redraw(result)());
  const additions = condensed.map((graph) => () => drawCondensed(graph, view));
  pending = [...additions, ...far.map(redraw)].reverse();
  document.querySelector("main").ariaBusy = String(pending.length > 0);
  // The pause lets the browser paint what is on the screen first.
  continueDrawing(PAUSE_MILLISECONDS);
}

function watchResults() {
  const note = ({ target, isIntersecting }) => nearScreen[isIntersecting ? "add" : "delete"](target);
  const watcher = new IntersectionObserver((changes) => changes.forEach(note), { rootMargin: "200px" });
  for (const { figure } of results) watcher.observe(figure);
  for (const item of all("#notable li")) results[item.dataset.result].notableItem = item;
}
