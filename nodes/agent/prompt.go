package agent

import (
	"fmt"
	"slices"
	"strings"
)

// systemPrompt adds to the author's instructions what only Tenon knows. What varies most comes last.
func (l *loop) systemPrompt(recalled string) string {
	paragraphs := []string{l.instructions, l.tools.brief(), l.deliveryNote()}
	if l.OutputSchema.IsSet() {
		paragraphs = append(paragraphs, "Give your final answer as JSON alone, matching this JSON Schema: "+string(l.OutputSchema.JSON()))
	}
	return strings.Join(slices.DeleteFunc(append(paragraphs, recalled), func(p string) bool { return p == "" }), "\n\n")
}

// deliveryNote names the outputs by kind and label. Their settings stay hidden,
// so that the model has nothing to imitate them with.
func (l *loop) deliveryNote() string {
	var outputs []string
	for _, output := range l.step.Node().Outputs {
		if output.Label == "" {
			outputs = append(outputs, output.Shape.Output)
		} else {
			outputs = append(outputs, fmt.Sprintf("%s %q", output.Shape.Output, output.Label))
		}
	}
	if len(outputs) == 0 {
		return ""
	}
	return "After you finish, delivery is automatic through these outputs: " + strings.Join(outputs, ", ") + ". You need not, and cannot, trigger them."
}
