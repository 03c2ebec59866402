package store

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// groupStatement is CreateRun and Append for a group of parcels, each known by its place. It yields the places that it stored.
// The status is hidden from the planner, which might take an index of it for the primary key's.
const groupStatement = `WITH born AS (SELECT * FROM %[1]s AS born(place, lease, %[2]s)),
	made AS (INSERT INTO runs (lease_until, %[2]s) SELECT %[3]s + lease, %[2]s FROM born),
	held AS (
		SELECT asked.* FROM %[4]s AS asked(place, id, epoch, intent, inbox_read, ended), LATERAL (
			SELECT FROM runs WHERE runs.id = asked.id AND runs.epoch = asked.epoch AND status || '' = 'running' AND NOT (intent AND stopped)
				AND (ended IS NULL OR inbox_len = inbox_read AND conversation = '' AND graph <> ALL(%[5]s))
			FOR NO KEY UPDATE SKIP LOCKED) AS run),
	finished AS (
		UPDATE runs SET status = 'succeeded', lease_until = NULL, secrets = NULL, finished_at = (SELECT ended FROM held WHERE held.id = runs.id LIMIT 1)
		WHERE id = ANY(ARRAY(SELECT id FROM held WHERE ended IS NOT NULL))),
	stored AS (SELECT place, id FROM born UNION ALL SELECT place, id FROM held),
	added AS (` + insertEvents + `SELECT id, seq, type, node, step, at, data FROM %[6]s AS event(place, seq, type, node, step, at, data) JOIN stored USING (place))
SELECT place FROM stored`

func (s *Store) storeGroup(ctx context.Context, conn *sql.Conn, group []*parcel) (stored []int, err error) {
	runs := newArrays(append([]any{0, int64(0)}, Run{}.values()...)...)
	commits, events := newArrays(0, "", 0, false, 0, new(time.Time)), newArrays(append([]any{0}, Event{}.values()...)...)
	for place, p := range group {
		switch c := p.commit; {
		case c == nil:
			runs.add(append([]any{place, p.run.Lease.Milliseconds()}, p.run.values()...)...)
		case c.Status == "":
			commits.add(place, c.RunID, c.Epoch, c.Intent, c.InboxRead, (*time.Time)(nil))
		default:
			commits.add(place, c.RunID, c.Epoch, c.Intent, c.InboxRead, &c.At)
		}
		for _, e := range p.events {
			events.add(append([]any{place}, e.values()...)...)
		}
	}
	var p params
	statement := fmt.Sprintf(groupStatement, p.table(runs), strings.Join(runColumns().DBNames, ", "), clockOf(s.reader),
		p.table(commits), p.add(slices.AppendSeq([]string{}, maps.Keys(s.limits))), p.table(events))
	rows, err := conn.QueryContext(ctx, statement, p...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		stored = append(stored, 0)
		if err := rows.Scan(&stored[len(stored)-1]); err != nil {
			return nil, err
		}
	}
	return stored, rows.Err() // The commit's outcome comes after the last row.
}
