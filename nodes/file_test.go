package nodes

import (
	"strings"
	"testing"
)

func TestAsFileReadsOnlyAFilesOwnFields(t *testing.T) {
	digest := strings.Repeat("a", 64)
	// A JSON decoder takes this key for digest.
	value := map[string]any{"name": "a.txt", "size": 1, "digest": digest, "dige\u017ft": "other", "more": map[string]any{}}
	if file, ok := AsFile(value); !ok || file != (File{Name: "a.txt", Size: 1, Digest: digest}) {
		t.Errorf("got %+v, %t", file, ok)
	}
	deep := any(nil)
	for range 400 {
		deep = map[string]any{"name": deep, "more": deep != nil}
	}
	for _, key := range []string{"more", "type", "size", "name"} {
		value[key] = deep
		if n := testing.AllocsPerRun(1, func() { AsFile(value) }); n > 100 {
			t.Errorf("a large %s takes %.0f allocations", key, n)
		}
	}
}
