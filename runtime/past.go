package runtime

import (
	"context"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model"
)

// Past is a run with all that it takes to play it again elsewhere.
type Past struct {
	Run    *Run
	Events []Event
	// Source is the document that it ran. Plan.Called has those of the graphs that it calls.
	Source []byte
	Plan   *graph.Plan
	// Mask hides the secrets that its connections have now.
	Mask func(string) string
	// Facts says what its connection knows of a model now.
	Facts func(nodes.ModelName) model.Facts
}

// Past reads a run as it stands.
func (e *Engine) Past(ctx context.Context, id string) (Past, error) {
	s, err := e.current(ctx, id, 0, -1)
	if err != nil {
		return Past{}, err
	}
	st := fold(s.events)
	p := Past{Run: st.view(s.row, s.inbox), Events: s.events}
	if p.Source, err = e.store.Document(ctx, s.row.Document); err != nil {
		return Past{}, err
	}
	if p.Plan, err = e.storedPlan(ctx, s.row.Document, e.begunWith(ctx, st.started)); err != nil {
		return Past{}, err
	}
	var maskers []*nodes.Masker
	for _, world := range []nodes.World{e.world, e.withSecrets(s.row)} {
		for _, use := range p.Plan.Connections {
			if conn, err := world.Connection(ctx, use.Connection, nodes.Purpose(use.Purpose)); err == nil { // One that is gone has no secret.
				maskers = append(maskers, conn.Masker())
			}
		}
	}
	p.Mask = func(text string) string {
		for _, masker := range maskers {
			text = masker.Mask(text)
		}
		return text
	}
	p.Facts = func(name nodes.ModelName) model.Facts { return factsIn(ctx, e.world, name) }
	return p, nil
}
