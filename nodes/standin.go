package nodes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"tenon/graph"
)

// This file makes up the far side of a write that is not sent, for evals and for previews.

// AlwaysReads reports whether a node needs a connection even if its own request is not sent: for a model, or for an agent to list MCP tools.
func AlwaysReads(n *graph.Node, use graph.Use) bool {
	return Purpose(use.Purpose) == ForModel || Purpose(use.Purpose) == ForMCP && n.IsTool()
}

// OnlyWrites reports whether a node uses a connection for nothing but its writes.
func OnlyWrites(n *graph.Node, use graph.Use) bool {
	return len(n.Shape.Writes) > 0 && !AlwaysReads(n, use)
}

// MadeUp returns a connection that has nothing to it but its name, which is therefore its revision.
func MadeUp(name string, purpose Purpose) Connection {
	types := map[Purpose]string{ForModel: "openai_compatible", ForSQL: "postgres", ForMail: "smtp"}
	return Connection{Type: cmp.Or(types[purpose], string(purpose)), Revision: name}
}

// SuccessBody is what a receiver might answer to a request that went well.
func SuccessBody(req *http.Request, purpose Purpose, now time.Time) map[string]any {
	success := map[string]any{"ok": true}
	if purpose == ForSlack {
		var post struct{ Channel string }
		_ = json.NewDecoder(req.Body).Decode(&post) // The node wrote it.
		success["channel"], success["ts"] = post.Channel, fmt.Sprintf("%d.000100", now.Unix())
	}
	return success
}

// SuccessAnswer is the same for an errand.
func SuccessAnswer(purpose Purpose) json.RawMessage {
	return graph.JSON(map[Purpose]any{ForSQL: map[string]int{"count": 1}, ForMail: "250 OK", ForMCP: "Done."}[purpose])
}

// MadeUpReply answers a request with a text, or with data as JSON.
func MadeUpReply(req *http.Request, status int, body any) *http.Response {
	header, text := http.Header{"Content-Type": {"application/json"}}, graph.AsText(body)
	if _, isText := body.(string); isText {
		header.Set("Content-Type", "text/plain; charset=utf-8")
	}
	return &http.Response{
		StatusCode: status, Status: fmt.Sprintf("%d %s", status, http.StatusText(status)), Header: header,
		Body: io.NopCloser(strings.NewReader(text)), ContentLength: int64(len(text)), Request: req,
	}
}
