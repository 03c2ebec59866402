package tool

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"

	"tenon/graph"
	"tenon/nodes"
)

const defaultReplySize = 5 << 20

// Reading holds the settings that say how a reply is read. Its zero value has the defaults.
type Reading struct {
	Response string     `json:"response" enum:"auto,json,text,readable,xml,feed,file" default:"auto" title:"Read the reply as" use:"rare" titles:"Whatever it is|JSON|Text|A web page's main text|XML|An RSS, Atom or JSON feed|A file" help:"By default JSON is data, other text is text, and the rest a file. readable is a web page's main text, and feed reads RSS, Atom and JSON Feed."`
	XMLLists []string   `json:"xml_lists" use:"rare" if:"response=xml" unset:"none" help:"For response: xml, the elements that are a list even when there is only one."`
	MaxSize  graph.Size `json:"max_size" use:"rare" title:"Largest reply" unset:"5MiB, or 25MiB for a file" help:"Its size once decompressed, such as 500kB."`
}

// explanation reads a reply that only says how a request went. It is as auto, but never a file.
var explanation = Reading{Response: "explanation"}

// reply is an exchange's receipt.
type reply struct {
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
	Body    any               `json:"body"`
	// BodyError says why a delivered write's body is missing, or is only text.
	BodyError string `json:"body_error,omitempty"`
	// RedirectedTo is where a page came from, if that is not where it was asked for.
	RedirectedTo string `json:"redirected_to,omitempty"`
}

func (r Reading) check(shape *graph.Shape) {
	if r.MaxSize > nodes.MaxFileSize {
		shape.Invalid("max_size", "max_size must be at most %s", graph.Size(nodes.MaxFileSize))
	}
	if r.Response != "xml" {
		shape.Unused = append(shape.Unused, graph.Problem{Field: "xml_lists", Message: "xml_lists means nothing without response: xml"})
	}
}

// read returns the status and headers even if the body cannot be read. Its error is a *nodes.Error if the reply
// is at fault, and not the network. A credential that the server echoes is masked, since a reply is journalled.
func (r Reading) read(ctx context.Context, response *http.Response, attempt nodes.Attempt) (reply, error) {
	mask := attempt.Connection.Masker().Mask
	got := reply{Status: response.StatusCode, Headers: make(map[string]string, len(response.Header))}
	for name, values := range response.Header {
		got.Headers[strings.ToLower(name)] = mask(strings.Join(values, ", "))
	}
	if response.Request.Method == http.MethodHead || response.StatusCode == http.StatusNoContent {
		return got, nil
	}
	if scripted, ok := response.Body.(nodes.ScriptedBody); ok && scripted.Parsed != nil {
		var err error
		got.Body, err = graph.ParseJSON(scripted.Parsed)
		return got, err
	}
	data, isFile, err := r.receive(response)
	switch {
	case err != nil:
	case isFile:
		got.Body, err = keepReply(ctx, response, data, attempt)
	default:
		text := replyText(data, response.Header.Get("Content-Type"))
		if got.Body, err = r.parse(text, response); err != nil {
			got.Body, err = text, nodes.Errorf("invalid_reply", "%s; it starts %.100q", mask(err.Error()), mask(text))
		}
		got.Body = graph.MapText(got.Body, mask) // After parsing, since JSON and XML can spell one secret in many ways.
	}
	return got, err
}

// linkBase is what a reply's links are relative to. It has no query, which may hold a credential.
func linkBase(u *url.URL) *url.URL {
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}
}

// receive reads the body up to its limit, which depends on whether it is to be a file.
func (r Reading) receive(response *http.Response) (data []byte, isFile bool, err error) {
	plain, err := decompress(response)
	if err != nil {
		return nil, false, err
	}
	if data, err = io.ReadAll(io.LimitReader(plain, sniffedBytes)); err != nil {
		return nil, false, err
	}
	isFile = r.Response == "file" || cmp.Or(r.Response, "auto") == "auto" && isBinary(response.Header.Get("Content-Type"), data)
	limit := cmp.Or(r.MaxSize, defaultReplySize)
	if isFile {
		limit = cmp.Or(r.MaxSize, nodes.MaxFileSize)
	}
	tooLarge := nodes.Errorf("too_large", "the reply is larger than %s (max_size)", limit)
	if response.ContentLength > int64(limit) {
		return nil, false, tooLarge
	}
	rest, err := io.ReadAll(io.LimitReader(plain, int64(limit)+1-int64(len(data))))
	if data = append(data, rest...); len(data) > int(limit) {
		return nil, false, tooLarge
	}
	return data, isFile, err
}

// decompress undoes an encoding that the transport left, as it does if the author wrote an Accept-Encoding.
func decompress(response *http.Response) (io.Reader, error) {
	body := bufio.NewReader(response.Body)
	if _, err := body.Peek(1); err == io.EOF {
		return body, nil
	} else if err != nil {
		return nil, err
	}
	switch encoding := strings.ToLower(response.Header.Get("Content-Encoding")); encoding {
	case "gzip":
		return gzip.NewReader(body)
	case "deflate":
		return zlib.NewReader(body)
	case "br", "zstd":
		return nil, nodes.Errorf("invalid_reply", "the reply is compressed with %s, which Tenon does not read; remove the Accept-Encoding header", encoding)
	}
	return body, nil
}
