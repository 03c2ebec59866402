package main

import (
	"bytes"

	"tenon/web"
)

type openAPICommand struct{}

// Run prints the document that a server has at /api/v1/openapi.json.
func (openAPICommand) Run() error {
	document, err := web.OpenAPI()
	if err == nil {
		stdout.printf("%s\n", bytes.TrimSpace(document))
	}
	return err
}
