package tool

import (
	"bytes"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"tenon/graph"
	"tenon/nodes"
)

const maxReplySize = 5 << 20

var errReplyTooLarge = fmt.Errorf("the reply is larger than %d MiB", maxReplySize>>20)

// reply is an exchange's receipt.
type reply struct {
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
	Body    any               `json:"body"`
}

// readReply returns the status and headers even if the body cannot be read.
// A credential that the server echoes is masked, since a reply is journalled.
func readReply(response *http.Response, conn nodes.Connection) (reply, error) {
	r := reply{Status: response.StatusCode, Headers: make(map[string]string, len(response.Header))}
	for name, values := range response.Header {
		r.Headers[strings.ToLower(name)] = conn.Mask(strings.Join(values, ", "))
	}
	mediaType, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	var body io.Reader = response.Body
	if encoding, err := htmlindex.Get(parameters["charset"]); err == nil {
		body = encoding.NewDecoder().Reader(body)
	}
	data, err := io.ReadAll(io.LimitReader(body, maxReplySize+1))
	if err != nil || len(data) == 0 {
		return r, err
	}
	if len(data) > maxReplySize {
		return r, errReplyTooLarge
	}
	text := string(bytes.TrimPrefix(data, []byte("\uFEFF")))
	r.Body = conn.Mask(text)
	// Many servers send JSON under another type, but plain text such as 007 or true must stay text.
	if strings.HasSuffix(mediaType, "json") || strings.IndexAny(strings.TrimSpace(text), "{[") == 0 {
		if parsed, err := graph.ParseJSON([]byte(text)); err == nil {
			r.Body = graph.MapText(parsed, conn.Mask) // JSON can spell one secret in many ways.
		}
	}
	return r, nil
}
