// Package curl turns a pasted curl command into the settings of an http node.
// It runs nothing and reads no file, and it keeps the command's credentials out of all that it returns.
package curl

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"tenon/graph"
)

// Import returns the settings, in the types of graph.ParseJSON, and a note on each thing that it left out or changed.
func Import(command string) (settings map[string]any, said []string, err error) {
	r := request{notes: &notes{}, settings: map[string]any{}, headers: http.Header{}, form: map[string]any{}}
	sh := shell{notes: r.notes}
	words, err := sh.arguments(command)
	if err != nil {
		return nil, nil, err
	}
	options, err := readOptions(words)
	if err != nil {
		return nil, nil, err
	}
	r.stdin = sh.stdin
	for _, o := range options {
		if err := r.apply(o); err != nil {
			return nil, nil, err
		}
	}
	for _, set := range []func() error{r.setURL, r.setBody, r.setMethod} {
		if err := set(); err != nil {
			return nil, nil, err
		}
	}
	r.setHeaders()
	return r.settings, r.said, nil
}

type notes struct{ said []string }

func (n *notes) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(n.said, text) {
		n.said = append(n.said, text)
	}
}

func (n *notes) credential(what string) {
	n.note("%s was left out, since settings must hold no credential. Put it in a connection, and choose that connection here.", what)
}

// A request is what the options have asked for so far.
type request struct {
	*notes
	settings map[string]any
	stdin    *string

	urls, query []string
	headers     http.Header
	// method is the one that -X names, and implied the one that another option does.
	method, implied string
	// data has the pieces of the body, which get moves to the query.
	data      []string
	get, json bool
	form      map[string]any
	// files counts the local files that the command sends, and file is the expression of one that is the whole body.
	files int
	file  string
}

func (r *request) apply(o option) error {
	switch o.name {
	case "url":
		r.urls = append(r.urls, o.value)
	case "url-query":
		pair, isEncoded := strings.CutPrefix(o.value, "+")
		if !isEncoded {
			pair = r.urlencoded(o.value)
		}
		r.query = append(r.query, pair)
	case "request":
		r.method = strings.ToUpper(o.value)
	case "head":
		r.implied = http.MethodHead
	case "get":
		r.get = true
	case "header":
		r.addHeader(o.value)
	case "user-agent", "referer":
		r.addHeader(o.name + ": " + o.value)
	case "range":
		r.addHeader("Range: bytes=" + o.value)
	case "user", "oauth2-bearer", "cookie", "netrc", "netrc-file":
		r.credential("--" + o.name)
	case "data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json":
		r.addData(o)
	case "form", "form-string":
		return r.addFormField(o)
	case "upload-file":
		r.implied, r.file = http.MethodPut, r.localFile(o.value)
	case "output", "remote-name":
		if o.value != "-" && o.value != "/dev/null" {
			r.settings["response"] = "file"
		}
	case "max-time":
		if _, err := graph.ParseDuration(o.value + "s"); err != nil || strings.Trim(o.value, "0.") == "" {
			r.note("--max-time was left out, since it is not a number of seconds above zero.")
		} else {
			r.settings["timeout"] = o.value + "s"
		}
	case "retry":
		if retries, err := strconv.Atoi(o.value); err != nil || retries < 0 || retries > 20 {
			r.note("--retry was left out, since it is not a number up to 20.")
		} else {
			r.settings["retries"] = retries
		}
	default:
		if !slices.Contains(needless, o.name) {
			r.note("--%.40s was left out, since an http node has no such setting.", o.name)
		}
	}
	return nil
}

func (r *request) setMethod() error {
	_, hasBody := r.settings["body"]
	method := cmp.Or(r.method, r.implied, map[bool]string{true: http.MethodPost, false: http.MethodGet}[hasBody])
	switch method {
	case http.MethodGet, http.MethodHead:
		if hasBody {
			r.note("An http node sends no body with %s, so the method is POST. Check that the server reads it alike, and if so set effect: read.", method)
			method = http.MethodPost
		}
	case http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete:
	default:
		return fmt.Errorf("an http node sends GET, HEAD, POST, PUT, PATCH or DELETE, and not %.20q", method)
	}
	r.settings["method"] = method
	return nil
}

// literal writes text so that a template gives it back as it is.
func literal(text string) string { return strings.ReplaceAll(text, "{{", `{{ "{{" }}`) }
