package runtime

import (
	"encoding/json"
	"strings"
	"time"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model"
	"tenon/store"
)

// The types of event. Journals are stored, so a type and its data only ever gain fields.
const (
	eventRunStarted  = "run.started"
	eventRunWaiting  = "run.waiting"
	eventRunStopping = "run.stopping"
	eventRunFinished = "run.finished"

	eventNodeStarted  = "node.started"
	eventNodeFinished = "node.finished"
	eventNodeFailed   = "node.failed"
	eventNodeSkipped  = "node.skipped"

	// An item of a for_each, or a turn of a loop. Its step is its address, such as each[3].
	eventItemFinished = "item.finished"
	eventItemFailed   = "item.failed"

	eventWaitStarted  = "wait.started"
	eventWaitFinished = "wait.finished"

	eventStateRead    = "state.read"
	eventStateChanged = "state.changed"

	eventToolListed   = "tool.listed"
	eventToolStarted  = "tool.started"
	eventToolFinished = "tool.finished"
	eventToolRefused  = "tool.refused"

	eventMemoryRecalled  = "memory.recalled"
	eventMemoryStored    = "memory.stored"
	eventHistoryRecalled = "history.recalled"
	eventHistoryStored   = "history.stored"

	eventReadRetried  = "read.retried"
	eventReadFinished = "read.finished"

	// A model call or read that the node's own deadline cut short. Its data is an outcome.
	eventAbandoned = "call.abandoned"

	eventAsked   = "approval.requested"
	eventDecided = "approval.decided"

	// Only viewers see these two, and they have no seq.
	eventTextDelta     = "text.delta"
	eventTextWithdrawn = "text.withdrawn"
)

// A model call's events are its Act, model or judge, and one of these.
const (
	callRetried   = ".retried"
	callResponded = ".responded"
	callFailed    = ".failed"
	callFallback  = ".fallback"
)

const (
	eventModelResponded = string(nodes.ActModel) + callResponded
	eventModelRetried   = string(nodes.ActModel) + callRetried
	eventModelFailed    = string(nodes.ActModel) + callFailed
)

// event returns the type of the event that gives an effect this status.
func (s EffectStatus) event() string { return "effect." + string(s) }

func (s EffectStatus) words() string { return strings.ReplaceAll(string(s), "_", " ") }

type runStarted struct {
	Input json.RawMessage `json:"input"`
	// Digest is the plan's.
	Digest string `json:"digest"`
	// Connections is the digest of their revisions.
	Connections string `json:"connections,omitempty"`
	// Graphs has the document of each graph that it calls, by name.
	Graphs  map[string]string `json:"graphs,omitempty"`
	Trigger json.RawMessage   `json:"trigger,omitempty"`
	History []nodes.Turn      `json:"history,omitempty"`
	Trial   *TrialRequest     `json:"trial,omitempty"`
	Trace   Trace             `json:"trace,omitzero"`

	// These are a retry's. Carried counts the events after this one that are copied from the run before.
	Handoff *Handoff `json:"handoff,omitempty"`
	Chain   chain    `json:"chain,omitzero"`
	Carried int      `json:"carried,omitempty"`
}

type runWaiting struct {
	Pending []string `json:"pending"`
}

// runEnd is the data of run.stopping and run.finished.
type runEnd struct {
	Status Status          `json:"status"`
	Output json.RawMessage `json:"output,omitempty"`
	Error  *nodes.Error    `json:"error,omitempty"`
	By     string          `json:"by,omitempty"`
}

// nodeEnd is the data of node.finished and node.failed.
type nodeEnd struct {
	Result json.RawMessage `json:"result,omitempty"`
	Port   string          `json:"port,omitempty"`
	// Owner is the tool that superseded the node.
	Owner string       `json:"owner,omitempty"`
	Error *nodes.Error `json:"error,omitempty"`
}

// readable is the result or, for a failure, what its error port passes on.
func (end nodeEnd) readable() json.RawMessage {
	if e := end.Error; e != nil {
		return graph.JSON(map[string]any{"code": e.Code, "message": e.Message, "node": e.Node, "details": e.Details})
	}
	return end.Result
}

