package runtime

import (
	"fmt"
	"hash/crc32"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"tenon/nodes"
)

// A bookmark is all that a server must know of a reader to go on for it: any server, since the reader carries it.
type bookmark struct {
	// The reader has had the progress and the answers of the journal up to seq.
	seq int
	// has holds its text of the nodes that had not finished by then.
	has map[string]excerpt
}

// An excerpt stands for the start of a text.
type excerpt struct {
	// step and sum are the checksums of the attempt's address and of the text.
	step, sum uint32
	length    int
	// earlier says that it came over another connection.
	earlier bool
}

func checksum(data []byte) uint32 { return crc32.ChecksumIEEE(data) }

const excerptFormat = "%x.%d.%x"

// String gives a text such as 12~helper.9a3f01c2.57.e8b7be43.
func (b bookmark) String() string {
	text := strconv.AppendInt(nil, int64(b.seq), 10)
	for _, node := range slices.Sorted(maps.Keys(b.has)) {
		e := b.has[node]
		text = fmt.Appendf(text, "~%s."+excerptFormat, url.QueryEscape(node), e.step, e.length, e.sum)
	}
	return string(text)
}

func parseBookmark(text string) (bookmark, error) {
	b := bookmark{has: map[string]excerpt{}}
	// A part that cannot be read does not come out the same when written again.
	parts := strings.Split(text, "~")
	b.seq, _ = strconv.Atoi(parts[0])
	for _, part := range parts[1:] {
		escaped, numbers, _ := strings.Cut(part, ".")
		node, _ := url.QueryUnescape(escaped)
		e := excerpt{earlier: true}
		if _, err := fmt.Sscanf(numbers, excerptFormat, &e.step, &e.length, &e.sum); err == nil && e.length > 0 {
			b.has[node] = e
		}
	}
	if b.seq < 0 || b.String() != text {
		return b, nodes.Errorf("invalid_request", "%.80q is not the id of an event of this stream: send the last one unchanged, or none to start over", text)
	}
	return b, nil
}
