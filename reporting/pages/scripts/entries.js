// Redraws a result's graph and table row, starting each time from what Python wrote.

function written(result) {
  result.written ??= {
    rows: new Map(all(".bars li", result.figure).map((row) => [runs[row.dataset.run], row])),
    cells: [...result.tableRow.cells].slice(1).map((cell) => cell.textContent),
  };
  return result.written;
}

/** The result's bars in this view, with their unit and direction. */
function barsOf(result, view) {
  const { points, ...scale } = scaled(result, view);
  const { rows } = written(result);
  const bars = points.map((point) => {
    const row = rows.get(point.entry.run).cloneNode(true);
    if (point.rescaled && !point.entry.failed) showRescaled(row, point, view);
    const verdict = verdictOf(result, point, view);
    if (verdict) showVerdict(row, verdict);
    const bar = { row, value: point.value, error: point.error };
    return view.has("boxes") ? { ...bar, ...samplesOf(point) } : bar;
  });
  return { scale, bars };
}

function showRescaled(row, { value, error, trimmed }, view) {
  if (!Number.isFinite(value)) {
    const missing = view.per ? `No figure per ${view.per}` : "No relative figure";
    row.replaceChildren(part(row, "b"), element("span", {}, missing));
    return;
  }
  const count = trimmed?.count ?? part(row, "small").textContent.match(/N = (\d+)/)?.[1];
  const spread = [error >= 0 && `SE +/- ${numberText(error, 2)}`, count && `N = ${count}`];
  part(row, "data").textContent = withSeparators(numberText(value));
  part(row, "small").textContent = spread.filter(Boolean).join(", ");
  replaceNotes(row, trimmed ? `Outliers removed: ${trimmed.removed}` : "");
}

/** Outliers too, even where the value goes without them. */
function samplesOf({ entry, convert }) {
  const box = boxOf(entry);
  if (!box.every(Number.isFinite)) return {};
  const samples = prepared.samples[entry.index] ?? [];
  return { box: box.map(convert).sort((a, b) => a - b), samples: samples.map(convert) };
}

/** Null where the verdict that Python wrote stands. Verdicts are about speed as measured. */
function verdictOf(result, { entry, value }, view) {
  if (!result.isBar || !result.direction || !Number.isFinite(value) || !isCompared) return null;
  if (!isPerUnit(result, view)) {
    if (view.baseline.index === prepared.baseline) return null;
    const verdicts = prepared.baselines[view.baseline.index]?.entries;
    if (verdicts) return verdicts[entry.index];
  }
  const [own, base] = [entry, result.byRun.get(view.baseline)].map(
    (one) => one && absolutePoint(result, one, view).value,
  );
  return ratioAlone(entry.run, advantage(own, base, result.direction), view);
}

function redrawResult(result, view) {
  const plot = result.figure.querySelector(".plot");
  if (!plot) return;
  const { scale, bars } = barsOf(result, view);
  drawBars(plot, scale, [{ bars }], view);
  if (result.isBar) redrawTableRow(result, view);
}

function redrawTableRow(result, view) {
  const { points, ...scale } = scaled(result, view);
  const { best, worst } = extremesOf(points.map(({ value }) => value), scale.direction);
  const { cells } = written(result);
  points.forEach(({ entry, value, rescaled }, position) => {
    if (entry.failed) return;
    const cell = result.tableRow.cells[entry.run.index + 1];
    const fresh = Number.isFinite(value) ? withSeparators(numberText(value)) : "";
    const text = rescaled ? fresh : cells[entry.run.index];
    if (cell.textContent !== text) cell.textContent = text;
    cell.className = position === best ? "best" : position === worst ? "worst" : "";
  });
  showUnit(result.tableRow, scale);
}
