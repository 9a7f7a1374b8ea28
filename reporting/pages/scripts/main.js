// Connects the controls to the page.

const ownAnswer = [...byId("answer").childNodes];
let answeredFor = prepared.baseline;

function showAnswer({ baseline }) {
  if (baseline.index === answeredFor) return;
  answeredFor = baseline.index;
  const other = byId(`answer-${baseline.index}`);
  byId("answer").replaceChildren(...(other ? [other.content.cloneNode(true)] : ownAnswer));
}

function showNotice(view) {
  const isRescaled = view.per || view.has("normalize") || view.has("remove-outliers");
  const counts = `Showing ${view.results.length} of ${counted(results.length, "result")}`;
  const sentences = [
    !view.isWhole && (isCompared ? `${counts} and ${view.runs.length} of ${runs.length} runs.` : `${counts}.`),
    !view.isWhole && "The answer above covers the whole file.",
    !view.isWhole && isCompared && `Verdicts are against ${view.baseline.name}.`,
    isRescaled && `The answer${byId("charts") ? " and the charts keep" : " keeps"} the values as measured.`,
  ];
  byId("selection").textContent = sentences.filter(Boolean).join(" ");
  byId("selection").hidden = !byId("selection").textContent;
}

const priceHint = byId("price-note")?.textContent;

function showPriceNote(view) {
  const refused = runs.filter((run) => view.prices[run.index] <= 0).map((run) => run.name);
  const note = byId("price-note");
  note.className = refused.length ? "failed" : "muted";
  if (refused.length) note.textContent = `A price must be above zero: ${refused.join(", ")}.`;
  else if (byId("per-dollar")) note.replaceChildren(element("a", { href: "#per-dollar" }, "See performance per dollar"));
  else note.textContent = priceHint;
}

/** A published page knows its own address only once it is opened, maybe from a folder. */
function commandArgument(relative) {
  const address = new URL(relative, location.href);
  const text = address.protocol === "file:" ? decodeURIComponent(address.pathname) : address.href;
  return /^[\w%+,./:=@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function show(selection) {
  const view = makeView(selection);
  document.body.classList.toggle("scalar", view.has("scalar"));
  showAnswer(view);
  showNotice(view);
  showRuns(view);
  if (isCompared) {
    byId("notable").hidden = !view.has("notable");
    byId("summaries").replaceChildren(...summaryGraphs(view));
    showPriceNote(view);
  }
  showResults(view, graphSettings(selection));
}

function update() {
  const selection = currentSelection();
  storeSelection(selection);
  show(selection);
}

async function download({ dataset }) {
  const packed = new Blob([bytesOf(dataset.gzip)]).stream();
  saveFile(dataset.name, await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).blob());
}

function setHidden(isHidden) {
  for (const box of all("input[name=hide]")) box.checked = isHidden(box);
  update();
}

const ACTIONS = {
  svg: (button) => saveAsSvg(button.closest("figure")),
  download,
  experiment: () => saveFile("experiment.toml", new Blob([byId("experiment").textContent])),
  print: () => print(),
  invert: () => setHidden((box) => !box.checked),
  "show-all": () => setHidden(() => false),
  clear() {
    form.reset();
    update();
  },
};

function start() {
  watchResults();
  for (const address of all("[data-address]")) address.textContent = commandArgument(address.dataset.address);
  if (matchMedia("(max-width: 64rem)").matches) byId("controls").open = false;

  document.addEventListener("input", update);
  document.addEventListener("click", ({ target }) => target instanceof HTMLElement && ACTIONS[target.dataset.action]?.(target));
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("beforeprint", () => drawPending(Infinity));
  addEventListener("popstate", () => {
    const before = currentSelection().toString();
    restoreSelection();
    if (currentSelection().toString() !== before) show(currentSelection());
  });

  restoreSelection();
  if (currentSelection().size || all("input.price").some(({ value }) => value)) {
    show(currentSelection());
    if (location.hash) {
      drawPending(Infinity);
      byId(location.hash.slice(1))?.scrollIntoView();
    }
  }
}

if (runs.length) start();
