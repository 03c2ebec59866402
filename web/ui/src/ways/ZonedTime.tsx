const day = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  year: "numeric",
  month: "short",
  day: "numeric",
  timeZone: "UTC",
});

/** A time on the clock of the offset that it is written with, since the browser may not know the server's zones. */
export function ZonedTime({ at }: { at: string }) {
  const [date, clock, offset] = [at.slice(0, 10), at.slice(11, 19), at.slice(19)];
  return (
    <time dateTime={at} className="zoned">
      {day.format(new Date(date))}, {clock.replace(/:00$/, "")} {offset !== "Z" && <small>UTC{offset}</small>}
    </time>
  );
}
