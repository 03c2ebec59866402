package store

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"
)

func jobsOf(t *testing.T, s *Store) <-chan Job {
	jobs := make(chan Job, 100)
	work(t, s, func(_ context.Context, job Job) error {
		jobs <- job
		return nil
	})
	return jobs
}

func storedJobs(t *testing.T, s *Store) (n int64) {
	t.Helper()
	is(t, s.read(t.Context()).Table("river_job").Count(&n).Error, nil)
	return n
}

func TestEachWayIntoTheQueueMakesOneJob(t *testing.T) {
	onEachQueue(t, func(t *testing.T, s *Store) {
		jobs := jobsOf(t, s)
		ways := []struct {
			from  string
			queue func(id string) error
		}{
			{running, func(string) error { return s.RequeueLapsed(t.Context(), nil) }},
			{running, func(id string) error { return s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Status: queued}) }},
			{waiting, func(id string) error { return s.Post(t.Context(), id, "a", nil, false) }},
			{queued, func(string) error { return nil }},
		}
		for _, way := range ways {
			id := newRun(t, s, way.from)
			is(t, way.queue(id), nil)
			equal(t, receive(t, jobs), Job{RunID: id})
			equal(t, statusOf(t, s, id), queued)
		}
		equal(t, storedJobs(t, s), int64(len(ways)))
	})
}

func TestARefusedWriteLeavesNoJob(t *testing.T) {
	onEachQueue(t, func(t *testing.T, s *Store) {
		id := newRun(t, s, running)
		is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 2, Status: queued}), ErrFenced)
		is(t, s.CreateRun(t.Context(), Run{ID: "r", Status: queued}, nil, append(numbered(1, 1), numbered(1, 1)...)), ErrConflict)
		equal(t, storedJobs(t, s), 0)
	})
}

func TestAWakeUpComesAtItsTimeAndClaimsTheRun(t *testing.T) {
	onEachQueue(t, func(t *testing.T, s *Store) {
		jobs := jobsOf(t, s)
		far, near := newRun(t, s, running), newRun(t, s, running)
		wake := time.Now().Add(200 * time.Millisecond)
		is(t, s.Append(t.Context(), Commit{RunID: far, Epoch: 1, Status: waiting, WakeAt: new(wake.Add(time.Hour))}), nil)
		is(t, s.Append(t.Context(), Commit{RunID: near, Epoch: 1, Status: waiting, WakeAt: &wake}), nil)

		job := receive(t, jobs)
		equal(t, job.RunID, near)
		equal(t, time.Now().Before(wake), false)
		equal(t, must(s.Claim(t.Context(), job.RunID, job.Wake, time.Hour)).Status, running)
	})
}

func TestOnlyTheOneOwnerOfADatabaseTakesRunsBack(t *testing.T) {
	onEachQueue(t, func(t *testing.T, s *Store) {
		held, overdue, patient := newRun(t, s, running), newRun(t, s, running), newRun(t, s, waiting)
		is(t, s.Append(t.Context(), Commit{RunID: overdue, Epoch: 1, Status: waiting, WakeAt: new(time.Now().Add(-time.Hour))}), nil)
		is(t, s.TakeBack(t.Context()), nil)
		want := []string{queued, queued, waiting}
		if s.Shared() {
			want = []string{running, waiting, waiting}
		}
		equal(t, []string{statusOf(t, s, held), statusOf(t, s, overdue), statusOf(t, s, patient)}, want)
	})
}

func TestAJobThatFailsIsTriedAgain(t *testing.T) {
	onEachQueue(t, func(t *testing.T, s *Store) {
		var tries atomic.Int32
		again := make(chan Job, 1)
		id := newRun(t, s, queued)
		work(t, s, func(_ context.Context, job Job) error {
			if tries.Add(1) == 1 {
				return errors.New("not now")
			}
			again <- job
			return nil
		})
		equal(t, receive(t, again).RunID, id)
	})
}

func TestOnlyACommittedJobRingsTheBell(t *testing.T) {
	s := open(t, Options{Dir: t.TempDir()})
	newRun(t, s, running)
	equal(t, len(s.queue.bell), 0)
	newRun(t, s, queued)
	equal(t, len(s.queue.bell), 1)
}

// BenchmarkJobLatency measures from the start of a commit to the start of its job.
// A figure near a second means that River no longer hears the bell.
func BenchmarkJobLatency(b *testing.B) {
	s := must(Open(b.Context(), Options{Dir: b.TempDir()}))
	jobs, stopped := make(chan Job), make(chan error)
	go func() {
		stopped <- s.Work(b.Context(), func(_ context.Context, job Job) error {
			jobs <- job
			return nil
		})
	}()
	b.Cleanup(func() {
		if err := errors.Join(<-stopped, s.Close()); err != nil {
			b.Error(err)
		}
	})
	for b.Loop() {
		if err := s.CreateRun(b.Context(), Run{ID: time.Now().String(), Status: queued}, nil, nil); err != nil {
			b.Fatal(err)
		}
		<-jobs
	}
}
