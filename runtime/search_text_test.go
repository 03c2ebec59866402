package runtime

import (
	"slices"
	"strings"
	"testing"
)

func TestScalarsAreReadFromDataThatIsCutAnywhere(t *testing.T) {
	const data = `{"input":{"to":"Zo\u00eb \"Z\": \\","n":[9007199254740993,-1.5e3,true,null],"한글":"값"},"digest":"d"}`
	want := []scalar{{"input", "to", `Zoë "Z": \`}, {"input", "n", "9007199254740993"}, {"input", "n", "-1.5e3"}, {"input", "한글", "값"}, {"digest", "digest", "d"}}
	if got := slices.Collect(scalars([]byte(data))); !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
	for cut := strings.Index(data, "Zo"); cut < strings.Index(data, `,"n"`); cut++ {
		if got := slices.Collect(scalars([]byte(data[:cut]))); len(got) != 1 || !strings.HasPrefix(want[0].text, got[0].text) {
			t.Errorf("cut at %d: got %q", cut, got)
		}
	}
	for cut := range data {
		for range scalars([]byte(data[:cut])) { // It must end, and not panic.
		}
	}
}
