package nodes

import (
	"strings"
	"testing"
)

func TestADiskNameIsSafeOnAnySystem(t *testing.T) {
	for name, want := range map[string]string{
		"청구서 (3월).pdf":                    "청구서 (3월).pdf",
		"../../etc/passwd":                "passwd",
		`C:\Users\me\a.txt`:               "a.txt",
		"a.txt:stream":                    "a.txt_stream",
		".bashrc":                         "bashrc",
		"..":                              "file",
		"":                                "file",
		"a\r\n\x00\xff\"b. ":              "a_____b",
		"photo\u202egnp.exe":              "photo_gnp.exe",
		"Nul.txt":                         "_Nul.txt",
		"console.txt":                     "console.txt",
		strings.Repeat("가", 100) + ".pdf": strings.Repeat("가", 65) + ".pdf",
	} {
		if got := (File{Name: name}).DiskName(); got != want {
			t.Errorf("%q is saved as %q, want %q", name, got, want)
		}
	}
}
