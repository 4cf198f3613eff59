// Building elements. Strings always become text, so no name or note can become markup.

/** An attribute named `on…` is a listener, and one named `--…` a CSS variable. False and null are left out. */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

// The content security policy refuses markup that has not come through here.
const policy = globalThis.trustedTypes?.createPolicy("drawn", { createHTML: (markup) => markup });

/** For the server's own drawings and its manual, which hold nothing that a user wrote. */
export function drawn(markup) {
  const template = el("template");
  template.innerHTML = policy?.createHTML(markup) ?? markup;
  return template.content;
}

export function field(label, control) {
  return el("label", { class: "field" }, el("span", {}, label), control);
}

export function tickBox(label, attributes) {
  const input = el("input", { type: "checkbox", ...attributes });
  return { input, node: el("label", { class: "tick" }, input, label) };
}

/** `choices` are pairs of a value and its label. */
export function select(choices, chosen, attributes = {}) {
  return el("select", attributes, options(choices, chosen));
}

export function options(choices, chosen) {
  return choices.map(([value, label]) => el("option", { value, selected: String(value) === String(chosen) }, label));
}

export function numbersIn({ least, most }, label = String) {
  return Array.from({ length: most - least + 1 }, (_, step) => [least + step, label(least + step)]);
}

export function emptyState(heading, words, ...actions) {
  const buttons = el("div", { class: "row" }, actions);
  return el("section", { class: "card empty" }, el("h1", {}, heading), el("p", {}, words), buttons);
}

/** Greys a button out without taking the focus from it, as `disabled` would. */
export function setAvailable(button, available) {
  button.ariaDisabled = String(!available);
}
