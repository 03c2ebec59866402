package runtime

import (
	"testing"

	"tenon/graph"
)

func TestFlowsOfOnePlanKeepTheirOwnNodes(t *testing.T) {
	first, left, right := &graph.Node{}, &graph.Node{ID: "left"}, &graph.Node{ID: "right"}
	left.In, right.In = []*graph.Edge{{To: left}}, []*graph.Edge{{To: right}}
	starts := append(make([]*graph.Node, 0, 3), first) // A body's have room to spare.

	one, other := newFlow(starts...), newFlow(starts...)
	one.next()
	other.next()
	one.settle(left.In[0], true)
	other.settle(right.In[0], true)
	if n, live := one.next(); n != left || !live {
		t.Errorf("one flow was handed %s, which is due in the other", n.ID)
	}
}
