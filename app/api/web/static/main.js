// The shell: shows the view that the address names, and its loading and error states.
//
// A view is `mount(root, service)`, which builds its elements once and returns `update(wait)`. That runs after
// each change of the address or the colour scheme, and every `refreshSeconds` if the view has them. It awaits
// through `wait`, which lets a click finish first, and abandons the update if a later one has overtaken it.

import { currentView, onNavigate, params } from "./parts/address.js";
import { advice, adviseOnDataset } from "./parts/advice.js";
import { get } from "./parts/api.js";
import { showParams } from "./parts/controls.js";
import { DARK, fill, h } from "./parts/dom.js";
import { pointerReleased } from "./parts/interaction.js";
import { hideTip } from "./parts/tip.js";
import * as feed from "./views/feed/view.js";
import * as matrix from "./views/matrix/view.js";
import * as overview from "./views/overview/view.js";
import * as plane from "./views/plane/view.js";
import * as recommendations from "./views/recommendations/view.js";
import * as similar from "./views/similar/view.js";
import * as walkthrough from "./views/walkthrough/view.js";

const VIEWS = new Map([
  ["recommendations", recommendations],
  ["feed", feed],
  ["similar", similar],
  ["matrix", matrix],
  ["map", plane],
  ["how-it-works", walkthrough],
  ["overview", overview],
]);

const main = document.querySelector("main");
const problem = h("div.problem", { role: "alert" });
const links = new Map(
  [...VIEWS].map(([name, view]) => [view, h("a", { href: `#/${name}`, "data-view": name }, view.title)]),
);
let shown = {};
let running = new AbortController();

async function render({ quietly } = {}) {
  running.abort();
  const { signal } = (running = new AbortController());
  const wait = async (...promises) => {
    const results = await Promise.all(promises).finally(pointerReleased);
    signal.throwIfAborted();
    return results;
  };
  const view = VIEWS.get(currentView()) ?? recommendations;
  if (!quietly) {
    main.ariaBusy = "true";
    hideTip();
  }
  try {
    await wait();
    if (view !== shown.view) {
      enter(view);
      const [service] = await wait(get("explorer"));
      adviseOnDataset(service.dataset);
      shown = { view, update: view.mount(main, service) };
    }
    showParams(main);
    await wait(shown.update(wait));
    showParams(main);
    fill(problem);
  } catch (error) {
    if (signal.aborted) return;
    fill(problem, h("p", advice(error.message)), h("div.tools", error.buttons ?? waysOut(error)));
  }
  main.ariaBusy = "false";
  if (view.refreshSeconds) refreshLater(view.refreshSeconds, signal);
}

function enter(view) {
  shown = {};
  for (const element of main.querySelectorAll(".map, .chart")) element.dispatchEvent(new Event("dispose"));
  for (const [each, link] of links) link.ariaCurrent = each === view ? "page" : null;
  document.title = `${view.title} · venuerec`;
  fill(problem);
  main.replaceChildren(h("header.intro", h("h1", view.title), h("p", view.purpose)), problem);
}

/** What was refused for its content may only be refused again. */
function waysOut({ problem: refused }) {
  const reset = () => (location.hash = `#/${currentView()}`);
  return [
    h("button", { onclick: () => render() }, "Try again"),
    refused?.status < 500 && params().size > 0 && h("button", { onclick: reset }, "Reset this view"),
  ];
}

/** Not while text is selected, nor in a hidden tab, which gets no animation frames. */
function refreshLater(seconds, signal) {
  const refresh = () => {
    if (signal.aborted) return;
    if (getSelection().isCollapsed) render({ quietly: true });
    else refreshLater(seconds, signal);
  };
  setTimeout(() => requestAnimationFrame(refresh), seconds * 1000);
}

/** The navigation leads back to each view as it was left. */
function remember({ oldURL }) {
  for (const { hash } of [new URL(oldURL ?? location), location])
    links.get(VIEWS.get(currentView(hash)))?.setAttribute("href", hash || "#/");
}

fill(document.querySelector("nav"), [...links.values()]);
onNavigate(remember);
onNavigate(() => render());
DARK.addEventListener("change", () => render()); // charts and canvases hold colours of their own
render();
