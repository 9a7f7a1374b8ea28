// Draws counts by run as a pie with a legend.

const LABELLED_SHARE = 0.06;

function onCircle(share, radius = 1) {
  const angle = 2 * Math.PI * share;
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
}

function slice(run, count, start, share) {
  // Two arcs, because one cannot draw a whole circle.
  const arcs = [0.5, 1].map((way) => `A1,1 0 0 1 ${onCircle(start + way * share)}`).join("");
  const path = svgElement("path", { d: `M${share < 1 ? "0,0L" : ""}${onCircle(start)}${arcs}Z` });
  const [x, y] = onCircle(start + share / 2, share < 1 ? 0.65 : 0);
  const label = svgElement("text", { x, y: y + 0.05 }, share < LABELLED_SHARE ? "" : count);
  return svgElement("g", { "data-run": run.index }, path, label);
}

function legendItem(run, words) {
  const parts = [element("i"), element("b", {}, run.name), element("span", {}, words)];
  return element("li", { "data-run": run.index }, ...parts);
}

function newPie(caption, shownRuns, counts) {
  const total = sum(counts);
  const disc = svgElement("svg", { viewBox: "-1 -1 2 2", "aria-hidden": true });
  const legend = element("ul", { class: "legend" });
  let start = 0;
  shownRuns.forEach((run, position) => {
    const count = counts[position];
    const share = total ? count / total : 0;
    if (count) disc.append(slice(run, count, start, share));
    legend.append(legendItem(run, `${count} (${(100 * share).toFixed(0)}%)`));
    start += share;
  });
  return newGraph(caption, element("div", { class: "pie" }, ...(total ? [disc] : []), legend));
}
