// Elements are built here, and a string only ever becomes a text node.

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
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  return element;
}

/** Like `fill`, but the keyboard keeps its place: on the new element with the same `data-key`, or else here. */
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  fill(element, children);
  if (!focused) return;
  element.tabIndex = -1;
  const twin = [...element.querySelectorAll("[data-key]")].find(
    (each) => each.dataset.key === focused.dataset.key,
  );
  (twin ?? element).focus({ preventScroll: true });
}

export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export function debounced(work, milliseconds = 200) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds, ...values);
  };
}

function isShown(value) {
  return value !== null && value !== undefined && value !== false;
}
