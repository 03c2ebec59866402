package flow_test

import (
	"testing"

	"tenon/fixtures/fixturetest"
)

func TestFixtures(t *testing.T) { fixturetest.Run(t, "testdata") }
