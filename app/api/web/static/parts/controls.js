// Form controls, each bound to a parameter of the address.

import { go, linkWith, param } from "./address.js";
import { fill, h, unlessSame } from "./dom.js";
import { showValue } from "./interaction.js";

export const MEASURES = {
  tanimoto: "Tanimoto",
  cosine: "Cosine",
  cooccurrence: "Co-occurrence",
  llr: "Log-likelihood",
  pearson: "Pearson",
};

export function field(label, ...controls) {
  return h("label.field", h("span", label), controls);
}

/** `options` are pairs of value and label, of which the first is the default. A change clears `resets`. */
export function choice(label, name, options = [], resets = {}) {
  const select = h("select", { "data-param": name, onchange: () => go({ [name]: select.value, ...resets }) });
  const value = () => param(name) ?? select.dataset.fallback;
  const offer = unlessSame((pairs) => {
    fill(
      select,
      pairs.map(([each, text = each]) => h("option", { value: each }, text)),
    );
    select.dataset.fallback = pairs[0]?.[0] ?? "";
    select.value = value();
  });
  offer(options);
  return { element: field(label, select), offer, value };
}

export function segments(label, name, options, resets = {}) {
  const radio = ([value, text]) => {
    const onchange = () => go({ [name]: value, ...resets });
    return h(
      "label",
      h("input", { type: "radio", name, value, "data-param": name, onchange }),
      h("span", text),
    );
  };
  return h("div.segments", { role: "radiogroup", "aria-label": label }, options.map(radio));
}

export function checkbox(label, name) {
  const onchange = ({ target }) => go({ [name]: target.checked ? target.value : null });
  return h(
    "label.check",
    h("input", { type: "checkbox", value: "true", "data-param": name, onchange }),
    label,
  );
}

export function button(label, changes) {
  return h("button", { onclick: () => go(changes) }, label);
}

/** Shows something that is set, and takes it away. */
export function chip(text, onclick, label = `Remove ${text}`) {
  return h("button.chip", { "aria-label": label, onclick }, text);
}

/** Its address is made again at the click, which may itself have finished an edit. */
export function link(text, changes, key) {
  const onclick = ({ currentTarget }) => (currentTarget.href = linkWith(changes));
  return h("a", { href: linkWith(changes), "data-key": key, onclick }, text);
}

/** Makes the controls agree with the address. */
export function showParams(root) {
  for (const control of root.querySelectorAll("[data-param]")) {
    const value = param(control.dataset.param) ?? control.dataset.fallback ?? "";
    if (["radio", "checkbox"].includes(control.type)) control.checked = control.value === value;
    else showValue(control, value);
  }
}
