//go:build linux

package crashtest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"tenon/graph"
	"tenon/runtime"
)

// start returns once a server has accepted the ticket's run.
func (c *cluster) start(ctx context.Context, graphName string, ticket int, wait string) (string, error) {
	var run runtime.Run
	err := c.call(ctx, "POST", "/graphs/"+graphName+"/runs?wait="+wait, strconv.Itoa(ticket), fmt.Sprintf(`{"input": {"ticket": %d}}`, ticket), &run)
	return run.ID, err
}

func (c *cluster) mustStart(graphName string, ticket int) string {
	c.t.Helper()
	id, err := c.start(c.t.Context(), graphName, ticket, "0s")
	check(c.t, err)
	return id
}

// attend approves all that a run asks, until it ends or waits on nothing but doubts.
// With vouch, it also marks as delivered each write in doubt that the receiver has.
func (c *cluster) attend(ctx context.Context, id string, vouch bool) error {
	for deadline := time.Now().Add(patience); ; {
		var run runtime.Run
		if err := c.call(ctx, "GET", "/runs/"+id+"?wait=10s", "", "", &run); err != nil {
			return err
		}
		decisions := c.decisions(run, vouch)
		switch {
		case run.Status.Ended(), run.Status == runtime.Waiting && len(decisions) == 0:
			return nil
		case time.Now().After(deadline):
			return fmt.Errorf("a run is stuck: %s", graph.JSON(run))
		}
		for _, d := range decisions {
			err := c.call(ctx, "POST", "/runs/"+id+"/decisions", "", string(graph.JSON(d)), nil)
			// A conflict is this same decision, whose first answer was lost.
			if refused, _ := errors.AsType[refusal](err); err != nil && refused.status != http.StatusConflict {
				return err
			}
		}
	}
}

func (c *cluster) decisions(run runtime.Run, vouch bool) (decisions []runtime.Decision) {
	for _, p := range run.Pending {
		arrived := func(e runtime.Effect) bool {
			return e.Node == p.Node && len(c.received(func(a arrival) bool { return a.key == e.Key })) > 0
		}
		switch {
		case p.Kind == runtime.PendingApproval:
			decisions = append(decisions, runtime.Decision{ID: p.ID, Decision: runtime.Approve})
		case vouch && slices.ContainsFunc(run.Effects, arrived):
			decisions = append(decisions, runtime.Decision{ID: p.ID, Decision: runtime.MarkDelivered})
		}
	}
	return decisions
}

func (c *cluster) get(id string) (run runtime.Run) {
	c.t.Helper()
	check(c.t, c.call(c.t.Context(), "GET", "/runs/"+id, "", "", &run))
	return run
}
