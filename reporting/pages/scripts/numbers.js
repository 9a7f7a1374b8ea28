// Numbers and ticks for rescaled graphs. A test holds them to analysis/numbers.py and axis.py.

const MOST_STEPS = 5;
const ROUND_STEPS = [1, 2, 2.5, 5, 10];
/** @type {[number, string][]} */
const SUFFIXES = [[1e12, "T"], [1e9, "G"], [1e6, "M"], [1e3, "K"]];
const SLACK = 1e-9;

const rounded = (value, digits) => String(Number(value.toPrecision(digits)));

function numberText(value, digits = 4) {
  const size = Math.abs(value);
  if (!(size >= 1e-6 && size < 1e15)) return rounded(value, digits);
  return value.toFixed(Math.max(digits - 1 - Math.floor(Math.log10(size)), 0));
}

const withSeparators = (text) => text.replace(/^\d{7,}/, (digits) => BigInt(digits).toLocaleString("en-US"));

function roundTicks(least, greatest) {
  const span = Math.min(Math.max(greatest - least, 0) || Math.abs(greatest) || 1, 1e307);
  const wanted = Math.max(span, 1e-300) / MOST_STEPS;
  const power = 10 ** Math.floor(Math.log10(wanted));
  const step = ROUND_STEPS.find((size) => size * power >= wanted * (1 - SLACK)) * power;
  const first = Math.floor(least / step + SLACK);
  const steps = Math.max(Math.ceil(Math.min(greatest / step - first, MOST_STEPS + 1) - SLACK), 1);
  return Array.from({ length: steps + 1 }, (_, count) => (first + count) * step);
}

function tickText(tick, last) {
  if (!tick || last < 1e4 || last >= 1e15) return rounded(tick, 10);
  const [size, suffix] = SUFFIXES.find(([least]) => last >= least);
  return rounded(tick / size, 10) + suffix;
}
