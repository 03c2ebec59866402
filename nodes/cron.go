package nodes

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // A container may have no zones of its own.

	"github.com/robfig/cron/v3"
)

// Cron is the times of a schedule.
//
// When clocks change, a cron that names its hours keeps to the wall clock: a skipped time comes at the moment
// of the change, and a repeated one only the first time. A cron of every hour keeps to real time.
type Cron struct {
	// wall is asked only of times in UTC that stand for a wall clock. In a real zone, the library
	// drops a skipped time and gives a repeated one twice.
	wall *cron.SpecSchedule
	zone *time.Location
}

const allHours = 1<<24 - 1

var (
	cronParser = cron.NewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor)
	// The library knows Sunday only as 0.
	sunday, toSunday = regexp.MustCompile(`(^|,)7(,|$)`), regexp.MustCompile(`(^|,)([0-6])-7(,|$)`)
)

// ParseZone reads an IANA time zone. "" is UTC.
func ParseZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" { // Servers may differ in theirs.
		return nil, fmt.Errorf("%.60q is not a time zone: give an IANA name, such as Europe/Berlin", name)
	}
	return zone, nil
}

// ParseCron reads five fields, six with seconds first, or a name such as @daily.
func ParseCron(text, timezone string) (Cron, error) {
	zone, err := ParseZone(timezone)
	if err != nil {
		return Cron{}, err
	}
	wall, err := parseFields(strings.Fields(text))
	if err != nil {
		return Cron{}, fmt.Errorf("%.80q is not a cron such as \"0 9 * * mon-fri\" (minute, hour, day, month, weekday): %.200w", text, err)
	}
	if wall.Next(time.Unix(0, 0).UTC()).IsZero() {
		return Cron{}, fmt.Errorf("%.80q never comes: none of its months has such a day", text)
	}
	return Cron{wall, zone}, nil
}

func parseFields(fields []string) (*cron.SpecSchedule, error) {
	switch {
	case len(fields) == 0:
		return nil, errors.New("it is empty")
	case strings.Contains(fields[0], "TZ="):
		return nil, errors.New("the zone goes in timezone")
	case fields[0] == "@every":
		return nil, errors.New("for every five minutes, write */5 * * * *")
	}
	weekdays := &fields[len(fields)-1]
	*weekdays = toSunday.ReplaceAllString(sunday.ReplaceAllString(*weekdays, "${1}0$2"), "$1$2-6,0$3")
	parsed, err := cronParser.Parse(strings.Join(fields, " "))
	if err != nil {
		return nil, err
	}
	wall := parsed.(*cron.SpecSchedule)
	if min(wall.Second, wall.Minute, wall.Hour, wall.Dom, wall.Month, wall.Dow) == 0 {
		return nil, errors.New("a field names no value")
	}
	wall.Location = time.UTC
	return wall, nil
}

// Next returns the first time after this one, in the cron's zone.
func (c Cron) Next(after time.Time) time.Time {
	// Each turn looks from at to the end of its offset from UTC.
	for at := after.Truncate(time.Second).Add(time.Second).In(c.zone); ; {
		start, end := at.ZoneBounds()
		if !end.IsZero() && !end.After(at) { // ZoneBounds ends a leap year a day early.
			end = at.Add(time.Hour)
		}
		from := at.UTC().Add(offsetAt(at))
		if c.wall.Hour&allHours != allHours && !start.IsZero() {
			if reached := start.UTC().Add(offsetAt(start.Add(-time.Second))); reached.After(from) || at.Equal(start) {
				from = reached
			}
		}
		match := c.wall.Next(from.Add(-time.Second))
		if match.IsZero() { // The library looks five years ahead, and 2100 has no February 29.
			match = c.wall.Next(from.AddDate(4, 0, 0))
		}
		switch next := match.Add(-offsetAt(at)); {
		case next.Before(at):
			return at
		case end.IsZero() || next.Before(end):
			return next.In(c.zone)
		}
		at = end
	}
}

func offsetAt(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

// Upcoming returns the first n times after this one.
func (c Cron) Upcoming(after time.Time, n int) []time.Time {
	times := make([]time.Time, n)
	for i := range times {
		after = c.Next(after)
		times[i] = after
	}
	return times
}

// Latest returns the last time that now has reached, given an earlier one. It halves the span between them, however long.
func (c Cron) Latest(earlier, now time.Time) time.Time {
	for limit := now; !c.Next(earlier).After(now); {
		middle := earlier.Add(limit.Sub(earlier) / 2)
		if next := c.Next(middle); next.After(now) {
			limit = middle
		} else {
			earlier = next
		}
	}
	return earlier.In(c.zone)
}
