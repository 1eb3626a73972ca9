// When a venue is open, and how busy it is at each hour of the week.

import { card, empty } from "../../parts/blocks.js";
import { shade } from "../../parts/colours.js";
import { fill, h, unlessSame } from "../../parts/dom.js";
import { facts } from "../../parts/format.js";
import { hideTip, showTip } from "../../parts/tip.js";
import { DAYS, hourText } from "../../parts/week.js";

const LABELLED_HOURS = 3;

export function createBusyHours() {
  const content = h("div");

  function show({ busy, based_on: basis, time_zone: zone, hours, open }, { category }) {
    const opening = hours && `${open ? "Open" : "Shut"} now. Its hours are ${hours}`;
    const note = (...parts) => h("p.note.inset", facts(...parts, opening));
    if (!busy)
      return fill(
        content,
        note(),
        empty("Not known", "It takes timed check-ins from many people, and a public venue."),
      );
    const peak = busy.flat().indexOf(1);
    const borrowed = basis === "category" && `Too few visitors of its own, so this is for any ${category}`;
    fill(
      content,
      note(borrowed, `Busiest: ${hourText(peak)}`, `${zone.replaceAll("_", " ")} time`),
      grid(busy),
    );
  }

  return { element: card("Busy hours", null, content), show: unlessSame(show) };
}

function grid(busy) {
  const cell = (share, hour) => {
    const lines = [hourText(hour), `${Math.round(share * 100)}% of its busiest hour`];
    const onmouseenter = ({ target }) => showTip(target, lines);
    return h("td", {
      "aria-label": lines.join(": "),
      style: { background: share ? shade(share) : "" },
      onmouseenter,
    });
  };
  const day = (shares, index) =>
    h(
      "tr",
      h("th", { scope: "row" }, DAYS[index].slice(0, 3)),
      shares.map((share, hour) => cell(share, index * 24 + hour)),
    );
  const hours = Array.from({ length: 24 / LABELLED_HOURS }, (_, step) =>
    h("th", { scope: "col", colspan: LABELLED_HOURS }, step * LABELLED_HOURS),
  );
  return [
    h(
      "table.busy",
      { "aria-label": "Busy hours", onmouseleave: hideTip },
      h("tr", h("td"), hours),
      busy.map(day),
    ),
    h("ul.legend", h("li", "Quiet", h("i.ramp"), "Busiest")),
  ];
}
