import { useState, type ReactNode } from "react";
import { useRevalidator } from "react-router";
import { api, body } from "../api/client";
import type { components } from "../api/schema";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { LabelledInput } from "../controls/Labelled";
import { Time } from "../controls/Time";
import type { Role } from "./role";
import { RolePicker } from "./RolePicker";
import { ShownOnce } from "./ShownOnce";

type Invitation = components["schemas"]["Invitation"];

interface Props {
  title: string;
  make: () => Promise<Invitation>;
  close: () => void;
  children: ReactNode;
}

function LinkDialog({ title, make, close, children }: Props) {
  const [link, setLink] = useState<Invitation>();
  const { revalidate } = useRevalidator();
  // The browser knows its own origin better than a server behind a proxy does.
  const address = link?.url && `${location.origin}/join${new URL(link.url).hash}`;
  return (
    <Dialog title={link ? `A link for ${link.email}` : title} close={close} wide={Boolean(link)}>
      {link && address ? (
        <ShownOnce label="Link" text={address} close={close}>
          <p>
            Send it to them yourself, since Tenon sends no mail. It works once, until <Time at={link.expires_at} />.
          </p>
        </ShownOnce>
      ) : (
        <ActionForm submit="Make a link" cancel={close} action={() => make().then(setLink).then(revalidate)}>
          {children}
        </ActionForm>
      )}
    </Dialog>
  );
}

export function InviteDialog({ close }: { close: () => void }) {
  const [email, setEmail] = useState("");
  const [role, setRole] = useState<Role>("viewer");
  const make = () => body(api.POST("/invitations", { body: { email, role } }));
  return (
    <LinkDialog title="Invite someone" make={make} close={close}>
      <LabelledInput label="Email" type="email" autoComplete="off" required value={email} set={setEmail} />
      <RolePicker role={role} set={setRole} />
    </LinkDialog>
  );
}

export function ResetDialog({ id, email, close }: { id: string; email: string; close: () => void }) {
  const make = () => body(api.POST("/people/{id}/reset", { params: { path: { id } } }));
  return (
    <LinkDialog title={`Reset the password of ${email}?`} make={make} close={close}>
      <p>You get a link with which they choose a new one. Their password and sessions hold until it is used.</p>
    </LinkDialog>
  );
}
