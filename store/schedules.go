package store

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

const keptTicks = 20

// Timetable is the schedule of a version that is being published.
type Timetable struct {
	Cron, Timezone string
	// Next returns its first time after a given one.
	Next func(time.Time) time.Time
}

// Schedule is the timetable of a graph's latest version, and the tick that it waits for.
type Schedule struct {
	Graph          string `gorm:"primaryKey"`
	Version        int
	Cron, Timezone string
	NextAt         time.Time
}

// Tick is what came of one of a schedule's times.
type Tick struct {
	Graph   string
	At      time.Time
	Outcome string
	// RunID is the last run that the schedule had started by then, this tick's included, or "".
	RunID   string
	Refusal []byte
}

// setSchedule gives a graph the timetable of a new version, or none. One that has not changed keeps its tick, which may be due.
func (t *tx) setSchedule(version Version, table *Timetable) error {
	if table == nil {
		return t.Exec("DELETE FROM schedules WHERE graph = ?", version.Graph).Error
	}
	// This also waits for a tick that is being stored.
	var old Schedule
	if err := t.Raw("UPDATE schedules SET version = ? WHERE graph = ? RETURNING cron, timezone", version.Number, version.Graph).Scan(&old).Error; err != nil {
		return err
	}
	if old.Cron == table.Cron && old.Timezone == table.Timezone {
		return nil
	}
	last, err := one[Tick](ticksOf(t.DB, version.Graph))
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	after := version.CreatedAt
	if last.At.After(after) { // Another server's clock is ahead of this one's.
		after = last.At
	}
	next := table.Next(after).UTC()
	t.jobs = append(t.jobs, Job{Tick: version.Graph, Wake: &next})
	return t.Clauses(clause.OnConflict{UpdateAll: true}).
		Create(&Schedule{Graph: version.Graph, Version: version.Number, Cron: table.Cron, Timezone: table.Timezone, NextAt: next}).Error
}

// Schedule returns a graph's schedule, or ErrNotFound.
func (s *Store) Schedule(ctx context.Context, graph string) (Schedule, error) {
	return one[Schedule](s.read(ctx).Where("graph = ?", graph))
}

// Overdue names up to n graphs whose tick was due before a time, the longest due first.
func (s *Store) Overdue(ctx context.Context, before time.Time, n int) (graphs []string, err error) {
	err = s.read(ctx).Table("schedules").Where("next_at < ?", before.UTC()).Order("next_at").Limit(n).Pluck("graph", &graphs).Error
	return graphs, err
}

// Ticks lists the ticks that are kept of a graph, newest first.
func (s *Store) Ticks(ctx context.Context, graph string) ([]Tick, error) {
	return all[Tick](ticksOf(s.read(ctx), graph))
}

func ticksOf(db *gorm.DB, graph string) *gorm.DB {
	return db.Table("ticks").Where("graph = ?", graph).Order("at DESC")
}

// Advancement moves a schedule on from its due tick.
type Advancement struct {
	From  Schedule
	Next  time.Time
	Ticks []Tick
	// Run, unless it is nil, is stored as queued, with its first Events.
	Run    *Run
	Events []Event
}

// AdvanceSchedule stores all of an advancement or none, so that a tick has its one run.
// If the schedule is no longer as it was read, the error is ErrConflict.
func (s *Store) AdvanceSchedule(ctx context.Context, a Advancement) error {
	graph, next := a.From.Graph, a.Next.UTC()
	return s.write(ctx, func(t *tx) error {
		err := affected(t.Exec("UPDATE schedules SET next_at = ? WHERE graph = ? AND version = ? AND next_at = ?",
			next, graph, a.From.Version, a.From.NextAt.UTC()), ErrConflict)
		if err != nil {
			return err
		}
		t.jobs = append(t.jobs, Job{Tick: graph, Wake: &next})
		if err := t.addTicks(graph, a.Ticks); err != nil || a.Run == nil {
			return err
		}
		if err := t.addRun(*a.Run); err != nil {
			return err
		}
		return t.addEvents(a.Run.ID, a.Events)
	})
}

func (t *tx) addTicks(graph string, ticks []Tick) error {
	for _, tick := range ticks {
		tick.Graph, tick.At = graph, tick.At.UTC()
		if err := t.Create(&tick).Error; err != nil {
			return err
		}
	}
	return t.Exec("DELETE FROM ticks WHERE graph = ? AND at <= (SELECT at FROM ticks WHERE graph = ? ORDER BY at DESC LIMIT 1 OFFSET ?)", graph, graph, keptTicks).Error
}
