package tool

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/tool/mcpclient"
)

// Script implements nodes.Scripter.
func (n *httpNode) Script(a nodes.Attempted) (nodes.Scripted, bool) { return n.script(a) }

// Script implements nodes.Scripter.
func (Message) Script(a nodes.Attempted) (nodes.Scripted, bool) { return Reading{}.script(a) }

func (r Reading) script(a nodes.Attempted) (nodes.Scripted, bool) {
	if a.Error != nil {
		if a.Error.Code != "http_status" {
			return nodes.Scripted{}, false
		}
		r, a.Receipt = explanation, a.Error.Details
	}
	var got struct {
		Status  int
		Headers map[string]string
		Body    json.RawMessage
	}
	if json.Unmarshal(a.Receipt, &got) != nil {
		return nodes.Scripted{}, false
	}
	s := nodes.Scripted{Status: got.Status, Headers: got.Headers}
	body, _ := graph.ParseJSON(got.Body)
	text, isText := body.(string)
	switch file, isFile := nodes.AsFile(body); {
	case body == nil:
	case isFile && (r.Response == "file" || r.Response != "json" && !strings.HasSuffix(got.Headers["content-type"], "json")):
		s.File = &file
	case slices.Contains([]string{"readable", "xml", "feed"}, r.Response),
		isText && r.Response != "text" && (r.Response == "json" || text == "" || mcpParsed(text) != nil):
		s.Parsed = got.Body
	default:
		s.Body = got.Body
	}
	return s, true
}

// Script implements nodes.Scripter.
func (SlackMessage) Script(a nodes.Attempted) (nodes.Scripted, bool) {
	switch {
	case a.Error == nil:
		var answer struct {
			OK bool `json:"ok"`
			slackReceipt
		}
		answer.OK = json.Unmarshal(a.Receipt, &answer) == nil
		return nodes.Scripted{Body: graph.JSON(answer)}, true
	case a.Error.Code == "slack_error":
		return nodes.Scripted{Body: a.Error.Details}, true
	}
	return explanation.script(a)
}

// declinedIn gives the receiver's own words in an error that Attempt.Run made of them.
func declinedIn(err *nodes.Error, code string) (nodes.Scripted, bool) {
	_, said, found := strings.Cut(err.Message, ": ")
	return nodes.Scripted{Declined: said}, found && said != "" && err.Code == code
}

// Script implements nodes.Scripter.
func (Letter) Script(a nodes.Attempted) (nodes.Scripted, bool) {
	if a.Error != nil {
		return declinedIn(a.Error, "smtp_error")
	}
	var receipt mailReceipt
	if json.Unmarshal(a.Receipt, &receipt) != nil || receipt.Response == "" {
		return nodes.Scripted{}, true
	}
	return nodes.Scripted{Result: graph.JSON(receipt.Response)}, true
}

// Script implements nodes.Scripter. It gives just the rows if they say all.
func (n *sqlNode) Script(a nodes.Attempted) (nodes.Scripted, bool) {
	if a.Error != nil {
		return declinedIn(a.Error, "sql_error")
	}
	var result sqlResult
	if json.Unmarshal(a.Receipt, &result) != nil {
		return nodes.Scripted{}, false
	}
	for _, form := range []any{result.Rows, map[string]any{"count": result.Count}, map[string]any{"columns": result.Columns, "rows": result.Rows}} {
		short := graph.JSON(form)
		if read, err := (sqlAction{sqlNode: n}).readAnswer(short); err == nil && string(graph.JSON(read)) == string(graph.JSON(result)) {
			return nodes.Scripted{Result: short}, true
		}
	}
	return nodes.Scripted{Result: a.Receipt}, true
}

// Script implements nodes.Scripter.
func (*mcpNode) Script(a nodes.Attempted) (nodes.Scripted, bool) {
	if a.Error != nil {
		return declinedIn(a.Error, mcpclient.CodeError)
	}
	var listed []mcpListed
	if json.Unmarshal(a.Receipt, &listed) == nil {
		return nodes.Scripted{Result: mcpScriptListing(listed)}, true
	}
	var result mcpResult
	if json.Unmarshal(a.Receipt, &result) != nil {
		return nodes.Scripted{}, false
	}
	return nodes.Scripted{Result: result.script(a.Bytes)}, true
}

func mcpScriptListing(listed []mcpListed) json.RawMessage {
	type about struct {
		Name        string          `json:"name"`
		Description string          `json:"description,omitempty"`
		InputSchema json.RawMessage `json:"inputSchema,omitempty"`
		Annotations map[string]bool `json:"annotations,omitempty"`
	}
	tools := make([]about, len(listed))
	for i, l := range listed {
		if tools[i] = (about{Name: l.Name, Description: l.Description, InputSchema: l.Parameters.JSON()}); l.ReadOnly {
			tools[i].Annotations = map[string]bool{"readOnlyHint": true}
		}
	}
	if slices.ContainsFunc(listed, func(l mcpListed) bool { return l.ReadOnly }) {
		return graph.JSON(map[string]any{"trust_hints": true, "tools": tools})
	}
	return graph.JSON(tools)
}

// script gives the result as the protocol writes it, or just its text if that says all.
func (r mcpResult) script(bytesOf func(nodes.File) []byte) json.RawMessage {
	reply, content := map[string]any{}, []any{}
	if data, _ := graph.ParseJSON(r.Data); string(graph.JSON(data)) != string(graph.JSON(mcpParsed(r.Text))) {
		reply["structuredContent"] = data
	} else if len(r.Files)+len(r.Links) == 0 {
		return graph.JSON(r.Text)
	}
	if r.Text != "" {
		content = append(content, map[string]any{"type": "text", "text": r.Text})
	}
	for _, file := range r.Files {
		resource := map[string]any{"uri": file.Name, "mimeType": file.Type, "blob": base64.StdEncoding.EncodeToString(bytesOf(file))}
		content = append(content, map[string]any{"type": "resource", "resource": resource})
	}
	for _, link := range r.Links {
		content = append(content, map[string]any{"type": "resource_link", "uri": link.URI, "name": link.Name})
	}
	reply["content"] = content
	return graph.JSON(reply)
}
