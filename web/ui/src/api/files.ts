// Files as values: what stands for one in a run, and how its bytes come and go.
import { isList, isObject } from "../json";
import { api, body, prefix } from "./client";
import type { components } from "./schema";

export type FileValue = components["schemas"]["File"];

const maxSize = 25 * 1024 * 1024;

export function isFile(value: unknown): value is FileValue {
  if (!isObject(value)) return false;
  const { name, size, digest } = value;
  return (
    typeof name === "string" && typeof size === "number" && typeof digest === "string" && /^[0-9a-f]{64}$/.test(digest)
  );
}

function everyFile(value: unknown): FileValue[] {
  if (isFile(value)) return [value];
  return (isList(value) ? value : isObject(value) ? Object.values(value) : []).flatMap(everyFile);
}

export function downloadAddress({ digest, name }: FileValue): string {
  return `${prefix}/files/${digest}?${new URLSearchParams({ name }).toString()}`;
}

/** The files at any depth of a value, each once. */
export function filesIn(value: unknown): FileValue[] {
  return [...new Map(everyFile(value).map((file) => [downloadAddress(file), file])).values()];
}

export async function upload(file: File): Promise<FileValue> {
  // A browser reports a refusal that comes in mid-upload as a lost connection.
  if (file.size > maxSize) throw new Error(`${file.name} is larger than 25 MiB.`);
  return body(
    api.POST("/files", {
      params: { query: { name: file.name } },
      headers: { "Content-Type": file.type || "application/octet-stream" },
      // The generated client types bytes as a string, so they come from the serializer.
      body: "",
      bodySerializer: () => file,
    }),
  );
}
