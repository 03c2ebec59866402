import { Upload } from "lucide-react";
import { useRef, useState } from "react";
import { useNavigate } from "react-router";
import { graphAddress } from "../addresses";
import { importGraph, parseFile } from "../api/graphs";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { LabelledInput } from "../controls/Labelled";
import { Toast } from "../controls/Toast";
import { useAction } from "../controls/useAction";
import { asText, at } from "../json";
import { forgetTrial } from "../try/trial";

const maxSize = 2 * 1024 * 1024;

/** Makes a graph of a YAML or JSON file. It never replaces one. */
export function ImportGraph() {
  const navigate = useNavigate();
  const input = useRef<HTMLInputElement>(null);
  const [chosen, setChosen] = useState<{ file: File; name: string }>();
  const { error, start, dismiss } = useAction();
  const close = () => setChosen(undefined);

  async function read(file: File) {
    if (file.size > maxSize) throw new Error(`${file.name} is larger than 2 MiB, which no graph is.`);
    setChosen({ file, name: asText(at(await parseFile(file), "name")) || file.name.replace(/\..*/, "") });
  }

  async function store(file: File, name: string) {
    await importGraph(name, file);
    forgetTrial(name);
    await navigate(graphAddress(name));
  }

  return (
    <>
      <button onClick={() => input.current?.click()}>
        <Upload /> Import
      </button>
      <input
        ref={input}
        type="file"
        accept=".yaml,.yml,.json"
        hidden
        onChange={({ target }) => {
          const [file] = target.files ?? [];
          target.value = "";
          if (file) start(() => read(file));
        }}
      />
      {chosen && (
        <Dialog title={`Import ${chosen.file.name}`} close={close}>
          <ActionForm submit="Import" action={() => store(chosen.file, chosen.name.trim())} cancel={close}>
            <LabelledInput
              label="Name"
              help="It becomes a new draft. Connections are not in the file, so add those that it names."
              required
              pattern="\s*[^\s.\/]+\s*"
              title="Letters, digits, - and _"
              value={chosen.name}
              set={(name) => setChosen({ ...chosen, name })}
            />
          </ActionForm>
        </Dialog>
      )}
      <Toast message={error} dismiss={dismiss} />
    </>
  );
}
