// Package tool holds the nodes that reach outside. Each serves as a step or as an
// agent's tool, and makes one attempt. It must not know of approval, retries or the ledger, which are its Step's.
package tool

import (
	"context"
	"encoding/json"
	"net/http"

	"tenon/graph"
	"tenon/nodes"
)

// HTTP makes a request.
var HTTP = nodes.Type{
	Name: "http", Title: "HTTP", Group: "tool",
	Help:   "Makes an HTTP request, as a step or as an agent's tool. A reply outside 2xx fails, but for a write's 303.",
	Yields: "`status`, `headers` (names in lower case) and `body`, as `response` reads it. With `paginate` these are the last page's, beside all the `items` and the count of `pages`. A model sees `status`, and `body` or `items`.",
	Fields: []string{"status", "headers", "body"},
	New:    func() nodes.Node { return &httpNode{} },
}

type httpNode struct {
	Method string `json:"method" enum:"GET,HEAD,POST,PUT,PATCH,DELETE" default:"GET" help:"The request's method."`
	Message
	Query  graph.Fields `json:"query" unset:"none" help:"Added to the URL. A list repeats its name, and nil leaves it out."`
	Effect string       `json:"effect" enum:"read,write" kind:"effect" unset:"GET and HEAD read, and the rest write" help:"Whether the request changes anything."`
	Reading
	Paginate *paging `json:"paginate" title:"Fetch every page" use:"rare" unset:"off" help:"For a read: fetches page after page, and gathers their items."`
	nodes.AsTool
	nodes.Delivery
}

func (n *httpNode) exchange() Exchange {
	return Exchange{
		Method: n.Method, Message: n.Message, Reading: n.Reading, Query: n.Query, Delivery: n.Delivery, Repeatable: n.Repeatable,
		Write: n.Effect == "write" || n.Effect == "" && !n.bodiless(),
	}
}

func (n *httpNode) bodiless() bool { return n.Method == http.MethodGet || n.Method == http.MethodHead }

func (n *httpNode) Shape() graph.Shape {
	shape := n.exchange().Shape()
	shape.Tool = n.ToolShape()
	shape.Bars = n.Bars(shape.Writes != nil && n.Description != "")
	if n.Body.IsSet() && n.bodiless() {
		shape.Invalid("body", "a %s request has no body; set method, or use query", n.Method)
	}
	n.check(&shape)
	if n.Paginate != nil {
		n.Paginate.check(&shape, n.exchange())
	}
	return shape
}

func (n *httpNode) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	if n.Paginate != nil {
		return n.Paginate.run(ctx, step, n.exchange())
	}
	receipt, err := step.Perform(ctx, "request", n.exchange())
	return nodes.Result{Value: receipt}, err
}

// Observe leaves the headers out: they cost tokens, and may hold cookies.
func (n *httpNode) Observe(result json.RawMessage) string {
	var seen struct {
		Status    int             `json:"status"`
		Body      json.RawMessage `json:"body,omitempty"`
		BodyError string          `json:"body_error,omitempty"`
		Items     json.RawMessage `json:"items,omitempty"`
	}
	if json.Unmarshal(result, &seen) != nil || seen.Status == 0 {
		return "Delivered. The reply was not seen."
	}
	if seen.Items != nil { // The body is only the last page's.
		seen.Body = nil
	}
	return string(graph.JSON(seen))
}

// Sample implements nodes.Sampler: paging is tried on the last reply.
func (n *httpNode) Sample(_ graph.Env, past nodes.Past) (map[string]any, bool) {
	reply, replied := past.Result.(map[string]any)
	page := map[string]any{"status": reply["status"], "headers": reply["headers"], "body": reply["body"], "number": 1}
	names := map[string]any{"page": page}
	if pages, paged := reply["pages"]; paged {
		page["number"], names["items"] = pages, reply["items"]
	}
	return names, replied
}
