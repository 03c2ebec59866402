package web

import (
	"context"
	"encoding/json"
	"net/http"

	"tenon/runtime"
)

type readiness struct {
	Status   string `json:"status"`
	Database string `json:"database"`
	Workers  string `json:"workers"`
}

// Ready answers /readyz: 200 while a process can take runs, and else 503. life ends when the process is told to stop.
func Ready(life context.Context, engine *runtime.Engine) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		state, code := readiness{"ok", "ok", "ok"}, http.StatusOK
		if !engine.DatabaseAnswers(r.Context()) {
			state.Database = "unavailable"
		}
		if life.Err() != nil {
			state.Workers = "stopping"
		} else if !engine.Working() {
			state.Workers = "starting"
		}
		if state.Database != "ok" || state.Workers != "ok" {
			state.Status, code = "unavailable", http.StatusServiceUnavailable
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_ = json.NewEncoder(w).Encode(state) // It fails only for a caller that has gone.
	}
}
