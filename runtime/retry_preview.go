package runtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"tenon/nodes"
	"tenon/store"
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
	Required   bool   `json:"required" doc:"It has no credential of its own, or an earlier run of the chain had its own token for it."`
}

// PreviewRetry says what Retry would do, and stores nothing. It takes a required secret that is left out to be a new one.
func (e *Engine) PreviewRetry(ctx context.Context, id string, r Retry) (preview RetryPreview, err error) {
	b, err := e.succeed(ctx, id, r)
	if err != nil {
		return preview, err
	}
	if preview.Secrets, err = e.secretUses(ctx, b); err != nil {
		return preview, err
	}
	b.asked.Secrets = map[string]string{}
	for _, use := range preview.Secrets {
		if token := r.Secrets[use.Connection]; token != "" || use.Required {
			b.asked.Secrets[use.Connection] = cmp.Or(token, rand.Text())
		}
	}
	if err := e.conceiveRetry(ctx, b); err != nil {
		return preview, err
	}
	if preview.Handoff, preview.NeedsEvidence, err = e.inherit(ctx, b); err != nil {
		return RetryPreview{}, err
	}
	carried := group(b.events[1:], "", "/[")
	for _, n := range b.plan.Steps {
		preview.Nodes = append(preview.Nodes, NodeFate{Node: n.ID, Fate: fateOf(n.ID, carried[n.ID])})
	}
	return preview, nil
}

func (e *Engine) secretUses(ctx context.Context, b *successor) ([]SecretUse, error) {
	uses, source := []SecretUse{}, b.asked.Source
	plan, err := e.plan(store.Digest(source), func() ([]byte, error) { return source, nil }, b.asked.Graphs)
	if err != nil || b.old.row.Script != nil {
		return uses, err
	}
	for _, use := range plan.Connections {
		_, err := e.world.Connection(ctx, use.Connection, nodes.Purpose(use.Purpose)) // Any other refusal comes when the retry is conceived.
		required := err != nil && nodes.AsError(err).Code == "secret_required" || slices.Contains(strings.Fields(b.old.row.SecretNames), use.Connection)
		if secret := (SecretUse{use.Connection, required}); !slices.Contains(uses, secret) {
			uses = append(uses, secret)
		}
	}
	return uses, nil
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
