// Hours of the week, from 0 on Monday at midnight to 167, by the clocks of a time zone.

export const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
export const WEEK_HOURS = 168;

const [MINUTE, HOUR] = [60_000, 3_600_000];

export function hourText(hour) {
  return `${DAYS[Math.floor(hour / 24)]} ${String(hour % 24).padStart(2, "0")}:00`;
}

/** Returns what the zone's clocks say at a time. */
export function clockOf(timeZone) {
  const fields = { weekday: "long", hour: "numeric", minute: "numeric", hourCycle: "h23" };
  const format = new Intl.DateTimeFormat("en", { timeZone, ...fields });
  return (time) => {
    const parts = Object.fromEntries(format.formatToParts(time).map(({ type, value }) => [type, value]));
    return { hour: DAYS.indexOf(parts.weekday) * 24 + Number(parts.hour), minute: Number(parts.minute) };
  };
}

/** When that hour next begins. Two weeks are searched, since a change to summer time skips an hour. */
export function nextTime(hour, timeZone) {
  const [clock, now] = [clockOf(timeZone), Date.now()];
  const start = now - (now % MINUTE) - clock(now).minute * MINUTE;
  const coming = Array.from({ length: 2 * WEEK_HOURS }, (_, ahead) => new Date(start + (ahead + 1) * HOUR));
  return coming.find((time) => clock(time).hour === hour)?.toISOString();
}
