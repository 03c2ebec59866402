import { useEffect, useState } from "react";
import { api, body } from "../api/client";
import type { components } from "../api/schema";
import { ActionForm } from "../controls/ActionForm";
import { LabelledInput } from "../controls/Labelled";
import { Notice } from "../controls/Notice";
import { messageOf } from "../controls/useAction";
import { capitalised } from "../controls/words";
import { Doorway, NewPassword, useLinkToken } from "../pages/Doorway";

type Found = { link: components["schemas"]["Invitation"] } | { failure: string };

/** Where an invitation or a link for a new password leads. */
export function Join({ done }: { done: () => void }) {
  const token = useLinkToken();
  return <JoinBy key={token} token={token} done={done} />;
}

function JoinBy({ token, done }: { token: string; done: () => void }) {
  const [found, setFound] = useState<Found>();
  const [password, setPassword] = useState("");
  useEffect(() => {
    body(api.POST("/join/check", { body: { token } })).then(
      (link) => setFound({ link }),
      (error: unknown) => setFound({ failure: messageOf(error) }),
    );
  }, [token]);

  if (!found) return null;
  if ("failure" in found) {
    return (
      <Doorway title="This link does not work">
        <Notice tone="warn">{capitalised(found.failure)}</Notice>
        <a href="/">Sign in, if you have joined already</a>
      </Doorway>
    );
  }
  const { email, role, reset } = found.link;
  return (
    <Doorway title={reset ? "Choose a new password" : "Join your team on Tenon"}>
      <ActionForm
        submit={reset ? "Set password" : "Join"}
        action={() => api.POST("/join", { body: { token, password } }).then(done)}
      >
        <p>
          {reset
            ? "This signs you out everywhere else."
            : `You are invited as ${/^a/.test(role) ? "an" : "a"} ${role}. Choose a password.`}
        </p>
        <LabelledInput label="Email" type="email" autoComplete="username" readOnly value={email} set={() => {}} />
        <NewPassword label="Password" autoFocus value={password} set={setPassword} />
      </ActionForm>
    </Doorway>
  );
}
