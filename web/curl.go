package web

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"tenon/nodes/tool/curl"
)

type curlCommand struct {
	Command string `json:"command" doc:"A curl command, as a POSIX shell would read it. It is never run."`
}

type curlImport struct {
	Settings map[string]any `json:"settings" doc:"The settings of an http node."`
	Notes    []string       `json:"notes" doc:"What was left out or changed, and what to do about it."`
}

func (s *Server) curlRoutes(api huma.API) {
	op := builders(operation("importCurl", "POST /curl", "Turn a curl command into an http node's settings, and save nothing"))
	op.MaxBodyBytes = 1 << 20
	handle(s, api, op, importCurl)
}

func importCurl(_ context.Context, in *struct{ Body curlCommand }) (*reply[curlImport], error) {
	settings, notes, err := curl.Import(in.Body.Command)
	if err != nil {
		return nil, refuse(http.StatusUnprocessableEntity, "invalid_command", "%v", err)
	}
	return &reply[curlImport]{curlImport{Settings: settings, Notes: list(notes)}}, nil
}
