import type { ComponentProps } from "react";
import { DeleteButton } from "../controls/DeleteButton";
import { useMay } from "../team/role";

/** A DeleteButton, for those who may delete memory. */
export function ForgetButton(props: ComponentProps<typeof DeleteButton>) {
  return useMay("builder") && <DeleteButton {...props} />;
}
