package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"tenon/graph"
	"tenon/store"
)

const plainText = "text/plain; charset=utf-8"

// takesDocument declares a body that is a graph. The handler gets its bytes, in huma's buffer.
func takesDocument(op huma.Operation) huma.Operation {
	op.MaxBodyBytes, op.SkipValidateBody = graph.MaxFileSize, true
	op.RequestBody = &huma.RequestBody{
		Description: "A graph's document, in JSON or YAML.",
		Content:     map[string]*huma.MediaType{"application/json": {Schema: &huma.Schema{}}},
	}
	return op
}

// givesSource declares an answer that is a sourceReply.
func givesSource(api huma.API, op huma.Operation) huma.Operation {
	op.Responses["200"] = response[string](api, "JSON or YAML", "text/plain")
	return op
}

type sourceReply struct {
	ETag        string `header:"ETag"`
	ContentType string `header:"Content-Type" hidden:"true"`
	Body        []byte
}

// readDraft asks of a document only what it takes to keep and show it: that it
// is an object, under its own name.
func readDraft(name string, source []byte) (store.Draft, error) {
	if !graph.ValidName(name) {
		return store.Draft{}, refuse(http.StatusUnprocessableEntity, "invalid_name", "%.80q cannot name a graph: use at most 64 letters, digits, - and _", name)
	}
	tree, problems := graph.Parse(source)
	if problems == nil && tree.Kind != graph.Object {
		problems = graph.Problems{{Code: "syntax", Line: tree.Line, Message: "a graph is an object with version, name, nodes and edges"}}
	}
	if problems != nil {
		p := refuseDocument("invalid_document", "the draft was not saved", problems)
		if bytes.HasPrefix(source, []byte("version:")) && !bytes.ContainsAny(source, "\r\n") {
			p.Detail += "; if curl -d took the line breaks out, use --data-binary"
		}
		return store.Draft{}, p
	}
	if written := tree.Get("name"); written.Value() != name {
		problem := graph.Problem{Code: "name_mismatch", Line: tree.Line, Message: fmt.Sprintf("the document has no name, and the URL's is %q", name)}
		if written != nil {
			problem.Line, problem.Message = written.Line, fmt.Sprintf("the document's name is %.80s, and the URL's is %q", written.JSON(), name)
		}
		return store.Draft{}, refuseDocument(problem.Code, "the draft was not saved", graph.Problems{problem})
	}
	description, _ := tree.Get("description").Value().(string)
	return store.Draft{Name: name, Description: description, Source: source}, nil
}

// documentJSON converts a stored document, keeping the order of its keys and every digit.
func documentJSON(source []byte) (json.RawMessage, error) {
	tree, problems := graph.ParseStored(source)
	if problems != nil {
		return nil, fmt.Errorf("a stored document does not parse: %s", problems[0])
	}
	return tree.JSON(), nil
}
