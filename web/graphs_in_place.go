package web

import (
	"bytes"
	"errors"
	"net/http"
	"slices"

	"tenon/fixtures/yamledit"
	"tenon/graph"
	"tenon/store"
)

// Each edit in place reads the whole file again. These bound the edits times the file's size, and the moves made one by one.
const (
	inPlaceBudget = 4 << 20
	mostMoves     = 8
)

// inPlace gives a draft that is stored as YAML the values of the one that replaces it, so that it keeps its comments.
func inPlace(old []byte, next store.Draft) (store.Draft, error) {
	if isJSON(old) {
		return next, nil
	}
	from, _ := graph.ParseStored(old)
	to, _ := graph.Parse(next.Source)
	size := max(len(old), len(next.Source))
	edited, failed, err := applyInBudget(old, size, withLayoutWhole(yamledit.Between(from, to), from, to))
	if err == nil { // The order of a schema's properties is that of its form's fields.
		from, _ = graph.ParseStored(edited)
		edited, failed, err = applyInBudget(edited, size, yamledit.Orders(from, to, "properties"))
	}
	switch {
	case err == nil:
		next.Source = edited
	case bytes.Contains(old, []byte("#")):
		return next, refuse(http.StatusConflict, "not_in_place", "the draft is YAML whose comments this save would lose: it changes %s, and %v", failed, err)
	}
	return next, nil
}

func applyInBudget(file []byte, size int, edits []yamledit.Edit) (edited []byte, failed string, err error) {
	if len(edits)*size > inPlaceBudget {
		return nil, "much of it", errors.New("so many changes cannot be made in place")
	}
	return yamledit.ApplyAll(file, edits)
}

// withLayoutWhole makes one edit of many moves.
func withLayoutWhole(edits []yamledit.Edit, from, to *graph.Tree) []yamledit.Edit {
	others := slices.DeleteFunc(slices.Clone(edits), func(e yamledit.Edit) bool { return len(e.Path) > 1 && e.Path[0] == "layout" })
	if len(edits)-len(others) <= mostMoves {
		return edits
	}
	return append(others, yamledit.Edit{Path: []string{"layout"}, Old: from.Get("layout"), New: to.Get("layout")})
}
