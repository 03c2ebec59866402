package store

import (
	"context"
	"encoding/json"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// Notifications is the queue of the jobs that carry one. They have their own, so that a slow receiver holds no run up.
const Notifications = "notifications"

// River waits n⁴ seconds after the nth attempt, so the last comes some 11 hours after the first.
const notificationAttempts, notificationsAtOnce = 12, 8

// Notification is a message for the outside. Unlike other jobs, the one that carries it is its only record.
type Notification struct {
	ID   string `json:"id"`
	Body string `json:"body"`
}

// InsertOpts tells River where a job goes.
func (j Job) InsertOpts() river.InsertOpts {
	if j.Notification == nil {
		return river.InsertOpts{}
	}
	return river.InsertOpts{Queue: Notifications, MaxAttempts: notificationAttempts}
}

// unsent returns the notifications that have been neither delivered nor given up on.
func (q *queue) unsent(ctx context.Context) (jobs []Job, err error) {
	page := river.NewJobListParams().Queues(Notifications).First(batchSize).
		States(rivertype.JobStateAvailable, rivertype.JobStateRunning, rivertype.JobStateRetryable, rivertype.JobStateScheduled)
	for {
		found, err := q.inserter.JobList(ctx, page)
		if err != nil || len(found.Jobs) == 0 {
			return jobs, err
		}
		for _, row := range found.Jobs {
			var job Job
			if err := json.Unmarshal(row.EncodedArgs, &job); err != nil {
				return nil, err
			}
			jobs = append(jobs, job)
		}
		page = page.After(found.LastCursor)
	}
}
