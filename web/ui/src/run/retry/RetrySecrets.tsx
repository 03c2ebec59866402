import type { RetryPreview } from "../../api/contract";
import { Details } from "../../controls/Details";
import { LabelledInput } from "../../controls/Labelled";
import { own } from "../../json";

export type Tokens = Readonly<Record<string, string>>;

interface Props {
  uses: RetryPreview["secrets"];
  tokens: Tokens;
  set: (tokens: Tokens) => void;
}

/** A token for each connection that the retry uses. The run before lost its own when it ended. */
export function RetrySecrets({ uses, tokens, set }: Props) {
  if (uses.length === 0) return null;
  return (
    <Details title="Secrets for this run" open={uses.some(({ required }) => required)}>
      {uses.map(({ connection, required }) => (
        <LabelledInput
          key={connection}
          label={`Token for ${connection}`}
          help={
            required
              ? "The run had a token of its own, which was erased when it ended. Give one again."
              : "Left empty, the connection’s own credential is used."
          }
          type="password"
          autoComplete="new-password"
          required={required}
          value={own(tokens, connection) ?? ""}
          set={(token) => set({ ...tokens, [connection]: token })}
        />
      ))}
    </Details>
  );
}
