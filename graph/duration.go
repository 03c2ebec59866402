package graph

import (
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
	if days := leadingDays.FindString(text); days != "" {
		n, _ := strconv.Atoi(strings.TrimSuffix(days, "d"))
		text = strconv.Itoa(24*n) + "h" + text[len(days):]
	}
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed <= 0 {
		d.invalid(t, "must be a time above zero with its unit, such as 30s, 5m or 7d, not %.40s", t.JSON())
		return
	}
	*v = Duration(parsed)
}

func (v Duration) String() string { return time.Duration(v).String() }
