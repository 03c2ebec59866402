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
        To run it for real, <Link to={graphAddress(name)}>open it in the editor</Link> and give it your own model and
        addresses. Or play a case:
      </p>
      <Cases graph={name} cases={cases} before={save} />
    </Section>
  );
}
