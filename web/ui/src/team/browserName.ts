// In order, since a User-Agent also names the browsers and systems that it descends from.
const browsers = { Edg: "Edge", OPR: "Opera", "Firefox|FxiOS": "Firefox", "Chrome|CriOS": "Chrome", Safari: "Safari" };
const systems = { "iPhone|iPad": "iOS", Android: "Android", Windows: "Windows", "Mac OS": "macOS", Linux: "Linux" };

/** A User-Agent as a person would say it. */
export function browserName(agent = ""): string {
  const find = (names: Record<string, string>) => Object.entries(names).find(([mark]) => new RegExp(mark).test(agent));
  const known = [find(browsers)?.[1], find(systems)?.[1]].filter(Boolean).join(" on ");
  return known || agent.slice(0, 40) || "A browser";
}
