import { useState } from "react";
import { useLoaderData, useRevalidator } from "react-router";
import { api, body } from "../api/client";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { LabelledInput } from "../controls/Labelled";
import { Notice } from "../controls/Notice";
import { ThemeChoice } from "../controls/ThemeChoice";
import { Time } from "../controls/Time";
import { Toast } from "../controls/Toast";
import { useAction } from "../controls/useAction";
import { NewPassword } from "../pages/Doorway";
import { browserName } from "./browserName";
import { useMe } from "./role";
import { RoleBadge } from "./RolePicker";

export function loader() {
  return body(api.GET("/account/sessions"));
}

export function Component() {
  const { sessions } = useLoaderData<typeof loader>();
  const { email, role } = useMe();
  const [password, setPassword] = useState<"changing" | "changed">();
  const { revalidate } = useRevalidator();
  const { error, start, dismiss } = useAction();
  const end = (id: string) =>
    start(() => api.DELETE("/account/sessions/{id}", { params: { path: { id } } }).finally(() => void revalidate()));
  return (
    <main className="page team">
      <title>Your account · Tenon</title>
      <section aria-label="Your account">
        <header className="page-title">
          <div>
            <h1>Your account</h1>
            <p>
              {email} <RoleBadge role={role} />
            </p>
          </div>
          <button onClick={() => setPassword("changing")}>Change password</button>
        </header>
        <div role="status">
          {password === "changed" && (
            <Notice tone="good">Your password is changed, and your other sessions have ended.</Notice>
          )}
        </div>
      </section>
      <section aria-label="Appearance">
        <header className="page-title">
          <div>
            <h2>Appearance</h2>
            <p>The theme of this browser.</p>
          </div>
          <ThemeChoice />
        </header>
      </section>
      <section aria-label="Sessions">
        <header className="page-title">
          <div>
            <h2>Where you are signed in</h2>
            <p>A session lasts 30 days. If you do not know one, change your password.</p>
          </div>
        </header>
        <ul className="rows">
          {sessions.map(({ id, current, browser, address, created_at }) => (
            <li key={id}>
              <div>
                <b>{browserName(browser)}</b>
                {created_at && (
                  <p className="help">
                    From {address}, since <Time at={created_at} />
                  </p>
                )}
              </div>
              {current ? (
                <span className="badge good">this browser</span>
              ) : (
                <button onClick={() => end(id)}>End session</button>
              )}
            </li>
          ))}
        </ul>
      </section>
      {password === "changing" && (
        <PasswordDialog
          close={() => setPassword(undefined)}
          done={() => revalidate().then(() => setPassword("changed"))}
        />
      )}
      <Toast message={error} dismiss={dismiss} />
    </main>
  );
}

function PasswordDialog({ close, done }: { close: () => void; done: () => Promise<void> }) {
  const [current, setCurrent] = useState("");
  const [next, setNext] = useState("");
  const change = () => api.PUT("/account/password", { body: { current, new: next } }).then(done);
  return (
    <Dialog title="Change your password" close={close}>
      <ActionForm submit="Change password" action={change} cancel={close}>
        <LabelledInput
          label="Current password"
          type="password"
          autoComplete="current-password"
          required
          value={current}
          set={setCurrent}
        />
        <NewPassword label="New password" value={next} set={setNext} />
      </ActionForm>
    </Dialog>
  );
}
