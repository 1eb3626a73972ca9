// Colour scales that stay apart for colour-blind readers.

import { themeColour } from "./dom.js";

// Okabe and Ito's palette. Each colour is paired with a shape.
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8c6d31", "#7b61c9"];
const SHAPES = ["circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "x", "star"];

export const KINDS = COLOURS.map((color, index) => ({ color, symbol: SHAPES[index] }));

/** From little to much, steadily further in lightness from the page. */
export function ramp() {
  return themeColour("ramp").split(/,\s*/);
}

export function colourScale(colours = ramp()) {
  return colours.map((colour, index) => [index / (colours.length - 1), colour]);
}

/** The ramp's colour at a share from 0 to 1. */
export function shade(share) {
  const colours = ramp();
  const position = share * (colours.length - 1);
  const step = Math.min(Math.floor(position), colours.length - 2);
  const [from, to] = colours.slice(step).map((hex) => hex.match(/\w\w/g).map((pair) => parseInt(pair, 16)));
  return `rgb(${from.map((value, channel) => Math.round(value + (to[channel] - value) * (position - step)))})`;
}

/** Black or white, whichever reads better on a shade. */
export function inkOn(colour) {
  const [red, green, blue] = colour.match(/\d+/g).map(Number);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 118 ? "#0c1526" : "#ffffff";
}
