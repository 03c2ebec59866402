package store

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"
)

// Job asks a worker to take a run up, or a schedule's tick. It is a hint: jobs may repeat or be stale, and Claim or AdvanceSchedule decides.
type Job struct {
	RunID string `json:"run_id"`
	// Tick, in place of RunID, names the graph whose schedule is due.
	Tick string `json:"tick,omitempty"`
	// Wake is set on a scheduled job, to the time that it was made for.
	Wake *time.Time `json:"wake,omitempty"`
	// Stopped says that the run has only to be closed.
	Stopped bool `json:"stopped,omitempty"`
	// Notification is to be sent, and the run left alone.
	Notification *Notification `json:"notification,omitempty"`
}

// Kind names the job for River.
func (Job) Kind() string { return "run" }

// queue is River, on the writer's connections.
type queue struct {
	driver   ringingDriver
	bell     bell
	inserter *river.Client[*sql.Tx]
	log      *slog.Logger
}

func openQueue(ctx context.Context, driver riverdriver.Driver[*sql.Tx], log *slog.Logger) (*queue, error) {
	q := &queue{bell: make(bell, 1), log: slog.New(slog.DiscardHandler)}
	q.driver = ringingDriver{driver, q.bell}
	if log != nil {
		q.log = slog.New(warnings{log.Handler()})
	}
	migrator, err := rivermigrate.New(q.driver, &rivermigrate.Config{Logger: q.log})
	if err != nil {
		return nil, err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return nil, err
	}
	q.inserter, err = river.NewClient(q.driver, &river.Config{
		Logger: q.log,
		Hooks:  []rivertype.Hook{river.HookInsertBeginFunc(skipScheduler)},
	})
	return q, err
}

// skipScheduler keeps a near wake-up from waiting for River's scheduler, which
// looks every five seconds. An available job is still not taken before its time.
func skipScheduler(_ context.Context, job *rivertype.JobInsertParams) error {
	if job.ScheduledAt != nil && time.Until(*job.ScheduledAt) < 10*time.Second {
		job.State = rivertype.JobStateAvailable
	}
	return nil
}

// insert adds a write's jobs to its transaction.
func (q *queue) insert(t *tx) error {
	for jobs := range slices.Chunk(t.jobs, batchSize) {
		params := make([]river.InsertManyParams, len(jobs))
		for i, job := range jobs {
			params[i].Args = job
			if job.Wake != nil {
				// River rounds to the millisecond, and a wake-up must not be early.
				params[i].InsertOpts = &river.InsertOpts{ScheduledAt: job.Wake.Add(2 * time.Millisecond)}
			}
		}
		if _, err := q.inserter.InsertManyTx(t.Statement.Context, t.Statement.ConnPool.(*sql.Tx), params); err != nil {
			return fmt.Errorf("cannot queue a run: %w", err)
		}
	}
	return nil
}

// Work hands jobs to handle, many at once, until ctx ends and the calls in flight
// have returned. handle should return once the run is claimed; an error retries the job.
// more names the queues to work beside that of runs.
func (s *Store) Work(ctx context.Context, handle func(context.Context, Job) error, more ...string) error {
	if s.queue == nil {
		<-ctx.Done()
		return nil
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[Job]) error {
		err := handle(ctx, job.Args)
		switch {
		case err == nil || ctx.Err() != nil:
		case job.Args.Notification != nil:
			s.queue.log.Warn("cannot send a notification", "run", job.Args.RunID, "attempts_left", job.MaxAttempts-job.Attempt, "error", err)
		default:
			s.queue.log.Warn("cannot take a run up; will try again", "run", job.Args.RunID, "error", err)
		}
		return err
	}))
	queues := map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: maxGroup}}
	for _, name := range more {
		queues[name] = river.QueueConfig{MaxWorkers: notificationsAtOnce}
	}
	client, err := river.NewClient(s.queue.driver, &river.Config{
		Logger:                      s.queue.log,
		Workers:                     workers,
		Queues:                      queues,
		RescueStuckJobsAfter:        2 * river.JobTimeoutDefault,
		FetchCooldown:               river.FetchCooldownMin,
		CompletedJobRetentionPeriod: time.Minute,
	})
	if err != nil {
		return err
	}
	if err := client.Start(ctx); err != nil {
		if ctx.Err() != nil {
			return nil
		}
		return fmt.Errorf("cannot start the job queue: %w", err)
	}
	<-client.Stopped()
	return nil
}

// warnings drops River's account of its routine work.
type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
