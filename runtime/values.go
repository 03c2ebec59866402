package runtime

import (
	"context"
	"encoding/json"

	"github.com/google/uuid"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// StateSlot is the Node of the stored memory that holds a key's value. A key can be too long for an index.
func StateSlot(key string) string { return digest(key) }

// stateSpace is the graph's memory. A scripted run has its own, so that it goes the same way each time it is played.
func stateSpace(row store.Run) string {
	if row.Script != nil {
		return MemorySpace(row.Graph, true) + "/" + row.ID
	}
	return row.Graph
}

// State commits a change together with its event, so a crash can neither repeat it nor forget what it found.
func (s *step) State(address string, access nodes.StateAccess) (nodes.StateValue, error) {
	m, ok := s.x.shelf(access.Scope, string(nodes.State), StateSlot(access.Key))
	if !ok {
		return nodes.StateValue{}, nodes.Errorf("no_scope", "the scope is %s, and this run has no %[1]s: start it with one", access.Scope)
	}
	if m.Graph = stateSpace(s.x.row); s.x.trial != nil {
		return s.stateAside(address, access, m)
	}
	if access.Op == nodes.StateGet {
		got, err := recorded(s, address, eventStateRead, func(ctx context.Context) (stateUsed, error) {
			rows, err := s.x.engine.store.Recall(ctx, m, 1)
			if len(rows) == 0 {
				return used(access, nil), err
			}
			return used(access, rows[0].Data), err
		})
		return got.StateValue, err
	}
	if e, ok := s.x.journal.find(s.at(address), eventStateChanged); ok {
		return dataOf[stateUsed](e).StateValue, nil
	}
	events := []Event{newEvent(eventStateChanged, s.path, s.at(address), s.x.world.Now(), nil)}
	var own, kept claim
	if access.Op == nodes.StateAdd {
		own, kept = claim{s.x.name(s.at(address))}, s.takeClaim(s.at(address), access)
	}
	if m.ID, m.RunID, m.CreatedAt = uuid.Must(uuid.NewV7()).String(), s.x.row.ID, events[0].At; access.Op != nodes.StateDelete {
		m.Data = graph.JSON(storedState{nodes.Memory{Kind: nodes.State, Key: access.Key, Value: access.Value}, own})
	}
	change := store.StateChange{Memory: m, IfNew: access.Op == nodes.StateAdd, Describe: func(before []byte) []byte {
		found := stateChanged{stateUsed: used(access, before)}
		if found.New {
			found.claim = own
		} else if kept.Token != "" && contentOf[claim](store.Memory{Kind: m.Kind, Data: before}) == kept {
			found.New, found.claim = true, kept
		}
		events[0].Data = graph.JSON(found)
		return events[0].Data
	}}
	// As an intent, it is refused once the run is stopping: a key must not be claimed for work that will not be done.
	if s.x.journal.commit(store.Commit{Intent: true, State: &change}, events...) != nil {
		return nodes.StateValue{}, nodes.ErrSuspended
	}
	return dataOf[stateUsed](events[0]).StateValue, nil
}

// used says what comes of an access to a key, given the memory that it had or nil.
func used(access nodes.StateAccess, before []byte) stateUsed {
	u := stateUsed{Op: access.Op, Scope: access.Scope, Key: access.Key, StateValue: nodes.StateValue{New: before == nil, Value: json.RawMessage("null")}}
	switch {
	case access.Op == nodes.StateSet || access.Op == nodes.StateAdd && u.New:
		u.Value = access.Value
	case !u.New:
		u.Value = contentOf[nodes.Memory](store.Memory{Kind: string(nodes.State), Data: before}).Value
	}
	return u
}
