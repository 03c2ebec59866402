package tool

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"tenon/nodes"
)

// postgresOptions are what a base_url's query may set, with their defaults.
var postgresOptions = map[string]string{
	"host": "", "port": "", "dbname": "",
	"sslmode": "prefer", "sslrootcert": "", "sslcert": "", "sslkey": "", "sslnegotiation": "postgres", "sslsni": "1",
	"channel_binding": "prefer", "require_auth": "", "target_session_attrs": "any", "connect_timeout": "0",
}

// postgresSession are the settings of the session that it may give too.
var postgresSession = []string{"application_name", "options", "search_path", "timezone"}

// postgresConfig reads a connection. pgx takes what is left unsaid from PG* variables and
// from files in the home folder, which are Tenon's own, so nothing is left unsaid.
func postgresConfig(conn nodes.Connection, dial nodes.Dial) (*pgconn.Config, error) {
	address, err := url.Parse(conn.BaseURL)
	if err != nil || address.Scheme != "postgres" && address.Scheme != "postgresql" || address.Hostname()+address.Query().Get("host") == "" || address.User != nil {
		return nil, errors.New("its base_url must be postgres://host:port/database, with no user or password")
	}
	if conn.Username == "" {
		return nil, errors.New("it has no username")
	}
	settings := map[string]string{
		"user": conn.Username, "password": "", "passfile": "", "sslpassword": "", "sslcertmode": "allow", "krbsrvname": "", "krbspn": "",
		"min_protocol_version": "3.0", "max_protocol_version": "3.0",
	}
	maps.Copy(settings, postgresOptions)
	settings["host"], settings["port"], settings["dbname"] = address.Hostname(), address.Port(), strings.TrimPrefix(address.Path, "/")
	session := map[string]string{"application_name": "Tenon", "client_encoding": "UTF8"}
	for name, values := range address.Query() {
		switch _, isOption := postgresOptions[name]; {
		case isOption:
			settings[name] = values[0]
		case slices.Contains(postgresSession, name):
			session[name] = values[0]
		default:
			known := append(slices.Sorted(maps.Keys(postgresOptions)), postgresSession...)
			return nil, fmt.Errorf("its base_url sets %.40q, which is not one of %s", name, strings.Join(known, ", "))
		}
	}
	var text strings.Builder
	for name, value := range settings {
		fmt.Fprintf(&text, "%s='%s' ", name, backslashed(value, `'`))
	}
	config, err := pgconn.ParseConfig(text.String())
	if err != nil {
		_, reason, _ := strings.Cut(err.Error(), "`: ") // What comes before quotes all the settings.
		return nil, errors.New(reason)
	}
	config.Password, config.RuntimeParams = conn.Password, session
	config.DialFunc = pgconn.DialFunc(dial)
	config.LookupFunc = func(_ context.Context, host string) ([]string, error) { return []string{host}, nil } // dial resolves it.
	config.MaxProtocolMessageBodyLen = maxSQLResult
	return config, nil
}

// backslashed escapes text that is to stand between two of the quote.
func backslashed(text, quote string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), quote, `\`+quote)
}
