// Where users are, as the als-cluster model grouped them.

import { advice } from "../../parts/advice.js";
import { card, empty, table } from "../../parts/blocks.js";
import { fill, h, unlessSame } from "../../parts/dom.js";
import { counted, distance, number } from "../../parts/format.js";
import { createMap, withoutOutliers } from "../../parts/map.js";
import { venuesIn } from "../../parts/venues.js";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });
const COLUMNS = [
  ["Cluster", (_, index) => index + 1],
  ["Centre", (cluster) => `${cluster.latitude.toFixed(3)}, ${cluster.longitude.toFixed(3)}`],
  ["Users", (cluster) => number(cluster.users), "number"],
  ["Half within", (cluster) => distance(cluster.radius_km), "number"],
];

export function createClusters(service) {
  const map = createMap("Map of users' clusters", { service, venuesIn });
  const [figures, nothing] = [h("div"), h("div")];
  const details = h("details", h("summary", "Table of clusters"), figures);
  map.element.hidden = details.hidden = true;

  function show(clusters, venues) {
    map.element.hidden = !clusters.length;
    details.hidden = !clusters.length;
    const none = advice("Run `venuerec train --strategy als-cluster` to group users by place.");
    fill(nothing, !clusters.length && empty("No clusters yet", none));
    if (!clusters.length) return;
    fill(figures, table("Clusters", COLUMNS, clusters));
    const pin = (cluster, index) => {
      const size = `${24 + 24 * Math.sqrt(cluster.users / clusters[0].users)}px`;
      const tip = [
        `Cluster ${index + 1}`,
        counted(cluster.users, "user"),
        `Half of them within ${distance(cluster.radius_km)}`,
      ];
      return {
        place: cluster,
        icon: h("i.pin.first", { style: { width: size, height: size } }, COMPACT.format(cluster.users)),
        tip,
      };
    };
    map.show(clusters.map(pin), [[h("i.pin.first"), "Users in a cluster"]]);
    map.frame("clusters", withoutOutliers(clusters.length > 2 ? clusters : [...clusters, ...venues]));
  }

  return { element: card("Where users are", null, map.element, details, nothing), show: unlessSame(show) };
}
