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
	// eventsAtOnce bounds how many forms of the statement SQLite has to keep.
	eventsAtOnce = 32
)

func (t *tx) addEvents(runID string, events []Event) error {
	if t.store.Shared() {
		var p params
		statement := insertEvents + "SELECT " + p.add(runID) + ", * FROM " + p.events(events)
		return t.plainly(statement, p...)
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

// events gives Postgres any number of events as a table, in one form of statement.
func (p *params) events(events []Event) string {
	n := len(events)
	seqs, types, times := make([]int64, n), make([]string, n), make([]time.Time, n)
	nodes, steps, data := make([][]byte, n), make([][]byte, n), make([][]byte, n)
	for i, e := range events {
		seqs[i], types[i], times[i] = int64(e.Seq), e.Type, e.At
		nodes[i], steps[i], data[i] = []byte(e.Node), []byte(e.Step), e.Data
	}
	return "unnest(" + p.add(seqs) + "::bigint[], " + p.add(types) + "::text[], " + p.add(nodes) + "::bytea[], " +
		p.add(steps) + "::bytea[], " + p.add(times) + "::timestamptz[], " + p.add(data) + "::bytea[])"
}

// withEvents makes one statement of a change to a run's row, and the events that are added if it finds that row. It yields a row if so.
func (p *params) withEvents(change string, events []Event) string {
	return "WITH run AS (" + change + " RETURNING id), added AS (" + insertEvents + "SELECT * FROM run, " + p.events(events) + ") SELECT FROM run"
}
