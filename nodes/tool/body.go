package tool

import (
	"fmt"
	"mime"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"

	"tenon/graph"
	"tenon/nodes"
)

func (m Message) sendsJSON() bool { return m.BodyType == "json" || m.BodyType == "" }

// checkBody holds the body, as written, to its type.
func (m Message) checkBody(shape *graph.Shape) {
	_, isObject := m.Body.Fields()
	_, isList := m.Body.Items()
	switch {
	case !m.Body.IsSet():
		if !m.sendsJSON() {
			shape.Unused = append(shape.Unused, graph.Problem{Field: "body_type", Message: "body_type means nothing without a body"})
		}
	case m.sendsJSON():
		if strings.HasPrefix(strings.Join(strings.Fields(m.Body.LeadingText()), ""), `{"`) {
			shape.Invalid("body", "body is text that looks like JSON, and would be sent as one string; write it as an object, without the outer quotes")
		}
	case m.BodyType == "text":
		if isObject || isList {
			shape.Invalid("body", "with body_type: text, body must be text; put it in quotes")
		}
	case m.Body.IsExpression() || isObject:
	case m.BodyType == "file":
		shape.Invalid("body", "with body_type: file, body must be an expression that gives a file, such as {{ input.photo }}")
	default:
		shape.Invalid("body", "with body_type: %s, body must be an object of names and values", m.BodyType)
	}
}

// checkContentType refuses a written Content-Type that would misname the body.
func (m Message) checkContentType(shape *graph.Shape, field, value string) {
	switch lower := strings.ToLower(value); {
	case !m.Body.IsSet():
	case m.BodyType == "multipart":
		shape.Invalid(field, "a multipart body sets its own Content-Type, which names its boundary; remove this header")
	case value == "":
	case m.sendsJSON() && !strings.Contains(lower, "json"):
		shape.Invalid(field, "body is sent as JSON, so its Content-Type cannot be %.80q; set body_type", value)
	case m.BodyType == "form" && !strings.Contains(lower, "urlencoded"):
		shape.Invalid(field, "body is sent as a form, so its Content-Type cannot be %.80q", value)
	}
}

// prepareBody adds the body to a request that has its headers.
func (m Message) prepareBody(request *prepared, env graph.Env) error {
	if !m.Body.IsSet() {
		return nil
	}
	if !m.sendsJSON() {
		request.BodyType = m.BodyType
	}
	if template := m.Body.Template(); m.BodyType == "text" && template.IsSet() {
		var err error
		request.Text, err = template.Fill(env, placeIn(request.header("Content-Type")))
		return err
	}
	body, err := m.Body.Render(env)
	if err != nil {
		return err
	}
	switch m.BodyType {
	case "text":
		request.Text = graph.AsText(body)
		return nil
	case "form", "multipart":
		_, _, err = formParts(body, m.BodyType == "multipart")
	case "file":
		_, err = bodyFile("body", body)
	}
	request.Body = graph.JSON(body)
	return err
}

// A filePart is a file under a field's name.
type filePart struct {
	field string
	file  nodes.File
}

// formParts parts a form's texts from its files. As in a query, a list repeats its name, and nil leaves it out.
func formParts(body any, takesFiles bool) (texts url.Values, files []filePart, err error) {
	fields, isObject := body.(map[string]any)
	if _, isFile := nodes.AsFile(body); !isObject || isFile {
		return nil, nil, &graph.RenderError{Field: "body", Reason: fmt.Sprintf("a form is an object of names and values, not %.80s", graph.JSON(body))}
	}
	texts = url.Values{}
	for name, value := range eachValue(fields) {
		found, err := nodes.FilesIn("body."+name, value)
		switch {
		case err != nil || found == nil && !takesFiles:
			texts.Add(name, graph.AsText(value))
			continue
		case !takesFiles:
			return nil, nil, &graph.RenderError{Field: "body." + name, Reason: "a form cannot hold a file; use body_type: multipart"}
		}
		for _, file := range found {
			if file, err = sendable("body."+name, file); err != nil {
				return nil, nil, err
			}
			files = append(files, filePart{name, file})
		}
	}
	return texts, files, nil
}

func bodyFile(field string, value any) (nodes.File, error) {
	file, ok := nodes.AsFile(value)
	if !ok {
		return file, &graph.RenderError{Field: field, Reason: fmt.Sprintf("%.80s is not a file, which has name, type, size and digest", graph.JSON(value))}
	}
	return sendable(field, file)
}

// sendable settles a file's type, which will stand in a header.
func sendable(field string, file nodes.File) (nodes.File, error) {
	if file.Type == "" {
		file.Type = "application/octet-stream"
	}
	if _, _, err := mime.ParseMediaType(file.Type); err != nil || !httpguts.ValidHeaderFieldValue(file.Type) {
		return file, &graph.RenderError{Field: field, Reason: fmt.Sprintf("the file's type, %.80q, is not a media type", file.Type)}
	}
	return file, nil
}
