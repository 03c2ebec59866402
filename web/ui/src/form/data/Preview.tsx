import { CornerDownRight } from "lucide-react";
import { useEffect, useState } from "react";
import { api, body } from "../../api/client";
import type { components } from "../../api/schema";
import { messageOf } from "../../controls/useAction";
import { parseJson, toJson } from "../../json";
import type { Setting } from "../setting";
import { useLookout, useSeen } from "./lookout";

type Answer = components["schemas"]["Preview"];
type Kind = components["schemas"]["PreviewRequest"]["kind"];

const pauseMs = 200;

/** What a setting renders to with the data on show. A problem of its own comes first, and plain text needs no preview. */
export function Preview({
  kind,
  label,
  value,
  sees = [],
  problems,
}: Pick<Setting, "label" | "value" | "sees" | "problems"> & { kind: Kind }) {
  const written = toJson(value);
  const renders = kind === "expression" ? value != null && value !== "" : written.includes("{{");
  if (!renders || problems.some((problem) => !problem.warning)) return null;
  return <Rendered kind={kind} label={label} written={written} sees={sees.join(" ")} />;
}

function Rendered({ kind, label, written, sees }: { kind: Kind; label: string; written: string; sees: string }) {
  const lookout = useLookout();
  const vantage = useSeen((seen) => seen.vantage);
  const [answer, setAnswer] = useState<Answer>();
  useEffect(() => {
    let current = true;
    async function ask() {
      const { standpoint } = lookout.getState();
      if (!standpoint) return;
      const request = { ...standpoint, kind, value: parseJson(written), sees: sees.split(" ") };
      const next = await body(api.POST("/preview", { body: request })).catch((error: unknown): Answer => ({
        status: "failed",
        value: null,
        message: messageOf(error),
      }));
      if (current) setAnswer(next);
    }
    const timer = setTimeout(() => void ask(), pauseMs);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [lookout, vantage, kind, written, sees]);

  // Before the first run, the tree of data says so once for all fields.
  if (!answer || (answer.status === "no_data" && vantage?.readings.every(({ from }) => from === "none"))) return null;
  const { status, value, message = "" } = answer;
  const isText = typeof value === "string" && value !== "" && kind !== "expression";
  const text = status !== "rendered" ? message : isText ? value : value === null ? "nil" : toJson(value);
  return (
    <div className={`rendered ${status}`} role="note" aria-label={`Preview of ${label}`}>
      <CornerDownRight />
      <span title={text.slice(0, 2000)}>{text.slice(0, 2000)}</span>
    </div>
  );
}
