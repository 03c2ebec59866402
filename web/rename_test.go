package web

import (
	"fmt"
	"strings"
	"testing"

	"tenon/fixtures"
	"tenon/graph"
)

// The examples are real files, with comments, anchors and every kind of script. Each node of one is renamed as the canvas does it.
func TestAnExamplePassesItsCasesOnceRenamed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, example := range fixtures.Examples() {
		path := "/graphs/" + example.Name
		s.expect(call{route: "PUT " + path, body: string(example.Graph), status: 200})
		s.expect(call{route: "PUT " + path + "/fixture", body: string(example.Fixture), status: 200})
		draft := s.expect(call{route: "GET " + path, status: 200})
		tree, _ := graph.Parse(example.Graph)
		var ids []string
		for _, id := range tree.Get("nodes").Keys {
			ids = append(ids, fmt.Sprintf("%q: %q", id, id+"_2"))
			s.expect(call{route: "POST " + path + "/fixture/rename", body: fmt.Sprintf(`{"node": %q, "id": %q}`, id, id+"_2"), status: 200})
		}
		renamed := s.expect(call{route: "POST /rename", body: `{"ids": {` + strings.Join(ids, ",") + `}, "document": ` + draft.raw("document") + `}`, status: 200})
		s.expect(call{route: "PUT " + path + "?in_place=true", header: headers{"If-Match": "*"}, body: renamed.raw("document"), status: 200, want: fields{"report.problems": "[]"}})
		s.expect(call{route: "POST " + path + "/test", body: "{}", status: 200, want: fields{"cases.#.failures.0": "[]", "cases.0.failures": "[]"}})
	}
}
