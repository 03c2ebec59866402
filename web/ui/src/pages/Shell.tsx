import { Link, NavLink, Outlet } from "react-router";
import { api } from "../api/client";
import { Toast } from "../controls/Toast";
import { useAction } from "../controls/useAction";
import { InboxLink } from "../inbox/InboxLink";
import { Mark } from "./Mark";

/** The frame of the pages that are about no one graph. */
export function Shell() {
  const { error, start, dismiss } = useAction();
  const signOut = () => start(() => api.DELETE("/session").then(() => location.assign("/")));
  return (
    <>
      <header className="bar">
        <Link to="/" className="brand">
          <Mark /> <b>Tenon</b>
        </Link>
        <nav aria-label="Main">
          <NavLink to="/" end>
            Graphs
          </NavLink>
          <NavLink to="/runs">Runs</NavLink>
          <InboxLink />
          <NavLink to="/connections">Connections</NavLink>
          <NavLink to="/keys">API keys</NavLink>
        </nav>
        <button className="quiet" onClick={signOut}>
          Sign out
        </button>
      </header>
      <Outlet />
      <Toast message={error} dismiss={dismiss} />
    </>
  );
}
