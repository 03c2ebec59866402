import { useState } from "react";
import { api, body } from "../api/client";
import { Notice } from "../controls/Notice";
import { useLoaded } from "../controls/useLoaded";
import { sampleOf } from "../document/sample";
import { useDraft, useDraftStore } from "../editor/draft";
import { unparsedIn } from "../try/inputs";
import { useTrial } from "../try/useTrial";
import { ApiWay, ChatWay, McpWay, StreamWay } from "./Calls";
import { hasTrigger } from "./entry";
import { KeyMaker } from "./KeyMaker";
import { ScheduleWay } from "./ScheduleWay";
import { WebhookWay } from "./WebhookWay";

const views = {
  API: ApiWay,
  Webhook: WebhookWay,
  Schedule: ScheduleWay,
  Streaming: StreamWay,
  Chat: ChatWay,
  MCP: McpWay,
};
type Way = keyof typeof views;

/** Every way to start the graph, each with a command that works as it stands. */
export function Ways({ close }: { close: () => void }) {
  const store = useDraftStore();
  const name = useDraft((draft) => draft.stored.name);
  const tried = useTrial(({ input, shown }) => (input === undefined || unparsedIn(input) ? shown?.input : input));
  const [way, setWay] = useState((): Way => {
    const draft = store.getState();
    return hasTrigger(draft, "webhook") ? "Webhook" : hasTrigger(draft, "schedule") ? "Schedule" : "API";
  });
  const { value: facts, error } = useLoaded(() => body(api.GET("/graphs/{name}/ways", { params: { path: { name } } })));
  const View = views[way];
  return (
    <div className="ways stack">
      <div className="way-tabs" role="group" aria-label="Ways in">
        {(Object.keys(views) as Way[]).map((each) => (
          <button key={each} aria-pressed={each === way} onClick={() => setWay(each)}>
            {each}
          </button>
        ))}
      </div>
      <section className="stack" aria-label={way}>
        {error && <Notice tone="bad">{error}</Notice>}
        {facts?.version === 0 && way !== "Schedule" && (
          <Notice tone="info">This starts runs once the graph is published.</Notice>
        )}
        {facts && <View name={name} facts={facts} input={tried ?? sampleOf(facts.schema)} close={close} />}
      </section>
      <div hidden={way === "Webhook" || way === "Schedule"}>
        <KeyMaker graph={name} />
      </div>
    </div>
  );
}
