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
		rows := newArrays(Event{}.values()...)
		for _, e := range events {
			rows.add(e.values()...)
		}
		var p params
		statement := insertEvents + "SELECT " + p.add(runID) + ", * FROM " + p.table(rows)
		return t.plainly(statement, p...)
	}
	for batch := range slices.Chunk(events, eventsAtOnce) {
		args := make([]any, 0, 7*len(batch))
		for _, e := range batch {
			args = append(append(args, runID), e.values()...)
		}
		if err := t.plainly(insertEvents+"VALUES (?, ?, ?, ?, ?, ?, ?)"+strings.Repeat(", (?, ?, ?, ?, ?, ?, ?)", len(batch)-1), args...); err != nil {
			return err
		}
	}
	return nil
}

// values are an event's columns, but for its run. A model or a tool may have had a say in Node and Step, so they are bytes.
func (e Event) values() []any {
	return []any{e.Seq, e.Type, []byte(e.Node), []byte(e.Step), e.At, e.Data}
}
