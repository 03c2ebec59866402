package model

import (
	"cmp"
	"encoding/json"
	"slices"
)

// chatCallDelta is a piece of a tool call. Any of its fields may be missing.
type chatCallDelta struct {
	Index    *int      `json:"index"`
	ID       looseText `json:"id"`
	Function struct {
		Name      string    `json:"name"`
		Arguments looseText `json:"arguments"`
	} `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content"`
}

// partialCall is a call whose pieces are still arriving.
type partialCall struct {
	index    int
	id, name string
	args     []byte
	replay   chatReplay
}

// chatCalls sorts pieces into calls. It trusts an index to tell calls apart, but
// never to show that two pieces are one call.
type chatCalls []*partialCall

func (calls *chatCalls) add(piece chatCallDelta) {
	call := calls.latest(piece)
	if call != nil && string(call.args) == "{}" && piece.Function.Name == "" && opensObject(string(piece.Function.Arguments)) {
		// Some gateways open a call with {} and then send its arguments.
		call.args = nil
	}
	if call == nil || call.endsBefore(piece) {
		next := &partialCall{}
		if call != nil {
			// The name may have come a piece ahead of the arguments that show the call to be new.
			next.index, next.name = call.index, cmp.Or(piece.Function.Name, call.name)
		}
		call = next
		if piece.Index != nil {
			call.index = *piece.Index
		}
		*calls = append(*calls, call)
	}
	call.id, call.name = cmp.Or(call.id, string(piece.ID)), cmp.Or(call.name, piece.Function.Name)
	call.args = append(call.args, piece.Function.Arguments...)
	if present(piece.ExtraContent) {
		call.replay.ExtraContent = piece.ExtraContent
	}
}

// latest finds the newest call that agrees with the index and id that the piece has.
func (calls *chatCalls) latest(piece chatCallDelta) *partialCall {
	for _, call := range slices.Backward(*calls) {
		if (piece.Index == nil || *piece.Index == call.index) && (piece.ID == "" || call.id == "" || string(piece.ID) == call.id) {
			return call
		}
	}
	return nil
}

// endsBefore reports whether the piece starts another call. Some servers repeat the name
// on every piece, so the same name does only when whole arguments are followed by new ones.
func (c *partialCall) endsBefore(piece chatCallDelta) bool {
	if c.name == "" {
		return false
	}
	named := piece.Function.Name != ""
	if named && (piece.Function.Name != c.name || piece.ID != "" && c.id == "") {
		return true
	}
	return opensObject(string(piece.Function.Arguments)) && json.Valid(c.args)
}

// finished gives the calls that have a name or arguments.
func (calls *chatCalls) finished() []Call {
	var whole []Call
	for _, partial := range *calls {
		if partial.name != "" || !blank(string(partial.args)) {
			whole = append(whole, Call{ID: partial.id, Name: partial.name, Args: string(partial.args), Replay: partial.replay.stored()})
		}
	}
	return whole
}
