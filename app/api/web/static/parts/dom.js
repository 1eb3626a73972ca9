// Elements are built here, and a string only ever becomes a text node.

import { showValue } from "./interaction.js";

const EDITABLE = "select, input:not([type=checkbox], [type=radio])";

/** `h("p.note", {title: "…"}, "text", child)`. `on…` adds a listener, and false or null leaves a thing out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (isShown(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(isShown));
  return element;
}

/** Replaces the content. The focus and scroll positions pass to the elements with the same `data-key` or text. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement?.parentNode) ? document.activeElement : null;
  const scrolled = [...element.querySelectorAll(".scroller")].map((each) => [
    each,
    each.scrollLeft,
    each.scrollTop,
  ]);
  const fresh = h("div", children);
  const twin = focused && twinOf(focused, fresh);
  if (twin?.matches(EDITABLE)) return replaceAround(focused, twin, element);
  element.replaceChildren(...fresh.childNodes);
  for (const [old, left, top] of scrolled) twinOf(old, element)?.scrollTo(left, top);
  if (focused && !twin) element.tabIndex = -1;
  if (focused) (twin ?? element).focus({ preventScroll: true });
}

function twinOf(old, root) {
  const keyOf = (element) => element.dataset.key ?? element.textContent;
  return [...root.getElementsByTagName(old.tagName)].find((each) => keyOf(each) === keyOf(old));
}

/** A copy would have neither the caret nor the open menu, so the control stays and all else is replaced. */
function replaceAround(control, twin, root) {
  showValue(control, twin.value);
  for (let [old, fresh] = [control, twin]; old !== root; [old, fresh] = [old.parentNode, fresh.parentNode]) {
    for (const sibling of [...old.parentNode.childNodes]) if (sibling !== old) sibling.remove();
    const siblings = [...fresh.parentNode.childNodes];
    old.before(...siblings.slice(0, siblings.indexOf(fresh)));
    old.after(...siblings.slice(siblings.indexOf(fresh) + 1));
  }
}

export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export const DARK = matchMedia("(prefers-color-scheme: dark)");

/** Skips a drawing that would come out the same, so that a refresh leaves popups and selected text alone. */
export function unlessSame(draw) {
  let drawn = null;
  return (...values) => {
    const [before, now] = [drawn, (drawn = JSON.stringify([DARK.matches, values]))];
    if (now !== before) return draw(...values);
  };
}

export function debounced(work, milliseconds = 200) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds, ...values);
  };
}

/** Runs soon after the first call, and so goes on running while calls keep coming. */
export function throttled(work, milliseconds = 250) {
  let timer = null;
  return () => {
    timer ??= setTimeout(() => {
      timer = null;
      work();
    }, milliseconds);
  };
}

function isShown(value) {
  return value !== null && value !== undefined && value !== false;
}
