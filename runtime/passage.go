package runtime

import (
	"slices"
	"strings"
	"sync"
	"time"
)

// A passage is the text that a model's attempt has streamed so far. It is kept until the
// attempt ends, for viewers who come late or fall behind.
type passage struct {
	viewers           *viewers
	runID, node, step string
	epoch             int
	public            bool
	now               func() time.Time

	// mu is held while viewers are told, so that a repeat falls between two pieces.
	mu   sync.Mutex
	text strings.Builder
	over bool
}

func (p *passage) event(eventType string, piece textDelta) Event {
	piece.Public, piece.Epoch = p.public, p.epoch
	return newEvent(eventType, p.node, p.step, p.now(), piece)
}

func (p *passage) add(piece string) {
	if piece == "" {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	offset := p.text.Len()
	if p.text.WriteString(piece); offset == 0 {
		p.viewers.keep(p)
	}
	p.viewers.show(p.runID, func() Event { return p.event(eventTextDelta, textDelta{Text: piece, Offset: offset}) })
}

// end forgets the text. Unless the attempt gave a response, it is withdrawn too.
func (p *passage) end(responded bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.over = true; p.text.Len() == 0 {
		return
	}
	if p.viewers.forget(p); !responded {
		p.viewers.show(p.runID, func() Event { return p.event(eventTextWithdrawn, textDelta{}) })
	}
}

func (vs *viewers) keep(p *passage) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if vs.passages == nil {
		vs.passages = map[string][]*passage{}
	}
	vs.passages[p.runID] = append(vs.passages[p.runID], p)
}

func (vs *viewers) forget(p *passage) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if vs.passages[p.runID] = slices.DeleteFunc(vs.passages[p.runID], func(other *passage) bool { return other == p }); len(vs.passages[p.runID]) == 0 {
		delete(vs.passages, p.runID)
	}
}

// repeat gives each passage that this process is writing for a run, from its start, as one piece.
func (vs *viewers) repeat(runID string, to func(Event)) {
	vs.mu.RLock()
	passages := slices.Clone(vs.passages[runID])
	vs.mu.RUnlock()
	for _, p := range passages {
		p.mu.Lock()
		if !p.over {
			to(p.event(eventTextDelta, textDelta{Text: p.text.String(), Repeated: true}))
		}
		p.mu.Unlock()
	}
}
