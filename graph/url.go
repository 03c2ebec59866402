package graph

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// URL is a setting that holds an http or https address. It is split when it is
// compiled, so each value lands inside one part and cannot reach the next.
type URL struct {
	field   string
	written Template
	// scheme is empty if the URL starts with an expression, which then gives the address.
	scheme   string
	origin   Template
	segments []Template
	pairs    []Template
}

// Address is a rendered URL.
type Address struct {
	URL *url.URL
	// HostFromData is false only if the author typed the whole host.
	HostFromData bool
}

var hostPart = regexp.MustCompile(`^[A-Za-z0-9._-]+$`)

func (*URL) form() Form { return Form{Type: "string", Kind: "url"} }

func (u *URL) decode(d *decoder, t *Tree) {
	source, ok := d.text(t)
	if !ok {
		return
	}
	u.field = d.field
	before := len(d.problems)
	if u.written = d.template(t, strings.TrimSpace(source)); len(d.problems) > before {
		return
	}
	rest, _ := u.written.cut("#") // A fragment is never sent.
	for _, scheme := range []string{"http://", "https://"} {
		if u.scheme == "" && rest.startsWith(scheme) {
			u.scheme, rest = scheme, rest.skip(len(scheme))
		}
	}
	u.origin, rest = rest.cut("/?")
	if !u.origin.IsSet() || u.scheme == "" && !u.origin.parts[0].expr.IsSet() {
		d.invalid(t, "must start with http:// or https:// and a host, or with an expression")
		return
	}
	if strings.Contains(u.origin.String(), "@") {
		d.invalid(t, "must not hold a user or password; credentials belong in a connection")
		return
	}
	path, query := rest.cut("?")
	u.segments, u.pairs = split(path, "/"), split(query, "&")
	if u.written.IsLiteral() {
		if _, err := u.Render(Env{}); err != nil {
			d.invalid(t, "is not a valid URL: %s", source)
		}
	}
}

// split drops the template's first character, and parts the rest at each separator.
func split(t Template, separator string) (pieces []Template) {
	for t.IsSet() {
		var piece Template
		piece, t = t.skip(1).cut(separator)
		pieces = append(pieces, piece)
	}
	return pieces
}

// String returns the URL as written.
func (u URL) String() string { return u.written.String() }

// Written returns the URL as a Value, for a Write's Request.
func (u URL) Written() Value { return u.written.Written() }

// Render fills the URL in. Its error is a *RenderError.
func (u URL) Render(env Env) (Address, error) {
	origin, err := u.origin.render(env, u.inOrigin)
	if err != nil {
		return Address{}, err
	}
	text, _, _ := strings.Cut(u.scheme+origin, "#")
	text = escapeLiteral(text)
	if len(u.segments) > 0 {
		if strings.ContainsAny(origin, "?#") {
			return Address{}, u.errorf("a path cannot follow %.200q, which has a query or fragment", origin)
		}
		text = strings.TrimSuffix(text, "/")
	}
	for _, segment := range u.segments {
		name, err := segment.render(env, func(_ Expr, value string) (string, error) { return url.PathEscape(value), nil })
		if err != nil {
			return Address{}, err
		}
		if !segment.IsLiteral() && (name == "" || name == "." || name == "..") {
			return Address{}, u.errorf("the path segment %s is %q, which would name another resource", segment, name)
		}
		text += "/" + escapeLiteral(name)
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return Address{}, u.errorf("%.200q is not an http or https address", text)
	}
	if parsed.User != nil {
		return Address{}, u.errorf("the address holds a user or password; credentials belong in a connection")
	}
	if parsed.RawQuery, err = u.query(env, parsed.RawQuery); err != nil {
		return Address{}, err
	}
	return Address{URL: parsed, HostFromData: !u.origin.IsLiteral()}, nil
}

func (u URL) inOrigin(e Expr, value string) (string, error) {
	isAddress := u.scheme == "" && e.program == u.origin.parts[0].expr.program
	if !isAddress && !hostPart.MatchString(value) {
		return "", e.Errorf("%.80q cannot be part of a host name", value)
	}
	return value, nil
}

// query adds the written pairs to those that came with the address.
func (u URL) query(env Env, given string) (string, error) {
	var pairs []string
	if given != "" {
		pairs = append(pairs, given)
	}
	for _, pair := range u.pairs {
		if len(pair.parts) == 2 && strings.HasSuffix(pair.parts[0].text, "=") && pair.parts[1].expr.leftOut(env) {
			continue
		}
		text, err := pair.render(env, func(_ Expr, value string) (string, error) { return url.QueryEscape(value), nil })
		if err != nil {
			return "", err
		}
		pairs = append(pairs, text)
	}
	return escapeLiteral(strings.Join(pairs, "&")), nil
}

var neverInURL = regexp.MustCompile(`[^A-Za-z0-9._~:/?\[\]@!$&'()*+,;=%-]`)

// escapeLiteral encodes what people may type but a URL cannot hold, such as a space.
// Left in, it would make net/url encode the path afresh, and turn a value's %2F into a slash.
func escapeLiteral(text string) string { return neverInURL.ReplaceAllStringFunc(text, url.PathEscape) }

func (u URL) errorf(format string, args ...any) error {
	return &RenderError{Field: u.field, Reason: fmt.Sprintf(format, args...)}
}
