package nodes

import (
	"cmp"
	"path"
	"regexp"
	"strings"
)

// maxDiskName leaves room for a number, within the 255 bytes that file systems allow.
const maxDiskName = 200

var (
	// Beside what Windows refuses, it finds the marks that reverse text, and so disguise an extension.
	unsafeInName = regexp.MustCompile(`[\p{Cc}<>:"|?*\x{202A}-\x{202E}\x{2066}-\x{2069}\x{FFFD}]`)
	deviceName   = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)
)

// DiskName is the file's name as it is safe to save on any system: no folder, no device, and not hidden.
func (f File) DiskName() string {
	name := unsafeInName.ReplaceAllString(f.Name[strings.LastIndexAny(f.Name, `/\`)+1:], "_")
	if len(name) > maxDiskName {
		extension := path.Ext(name[len(name)-16:])
		name = strings.ToValidUTF8(name[:maxDiskName-len(extension)], "") + extension
	}
	if name = strings.Trim(name, ". "); deviceName.MatchString(name) {
		return "_" + name
	}
	return cmp.Or(name, "file")
}
