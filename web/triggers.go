package web

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/nodes"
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

func (s *Server) triggerRoutes(api huma.API) {
	handle(s, api, operation("nextTimes", "GET /next-times", "Check a cron, and list its next five times"), listNextTimes)
}

func listNextTimes(_ context.Context, in *nextTimesInput) (*reply[nextTimes], error) {
	cron, err := nodes.ParseCron(in.Cron, in.Timezone)
	if err != nil {
		return &reply[nextTimes]{nextTimes{Times: []time.Time{}, Problem: err.Error()}}, nil
	}
	return &reply[nextTimes]{nextTimes{Times: cron.Upcoming(time.Now(), timesShown)}}, nil
}
