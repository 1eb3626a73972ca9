// A view's state lives in the address, after the #, so it can be shared but reaches no server's log.

export function currentView(hash = location.hash) {
  return hash.slice(2).split("?")[0] || "recommendations";
}

export function params() {
  return new URLSearchParams(location.hash.split("?").slice(1).join("?"));
}

export function param(name) {
  return params().get(name);
}

/** A list repeats its name; null and empty text are left out. */
export function toQuery(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return new URLSearchParams(pairs.filter(([, value]) => (value ?? "") !== ""));
}

export function linkTo(view, values) {
  return `#/${view}?${toQuery(values)}`;
}

/** The present address with some parameters changed. */
export function linkWith(changes) {
  const kept = [...params().keys()].map((name) => [name, params().getAll(name)]);
  return linkTo(currentView(), { ...Object.fromEntries(kept), ...changes });
}

/** Draws again even if the address stays the same. */
export function go(changes) {
  const before = location.hash;
  location.hash = linkWith(changes);
  if (location.hash === before) dispatchEvent(new Event("hashchange"));
}

/** For changes too small to deserve a step of the back button. */
export function adjust(changes) {
  location.replace(linkWith(changes));
}

/** Writes a default into the address, without drawing again. */
export function settle(changes) {
  history.replaceState(null, "", linkWith(changes));
}

/** The values, with `value` added or taken out. */
export function toggled(values, value) {
  return values.includes(value) ? values.filter((each) => each !== value) : [...values, value];
}

export function onNavigate(listener) {
  addEventListener("hashchange", listener);
}
