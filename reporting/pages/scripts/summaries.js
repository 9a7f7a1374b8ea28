// The overview and the statistics, over the shown runs and results.

const RELATIVE = { unit: prepared.relativeUnit, direction: 1 };
const counted = (count, noun = prepared.noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function coverage({ rows, leftOut }) {
  const others = leftOut ? `; ${leftOut} left out because a run lacks them` : "";
  return `Over ${counted(rows.length)}${others}`;
}

function meanBars(shownRuns, means, text = (mean) => mean.toFixed(3)) {
  return shownRuns.map((run, position) => newBar(run, means[position], text(means[position])));
}

/** One small group of geometric means for each [heading, rows] that has rows. */
function groupsOfMeans(groups, shownRuns) {
  return [...groups]
    .filter(([, rows]) => rows.length)
    .map(([name, rows]) => ({
      heading: `${name} (${rows.length})`,
      bars: meanBars(shownRuns, geometricMeans(rows)),
    }));
}

function overallGraph(table, view) {
  const means = geometricMeans(table.rows);
  const bars = meanBars(table.runs, means);
  // Python's verdicts on the mean hold only for the mean that Python took.
  const isAsPrepared = view.isWhole && !view.per && !view.has("remove-outliers");
  const verdicts = isAsPrepared && prepared.baselines[view.baseline.index]?.overall;
  const base = means[table.runs.indexOf(view.baseline)];
  table.runs.forEach((run, position) => {
    const verdict = verdicts ? verdicts[run.index] : ratioAlone(run, means[position] / base, view);
    showVerdict(bars[position].row, verdict);
  });
  const isAll = view.results.length === results.length;
  const title = `Geometric Mean of ${isAll ? "All" : "the Shown"} Results`;
  const description = coverage(table) + (view.per ? `; per ${view.per}` : "");
  return newBarGraph({ id: "geometric-mean", title, description }, RELATIVE, [{ bars }], view);
}

function perTestGraphs(table, view) {
  const groups = groupsOfMeans(Map.groupBy(table.rows, ({ result }) => result.title), table.runs);
  const caption = { id: "per-test", title: "Geometric Mean per Test", compact: true };
  return groups.length > 1 ? [newBarGraph(caption, RELATIVE, groups, view)] : [];
}

function perSuiteGraphs(table, view) {
  const members = (name) => table.rows.filter(({ result }) => result.suites.includes(name));
  const suites = prepared.suites.map(([name, title]) => [title, members(name)]);
  const groups = groupsOfMeans(suites, table.runs);
  const caption = { id: "per-suite", title: "Geometric Mean per Suite", compact: true };
  return groups.length ? [newBarGraph(caption, RELATIVE, groups, view)] : [];
}

function harmonicGraphs(table, view) {
  const rates = Map.groupBy(table.rows.filter(({ result }) => result.isRate), ({ result }) => result.unit);
  return [...rates]
    .filter(([, rows]) => rows.length >= prepared.fewestForHarmonicMean)
    .map(([unit, rows], position) => {
      const title = `Harmonic Mean of ${unit}`;
      const caption = { id: `harmonic-${position}`, title, description: `Over ${counted(rows.length)}` };
      const bars = meanBars(table.runs, harmonicMeans(rows), numberText);
      return newBarGraph(caption, rows[0], [{ bars }], view);
    });
}

function standingsGraphs(table) {
  const { wins, losses, count } = standings(table);
  const footnote = "A place counts however small the lead. A shared place goes to nobody.";
  const rest = { description: `Over ${counted(count)}`, footnote };
  return [
    newPie({ id: "wins", title: "Wins: First Places", ...rest }, table.runs, wins),
    newPie({ id: "losses", title: "Losses: Last Places", ...rest }, table.runs, losses),
  ];
}

function perDollarGraphs(view) {
  const priced = view.runs.filter((run) => view.prices[run.index] > 0);
  if (priced.length < 2) return [];
  const table = averageable({ ...view, per: "dollar", runs: priced });
  if (!table.rows.length) return [];
  const prices = table.runs.map((run) => `${run.name}: $${view.prices[run.index]}`).join(", ");
  const caption = {
    id: "per-dollar",
    title: "Performance per Dollar",
    description: `Geometric mean divided by price. ${coverage(table)}`,
    footnote: `Prices: ${prices}. These figures are as uncertain as the geometric mean.`,
  };
  const scale = { unit: "Relative to the Worst Buy", direction: 1 };
  return [newBarGraph(caption, scale, [{ bars: meanBars(table.runs, geometricMeans(table.rows)) }], view)];
}

/** @type {Record<string, [draw: Function, otherwise?: string]>} */
const STATISTICS = {
  "suite-means": [perSuiteGraphs, "No result in the means belongs to a suite."],
  "harmonic-means": [
    harmonicGraphs,
    `A harmonic mean needs ${prepared.fewestForHarmonicMean} rates in one unit that every run has.`,
  ],
  wins: [standingsGraphs],
};

const NEEDS = { core: "a core count", thread: "a thread count", watt: "a power reading", dollar: "a price" };

function whyNoMean(table, view) {
  if (!view.results.length) return "No result passes the filters.";
  if (!table.all.length) return "No shown result is a test’s speed, so there is no mean.";
  if (view.per && averageable({ ...view, per: null }).rows.length) {
    return `A mean per ${view.per} needs ${NEEDS[view.per]} for at least two runs.`;
  }
  return "No result has a value for every run, so there is no mean.";
}

function summaryGraphs(view) {
  const notice = (words) => [element("p", { class: "notice" }, words)];
  const table = averageable(view);
  if (table.runs.length < 2) return notice("Means compare two or more runs.");
  const asked = Object.entries(STATISTICS)
    .filter(([control]) => view.has(control))
    .flatMap(([, [draw, otherwise]]) => {
      const graphs = draw(table, view);
      return graphs.length ? graphs : notice(otherwise);
    });
  const overall = table.rows.length
    ? [overallGraph(table, view)]
    : notice(whyNoMean(table, view));
  return [...overall, ...perDollarGraphs(view), ...asked, ...perTestGraphs(table, view)];
}
