// The slider through the hours of the week. With no hour in the address, it stands at the present.

import { adjust, go, param } from "../../parts/address.js";
import { fill, h, throttled } from "../../parts/dom.js";
import { showValue } from "../../parts/interaction.js";
import { DAYS, WEEK_HOURS, clockOf, hourText } from "../../parts/week.js";

export function createSlider() {
  const moveSoon = throttled(() => input.isConnected && adjust({ hour: input.value }));
  const oninput = () => {
    say(hourText(input.valueAsNumber));
    moveSoon();
  };
  const onchange = () => adjust({ hour: input.value });
  const input = h("input", {
    type: "range",
    max: WEEK_HOURS - 1,
    "aria-label": "Hour of the week",
    oninput,
    onchange,
  });
  const [output, zoneName] = [h("strong"), h("small")];
  const now = h("button", { onclick: () => go({ hour: null }) }, "Now");
  const days = h(
    "div.days",
    { "aria-hidden": "true" },
    DAYS.map((day) => h("span", day.slice(0, 3))),
  );

  function say(text) {
    fill(output, text);
    input.ariaValueText = text;
  }

  function show(zone) {
    showValue(input, param("hour") ?? String(clockOf(zone)(Date.now()).hour));
    say(param("hour") ? hourText(input.valueAsNumber) : `Now, ${DAYS[Math.floor(input.value / 24)]}`);
    fill(zoneName, zone.replaceAll("_", " "));
  }

  return { element: h("div.week.card", h("p", output, zoneName), h("div", input, days), now), show };
}
