import { Link } from "react-router";
import { graphAddress } from "../addresses";
import { Section } from "../controls/Section";
import { useDraft } from "../editor/draft";
import { Cases } from "./Cases";

/** Where to go once a scripted run has ended. */
export function NextSteps() {
  const { name, cases } = useDraft((draft) => draft.stored);
  const save = useDraft((draft) => draft.save);
  return (
    <Section title="What next">
      <p>
        <Link to="/">Go to the start page</Link> to connect a model and run a graph of your own, or{" "}
        <Link to={graphAddress(name)}>open this one in the editor</Link>. Or play a case:
      </p>
      <Cases graph={name} cases={cases} before={save} />
    </Section>
  );
}
