// The canvas's own URLs. Their routes are in router.tsx.

export function graphAddress(name: string): string {
  return `/graphs/${encodeURIComponent(name)}`;
}

export function runsAddress(name: string): string {
  return `${graphAddress(name)}/runs`;
}

export function runAddress(run: { graph: string; id: string }): string {
  return `${runsAddress(run.graph)}/${run.id}`;
}

/** A run's page, whether or not its graph is stored. */
export function anyRunAddress(id: string): string {
  return `/runs/${encodeURIComponent(id)}`;
}

export function questionAddress(run: string, id: string): string {
  return `/inbox/${run}/${id}`;
}

export function casesAddress(name: string): string {
  return `${graphAddress(name)}/cases`;
}

export function memoryAddress(name: string, user?: string): string {
  return `${graphAddress(name)}/memory${user ? `?user=${encodeURIComponent(user)}` : ""}`;
}

export function versionsAddress(name: string): string {
  return `${graphAddress(name)}/versions`;
}
