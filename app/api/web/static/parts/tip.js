// The one popup that maps, charts and matrices share.

import { fill, h } from "./dom.js";

const GAP = 14;
const tip = h("div.tip", { role: "tooltip", id: "tip", hidden: true });
document.body.append(tip);
addEventListener("keydown", (event) => event.key === "Escape" && hideTip());
addEventListener("wheel", hideTip, { passive: true });

/** Beside a pointer event or an element. The first line is the title. */
export function showTip(anchor, [title, ...lines]) {
  const { clientX: x, clientY: y } = anchor;
  const box = anchor instanceof Element ? anchor.getBoundingClientRect() : { right: x, top: y, bottom: y };
  fill(
    tip,
    h("strong", title),
    lines.filter(Boolean).map((line) => h("span", line)),
  );
  tip.hidden = false;
  const left = Math.min(box.right + GAP, document.documentElement.clientWidth - tip.offsetWidth - GAP);
  const fitsBelow = box.bottom + GAP + tip.offsetHeight < innerHeight;
  const top = fitsBelow ? box.bottom + GAP : box.top - GAP - tip.offsetHeight;
  tip.style.translate = `${Math.max(left, 0) + scrollX}px ${top + scrollY}px`;
}

export function hideTip() {
  tip.hidden = true;
}
