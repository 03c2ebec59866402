package runtime

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"tenon/graph"
	"tenon/nodes"
)

// clear returns nil once the request may be sent. It asks a person where it must,
// and asks again if what they approved is not what would now go out.
func (p *performance) clear() error {
	_, begun := p.entry()
	reason := p.whyAsk()
	for n := 1; ; n++ {
		at := fmt.Sprint(p.id, "/approval/", n)
		if _, asked := p.x.journal.find(at, eventAsked); !asked {
			switch {
			case begun:
				return nil
			case p.repeats(p.x.done()):
				return refusal{cause: nodes.Errorf("already_done", "this exact write has already been delivered in this run, so it was not sent again")}
			case reason == "":
				return nil
			}
		}
		var binding string
		if !begun {
			conn, err := p.connection()
			if err != nil {
				return err
			}
			binding = digest(p.digest(), conn.Revision)
		}
		q, given, err := p.ask(at, p.approval(reason, binding))
		if err != nil {
			return err
		}
		if given.Decision.Decision != Approve {
			return refusal{cause: nodes.Errorf("rejected", "nothing was sent: %s", given.rejection()), replied: !given.Expired}
		}
		if reason = ""; q.Binding != binding {
			reason = "The request or its connection changed after it was shown."
		}
		if given.Args == nil || bytes.Equal(given.Args, p.args) {
			continue
		}
		args, err := p.recheck(given.Args)
		if err != nil {
			return fatal{nodes.AsError(err)}
		}
		if err := p.edit(args); err != nil {
			reason = "The edited arguments cannot be used, so nothing was sent: " + err.Error()
		}
	}
}

func (p *performance) whyAsk() string {
	if p.writes() {
		if reason := p.rival(); reason != "" {
			return reason
		}
	}
	if p.repeats(EffectInDoubt, EffectIntended) {
		return fmt.Sprintf("Another call of %s may already have delivered this very request.", p.caller.path)
	}
	if earlier := p.earlier(); len(earlier) > 0 {
		return fmt.Sprintf("This run is a retry, and this write could repeat what an earlier run sent. That run's write by %s is %s.", earlier[0].Node, earlier[0].Status.words())
	}
	chosen := p.writes() && p.chooser() != nil
	switch {
	case !p.policy.NeedsApproval(chosen):
		return ""
	case chosen:
		return fmt.Sprintf("The model of %s chose this write.", p.chooser().path)
	}
	return "This node is set to always ask."
}

func (p *performance) approval(reason, binding string) question {
	if p.previews() {
		reason += " This test run only previews it: nothing is sent either way."
	}
	expires := p.x.world.Now().Add(time.Duration(p.policy.ApprovalTimeout)).UTC()
	q := question{Binding: binding, Member: p.tool.Member, Pending: Pending{
		Kind: PendingApproval, Reason: reason, Preview: p.request.Payload,
		Args: p.args, Parameters: p.tool.Parameters.JSON(), ExpiresAt: &expires, Earlier: p.nearestEarlier(),
	}}
	if q.Member != "" && p.writes() {
		q.Channel = p.policy.Write.Channel()
	}
	return q
}

// maxEarlier is how many of a chain's writes a question shows. The handoff has them all.
const maxEarlier = 20

// nearestEarlier picks the earlier writes that this one is most likely to repeat: those to its destination, and then those in doubt.
func (p *performance) nearestEarlier() []EarlierEffect {
	all := p.earlier()
	if len(all) <= maxEarlier {
		return all
	}
	var same, doubted, rest []EarlierEffect
	for _, e := range all {
		switch {
		case e.Destination == p.request.Destination && e.Step == p.id:
			same = slices.Insert(same, 0, e)
		case e.Destination == p.request.Destination:
			same = append(same, e)
		case e.Status == EffectInDoubt:
			doubted = append(doubted, e)
		default:
			rest = append(rest, e)
		}
	}
	return slices.Concat(same, doubted, rest)[:maxEarlier]
}

// edit makes a person's arguments the call's, if all that depends on them can be rendered.
func (p *performance) edit(args json.RawMessage) error {
	edited := *p.step
	if err := edited.bind(args); err != nil {
		return err
	}
	request, err := p.action.Prepare(edited.Env())
	if err == nil && p.tool.Terminal {
		_, err = p.caller.Answer(p.tool, args)
	}
	if err == nil {
		p.request, p.args, p.names, p.edited = request, args, edited.names, true
	}
	return err
}

// ask puts a question to a person, once. It returns the question as it was first
// put, with its answer, or nodes.ErrSuspended while there is none.
func (s *step) ask(at string, q question) (question, answer, error) {
	q.ID, q.Node, q.Agents = s.x.name(at)[:16], s.path, s.agents()
	put := s.record(eventAsked, at, q)
	decided, ok := s.x.journal.find(at, eventDecided)
	if !ok {
		return question{}, answer{}, s.suspend()
	}
	return dataOf[question](put), dataOf[answer](decided), nil
}

// rejection says why an approval was not given.
func (a answer) rejection() string {
	switch {
	case a.Expired:
		return "no one decided in time (approval_timeout), which counts as a rejection."
	case a.Reason == "":
		return "a person rejected it."
	}
	return "a person rejected it, with the reason: " + a.Reason
}

// check refuses a decision that does not fit the question, and makes its arguments canonical.
func (q question) check(d *Decision) (err error) {
	if string(d.Args) == "null" {
		d.Args = nil
	}
	switch choice := d.Decision; {
	case q.Kind == PendingApproval && choice != Approve && choice != Reject:
		return invalidDecision("an approval takes approve or reject, not %.40q", choice)
	case q.Kind == PendingInDoubt && choice != MarkDelivered && choice != Resend && choice != Fail:
		return invalidDecision("an effect in doubt takes delivered, resend or fail, not %.40q", choice)
	case q.Form && choice == Approve:
		d.Args, err = q.fillIn(d.Args)
		return err
	case d.Args == nil:
		return nil
	case choice != Approve || q.Args == nil:
		return invalidDecision("args go only with approve, and only for a tool's call or a form")
	}
	args, err := graph.ParseJSON(d.Args)
	if err != nil {
		return invalidDecision("args is not valid JSON: %v", err)
	}
	var tool nodes.Tool
	if q.Parameters != nil {
		if tool.Parameters, err = graph.ParseSchema(q.Parameters); err != nil {
			return err
		}
	}
	if err := tool.Check(args); err != nil {
		return invalidDecision("the arguments do not fit the parameters of %s: %v", q.Node, err)
	}
	d.Args = graph.JSON(args)
	return nil
}

func invalidDecision(format string, args ...any) error {
	return nodes.Errorf("invalid_decision", format, args...)
}
