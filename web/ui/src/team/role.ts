import { create } from "zustand";
import { api, body } from "../api/client";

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
