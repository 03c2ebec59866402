package agent

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model"
)

// dossier is all that the judge sees. The conversation is no part of it.
type dossier struct {
	Instructions string            `json:"instructions,omitempty"`
	Request      string            `json:"request"`
	Attachments  []textFile        `json:"attachments,omitempty"`
	Evidence     []observation     `json:"evidence"`
	Candidate    candidate         `json:"candidate"`
	Criteria     map[string]string `json:"criteria"`
}

// An observation is a call and what came of it.
type observation struct {
	Tool   string          `json:"tool"`
	Args   json.RawMessage `json:"args"`
	Result string          `json:"result"`
}

// dossier fits the judge's context, the oldest results giving way. The judge is a model too, so before_model guards mask it.
func (l *loop) dossier(ctx context.Context, criteria map[string]string) model.Message {
	d := dossier{Instructions: l.instructions, Request: l.request, Evidence: []observation{}, Candidate: *l.candidate, Criteria: criteria}
	room := l.transcript.room
	if l.Judge.Model != "" {
		room = started{ContextTokens: l.contextOf(ctx, l.Judge.Model)}.room(0)
	}
	room -= len(judgeInstructions) + len(graph.JSON(d))
	message := model.Message{Role: model.RoleUser}
	if l.Judge.Attachments {
		message.Attachments = l.attached.media
		for _, file := range message.Attachments {
			room -= nodes.Bytes(file.Tokens())
		}
		d.Attachments = l.attached.within(room)
		for _, file := range d.Attachments {
			room -= len(graph.JSON(file))
		}
	}
	for _, c := range slices.Backward(l.evidence) {
		seen := observation{Tool: c.tool.Name, Args: c.args, Result: c.reply}
		if strings.HasPrefix(c.address, l.round+"/") {
			seen.Result = l.early(c.reply)
		}
		if room -= len(graph.JSON(seen)); room < 0 {
			seen.Result = "[Removed to save room.]"
		}
		d.Evidence = append(d.Evidence, seen)
	}
	slices.Reverse(d.Evidence)
	message.Text = l.mask(string(graph.JSON(d)), beforeModel)
	return message
}
