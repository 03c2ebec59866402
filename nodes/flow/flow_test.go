package flow_test

import (
	"testing"

	"tenon/fixtures"
)

func TestFixtures(t *testing.T) { fixtures.Run(t, "testdata") }
