package runtime

import (
	"strings"
	"testing"
	"time"
)

func TestPiecesAreSpliced(t *testing.T) {
	t.Parallel()
	piece := func(epoch, offset int, text string) Event {
		return newEvent(eventTextDelta, "a", "a/1", time.Time{}, textDelta{Epoch: epoch, Offset: offset, Text: text})
	}
	repeat := newEvent(eventTextDelta, "a", "a/1", time.Time{}, textDelta{Epoch: 1, Text: "One two ", Repeated: true})
	withdrawal := newEvent(eventTextWithdrawn, "a", "a/1", time.Time{}, textDelta{Epoch: 1})
	for name, c := range map[string]struct {
		pieces, journal []Event
		want            string
		resumed, behind bool
	}{
		"in order":            {pieces: []Event{piece(1, 0, "One "), piece(1, 4, "two ")}, want: "One |two "},
		"a gap":               {pieces: []Event{piece(1, 0, "One "), piece(1, 8, "three")}, want: "One ", behind: true},
		"a gap, and a repeat": {pieces: []Event{piece(1, 0, "On"), piece(1, 4, "two "), repeat, piece(1, 8, "three")}, want: "On|e two |three", behind: true},
		"a needless repeat":   {pieces: []Event{piece(1, 0, "One "), piece(1, 4, "two "), repeat}, want: "One |two "},
		"a resumed viewer":    {pieces: []Event{repeat, repeat}, resumed: true, want: "×|One two "},
		"a new holder":        {pieces: []Event{piece(1, 0, "One "), piece(2, 0, "Uno "), piece(1, 4, "two "), withdrawal}, want: "One |×|Uno "},
		"a broken stream":     {pieces: []Event{piece(1, 0, "One "), withdrawal}, want: "One |×"},
		"nothing to withdraw": {pieces: []Event{withdrawal}},
		"overtaken":           {pieces: []Event{piece(1, 0, "One ")}, journal: []Event{{Type: eventModelResponded, Step: "a/1", Data: []byte("{}")}}},
	} {
		s := splicer{open: map[string]spliced{}, resumed: c.resumed}
		seen := fold(nil)
		for _, e := range c.journal {
			seen.recorded[eventKey{e.Step, e.Type}] = e
		}
		var got []string
		for _, e := range s.splice(c.pieces, seen) {
			if e.Type == eventTextWithdrawn {
				got = append(got, "×")
			} else {
				got = append(got, dataOf[textDelta](e).Text)
			}
		}
		if strings.Join(got, "|") != c.want || s.behind != c.behind {
			t.Errorf("%s: got %q and behind %t, want %q and %t", name, got, s.behind, c.want, c.behind)
		}
	}
}
