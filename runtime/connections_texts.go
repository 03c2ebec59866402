package runtime

import (
	"maps"
	"slices"
	"strings"

	"tenon/nodes"
)

// connectionTexts gives the fields that hold one free text, by their keys.
func connectionTexts(c *nodes.Connection) map[string]*string {
	return map[string]*string{
		"base_url": &c.BaseURL, "api_key": &c.APIKey, "signing_secret": &c.SigningSecret, "username": &c.Username, "password": &c.Password,
		"from": &c.From, "command": &c.Command, "auth_name": &c.AuthName, "token_url": &c.TokenURL, "authorize_url": &c.AuthorizeURL,
		"client_id": &c.ClientID, "client_secret": &c.ClientSecret, "scope": &c.Scope,
	}
}

// mapTexts returns a copy of a connection with each free text changed, always in one order. An empty list or map becomes nil.
func mapTexts(conn nodes.Connection, change func(field, text string) string) nodes.Connection {
	texts := connectionTexts(&conn)
	for _, field := range slices.Sorted(maps.Keys(texts)) {
		*texts[field] = change(field, *texts[field])
	}
	var args []string
	for _, arg := range conn.Args {
		args = append(args, change("args", arg))
	}
	values := func(field string, given map[string]string) map[string]string {
		if len(given) == 0 {
			return nil
		}
		changed := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(given)) {
			changed[name] = change(field, given[name])
		}
		return changed
	}
	conn.Args, conn.Env, conn.OAuthParams = args, values("env", conn.Env), values("oauth_params", conn.OAuthParams)
	return conn
}

// tidy begins a review. It drops the space that pasting, or a secret read from a file,
// leaves around a value, and moves a user and password out of the address.
func tidy(conn nodes.Connection) *review {
	r := &review{Connection: mapTexts(conn, func(field, text string) string {
		if field == "password" || field == "args" || field == "env" { // Here a space may be meant.
			return strings.TrimRight(text, "\r\n")
		}
		return strings.TrimSpace(text)
	})}
	r.splitAddress()
	return r
}
