// Charts by Plotly, which is large and so is fetched on first use. Only its SVG traces are used: no WebGL.

import { h, themeColour } from "./dom.js";
import { hideTip, showTip } from "./tip.js";

const CONFIG = { displayModeBar: false, showTips: false };
let loading = null;

export function loadCharts() {
  return (loading ??= new Promise((resolve, reject) => {
    const onerror = () => {
      loading = null;
      reject(new Error("The chart library could not be fetched."));
    };
    document.head.append(
      h("script", { src: new URL("../lib/plotly.js", import.meta.url), onload: resolve, onerror }),
    );
  }));
}

/** Plotly reads labels as a subset of HTML, and some as templates. Every name passes through here. */
export function plain(text) {
  return String(text).replace(/[&<>%$]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** `describe(point)` gives the popup's lines, if any. Await `loadCharts` before the first `draw`. */
export function createChart(label, { describe, onChoose, onDrawn }) {
  const element = h("div.chart", { role: "img", "aria-label": label, onmouseleave: hideTip });
  let drawn = null;
  const resizes = new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height, layout } = element;
    if (layout && width && (width !== layout.width || height !== layout.height))
      Plotly.relayout(element, { width, height });
  });
  element.addEventListener("dispose", () => {
    resizes.disconnect();
    if (element.layout) Plotly.purge(element);
  });

  function listen() {
    resizes.observe(element);
    element.on("plotly_hover", ({ event, points }) => {
      const lines = describe(points[0]);
      if (lines) showTip(event, lines);
    });
    element.on("plotly_unhover", hideTip);
    if (onDrawn) element.on("plotly_afterplot", onDrawn);
    const choose = ({ points }) => {
      onChoose?.(points[0]);
      return false; // keeps a treemap from zooming
    };
    element.on(element.data[0]?.type === "treemap" ? "plotly_treemapclick" : "plotly_click", choose);
  }

  /** The zoom is kept for as long as `subject` is the same. */
  async function draw(traces, layout = {}, subject = null) {
    const first = !element.layout;
    const data = traces.map((trace) => ({ hoverinfo: "none", ...trace }));
    const styled = themed(element, layout);
    if (subject !== null && subject === drawn) keepZoom(element.layout, styled);
    drawn = subject;
    await Plotly.react(element, data, styled, CONFIG);
    if (first && element.isConnected) listen();
    if (first) onDrawn?.();
  }

  return { element, draw };
}

/** For those with no mouse to drag. `anchor` is the share of each axis that stays in place. */
export function zoomButtons({ element }, anchor = 0.5) {
  const scaled = (axis, factor) => {
    const [from, to] = element.layout[axis].range;
    const fixed = from + (to - from) * (axis === "xaxis" ? anchor : 1 - anchor);
    return [from, to].map((end) => fixed + (end - fixed) * factor);
  };
  const zoomIn = () =>
    Plotly.relayout(element, {
      "xaxis.range": scaled("xaxis", 0.5),
      "yaxis.range": scaled("yaxis", 0.5),
      dragmode: "pan",
    });
  const showAll = () =>
    Plotly.relayout(element, { "xaxis.autorange": true, "yaxis.autorange": true, dragmode: "zoom" });
  return h(
    "div.tools",
    h("button", { onclick: zoomIn }, "Zoom in"),
    h("button", { onclick: showAll }, "Show all"),
  );
}

function keepZoom(old, layout) {
  layout.dragmode = old.dragmode;
  for (const axis of ["xaxis", "yaxis"].filter((each) => old[each].autorange === false))
    Object.assign(layout[axis], { range: old[axis].range, autorange: false });
}

function themed(element, { xaxis, yaxis, ...layout }) {
  const axis = ({ title, ...rest } = {}) => ({
    gridcolor: themeColour("line"),
    zeroline: false,
    automargin: true,
    fixedrange: true,
    ticklabelstandoff: 6,
    title: { text: title ?? "", standoff: 10, font: { size: 12 } },
    ...rest,
  });
  return {
    width: element.clientWidth,
    height: element.clientHeight,
    margin: { t: 12, r: 16, b: xaxis?.title ? 56 : 12, l: yaxis?.title ? 72 : 16 },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: getComputedStyle(element).fontFamily, size: 12, color: themeColour("muted") },
    hovermode: "closest",
    showlegend: false,
    xaxis: axis(xaxis),
    yaxis: axis(yaxis),
    ...layout,
  };
}
