// What a person is in the middle of, which a redraw must not disturb: a click, or typing.

// A select's menu swallows the release, and what is dragged is meant to redraw on the way.
const NOT_HELD = "select, [type=range], .leaflet-marker-draggable";
const unfinished = new WeakSet();
let held = null;
let release = null;

addEventListener("pointerdown", hold, true);
for (const name of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(name, letGo, true);
addEventListener("blur", letGo);
addEventListener("input", ({ target }) => unfinished.add(target), true);
for (const name of ["change", "focusout"])
  addEventListener(name, ({ target }) => unfinished.delete(target), true);

/** A click is lost if its element is replaced or moved between the press and the release. */
export function pointerReleased() {
  return held;
}

/** Leaves text that is being typed alone, and the caret too if the value is the same. */
export function showValue(control, value) {
  if (!unfinished.has(control) && control.value !== value) control.value = value;
}

function hold({ button, target }) {
  if (!release && button === 0 && !target.closest(NOT_HELD))
    held = new Promise((resolve) => (release = resolve));
}

function letGo() {
  if (release) setTimeout(release); // after the click that follows
  release = null;
}
