import { api, body } from "./client";

export function getRun(id: string) {
  return body(api.GET("/runs/{id}", { params: { path: { id } } }));
}

export function cancelRun(id: string) {
  return api.POST("/runs/{id}/cancel", { params: { path: { id } } });
}
