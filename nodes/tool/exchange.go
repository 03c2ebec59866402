package tool

import (
	"cmp"
	"encoding/json"
	"iter"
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
	URL        graph.URL    `json:"url" required:"true" help:"Each value is escaped for its place. An expression at the start gives the address."`
	Connection string       `json:"connection" kind:"connection" connection:"http" unset:"no credential" help:"An HTTP connection, which adds its credential and signs writes."`
	Body       graph.Value  `json:"body" suggest:"fields" if:"method=POST,PUT,PATCH,DELETE" unset:"no body" help:"Text, a template, or fields and lists of these."`
	BodyType   string       `json:"body_type" enum:"json,form,multipart,text,file" default:"json" title:"Send the body as" if:"method=POST,PUT,PATCH,DELETE" use:"rare" titles:"JSON|A form|A multipart form|Text|A file's bytes" help:"How body is sent. form and multipart take an object, and multipart sends the files in it. text is sent as written, and file as one file's bytes."`
	Headers    graph.Fields `json:"headers" unset:"none" help:"Keep credentials out of these, and in a connection."`
}

// Exchange is an HTTP request as a nodes.Action.
type Exchange struct {
	Message
	Reading
	nodes.Delivery
	Method            string
	Query             graph.Fields
	Write, Repeatable bool
	// paged makes the receipt say where a redirect ended, since a link to the next page may be relative.
	paged bool
}

// prepared is an Exchange's payload. Journals and approvals bind its bytes, so a new field is left out while it is unused.
type prepared struct {
	Method  string            `json:"method"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitempty"`
	// BodyType is empty for JSON. A text body is in Text, and any other in Body, with files as values.
	BodyType string          `json:"body_type,omitempty"`
	Body     json.RawMessage `json:"body,omitempty"`
	Text     string          `json:"text,omitempty"`
	// HostFromData warns whoever approves that the author did not choose the host, and keeps the request to public addresses.
	HostFromData bool `json:"host_from_data,omitempty"`
}

func (p prepared) header(name string) string {
	for key, value := range p.Headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Shape returns what every node that makes this exchange has in its shape.
func (x Exchange) Shape() graph.Shape {
	shape := graph.Shape{Summary: x.Method + " " + x.URL.String()}
	x.check(&shape)
	nodes.ForHTTP.AddTo(&shape, x.Connection)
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
	request := graph.Fields{
		"method": graph.Literal(x.Method), "url": x.URL.Written(), "connection": graph.Literal(x.Connection),
		"body": x.Body, "body_type": graph.Literal(x.BodyType),
	}
	for name, value := range x.Query {
		request["query."+name] = value
	}
	for name, value := range x.Headers {
		request["headers."+strings.ToLower(name)] = value
	}
	return &graph.Write{Name: x.Channel, Destination: x.Method + " " + x.URL.String(), Request: request}
}

func (x Exchange) check(shape *graph.Shape) {
	x.checkBody(shape)
	for _, name := range slices.Sorted(maps.Keys(x.Headers)) {
		switch field := "headers." + name; {
		case !httpguts.ValidHeaderFieldName(name):
			shape.Invalid(field, "%.80q cannot name a header", name)
		case strings.EqualFold(name, "Content-Type"):
			x.checkContentType(shape, field, x.Headers[name].LeadingText())
		}
	}
}

// Policy implements nodes.Action.
func (x Exchange) Policy() nodes.Policy {
	return nodes.Policy{Delivery: x.Delivery, Write: x.write(), Connection: x.Connection, Purpose: nodes.ForHTTP, Repeatable: x.Repeatable}
}

// Prepare implements nodes.Action.
func (x Exchange) Prepare(env graph.Env) (nodes.Request, error) {
	request, address, err := x.render(env)
	if err != nil {
		return nodes.Request{}, err
	}
	return request.to(address), nil
}

// render returns the request but for its URL, and the address that it is for.
func (x Exchange) render(env graph.Env) (prepared, *url.URL, error) {
	address, err := x.URL.Render(env)
	if err != nil {
		return prepared{}, nil, err
	}
	if err := addQuery(address.URL, x.Query, env); err != nil {
		return prepared{}, nil, err
	}
	request := prepared{Method: x.Method, HostFromData: address.HostFromData}
	if request.Headers, err = renderHeaders(x.Headers, env); err != nil {
		return prepared{}, nil, err
	}
	err = x.prepareBody(&request, env)
	return request, address.URL, err
}

func (p prepared) to(address *url.URL) nodes.Request {
	p.URL = address.String()
	return nodes.Request{Destination: p.Method + " " + place(address), Payload: graph.JSON(p)}
}

func addQuery(u *url.URL, query graph.Fields, env graph.Env) error {
	rendered, err := query.Render(env)
	if err != nil {
		return err
	}
	values := url.Values{}
	for name, value := range eachValue(rendered) {
		values.Add(name, graph.AsText(value))
	}
	if len(values) > 0 && u.RawQuery != "" {
		u.RawQuery += "&"
	}
	u.RawQuery += values.Encode()
	return nil
}

// eachValue yields fields in the order of their names: a list once for each item, and nil not at all.
func eachValue(fields map[string]any) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			items, isList := fields[name].([]any)
			if !isList {
				items = []any{fields[name]}
			}
			for _, item := range items {
				if item != nil && !yield(name, item) {
					return
				}
			}
		}
	}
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
