package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"
)

// scanWindow is the most runs that one page looks at, where no index has all of its filters.
const scanWindow = 5000

// idLead is how much older than its CreatedAt a run's id may be: the id is made before its graph is compiled.
const idLead = time.Minute

// firstIDAt sorts before every id that is made at or after a time. A version 7 UUID starts with its milliseconds.
func firstIDAt(at time.Time) string {
	ms := max(at.UnixMilli(), 0)
	return fmt.Sprintf("%08x-%04x", ms>>16, ms&0xffff)
}

// start returns what all of a page's ids sort before, or "".
func (f RunFilter) start() string {
	if f.Until.IsZero() {
		return f.Cursor
	}
	until := firstIDAt(f.Until.Add(time.Millisecond))
	if f.Cursor == "" {
		return until
	}
	return min(f.Cursor, until)
}

// end returns the least id that a page may have, or "". SQLite bounds a walk by only one condition at each end.
func (f RunFilter) end() string {
	if f.Since.IsZero() {
		return f.floor
	}
	return max(f.floor, firstIDAt(f.Since.Add(-idLead)))
}

// walked returns the part of a filter that its index answers, and whether that is all of it.
func (f RunFilter) walked() (_ RunFilter, whole bool) {
	w, whole := RunFilter{Cursor: f.start(), floor: f.end()}, f.Version == nil && f.Since.IsZero()
	wide := f.Graph != "" || f.Status != "" || f.Within != nil
	switch {
	case f.Conversation != "":
		w.Conversation, whole = f.Conversation, whole && !wide && f.User == ""
	case f.User != "":
		w.User, whole = f.User, whole && !wide
	default:
		w.Graph, w.Status, w.Within = f.Graph, f.Status, f.Within
	}
	return w, whole
}

// ScanRuns is Runs at a cost that does not grow with the table. A page may be short, or empty, and still have a next.
func (s *Store) ScanRuns(ctx context.Context, f RunFilter) (runs []Run, next string, err error) {
	return s.scanRuns(ctx, f, scanWindow)
}

func (s *Store) scanRuns(ctx context.Context, f RunFilter, window int) (runs []Run, next string, err error) {
	if walked, whole := f.walked(); !whole {
		var edge []string // The window's last id, and the one after it.
		if err := walked.query(s.read(ctx)).Table("runs").Order("id DESC").Offset(window-1).Limit(2).Pluck("id", &edge).Error; err != nil {
			return nil, "", err
		}
		if len(edge) == 2 {
			f.floor = edge[0]
		}
	}
	runs, next, err = s.Runs(ctx, f)
	return runs, cmp.Or(next, f.floor), err
}

// Bookends is the start of the data of a run's first event, and of its last.
type Bookends struct {
	ID                  string
	FirstData, LastData []byte
	LastType            string
}

// Bookends returns at most size bytes of each, by the run's id.
func (s *Store) Bookends(ctx context.Context, ids []string, size int) (map[string]Bookends, error) {
	var rows []Bookends
	err := s.read(ctx).Raw(`SELECT f.run_id AS id, substr(f.data, 1, ?) AS first_data, substr(l.data, 1, ?) AS last_data, l.type AS last_type
		FROM events f JOIN events l ON l.run_id = f.run_id AND l.seq = (SELECT max(seq) FROM events WHERE run_id = f.run_id)
		WHERE f.run_id IN ? AND f.seq = 1`, size, size, ids).Scan(&rows).Error
	byID := make(map[string]Bookends, len(rows))
	for _, row := range rows {
		byID[row.ID] = row
	}
	return byID, err
}

// AskingRuns lists the runs that may have an open question, newest first: those that have asked more than they were told.
// It looks at every run that has not ended, and at no other.
func (s *Store) AskingRuns(ctx context.Context, cursor string, limit int) ([]Run, error) {
	return all[Run](asking(s.read(ctx), cursor).Limit(limit))
}

func asking(db *gorm.DB, cursor string) *gorm.DB {
	if cursor != "" {
		db = db.Where("id || '' < ?", cursor)
	}
	// The expressions keep the planner from walking all runs in the order of their ids.
	return db.Where(`status IN ('queued', 'running', 'waiting') AND NOT stopped
		AND inbox_len < (SELECT count(*) FROM events WHERE run_id = runs.id AND type = 'approval.requested')`).Order("id || '' DESC")
}
