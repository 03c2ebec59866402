import { useEffect } from "react";
import { NavLink, useMatch } from "react-router";
import { usePolling } from "../controls/usePolling";
import { readInbox, useInbox } from "./inbox";

/** The way to the inbox, with the count of what waits there. It keeps the inbox fresh. */
export function InboxLink() {
  const count = useInbox(({ questions }) => questions?.length ?? 0);
  const more = useInbox((inbox) => inbox.more);
  const open = Boolean(useMatch("/inbox/*"));
  useEffect(() => void readInbox(), [open]);
  usePolling(() => readInbox(), open ? 4000 : 20_000);
  const text = count > 99 ? "99+" : `${count}${more ? "+" : ""}`;
  return (
    <NavLink to="/inbox" aria-label={count > 0 ? `Inbox, ${text} waiting` : undefined}>
      Inbox{count > 0 && <span className="inbox-count">{text}</span>}
    </NavLink>
  );
}
