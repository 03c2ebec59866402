package nodes

import "tenon/graph"

// A Screener is a node that may check a model's text after it has been written. An end user then sees only its answer.
type Screener interface {
	ScreensText() bool
}

// A Keeper is a node that may store something for later runs, which is no write in the ledger.
type Keeper interface {
	Keeps() bool
}

// A Responder is a node whose result, the run's output, is one setting as rendered.
type Responder interface {
	Response() graph.Value
}
