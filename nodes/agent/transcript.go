package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"tenon/nodes"
	"tenon/nodes/model"
)

const (
	// assumedContext is for a model that no one has described. A provider's refusal corrects it.
	assumedContext = 128_000
	// maxResultSize is how many bytes of one tool result a model reads.
	maxResultSize = 32 << 10
	// smallResult is not worth replacing with a mark.
	smallResult = 256
)

// transcript is what the model is sent, kept within its context.
type transcript struct {
	// earlier holds the conversation's earlier turns, and messages this one.
	earlier  [][]model.Message
	messages []model.Message
	// room is how many bytes a request may have.
	room int
	// shelved holds the results that gave way. The model knows each by its place, from 1.
	shelved []string
}

func (l *loop) contextOf(ctx context.Context, name nodes.ModelName) int {
	if name == l.Model && l.ContextTokens > 0 {
		return l.ContextTokens
	}
	return cmp.Or(l.step.Facts(ctx, name).ContextTokens, assumedContext)
}

// room leaves a part of the context for the response.
func (s started) room(maxOutputTokens int) int {
	return nodes.Bytes(s.ContextTokens - min(max(maxOutputTokens, s.ContextTokens/5), s.ContextTokens/2))
}

func (t *transcript) add(m model.Message) { t.messages = append(t.messages, m) }

// fresh is the index of the first message that the model has not been sent.
func (t *transcript) fresh() int {
	for i, m := range slices.Backward(t.messages) {
		if m.Role == model.RoleAssistant {
			return i + 1
		}
	}
	return 0
}

func (t *transcript) unsent() (texts []*string) {
	for i := t.fresh(); i < len(t.messages); i++ {
		texts = append(texts, &t.messages[i].Text)
	}
	return texts
}

// fit makes room if the next request needs it, and reports whether anything gave way.
func (l *loop) fit(address string) bool {
	t := &l.transcript
	size := nodes.RequestSize(l.compose())
	if size <= t.room {
		return false
	}
	// Each change costs the provider's cache, so it frees more than it must.
	freed := t.free(size - t.room*3/4)
	if freed == (trimmed{}) {
		return false
	}
	if len(t.shelved) > 0 {
		l.tools.show(recallTool)
	}
	for i := range t.messages {
		t.messages[i].Detached = true
	}
	l.step.Emit(address, eventTrimmed, freed)
	return true
}

// free lets old results give way, then whole earlier turns, and last the results
// that the model has not read yet, but for one. A call is never parted from its result.
func (t *transcript) free(bytes int) (freed trimmed) {
	shelve := func(messages []model.Message) {
		for i := range messages {
			if m := &messages[i]; bytes > 0 && m.Role == model.RoleTool && len(m.Text) > smallResult {
				t.shelved = append(t.shelved, m.Text)
				mark := fmt.Sprintf(`[This result was removed to save room. To read it again, call %s with {"id": %d}.]`, recallTool.Name, len(t.shelved))
				bytes, m.Text = bytes-len(m.Text)+len(mark), mark
				freed.Results++
			}
		}
	}
	for _, turn := range t.earlier {
		shelve(turn)
	}
	fresh := t.fresh()
	shelve(t.messages[:fresh])
	for ; bytes > 0 && len(t.earlier) > 0; t.earlier = t.earlier[1:] {
		bytes -= nodes.RequestSize(model.Request{Messages: t.earlier[0]})
		freed.Turns++
	}
	shelve(t.messages[fresh:max(fresh, len(t.messages)-1)])
	return freed
}

// recallResult answers a call of recall_result.
func (l *loop) recallResult(c *call) {
	var args struct{ ID int }
	if json.Unmarshal(c.args, &args) != nil || args.ID < 1 || args.ID > len(l.transcript.shelved) {
		l.refuse(c, nodes.Errorf("invalid_arguments", "no removed result has that id"))
		return
	}
	l.step.Emit(c.address, eventRecalled, recalledResult{ID: args.ID})
	c.answer(l.transcript.shelved[args.ID-1])
}

// cut shortens a tool result to what the model may read of one.
func (t *transcript) cut(text string) string { return cut(text, min(maxResultSize, t.room/3)) }

// cut shortens text, and says that it did.
func cut(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return fmt.Sprintf("%s\n[Cut: only the first %d of %d bytes are shown.]", text[:size], size, len(text))
}
