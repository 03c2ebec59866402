// Programs that run a graph's latest version with an API key, and wait for it. Neither needs a package.
import { runsUrl } from "../editor/curl";
import { isList, isNumber, isObject, prettyJson, toJson } from "../json";

function indented(text: string, by: string): string {
  return text.replaceAll("\n", `\n${by}`);
}

/** JSON's strings and numbers are Python's too. */
function pythonLiteral(value: unknown): string {
  if (value === true || value === false) return value ? "True" : "False";
  if (!isList(value) && !isObject(value)) return value == null ? "None" : toJson(value);
  const [open, close] = isList(value) ? "[]" : "{}";
  const items = isList(value)
    ? value.map(pythonLiteral)
    : Object.entries(value).map(([key, inner]) => `${toJson(key)}: ${pythonLiteral(inner)}`);
  const line = `${open}${items.join(", ")}${close}`;
  return line.length < 72 ? line : `${open}\n    ${indented(items.join(",\n"), "    ")},\n${close}`;
}

export function pythonSnippet(origin: string, graph: string, input: unknown): string {
  return `import json, os, urllib.request

body = ${pythonLiteral({ input })}
request = urllib.request.Request(
    ${toJson(`${runsUrl(origin, graph)}?wait=30s`)},
    data=json.dumps(body).encode(),
    headers={
        "Authorization": "Bearer " + os.environ["TENON_API_KEY"],
        "Content-Type": "application/json",
    },
)
with urllib.request.urlopen(request) as response:
    run = json.load(response)
print(run["status"], run["output"])`;
}

/** Whether a literal in JavaScript would lose some of it: digits of a number, or a key named __proto__. */
function beyondLiterals(value: unknown): boolean {
  if (isObject(value)) return Object.hasOwn(value, "__proto__") || Object.values(value).some(beyondLiterals);
  return isList(value) ? value.some(beyondLiterals) : isNumber(value) && typeof value !== "number";
}

export function javascriptSnippet(origin: string, graph: string, input: unknown): string {
  const body = beyondLiterals(input)
    ? toJson(toJson({ input }))
    : `JSON.stringify(${indented(prettyJson({ input }), "  ")})`;
  return `const response = await fetch(${toJson(`${runsUrl(origin, graph)}?wait=30s`)}, {
  method: "POST",
  headers: {
    Authorization: \`Bearer \${process.env.TENON_API_KEY}\`,
    "Content-Type": "application/json",
  },
  body: ${body},
});
const run = await response.json();
if (!response.ok) throw new Error(run.detail);
console.log(run.status, run.output);`;
}
