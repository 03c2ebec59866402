package runtime

import (
	"context"
	"slices"
	"strings"
)

// RetryPreview is what a retry would do.
type RetryPreview struct {
	Handoff       *Handoff    `json:"handoff" doc:"As the retry would have it."`
	NeedsEvidence bool        `json:"needs_evidence" doc:"As asked for, it would be refused with stale_evidence."`
	Nodes         []NodeFate  `json:"nodes" doc:"The graph's outermost steps, in order."`
	Secrets       []SecretUse `json:"secrets" doc:"The connections that it would use."`
}

// NodeFate says what a retry would take over of one node.
type NodeFate struct {
	Node string `json:"node"`
	Fate string `json:"fate" enum:"carried,resumed,anew" doc:"A carried node keeps its result. A resumed one keeps the calls or items that had gone well. One that is anew runs from its start, if the flow reaches it."`
}

// SecretUse is a connection for which a run may be given its own token.
type SecretUse struct {
	Connection string `json:"connection"`
	Required   bool   `json:"required" doc:"An earlier run of the chain had its own token for it."`
}

// PreviewRetry says what Retry would do, and stores nothing. It needs no secrets, and ignores any.
func (e *Engine) PreviewRetry(ctx context.Context, id string, r Retry) (RetryPreview, error) {
	old, err := e.loadFailed(ctx, id)
	if err != nil {
		return RetryPreview{}, err
	}
	r.Secrets = nil
	b, err := e.conceiveRetry(ctx, old, r, nil)
	if err != nil {
		return RetryPreview{}, err
	}
	preview := RetryPreview{Nodes: []NodeFate{}, Secrets: []SecretUse{}}
	if preview.Handoff, preview.NeedsEvidence, err = e.inherit(ctx, b); err != nil {
		return RetryPreview{}, err
	}
	carried := group(b.events[1:], "", "/[")
	for _, n := range b.plan.Steps {
		preview.Nodes = append(preview.Nodes, NodeFate{Node: n.ID, Fate: fateOf(n.ID, carried[n.ID])})
	}
	owed := strings.Fields(old.row.SecretNames)
	for _, use := range b.plan.Connections {
		if secret := (SecretUse{use.Connection, slices.Contains(owed, use.Connection)}); !slices.Contains(preview.Secrets, secret) {
			preview.Secrets = append(preview.Secrets, secret)
		}
	}
	return preview, nil
}

// fateOf reads a node's fate from its carried events. Its mere start saves no work.
func fateOf(address string, carried []Event) string {
	if end, _ := endIn(carried, address); end == eventNodeFinished || end == eventNodeFailed {
		return "carried"
	}
	done := []string{eventModelResponded, eventReadFinished, eventNodeFinished, eventItemFinished, EffectDelivered.event()}
	if slices.ContainsFunc(carried, func(e Event) bool { return slices.Contains(done, e.Type) }) {
		return "resumed"
	}
	return "anew"
}
