package model

import "encoding/json"

// layout is the Replay of a response that came in parts, whose order matters. It holds no text
// or arguments: those come from the message, so that what was redacted there is never sent again.
type layout struct {
	// Bound is a digest of what the model said, and of whatever else the opaque parts depend on.
	Bound string `json:"bound"`
	Parts []part `json:"parts"`
}

// part is opaque, or a call, or else a piece of the text.
type part struct {
	Opaque    json.RawMessage `json:"opaque,omitempty"`
	IsCall    bool            `json:"call,omitempty"`
	TextBytes int             `json:"text_bytes,omitempty"`
	// ID and Phase are OpenAI's, of an output item.
	ID    string `json:"id,omitempty"`
	Phase string `json:"phase,omitempty"`

	text string
	call Call
}

func textPart(text string) part { return part{TextBytes: len(text), text: text} }
func callPart(call Call) part   { return part{IsCall: true, call: call} }

// assemble makes a response of its parts. before names what they are bound to.
func assemble(parts []part, before string) Response {
	response, plain := Response{Finish: Complete}, true
	for _, p := range parts {
		response.Text += p.text
		if p.IsCall {
			response.Calls = append(response.Calls, p.call)
		}
		plain = plain && p.Opaque == nil && p.Phase == ""
	}
	if !plain {
		response.Replay, _ = encode(layout{bound(before, response.Text, response.Calls), parts})
	}
	return response
}

func bound(before, text string, calls []Call) string {
	said := []string{before, text}
	for _, call := range calls {
		call = call.mended()
		said = append(said, call.Name, call.Args)
	}
	return digest(said...)
}

// partsOf lays an assistant's message out as the model wrote it, if it is still the
// same, and so is before. Otherwise it gives the text and then the calls.
func partsOf(message Message, before string) (parts []part, replayed bool) {
	var was layout
	if json.Unmarshal(message.Replay, &was) == nil && was.Bound == bound(before, message.Text, message.Calls) {
		text, calls := message.Text, message.Calls
		for _, p := range was.Parts {
			if p.IsCall {
				p.call, calls = calls[0], calls[1:]
			}
			p.text, text = text[:p.TextBytes], text[p.TextBytes:]
			parts = append(parts, p)
		}
		return parts, true
	}
	if message.Text != "" {
		parts = append(parts, textPart(message.Text))
	}
	for _, call := range message.Calls {
		parts = append(parts, callPart(call))
	}
	return parts, false
}
