package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"
)

// ErrMustQueue refuses to create a run as running, because others are ahead of it.
var ErrMustQueue = errors.New("the run must wait for its turn")

const (
	// placeInLine is the columns that admits and makeWay read.
	placeInLine = "id, graph, user_id, conversation, stopped"

	sameConversation = "other.graph = runs.graph AND other.user_id = runs.user_id AND other.conversation = runs.conversation AND other.conversation <> ''"

	// inTurn holds for a row of runs that its conversation lets run. A cancelled run only has to be closed, so nothing holds it up.
	inTurn = `(runs.conversation = '' OR runs.stopped OR
		NOT EXISTS (SELECT 1 FROM runs other WHERE ` + sameConversation + ` AND other.status = 'running' AND other.id <> runs.id) AND
		NOT EXISTS (SELECT 1 FROM runs other WHERE ` + sameConversation + ` AND other.status = 'queued' AND other.id < runs.id))`
)

// mayHaveToWait reports whether a run stands in a line: its conversation's, or that of a graph with a limit.
func (s *Store) mayHaveToWait(run Run) bool {
	return run.Conversation != "" || s.limits[run.Graph] > 0
}

// lockLine orders this write with the others that enter or leave a run's lines.
// Locks are taken in one order, the run's row first, so that none waits in a circle.
func (t *tx) lockLine(run Run) error {
	switch {
	case t.store.limits[run.Graph] > 0:
		return t.lock(fmt.Sprintf("graph %q", run.Graph))
	case run.Conversation != "":
		return t.lock(fmt.Sprintf("conversation %q %q %q", run.Graph, run.User, run.Conversation))
	}
	return nil
}

// admits reports whether a queued run may be running.
func (t *tx) admits(run Run) (ok bool, err error) {
	if run.Stopped || !t.store.mayHaveToWait(run) {
		return true, nil
	}
	if err := t.lockLine(run); err != nil {
		return false, err
	}
	if limit := t.store.limits[run.Graph]; limit > 0 {
		next, err := t.store.ready(t.DB, run.Graph, limit)
		return slices.Contains(next, run.ID), err
	}
	err = t.Raw("SELECT "+inTurn+" FROM runs WHERE id = ?", run.ID).Scan(&ok).Error
	return ok, err
}

// makeWay gives a job to the runs that were held up by one that no longer runs.
func (t *tx) makeWay(left Run) error {
	limit := t.store.limits[left.Graph]
	if limit <= 0 {
		return t.nextTurn(left)
	}
	next, err := t.store.ready(t.DB, left.Graph, limit)
	if len(next) > 0 { // Those before the last had room already.
		t.jobs = append(t.jobs, Job{RunID: next[len(next)-1]})
	}
	if err != nil {
		return err
	}
	return t.nextTurn(left)
}

// nextTurn gives a job to the first queued run of a conversation.
func (t *tx) nextTurn(left Run) error {
	if left.Conversation == "" {
		return nil
	}
	next, err := all[Run](t.Select("id").Order("id").Limit(1).
		Where("graph = ? AND user_id = ? AND conversation = ? AND conversation <> '' AND status = 'queued'", left.Graph, left.User, left.Conversation))
	if len(next) > 0 && next[0].ID != left.ID {
		t.jobs = append(t.jobs, Job{RunID: next[0].ID})
	}
	return err
}

// Ready returns, by graph, the ids of up to n queued runs that Claim would take now, oldest first.
func (s *Store) Ready(ctx context.Context, n int) (map[string][]string, error) {
	ready := map[string][]string{}
	// One step through the index for each graph, however long its queue is.
	for after, graph := "graph >= ?", ""; ; after = "graph > ?" {
		next, err := all[Run](s.read(ctx).Select("graph").Where("status = 'queued' AND "+after, graph).Order("graph").Limit(1))
		if len(next) == 0 {
			return ready, err
		}
		graph = next[0].Graph
		ids, err := s.ready(s.read(ctx), graph, n)
		if err != nil {
			return nil, err
		}
		if len(ids) > 0 {
			ready[graph] = ids
		}
	}
}

func (s *Store) ready(db *gorm.DB, graph string, n int) (ids []string, err error) {
	if limit := s.limits[graph]; limit > 0 {
		busy, err := count(db, graph, running)
		if n = min(n, limit-busy); n <= 0 || err != nil {
			return nil, err
		}
	}
	err = db.Table("runs").Where("status = 'queued' AND graph = ? AND "+inTurn, graph).Order("id").Limit(n).Pluck("id", &ids).Error
	return ids, err
}

func count(db *gorm.DB, graph, status string) (int, error) {
	var n int64
	err := db.Table("runs").Where("status = ? AND graph = ?", status, graph).Count(&n).Error
	return int(n), err
}

// QueueDepth counts a graph's queued runs.
func (s *Store) QueueDepth(ctx context.Context, graph string) (int, error) {
	return count(s.read(ctx), graph, queued)
}

// QueueDepths counts the queued runs of each graph that has any.
func (s *Store) QueueDepths(ctx context.Context) (map[string]int, error) {
	rows, err := all[struct {
		Graph string
		Depth int
	}](s.read(ctx).Table("runs").Select("graph, count(*) AS depth").Where("status = 'queued'").Group("graph"))
	depths := map[string]int{}
	for _, row := range rows {
		depths[row.Graph] = row.Depth
	}
	return depths, err
}

// Tally counts a graph's runs that have one status.
type Tally struct {
	Graph, Status string
	Runs          int
}

// Unfinished counts the runs that are queued, running or waiting.
func (s *Store) Unfinished(ctx context.Context) ([]Tally, error) {
	return all[Tally](s.read(ctx).Table("runs").Select("graph, status, count(*) AS runs").
		Where("status IN ('queued', 'running', 'waiting')").Group("status, graph"))
}
