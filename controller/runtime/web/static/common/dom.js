// Builds elements without ever parsing text as HTML.
//
//   el("button.primary", { onclick: go, disabled: busy, style: { "--x": 3 } }, "Go")
//   svg("circle", { r: 4 })
//   patch(container, ...children)   makes the container match, keeping focus, scroll and typed text
//
// Attributes are optional. Children may be nodes, text, nested arrays, or null and false for nothing.
// `class` may be a list with false entries. Siblings that come and go should carry a `key`.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const propsOf = new WeakMap();

export const el = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);

export const svg = (selector, ...rest) =>
  build((tag) => document.createElementNS(SVG_NAMESPACE, tag), selector, rest);

/** @type {(id: string) => any} */
export const byId = (id) => document.getElementById(id);

export function patch(container, ...children) {
  patchChildren(container, nodesOf(children));
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const props = rest[0]?.constructor === Object ? { ...rest.shift() } : {};
  props.class = [classes, props.class].flat().filter(Boolean).join(" ") || null;
  const node = create(tag);
  setProps(node, props);
  node.append(...nodesOf(rest));
  return node;
}

function nodesOf(children) {
  return children
    .flat(Infinity)
    .filter((child) => child !== null && child !== undefined && child !== false && child !== "")
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

function setProps(node, props) {
  const before = propsOf.get(node) ?? {};
  propsOf.set(node, props);
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name] ?? null;
    if (name === "key" || value === before[name]) continue;
    if (name === "style") setStyle(node, before.style ?? {}, value ?? {});
    else if (name.startsWith("on")) node[name] = value;
    else setAttribute(node, name, value);
  }
}

function setAttribute(node, name, value) {
  const isAria = name.startsWith("aria-");
  if (value === null || (value === false && !isAria)) node.removeAttribute(name);
  else node.setAttribute(name, value === true && !isAria ? "" : value);
  // Once a person has touched a control, its attribute no longer governs what it shows.
  if (name === "value") node.value = value ?? "";
  if (name === "checked" || name === "selected") node[name] = Boolean(value);
}

// The page's security policy forbids style attributes, but not the style object.
function setStyle(node, before, after) {
  for (const name of Object.keys({ ...before, ...after })) {
    node.style.setProperty(name, after[name] ?? "");
  }
}

const identity = (node) => `${node.nodeName} ${propsOf.get(node)?.key ?? ""}`;

function patchChildren(parent, wanted) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    spare.set(identity(node), [...(spare.get(identity(node)) ?? []), node]);
  }
  const result = wanted.map((fresh) => {
    const old = spare.get(identity(fresh))?.shift();
    return old ? patchNode(old, fresh) : fresh;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let cursor = parent.firstChild;
  for (const node of result) {
    if (node === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

function patchNode(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
  } else {
    patchChildren(old, [...fresh.childNodes]);
    setProps(old, propsOf.get(fresh) ?? {});
  }
  return old;
}
