package runtime

import (
	"maps"
	"slices"
	"time"

	"tenon/graph"
)

// A splicer makes one viewer's pieces of text join up, though some were dropped, repeated,
// or written by a holder that has since lost the run.
type splicer struct {
	// epoch is the latest that it has heard of.
	epoch int
	// open holds what the viewer has of each attempt, by step.
	open map[string]spliced
	// behind is set when a piece was left out, because one before it is missing.
	behind bool
	// resumed says that the viewer may have pieces from an earlier connection.
	resumed bool
}

type spliced struct {
	node   string
	public bool
	length int
}

// splice returns the provisional events to pass on.
func (s *splicer) splice(events []Event, seen *state) (joined []Event) {
	for _, e := range events {
		piece := dataOf[textDelta](e)
		joined = append(joined, s.reach(piece.Epoch, e.At)...)
		had, isOpen := s.open[e.Step]
		switch {
		case piece.Epoch < s.epoch:
		case e.Type == eventTextWithdrawn:
			if delete(s.open, e.Step); isOpen {
				joined = append(joined, e)
			}
		case attemptEnded(seen, e.Step): // Its own event has overtaken the piece.
		case piece.Offset > had.length:
			s.behind = true
		case piece.Offset+len(piece.Text) > had.length:
			if s.resumed && piece.Repeated && !isOpen {
				joined = append(joined, newEvent(eventTextWithdrawn, e.Node, e.Step, e.At, textDelta{Public: piece.Public}))
			}
			if piece.Offset < had.length {
				piece.Text, piece.Offset = piece.Text[had.length-piece.Offset:], had.length
				e.Data = graph.JSON(piece)
			}
			s.open[e.Step] = spliced{e.Node, piece.Public, had.length + len(piece.Text)}
			joined = append(joined, e)
		}
	}
	return joined
}

// reach withdraws what earlier holders left unfinished, since a replay asks the model afresh.
func (s *splicer) reach(epoch int, at time.Time) (withdrawn []Event) {
	if epoch <= s.epoch {
		return nil
	}
	for _, step := range slices.Sorted(maps.Keys(s.open)) {
		withdrawn = append(withdrawn, newEvent(eventTextWithdrawn, s.open[step].node, step, at, textDelta{Public: s.open[step].public}))
	}
	s.epoch = epoch
	clear(s.open)
	return withdrawn
}

// settle forgets the attempts that these committed events give whole.
func (s *splicer) settle(events []Event) {
	for _, e := range events {
		if e.Type == eventModelResponded {
			delete(s.open, e.Step)
		}
	}
}

func attemptEnded(seen *state, step string) bool {
	return slices.ContainsFunc([]string{eventModelResponded, eventModelRetried, eventModelFailed, eventAbandoned}, func(eventType string) bool {
		_, ok := seen.recorded[eventKey{step, eventType}]
		return ok
	})
}
