import { useState, useSyncExternalStore, type ReactNode } from "react";
import { api } from "../api/client";
import { ActionForm } from "../controls/ActionForm";
import { LabelledInput } from "../controls/Labelled";
import { Notice } from "../controls/Notice";
import { Mark } from "./Mark";

/** The frame of what is shown to someone who is not signed in. */
export function Doorway({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className="doorway">
      <div className="card stack">
        <Mark />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

export function SignIn({ done }: { done: () => void }) {
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  return (
    <ActionForm submit="Sign in" action={() => api.POST("/session", { body: { email, password } }).then(done)}>
      <LabelledInput
        label="Email"
        type="email"
        autoComplete="username"
        required
        autoFocus
        value={email}
        set={setEmail}
      />
      <LabelledInput
        label="Password"
        type="password"
        autoComplete="current-password"
        required
        value={password}
        set={setPassword}
      />
      <p className="help">Lost your password? An admin can make you a link for a new one.</p>
    </ActionForm>
  );
}

// A newer link pasted over an older one changes only the fragment, and loads no page.
function onHashChange(notify: () => void) {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

export function useLinkToken(): string {
  return useSyncExternalStore(onHashChange, () => location.hash.slice(1));
}

export function NewPassword(props: { label: string; value: string; set: (text: string) => void; autoFocus?: boolean }) {
  return (
    <LabelledInput
      help="At least 8 characters."
      type="password"
      autoComplete="new-password"
      required
      minLength={8}
      {...props}
    />
  );
}

export function SetUp({ done }: { done: () => void }) {
  const token = useLinkToken();
  const [invited, setInvited] = useState(false);
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  // An admin key can invite people before any person is an admin.
  if (!token && invited) return <SignIn done={done} />;
  if (!token) {
    return (
      <>
        <Notice tone="info">
          This server has no admin yet. Open the setup link that <code>tenon serve</code> printed when it started.
        </Notice>
        <button className="link" onClick={() => setInvited(true)}>
          I have an account
        </button>
      </>
    );
  }
  return (
    <ActionForm
      submit="Create admin"
      action={() => api.POST("/setup", { body: { token, email, password } }).then(done)}
    >
      <p>Make the first admin of this server. The account stays on this server, and no mail is sent.</p>
      <LabelledInput
        label="Email"
        type="email"
        autoComplete="username"
        required
        autoFocus
        value={email}
        set={setEmail}
      />
      <NewPassword label="Password" value={password} set={setPassword} />
    </ActionForm>
  );
}