// itemEnd is the data of item.finished and item.failed.
type itemEnd struct {
	Index  int             `json:"index"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *nodes.Error    `json:"error,omitempty"`
}

type waitStarted struct {
	Until time.Time `json:"until"`
	// Agents are those that wait on it.
	Agents []string `json:"agents,omitempty"`
}

// stateUsed is the data of state.read and state.changed.
type stateUsed struct {
	Op    nodes.StateOp `json:"op"`
	Scope nodes.Scope   `json:"scope"`
	Key   string        `json:"key"`
	nodes.StateValue
}

// modelFailure is the data of a model call's retried and failed.
type modelFailure struct {
	Model   nodes.ModelName `json:"model"`
	Kind    model.Kind      `json:"kind"`
	Status  int             `json:"status,omitempty"`
	Phase   Phase           `json:"phase,omitempty"`
	Message string          `json:"message"`
	// Attempt counts from 1.
	Attempt int    `json:"attempt"`
	Took    millis `json:"took_ms"`
	Wait    millis `json:"wait_ms"`
	// Usage is what an empty response cost.
	Usage *model.Usage `json:"usage,omitempty"`
}

type modelResponse struct {
	model.Response
	Model nodes.ModelName `json:"model"`
	Took  millis          `json:"took_ms"`
	// Estimate is what budgets count if the provider reported no usage.
	Estimate *model.Usage `json:"estimate,omitempty"`
	// Public says that its node's answer is for the run's end user. Held says that they see nothing before that answer.
	Public bool `json:"public,omitempty"`
	Held   bool `json:"held,omitempty"`
}

type fallback struct {
	From nodes.ModelName `json:"from"`
	To   nodes.ModelName `json:"to"`
}

type memoryRecalled struct {
	Scope    nodes.Scope    `json:"scope"`
	Memories []nodes.Memory `json:"memories"`
}

type memoryStored struct {
	Scope nodes.Scope `json:"scope"`
	nodes.Memory
}

type historyRecalled struct {
	Turns []nodes.Turn `json:"turns"`
}

// historyStored leaves the text out, since other events hold it.
type historyStored struct {
	Role string `json:"role"`
}

type toolList struct {
	Tools []nodes.Tool `json:"tools"`
}

// toolCall is the data of tool.started, tool.finished and tool.refused.
type toolCall struct {
	Tool  string `json:"tool"`
	Agent string `json:"agent"`
	// Args are the model's at the start, and a person's at the end if they edited them.
	Args   json.RawMessage `json:"args,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *nodes.Error    `json:"error,omitempty"`
	// Fatal means that the error ends the agent, and is not for the model.
	Fatal bool `json:"fatal,omitempty"`
	// Replied means that the error is a person's own reply.
	Replied bool   `json:"replied,omitempty"`
	Took    millis `json:"took_ms,omitempty"`
}

// intent is the data of effect.intended and effect.superseded.
type intent struct {
	Channel string `json:"channel"`
	Owner   string `json:"owner"`
	// Agent is set if a model chose the write, to its agent's id under the address of its scope.
	Agent string `json:"agent,omitempty"`
	// Calls names the calls of graphs, as tools, that it is a part of.
	Calls       []string `json:"calls,omitempty"`
	Destination string   `json:"destination,omitempty"`
	Key         string   `json:"key,omitempty"`
	Digest      string   `json:"digest,omitempty"`
	// Request is on the first attempt only. Later ones send the same bytes.
	Request json.RawMessage `json:"request,omitempty"`
}

// outcome is the data of an attempt's end: a read's events, and an effect's other three.
type outcome struct {
	Receipt   json.RawMessage `json:"receipt,omitempty"`
	Error     *nodes.Error    `json:"error,omitempty"`
	Status    int             `json:"status,omitempty"`
	Phase     Phase           `json:"phase,omitempty"`
	Transient bool            `json:"transient,omitempty"`
	// Fatal means that the fault is not the receiver's, and not for a model to hear.
	Fatal bool   `json:"fatal,omitempty"`
	Took  millis `json:"took_ms,omitempty"`
	// Wait is set if the runtime will try again by itself.
	Wait *millis `json:"wait_ms,omitempty"`
	// By is the person who said that it was delivered.
	By string `json:"by,omitempty"`
}

// question is the data of approval.requested.
type question struct {
	Pending
	// Agents are those that wait on it, the one whose tool asks first.
	Agents []string `json:"agents,omitempty"`
	// Binding is the digest of what an approval allows: the request, and its connection's revision.
	Binding string `json:"binding,omitempty"`
	// Member is the tool that asks, if its node offers several, and Channel is that tool's if it writes.
	Member  string `json:"member,omitempty"`
	Channel string `json:"channel,omitempty"`
}

// answer is a message in the inbox, and the data of approval.decided.
type answer struct {
	Decision
	By      string `json:"by,omitempty"`
	Expired bool   `json:"expired,omitempty"`
}

type textDelta struct {
	// Public says that the run's end user may see it.
	Public bool   `json:"public,omitempty"`
	Text   string `json:"text,omitempty"`
	// Offset counts the attempt's bytes before this piece, and Epoch is that of the holder which made the attempt.
	Offset int `json:"offset,omitempty"`
	Epoch  int `json:"epoch,omitempty"`
	// Repeated marks text that is sent again, for a viewer who came late or fell behind.
	Repeated bool `json:"repeated,omitempty"`
}

type millis int64

func inMillis(d time.Duration) millis { return millis(d.Milliseconds()) }

func (m millis) duration() time.Duration { return time.Duration(m) * time.Millisecond }

// dataOf decodes an event. Data that does not fit its type is a damaged journal,
// which must not pass for an empty answer.
func dataOf[T any](e Event) (data T) {
	if err := json.Unmarshal(e.Data, &data); err != nil {
		panic("runtime: the journal's " + e.Type + " at " + e.Step + " is damaged: " + err.Error())
	}
	return data
}

// newEvent cuts the time to what every database keeps, so that a replay reads the same clock.
func newEvent(eventType, node, step string, at time.Time, data any) Event {
	e := Event{Type: eventType, Node: node, Step: step, At: at.UTC().Truncate(time.Microsecond), Data: json.RawMessage("{}")}
	if data != nil {
		e.Data = graph.JSON(data)
	}
	return e
}

// toStore numbers events from after+1.
func toStore(events []Event, after int) []store.Event {
	rows := make([]store.Event, len(events))
	for i, e := range events {
		rows[i] = store.Event{Seq: after + 1 + i, Type: e.Type, Node: e.Node, Step: e.Step, At: e.At, Data: e.Data}
	}
	return rows
}

func fromStore(rows []store.Event) []Event {
	events := make([]Event, len(rows))
	for i, r := range rows {
		events[i] = Event{Seq: r.Seq, Type: r.Type, Node: r.Node, Step: r.Step, At: r.At.UTC(), Data: r.Data}
	}
	return events
}
