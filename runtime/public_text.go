package runtime

import (
	"encoding/json"
	"maps"

	"tenon/nodes/model"
)

// publicRewriting is the event with which a node turns its candidate down.
const publicRewriting = "agent.rewriting"

// voices holds what each node is saying to the run's end user, by path.
type voices struct {
	open map[string]*voice
	// answers holds the text of those that have finished.
	answers map[string][]byte
	// ended holds the checksum of each attempt's step that will stream no more, by node.
	ended map[string]map[uint32]bool
	over  bool
}

// A voice has the pieces of an attempt, or a whole response that may be the answer. Pieces
// can overtake the journal, so it may have both, and the pieces are then the newer.
type voice struct {
	streaming, responded string
	pieces, candidate    []byte
	// answers is set once the journal says that the node's answer is public.
	answers bool
}

func newVoices() voices {
	return voices{open: map[string]*voice{}, answers: map[string][]byte{}, ended: map[string]map[uint32]bool{}}
}

// saying returns the text to show, and the attempt that it is from.
func (v *voice) saying() (step string, text []byte) {
	if v.streaming != "" {
		return v.streaming, v.pieces
	}
	return v.responded, v.candidate
}

func (vs *voices) of(node string) *voice {
	if vs.open[node] == nil {
		vs.open[node] = &voice{}
	}
	return vs.open[node]
}

func (vs *voices) apply(e Event) {
	switch v := vs.open[e.Node]; e.Type {
	case eventTextDelta:
		vs.add(e)
	case eventTextWithdrawn:
		if v != nil && v.streaming == e.Step {
			v.streaming, v.pieces = "", nil
		}
	case eventModelResponded:
		vs.endAttempt(e)
		if r := readable[modelResponse](e); r.Public {
			v = vs.of(e.Node)
			if v.answers, v.responded, v.candidate = true, e.Step, nil; !r.Held && r.Finish == model.Complete && len(r.Calls) == 0 {
				v.candidate = []byte(r.Text)
			}
		}
	case eventModelRetried, eventModelFailed, eventAbandoned:
		vs.endAttempt(e)
	case publicRewriting:
		if v != nil {
			v.candidate = nil
		}
	case eventNodeFinished:
		if delete(vs.open, e.Node); v != nil && v.answers {
			vs.answers[e.Node] = []byte(readable[struct{ Result struct{ Text string } }](e).Result.Text)
		}
	case eventNodeFailed, eventItemFailed:
		maps.DeleteFunc(vs.open, func(node string, _ *voice) bool { return node == e.Step || under(node, e.Step) })
	case eventRunFinished:
		vs.over = true
		clear(vs.open)
	}
}

func (vs *voices) add(e Event) {
	piece := readable[textDelta](e)
	if _, answered := vs.answers[e.Node]; !piece.Public || answered || vs.over || vs.ended[e.Node][checksum([]byte(e.Step))] {
		return
	}
	v := vs.of(e.Node)
	if v.streaming != e.Step {
		v.streaming, v.pieces, v.candidate = e.Step, nil, nil
	}
	v.pieces = append(v.pieces, piece.Text...)
}

func (vs *voices) endAttempt(e Event) {
	if vs.ended[e.Node] == nil {
		vs.ended[e.Node] = map[uint32]bool{}
	}
	vs.ended[e.Node][checksum([]byte(e.Step))] = true
	if v := vs.open[e.Node]; v != nil && v.streaming == e.Step {
		v.streaming, v.pieces = "", nil
	}
}

// contradict reports whether a reader's text is known not to be the start of what the node says.
func (vs *voices) contradict(node string, has excerpt) bool {
	text, answered := vs.answers[node]
	var streaming string
	if v := vs.open[node]; v != nil {
		_, text = v.saying()
		streaming = v.streaming
	}
	if len(text) >= has.length {
		return checksum(text[:has.length]) != has.sum
	}
	// A reader that has come back may be ahead of the pieces that have reached this process.
	awaited := has.earlier && !answered && !vs.over && !vs.ended[node][has.step] && (streaming == "" || checksum([]byte(streaming)) == has.step)
	return !awaited
}

// readable is dataOf for a reader, to whom a damaged event says nothing.
func readable[T any](e Event) (data T) {
	_ = json.Unmarshal(e.Data, &data)
	return data
}
