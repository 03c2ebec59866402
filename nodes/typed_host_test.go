package nodes

import (
	"net/http"
	"strings"
	"testing"
)

func TestWhichRedirectsKeepAHostTyped(t *testing.T) {
	for chain, want := range map[string]bool{
		"http://a.test/":                               true,
		"http://a.test/ http://A.test:80/b":            true,
		"http://a.test/ https://a.test/":               true,
		"http://a.test/ http://a.test:81/":             false,
		"http://a.test:81/ https://a.test:81/":         false,
		"https://a.test/ http://a.test/":               false,
		"http://a.test/ http://b.test/":                false,
		"http://a.test/ http://b.test/ http://a.test/": false,
	} {
		var last *http.Request
		ctx := t.Context()
		for address := range strings.FieldsSeq(chain) {
			next, _ := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
			if last != nil {
				next.Response = &http.Response{Request: last}
			} else if ctx = WithTypedHost(ctx, next.URL); HostIsTyped(next) {
				t.Error("a request with no mark counts as typed")
			}
			last = next.WithContext(ctx)
		}
		if HostIsTyped(last) != want {
			t.Errorf("%s: want %v", chain, want)
		}
	}
}
