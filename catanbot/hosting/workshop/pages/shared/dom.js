// Helpers that build elements. Strings always become text nodes, so a user's text can never become markup.

/** An attribute named `on…` is a listener, and one named `--…` a CSS variable. False and null are left out. */
export const el = (tag, ...rest) => build(document.createElement(tag), ...rest);

export const svg = (tag, ...rest) => build(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

function build(node, attributes = {}, ...children) {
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

/** The control that takes the place of the focused one gets the focus. */
export function fillKeepingFocus(node, ...children) {
  const controls = () => [...node.querySelectorAll("button, input, select, summary")];
  const focused = controls().indexOf(document.activeElement);
  fill(node, ...children);
  controls()[focused]?.focus({ preventScroll: true });
}

// The content security policy refuses markup that has not come through here.
const policy = globalThis.trustedTypes?.createPolicy("server-markup", { createHTML: (markup) => markup });

/** Parses HTML or SVG. Use it only for the server's drawings and manual, which hold nothing that a user wrote. */
export function trustedMarkup(markup) {
  const template = el("template");
  template.innerHTML = policy?.createHTML(markup) ?? markup;
  return template.content;
}

export function field(label, control) {
  return el("label", { class: "field" }, el("span", {}, label), control);
}

export function checkbox(label, attributes) {
  const input = el("input", { type: "checkbox", ...attributes });
  return { input, node: el("label", { class: "checkbox" }, input, label) };
}

/** `choices` are pairs of a value and its label. */
export function select(choices, chosen, attributes = {}) {
  return el("select", attributes, options(choices, chosen));
}

export function options(choices, chosen) {
  return choices.map(([value, label]) => el("option", { value, selected: String(value) === String(chosen) }, label));
}

export function numberOptions({ min, max }, label = String) {
  return Array.from({ length: max - min + 1 }, (_, step) => [min + step, label(min + step)]);
}

export function emptyState(heading, text, ...actions) {
  const buttons = el("div", { class: "row" }, actions);
  return el("section", { class: "card empty" }, el("h1", {}, heading), el("p", {}, text), buttons);
}

/** Greys a button out without taking the focus from it, as `disabled` would. */
export function setEnabled(button, available) {
  button.ariaDisabled = String(!available);
}

/** Buttons of which one is pressed. `choices` are pairs of a value and its face, with a label if that is a picture. */
export function toggleGroup(label, choices, chosen, onChange) {
  const buttons = choices.map(([value, face, name]) => {
    const onclick = ({ currentTarget }) => {
      for (const button of buttons) button.ariaPressed = String(button === currentTarget);
      return onChange(value);
    };
    const attributes = { type: "button", "aria-pressed": String(value === chosen), "aria-label": name, title: name };
    return el("button", { ...attributes, onclick }, face);
  });
  return el("div", { class: "switch", role: "group", "aria-label": label }, buttons);
}

/** A number with a button on each side. */
export function counter(verb, noun, value, max, onChange) {
  const shown = el("output");
  const show = () => {
    shown.textContent = value;
    shown.classList.toggle("none", value === 0);
    setEnabled(less, value > 0);
    setEnabled(more, value < max);
  };
  const button = (by, word, face) => {
    const onclick = () => {
      value = Math.max(0, Math.min(value + by, max));
      show();
      return onChange(value);
    };
    return el("button", { type: "button", "aria-label": `${verb} ${word} ${noun}`, onclick }, face);
  };
  const [less, more] = [button(-1, "less", "−"), button(1, "more", "+")];
  show();
  return el("span", { class: "counter" }, less, shown, more);
}
