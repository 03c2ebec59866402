package runtime_test

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"tenon/runtime"
)

// A fate is what the outside and people do with a node's act, however often it is made.
type fate string

const (
	accepted fate = "accepted"
	// flaky is a 503 and then accepted.
	flaky    fate = "flaky"
	refused  fate = "refused"
	approved fate = "approved"
	rejected fate = "rejected"
	// These two are an agent's: it answers in text, or its model fails.
	inText fate = "text"
	broken fate = "broken"
)

var writeFates = []fate{accepted, accepted, flaky, refused, approved, rejected}

func (f fate) delivers() bool { return f == accepted || f == flaky || f == approved }

// A sketch is a random graph, with what each node does if it is reached. It knows the
// rules of flow and ownership by itself, and shares no code with the runtime.
type sketch struct {
	// steps come after all that they follow.
	steps []sketchStep
	lines string
	edges []string
	// fates is by node, tools too, and idempotent by channel.
	fates      map[string]fate
	idempotent map[string]bool
}

type sketchStep struct {
	id string
	// ports are those that it has, "" being the plain one, and leaves is the one that it takes.
	ports  []string
	leaves string
	// after holds its incoming edges' ends, as "id" or "id.port".
	after []string
	// owners names, by channel, the node that delivers there when this step runs.
	owners     map[string]string
	superseded bool
}

func portOf(id, port string) string {
	if port == "" {
		return id
	}
	return id + "." + port
}

func drawSketch(t *rapid.T) *sketch {
	s := &sketch{steps: []sketchStep{{id: "in", ports: []string{""}}}, fates: map[string]fate{}, idempotent: map[string]bool{}}
	for i := range rapid.IntRange(1, 8).Draw(t, "nodes") {
		step := sketchStep{id: fmt.Sprint("n", i), ports: []string{"", "error"}, owners: map[string]string{}}
		for range rapid.IntRange(1, 3).Draw(t, "edges") {
			// Mostly a port that is taken, or little would run.
			from := rapid.SampledFrom(s.steps).Draw(t, "from")
			end := portOf(from.id, rapid.SampledFrom(append([]string{from.leaves, from.leaves}, from.ports...)).Draw(t, "port"))
			if !slices.Contains(step.after, end) {
				step.after = append(step.after, end)
			}
		}
		rapid.SampledFrom([]func(*rapid.T, sketchStep){s.addWrite, s.addAgent, s.addWrite, s.addRead, s.addSwitch, s.addTransform}).Draw(t, "type")(t, step)
	}
	return s
}

func (s *sketch) add(step sketchStep, nodeType, settings string) {
	s.steps = append(s.steps, step)
	s.lines += fmt.Sprintf("%s: {type: %s, settings: {%s}}\n", step.id, nodeType, settings)
	for _, from := range step.after {
		s.edges = append(s.edges, from+" "+step.id)
	}
}

func (s *sketch) addTransform(t *rapid.T, step sketchStep) {
	value := "{{ input.n }}"
	if rapid.Bool().Draw(t, "fails") {
		value, step.leaves = "{{ input.missing }}", "error"
	}
	s.add(step, "transform", "value: '"+value+"'")
}

func (s *sketch) addSwitch(t *rapid.T, step sketchStep) {
	step.ports = []string{"hit", "default"}
	step.leaves = rapid.SampledFrom(step.ports).Draw(t, "case")
	s.add(step, "switch", fmt.Sprintf("cases: [{port: hit, when: '(input.n == 1) == %t'}]", step.leaves == "hit"))
}

func (s *sketch) addRead(t *rapid.T, step sketchStep) {
	if s.fates[step.id] = rapid.SampledFrom([]fate{accepted, flaky, refused}).Draw(t, "read"); s.fates[step.id] == refused {
		step.leaves = "error"
	}
	s.add(step, "http", "url: 'http://receiver.test/"+step.id+"'")
}

