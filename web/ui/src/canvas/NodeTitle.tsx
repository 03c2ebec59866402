import { contentsOf } from "../document/bodies";
import { own } from "../json";
import { PinMark } from "../try/PinMark";
import { useScene, type Scene } from "./scene";
import { TypeIcon } from "./TypeIcon";

export function typeAt(scene: Scene, path: string) {
  const name = contentsOf(scene).nodes.get(path)?.type;
  return scene.types.find((type) => type.name === name);
}

/** A node's icon, id and kind. */
export function NodeTitle({ path }: { path: string }) {
  const id = useScene((scene) => contentsOf(scene).nodes.get(path)?.id);
  const typeName = useScene((scene) => contentsOf(scene).nodes.get(path)?.type);
  const type = useScene((scene) => typeAt(scene, path));
  const outline = useScene((scene) => own(scene.report.nodes, path));
  const role = outline?.terminal
    ? "terminal tool"
    : outline?.takes_tools
      ? "tool"
      : outline?.writes
        ? "write tool"
        : "read tool";
  return (
    <header>
      <TypeIcon type={type} />
      <div>
        <strong title={id}>{id}</strong>
        <span>{[type?.title ?? typeName, outline?.is_tool && role].filter(Boolean).join(" · ")}</span>
      </div>
      <PinMark path={path} />
    </header>
  );
}
