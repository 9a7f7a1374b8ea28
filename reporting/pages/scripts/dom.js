// Finding and making elements. Text only ever enters the page as text, never as markup.

/** @returns {any} The ID decides the element's type. */
const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function withContent(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function element(tag, attributes = {}, ...children) {
  return withContent(document.createElement(tag), attributes, children);
}

function svgElement(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return withContent(node, attributes, children);
}

/** The child with this tag, added if it is missing. */
function part(parent, tag) {
  return parent.querySelector(`:scope > ${tag}`) ?? parent.appendChild(element(tag));
}

function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
