package runtime

import (
	"net/http"
	"slices"

	"tenon/nodes"
	"tenon/nodes/model"
)

// A lead is what could explain one kind of observation, and the check that would tell those causes apart.
type lead struct {
	hypotheses []string
	check      string
}

// clue names the lead for an error's code and, if the node failed on one, its last outside call.
func clue(code string, m *mishap) string {
	if m == nil {
		return code
	}
	switch {
	case m.Kind == model.TooLong || m.Kind == model.NoQuota || m.Kind == model.Empty:
		return string(m.Kind)
	case m.Status == http.StatusUnauthorized || m.Status == http.StatusForbidden:
		return "denied"
	case m.Status == http.StatusNotFound:
		return "absent"
	case m.Status == http.StatusTooManyRequests:
		return "throttled"
	case m.Status >= http.StatusInternalServerError:
		return "server"
	case m.Status >= http.StatusBadRequest && m.Kind != "":
		return "model_rejected"
	case m.Status >= http.StatusBadRequest:
		return "refused"
	case m.Status >= http.StatusMultipleChoices:
		return "redirect"
	case m.Phase != "" && (m.Error == nil || slices.Contains(unanswered, m.Error.Code)):
		return string(m.Phase)
	case m.Error != nil:
		return m.Error.Code
	}
	return code
}

// unanswered has the codes that say less than a call's phase does.
var unanswered = []string{"no_connection", "no_reply", "timeout"}

func leadFor(clue string) lead {
	for _, known := range []map[string]lead{leads, toolLeads} {
		if found, ok := known[clue]; ok {
			return found
		}
	}
	return leads["unknown"]
}

