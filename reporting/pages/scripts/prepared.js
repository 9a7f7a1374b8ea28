// What Python prepared (see script_data.py), as runs and results with their entries.

const prepared = JSON.parse(byId("prepared").textContent);

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

const unpack = (Numbers, base64) => new Numbers(bytesOf(base64).buffer);

const runs = prepared.runs.map((run, index) => ({ ...run, index }));
const isCompared = runs.filter((run) => !run.isRepeat).length > 1;

/** An entry's `index` counts through the whole file, and NaN stands for an unknown number. */
const results = (() => {
  const owners = unpack(Int32Array, prepared.owners);
  const values = unpack(Float64Array, prepared.values);
  const errors = unpack(Float32Array, prepared.errors);
  const failed = new Set(prepared.failed);
  const figures = new Map(all("figure.result").map((figure) => [Number(figure.dataset.result), figure]));
  const tableRows = all("#table tbody tr");
  let next = 0;
  return prepared.results.map((result, position) => {
    const entries = Array.from({ length: result.size }, () => {
      const index = next++;
      const run = runs[owners[index]];
      return { index, run, value: values[index], error: errors[index], failed: failed.has(index) };
    });
    const byRun = new Map(entries.map((entry) => [entry.run, entry]));
    return { ...result, entries, byRun, figure: figures.get(position), tableRow: tableRows[position] };
  });
})();

const boxNumbers = unpack(Float32Array, prepared.boxes);

/** The least sample, the three quartiles and the greatest sample. */
const boxOf = (entry) => [...boxNumbers.subarray(entry.index * 5, entry.index * 5 + 5)];

const trimmedFigures = unpack(Float32Array, prepared.trimmed.figures);
const trimmedPlaces = new Map([...unpack(Int32Array, prepared.trimmed.entries)].map((entry, at) => [entry, 4 * at]));

/** An entry's figures without its outliers, if it has any. */
function trimmedOf(entry) {
  const place = trimmedPlaces.get(entry.index);
  if (place === undefined) return undefined;
  const [value, error, count, removed] = trimmedFigures.subarray(place, place + 4);
  return { value, error, count, removed };
}
