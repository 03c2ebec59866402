package main

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
)

// secretsFlag gives a run its own tokens. It takes none on the command line, which other users of a machine can read.
type secretsFlag struct {
	Secrets string `env:"TENON_SECRETS" placeholder:"@FILE" help:"The run's own tokens, as a JSON object by connection. @- reads stdin. The variable may hold the JSON itself."`
}

// secrets reads the flag. No error quotes what it read.
func (f secretsFlag) secrets() (secrets map[string]string, err error) {
	if f.Secrets == "" {
		return nil, nil
	}
	if !strings.HasPrefix(f.Secrets, "@") && f.Secrets != os.Getenv("TENON_SECRETS") {
		return nil, badUsage(errors.New("--secrets takes @FILE or @-, since others can read a command line; or put the JSON in TENON_SECRETS"))
	}
	text, err := readValue("--secrets", f.Secrets)
	if err != nil {
		return nil, err
	}
	if json.Unmarshal(text, &secrets) != nil {
		return nil, badUsage(errors.New(`--secrets (TENON_SECRETS) must be a JSON object of texts, such as {"desk": "the-token"}`))
	}
	return secrets, nil
}
