import { Paperclip, X } from "lucide-react";
import { useId, useRef } from "react";
import { filesIn, upload, type FileValue } from "../api/files";
import { FileLinks } from "../controls/FileLinks";
import { Notice } from "../controls/Notice";
import { useAction } from "../controls/useAction";
import type { FileField } from "../document/sampleFiles";
import { at, isList, isObject, withKey } from "../json";

interface Props {
  fields: readonly FileField[];
  input: unknown;
  /** Changes the input as it is by then. It throws if that is not JSON. */
  edit: (change: (input: unknown) => unknown) => void;
  /** Is told of each upload as it begins. */
  track: (uploading: Promise<unknown>) => void;
}

function withValue(input: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  if (input != null && !isObject(input)) throw new Error("The input must be an object, to add a file to it.");
  return withKey(input, key, withValue(at(input, key), rest, value));
}

function withFiles(input: unknown, { path, many }: FileField, files: FileValue[]): unknown {
  const present = at(input, ...path);
  return withValue(input, path, many ? [...(isList(present) ? present : []), ...files] : files[0]);
}

/** Puts a file under the first free key of file, file2, and so on. */
function withLooseFile(input: unknown, file: FileValue): unknown {
  let key = "file";
  for (let n = 2; at(input, key) !== undefined; n++) key = `file${n}`;
  return withValue(input, [key], file);
}

/** Uploads files, and writes their values into the input: a picker for each file in the schema, or else one for any. */
export function InputFiles({ fields, ...shared }: Props) {
  if (fields.length === 0) return <Picker {...shared} />;
  return fields.map((field) => <Picker key={field.path.join("\n")} field={field} {...shared} />);
}

function Picker({ field, input, edit, track }: Omit<Props, "fields"> & { field?: FileField }) {
  const id = useId();
  const chooser = useRef<HTMLInputElement>(null);
  const { busy, error, start } = useAction();
  const held = field ? at(input, ...field.path) : input;
  const name = field && (field.path.join(".") || "File");
  async function add(chosen: File[]) {
    const files = await Promise.all(chosen.map(upload));
    edit((now) => (field ? withFiles(now, field, files) : files.reduce(withLooseFile, now)));
  }
  function choose(control: HTMLInputElement) {
    const chosen = [...(control.files ?? [])];
    control.value = ""; // Or choosing the same file again would be no change.
    if (chosen.length === 0) return;
    const adding = add(chosen);
    track(adding);
    start(() => adding);
  }
  return (
    <div className="field" role="group" aria-labelledby={field && id} aria-label={field ? undefined : "Files"}>
      {field && (
        <div className="field-name">
          <label id={id}>{name}</label>
          {field.required && <span className="faint">required</span>}
        </div>
      )}
      <div className="file-picker">
        <input ref={chooser} type="file" hidden multiple={field?.many ?? true} onChange={(e) => choose(e.target)} />
        <button type="button" className="small" aria-disabled={busy} onClick={() => busy || chooser.current?.click()}>
          <Paperclip />
          {busy ? "Uploading…" : field?.many === false ? "Choose a file" : "Add files"}
        </button>
        <FileLinks value={held} />
        {field && filesIn(held).length > 0 && (
          <button
            type="button"
            className="icon"
            aria-label={`Clear ${name}`}
            onClick={() => edit((now) => withValue(now, field.path, field.many ? [] : undefined))}
          >
            <X />
          </button>
        )}
      </div>
      {field?.description && <p className="help">{field.description}</p>}
      {error && <Notice tone="bad">{error}</Notice>}
    </div>
  );
}
