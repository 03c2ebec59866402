package store

import (
	"slices"
	"strings"
	"time"
)

// Event is one entry of a run's journal. Its writer gives it its Seq.
type Event struct {
	RunID            string
	Seq              int
	Type, Node, Step string
	At               time.Time
	Data             []byte
}

const (
	insertEvents = "INSERT INTO events (run_id, seq, type, node, step, at, data) "
	// unnestEvents gives Postgres any number of rows, from the arguments that eventArrays makes.
	unnestEvents = "unnest($2::int[], $3::text[], $4::bytea[], $5::bytea[], $6::timestamptz[], $7::bytea[])"
	// eventsAtOnce bounds how many forms of the statement SQLite has to keep.
	eventsAtOnce = 32
)

// addEvents goes past gorm, which would cost more than the database does.
func (t *tx) addEvents(runID string, events []Event) error {
	if t.store.Shared() {
		return t.plainly(insertEvents+"SELECT $1, * FROM "+unnestEvents, eventArrays(runID, events)...)
	}
	for batch := range slices.Chunk(events, eventsAtOnce) {
		args := make([]any, 0, 7*len(batch))
		for _, e := range batch {
			args = append(args, runID, int64(e.Seq), e.Type, []byte(e.Node), []byte(e.Step), e.At, e.Data)
		}
		if err := t.plainly(insertEvents+"VALUES (?, ?, ?, ?, ?, ?, ?)"+strings.Repeat(", (?, ?, ?, ?, ?, ?, ?)", len(batch)-1), args...); err != nil {
			return err
		}
	}
	return nil
}

func eventArrays(runID string, events []Event) []any {
	n := len(events)
	seqs, types, times := make([]int32, n), make([]string, n), make([]time.Time, n)
	nodes, steps, data := make([][]byte, n), make([][]byte, n), make([][]byte, n)
	for i, e := range events {
		seqs[i], types[i], times[i] = int32(e.Seq), e.Type, e.At
		nodes[i], steps[i], data[i] = []byte(e.Node), []byte(e.Step), e.Data
	}
	return []any{runID, seqs, types, nodes, steps, times, data}
}
