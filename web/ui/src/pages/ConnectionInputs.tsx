import type { ComponentProps } from "react";
import type { Connection } from "../api/contract";
import { Labelled, LabelledInput } from "../controls/Labelled";
import type { ConnectionDraft } from "./connectionDraft";

/** What each part of the dialog is given. */
export interface Editing {
  draft: ConnectionDraft;
  change: (part: Partial<ConnectionDraft>) => void;
  /** The connection as the server has it. */
  stored?: Connection;
}

type KeyOf<Value> = {
  [K in keyof ConnectionDraft]: Value extends ConnectionDraft[K] ? K : never;
}[keyof ConnectionDraft];

interface Bound<Key> {
  editing: Editing;
  of: Key;
  label: string;
  help?: string;
}

export function Text({ editing, of, ...input }: Bound<KeyOf<string>> & ComponentProps<"input">) {
  return <LabelledInput {...input} value={editing.draft[of]} set={(text) => editing.change({ [of]: text })} />;
}

const kept = "Leave it empty to keep the stored one, unless you change where or how it is sent.";

export function Secret({ help, ...bound }: Bound<"api_key" | "password" | "client_secret" | "signing_secret">) {
  const has = bound.editing.stored?.[`has_${bound.of}`];
  return <Text {...bound} help={has ? kept : help} type="password" autoComplete="new-password" />;
}

export function Tick({ editing, of, label, help }: Bound<KeyOf<boolean>>) {
  return (
    <Labelled label={label} help={help} inline>
      {(control) => (
        <input
          {...control}
          type="checkbox"
          checked={editing.draft[of]}
          onChange={({ target }) => editing.change({ [of]: target.checked })}
        />
      )}
    </Labelled>
  );
}
