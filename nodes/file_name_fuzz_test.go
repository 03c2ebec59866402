package nodes

import (
	"path/filepath"
	"strings"
	"testing"
)

// FuzzDiskName holds that any name is saved as one plain file inside its folder.
func FuzzDiskName(f *testing.F) {
	for _, seed := range []string{"../../a.txt", `C:\x\..`, "nul.txt", ". .", strings.Repeat("é", 200) + ".pdf", "a\x00\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		got := File{Name: name}.DiskName()
		if !filepath.IsLocal(got) || strings.ContainsAny(got, "/\\:\x00") || got[0] == '.' || len(got) > maxDiskName+1 || deviceName.MatchString(got) {
			t.Errorf("%q is saved as %q", name, got)
		}
	})
}
