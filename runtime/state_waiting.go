package runtime

import (
	"slices"
	"time"
)

type asked struct {
	question
	step   string
	at     time.Time
	answer answer
}

type waiting struct {
	waitStarted
	node string
}

func (s *state) applyQuestion(e Event) {
	if e.Type == eventAsked {
		q := dataOf[question](e)
		if s.askers[q.ID] = e.Node; s.stop == nil {
			s.open = append(s.open, &asked{question: q, step: e.Step, at: e.At})
		}
		return
	}
	if i := slices.IndexFunc(s.open, func(q *asked) bool { return q.step == e.Step }); i >= 0 {
		s.open[i].answer = dataOf[answer](e)
		s.summarizer.time.People += inMillis(e.At.Sub(s.open[i].at))
		if write := s.ledger.byAddress[actionOf(e.Step)]; write != nil && s.open[i].Kind == PendingInDoubt {
			write.judged = true
		}
		s.answered = append(s.answered, s.open[i])
		s.open = slices.Delete(s.open, i, i+1)
		s.wake(e.Step)
	}
}

// question returns the open question with this id, or nil.
func (s *state) question(id string) *asked {
	for _, q := range s.open {
		if q.ID == id {
			return q
		}
	}
	return nil
}

func (s *state) applyWait(e Event) {
	if e.Type == eventWaitFinished {
		delete(s.waits, e.Step)
		s.wake(e.Step)
	} else if s.stop == nil {
		s.waits[e.Step] = waiting{dataOf[waitStarted](e), e.Node}
	}
}

func (s *state) wake(step string) {
	if s.wakes = append(s.wakes, step); s.woke != nil {
		close(s.woke)
		s.woke = nil
	}
}

// nextWake returns a channel that is closed when wakes grows.
func (s *state) nextWake() <-chan struct{} {
	if s.woke == nil {
		s.woke = make(chan struct{})
	}
	return s.woke
}
