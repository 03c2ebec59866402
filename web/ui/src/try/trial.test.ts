import { expect, test, vi } from "vitest";
import { useMe } from "../team/role";
import { trialOf } from "./trial";

test("tokens for test runs outlast a change of role, and not of person", () => {
  vi.stubGlobal("sessionStorage", { getItem: () => null });
  useMe.setState({ email: "builder@example.com", role: "builder" });
  trialOf("desk").setState({ secrets: { crm: "token" } });
  useMe.setState({ role: "admin" });
  expect(trialOf("desk").getState().secrets).toEqual({ crm: "token" });
  useMe.setState({ email: "other@example.com" });
  expect(trialOf("desk").getState().secrets).toEqual({});
});
