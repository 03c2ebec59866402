package web

import (
	"context"
	"slices"

	"tenon/fixtures"
	"tenon/store"
)

func (s *Server) storeExamples(ctx context.Context) error {
	var drafts []store.Draft
	for _, e := range fixtures.Examples() {
		drafts = append(drafts, store.Draft{Name: e.Name, Description: e.Description, Source: e.Graph, Fixture: e.Fixture})
	}
	return s.store.SeedGraphs(ctx, drafts)
}

// caseNames lists the cases of a fixture, which may be nil, that can be played.
func caseNames(fixture []byte) []string { return append([]string{}, fixtures.Playable(fixture)...) }

// exampleRank puts the examples first, in the order that a newcomer should meet them.
func exampleRank(g store.Graph) int {
	examples := fixtures.Examples()
	if at := slices.IndexFunc(examples, func(e fixtures.Example) bool { return e.Name == g.Name }); at >= 0 && g.Fixture != nil {
		return at
	}
	return len(examples)
}
