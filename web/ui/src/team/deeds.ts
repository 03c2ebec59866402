import { capitalised } from "../controls/words";

/** What each action of the audit log says between its actor and its subject. */
export const deeds: Record<string, string> = {
  "graph.published": "published",
  "graph.deleted": "deleted the graph",
  "run.decided": "decided in the run",
  "run.cancelled": "cancelled the run",
  "memory.deleted": "deleted memory of",
  "webhook.rotated": "rotated the webhook of",
  "webhook.secret_set": "set the webhook secret of",
  "webhook.secret_removed": "removed the webhook secret of",
  "connection.saved": "saved the connection",
  "connection.deleted": "deleted the connection",
  "connection.authorized": "authorized the connection",
  "connection.disconnected": "disconnected",
  "key.created": "made the key",
  "key.revoked": "revoked the key",
  "invitation.created": "invited",
  "invitation.revoked": "revoked the link for",
  "person.joined": "joined",
  "person.role_changed": "changed the role of",
  "person.removed": "removed",
  "person.reset_link_made": "made a password link for",
  "person.password_changed": "changed their password",
  "end_user.erased": "erased the data of",
  "secret_key.rotated": "rotated the secret key",
  "session.ended": "ended a session",
};

/** An action as a filter names it. */
export function actionName(action: string): string {
  const words = action.replace(/[._]/g, " ");
  return capitalised(words);
}
