import { labelOf } from "../form/setting";
import { asText, isList, isObject, prettyJson, toJson, type JsonObject } from "../json";

/** An HTTP request in its usual shape, with no part left out. */
export function httpText({ method, url, headers, body, text, ...rest }: JsonObject): string {
  const lines = Object.entries({ ...(isObject(headers) ? headers : {}), ...rest }).map(
    ([k, v]) => `${k}: ${asText(v)}`,
  );
  const content = body === undefined ? asText(text) : prettyJson(body);
  return [`${asText(method)} ${asText(url)}`, ...lines, ...(content ? ["", content] : [])].join("\n");
}

export interface Part {
  key: string;
  /** One for a value, or one for each entry of a list. */
  lines: string[];
  /** Text of some length is a passage. JSON, and text that is indented, are set in a fixed width. */
  shape: "short" | "passage" | "fixed";
}

const isShort = (value: unknown) => !isObject(value) && !isList(value) && /^.{0,72}$/.test(asText(value));

/** A request of any other kind, part by part, in its own order. The shape of a value decides how it is shown. */
export function partsOf(request: JsonObject): Part[] {
  const line = (value: unknown) => (typeof value === "string" && value.trim() ? value : toJson(value));
  return Object.entries(request).map(([key, value]) => {
    if (isShort(value)) return { key, lines: [line(value)], shape: "short" };
    if (typeof value === "string")
      return { key, lines: [value], shape: /^[ \t]+\S/m.test(value) ? "fixed" : "passage" };
    if (isList(value) && value.every(isShort))
      return { key, lines: value.length > 0 ? value.map(line) : ["[]"], shape: "short" };
    return { key, lines: [prettyJson(value)], shape: "fixed" };
  });
}

/** All of a request as it would be sent. */
export function Preview({ request }: { request: unknown }) {
  if (!isObject(request) || (typeof request.method === "string" && typeof request.url === "string")) {
    return (
      <pre tabIndex={0} role="group" aria-label="Request">
        {isObject(request) ? httpText(request) : prettyJson(request)}
      </pre>
    );
  }
  return (
    <dl className="preview" role="group" aria-label="Request">
      {partsOf(request).map(({ key, lines, shape }) => (
        <div key={key} className={shape}>
          <dt>{labelOf(key)}</dt>
          <dd tabIndex={shape === "short" ? undefined : 0}>
            {lines.map((text, i) => (
              <p key={i}>{text}</p>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}
