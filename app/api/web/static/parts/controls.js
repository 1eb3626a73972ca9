// Form controls, each bound to a parameter of the address.

import { go, param } from "./address.js";
import { fill, h } from "./dom.js";

export const MEASURES = {
  cosine: "Cosine",
  cooccurrence: "Co-occurrence",
  tanimoto: "Tanimoto",
  llr: "Log-likelihood",
  pearson: "Pearson",
};

export function field(label, ...controls) {
  return h("label.field", h("span", label), controls);
}

/** `options` are pairs of value and label, of which the first is the default. A change clears `resets`. */
export function choice(label, name, options = [], resets = {}) {
  const select = h("select", { "data-param": name, onchange: () => go({ [name]: select.value, ...resets }) });
  const offer = (pairs) => {
    fill(
      select,
      pairs.map(([value, text = value]) => h("option", { value }, text)),
    );
    select.dataset.fallback = pairs[0]?.[0] ?? "";
  };
  offer(options);
  return { element: field(label, select), offer, value: () => param(name) ?? select.dataset.fallback };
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

/** Takes any category, and suggests those of the venues that it is given. */
export function categoryFilter() {
  const suggestions = h("datalist", { id: "categories" });
  const onchange = ({ target }) => go({ category: target.value.trim() });
  const input = h("input", {
    type: "search",
    list: "categories",
    placeholder: "Any",
    "data-param": "category",
    onchange,
  });
  const suggest = (venues) => {
    const categories = new Set(venues.map((venue) => venue.category).filter(Boolean));
    fill(
      suggestions,
      [...categories].sort().map((value) => h("option", { value })),
    );
  };
  return { element: field("Category", input, suggestions), suggest };
}

/** Makes the controls agree with the address. */
export function showParams(root) {
  for (const control of root.querySelectorAll("[data-param]")) {
    const value = param(control.dataset.param) ?? control.dataset.fallback ?? "";
    if (["radio", "checkbox"].includes(control.type)) control.checked = control.value === value;
    else if (value !== control.dataset.shown || control.matches("select, :not(:focus)"))
      control.value = value;
    control.dataset.shown = value; // text that is being typed survives a redraw
  }
}
