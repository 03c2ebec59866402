package graph

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Duration is a setting such as 500ms, 30s, 1h30m or 7d. It is always above zero.
type Duration time.Duration

var leadingDays = regexp.MustCompile(`^\d{1,4}d`)

func (*Duration) form() Form { return Form{Type: "string", Kind: "duration"} }

func (v *Duration) decode(d *decoder, t *Tree) {
	text, _ := t.Scalar.(string)
	parsed, err := ParseDuration(text)
	if err != nil || parsed == 0 {
		d.invalid(t, "must be a time above zero with its unit, such as 30s, 5m or 7d, not %.40s", t.JSON())
		return
	}
	*v = Duration(parsed)
}

// ParseDuration reads a length of time as settings write it. Its error follows the name of what holds the text.
func ParseDuration(text string) (time.Duration, error) {
	inHours := text
	if days := leadingDays.FindString(text); days != "" {
		n, _ := strconv.Atoi(strings.TrimSuffix(days, "d"))
		inHours = strconv.Itoa(24*n) + "h" + text[len(days):]
	}
	parsed, err := time.ParseDuration(inHours)
	if err != nil || parsed < 0 {
		return 0, fmt.Errorf("must be a time with its unit, such as 30s, 5m or 7d, not %.40q", text)
	}
	return parsed, nil
}

func (v Duration) String() string { return time.Duration(v).String() }
