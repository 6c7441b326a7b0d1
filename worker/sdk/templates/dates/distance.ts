import { DateTime } from "luxon";

/** The largest unit, rounded where pendulum rounds it. */
function describeAmount(from: DateTime, to: DateTime): string {
  const distance = to.diff(from, ["years", "months", "days", "hours", "minutes", "seconds"]);
  const { years, months, days, hours, minutes, seconds } = distance;
  const counts = {
    year: years > 0 ? years + Number(months > 6) : Number(months === 11 && days > 15),
    month: months > 0 ? months + Number(days >= 27) : 0,
    week: days >= 7 ? Math.round(days / 7) : 0,
    day: days > 0 ? days + Number(hours >= 22) : 0,
    hour: hours,
    minute: minutes,
    second: seconds >= 11 ? Math.floor(seconds) : 0,
  };
  const [unit, count] = Object.entries(counts).find(([, amount]) => amount > 0) ?? ["second", "a few"];
  return `${count} ${unit}${count === 1 ? "" : "s"}`;
}

/** As in "3 weeks before", or "2 hours ago" when there is nothing else to compare with. */
export function describeDistance(at: DateTime, other: DateTime | undefined, absolute = false): string {
  const since = other ?? DateTime.utc();
  const amount = at > since ? describeAmount(since, at) : describeAmount(at, since);
  if (absolute) return amount;
  if (other) return `${amount} ${at > since ? "after" : "before"}`;
  return at > since ? `in ${amount}` : `${amount} ago`;
}
