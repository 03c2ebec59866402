import type { ComponentProps } from "react";
import { DeleteButton } from "../controls/DeleteButton";
import { useMay } from "../team/role";

/** The button that deletes a memory, for those who may. */
export function Forget(props: ComponentProps<typeof DeleteButton>) {
  return useMay("builder") && <DeleteButton {...props} />;
}
