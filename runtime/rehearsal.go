package runtime

import "tenon/nodes"

// A Rehearsal is a World that must see a run go the same way each time, and that may crash it.
type Rehearsal interface {
	// Alias stands for the run's id in its expressions, and in the names made from that, such as a write's key.
	Alias() string
	// Commit is given each commit of the run's holder to make. To crash the holder, it returns store.ErrFenced.
	Commit(events []Event, commit func() error) error
}

// Interrupted is what a write is left with if its holder crashed before it recorded a reply.
func Interrupted() *nodes.Error { return interrupted() }
