package runtime

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model"
	"tenon/store"
)

// turnKind is the stored kind of a conversation's pieces.
const turnKind = "turn"

// MemorySpace names the memory that a graph's runs share. Scripted runs have their own, so they never touch the real one.
func MemorySpace(graphName string, scripted bool) string {
	if scripted {
		return graphName + "/scripted"
	}
	return graphName
}

// Memories is what a run recalls from. That is the store, unless the run's World is one too.
type Memories interface {
	Recall(ctx context.Context, like store.Memory, limit int) ([]store.Memory, error)
	Turns(ctx context.Context, graph, node, user, conversation, exceptRun string, turns int) ([]store.Turn, error)
}

func (x *execution) memories() Memories {
	if own, ok := x.world.(Memories); ok {
		return own
	}
	if x.trial != nil {
		return trialMemories{x.engine.store, x.row}
	}
	return x.engine.store
}

// shelf returns the fields that place a memory of this run. It reports false if the run lacks the scope's id.
func (x *execution) shelf(scope nodes.Scope, kind, node string) (store.Memory, bool) {
	m := store.Memory{Graph: MemorySpace(x.row.Graph, x.row.Script != nil), Kind: kind, Scope: string(scope), Node: node}
	if kind == string(nodes.Note) {
		m.Node = ""
	}
	switch scope {
	case nodes.ConversationScope:
		m.User, m.Conversation = x.row.User, x.row.Conversation
		return m, m.Conversation != ""
	case nodes.UserScope:
		m.User = x.row.User
		return m, m.User != ""
	}
	return m, true
}

// keep records an event that stores a memory in the same commit.
func (x *execution) keep(eventType, node, step string, m store.Memory, content, data any) {
	e := newEvent(eventType, node, step, x.world.Now(), data)
	m.ID, m.RunID, m.CreatedAt, m.Data = uuid.Must(uuid.NewV7()).String(), x.row.ID, e.At, graph.JSON(content)
	e.Memory = new(aside(x.row, m))
	x.journal.record(e)
}

// recorded returns an event's data, which it gets from the store only the first time.
func recorded[T any](s *step, address, eventType string, read func(context.Context) (T, error)) (data T, err error) {
	if e, ok := s.x.journal.find(s.at(address), eventType); ok {
		return dataOf[T](e), nil
	}
	if data, err = fetch(s.x, read); err == nil {
		s.record(eventType, s.at(address), data)
	}
	return data, err
}

// fetch reads memory. The database's trouble is not the node's failure: the run resumes when it is back.
func fetch[T any](x *execution, read func(context.Context) (T, error)) (data T, err error) {
	err = x.engine.outlast(func() (err error) {
		data, err = read(context.Background())
		return err
	})
	if err != nil {
		x.journal.abandon(fmt.Errorf("cannot read memory: %w", err))
		return data, nodes.ErrSuspended
	}
	return data, nil
}

func (s *step) Recall(_ context.Context, address string, want nodes.Recall) ([]nodes.Memory, error) {
	if _, ok := s.x.shelf(want.Scope, "", ""); !ok {
		return nil, nil
	}
	found, err := recorded(s, address, eventMemoryRecalled, func(ctx context.Context) (memoryRecalled, error) {
		found := memoryRecalled{Scope: want.Scope, Memories: []nodes.Memory{}}
		for _, part := range []struct {
			kind  nodes.MemoryKind
			limit int
		}{{nodes.Lesson, want.Lessons}, {nodes.Note, want.Notes}} {
			if part.limit == 0 {
				continue
			}
			like, _ := s.x.shelf(want.Scope, string(part.kind), graph.Unindexed(s.path))
			rows, err := s.x.memories().Recall(ctx, like, part.limit)
			if err != nil {
				return found, err
			}
			for _, row := range rows {
				found.Memories = append(found.Memories, contentOf[nodes.Memory](row))
			}
		}
		return found, nil
	})
	return found.Memories, err
}

// Remember keeps what a user's run learned out of the graph's scope, where other users would read it.
func (s *step) Remember(address string, scope nodes.Scope, memory nodes.Memory) bool {
	m, ok := s.x.shelf(scope, string(memory.Kind), graph.Unindexed(s.path))
	if !ok || scope == nodes.GraphScope && s.x.row.User != "" {
		return false
	}
	s.x.keep(eventMemoryStored, s.path, s.at(address), m, memory, memoryStored{Scope: scope, Memory: memory})
	return true
}

func (s *step) Converses() bool { return s.above() == nil }

func (s *step) History(_ context.Context, address string, turns int) ([]nodes.Turn, error) {
	var given []nodes.Turn
	if s.x.journal.read(func(st *state) { given = st.started.History }); len(given) > 0 {
		return given[max(len(given)-turns, 0):], nil
	}
	like, ok := s.x.shelf(nodes.ConversationScope, turnKind, s.node.ID)
	if !ok {
		return nil, nil
	}
	found, err := recorded(s, address, eventHistoryRecalled, func(ctx context.Context) (historyRecalled, error) {
		rows, err := s.x.memories().Turns(ctx, like.Graph, like.Node, like.User, like.Conversation, s.x.row.ID, turns)
		found := historyRecalled{Turns: make([]nodes.Turn, len(rows))}
		for i, row := range rows {
			found.Turns[i].Pending = row.Status != "" && !Status(row.Status).Ended()
			for _, piece := range row.Pieces {
				found.Turns[i].Speeches = append(found.Turns[i].Speeches, contentOf[nodes.Speech](piece))
			}
		}
		return found, err
	})
	return found.Turns, err
}

func (s *step) Say(address string, speech nodes.Speech) { s.x.say(s.node.ID, s.at(address), speech) }

func (x *execution) say(node, step string, speech nodes.Speech) {
	if m, ok := x.shelf(nodes.ConversationScope, turnKind, node); ok {
		x.keep(eventHistoryStored, node, step, m, speech, historyStored{Role: speech.Role})
	}
}

// markInterrupted ends the turns of a run that is finishing, where they did not end well, so that the next turn is not misled.
func (x *execution) markInterrupted(end runEnd) {
	if x.plan == nil || x.row.Conversation == "" {
		return
	}
	for _, n := range x.plan.Steps {
		var node NodeState
		var spoke bool
		x.journal.read(func(s *state) { node, spoke = s.nodes[n.ID], s.spoke[n.ID] })
		why := "the run was cancelled"
		switch {
		case !n.Shape.Converses || node.Status == Skipped:
			continue
		case node.Error != nil:
			why = fmt.Sprintf("%s (%s)", node.Error.Message, node.Error.Code)
		case end.Error != nil:
			// Its message may hold that node's settings, which are not for this one's model.
			why = fmt.Sprintf("%s failed (%s)", cmp.Or(end.Error.Node, "the run"), end.Error.Code)
		case end.Status == Succeeded:
			continue
		}
		if !spoke {
			x.say(n.ID, n.ID+"/unheard", nodes.Speech{Role: string(model.RoleUser), Text: "[This turn's request did not reach the model.]"})
		}
		x.say(n.ID, n.ID+"/interrupted", nodes.Speech{Role: string(model.RoleAssistant), Text: "[This turn was interrupted: " + why + "]", Failed: true})
	}
}

func contentOf[T any](m store.Memory) T {
	return dataOf[T](Event{Type: m.Kind, Step: m.ID, Data: m.Data})
}
