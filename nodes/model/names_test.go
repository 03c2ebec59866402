package model_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tenon/nodes/model"
)

func TestWireNamesAreValidAndDistinct(t *testing.T) {
	valid := regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	long := strings.Repeat("a", 64)
	awkward := []string{"", "a", "a.b", "a b", "a_b", "주문", "조회", long, long + "1", long + "2", model.WireNames([]string{"a.b"})[0]}
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOf(rapid.OneOf(rapid.String(), rapid.SampledFrom(awkward))).Draw(t, "names")
		wire := model.WireNames(names)
		for i, name := range names {
			if !valid.MatchString(wire[i]) || slices.Index(wire, wire[i]) != i {
				t.Fatalf("%q became %q, which is invalid or repeated", name, wire[i])
			}
			if valid.MatchString(name) && slices.Index(names, name) == i && wire[i] != name {
				t.Fatalf("the valid %q became %q", name, wire[i])
			}
		}
	})
}

func TestAWireNameDoesNotDependOnItsNeighbours(t *testing.T) {
	alone, among := model.WireNames([]string{"조회"})[0], model.WireNames([]string{"주문", "조회"})[1]
	if alone != among {
		t.Errorf("%q alone, but %q among others", alone, among)
	}
}
