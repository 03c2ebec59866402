package tool

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"tenon/graph"
	"tenon/nodes"
)

// Message holds the settings that every HTTP request has. Embed it.
type Message struct {
	URL        graph.URL    `json:"url" required:"true" help:"Values are escaped for the part that they stand in. A URL that starts with an expression takes its address from it."`
	Body       graph.Value  `json:"body" help:"Sent as JSON: any data, with templates in its texts."`
	Headers    graph.Fields `json:"headers" help:"Keep credentials out of these, and in a connection."`
	Connection string       `json:"connection" kind:"connection" help:"An http connection, which adds its credential and signs writes."`
}

// Exchange is an HTTP request as a nodes.Action.
type Exchange struct {
	Message
	nodes.Delivery
	Method            string
	Query             graph.Fields
	Write, Repeatable bool
}

// prepared is an Exchange's payload.
type prepared struct {
	Method  string            `json:"method"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitempty"`
	Body    json.RawMessage   `json:"body,omitempty"`
	// HostFromData warns whoever approves that the author did not choose the host.
	HostFromData bool `json:"host_from_data,omitempty"`
}

// Shape returns what every node that makes this exchange has in its shape.
func (x Exchange) Shape() graph.Shape {
	shape := graph.Shape{Summary: x.Method + " " + x.URL.String()}
	x.check(&shape)
	if x.Connection != "" {
		shape.Connections = []graph.Use{{Connection: x.Connection, Purpose: string(nodes.ForHTTP)}}
	}
	if write := x.write(); write != nil {
		shape.Writes = []graph.Write{*write}
	}
	return shape
}

// write returns the exchange as a side effect, or nil if it is a read.
func (x Exchange) write() *graph.Write {
	if !x.Write {
		return nil
	}
	request := graph.Fields{"method": graph.Literal(x.Method), "url": x.URL.Written(), "body": x.Body, "connection": graph.Literal(x.Connection)}
	for name, value := range x.Query {
		request["query."+name] = value
	}
	for name, value := range x.Headers {
		request["headers."+strings.ToLower(name)] = value
	}
	return &graph.Write{Name: x.Channel, Destination: x.Method + " " + x.URL.String(), Request: request}
}

func (x Exchange) check(shape *graph.Shape) {
	if strings.HasPrefix(strings.Join(strings.Fields(x.Body.LeadingText()), ""), `{"`) {
		shape.Invalid("body", "body is text that looks like JSON, and would be sent as one string; write it as an object, without the outer quotes")
	}
	for _, name := range slices.Sorted(maps.Keys(x.Headers)) {
		switch field, value := "headers."+name, x.Headers[name].LeadingText(); {
		case !httpguts.ValidHeaderFieldName(name):
			shape.Invalid(field, "%.80q cannot name a header", name)
		case strings.EqualFold(name, "Content-Type") && x.Body.IsSet() && value != "" && !strings.Contains(strings.ToLower(value), "json"):
			shape.Invalid(field, "body is sent as JSON, so its Content-Type cannot be %.80q", value)
		}
	}
}

// Policy implements nodes.Action.
func (x Exchange) Policy() nodes.Policy {
	return nodes.Policy{Delivery: x.Delivery, Write: x.write(), Connection: x.Connection, Purpose: nodes.ForHTTP, Repeatable: x.Repeatable}
}

// Prepare implements nodes.Action.
func (x Exchange) Prepare(env graph.Env) (nodes.Request, error) {
	address, err := x.URL.Render(env)
	if err != nil {
		return nodes.Request{}, err
	}
	if err := addQuery(address.URL, x.Query, env); err != nil {
		return nodes.Request{}, err
	}
	request := prepared{Method: x.Method, URL: address.URL.String(), HostFromData: address.HostFromData}
	if request.Headers, err = renderHeaders(x.Headers, env); err != nil {
		return nodes.Request{}, err
	}
	if x.Body.IsSet() {
		body, err := x.Body.Render(env)
		if err != nil {
			return nodes.Request{}, err
		}
		request.Body = graph.JSON(body)
	}
	return nodes.Request{Destination: x.Method + " " + place(address.URL), Payload: graph.JSON(request)}, nil
}

func addQuery(u *url.URL, query graph.Fields, env graph.Env) error {
	rendered, err := query.Render(env)
	if err != nil {
		return err
	}
	values := url.Values{}
	for name, value := range rendered {
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for _, item := range items {
			if item != nil {
				values.Add(name, graph.AsText(item))
			}
		}
	}
	if len(values) > 0 && u.RawQuery != "" {
		u.RawQuery += "&"
	}
	u.RawQuery += values.Encode()
	return nil
}

func renderHeaders(fields graph.Fields, env graph.Env) (map[string]string, error) {
	rendered, err := fields.Render(env)
	if err != nil {
		return nil, err
	}
	headers := map[string]string{}
	for name, value := range rendered {
		if value == nil {
			continue
		}
		if headers[name] = graph.AsText(value); !httpguts.ValidHeaderFieldValue(headers[name]) {
			return nil, &graph.RenderError{Field: "headers." + name, Reason: "the value has a line break or control character, which a header cannot hold"}
		}
	}
	return headers, nil
}

// place spells a URL so that two spellings of one place are equal.
func place(u *url.URL) string {
	text := nodes.Origin(u) + strings.TrimSuffix((&url.URL{Path: u.Path}).EscapedPath(), "/")
	if query := cmp.Or(u.Query().Encode(), u.RawQuery); query != "" {
		text += "?" + query
	}
	return text
}
