package web

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
)

type curlCommand struct {
	Command string `json:"command" doc:"A curl command, as a POSIX shell would read it. It is never run."`
}

type curlImport struct {
	Settings map[string]any `json:"settings" doc:"The settings of an http node."`
	Notes    []string       `json:"notes" doc:"What was left out or changed, and what to do about it."`
}

func (s *Server) curlRoutes(api huma.API) {
	op := operation("importCurl", "POST /curl", "Turn a curl command into an http node's settings, and save nothing")
	op.MaxBodyBytes = 1 << 20
	handle(s, api, op, importCurl)
}

func importCurl(context.Context, *struct{ Body curlCommand }) (*reply[curlImport], error) {
	return nil, refuse(http.StatusNotImplemented, "not_implemented", "curl commands cannot be imported yet")
}
