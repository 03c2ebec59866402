import { asText, isObject, prettyJson } from "../json";

/** All of a request as it would be sent: an HTTP one in its usual shape, any other as JSON. */
export function previewText(request: unknown): string {
  if (!isObject(request) || typeof request.url !== "string") return prettyJson(request);
  const { method, url, headers, body, text, ...rest } = request;
  const lines = Object.entries({ ...(isObject(headers) ? headers : {}), ...rest }).map(
    ([k, v]) => `${k}: ${asText(v)}`,
  );
  const content = body === undefined ? asText(text) : prettyJson(body);
  return [`${asText(method)} ${url}`, ...lines, ...(content ? ["", content] : [])].join("\n");
}

export function Preview({ request }: { request: unknown }) {
  return (
    <pre tabIndex={0} role="group" aria-label="Request">
      {previewText(request)}
    </pre>
  );
}
