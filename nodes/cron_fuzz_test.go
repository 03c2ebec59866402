package nodes_test

import (
	"testing"
	"time"

	"tenon/nodes"
)

// FuzzCron holds that a cron which is accepted always has a next time, and that Latest finds that time again.
func FuzzCron(f *testing.F) {
	for i, seed := range []string{"0 9 * * mon-fri", "*/5 * * * * *", "@daily", "0 0 29 2 *", "30 2 * * 5-7", "0 0 31 4 *", "0 0 * * 7,7", "@every 1m"} {
		f.Add(seed, uint8(i), uint32(1_900_000_000))
	}
	zones := []string{"", "Europe/Berlin", "Australia/Lord_Howe", "America/Sao_Paulo"}
	f.Fuzz(func(t *testing.T, text string, zone uint8, seconds uint32) {
		cron, err := nodes.ParseCron(text, zones[int(zone)%len(zones)])
		if err != nil {
			return
		}
		after := time.Unix(int64(seconds), 0)
		next := cron.Upcoming(after, 2)
		if !next[0].After(after) || !next[1].After(next[0]) || !cron.Latest(next[0], next[1]).Equal(next[1]) {
			t.Errorf("after %s, %q comes at %s", after, text, next)
		}
	})
}
