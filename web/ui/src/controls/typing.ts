const fields = "textarea, [contenteditable=true], input:not([type=checkbox], [type=radio], [type=file])";

/** The text field that has the focus, if one does. */
export function typingField(): Element | undefined {
  return document.activeElement?.closest(fields) ?? undefined;
}
