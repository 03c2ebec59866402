package web

import (
	"compress/gzip"
	"io"
	"io/fs"
	"strings"
	"testing"

	"tenon/web/ui"
)

func TestScriptsAreCompressedForThoseWhoAsk(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	scripts, _ := fs.Glob(ui.Files(), "assets/index-*.js")
	script, err := fs.ReadFile(ui.Files(), scripts[0])
	must(t, err)
	get := func(accept, encoding string) string {
		return s.expect(call{
			route: "GET //" + scripts[0], header: headers{"Accept-Encoding": accept}, status: 200,
			wantHeader: headers{"Content-Encoding": encoding, "Vary": "Accept-Encoding", "Content-Type": "text/javascript; charset=utf-8"},
		}).body
	}
	packed, err := gzip.NewReader(strings.NewReader(get("br, gzip;q=0.5", "gzip")))
	must(t, err)
	if unpacked, err := io.ReadAll(packed); err != nil || string(unpacked) != string(script) {
		t.Errorf("it does not unpack to the script: %v", err)
	}
	if get("gzip;q=0", "") != string(script) || get("identity", "") != string(script) {
		t.Error("a client that takes no gzip did not get the script")
	}
}
