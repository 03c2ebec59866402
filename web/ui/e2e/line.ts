import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";

/** A TCP relay on loopback to a test's own server, which the test can cut as a network would. */
export async function startLine(origin: string) {
  const { hostname, port } = new URL(origin);
  const sockets = new Set<Socket>();
  let up = true;
  const server = createServer((near) => {
    const far = connect(Number(port), hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from);
      from.pipe(to);
      from.on("error", () => to.destroy()).on("close", () => sockets.delete(from));
    }
    if (!up) cut();
  });
  function cut() {
    up = false;
    for (const socket of sockets) socket.destroy();
  }
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut,
    mend: () => (up = true),
    close() {
      cut();
      server.close();
    },
  };
}
