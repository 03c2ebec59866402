import { KeyRound, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { useLoaderData, useNavigate, useRevalidator } from "react-router";
import { api, body } from "../api/client";
import type { components } from "../api/schema";
import { ActionForm } from "../controls/ActionForm";
import { DeleteButton } from "../controls/DeleteButton";
import { Dialog } from "../controls/Dialog";
import { Notice } from "../controls/Notice";
import { Time } from "../controls/Time";
import { InviteDialog, ResetDialog } from "./LinkDialogs";
import { loadSession, useMe } from "./role";
import { RoleBadge, RolePicker } from "./RolePicker";

type Person = components["schemas"]["Person"];

export async function loader() {
  const [{ people }, { invitations }] = await Promise.all([body(api.GET("/people")), body(api.GET("/invitations"))]);
  return { people, invitations };
}

export function Component() {
  const { people, invitations } = useLoaderData<typeof loader>();
  const [inviting, setInviting] = useState(false);
  const admins = people.filter(({ role }) => role === "admin").length;
  return (
    <main className="page team">
      <title>People · Tenon</title>
      <section aria-label="People">
        <header className="page-title">
          <div>
            <h1>People</h1>
            <p>Everyone here sees every graph and run. A role says what else they may do.</p>
          </div>
          <button className="primary" onClick={() => setInviting(true)}>
            <Plus /> Invite
          </button>
        </header>
        <ul className="rows">
          {people.map((person) => (
            <PersonRow key={person.id} person={person} lastAdmin={person.role === "admin" && admins === 1} />
          ))}
        </ul>
      </section>
      {invitations.length > 0 && (
        <section aria-label="Open links">
          <header className="page-title">
            <h2>Open links</h2>
          </header>
          <ul className="rows">
            {invitations.map(({ id, email, role, reset, created_by, expires_at }) => (
              <li key={id}>
                <div>
                  <b>{email}</b>
                  <p className="help">
                    From {created_by}, good until <Time at={expires_at} />
                  </p>
                </div>
                {reset ? <span className="badge warn">new password</span> : <RoleBadge role={role} />}
                <DeleteButton
                  verb="Revoke"
                  name={`the link for ${email}`}
                  consequence="It stops working. You can make another."
                  action={() => api.DELETE("/invitations/{id}", { params: { path: { id } } })}
                />
              </li>
            ))}
          </ul>
        </section>
      )}
      {inviting && <InviteDialog close={() => setInviting(false)} />}
    </main>
  );
}

function PersonRow({ person, lastAdmin }: { person: Person; lastAdmin: boolean }) {
  const { id, email, role, created_at } = person;
  const mine = useMe((me) => me.email === email);
  const [open, setOpen] = useState<"role" | "reset">();
  const close = () => setOpen(undefined);
  return (
    <li>
      <div>
        <b>{email}</b> {mine && <span className="faint">(you)</span>}
        <p className="help">
          {lastAdmin && "The only admin. "}Joined <Time at={created_at} />
        </p>
      </div>
      <RoleBadge role={role} />
      <span className="team-tools">
        {!lastAdmin && (
          <button
            className="icon"
            aria-label={`Change the role of ${email}`}
            title="Change role"
            onClick={() => setOpen("role")}
          >
            <Pencil />
          </button>
        )}
        {!mine && (
          <>
            <button
              className="icon"
              aria-label={`Reset the password of ${email}`}
              title="Reset password"
              onClick={() => setOpen("reset")}
            >
              <KeyRound />
            </button>
            <DeleteButton
              verb="Remove"
              name={email}
              consequence="They are signed out at once, and their API keys stop working. Graphs and runs stay."
              action={() => api.DELETE("/people/{id}", { params: { path: { id } } })}
            />
          </>
        )}
      </span>
      {open === "role" && <RoleDialog person={person} mine={mine} close={close} />}
      {open === "reset" && <ResetDialog id={id} email={email} close={close} />}
    </li>
  );
}

function RoleDialog({ person, mine, close }: { person: Person; mine: boolean; close: () => void }) {
  const [role, setRole] = useState(person.role);
  const { revalidate } = useRevalidator();
  const navigate = useNavigate();
  const leaving = mine && role !== "admin";
  async function save() {
    await api.PUT("/people/{id}/role", { params: { path: { id: person.id } }, body: { role } });
    await (leaving ? loadSession().then(() => navigate("/")) : revalidate());
    close();
  }
  return (
    <Dialog title={`The role of ${person.email}`} close={close}>
      <ActionForm submit="Change role" action={save} cancel={close}>
        <RolePicker role={role} set={setRole} />
        <p className="help">It holds at once. Their API keys can do no more than they can.</p>
        {leaving && <Notice tone="warn">Only another admin can make you an admin again.</Notice>}
      </ActionForm>
    </Dialog>
  );
}
