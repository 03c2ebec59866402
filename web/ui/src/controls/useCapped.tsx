import { useState } from "react";

/** The start of a list that may be very long, and a button that shows more while there is any. */
export function useCapped<T>(list: readonly T[], first: number) {
  const [limit, setLimit] = useState(first);
  const hidden = list.length - limit;
  const step = Math.min(hidden, 10 * first);
  const more = hidden > 0 && (
    <button className="small more" onClick={() => setLimit(limit + step)}>
      Show {step} more{hidden > step && ` of ${hidden.toLocaleString("en")}`}
    </button>
  );
  return [list.slice(0, limit), more] as const;
}
