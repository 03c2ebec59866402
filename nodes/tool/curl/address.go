package curl

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"tenon/graph"
	"tenon/nodes"
)

var (
	botToken  = regexp.MustCompile(`/bot\d+:[\w-]{20,}`)
	userInURL = regexp.MustCompile(`^(\w+://)[^/?#]*@`)
	// ownHeader matches what belongs to one browser or one connection, or is set as a request is sent.
	ownHeader = regexp.MustCompile(`^(?:Sec-.*|Accept-Encoding|Connection|Content-Length|Expect|Idempotency-Key|If-Modified-Since|If-None-Match|Priority|Te|Transfer-Encoding|Upgrade-Insecure-Requests)$`)
)

func (r *request) setURL() error {
	switch {
	case len(r.urls) == 0:
		return errors.New("the command has no URL")
	case len(r.urls) > 1:
		return fmt.Errorf("the command has %d words that curl would take for URLs, and a node has one; check its quotes and options", len(r.urls))
	}
	address, _, _ := strings.Cut(r.urls[0], "#")
	address, query, _ := strings.Cut(address, "?")
	if !strings.Contains(address, "://") {
		address = "http://" + address
		r.note("The URL has no scheme, so it is http://, as in curl.")
	}
	if userInURL.MatchString(address) {
		address = userInURL.ReplaceAllString(address, "$1")
		r.credential("The URL's user and password")
	}
	if botToken.MatchString(address) {
		address = botToken.ReplaceAllString(address, "/bot{secret}")
		r.credential("The token in the URL's path")
	}
	if nodes.CredentialsInPaths(address) != nil {
		r.note("The URL's path seems to hold a credential. If so, write {secret} in its place, and put it in a connection.")
	}
	address = strings.ReplaceAll(address, "{{", "%7B%7B")
	if !isURL(address) {
		return errors.New("the URL is not an http or https address; if it has a placeholder, fill that in")
	}
	if r.get {
		r.query, r.data = append(r.query, r.data...), nil
	}
	pairs := slices.DeleteFunc(strings.Split(strings.Join(append([]string{query}, r.query...), "&"), "&"), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		if nodes.NamesCredential(name, nodes.InQuery) {
			r.credential(fmt.Sprintf("The query's %.40s", name))
			return true
		}
		return pair == ""
	})
	if len(pairs) > 0 {
		address += "?" + strings.NewReplacer("{{", "%7B%7B", "#", "%23").Replace(strings.Join(pairs, "&"))
	}
	r.settings["url"] = address
	return nil
}

// isURL reads an address as the node's setting will.
func isURL(address string) bool {
	var settings struct {
		URL graph.URL `json:"url" required:"true"`
	}
	tree, problems := graph.Parse(graph.JSON(map[string]string{"url": address}))
	return problems == nil && graph.Decode(tree, &settings) == nil
}

func (r *request) addHeader(line string) {
	name, value, hasColon := strings.Cut(line, ":")
	name, isEmpty := strings.CutSuffix(strings.TrimSpace(name), ";") // This is how curl writes an empty header.
	name, value = http.CanonicalHeaderKey(name), strings.TrimSpace(value)
	switch {
	case !hasColon && !isEmpty || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value):
		r.note("A header that is not written as Name: value was left out.")
	case value == "" && !isEmpty:
		r.note("The header %.60s was left out, since it has no value.", name)
	case ownHeader.MatchString(name):
		if strings.HasPrefix(name, "Sec-") {
			name = "Sec-*"
		}
		r.note("The header %s was left out, since it belongs to one client or one request.", name)
	case nodes.NamesCredential(name, nodes.InHeader) || nodes.LooksLikeCredential(value):
		r.credential(fmt.Sprintf("The header %.60s", name))
	default:
		r.headers.Add(name, value)
	}
}

func (r *request) setHeaders() {
	headers := map[string]any{}
	for name, values := range r.headers {
		headers[name] = literal(strings.Join(values, ", "))
	}
	if len(headers) > 0 {
		r.settings["headers"] = headers
	}
}
