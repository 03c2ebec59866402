package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/tool/mcpclient"
)

const probeLimit = 20 * time.Second

// Probe is a test of a connection that changes nothing at its far end.
type Probe struct {
	Model string `json:"model,omitempty" maxLength:"200" doc:"For a model connection: have this model say a word, which costs a few tokens. Left out, the server is asked for its list of models."`
	Path  string `json:"path,omitempty" maxLength:"2000" doc:"For http: GET this path, under base_url. Left out, base_url is sent a HEAD."`
}

// Finding is what a probe learned.
type Finding struct {
	Message string   `json:"message" doc:"What worked, or the cause of the failure. It holds no secret."`
	Names   []string `json:"names,omitempty" doc:"The server's models, or an MCP server's tools."`
}

// Run tests the attempt's connection. Its error names the cause, and holds no secret.
func (p Probe) Run(ctx context.Context, attempt nodes.Attempt) (found Finding, err error) {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	switch conn := attempt.Connection; {
	case conn.Type == "postgres":
		found, err = probePostgres(ctx, attempt)
	case conn.Type == "smtp":
		found, err = probeMail(ctx, attempt)
	case conn.Type == "mcp":
		found, err = probeMCP(ctx, attempt)
	case conn.Type == "slack":
		found, err = probeSlack(ctx, attempt)
	case conn.Type == "http":
		found, err = probeHTTP(ctx, attempt, p.Path)
	case p.Model != "":
		found, err = probeModel(ctx, attempt, p.Model)
	default:
		found, err = probeModels(ctx, attempt)
	}
	if failure, ok := errors.AsType[*nodes.Failure](err); ok {
		err = failure.Cause
	}
	if err != nil {
		cause := nodes.AsError(err)
		return Finding{}, nodes.Errorf(cause.Code, "%s", attempt.Connection.Mask(cause.Message))
	}
	for i, name := range found.Names {
		found.Names[i] = attempt.Connection.Mask(name)
	}
	found.Message = attempt.Connection.Mask(found.Message)
	return found, nil
}

// probeErrand gives do to the world, and returns what it says.
func probeErrand(ctx context.Context, attempt nodes.Attempt, what, code string, do func(context.Context, nodes.Dial) (string, error)) (found Finding, err error) {
	_, err = attempt.Run(ctx, nodes.Errand{Request: "test", Do: func(ctx context.Context, dial nodes.Dial) (_ json.RawMessage, err error) {
		found.Message, err = do(ctx, dial)
		return nil, err
	}}, probeLimit, what, code)
	return found, err
}

func probePostgres(ctx context.Context, attempt nodes.Attempt) (Finding, error) {
	return probeErrand(ctx, attempt, "Postgres", "sql_error", func(ctx context.Context, dial nodes.Dial) (string, error) {
		config, err := postgresConfig(attempt.Connection, dial)
		if err != nil {
			return "", nodes.Errorf("invalid_connection", "%v", err)
		}
		conn, err := pgconn.ConnectConfig(ctx, config)
		if err != nil {
			return "", sqlNotDone(err, attempt.Connection)
		}
		defer func() { _ = conn.Close(ctx) }()
		version, _, _ := strings.Cut(conn.ParameterStatus("server_version"), " ")
		return fmt.Sprintf("Signed in to Postgres %.20s as %s.", version, config.User), nil
	})
}

func probeMail(ctx context.Context, attempt nodes.Attempt) (Finding, error) {
	return probeErrand(ctx, attempt, "The mail server", "smtp_error", func(ctx context.Context, dial nodes.Dial) (string, error) {
		server, err := mailServerOf(attempt.Connection)
		if err != nil {
			return "", nodes.Errorf("invalid_connection", "%v", err)
		}
		conn, err := dial(ctx, "tcp", net.JoinHostPort(server.host, server.port))
		if err != nil {
			return "", mailNotSent(ctx, err)
		}
		defer func() { _ = conn.Close() }()
		defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
		client, err := server.greet(conn)
		if err != nil {
			return "", mailNotSent(ctx, err)
		}
		_ = conn.SetDeadline(time.Now().Add(quitWait))
		if _ = client.Quit(); server.username == "" {
			return "The mail server answers. No mail was sent.", nil
		}
		return fmt.Sprintf("Signed in to the mail server as %s. No mail was sent.", server.username), nil
	})
}

func probeMCP(ctx context.Context, attempt nodes.Attempt) (found Finding, err error) {
	node := &mcpNode{Delivery: nodes.Delivery{Timeout: graph.Duration(probeLimit)}}
	_, err = node.errand(ctx, attempt, "The MCP server", "tools/list", func(ctx context.Context, client *mcpclient.Client, server mcpclient.Server) (json.RawMessage, error) {
		tools, err := client.List(ctx, server)
		for _, tool := range tools {
			var about mcpAbout
			_ = json.Unmarshal(tool, &about) // A field of the wrong type is left unset.
			found.Names = append(found.Names, about.Name)
		}
		return nil, err
	})
	found.Message = fmt.Sprintf("The server answers, and lists %s.", howMany(len(found.Names), "tool"))
	return found, err
}

func howMany(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
