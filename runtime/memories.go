package runtime

import (
	"context"
	"time"

	"tenon/nodes"
	"tenon/store"
)

// Remembered is one stored thing, as people read it: a lesson, a note, a value of state, or a piece of a conversation's turn.
type Remembered struct {
	ID           string        `json:"id"`
	Kind         string        `json:"kind" enum:"lesson,note,state,turn"`
	Scope        nodes.Scope   `json:"scope" enum:"conversation,user,graph"`
	Node         string        `json:"node,omitempty" doc:"The agent whose it is. A note belongs to all of a graph's agents."`
	User         string        `json:"user,omitempty"`
	Conversation string        `json:"conversation,omitempty"`
	Run          string        `json:"run,omitempty" doc:"The run that stored it. The pieces of one turn share it."`
	CreatedAt    time.Time     `json:"created_at"`
	Memory       *nodes.Memory `json:"memory,omitempty" doc:"Of all but a turn."`
	Speech       *nodes.Speech `json:"speech,omitempty" doc:"Of a turn."`
}

// Memories returns a page of what a graph remembers, newest first. next is empty on the last page.
func (e *Engine) Memories(ctx context.Context, f store.MemoryFilter) (memories []Remembered, next string, err error) {
	rows, next, err := e.store.Memories(ctx, f)
	memories = make([]Remembered, len(rows))
	for i, row := range rows {
		m := Remembered{
			ID: row.ID, Kind: row.Kind, Scope: nodes.Scope(row.Scope), Node: row.Node,
			User: row.User, Conversation: row.Conversation, Run: row.RunID, CreatedAt: row.CreatedAt,
		}
		if row.Kind == turnKind {
			m.Speech = new(contentOf[nodes.Speech](row))
		} else {
			m.Memory = new(contentOf[nodes.Memory](row))
		}
		if row.Kind == string(nodes.State) {
			m.Node = ""
		}
		memories[i] = m
	}
	return memories, next, err
}
