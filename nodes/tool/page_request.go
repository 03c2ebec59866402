package tool

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
)

// A pageRequest is an Exchange, changed to ask for one page.
type pageRequest struct {
	Exchange
	// position is the cursor, page or offset to send as param, or nil.
	position any
	param    string
	inBody   bool
	// next takes the place of the author's URL and query, if it is set.
	next *url.URL
	// abroad means that the pages have left the author's origin. From then on each is a bare GET,
	// even back there, since another server has chosen its address.
	abroad bool
}

// Policy implements nodes.Action.
func (r pageRequest) Policy() nodes.Policy {
	policy := r.Exchange.Policy()
	if r.abroad {
		policy.Connection = ""
	}
	return policy
}

// Prepare implements nodes.Action.
func (r pageRequest) Prepare(env graph.Env) (nodes.Request, error) {
	request, address, err := r.render(env)
	switch {
	case err != nil:
		return nodes.Request{}, err
	case r.abroad:
		request, address = prepared{Method: http.MethodGet, HostFromData: true}, r.next
	case r.next != nil:
		address = r.next
	case r.position == nil:
	case r.inBody:
		request.Body, err = r.bodyWithPosition(request)
	default:
		pairs := nodes.QueryWithout(address, func(name, _ string) bool { return name == r.param })
		address.RawQuery = strings.Join(append(pairs, url.Values{r.param: {graph.AsText(r.position)}}.Encode()), "&")
	}
	return request.to(address), err
}

func (r pageRequest) bodyWithPosition(request prepared) ([]byte, error) {
	body, err := graph.ParseJSON(request.Body)
	if err != nil {
		return nil, err
	}
	path := []string{r.param}
	if r.sendsJSON() {
		path = strings.Split(r.param, ".")
	}
	for at, i := body, 0; i < len(path); i++ {
		object, isObject := at.(map[string]any)
		switch {
		case !isObject:
			return nil, &graph.RenderError{Field: "paginate.param", Reason: fmt.Sprintf("the body has no object in which to set %.80q", r.param)}
		case i == len(path)-1:
			object[path[i]] = r.position
		case object[path[i]] == nil:
			object[path[i]] = map[string]any{}
		}
		at = object[path[i]]
	}
	return graph.JSON(body), nil
}

// follow points the request at a link, which is relative to where this page came from.
func (r *pageRequest) follow(env graph.Env, redirectedTo, link string) error {
	_, first, err := r.render(env)
	if err != nil {
		return err
	}
	at := first
	if r.next != nil {
		at = r.next
	}
	for _, reference := range []string{redirectedTo, link} {
		if at, err = at.Parse(strings.ReplaceAll(strings.TrimSpace(reference), " ", "%20")); err != nil || at.Scheme != "http" && at.Scheme != "https" || at.Hostname() == "" || at.User != nil {
			return nodes.Errorf("invalid_reply", "the next page's URL, %.200q, is not an http or https address without a user", reference)
		}
		r.abroad = r.abroad || nodes.Origin(at) != nodes.Origin(first)
	}
	// A secret that the server repeats has been masked, and the connection will send it in its own way.
	at.Path = strings.Replace(at.Path, nodes.Masked, nodes.SecretPlaceholder, 1)
	at.RawQuery = strings.Join(nodes.QueryWithout(at, func(_, value string) bool { return value == nodes.Masked }), "&")
	at.Fragment, r.next = "", at
	return nil
}

// These read a Link header (RFC 8288), in which a URL or a quoted parameter may hold commas and semicolons.
var (
	webLink      = regexp.MustCompile(`<([^>]*)>((?:"(?:[^"\\]|\\.)*"|[^",<])*)`)
	webLinkParam = regexp.MustCompile(`;\s*([^\s=;]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s;]*))`)
)

// nextLink returns the URL of the link whose relation is next, or "".
func nextLink(header string) string {
	for _, link := range webLink.FindAllStringSubmatch(header, -1) {
		for _, param := range webLinkParam.FindAllStringSubmatch(strings.ToLower(link[2]), -1) {
			if param[1] == "rel" && slices.Contains(strings.Fields(param[2]+param[3]), "next") {
				return link[1]
			}
		}
	}
	return ""
}
