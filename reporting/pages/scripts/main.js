// Connects the controls to the page.

function showAnswer(view) {
  const { answer, remarks } = prepared.baselines[view.baseline.index] ?? prepared.baselines[prepared.baseline];
  byId("sentences").replaceChildren(...answer.map((sentence) => element("p", {}, sentence)));
  byId("remarks").replaceChildren(...remarks.map((remark) => element("li", {}, remark)));
  byId("selection").hidden = view.isWhole;
  byId("selection").textContent =
    `Showing ${view.results.length} of ${counted(results.length, "result")} and ${view.runs.length} of ${runs.length} runs. ` +
    `The answer above covers the whole file, and verdicts are against ${view.baseline.name}.`;
}

function show(selection) {
  const view = makeView(selection);
  document.body.classList.toggle("scalar", view.has("scalar"));
  byId("notable").hidden = !view.has("notable");
  showAnswer(view);
  showRuns(view);
  byId("summaries").replaceChildren(...summaryGraphs(view));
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
  // A published page knows its own address only once it is opened.
  for (const address of all("[data-address]")) address.textContent = new URL(address.dataset.address, location.href).href;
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
