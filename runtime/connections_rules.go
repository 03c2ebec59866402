package runtime

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"tenon/graph"
	"tenon/nodes"
)

// connectionPurposes has each type of connection.
var connectionPurposes = map[string]nodes.Purpose{
	"openai_compatible": nodes.ForModel,
	"openai":            nodes.ForModel,
	"anthropic":         nodes.ForModel,
	"http":              nodes.ForHTTP,
	"mcp":               nodes.ForMCP,
	"postgres":          nodes.ForSQL,
	"smtp":              nodes.ForMail,
	"slack":             nodes.ForSlack,
}

const connectionNameRule = "a connection's name is up to 64 letters, digits, - and _, and starts with a letter or a digit"

func connectionTypesFor(purpose nodes.Purpose) string {
	types := slices.Sorted(maps.Keys(connectionPurposes))
	return strings.Join(slices.DeleteFunc(types, func(t string) bool { return connectionPurposes[t] != purpose }), " or ")
}

// connectionTexts gives the fields that hold free text, by their keys.
func connectionTexts(conn *nodes.Connection) map[string]*string {
	return map[string]*string{"base_url": &conn.BaseURL, "api_key": &conn.APIKey, "signing_secret": &conn.SigningSecret}
}

// trimConnection drops the space that pasting, or a secret read from a file, leaves around a value.
func trimConnection(conn nodes.Connection) nodes.Connection {
	for _, text := range connectionTexts(&conn) {
		*text = strings.TrimSpace(*text)
	}
	return conn
}

// connectionFaults checks a connection. No message quotes a value.
func connectionFaults(conn nodes.Connection) (faults graph.Problems) {
	fault := func(field, message string) {
		faults = append(faults, graph.Problem{Code: "invalid_value", Field: field, Message: field + " " + message})
	}
	purpose, known := connectionPurposes[conn.Type]
	presets := graph.FormOf(&conn).Properties["preset"].Enum
	switch {
	case !known:
		fault("type", "must be one of "+strings.Join(slices.Sorted(maps.Keys(connectionPurposes)), ", "))
	case conn.Preset != "" && conn.Type != "openai_compatible":
		fault("preset", "is only for the type openai_compatible")
	case conn.Preset != "" && !slices.Contains(presets, conn.Preset):
		fault("preset", "must be one of "+strings.Join(presets, ", "))
	case conn.Price != nil && purpose != nodes.ForModel:
		fault("price", "is only for a model's connection")
	case conn.ContextTokens != 0 && purpose != nodes.ForModel:
		fault("context_tokens", "is only for a model's connection")
	case conn.Price != nil && min(conn.Price.Input, conn.Price.Output) < 0:
		fault("price", "must not be negative")
	case conn.ContextTokens < 0:
		fault("context_tokens", "must not be negative")
	}
	switch address, err := url.Parse(conn.Address()); {
	case conn.BaseURL == "" && conn.APIKey == "" && conn.SigningSecret != "":
		// It only signs, so it has no credential to keep to one origin.
	case purpose == nodes.ForSQL || purpose == nodes.ForMail || conn.Command != "":
	case conn.Address() == "":
		fault("base_url", "is required")
	case err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "":
		fault("base_url", "must be a URL that starts with http:// or https://")
	case address.User != nil:
		fault("base_url", "must hold no user or password: put the credential in api_key")
	}
	if strings.ContainsFunc(conn.APIKey, func(r rune) bool { return r < ' ' || r > '~' }) {
		fault("api_key", "has a line break, or another character that is not printable ASCII")
	}
	switch _, err := webhooks.NewWebhook(conn.SigningSecret); {
	case conn.SigningSecret == "":
	case purpose != nodes.ForHTTP:
		fault("signing_secret", "is only for the type http")
	case err != nil:
		fault("signing_secret", "must be whsec_ followed by base64")
	}
	return faults
}
