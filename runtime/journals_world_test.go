package runtime_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"tenon/nodes"
	"tenon/nodes/model"
)

const (
	officeNote     = "Prefers the window."
	officeQuestion = "Is there a ferry?"
)

// officeActs is what a run of testdata/journals/graph.yaml does outside, in order.
var officeActs = []string{
	"charge write 0", "helper model 0", "expert model 0", "book write 0", "expert model 1",
	"helper model 1", "helper judge 0", "helper model 2", "helper judge 1", "send write 0", "check read 0",
}

var officeResponses = map[string]model.Response{
	"helper model 0": {Calls: []model.Call{{ID: "a", Name: "remember", Args: `{"text": "` + officeNote + `"}`}, {ID: "b", Name: "expert", Args: "{}"}}},
	"expert model 0": {Calls: []model.Call{{ID: "c", Name: "book", Args: "{}"}}},
	"expert model 1": {Text: "Booked 4A."},
	"helper model 1": {Text: "You have a seat."},
	"helper judge 0": {Text: `{"exact": {"reason": "It names no seat.", "score": 0}}`},
	"helper model 2": {Calls: []model.Call{{ID: "d", Name: "send", Args: `{"text": "You have seat 4A."}`}}},
	"helper judge 1": {Text: `{"exact": {"reason": "It does.", "score": 1}}`},
}

// office plays that graph's outside, one act at a time, on a clock of its own.
type office struct {
	// The rest of the World is the real one's, and touches nothing outside.
	nodes.World
	now  time.Time
	acts []string
	// requests holds each model call's, by act.
	requests map[string]model.Request
	// meet sees each act. It returns the status that a request gets, or 0 for success.
	meet func(act string) int
}

func (o *office) act(at nodes.Site) (act string, status int) {
	act = fmt.Sprint(at.Node, " ", at.Act, " ", at.Turn)
	if o.acts = append(o.acts, act); o.meet != nil {
		status = o.meet(act)
	}
	return act, status
}

func (o *office) Now() time.Time { return o.now }

func (*office) Go(task func()) { task() }

func (*office) Connection(context.Context, string, nodes.Purpose) (nodes.Connection, error) {
	return nodes.Connection{Type: "openai_compatible", Revision: "1"}, nil
}

func (o *office) Model(_ context.Context, at nodes.Site, _ nodes.Connection, req model.Request, _ func(string)) (model.Response, error) {
	act, _ := o.act(at)
	response, scripted := officeResponses[act]
	if !scripted {
		return response, nodes.Errorf("unscripted", "%s has no response", act)
	}
	o.requests[act], response.Finish, response.Usage = req, model.Complete, &model.Usage{InputTokens: 10, OutputTokens: 5}
	return response, nil
}

// HTTP gives a request's body back.
func (o *office) HTTP(at nodes.Site, req *http.Request) (*http.Response, error) {
	_, status := o.act(at)
	response := &http.Response{StatusCode: max(status, http.StatusOK), Header: http.Header{"Content-Type": {"application/json"}}, Body: req.Body}
	if response.Body == nil {
		response.Body = io.NopCloser(strings.NewReader(""))
	}
	return response, nil
}

func (*office) Errand(context.Context, nodes.Site, nodes.Errand) (json.RawMessage, error) {
	return nil, nodes.ErrNotSent
}
