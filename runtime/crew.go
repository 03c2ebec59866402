package runtime

import "slices"

// A crew runs tasks at once, each under an address. It runs one that was suspended
// again when something under its address has been answered, or has come due.
type crew struct {
	x *execution
	// leads is set on the run's outermost crew, which also reads the inbox and the clock.
	leads bool

	endings chan *task
	running int
	// suspended holds the tasks that wait, in the order that they stopped.
	suspended []*task
}

type task struct {
	address string
	// run reports false if it was suspended. Otherwise finish is called next, in the crew's own goroutine.
	run    func() (finished bool)
	finish func()

	finished bool
	// wakes is how many there had been when it last began.
	wakes int
}

// newCrew makes a crew that never has more than size tasks unfinished.
func newCrew(x *execution, size int) *crew { return &crew{x: x, endings: make(chan *task, size)} }

func (c *crew) unfinished() int { return c.running + len(c.suspended) }

func (c *crew) start(t *task) {
	var journal extent
	c.x.journal.read(func(s *state) { t.wakes, journal = len(s.wakes), extent{s.applied, s.size} })
	c.running++
	c.x.world.Go(func() {
		c.x.attend(t, journal)
		c.endings <- t
	})
}

// work returns once no task is running, and none can go on. It calls more at first, and after each change, to start new ones.
func (c *crew) work(more func()) {
	for {
		more()
		woken, news := c.woken()
		for _, t := range woken {
			c.start(t)
		}
		if c.running == 0 {
			return
		}
		var poked <-chan struct{}
		if c.leads {
			c.x.watchClock()
			poked = c.x.poked
		}
		switch t, poke := c.await(poked, news); {
		case poke:
			c.x.ring()
			c.x.readInbox()
			c.x.setAlarm()
		case t == nil:
		case t.finished:
			c.running--
			t.finish()
		default:
			c.running--
			c.suspended = append(c.suspended, t)
		}
	}
}

// await returns a task that has stopped, a poke, or neither for news. What is there already it takes in
// a fixed order: a select would toss a coin, and a run whose tasks take turns would not repeat.
func (c *crew) await(poked, news <-chan struct{}) (stopped *task, poke bool) {
	select {
	case <-poked:
		return nil, true
	default:
	}
	if len(c.endings) > 0 {
		return <-c.endings, false
	}
	select {
	case stopped = <-c.endings:
	case <-news:
	case _, poke = <-poked:
	}
	return stopped, poke
}

// woken takes the tasks that can go on. news is closed when others may.
func (c *crew) woken() (woken []*task, news <-chan struct{}) {
	if len(c.suspended) == 0 {
		return nil, nil
	}
	c.x.journal.read(func(s *state) {
		news = s.nextWake()
		c.suspended = slices.DeleteFunc(c.suspended, func(t *task) bool {
			wakes := slices.ContainsFunc(s.wakes[t.wakes:], func(step string) bool { return under(step, t.address) })
			if t.wakes = len(s.wakes); wakes {
				woken = append(woken, t)
			}
			return wakes
		})
	})
	return woken, news
}
