// Rescales prepared values: without outliers, per core, thread, watt or dollar, and normalized.

const PER = {
  core: (entry) => entry.run.cores,
  thread: (entry) => entry.run.threads,
  watt: (entry) => prepared.watts[entry.index],
  dollar: (entry, view) => view.prices[entry.run.index],
};

/**
 * A result's shown entries on the view's scale, with its unit and direction.
 * A point is `rescaled` when the value that Python wrote no longer describes it.
 */
function scaled(result, view) {
  const { direction } = result;
  const points = result.entries
    .filter((entry) => view.runs.includes(entry.run))
    .map((entry) => absolutePoint(result, entry, view));
  const values = points.map(({ value }) => value).filter(Number.isFinite);
  const hasRatios = result.isBar && direction && values.length && values.every((value) => value > 0);
  const per = isPerUnit(result, view) ? view.per[0].toUpperCase() + view.per.slice(1) : "";
  if (view.has("normalize") && hasRatios) {
    const unit = prepared.normalizedUnit + (per && ` per ${per}`);
    return { points: normalized(points, values, direction), unit, direction: 1 };
  }
  return { points, unit: result.unit + (per && ` ${direction > 0 ? "Per" : "x"} ${per}`), direction };
}

const isPerUnit = (result, view) => Boolean(view.per) && result.isSpeed;

/** An entry on the view's scale, short of normalizing. */
function absolutePoint(result, entry, view) {
  const point = pointOf(entry, view);
  if (!isPerUnit(result, view)) return point;
  const given = PER[view.per](entry, view);
  const amount = given > 0 ? given : NaN;
  return converted(point, (x) => (result.direction > 0 ? x / amount : x * amount));
}

function pointOf(entry, view) {
  const trimmed = view.has("remove-outliers") ? trimmedOf(entry) : undefined;
  const { value, error } = trimmed ?? entry;
  return { entry, value, error, trimmed, rescaled: Boolean(trimmed), convert: (x) => x };
}

/** The point with a function applied to its value and samples. Its relative SE stays. */
function converted(point, convert) {
  const value = convert(point.value);
  const error = (point.error * value) / point.value;
  return { ...point, value, error, rescaled: true, convert: (x) => convert(point.convert(x)) };
}

function normalized(points, values, direction) {
  const slowest = direction > 0 ? Math.min(...values) : Math.max(...values);
  const relative = (x) => (x > 0 ? advantage(x, slowest, direction) : NaN);
  return points.map((point) => converted(point, relative));
}

/** One value for each shown run, in their order, with NaN where a run has none. */
function valuesByRun(result, view) {
  const { points, ...scale } = scaled(result, view);
  const byRun = new Map(points.map((point) => [point.entry.run, point.value]));
  return { ...scale, values: view.runs.map((run) => byRun.get(run) ?? NaN) };
}
