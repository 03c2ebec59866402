package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"tenon/graph"
)

// secretsFlag gives a run its own tokens. It takes none on the command line, which other users of a machine can read.
type secretsFlag struct {
	Secrets string `env:"TENON_SECRETS" placeholder:"@FILE" help:"The run's own tokens, as a JSON object by connection. @- reads stdin. The variable may hold the JSON itself."`
}

// secrets reads the flag. No error quotes what it read.
func (f secretsFlag) secrets() (secrets map[string]string, err error) {
	text := []byte(f.Secrets)
	switch path, isFile := strings.CutPrefix(f.Secrets, "@"); {
	case f.Secrets == "":
		return nil, nil
	case f.Secrets == "@-":
		text, err = io.ReadAll(os.Stdin)
	case isFile:
		text, err = os.ReadFile(path)
	case f.Secrets != os.Getenv("TENON_SECRETS"):
		return nil, badUsage(errors.New("--secrets takes @FILE or @-, since others can read a command line; or put the JSON in TENON_SECRETS"))
	}
	if err == nil {
		text, err = graph.Text(text)
	}
	if err != nil {
		return nil, badUsage(fmt.Errorf("cannot read --secrets: %w", err))
	}
	if json.Unmarshal(text, &secrets) != nil {
		return nil, badUsage(errors.New(`--secrets (TENON_SECRETS) must be a JSON object of texts, such as {"desk": "the-token"}`))
	}
	return secrets, nil
}
