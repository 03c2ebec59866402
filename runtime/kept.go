package runtime

import (
	"io"
	"sync"

	"tenon/nodes"
)

// kept holds what the attempts of one execution share, such as a session with a server.
type kept struct {
	byName sync.Map // string to *keptOne
	// using is read-locked while something is being opened, and guards closed.
	using  sync.RWMutex
	closed bool
}

type keptOne struct {
	sync.Mutex
	closer io.Closer
}

// get implements nodes.Attempt.Keep. What could not be opened is tried again by the next caller.
func (k *kept) get(name string, open func() (io.Closer, error)) (io.Closer, error) {
	k.using.RLock()
	defer k.using.RUnlock()
	if k.closed {
		return nil, nodes.ErrNotSent
	}
	found, _ := k.byName.LoadOrStore(name, new(keptOne))
	one := found.(*keptOne)
	one.Lock()
	defer one.Unlock()
	if one.closer == nil {
		closer, err := open()
		if err != nil {
			return nil, err
		}
		one.closer = closer
	}
	return one.closer, nil
}

func (k *kept) close() {
	k.using.Lock()
	defer k.using.Unlock()
	k.closed = true
	for _, found := range k.byName.Range {
		if closer := found.(*keptOne).closer; closer != nil {
			_ = closer.Close() // The run has no more use for it, however that goes.
		}
	}
}
