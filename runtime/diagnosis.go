package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tenon/nodes"
	"tenon/nodes/model"
	"tenon/store"
)

// listedWrites is how many delivered writes a diagnosis names.
const listedWrites = 20

// Diagnosis keeps what a run's journal shows apart from what might explain it.
type Diagnosis struct {
	Run  string `json:"run"`
	Node string `json:"node,omitempty" doc:"The node that failed."`
	Code string `json:"code" doc:"Its error's code, or cancelled."`

	Observed []string `json:"observed" doc:"Only what the journal holds."`
	Phase    Phase    `json:"phase,omitempty" enum:"dns,connect,tls,waiting,reply" doc:"How far the last outside call got, if the node failed on one."`

	Hypotheses []string `json:"hypotheses" doc:"What could explain it. None is known to."`
	NextCheck  string   `json:"next_check" doc:"What would tell the hypotheses apart."`

	Transient bool   `json:"transient" doc:"Such failures can pass by themselves, so a retry needs no change or evidence."`
	RetriedBy string `json:"retried_by,omitempty" doc:"The run that retries it."`
}

// Diagnose explains a failed or cancelled run, as far as its journal allows.
func (e *Engine) Diagnose(ctx context.Context, id string) (Diagnosis, error) {
	s, err := e.loadFailed(ctx, id)
	if err != nil {
		return Diagnosis{}, err
	}
	d := diagnose(s, fold(s.events))
	retry, err := e.store.RetryOf(ctx, id)
	if d.RetriedBy = retry.ID; errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return d, err
}

func (e *Engine) loadFailed(ctx context.Context, id string) (snapshot, error) {
	s, err := e.load(ctx, id, 0)
	if status := Status(s.row.Status); err == nil && status != Failed && status != Cancelled {
		err = nodes.Errorf("not_failed", "the run's status is %s; only one that failed or was cancelled can be diagnosed or retried", status)
	}
	return s, err
}

// A mishap is an outside call that ended badly, as its last attempt's event has it.
type mishap struct {
	Event
	// call is the address that its attempts share.
	call string
	attemptEnd
}

// attemptEnd holds the fields of all the events that can end an attempt.
type attemptEnd struct {
	Phase     Phase
	Status    int
	Transient bool
	Kind      model.Kind
	Message   string
	Error     *nodes.Error
	Took      millis `json:"took_ms"`
}

var attemptEnds = map[string]bool{
	string(nodes.ActModel) + callResponded: true, string(nodes.ActModel) + callFailed: true,
	string(nodes.ActJudge) + callResponded: true, string(nodes.ActJudge) + callFailed: true,
	eventReadFinished: true, eventAbandoned: true,
	EffectDelivered.event(): true, EffectFailed.event(): true, EffectInDoubt.event(): true,
}

// lastMishap returns the outside call that a node failed on, or nil if it failed otherwise.
func lastMishap(events []Event, failure *nodes.Error) *mishap {
	for _, e := range slices.Backward(events) {
		if !attemptEnds[e.Type] || !under(e.Step, failure.Node) {
			continue
		}
		m := &mishap{Event: e, call: actionOf(e.Step), attemptEnd: dataOf[attemptEnd](e)}
		if m.Error != nil {
			m.Message = m.Error.Message
		} else if m.Kind != "" {
			m.Transient = (&model.Error{Kind: m.Kind}).Recoverable()
		}
		if m.Message == "" || e.Type != eventAbandoned && !strings.Contains(failure.Message, m.Message) {
			return nil
		}
		return m
	}
	return nil
}

func diagnose(s snapshot, st *state) Diagnosis {
	d := Diagnosis{Run: s.row.ID, Code: string(Cancelled), Transient: true, Observed: []string{"The run was cancelled by " + cmp.Or(st.end.By, "its caller") + "."}}
	var m *mishap
	if failure := st.end.Error; failure != nil {
		d.Node, d.Code, d.Transient = failure.Node, failure.Code, failure.Code == "timeout"
		d.Observed = []string{fmt.Sprintf("%s failed with %s: %s", cmp.Or(failure.Node, "The run"), failure.Code, failure.Message)}
		if m = lastMishap(s.events, failure); m != nil {
			d.Phase, d.Transient = m.Phase, m.Transient || m.Type == EffectInDoubt.event()
			d.Observed = append(d.Observed, m.observations()...)
		}
	}
	for _, a := range st.summarizer.summary(true).Agents {
		if a.Node == d.Node {
			d.Observed = append(d.Observed, a.String())
		}
	}
	delivered := 0
	for _, write := range st.ledger.entries {
		if write.Status == EffectDelivered {
			delivered++
		}
		if write.Status == EffectDelivered && delivered <= listedWrites || write.Status == EffectInDoubt {
			d.Observed = append(d.Observed, fmt.Sprintf("The write of %s to %s is %s.", write.Node, write.Destination, write.Status.words()))
		}
	}
	if delivered > listedWrites {
		d.Observed = append(d.Observed, fmt.Sprintf("In all, %d writes are delivered.", delivered))
	}
	lead := leadFor(clue(d.Code, m))
	d.Hypotheses, d.NextCheck = append([]string{}, lead.hypotheses...), lead.check
	return d
}

var phaseWords = map[Phase]string{
	PhaseDNS:     "It ended while looking the host's name up. No connection was made, and nothing was sent.",
	PhaseConnect: "It ended while connecting. No connection was made, and nothing was sent.",
	PhaseTLS:     "It connected, and ended during the TLS handshake. Nothing was sent.",
	PhaseWaiting: "It connected, and ended before any byte of a reply came.",
	PhaseReply:   "It connected, and a reply came.",
}

func (m *mishap) observations() []string {
	attempt := strings.TrimPrefix(m.Step, m.call+attemptMark)
	lines := []string{fmt.Sprintf("Attempt %s of the last outside call, by %s, failed after %s.", attempt, m.Node, m.Took.duration())}
	if m.Phase != "" {
		lines = append(lines, phaseWords[m.Phase])
	}
	if m.Status != 0 {
		lines = append(lines, fmt.Sprintf("The reply's status was %d.", m.Status))
	}
	return lines
}
