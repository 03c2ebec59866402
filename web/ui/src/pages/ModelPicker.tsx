import { useEffect, useId, useState } from "react";
import type { Connection } from "../api/contract";
import { Labelled, LabelledInput } from "../controls/Labelled";
import { messageOf } from "../controls/useAction";
import { may } from "../team/role";
import { isForModel } from "./connectionDraft";
import { testConnection } from "./ConnectionTest";

/** Chooses a model as connection/name. It asks the connection's server which it has. */
export function ModelPicker({
  connections,
  set,
}: {
  connections: readonly Connection[];
  set: (model: string) => void;
}) {
  const names = connections.filter(({ type }) => isForModel(type)).map(({ name }) => name);
  const [connection, setConnection] = useState(names[0] ?? "");
  const [typed, setTyped] = useState<string>();
  const [listed, setListed] = useState<{ of: string; names?: string[]; problem?: string }>();
  const list = useId();
  const found = listed?.of === connection ? listed : undefined;
  // Among many, the first is as likely to make pictures as to chat.
  const name = typed ?? (found?.names?.length === 1 ? found.names[0] : undefined) ?? "";

  useEffect(() => set(`${connection}/${name.trim()}`), [set, connection, name]);
  useEffect(() => {
    if (!may("admin")) return;
    testConnection(connection).then(
      ({ ok, names, message }) => setListed({ of: connection, names, problem: ok ? undefined : message }),
      (error: unknown) => setListed({ of: connection, problem: messageOf(error) }),
    );
  }, [connection]);

  const examples = found?.names?.slice(0, 3).join(", ");
  return (
    <>
      <div className="columns">
        <Labelled label="Connection">
          {(tied) => (
            <select {...tied} value={connection} onChange={({ target }) => setConnection(target.value)}>
              {names.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          )}
        </Labelled>
        <LabelledInput
          label="Model"
          list={list}
          required
          autoComplete="off"
          placeholder={examples ?? "Its name there"}
          value={name}
          set={setTyped}
        />
      </div>
      <datalist id={list}>
        {found?.names?.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {found?.problem && <p className="problem warn">Its models could not be listed. {found.problem}</p>}
    </>
  );
}
