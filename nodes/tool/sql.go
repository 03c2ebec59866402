package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"tenon/graph"
	"tenon/nodes"
)

// SQL runs one statement on Postgres.
var SQL = nodes.Type{
	Name: "sql", Title: "SQL", Group: "tool",
	Help:   "Runs one statement on Postgres, as a step or as an agent's tool. It can only read, unless its effect is write.",
	Yields: "`rows` (each an object, by column), `columns` (the names, in order), `count` (the rows read, or those that a write changed) and `truncated`.",
	Fields: []string{"rows", "columns", "count", "truncated"},
	New:    func() nodes.Node { return &sqlNode{} },
}

type sqlNode struct {
	Connection string         `json:"connection" required:"true" kind:"connection" connection:"postgres" help:"The Postgres connection that it runs on."`
	Query      graph.Template `json:"query" required:"true" kind:"sql" help:"One statement. Each {{ }} is sent as a bound parameter, so it takes no quotes. {{ raw(args.query) }} lets a model write a query that only reads."`
	Effect     string         `json:"effect" enum:"read,write" default:"read" kind:"effect" help:"A read runs in a read-only transaction, so it cannot change anything."`
	MaxRows    int            `json:"max_rows" default:"1000" min:"1" max:"100000" title:"Most rows" use:"rare" help:"The most rows in a result."`
	Truncate   bool           `json:"truncate" default:"false" title:"Allow a partial result" use:"rare" help:"Lets a step go on with the first rows of a result that is too large, where it would fail. A tool always does, and its model is told."`
	nodes.AsTool
	nodes.Delivery
}

func (n *sqlNode) writes() bool { return n.Effect == "write" }

// sqlPlace names a statement on a connection, however it is laid out.
func sqlPlace(connection, query string) string {
	return connection + ": " + strings.TrimRight(strings.Join(strings.Fields(query), " "), "; ")
}

func (n *sqlNode) write() *graph.Write {
	if !n.writes() {
		return nil
	}
	return &graph.Write{
		Name: n.Channel, Destination: sqlPlace(n.Connection, n.Query.String()),
		Request: graph.Fields{"connection": graph.Literal(n.Connection), "query": n.Query.Written()},
	}
}

func (n *sqlNode) Shape() graph.Shape {
	shape := graph.Shape{
		Summary: fmt.Sprintf("%.200s", sqlPlace(n.Connection, n.Query.String())),
		Tool:    n.ToolShape(), Bars: n.Bars(n.writes() && n.Description != ""),
	}
	nodes.ForSQL.AddTo(&shape, n.Connection)
	if write := n.write(); write != nil {
		shape.Writes = []graph.Write{*write}
	}
	if err := checkSQLTemplate(n.Query, n.writes()); n.Query.IsSet() && err != nil {
		shape.Invalid("query", "query: %v", err)
	}
	return shape
}

func (n *sqlNode) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	receipt, err := step.Perform(ctx, "query", sqlAction{n, n.Truncate || step.Tool().Node != ""})
	return nodes.Result{Value: receipt}, err
}

// Observe puts what is missing first, where no cut of a long result can drop it.
func (n *sqlNode) Observe(encoded json.RawMessage) string {
	var result sqlResult
	if json.Unmarshal(encoded, &result) != nil || result.Rows == nil {
		return "Done. The result was not seen."
	}
	rows := string(graph.JSON(result.Rows))
	switch {
	case n.writes() && result.Truncated:
		return fmt.Sprintf("Done. Row count: %d. It returned too much to show, so these are only the first %d:\n%s", result.Count, len(result.Rows), rows)
	case n.writes() && len(result.Rows) == 0:
		return fmt.Sprintf("Done. Row count: %d.", result.Count)
	case n.writes():
		return fmt.Sprintf("Done. Row count: %d.\n%s", result.Count, rows)
	case result.Truncated:
		return fmt.Sprintf("Incomplete: there are more rows than the %d shown. Do not count or total these; ask for less, or for the total itself.\n%s", len(result.Rows), rows)
	}
	return fmt.Sprintf("Rows: %d.\n%s", result.Count, rows)
}

// sqlAction is a statement as a nodes.Action.
type sqlAction struct {
	*sqlNode
	// partial lets the first rows stand for a result that is too large.
	partial bool
}

// sqlStatement is an sqlAction's payload.
type sqlStatement struct {
	Connection string            `json:"connection"`
	Query      string            `json:"query"`
	Parameters []json.RawMessage `json:"parameters,omitempty"`
}

func (s sqlStatement) String() string {
	var b strings.Builder
	b.WriteString(s.Query)
	for i, value := range s.Parameters {
		fmt.Fprintf(&b, "\n$%d = %s", i+1, value)
	}
	return b.String()
}

func (a sqlAction) Policy() nodes.Policy {
	return nodes.Policy{Delivery: a.Delivery, Write: a.write(), Connection: a.Connection, Purpose: nodes.ForSQL, Repeatable: a.Repeatable}
}

func (a sqlAction) Prepare(env graph.Env) (_ nodes.Request, err error) {
	statement := sqlStatement{Connection: a.Connection}
	statement.Query, err = a.Query.Fill(env, func(_ string, e graph.Expr, value any) (string, error) {
		if _, isRaw := e.RawUse(); isRaw {
			return "", e.Errorf("it is nil, and must be SQL; use ?? for a default")
		}
		statement.Parameters = append(statement.Parameters, graph.JSON(value))
		return fmt.Sprint("$", len(statement.Parameters)), nil
	})
	if err != nil {
		return nodes.Request{}, err
	}
	if hasRawSQL(a.Query) {
		if err := checkRawSQL(statement.Query); err != nil {
			return nodes.Request{}, nodes.Errorf("invalid_query", "the query was not run: %v", err)
		}
	}
	return nodes.Request{Destination: sqlPlace(a.Connection, statement.Query), Payload: graph.JSON(statement)}, nil
}

func (a sqlAction) Send(ctx context.Context, attempt nodes.Attempt) (json.RawMessage, error) {
	var statement sqlStatement
	if err := json.Unmarshal(attempt.Payload, &statement); err != nil {
		return nil, err
	}
	answer, err := attempt.Run(ctx, nodes.Errand{
		Request: statement.String(),
		Do: func(ctx context.Context, dial nodes.Dial) (json.RawMessage, error) {
			return a.transact(ctx, dial, attempt.Connection, statement)
		},
	}, time.Duration(a.Timeout), a.what(), "sql_error")
	if err != nil {
		return nil, withSQLState(err)
	}
	result, err := a.readAnswer(answer)
	if err != nil {
		return nil, err
	}
	if err := a.overflow(result); err != nil {
		return nil, err
	}
	return graph.JSON(result), nil
}

func (a sqlAction) what() string { return "the query on " + a.Connection }
