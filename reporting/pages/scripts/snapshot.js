// Saves a graph as SVG by tracing it as the browser laid it out, so it serves every kind of graph.

const PAINT = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"];
const SHAPE_STYLES = [...PAINT, "vector-effect", "font-size", "font-weight", "text-anchor", "display"];
const palette = element("canvas").getContext("2d", { willReadFrequently: true });

/** As `#rrggbb`, which every SVG editor reads; other values, such as `none`, pass unchanged. */
function plainColour(colour) {
  if (!CSS.supports("color", colour)) return colour;
  palette.clearRect(0, 0, 1, 1);
  palette.fillStyle = colour;
  palette.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = palette.getImageData(0, 0, 1, 1).data;
  if (alpha && alpha < 255) return `rgba(${red}, ${green}, ${blue}, ${(alpha / 255).toFixed(2)})`;
  return alpha ? `#${[red, green, blue].map((byte) => byte.toString(16).padStart(2, "0")).join("")}` : "none";
}

function* traceBox({ x, y, width, height, right, bottom }, style) {
  const fill = plainColour(style.backgroundColor);
  const rx = style.borderRadius === "50%" ? width / 2 : 0;
  if (fill !== "none") yield svgElement("rect", { x, y, width, height, rx, fill });
  const sides = {
    Top: [x, y, right, y],
    Right: [right, y, right, bottom],
    Bottom: [x, bottom, right, bottom],
    Left: [x, y, x, bottom],
  };
  for (const [side, [x1, y1, x2, y2]] of Object.entries(sides)) {
    const pen = {
      stroke: plainColour(style[`border${side}Color`]),
      "stroke-width": parseFloat(style[`border${side}Width`]),
      "stroke-dasharray": style[`border${side}Style`] === "dashed" ? 3 : "none",
    };
    if (pen["stroke-width"]) yield svgElement("line", { x1, y1, x2, y2, ...pen });
  }
}

/** A text node's lines as the browser wrapped them, each {box, text}. */
function linesOf(node) {
  const range = new Range();
  const lines = [];
  let offset = 0;
  for (const character of node.data) {
    range.setStart(node, offset);
    range.setEnd(node, (offset += character.length));
    const box = [...range.getClientRects()].at(-1);
    if (!box?.width) continue;
    if (!lines.length || box.y > lines.at(-1).box.y + box.height / 2) lines.push({ box, text: "" });
    lines.at(-1).text += character;
  }
  return lines;
}

function* traceText(node, style) {
  const font = { "font-size": style.fontSize, "font-weight": style.fontWeight, fill: plainColour(style.color) };
  // The baseline lies about four fifths of the way down a line's box in the usual fonts.
  for (const { box, text } of linesOf(node)) {
    yield svgElement("text", { x: box.x, y: box.y + 0.8 * box.height, ...font }, text);
  }
}

function traceDrawing(svg) {
  const copy = svg.cloneNode(true);
  const originals = all("*", svg);
  all("*", copy).forEach((shape, position) => {
    const style = getComputedStyle(originals[position]);
    for (const name of SHAPE_STYLES) shape.setAttribute(name, plainColour(style.getPropertyValue(name)));
  });
  const { x, y, width, height } = svg.getBoundingClientRect();
  return withContent(copy, { x, y, width, height, overflow: "visible" }, []);
}

function* trace(node) {
  const style = getComputedStyle(node);
  if (style.display === "none") return;
  if (node instanceof SVGElement) return yield traceDrawing(node);
  yield* traceBox(node.getBoundingClientRect(), style);
  for (const child of node.childNodes) {
    yield* child instanceof Text ? traceText(child, style) : trace(child);
  }
}

function saveAsSvg(figure) {
  figure.classList.add("tracing");
  const { x, y, width, height } = figure.getBoundingClientRect();
  const frame = { width, height, viewBox: [x, y, width, height].join(" ") };
  const font = { "font-family": getComputedStyle(figure).fontFamily };
  const title = all("h4, p", figure.firstElementChild).map((line) => line.textContent).join(" ").trim();
  const svg = svgElement("svg", { ...frame, ...font }, svgElement("title", {}, title), ...trace(figure));
  figure.classList.remove("tracing");
  const name = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 100);
  saveFile(`${name}.svg`, new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
}
