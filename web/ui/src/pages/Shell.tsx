import { Menu } from "lucide-react";
import { Link, NavLink, Outlet } from "react-router";
import { api } from "../api/client";
import { Toast } from "../controls/Toast";
import { useAction } from "../controls/useAction";
import { InboxLink } from "../inbox/InboxLink";
import { covers, useMe } from "../team/role";
import { Mark } from "./Mark";

/** The frame of the pages that are about no one graph. On a narrow screen, all but the first links are in a menu. */
export function Shell() {
  const { email, role } = useMe();
  const { error, start, dismiss } = useAction();
  const signOut = () => start(() => api.DELETE("/session").then(() => location.assign("/")));
  return (
    <>
      <header className="bar shell">
        <Link to="/" className="brand">
          <Mark /> <b>Tenon</b>
        </Link>
        <nav aria-label="Main">
          <NavLink to="/" end>
            Graphs
          </NavLink>
          <NavLink to="/runs">Runs</NavLink>
          <InboxLink />
          <button className="icon shell-opener" aria-label="More" popoverTarget="shell-menu">
            <Menu />
          </button>
          <div
            id="shell-menu"
            className="shell-menu"
            popover="auto"
            onClick={({ currentTarget }) => currentTarget.togglePopover(false)}
          >
            {covers(role, "builder") && <NavLink to="/connections">Connections</NavLink>}
            <NavLink to="/keys">API keys</NavLink>
            {role === "admin" && <NavLink to="/people">People</NavLink>}
            {role === "admin" && <NavLink to="/audit">Audit log</NavLink>}
            <NavLink to="/account" className="shell-me" title="Your account">
              {email}
            </NavLink>
            <button className="quiet" onClick={signOut}>
              Sign out
            </button>
          </div>
        </nav>
      </header>
      <Outlet />
      <Toast message={error} dismiss={dismiss} />
    </>
  );
}