var leads = map[string]lead{
	string(PhaseDNS): {
		[]string{"The host's name may be misspelt.", "The name may exist only on another network, such as a VPN.", "This machine's resolver may have been failing."},
		"On the machine that runs Tenon, look up this name and one that you know exists. If only this one fails, suspect the name; if both do, the resolver.",
	},
	string(PhaseConnect): {
		[]string{"The service may not have been running.", "The host or port may be wrong, as localhost is from inside a container.", "A firewall may be stopping this machine."},
		"Connect to that host and port from the machine that runs Tenon, and then from the service's own. If only the second works, suspect the address or a firewall; if neither does, the service.",
	},
	string(PhaseTLS): {
		[]string{"The certificate may have expired, or be for another name.", "This machine may not trust its issuer.", "The port may speak plain HTTP."},
		"Run curl -v against the address on the machine that runs Tenon, and read the certificate's name, dates and issuer.",
	},
	string(PhaseWaiting): {
		[]string{"The service may need longer than the timeout.", "It may have hung or crashed on this request.", "A proxy between may have dropped the request or the reply."},
		"Look for the request in the service's own log. If it is there, the log shows how long it took or how it ended; if not, suspect what lies between.",
	},
	string(PhaseReply): {
		[]string{"The service may have stopped or stalled partway through its reply.", "A proxy may limit a reply's length or time.", "The address may belong to another kind of service."},
		"Make the same request by hand, and see whether the reply arrives whole and is what this node expects.",
	},
	"denied": {
		[]string{"The credential may be missing, wrong or expired.", "It may be valid, but lack the right to this resource.", "It may belong to another environment of the service."},
		"Send the service's simplest authenticated request with the same credential. If that is refused too, suspect the credential; if not, its rights.",
	},
	"absent": {
		[]string{"The path, or a model's name, may be wrong.", "An id from the run's data may name nothing.", "The service may hide what this credential cannot see."},
		"Request something that you know exists by the same path. If that is not found either, suspect the path; if it is, the id or its rights.",
	},
	"throttled": {
		[]string{"This graph's runs may exceed a rate limit.", "Other users of the same credential may be using the limit up."},
		"Compare the service's usage page for that minute with the number of runs.",
	},
	"server": {
		[]string{"The service may have been down or overloaded.", "Something in this request may make it fail.", "A gateway before it may have given up."},
		"Send a harmless request that is known to work. If it fails too, suspect the service; if not, look for this request in its log.",
	},
	"refused": {
		[]string{"The request may lack a field, or have one of the wrong kind.", "The data may break one of the service's rules.", "The service's API may have changed."},
		"Read the reply in the error, and compare the request with one that the service has accepted.",
	},
	"redirect": {
		[]string{"The address may have moved, or need https or a final slash.", "The service may be sending an unknown caller to a sign-in page."},
		"Read the reply's location header, in the error's details.",
	},
	string(model.TooLong): {
		[]string{"The prompt alone may be larger than the model's context.", "The server may be running the model with a smaller context than it has."},
		"Compare the sizes in the provider's message with the length of the rendered prompt and with the server's setting.",
	},
	"model_rejected": {
		[]string{"The model may not take tools, or one of the agent's settings.", "The server may not accept a tool's schema.", "The model's name may be wrong."},
		"Read the provider's message, then run the agent with no tools and default settings. If that works, add them back one at a time.",
	},
	string(model.NoQuota): {
		[]string{"The account's credit may be spent.", "A spending limit on the key or project may have been reached."},
		"Open the provider's billing page for the key that this connection uses.",
	},
	string(model.Empty): {
		[]string{"The model may have spent its tokens on reasoning.", "The server's chat template may not suit the model."},
		"Send the model a one-line prompt with no tools, and see whether it answers.",
	},
	"interrupted": {
		[]string{"The write may have arrived before the worker stopped.", "It may never have left."},
		"Look for the effect's key, sent as Idempotency-Key, at the receiver.",
	},
	"restored": {
		[]string{"The write may have been sent after the backup was taken.", "The run may not have got so far before the restore."},
		"Look for the effect's key, sent as Idempotency-Key, at the receiver.",
	},
	"too_many_events": {
		[]string{"The run may have more items than one run can take.", "A loop may not be reaching its end."},
		"Compare the number of items or turns in the trace with what you expect.",
	},
	"journal_too_large": {
		[]string{"Each item or turn may fetch more than it needs.", "A loop may not be reaching its end."},
		"Look in the trace for the nodes with the largest results. A reply that is taken as a file does not count.",
	},
	"expression_failed": {
		[]string{"This run's data may lack what the expression expects.", "The expression may name the wrong field."},
		"Compare the expression with the input and the upstream results that this run shows.",
	},
	"max_iterations": {
		[]string{"The task may need more rounds than the limit.", "The model may be repeating itself, for want of a tool or a fact."},
		"Read the calls in the trace. If each brings something new, suspect the limit; if they repeat, the tools or the prompt.",
	},
	"retries_exhausted": {
		[]string{"The agent may lack the facts that the criteria ask for.", "A criterion may be unclear, or impossible to meet.", "The judge may be scoring wrongly."},
		"Read each candidate beside the judge's reasons. If you agree with the judge, suspect the agent's tools or prompt; if not, the criterion.",
	},
	"judge_error": {
		[]string{"The judge's model may be unable to write the verdict's JSON.", "A rule may read a field that this candidate lacks."},
		"Read the error, and any judge.responded events in the trace.",
	},
	"timeout": {
		[]string{"A model or tool may have been slower than usual.", "The task may need more time than the limit."},
		"Compare this run's split of time with that of a run which succeeded.",
	},
	nodes.BudgetExceeded: {
		[]string{"The task may cost more than the budget.", "Large tool results, or many rounds, may be inflating each request."},
		"Compare the input tokens of the first and the last model.responded events.",
	},
	"truncated": {
		[]string{"max_output_tokens, or the model's own limit, may be too low for the answer.", "The model may have been repeating itself."},
		"Read the text of the last model.responded event.",
	},
	"policy_blocked": {
		[]string{"The text may be what the guard is there to stop.", "The guard may match more than was meant."},
		"Compare the guard with this run's input and tool results.",
	},
	"rejected": {
		[]string{"The request may have been wrong.", "The person who decides may not have seen it in time."},
		"Read the approval's preview and its decision in the trace.",
	},
	string(Cancelled): {check: "Ask whoever cancelled it whether it should still run."},
	"unknown": {
		[]string{"The cause may lie in this node's settings.", "It may lie in this run's data."},
		"Run the same version with an input that has worked. If that fails too, suspect the settings; if not, the data.",
	},
}
