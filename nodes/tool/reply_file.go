package tool

import (
	"bytes"
	"cmp"
	"context"
	"mime"
	"net/http"
	"path"
	"regexp"
	"strings"
	"unicode"

	"tenon/nodes"
)

// sniffedBytes is how much of a body http.DetectContentType reads.
const sniffedBytes = 512

var (
	textualTypes = regexp.MustCompile(`^text/|[/+-](json|ndjson|xml|yaml|javascript)$`)
	binaryTypes  = regexp.MustCompile(`^(image|audio|video|font)/|^application/(pdf|zip|gzip)$`)
)

// isBinary goes by the declared type, or by the body's start if the type says little, as application/octet-stream does.
func isBinary(contentType string, start []byte) bool {
	switch mediaType, _, _ := mime.ParseMediaType(contentType); {
	case len(start) == 0 || textualTypes.MatchString(mediaType):
		return false
	case binaryTypes.MatchString(mediaType):
		return true
	}
	// Some signatures are plain letters, which a text may start with too.
	sniffed := http.DetectContentType(start)
	return sniffed == "application/pdf" || !strings.HasPrefix(sniffed, "text/") && bytes.ContainsFunc(start, func(r rune) bool { return r < ' ' && !unicode.IsSpace(r) })
}

// keepReply stores a body as a file, and returns nil with any error.
func keepReply(ctx context.Context, response *http.Response, data []byte, attempt nodes.Attempt) (any, error) {
	mask := attempt.Connection.Masker().Mask
	mediaType, _, _ := mime.ParseMediaType(mask(response.Header.Get("Content-Type")))
	if strings.HasSuffix(mediaType, "/octet-stream") {
		mediaType = "" // The bytes say more.
	}
	_, disposition, _ := mime.ParseMediaType(response.Header.Get("Content-Disposition"))
	name := cmp.Or(baseFileName(mask(disposition["filename"])), baseFileName(mask(response.Request.URL.Path)))
	file, err := attempt.Files.Put(ctx, nodes.Upload{Name: name, Type: mediaType, Bytes: []byte(mask(string(data)))})
	if err != nil {
		return nil, err
	}
	return file, nil
}

// baseFileName keeps a server from naming a folder, or a file that hides its name.
func baseFileName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, name)
	return strings.Trim(path.Base(strings.ReplaceAll(name, `\`, "/")), "/. ")
}
