package runtime

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/uuid"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// aside moves a trial's memory to where no real run looks. It lasts for the trial's conversation, so that
// a chat can be tried. With none it is the run's alone, so that trying again goes the same way.
func aside(row store.Run, m store.Memory) store.Memory {
	if row.Trial == nil {
		return m
	}
	m.Graph, m.User, m.Conversation = store.TrialSpace(row.Graph), row.User, cmp.Or(row.Conversation, row.ID)
	if m.Kind == string(nodes.State) {
		m.Node = m.Scope + " " + m.Node
	}
	return m
}

// trialMemories are a trial's own memories, on top of the real ones.
type trialMemories struct {
	store *store.Store
	row   store.Run
}

func (t trialMemories) Recall(ctx context.Context, like store.Memory, limit int) ([]store.Memory, error) {
	own, err := t.store.Recall(ctx, aside(t.row, like), limit)
	if err != nil || len(own) == limit {
		return own, err
	}
	beneath, err := t.store.Recall(ctx, like, limit-len(own))
	return append(own, beneath...), err
}

func (t trialMemories) Turns(ctx context.Context, graphName, node, user, conversation, exceptRun string, turns int) ([]store.Turn, error) {
	var all []store.Turn
	for _, space := range []string{graphName, store.TrialSpace(graphName)} {
		found, err := t.store.Turns(ctx, space, node, user, conversation, exceptRun, turns)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortFunc(all, func(a, b store.Turn) int { return strings.Compare(a.RunID, b.RunID) })
	return all[max(len(all)-turns, 0):], nil
}

// deletedAside is what a trial stores for a key that it deleted, since the real value is still beneath.
const deletedAside = "null"

// stateAside is State for a trial. Only one run at a time has its values, so a lock of this process orders their changes.
func (s *step) stateAside(address string, access nodes.StateAccess, m store.Memory) (nodes.StateValue, error) {
	s.x.trialState.Lock()
	defer s.x.trialState.Unlock()
	if e, ok := s.findAny(s.at(address), eventStateRead, eventStateChanged); ok {
		return dataOf[stateUsed](e).StateValue, nil
	}
	rows, err := fetch(s.x, func(ctx context.Context) ([]store.Memory, error) { return s.x.memories().Recall(ctx, m, 1) })
	if err != nil {
		return nodes.StateValue{}, err
	}
	var before json.RawMessage
	if len(rows) > 0 && string(rows[0].Data) != deletedAside {
		before = rows[0].Data
	}
	found := used(access, before)
	if access.Op == nodes.StateGet {
		s.record(eventStateRead, s.at(address), found)
		return found.StateValue, nil
	}
	e := newEvent(eventStateChanged, s.path, s.at(address), s.x.world.Now(), found)
	m = aside(s.x.row, m)
	if m.ID, m.RunID, m.CreatedAt, m.Data = uuid.Must(uuid.NewV7()).String(), s.x.row.ID, e.At, []byte(deletedAside); access.Op != nodes.StateDelete {
		m.Data = graph.JSON(nodes.Memory{Kind: nodes.State, Key: access.Key, Value: found.Value})
	}
	change := store.StateChange{Memory: m, Describe: func([]byte) []byte { return e.Data }}
	if s.x.journal.commit(store.Commit{Intent: true, State: &change}, e) != nil {
		return nodes.StateValue{}, nodes.ErrSuspended
	}
	return found.StateValue, nil
}
