import { create } from "zustand";
import { api, body, forbidden } from "../api/client";

/** Each may do all that those before it may. */
export const roles = ["viewer", "approver", "builder", "admin"] as const;
export type Role = (typeof roles)[number];

/** Who is signed in. */
export const useMe = create<{ email: string; role: Role }>(() => ({ email: "", role: "viewer" }));

export function covers(role: Role, least: Role): boolean {
  return roles.indexOf(role) >= roles.indexOf(least);
}

/** Whether to show a control that needs this role. The server decides for itself. */
export function useMay(least: Role): boolean {
  return useMe(({ role }) => covers(role, least));
}

/** useMay, for a loader or a store. */
export function may(least: Role): boolean {
  return covers(useMe.getState().role, least);
}

/** Asks the server who is there, and remembers it. */
export async function loadSession() {
  const session = await body(api.GET("/session"));
  if (session.user && session.role) useMe.setState({ email: session.user.email, role: session.role });
  return session;
}

/** Asks again whenever the role may have changed: on a refusal, and on coming back to the tab. It returns how to stop. */
export function followRole(): () => void {
  const stop = new AbortController();
  const ask = () => void loadSession().catch(() => undefined); // The next call that matters will say what is wrong.
  for (const event of ["focus", forbidden]) addEventListener(event, ask, { signal: stop.signal });
  return () => stop.abort();
}
