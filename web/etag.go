package web

import (
	"fmt"
	"net/http"
	"strings"
)

func stale(format string, args ...any) error {
	return refuse(http.StatusPreconditionFailed, "stale_revision", format+"; nothing was changed", args...)
}

// etag quotes a draft's revision, or a fixture's digest.
func etag[T int | string](revision T) string { return `"` + fmt.Sprint(revision) + `"` }

// matches takes a weak tag too, since a proxy that compresses weakens ours.
func matches(ifMatch, current string) bool {
	for tag := range strings.SplitSeq(ifMatch, ",") {
		tag = strings.TrimPrefix(strings.TrimSpace(tag), "W/")
		if tag == "*" || strings.Trim(tag, `"`) == current {
			return true
		}
	}
	return false
}
