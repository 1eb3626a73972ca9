// The shell: shows the view that the address names, and its loading and error states.
//
// A view is `mount(root, service)`, which builds its elements once and returns `update(wait)`. That runs after
// each change of the address, and awaits through `wait`, which abandons it if a later change has overtaken it.

import { currentView, onNavigate } from "./parts/address.js";
import { get } from "./parts/api.js";
import { showParams } from "./parts/controls.js";
import { fill, h } from "./parts/dom.js";
import { hideTip } from "./parts/tip.js";
import * as matrix from "./views/matrix/view.js";
import * as overview from "./views/overview/view.js";
import * as plane from "./views/plane/view.js";
import * as recommendations from "./views/recommendations/view.js";
import * as similar from "./views/similar/view.js";
import * as walkthrough from "./views/walkthrough/view.js";

const VIEWS = new Map([
  ["recommendations", recommendations],
  ["similar", similar],
  ["matrix", matrix],
  ["map", plane],
  ["how-it-works", walkthrough],
  ["overview", overview],
]);

const main = document.querySelector("main");
const problem = h("div.problem", { role: "alert" });
const links = new Map([...VIEWS].map(([name, view]) => [view, h("a", { href: `#/${name}` }, view.title)]));
let shown = {};
let running = new AbortController();

async function render() {
  running.abort();
  const { signal } = (running = new AbortController());
  const wait = async (...promises) => {
    const results = await Promise.all(promises);
    signal.throwIfAborted();
    return results;
  };
  const view = VIEWS.get(currentView()) ?? recommendations;
  main.ariaBusy = "true";
  hideTip();
  try {
    if (view !== shown.view) {
      enter(view);
      const [service] = await wait(get("explorer"));
      shown = { view, update: view.mount(main, service) };
    }
    showParams(main);
    await shown.update(wait);
    signal.throwIfAborted();
    showParams(main);
    fill(problem);
  } catch (error) {
    if (signal.aborted) return;
    fill(problem, h("p", error.message), h("button", { onclick: render }, "Try again"));
  }
  main.ariaBusy = "false";
}

function enter(view) {
  shown = {};
  for (const element of main.querySelectorAll(".map, .chart")) element.dispatchEvent(new Event("dispose"));
  for (const [each, link] of links) link.ariaCurrent = each === view ? "page" : null;
  document.title = `${view.title} · venuerec`;
  fill(problem);
  fill(main, h("header.intro", h("h1", view.title), h("p", view.purpose)), problem);
}

fill(document.querySelector("nav"), [...links.values()]);
onNavigate(render);
// Charts and canvases hold colours of their own, so a change of scheme builds the view again.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  shown = {};
  render();
});
render();
