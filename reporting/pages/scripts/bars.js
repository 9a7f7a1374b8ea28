// Draws bars. A bar is {row, value, error}, with `box` and `samples` when it is a box plot.

/** Fills a plot with groups of bars, each {heading, bars}, on one axis. */
function drawBars(plot, scale, groups, view) {
  const bars = groups.flatMap((group) => group.bars);
  const asBoxes = bars.some((bar) => bar.box);
  const reach = (bar) => (asBoxes ? [bar.value, ...(bar.box ?? [])] : [bar.value + (bar.error || 0)]);
  const axis = plot.querySelector(".axis");
  const place = drawAxis(axis, bars.flatMap(reach), { fromZero: !asBoxes });
  const vertical = view.has("vertical") && !asBoxes && groups.length === 1 && !plot.closest(".compact");
  plot.parentElement.classList.toggle("vertical", vertical);
  axis.className = vertical ? "axis upward" : "axis across";
  for (const bar of bars.filter(({ value }) => Number.isFinite(value))) {
    (asBoxes ? shapeAsBox : shapeAsBar)(bar, place);
  }
  showUnit(plot, scale);
  plot.querySelector(".groups").replaceChildren(...groups.map((group) => groupOfBars(group, scale.direction)));
}

/** With more bars than colours, the best comes first. */
function groupOfBars({ heading, bars }, direction) {
  const score = ({ value }) => (Number.isFinite(value) ? value * direction : -Number.MAX_VALUE);
  const ordered = bars.length > prepared.colours && direction ? bars.toSorted((a, b) => score(b) - score(a)) : bars;
  const list = element("ol", { class: "bars" }, ...ordered.map((bar) => bar.row));
  return heading === undefined ? list : element("div", {}, element("h5", {}, heading), list);
}

function shapeAsBar({ row, value, error }, place) {
  row.style.setProperty("--w", place(value));
  row.querySelector("u")?.remove();
  if (place(error) >= prepared.leastBracket) {
    row.style.setProperty("--e", Math.min(place(error), place(value)));
    row.append(element("u"));
  }
}

function shapeAsBox({ row, value, box, samples = [] }, place) {
  const span = (name, from, to = from) =>
    element("div", { class: name, style: `--from:${place(from)};--to:${place(to)}` });
  const [least, lower, median, upper, greatest] = box ?? Array(5).fill(value);
  const shapes = [span("whisker", least, greatest), span("quartiles", lower, upper), span("median", median)];
  const dots = samples.map((sample) => span("sample", sample));
  const mean = part(row, "data").textContent;
  const range = `Samples: ${numberText(least)} to ${numberText(greatest)}, median ${numberText(median)}`;
  replaceNotes(row, box ? `${range}, value ${mean}` : `${mean}; the file has no single samples`);
  for (const old of all("i, u, data", row)) old.remove();
  row.append(element("div", { class: "box" }, ...shapes, ...dots));
}

/** Replaces the words under a bar and keeps its warnings. */
function replaceNotes(row, words) {
  part(row, "span").replaceChildren(words, ...all("mark", row));
}

/** A bar for a figure that belongs to no entry, such as a mean. */
function newBar(run, value, text) {
  const parts = [element("b", {}, run.name), element("i"), element("data", {}, text)];
  return { row: element("li", { "data-run": run.index }, ...parts), value };
}

function newBarGraph(caption, scale, groups, view) {
  const plot = fromTemplate("plot-template");
  const figure = newGraph(caption, plot);
  figure.classList.toggle("compact", Boolean(caption.compact));
  drawBars(plot, scale, groups, view);
  return figure;
}

/** A verdict is [kind, words], as Python prepared it. */
function showVerdict(row, [kind, words]) {
  Object.assign(part(row, "em"), { className: kind, textContent: words });
}

/** What stands in for a verdict where none was prepared. */
function ratioAlone(run, ratio, view) {
  if (run === view.baseline) return ["", "baseline"];
  return ["", ratio > 0 && Number.isFinite(ratio) ? `${ratio.toFixed(3)}x the baseline` : ""];
}
