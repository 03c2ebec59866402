package graph

import (
	"testing"

	"github.com/expr-lang/expr/builtin"
)

func TestTheGlossaryOffersOnlyWhatExpressionsHave(t *testing.T) {
	for _, f := range Glossary {
		if _, known := builtin.Index[f.Name]; !known && f.Name != "raw" {
			t.Errorf("there is no function %s", f.Name)
		}
	}
}
