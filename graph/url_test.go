package graph

import (
	"errors"
	"flag"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Properties are seeded, so a run repeats. -rapid.seed tries others.
func init() { _ = flag.Set("rapid.seed", "1") }

func renderURL(t *testing.T, template string, v any) (Address, error) {
	t.Helper()
	u, problems := decodeOne[URL](t, string(JSON(template)))
	if problems != nil {
		return Address{}, errors.New(problems[0].String())
	}
	return u.Render(testEnv.With("v", v))
}

func TestURL(t *testing.T) {
	for _, c := range []struct {
		template string
		v        any
		want     string
		fromData bool
	}{
		{"https://h.example/a/{{ v }}/b", "../x?y#z", "https://h.example/a/..%2Fx%3Fy%23z/b", false},
		{"https://h.example/my files/{{ v }}", "a/b", "https://h.example/my%20files/a%2Fb", false},
		{"https://h.example/주문/{{ input.id }}/", nil, "https://h.example/%EC%A3%BC%EB%AC%B8/9007199254740993/", false},
		{"https://h.example?q={{ v }}&n=1#top", "a&b=c d", "https://h.example?q=a%26b%3Dc+d&n=1", false},
		{"https://h.example/s?a={{ args.absent }}&b={{ args.given }}", nil, "https://h.example/s?b=yes", false},
		{"https://h.example/{{ raw(v) }}", "a/b", "https://h.example/a/b", false},
		{"https://{{ v }}.h.example/x", "shop-1", "https://shop-1.h.example/x", true},
		{"http://127.0.0.1:{{ v }}/x", 8080, "http://127.0.0.1:8080/x", true},
		{"{{ v }}", "https://h.example/a%2Fb?c=d", "https://h.example/a%2Fb?c=d", true},
		{"{{ v }}/items?n=1", "https://h.example/api/", "https://h.example/api/items?n=1", true},
		{"{{ v }}/{{ 'a/../b' }}", "https://h.example/팀", "https://h.example/%ED%8C%80/a%2F..%2Fb", true},
		{"{{ v }}", "https://팀.example/a#top", "https://%ED%8C%80.example/a", true},
		{"{{ v }}?n=1", "https://h.example/a?b=c", "https://h.example/a?b=c&n=1", true},
	} {
		got, err := renderURL(t, c.template, c.v)
		if err != nil || got.URL.String() != c.want || got.HostFromData != c.fromData {
			t.Errorf("%s with %v\n got %v, %v\nwant %s %v", c.template, c.v, got, err, c.want, c.fromData)
		}
	}
}

func TestURLRefusals(t *testing.T) {
	for _, c := range []struct{ template, v, want string }{
		{"https://h.example/a/{{ v }}", "..", "would name another resource"},
		{"https://h.example/a/{{ v }}", "", "would name another resource"},
		{"https://h.example/a/{{ v }}{{ v }}/b", ".", "would name another resource"},
		{"https://{{ v }}.h.example/", "other.example/", "cannot be part of a host name"},
		{"https://{{ v }}.h.example/", "a@b", "cannot be part of a host name"},
		{"{{ v }}/x", "https://h.example/?a=", "a path cannot follow"},
		{"{{ v }}", "file:///etc/hosts", "not an http or https address"},
		{"{{ v }}", "https://me:pw@h.example", "credentials belong in a connection"},
		{"https://me:pw@h.example", "", "credentials belong in a connection"},
		{"h.example/x", "", "must start with http://"},
		{"https://", "", "must start with http://"},
		{"https://h.example:port/", "", "is not a valid URL"},
	} {
		if got, err := renderURL(t, c.template, c.v); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q: got %v, %v; want %q", c.template, c.v, got.URL, err, c.want)
		}
	}
}

func TestNoValueChangesAURLsStructure(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		v := "x" + rapid.StringOf(rapid.RuneFrom([]rune("/?#&=%+.@:;\\ \n\x00é한2F"))).Draw(r, "v")
		got, err := renderURL(t, "https://h.example/a b/{{ v }}/z?q={{ v }}&last=1", v)
		if err != nil {
			r.Fatal(err)
		}
		sent, _ := url.Parse(got.URL.String())
		segments := strings.Split(sent.EscapedPath(), "/")
		segment, _ := url.PathUnescape(segments[2])
		if sent.Host != "h.example" || len(segments) != 4 || segment != v || len(sent.Query()) != 2 || sent.Query().Get("q") != v {
			r.Fatalf("%q gave %s", v, sent)
		}
	})
}
