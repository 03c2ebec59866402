package model

import (
	"bytes"
	"compress/zlib"
	"io"
	"regexp"
	"strconv"
)

// The most that is unpacked of one PDF.
const (
	maxObjectStreams = 2000
	maxUnpacked      = 16 << 20
)

var (
	// Readers take a header after a byte order mark or blank lines.
	pdfHeader    = regexp.MustCompile(`^\x{FEFF}?\s*%PDF-`)
	pageObject   = regexp.MustCompile(`/Type\s*/Page\b`)
	pageCount    = regexp.MustCompile(`/Count\s+(\d{1,6})\b`)
	objectStream = regexp.MustCompile(`(?s)/ObjStm\b.*?stream\r?\n`)
)

// pdfPages counts pages without parsing the file. An edited page is stored twice, and an outline has
// a /Count too, so it takes the lower of the two figures. It finds none in encrypted object streams.
func pdfPages(data []byte) int {
	var unpacked bytes.Buffer
	for _, at := range objectStream.FindAllIndex(data, maxObjectStreams) {
		if stream, err := zlib.NewReader(bytes.NewReader(data[at[1]:])); err == nil {
			_, _ = io.CopyN(&unpacked, stream, int64(maxUnpacked-unpacked.Len()))
		}
	}
	objects, stated := 0, 0
	for _, part := range [][]byte{data, unpacked.Bytes()} {
		objects += len(pageObject.FindAllIndex(part, -1))
		for _, match := range pageCount.FindAllSubmatch(part, -1) {
			count, _ := strconv.Atoi(string(match[1]))
			stated = max(stated, count)
		}
	}
	return min(objects, stated)
}
