package web

import (
	"context"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/store"
)

func (s *Server) storeExamples(ctx context.Context) error {
	var drafts []store.Draft
	for _, e := range fixtures.Examples() {
		drafts = append(drafts, store.Draft{Name: e.Name, Description: e.Description, Source: e.Graph, Fixture: e.Fixture})
	}
	return s.store.SeedGraphs(ctx, drafts)
}

// caseNames lists the cases of a fixture, which may be nil.
func caseNames(fixture []byte) []string {
	names := []string{}
	tree, _ := graph.Parse(fixture)
	if cases := tree.Get("cases"); cases != nil {
		for _, c := range cases.Items {
			if name, ok := c.Get("name").Value().(string); ok {
				names = append(names, name)
			}
		}
	}
	return names
}