// write gives the settings of a node that writes to a channel, which is also its path.
func (s *sketch) write(t *rapid.T, id, channel string, f fate) string {
	if _, drawn := s.idempotent[channel]; !drawn {
		s.idempotent[channel] = rapid.Bool().Draw(t, "idempotent")
	}
	approval := "never"
	if s.fates[id] = f; f == approved || f == rejected {
		approval = "always"
	}
	return fmt.Sprintf("url: 'http://receiver.test/%s', channel: %[1]s, body: {at: '{{ now() }}'}, approval: %s, idempotent: %t", channel, approval, s.idempotent[channel])
}

func (s *sketch) addWrite(t *rapid.T, step sketchStep) {
	f := rapid.SampledFrom(writeFates).Draw(t, "write")
	if f.delivers() {
		step.owners[step.id] = step.id
	} else {
		step.leaves = "error"
	}
	s.add(step, "http", "method: POST, "+s.write(t, step.id, step.id, f))
}

// addAgent adds an agent that calls its tool note and then ends, and the output that its terminal tool is paired with.
func (s *sketch) addAgent(t *rapid.T, step sketchStep) {
	id := step.id
	note, send, channel := id+"_note", id+"_send", id+"_reply"
	noted, ending := rapid.SampledFrom(writeFates).Draw(t, "note"), rapid.SampledFrom(append([]fate{inText, broken}, writeFates...)).Draw(t, "ending")
	out := sketchStep{id: id + "_out", ports: []string{"", "error"}, after: []string{id}, owners: map[string]string{}, superseded: ending.delivers()}
	if noted.delivers() {
		step.owners[note] = note
	}
	switch s.fates[id] = ending; {
	case ending == broken:
		step.leaves = "error"
	case ending.delivers():
		step.owners[channel] = send
	default:
		out.owners[channel] = out.id
	}
	s.add(step, "agent", "model: m/x, prompt: hi")
	s.lines += fmt.Sprintf("%s: {type: http, settings: {description: d, method: POST, %s}}\n", note, s.write(t, note, note, noted))
	s.lines += fmt.Sprintf("%s: {type: http, settings: {description: d, method: POST, terminal: true, %s}}\n", send, s.write(t, send, channel, ending))
	s.edges = append(s.edges, note+" "+id+".tools", send+" "+id+".tools")
	s.add(out, "output.webhook", s.write(t, out.id, channel, accepted))
}

// A forecast is all that undisturbed runs could do. One that fails does only some first part of it.
type forecast struct {
	statuses map[string]runtime.Status
	owners   map[string]string
	// fatal holds the nodes whose failure no edge handles.
	fatal []string
}

func (s *sketch) forecast() forecast {
	f := forecast{statuses: map[string]runtime.Status{}, owners: map[string]string{}}
	live, blocked := map[string]bool{}, map[string]bool{}
	for _, step := range s.steps {
		isAny := func(set map[string]bool) bool {
			return slices.ContainsFunc(step.after, func(end string) bool { return set[end] })
		}
		block := func() {
			for _, port := range step.ports {
				blocked[portOf(step.id, port)] = true
			}
		}
		switch {
		case isAny(blocked):
			block()
			continue
		case step.id != "in" && !isAny(live):
			f.statuses[step.id] = runtime.Skipped
			continue
		case step.leaves == "error":
			f.statuses[step.id] = runtime.Failed
			if !slices.ContainsFunc(s.steps, func(next sketchStep) bool { return slices.Contains(next.after, step.id+".error") }) {
				f.fatal = append(f.fatal, step.id)
				block()
			}
		case step.superseded:
			f.statuses[step.id] = runtime.Superseded
		default:
			f.statuses[step.id] = runtime.Succeeded
		}
		live[portOf(step.id, step.leaves)] = true
		for channel, owner := range step.owners {
			f.owners[channel] = owner
		}
	}
	return f
}
