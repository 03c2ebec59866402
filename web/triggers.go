package web

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/nodes"
	"tenon/runtime"
	"tenon/store"
)

const timesShown = 5

type nextTimesInput struct {
	Cron     string `query:"cron" required:"true"`
	Timezone string `query:"timezone" doc:"An IANA name. Left out, UTC."`
}

type nextTimes struct {
	Times   []time.Time `json:"times" doc:"With the zone's offset at each. Empty if there is a problem."`
	Problem string      `json:"problem,omitempty" doc:"What is wrong with the cron or the zone."`
}

type scheduleState struct {
	Cron     string         `json:"cron,omitempty" doc:"Absent if the latest version has no schedule."`
	Timezone string         `json:"timezone,omitempty"`
	NextAt   *time.Time     `json:"next_at,omitempty"`
	Ticks    []scheduleTick `json:"ticks" doc:"The last 20, newest first."`
}

type scheduleTick struct {
	At      time.Time    `json:"at"`
	Outcome string       `json:"outcome" enum:"started,skipped,missed,refused" doc:"missed also stands for the ticks between this one and the next that is listed."`
	Run     string       `json:"run,omitempty" doc:"The run that it started, or that it was skipped for."`
	Error   *nodes.Error `json:"error,omitempty" doc:"Why it was refused."`
}

func (s *Server) triggerRoutes(api huma.API) {
	handle(s, api, viewers(operation("getWays", "GET /graphs/{name}/ways", "Read what a caller must know to start a graph")), s.getWays)
	handle(s, api, viewers(operation("getSchedule", "GET /graphs/{name}/schedule", "Read a graph's published schedule, and what came of its last ticks")), s.getSchedule)
	handle(s, api, viewers(operation("nextTimes", "GET /next-times", "Check a cron, and list its next five times")), listNextTimes)
}

func listNextTimes(_ context.Context, in *nextTimesInput) (*reply[nextTimes], error) {
	cron, err := nodes.ParseCron(in.Cron, in.Timezone)
	if err != nil {
		return &reply[nextTimes]{nextTimes{Times: []time.Time{}, Problem: err.Error()}}, nil
	}
	return &reply[nextTimes]{nextTimes{Times: cron.Upcoming(time.Now(), timesShown)}}, nil
}

func (s *Server) getSchedule(ctx context.Context, in *graphInput) (*reply[scheduleState], error) {
	if _, err := s.graph(ctx, in.Name); err != nil {
		return nil, err
	}
	state, zone := scheduleState{Ticks: []scheduleTick{}}, time.UTC
	schedule, err := s.store.Schedule(ctx, in.Name)
	if err == nil {
		if zone, err = nodes.ParseZone(schedule.Timezone); err != nil {
			return nil, err
		}
		state.Cron, state.Timezone, state.NextAt = schedule.Cron, schedule.Timezone, new(schedule.NextAt.In(zone))
	} else if !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	ticks, err := s.store.Ticks(ctx, in.Name)
	for _, tick := range ticks {
		shown := scheduleTick{At: tick.At.In(zone), Outcome: tick.Outcome}
		switch tick.Outcome {
		case runtime.TickStarted, runtime.TickSkipped:
			shown.Run = tick.RunID
		case runtime.TickRefused:
			err = errors.Join(err, json.Unmarshal(tick.Refusal, &shown.Error))
		}
		state.Ticks = append(state.Ticks, shown)
	}
	return &reply[scheduleState]{state}, err
}
