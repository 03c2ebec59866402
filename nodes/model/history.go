package model

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// tagged is a Replay as callers hold it. Only the model that made it, at the same address, gets it back.
type tagged struct {
	Maker string          `json:"maker"`
	Data  json.RawMessage `json:"data"`
}

func tag(replay json.RawMessage, maker string) json.RawMessage {
	if len(replay) == 0 {
		return nil
	}
	data, _ := encode(tagged{maker, replay})
	return data
}

func untag(replay json.RawMessage, maker string) json.RawMessage {
	var t tagged
	if len(replay) == 0 || json.Unmarshal(replay, &t) != nil || t.Maker != maker {
		return nil
	}
	return t.Data
}

// kept readies a response for its caller: each call has arguments, and an id that the history does not have.
func (r Response) kept(history []Message, maker string) Response {
	used := map[string]bool{"": true}
	for _, message := range history {
		for _, call := range message.Calls {
			used[call.ID] = true
		}
	}
	r.Replay = tag(r.Replay, maker)
	for i := range r.Calls {
		call := &r.Calls[i]
		for used[call.ID] {
			// Mistral's chat templates take exactly nine letters and digits.
			call.ID = rand.Text()[:9]
		}
		used[call.ID], call.Replay = true, tag(call.Replay, maker)
		if blank(call.Args) {
			call.Args = "{}"
		}
	}
	return r
}

// mended copies a history for one maker, without the Replay of any other.
func mended(history []Message, maker string) []Message {
	history = slices.Clone(history)
	for i := range history {
		message := &history[i]
		message.Replay, message.Calls = untag(message.Replay, maker), slices.Clone(message.Calls)
		for j, call := range message.Calls {
			call.Replay = untag(call.Replay, maker)
			message.Calls[j] = call.mended()
		}
	}
	return history
}

// mended puts right what the model got wrong. Servers parse the calls in a history, and
// would refuse every later request. The call's result tells the model of its mistake.
func (c Call) mended() Call {
	if !validName(c.Name) {
		c.Name = madeName(c.Name, 0)
	}
	if !opensObject(c.Args) || !json.Valid([]byte(c.Args)) {
		c.Args = "{}"
	}
	return c
}

// portableID reports whether every provider takes a call id. OpenAI's Chat Completions has the shortest limit.
func portableID(id string) bool { return len(id) <= 40 && validName(id) }

// withCallIDs renames, in place, the calls whose ids are repeated or not acceptable.
// A new id depends only on the messages before it, so it is the same in every round.
func withCallIDs(history []Message, acceptable func(string) bool) []Message {
	used, renamed := map[string]bool{"": true}, map[string][]string{}
	for i := range history {
		message := &history[i]
		for j, call := range message.Calls {
			id := call.ID
			for used[id] || !acceptable(id) {
				id = "call_" + digest(id)
			}
			used[id], message.Calls[j].ID = true, id
			renamed[call.ID] = append(renamed[call.ID], id)
		}
		if open := renamed[message.CallID]; message.Role == RoleTool && len(open) > 0 {
			renamed[message.CallID] = open[1:]
			message.CallID = open[0]
		}
	}
	return history
}

// digest names texts briefly. It is no secret, and guards against accidents only.
func digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }
