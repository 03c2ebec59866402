package store

import "errors"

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

// admits reports whether a stored run may be running.
func (t *tx) admits(run Run) (ok bool, err error) {
	if run.Conversation == "" || run.Stopped {
		return true, nil
	}
	err = t.Raw("SELECT "+inTurn+" FROM runs WHERE id = ?", run.ID).Scan(&ok).Error
	return ok, err
}

// makeWay gives a job to the run that was held up by one that no longer runs.
func (t *tx) makeWay(left Run) error {
	if left.Conversation == "" {
		return nil
	}
	next, err := all[Run](t.Select("id").Order("id").Limit(1).
		Where("graph = ? AND user_id = ? AND conversation = ? AND conversation <> '' AND status = 'queued'", left.Graph, left.User, left.Conversation))
	for _, run := range next {
		if run.ID != left.ID {
			t.jobs = append(t.jobs, Job{RunID: run.ID})
		}
	}
	return err
}
