package agent

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model"
)

func TestDecide(t *testing.T) {
	for f, want := range map[facts]move{
		{finish: model.Complete}:                                          judgeText,
		{finish: model.Complete, last: true}:                              judgeText,
		{finish: model.Complete, calls: true}:                             runCalls,
		{finish: model.Complete, calls: true, last: true}:                 stopSpent,
		{finish: model.Complete, calls: true, terminal: true}:             runTerminal,
		{finish: model.Complete, calls: true, terminal: true, last: true}: runTerminal,
		{finish: model.Truncated}:                                         stopTruncated,
		{finish: model.Truncated, calls: true, terminal: true}:            stopTruncated,
		{finish: model.Refused, calls: true, last: true}:                  stopRefused,
	} {
		if got := decide(f); got != want {
			t.Errorf("%+v: got %d, want %d", f, got, want)
		}
	}
}

func numbered(n int) (tools []nodes.Tool) {
	for i := range n {
		tools = append(tools, nodes.Tool{Name: fmt.Sprint("t", i), Node: fmt.Sprint("t", i)})
	}
	return tools
}

func TestDiscoveryFirstHasThreeStates(t *testing.T) {
	for _, c := range []struct {
		written      string
		tools, shown int
	}{
		{"true", 0, 1}, {"true", 1, 1}, {"false", 40, 40},
		{"null", 11, 11}, {"null", 12, 1}, {`""`, 11, 11}, {`""`, 12, 1},
	} {
		var s settings
		tree, _ := graph.Parse([]byte("{model: m/x, prompt: p, discovery_first: " + c.written + "}"))
		if problems := graph.Decode(tree, &s); problems != nil {
			t.Fatal(problems)
		}
		tools, _ := newCatalogue(numbered(c.tools), s.DiscoveryFirst, false)
		if shown := tools.definitions(); len(shown) != c.shown || (shown[0].Name == "tool_search") != (c.shown == 1) {
			t.Errorf("%s with %d tools shows %d, starting with %s", c.written, c.tools, len(shown), shown[0].Name)
		}
	}
}

func TestARequestNeverHasTooManyTools(t *testing.T) {
	many := numbered(model.MaxTools + 10)
	if _, err := newCatalogue(many, new(false), false); err == nil || !strings.Contains(err.Error(), "turn discovery_first on") {
		t.Errorf("got %v", err)
	}
	c, _ := newCatalogue(many, nil, false)
	for _, tool := range many {
		c.promote(tool.Name)
	}
	if shown := c.definitions(); len(shown) != model.MaxTools || shown[0].Name != "tool_search" || shown[len(shown)-1].Name != many[len(many)-1].Name {
		t.Errorf("%d are shown, from %s to %s", len(shown), shown[0].Name, shown[len(shown)-1].Name)
	}
}

func TestSearch(t *testing.T) {
	x := newIndex([]nodes.Tool{
		{Name: "list_invoices", Description: "List a customer's invoices."},
		{Name: "createShipment", Description: "Book a courier for an order."},
		{Name: "locate", Description: "Find a thing.", Parameters: graph.MustSchema(`{"properties": {"postcode": {"description": "Of the delivery."}}}`)},
		{Name: "refund", Description: "주문을 환불합니다."},
		{Name: "stock", Description: "商品の在庫を確認します。"},
	}, nil)
	for query, want := range map[string]string{
		"unpaid invoice": "list_invoices", "SHIPMENTS": "createShipment", "postcode": "locate", "deliveries": "locate", "환불은 어떻게": "refund", "在庫": "stock",
	} {
		if hits := x.search(query, 1); !slices.Equal(hits, []string{want}) {
			t.Errorf("%s found %v, want %s", query, hits, want)
		}
	}
	if hits := x.search("object properties", 5); len(hits) != 0 {
		t.Errorf("a schema's keywords matched: %v", hits)
	}
}

func TestALongResultIsCutWithAMark(t *testing.T) {
	got := cut(strings.Repeat("한", maxResultSize), maxResultSize)
	if !utf8.ValidString(got) || len(got) > maxResultSize+100 || !strings.HasSuffix(got, "98304 bytes are shown.]") {
		t.Errorf("got %d bytes, ending in %q", len(got), got[len(got)-80:])
	}
}
