package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"

	"tenon/graph"
	"tenon/nodes"
)

// ForEach runs a body for each item of a list.
var ForEach = nodes.Type{
	Name: "for_each", Title: "For each", Group: "flow",
	Help:   "Runs its body once for each item of a list. If an item fails, the others still finish, and then the node fails.",
	Yields: "The list of each item's `result`, in the items' order.",
	New:    func() nodes.Node { return &forEach{} },
}

const (
	maxItems = 100_000
	// listedFailures is how many failed items an error's details have.
	listedFailures = 100
)

type forEach struct {
	Items       graph.Value `json:"items" required:"true" help:"The list, such as {{ nodes.fetch.body.orders }}."`
	Body        graph.Body  `json:"body" required:"true" help:"The nodes and edges to repeat. They read item and index, and all that is upstream of this node."`
	Result      graph.Value `json:"result" suggest:"fields" sees:"body" unset:"nil" help:"What each item yields. It can read the body's nodes, item and index."`
	Concurrency int         `json:"concurrency" default:"4" min:"1" max:"100" title:"Items at once" help:"How many items are unfinished at once, those that wait included. 1 takes them strictly in order."`
}

func (n *forEach) Shape() graph.Shape {
	return graph.Shape{Body: &n.Body, BodyNames: []string{"item", "index"}}
}

func (n *forEach) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	items, err := n.list(step.Env())
	if err != nil {
		return nodes.Result{}, err
	}
	results, failures := make([]json.RawMessage, len(items)), make([]*nodes.Error, len(items))
	var size atomic.Int64
	err = step.Each(ctx, len(items), n.Concurrency, func(i int) (err error) {
		results[i], err = step.RunBody(ctx, i, map[string]any{"item": items[i], "index": i}, n.Result.Render)
		if failure, ok := errors.AsType[*nodes.Error](err); ok {
			failures[i] = failure
			return nil
		}
		if size.Add(int64(len(results[i]))) > nodes.MaxResultSize {
			return nodes.Errorf("too_large", "the items' results are larger than %d MiB together; let result keep less of each", nodes.MaxResultSize>>20)
		}
		return err
	})
	if err != nil {
		return nodes.Result{}, err
	}
	return nodes.Result{Value: results}, itemsFailed(results, failures)
}

func (n *forEach) list(env graph.Env) ([]any, error) {
	value, err := n.Items.Render(env)
	items, isList := value.([]any)
	switch {
	case err != nil:
		return nil, err
	case !isList:
		return nil, &graph.RenderError{Field: "items", Reason: fmt.Sprintf("it must give a list, and gave %.80s", graph.JSON(value))}
	case len(items) > maxItems:
		return nil, nodes.Errorf("too_large", "items has %d entries, and a for_each takes at most %d", len(items), maxItems)
	}
	return items, nil
}

// itemsFailed returns the first failure, with the others and the good results in its details, or nil.
func itemsFailed(results []json.RawMessage, failures []*nodes.Error) error {
	type failedItem struct {
		Index int `json:"index"`
		nodes.Error
	}
	var listed []failedItem
	count := 0
	for i, failure := range failures {
		if failure == nil {
			continue
		}
		if count++; count <= listedFailures {
			listed = append(listed, failedItem{i, nodes.Error{Code: failure.Code, Message: failure.Message, Node: failure.Node}})
		}
	}
	if count == 0 {
		return nil
	}
	first := listed[0].Error
	first.Message += fmt.Sprintf(" (%d of %d items failed)", count, len(results))
	first.Details = graph.JSON(map[string]any{"count": count, "failed": listed, "results": results})
	return &first
}

// Sample implements nodes.Sampler. It reads items as the draft has it, so a body has data before it has ever run.
func (n *forEach) Sample(env graph.Env, past nodes.Past) (map[string]any, bool) {
	items, err := n.list(env)
	if err != nil || past.Index >= len(items) {
		return nil, false
	}
	return map[string]any{"item": items[past.Index], "index": past.Index}, true
}
