package nodes_test

import (
	"strings"
	"testing"
	"time"

	"tenon/nodes"
)

func moment(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestCronTimes(t *testing.T) {
	const berlin, newYork = "Europe/Berlin", "America/New_York"
	for _, c := range []struct{ name, cron, zone, after, want string }{
		{"weekdays", "0 9 * * mon-fri", berlin, "2027-01-01T09:00:00+01:00", "2027-01-04T09:00:00+01:00 2027-01-05T09:00:00+01:00"},
		{"seconds", "*/20 * * * * *", "", "2027-01-01T00:00:39.9Z", "2027-01-01T00:00:40Z 2027-01-01T00:01:00Z"},
		{"a name", " @daily\r\n", "Asia/Kathmandu", "2027-01-01T00:00:00Z", "2027-01-02T00:00:00+05:45"},
		{"Sunday as 7", "0 0 * * 7", "", "2027-01-01T00:00:00Z", "2027-01-03T00:00:00Z 2027-01-10T00:00:00Z"},
		{"a range up to 7", "0 0 * * 2,6-7", "", "2027-01-01T00:00:00Z", "2027-01-02T00:00:00Z 2027-01-03T00:00:00Z 2027-01-05T00:00:00Z"},
		{"a day or a weekday", "0 0 2 * mon", "", "2027-01-01T00:00:00Z", "2027-01-02T00:00:00Z 2027-01-04T00:00:00Z"},
		{"February 29", "0 0 29 2 *", berlin, "2095-01-01T00:00:00Z", "2096-02-29T00:00:00+01:00 2104-02-29T00:00:00+01:00"},
		{"the last day of a leap year", "0 12 * * *", berlin, "2040-12-30T13:00:00Z", "2040-12-31T12:00:00+01:00 2041-01-01T12:00:00+01:00"},

		{"a skipped time comes at the change", "30 2 * * *", berlin, "2027-03-27T12:00:00Z", "2027-03-28T03:00:00+02:00 2027-03-29T02:30:00+02:00"},
		{"also a second before it", "30 2 * * *", berlin, "2027-03-28T01:59:59+01:00", "2027-03-28T03:00:00+02:00 2027-03-29T02:30:00+02:00"},
		{"skipped times come as one", "0,30 2,3 * * *", newYork, "2027-03-14T00:00:00-05:00", "2027-03-14T03:00:00-04:00 2027-03-14T03:30:00-04:00 2027-03-15T02:00:00-04:00"},
		{"a skipped midnight", "@daily", "America/Santiago", "2024-09-07T12:00:00Z", "2024-09-08T01:00:00-03:00 2024-09-09T00:00:00-03:00"},
		{"a skipped half hour", "15 2 * * *", "Australia/Lord_Howe", "2024-10-05T00:00:00Z", "2024-10-06T02:30:00+11:00 2024-10-07T02:15:00+11:00"},
		{"a skipped day", "0 9 * * *", "Pacific/Apia", "2011-12-29T10:00:00-10:00", "2011-12-31T00:00:00+14:00 2011-12-31T09:00:00+14:00"},
		{"a repeated time comes once", "30 2 * * *", berlin, "2027-10-30T12:00:00Z", "2027-10-31T02:30:00+02:00 2027-11-01T02:30:00+01:00"},
		{"also from within the repeat", "30 1 * * *", newYork, "2027-11-07T01:10:00-05:00", "2027-11-08T01:30:00-05:00"},
		{"the hour after a repeat", "0 2,3 * * *", berlin, "2027-10-30T12:00:00Z", "2027-10-31T02:00:00+02:00 2027-10-31T03:00:00+01:00"},
		{"every hour, through a skip", "30 * * * *", berlin, "2027-03-28T01:00:00+01:00", "2027-03-28T01:30:00+01:00 2027-03-28T03:30:00+02:00"},
		{"every hour, through a repeat", "*/30 * * * *", berlin, "2027-10-31T02:00:00+02:00", "2027-10-31T02:30:00+02:00 2027-10-31T02:00:00+01:00 2027-10-31T02:30:00+01:00"},
	} {
		t.Run(c.name, func(t *testing.T) {
			cron, err := nodes.ParseCron(c.cron, c.zone)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, at := range cron.Upcoming(moment(t, c.after), len(strings.Fields(c.want))) {
				got = append(got, at.Format(time.RFC3339))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestCronLatest(t *testing.T) {
	for _, c := range []struct{ cron, earlier, now, want string }{
		{"0 9 * * *", "2027-01-01T09:00:00Z", "2027-01-02T08:59:59Z", "2027-01-01T09:00:00Z"},
		{"0 9 * * *", "2027-01-01T09:00:00Z", "2027-01-02T09:00:00Z", "2027-01-02T09:00:00Z"},
		{"0 9 * * mon", "2027-01-04T09:00:00Z", "2027-03-07T00:00:00Z", "2027-03-01T09:00:00Z"},
		{"* * * * * *", "2027-01-01T00:00:00Z", "2037-01-01T00:00:07.5Z", "2037-01-01T00:00:07Z"},
	} {
		cron, err := nodes.ParseCron(c.cron, "")
		if err != nil {
			t.Fatal(err)
		}
		if got := cron.Latest(moment(t, c.earlier), moment(t, c.now)); !got.Equal(moment(t, c.want)) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestBadCrons(t *testing.T) {
	for _, c := range []struct{ cron, zone, want string }{
		{" ", "", "it is empty"},
		{"0 9 * *", "", "expected 5 to 6 fields"},
		{"0 24 * * *", "", "above maximum (23)"},
		{", * * * * *", "", "names no value"},
		{"0 0 30 2 *", "", "never comes"},
		{"TZ=UTC", "", "the zone goes in timezone"},
		{"@every 5m", "", "*/5"},
		{"@daily", "Berlin", "not a time zone"},
		{"@daily", "Local", "not a time zone"},
	} {
		if _, err := nodes.ParseCron(c.cron, c.zone); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
